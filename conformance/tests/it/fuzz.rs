//! Differential testing.

use liegauge_conformance::fuzz::Fuzzer;
use liegauge_conformance::{Answer, Backend, Case, Grade, report};

fn agrees(backend: Backend, seed: u64, count: u64) {
    let findings = Fuzzer::new(seed, Grade::BitExact, |_| true)
        .unwrap()
        .search_in_process(count, backend);
    if let Some(trial) = &findings.mismatch {
        panic!("{}", report::explain(trial, Grade::BitExact));
    }
    assert_eq!(findings.agreed.values().sum::<u64>(), count);
}

#[test]
fn the_kernel_and_the_reference_agree() {
    agrees(Backend::Reference, 1, 50_000);
}

#[test]
fn all_instruction_sets_agree() {
    for isa in liegauge::kernel::Isa::available().skip(1) {
        agrees(Backend::On(isa), 2, 20_000);
    }
}

/// A port that goes wrong only on lines of six or more points with a sample below -0.5.
fn flawed(case: &Case) -> Result<Answer, String> {
    let trips = case.input.int("len") >= 6 && case.input.floats("u").iter().any(|&u| u < -0.5);
    let input = if trips {
        case.input.clone().with("order", 9)
    } else {
        case.input.clone()
    };
    Ok(Backend::Reference.answer(case.op, &input))
}

#[test]
fn a_mismatch_shrinks_to_the_least_input_that_shows_it_and_follows_the_seed() {
    for (seed, grade) in (0..6).zip(Grade::ALL.into_iter().cycle()) {
        let find = || {
            let fuzzer = Fuzzer::new(seed, grade, |op| op.name == "spectral_derivative").unwrap();
            fuzzer.search(0..100, flawed).mismatch.unwrap().case.input
        };
        let input = find();
        assert_eq!(input.floats("u").len(), 6, "{input:?}");
        assert_eq!(
            input.floats("u").iter().filter(|&&u| u != 0.0).count(),
            1,
            "{input:?}"
        );
        assert_eq!(format!("{input:?}"), format!("{:?}", find()));
    }
}
