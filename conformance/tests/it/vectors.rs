//! The stored vectors, and the judging of answers to them.

use liegauge_conformance::{Answer, Backend, Case, Fields, Grade, Grades, Status, Value, vectors};

#[test]
fn the_files_are_fresh() {
    let fresh = vectors::generated_files().unwrap_or_else(|faults| panic!("{faults}"));
    for ((name, fresh), (_, stored)) in fresh.iter().zip(vectors::stored_files()) {
        assert!(!fresh.is_empty(), "{name} has no case");
        assert!(
            *fresh == stored,
            "{name} is stale; run: cargo run -p liegauge-conformance -- vectors --regenerate conformance/vectors/v1"
        );
    }
    assert!(vectors::stored().len() >= 2000);
    assert!(fresh.iter().map(|file| file.1.len()).sum::<usize>() < 5 << 20);
}

fn outputs(case: &Case) -> Option<Fields> {
    match &case.expected {
        Answer::Result(outputs) => Some(outputs.clone()),
        _ => None,
    }
}

fn statuses(case: &Case, outputs: Fields) -> [Status; 2] {
    let answer = Answer::Result(outputs);
    Grade::ALL.map(|grade| case.judge(&answer, grade))
}

fn named(id: &str) -> Case {
    vectors::stored()
        .into_iter()
        .find(|case| case.id == id)
        .unwrap()
}

#[test]
fn one_ulp_costs_only_the_bit_exact_grade_and_a_wrong_form_costs_both() {
    use Status::{Failed, Passed};
    let case = named("norm/known/l2");
    let norm = |x: f64| Fields::default().with("norm", x);
    assert_eq!(statuses(&case, norm(13.0)), [Passed, Passed]);
    assert_eq!(statuses(&case, norm(13_f64.next_up())), [Passed, Failed]);
    for wrong in [13.000_000_000_001, -13.0, f64::NAN, f64::INFINITY] {
        assert_eq!(statuses(&case, norm(wrong)), [Failed, Failed]);
    }
    assert_eq!(statuses(&case, Fields::default()), [Failed, Failed]);
    assert_eq!(
        statuses(&named("norm/missing/l2-0"), norm(-f64::NAN)),
        [Passed, Failed]
    );
    assert_eq!(
        statuses(&named("norm/missing/l2-0"), norm(1.0)),
        [Failed, Failed]
    );
    assert_eq!(
        statuses(&named("norm/edge/l1-0"), norm(-0.0)),
        [Passed, Failed]
    );
}

#[test]
fn no_case_passes_with_a_short_list_or_another_error() {
    for case in vectors::stored() {
        assert_eq!(
            case.judge(&Answer::Error("Other".into()), Grade::BitExact),
            Status::Failed
        );
        let Some(all) = outputs(&case) else { continue };
        for (key, value) in all.iter() {
            if let Value::Floats(list) = value
                && let [_, rest @ ..] = &list[..]
            {
                let short = all.clone().with(key, rest.to_vec());
                assert!(
                    !statuses(&case, short).contains(&Status::Passed),
                    "{}",
                    case.id
                );
            }
        }
    }
}

#[test]
fn a_written_object_is_compared_as_json() {
    let case = named("object/version/FieldBatch-valid");
    let text = outputs(&case).unwrap().text("written").to_string();
    let status = |old: &str, new: &str| {
        assert!(text.contains(old));
        statuses(
            &case,
            Fields::default().with("written", text.replace(old, new)),
        )[1]
    };
    assert_eq!(status("-1.25", " -125e-2"), Status::Passed);
    assert_eq!(status(",\"mask\":null", ""), Status::Passed);
    assert_eq!(status("-1.25", "-1.2500000000000002"), Status::Failed);
    assert_eq!(status("\"mask\":null", "\"extra\":1"), Status::Failed);
    assert_eq!(status("}", ""), Status::Failed);
}

#[test]
fn the_contract_grade_keeps_the_cases_that_any_careful_port_can_pass() {
    for case in vectors::stored() {
        let is_in = |groups: &[&str]| groups.iter().any(|group| case.id.starts_with(group));
        if is_in(&[
            "norm/range/",
            "gauge/range/",
            "decode/at-tau/",
            "classify/",
            "gauge_backward/fault/",
        ]) {
            assert_eq!(case.grades, Grades::Both, "{}", case.id);
        }
        if is_in(&["decode/near-tau/"]) {
            let rounds = case.id.ends_with("-at") || case.id.ends_with("-ulp");
            assert_eq!(case.grades == Grades::BitExact, rounds, "{}", case.id);
        }
    }
}

#[test]
fn no_backend_panics_on_a_request_whose_fields_do_not_fit() {
    let cases = vectors::stored();
    for case in cases
        .chunk_by(|a, b| a.op.name == b.op.name)
        .map(|group| &group[0])
    {
        for (key, value) in case.input.iter() {
            let others: Vec<Value> = match value {
                Value::Int(_) => [-1, 0, 1, 7, 60_000, i64::MAX].map(Value::from).into(),
                Value::Float(_) => [0.0, -1.0, f64::NAN, f64::INFINITY].map(Value::from).into(),
                Value::Text(_) => vec!["".into()],
                Value::Ints(list) => vec![
                    [0; 0].into(),
                    [1].into(),
                    vec![0; list.len()].into(),
                    vec![60_000; list.len()].into(),
                ],
                Value::Floats(list) => vec![
                    [0.0; 0].into(),
                    [1.0].into(),
                    list.repeat(2).into(),
                    vec![f64::NAN; list.len()].into(),
                ],
                Value::Texts(_) => vec![[""; 0].into(), ["x"].into()],
            };
            for other in others {
                let input = case.input.clone().with(key, other);
                let answer = || {
                    [Backend::Kernel, Backend::Reference]
                        .map(|backend| backend.answer(case.op, &input))
                };
                assert!(
                    std::panic::catch_unwind(answer).is_ok(),
                    "{:?} on {input:?}",
                    case.op
                );
            }
        }
    }
}
