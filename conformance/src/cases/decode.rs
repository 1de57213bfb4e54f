//! Strict decoding, evidence and the rational head.

use liegauge_reference::gauge::normalize;

use super::gauge::{FAULTS, tuple};
use super::{Suite, times};
use crate::Fields;
use crate::draw::EDGES;
use crate::operations::decode::{DECODE, EVIDENCE, HEAD};

const NAN: f64 = f64::NAN;

fn limits(tau: f64, tau_gap: Option<f64>) -> Fields {
    fields! {tau: tau, tau_gap: Vec::from_iter(tau_gap)}
}

fn one(p: &[f64], q: &[f64], proven: bool, tau: f64) -> Fields {
    tuple(p, q).with("proven", [proven]).and(limits(tau, None))
}

/// An outcome, and the state that it belongs to.
fn ends(outcome: &str) -> Fields {
    let state = match outcome {
        "proven_zero" => "EXACT_BOTTOM",
        "ambiguous_zero" => "NO_CORE",
        "all_zero" | "task_domain_invalid" => "REPRESENTATION_FAULT",
        "non_finite_input" | "quotient_overflow" => "EXECUTION_FAULT",
        _ => "FINITE",
    };
    fields! {states: [state], outcomes: [outcome]}
}

pub fn add(suite: &mut Suite) {
    states(suite);
    thresholds(suite);
    evidence(suite);
    heads(suite);
}

fn states(suite: &mut Suite) {
    for (name, p, q, cause) in FAULTS {
        let mut group = match cause {
            "all_zero" => suite.group(
                &DECODE,
                "all-zero",
                "decode.all-zero",
                "the all-zero tuple taken for a pole",
            ),
            "non_finite_input" => suite.group(
                &DECODE,
                "non-finite",
                "decode.non-finite",
                "an infinity or NaN that is decoded, or is the other kind of fault",
            ),
            _ => suite.group(
                &DECODE,
                "copies",
                "decode.shared",
                "only the first denominator read, or copies compared with a tolerance",
            ),
        };
        for proven in [false, true] {
            let known = ends(cause).and(fields! {scores: [NAN], cores: vec![NAN; p.len()]});
            group.expect(
                format_args!("{name}-proven-{proven}"),
                one(p, q, proven, 1e-6),
                known,
            );
        }
    }
    let mut group = suite.group(
        &DECODE,
        "proven",
        "decode.bottom",
        "evidence that is ignored, or honoured only when Q is a machine zero",
    );
    for q in [0.0, -0.0, 1e-17, 5e-324, 1.0] {
        group.expect(
            format_args!("{q:e}"),
            one(&[2.0], &[q], true, 1e-6),
            ends("proven_zero").with("cores", [NAN]),
        );
    }
    let mut group = suite.group(
        &DECODE,
        "machine-zero",
        "decode.no-core",
        "bottom from a machine zero, or an infinite core",
    );
    for (number, (p, q)) in [
        ([1.0, 0.0], [0.0; 2]),
        ([0.0, -3.0], [-0.0; 2]),
        ([5e-324, 0.0], [0.0, -0.0]),
        ([f64::MAX; 2], [0.0; 2]),
    ]
    .into_iter()
    .enumerate()
    {
        let known = ends("ambiguous_zero").and(fields! {scores: [0.0], cores: [NAN; 2]});
        group.expect(number, one(&p, &q, false, 1e-6), known);
    }
    let mut group = suite.group(
        &DECODE,
        "overflow",
        "decode.core",
        "an infinite core, or a score of zero taken for a zero denominator",
    );
    for (number, (p, q)) in [
        (1e300, 1e-300),
        (-1.0, 5e-324),
        (f64::MAX, 1.0 - f64::EPSILON),
    ]
    .into_iter()
    .enumerate()
    {
        group.expect(
            number,
            one(&[1e-300, p], &[q], false, 1e-6),
            ends("quotient_overflow").with("cores", [NAN; 2]),
        );
    }
    let mut group = suite.group(
        &DECODE,
        "rejected",
        "decode.core",
        "a core that is dropped, zeroed or clamped when the threshold rejects it",
    );
    for (number, (p, q)) in [
        (1.0, 1e-7),
        (-3.0, 1e-12),
        (1e100, -1e-100),
        (f64::MAX, 1.0),
        (1e-20, 5e-324),
    ]
    .into_iter()
    .enumerate()
    {
        group.expect(
            number,
            one(&[p, 0.0], &[q], false, 1e-6),
            ends("below_threshold").with("cores", [p / q, 0.0]),
        );
    }
    let mut group = suite.group(
        &DECODE,
        "edge",
        "decode.core",
        "a core from the unit coordinates or a reciprocal, or a negative zero",
    );
    for (number, edge) in EDGES.into_iter().enumerate() {
        let pairs = fields! {width: 1, inner: 1, p: EDGES, q: [-edge; EDGES.len()], proven: [false; EDGES.len()]};
        group.add(number, pairs.and(limits(1e-6, Some(1e-3))));
    }
    let mut group = suite.group(
        &DECODE,
        "batch",
        "gauge.pairs",
        "a fault or evidence that reaches a neighbour, or a dropped tail",
    );
    let mut draw = group.draw();
    for count in (2..=9).chain([15, 16, 17, 31, 32, 33, 63, 65]) {
        let mut coordinates = || {
            draw.list(count, |draw| {
                if draw.one_in(4) {
                    draw.edge()
                } else {
                    draw.uniform()
                }
            })
        };
        let pairs = fields! {width: 1, inner: 1, p: coordinates(), q: coordinates()};
        group.add(
            count,
            pairs
                .with("proven", draw.list(count, |draw| draw.one_in(7)))
                .and(limits(0.3, Some(0.6))),
        );
    }
    suite.random(&DECODE, "decode.threshold", 100);
}

fn thresholds(suite: &mut Suite) {
    let mut group = suite.group(
        &DECODE,
        "scale-free",
        "decode.threshold",
        "a threshold on the raw denominator, or on the denominator over the largest",
    );
    for scale in [1e-300, 1e-30, -1e-9, 1.0, -1e9, 1e30, 1e300] {
        for (p, q, tau, outcome) in [
            (3.0, 4.0, 0.79, "accepted"),
            (3.0, 4.0, 0.81, "below_threshold"),
            (1e7, 1.0, 1e-6, "below_threshold"),
        ] {
            let input = one(&[p * scale], &[q * scale], false, tau);
            group.expect(
                format_args!("{scale:e}-tau-{tau}"),
                input,
                ends(outcome).with("cores", [p / q]),
            );
        }
    }

    // Nothing rounds in these scores, so every honest implementation meets the threshold exactly.
    let mut group = suite.group(
        &DECODE,
        "at-tau",
        "decode.threshold",
        "<= for < at tau or tau_gap",
    );
    for (p, score) in [
        (vec![0.0], 1.0_f64),
        (vec![1.0, -1.0, 1.0], 0.5),
        (vec![1.0; 15], 0.25),
    ] {
        for (side, limit, is_below) in [
            ("under", score.next_down(), false),
            ("at", score, false),
            ("over", score.next_up(), true),
        ] {
            for scale in [1.0, -8.0].into_iter().filter(|_| limit <= 1.0) {
                let (input, name) = (
                    one(&times(&p, scale), &[scale], false, limit),
                    format!("{score}-{side}-{scale}"),
                );
                let [at_tau, at_gap] = if is_below {
                    ["below_threshold", "accepted_in_gap"]
                } else {
                    ["accepted"; 2]
                };
                group.expect(format_args!("tau-{name}"), input.clone(), ends(at_tau));
                group.expect(
                    format_args!("gap-{name}"),
                    input.and(limits(0.125, Some(limit))),
                    ends(at_gap),
                );
            }
        }
    }

    let mut group = suite.group(
        &DECODE,
        "near-tau",
        "decode.score",
        "a shortcut that decides without the score too close to the threshold",
    );
    let mut draw = group.draw();
    for number in 0..12 {
        let (p, q) = (
            draw.uniforms(1 + number % 2),
            [draw.uniform() / libm::scalbn(1.0, 4 * number as i32)],
        );
        let score = normalize(&p, &q).map_or(NAN, |unit| unit[p.len()]);
        for (side, tau, outcome) in [
            ("clear", score * (1.0 - 1e-12), "accepted"),
            ("at", score, "accepted"),
            ("ulp", score.next_up(), "below_threshold"),
            ("short", score * (1.0 + 1e-12), "below_threshold"),
        ] {
            group.expect(
                format_args!("{number}-{side}"),
                one(&p, &q, false, tau),
                ends(outcome),
            );
        }
    }
}

fn evidence(suite: &mut Suite) {
    let mut group = suite.group(
        &EVIDENCE,
        "known",
        "decode.bottom",
        "a proof from a rounded sum, from a tolerance, or from underflow",
    );
    let (wide, max) = (1.0 + f64::EPSILON, f64::MAX);
    for (name, weights, x, bias, proven) in [
        ("whole", vec![2.0, -3.0], vec![5.0, 4.0], 2.0, true),
        ("off-by-one", vec![2.0, -3.0], vec![5.0, 4.0], 1.0, false),
        ("no-terms", vec![], vec![], -0.0, true),
        ("bias-alone", vec![], vec![], 5e-324, false),
        ("rounds-to-zero", vec![0.1], vec![10.0], -1.0, false),
        ("absorbed", vec![1e20, 1.0, -1e20], vec![1.0; 3], 0.0, false),
        (
            "rounds-off-zero",
            vec![1e20, 1.0, -1e20],
            vec![1.0; 3],
            -1.0,
            true,
        ),
        (
            "low-half-lost",
            vec![wide],
            vec![wide],
            -(wide * wide),
            false,
        ),
        (
            "low-half-kept",
            vec![wide, f64::EPSILON],
            vec![wide, -f64::EPSILON],
            -(wide * wide),
            true,
        ),
        ("underflows", vec![1e-200], vec![1e-200], 0.0, false),
        (
            "subnormals-cancel",
            vec![5e-324; 2],
            vec![5e-324, -5e-324],
            0.0,
            true,
        ),
        ("overflows-cancel", vec![max; 2], vec![max, -max], 0.0, true),
        (
            "whole-range",
            vec![max, max, 5e-324],
            vec![max, -max, 5e-324],
            0.0,
            false,
        ),
        (
            "zero-times-infinity",
            vec![0.0],
            vec![f64::INFINITY],
            0.0,
            false,
        ),
        ("nan", vec![0.0], vec![0.0], NAN, false),
    ] {
        group.expect(
            name,
            fields! {weights: weights, x: x, bias: bias},
            fields! {proven: proven},
        );
    }
    suite.random(&EVIDENCE, "decode.bottom", 50);
}

fn heads(suite: &mut Suite) {
    let mut group = suite.group(
        &HEAD,
        "known",
        "decode.bottom",
        "a head that proves nothing, or proves a rounded zero",
    );
    for (name, denominator, x, outcome, core) in [
        ("finite", [1.0, 0.0, 1.0], [3.0, 1.0], "accepted", 1.25),
        (
            "pole-at-origin",
            [1.0, 1.0, 0.0],
            [0.0, 0.0],
            "proven_zero",
            NAN,
        ),
        ("pole", [1.0, -2.0, 1.0], [3.0, 2.0], "proven_zero", NAN),
        (
            "rounded-pole",
            [0.1, 0.0, -1.0],
            [10.0, 0.0],
            "ambiguous_zero",
            NAN,
        ),
        (
            "hidden-pole",
            [1e20, 1.0, -1e20],
            [1.0, 0.0],
            "proven_zero",
            NAN,
        ),
        (
            "bad-feature",
            [1.0, 0.0, 1.0],
            [1.0, NAN],
            "non_finite_input",
            NAN,
        ),
    ] {
        let input =
            fields! {rows: [[1.0, 1.0, 1.0], denominator].concat(), x: x}.and(limits(1e-6, None));
        group.expect(name, input, ends(outcome).with("cores", [core]));
    }
    let mut group = suite.group(
        &HEAD,
        "dense",
        "decode.core",
        "transposed rows, a bias added first, or a fused multiply-add",
    );
    let mut draw = group.draw();
    for (width, features) in (1..=4).flat_map(|width| [1, 2, 3, 5, 9].map(|n| (width, n))) {
        let input =
            fields! {rows: draw.uniforms((width + 1) * (features + 1)), x: draw.uniforms(features)};
        group.add(
            format_args!("{width}x{features}"),
            input.and(limits(0.3, Some(0.6))),
        );
    }
    suite.random(&HEAD, "decode.bottom", 40);
}
