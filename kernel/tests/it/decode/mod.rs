//! The gauge and the decoder.

mod backward;
mod cases;
mod evidence;
#[cfg(feature = "serde")]
mod policy;
mod properties;

use liegauge_kernel::decode::{Decoder, Evidence, Outcome, Outputs};
use liegauge_kernel::gauge::{Batch, Layout, normalize};
use liegauge_kernel::policy::StrictDecodePolicy;
use liegauge_kernel::{Isa, NAN};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn decoder(tau: f64, tau_gap: Option<f64>) -> Decoder {
    Decoder::new(&StrictDecodePolicy::new(tau, tau_gap, None).unwrap())
}

/// Any bit pattern, with extra weight on ordinary, subnormal and edge values.
fn any_f64() -> impl Strategy<Value = f64> {
    let edges = [
        0.0,
        5e-324,
        f64::MIN_POSITIVE,
        1.0,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let size = prop_oneof![
        4 => any::<u64>().prop_map(f64::from_bits),
        4 => 0.0..4.0,
        1 => (0..1u64 << 52, 0..52).prop_map(|(bits, shift)| f64::from_bits(bits >> shift)),
        1 => prop::sample::select(edges.to_vec()),
    ];
    (size, any::<bool>()).prop_map(|(size, negative)| if negative { -size } else { size })
}

fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// Every output bit for one tuple. What does not exist is NaN.
#[derive(Debug, PartialEq)]
struct Bits {
    outcome: Outcome,
    score: u64,
    unit_p: Vec<u64>,
    core: Vec<u64>,
}

/// The plain scalar path. For a pair, the other scalar paths must agree with it.
fn scalar(decoder: &Decoder, p: &[f64], q: f64, evidence: Evidence) -> Bits {
    let (mut core, mut unit_p) = (p.to_vec(), p.to_vec());
    let decoded = decoder.decode_tuple(&mut core, q, evidence);
    let (outcome, score) = (decoded.decision.outcome(), decoded.score);
    assert_eq!(
        normalize(&mut unit_p, q).ok().map(f64::to_bits),
        score.map(f64::to_bits)
    );
    if score.is_none() {
        unit_p.fill(NAN);
    }
    if let [p] = *p {
        let full = decoder.decode(p, q, evidence);
        assert_eq!(full.score, score);
        for decision in [full.decision, decoder.decide(p, q, evidence)] {
            assert_eq!(decision.outcome(), outcome, "{p:e} : {q:e}");
            assert_eq!(
                decision.core_despite_rejection().unwrap_or(NAN).to_bits(),
                core[0].to_bits()
            );
        }
    }
    Bits {
        outcome,
        score: score.unwrap_or(NAN).to_bits(),
        unit_p: bits(&unit_p),
        core: bits(&core),
    }
}

/// Checks a batch on every instruction set, with and without scores.
fn check_batch(decoder: &Decoder, batch: &Batch<'_>, evidence: &[Evidence], expected: &[Bits]) {
    let layout: Layout = batch.layout();
    for (isa, scored) in Isa::available().flat_map(|isa| [(isa, true), (isa, false)]) {
        let mut outcomes = vec![Outcome::AllZero; layout.tuples()];
        let [mut cores, mut unit_p] = [(); 2].map(|()| vec![7.0; layout.numerators()]);
        let mut scores = vec![7.0; layout.tuples()];
        batch.normalize(isa, &mut unit_p, &mut scores).unwrap();
        if scored {
            scores.fill(7.0);
        }
        let out = Outputs {
            outcomes: &mut outcomes,
            cores: &mut cores,
            scores: scored.then_some(&mut scores),
        };
        decoder
            .decode_batch(isa, batch, Some(evidence), out)
            .unwrap();
        assert_eq!(expected.len(), layout.tuples());
        for (tuple, expected) in expected.iter().enumerate() {
            let part = |values| layout.gather(values, tuple).map(f64::to_bits).collect();
            let got = Bits {
                outcome: outcomes[tuple],
                score: scores[tuple].to_bits(),
                unit_p: part(&unit_p),
                core: part(&cores),
            };
            assert_eq!(
                &got,
                expected,
                "tuple {tuple} of {batch:?} on {}",
                isa.name()
            );
        }
    }
}
