//! `cases.jsonl` comes from a separate scalar reading of the algorithm, not from this code.

use liegauge_kernel::Error;
use liegauge_kernel::decode::{Cause, Counters, State};
use serde_json::{Value, json};

use super::*;

/// Enough to fill the widest vector and leave a tail.
const COPIES: usize = 9;

fn floats(hex: &Value) -> Vec<f64> {
    let float =
        |hex: &Value| f64::from_bits(u64::from_str_radix(hex.as_str().unwrap(), 16).unwrap());
    hex.as_array()
        .map_or(vec![], |list| list.iter().map(float).collect())
}

fn describe(outcome: Outcome) -> Value {
    let causes = Vec::from_iter(outcome.cause().map(Cause::name));
    json!([
        outcome.state().name(),
        outcome.is_accepted(),
        outcome == Outcome::AcceptedInGap,
        causes
    ])
}

#[test]
fn every_case_matches_on_every_path() {
    let lines = include_str!("cases.jsonl").lines();
    assert_eq!(lines.clone().count(), 168);
    for line in lines {
        let case: Value = serde_json::from_str(line).unwrap();
        let (p, q, expect) = (floats(&case["p"]), floats(&case["q"]), &case["expect"]);
        let decoder = decoder(case["tau"].as_f64().unwrap(), case["tau_gap"].as_f64());
        let evidence = if case["proven_zero"] == true {
            Evidence::ProvenZero
        } else {
            Evidence::Unproven
        };
        let expected = || {
            let or_nan = |key, len| {
                let mut values = floats(&expect[key]);
                values.resize(len, NAN);
                bits(&values)
            };
            let wanted = json!([
                expect["state"],
                expect["accepted"],
                expect["gap"],
                expect["causes"]
            ]);
            let mut unit_p = or_nan("normalized", p.len() + 1);
            let score = unit_p.pop().unwrap();
            assert!(
                expect["score"]
                    .as_str()
                    .is_none_or(|hex| hex == format!("{score:016x}"))
            );
            let outcome = Outcome::ALL
                .into_iter()
                .find(|&outcome| describe(outcome) == wanted)
                .unwrap();
            Bits {
                outcome,
                score,
                unit_p,
                core: or_nan("core", p.len()),
            }
        };
        if q.iter().all(|copy| *copy == q[0]) || q.len() == 1 {
            assert_eq!(scalar(&decoder, &p, q[0], evidence), expected(), "{line}");
        }
        // Along the last axis, and along the first.
        let copies = [(); COPIES].map(|()| expected());
        let (rows_p, rows_q) = (p.repeat(COPIES), q.repeat(COPIES));
        let rows = Batch::new(&rows_p, &rows_q, Layout::rows(COPIES, p.len())).unwrap();
        check_batch(&decoder, &rows, &[evidence; COPIES], &copies);
        let [p, q] =
            [&p, &q].map(|values| Vec::from_iter(values.iter().flat_map(|&c| [c; COPIES])));
        let columns = Batch::new(
            &p,
            &q,
            Layout {
                outer: 1,
                width: p.len() / COPIES,
                inner: COPIES,
            },
        )
        .unwrap();
        check_batch(&decoder, &columns, &[evidence; COPIES], &copies);
    }
}

#[test]
fn lengths_are_checked() {
    assert_eq!(Batch::pairs(&[1.0], &[]).err(), Some(Error::Length));
    assert_eq!(
        Batch::new(&[], &[], Layout::rows(0, 0)).err(),
        Some(Error::NoNumerator)
    );
    assert_eq!(
        Batch::new(&[0.0; 6], &[0.0; 3], Layout::rows(2, 3)).err(),
        Some(Error::Length)
    );
    assert_eq!(
        Batch::new(&[], &[], Layout::rows(1 << (usize::BITS - 1), 2)).err(),
        Some(Error::Length)
    );
    let batch = Batch::pairs(&[1.0], &[2.0]).unwrap();
    for (cores, scores, evidence) in [(2, 1, 1), (1, 0, 1), (1, 1, 2)] {
        let out = Outputs {
            outcomes: &mut [Outcome::AllZero],
            cores: &mut vec![0.0; cores],
            scores: Some(&mut vec![0.0; scores]),
        };
        let evidence = vec![Evidence::Unproven; evidence];
        assert_eq!(
            decoder(0.5, None).decode_batch(Isa::detect(), &batch, Some(&evidence), out),
            Err(Error::Length)
        );
    }
}

#[test]
fn counters_group_by_state_and_cause() {
    let mut counters = Counters::new();
    for (times, outcome) in (1..).zip(Outcome::ALL) {
        (0..times).for_each(|_| counters.record(outcome));
    }
    assert_eq!(
        (counters.total(), counters.accepted(), counters.in_gap()),
        (45, 3, 2)
    );
    assert_eq!(
        State::ALL.map(|state| counters.by_state(state)),
        [6, 4, 5, 17, 13]
    );
    assert_eq!(
        Cause::ALL.map(|cause| counters.by_cause(cause)),
        [3, 4, 5, 6, 7, 8, 9]
    );
}
