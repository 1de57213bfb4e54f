//! Norms, the median and the classes.

use super::{Suite, spaced, times};
use crate::draw::EDGES;
use crate::operations::norms::{CLASSIFY, EPSILONS, MEDIAN, NORM, RELATIVE_L2};
use crate::random::lines::NORMS;

const NAN: f64 = f64::NAN;

pub fn add(suite: &mut Suite) {
    norms(suite);
    relative(suite);
    medians(suite);
    classes(suite);
    let steps = Vec::from_iter((0..7).map(|i| libm::pow(10.0, -4.0 + f64::from(i) / 2.0)));
    let mut group = suite.group(
        &EPSILONS,
        "default",
        "sweep.default",
        "another range or count, or linear spacing",
    );
    group.expect("logspace", fields! {}, fields! {epsilons: steps});
}

fn norms(suite: &mut Suite) {
    let mut group = suite.group(
        &NORM,
        "known",
        "kernel.norm",
        "one norm taken for another, or a lost sign",
    );
    for (kind, norm) in [("l1", 17.0), ("l2", 13.0), ("max", 12.0), ("rms", 6.5)] {
        group.expect(
            kind,
            fields! {kind: kind, values: [0.0, -5.0, -0.0, -12.0]},
            fields! {norm: norm},
        );
        group.add(
            format_args!("{kind}-empty"),
            fields! {kind: kind, values: [0.0; 0]},
        );
    }

    let mut group = suite.group(
        &NORM,
        "length",
        "kernel.norm",
        "another order of summation, a fused multiply-add, or a dropped tail",
    );
    let mut draw = group.draw();
    for len in (1..=18).chain([31, 32, 33, 47, 48, 49, 63, 64, 65]) {
        for kind in NORMS {
            group.add(
                format_args!("{kind}-{len}"),
                fields! {kind: kind, values: draw.uniforms(len)},
            );
        }
    }
    for len in [127, 128, 129, 255, 256, 257, 511, 513, 1025] {
        group.add(
            format_args!("l2-{len}"),
            fields! {kind: "l2", values: draw.uniforms(len)},
        );
    }

    let mut group = suite.group(
        &NORM,
        "range",
        "kernel.norm",
        "an unscaled norm, whose squares overflow or underflow",
    );
    for exponent in [-1070, -1030, -700, -540, -122, 0, 478, 511, 700, 1020] {
        let unit = libm::scalbn(1.0, exponent);
        let input = fields! {kind: "l2", values: times(&[3.0, -4.0], unit)};
        group.expect(
            format_args!("2^{exponent}"),
            input,
            fields! {norm: 5.0 * unit},
        );
    }
    for (number, (low, high)) in [
        (1e-320, 1e-300),
        (1e-200, 1e-160),
        (1e-50, 1e-20),
        (1e140, 1e160),
        (1e-300, 1e300),
        (1e300, 1e-300),
        (1e300, 1e306),
    ]
    .into_iter()
    .enumerate()
    {
        for kind in NORMS {
            group.add(
                format_args!("{kind}-spaced-{number}"),
                fields! {kind: kind, values: spaced(21, low, high)},
            );
        }
    }

    let mut group = suite.group(
        &NORM,
        "edge",
        "kernel.norm",
        "a flushed subnormal, an overflow, or a lost infinity",
    );
    for (number, edge) in EDGES.into_iter().enumerate() {
        for kind in NORMS {
            group.add(
                format_args!("{kind}-{number}"),
                fields! {kind: kind, values: [edge * 0.5, -edge, 0.0]},
            );
        }
    }

    let mut group = suite.group(
        &NORM,
        "missing",
        "field.missing",
        "a NaN that is skipped, as a plain maximum does",
    );
    for place in [0, 7, 16, 18] {
        for kind in NORMS {
            let mut values = draw.uniforms(19);
            values[place] = NAN;
            group.expect(
                format_args!("{kind}-{place}"),
                fields! {kind: kind, values: values},
                fields! {norm: NAN},
            );
        }
    }
    suite.random(&NORM, "kernel.norm", 60);
}

fn relative(suite: &mut Suite) {
    let mut group = suite.group(
        &RELATIVE_L2,
        "floor",
        "verify.norm",
        "a missing, larger or squared 1e-12, or a maximum in place of the sum",
    );
    for size in [0.0, 1e-15, 1e-12, 3e-12, 1e-9, 1.0, 1e6] {
        let input = fields! {difference: [3.0, 4.0], reference: [0.0, -size]};
        group.expect(
            format_args!("{size:e}"),
            input,
            fields! {ratio: 5.0 / (size + 1e-12)},
        );
    }
    group.expect(
        "zeros",
        fields! {difference: [0.0], reference: [0.0]},
        fields! {ratio: 0.0},
    );

    let mut group = suite.group(
        &RELATIVE_L2,
        "range",
        "verify.norm",
        "unscaled norms, or infinity over infinity",
    );
    let mut draw = group.draw();
    for a in [1e-300, 1e-170, 1.0, 1e170, 1.7e308] {
        for b in [1e-170, 1.0, 1e170, 1.7e308] {
            let input = fields! {difference: times(&draw.uniforms(9), a), reference: times(&draw.uniforms(9), b)};
            group.add(format_args!("{a:e}-over-{b:e}"), input);
        }
    }
    suite.random(&RELATIVE_L2, "verify.norm", 40);
}

fn medians(suite: &mut Suite) {
    let mut group = suite.group(
        &MEDIAN,
        "known",
        "verify.median",
        "the mean, the lower or upper middle, or an unsorted list",
    );
    for (name, values, median) in [
        ("one", vec![7.0], 7.0),
        ("outlier", vec![1e-9, 100.0, 2e-9], 2e-9),
        ("even", vec![8.0, 1.0, 100.0, 2.0], 5.0),
        ("ties", vec![2.0, 9.0, 2.0, 1.0, 2.0], 2.0),
        ("negative", vec![-1.0, -10.0, 3.0], -1.0),
        ("subnormal", vec![5e-324, 5e-324], 5e-324),
        ("infinite-outlier", vec![f64::INFINITY, 1.0, 2.0], 2.0),
        (
            "opposite-infinities",
            vec![f64::INFINITY, f64::NEG_INFINITY],
            NAN,
        ),
        ("zeros", vec![0.0, -0.0, -0.0], -0.0),
        ("missing", vec![1.0, 2.0, NAN], NAN),
        ("empty", vec![], NAN),
    ] {
        group.expect(name, fields! {values: values}, fields! {median: median});
    }
    let mut draw = group.draw();
    for len in (2..=10).chain([31, 32, 33, 100, 101]) {
        group.add(
            format_args!("length-{len}"),
            fields! {values: draw.uniforms(len)},
        );
    }
    let mut group = suite.group(
        &MEDIAN,
        "overflow",
        "kernel.norm",
        "a sum of the middle two that overflows",
    );
    group.expect(
        "largest",
        fields! {values: [f64::MAX; 2]},
        fields! {median: f64::MAX},
    );
    suite.random(&MEDIAN, "verify.median", 30);
}

fn classes(suite: &mut Suite) {
    // Each row holds a threshold, the curve around it, and the classes up to it and past it.
    type Curve = fn(f64) -> [f64; 5];
    let thresholds: [(_, _, f64, Curve, _); 4] = [
        (
            "exact-first",
            "class.exact",
            1e-6,
            |e| [e, 1e-5, 1e-5, 2e-5, 3e-5],
            ["exact", "approximate"],
        ),
        (
            "exact-largest",
            "class.stable",
            1e-4,
            |e| [0.0, 1e-9, 1e-8, 1e-7, e],
            ["exact", "approximate"],
        ),
        (
            "approximate-first",
            "class.approximate",
            1e-2,
            |e| [e, 0.03, 0.04, 0.05, 0.06],
            ["approximate", "failed"],
        ),
        (
            "approximate-largest",
            "class.bounded",
            1e-1,
            |e| [1e-3, 1e-2, e, 0.02, 0.03],
            ["approximate", "failed"],
        ),
    ];
    for (name, clause, at, curve, [within, past]) in thresholds {
        let mut group = suite.group(
            &CLASSIFY,
            name,
            clause,
            "< for <=, another threshold, or the last error for the largest",
        );
        for (name, error, class) in [
            ("half", at / 2.0, within),
            ("below", at.next_down(), within),
            ("at", at, within),
            ("above", at.next_up(), past),
            ("double", at * 2.0, past),
        ] {
            group.expect(name, fields! {errors: curve(error)}, fields! {class: class});
        }
    }

    let mut group = suite.group(
        &CLASSIFY,
        "monotone",
        "class.stable",
        "no test for a falling curve, a strict one, or one without the 1e-12",
    );
    for place in 1..7 {
        for (name, high, class) in [
            ("flat", 0.0, "exact"),
            ("at", 1e-12, "exact"),
            ("past", 1e-12_f64.next_up(), "approximate"),
            ("far", 1e-7, "approximate"),
        ] {
            let errors = Vec::from_iter((0..7).map(|i| if i < place { high } else { 0.0 }));
            group.expect(
                format_args!("{name}-{place}"),
                fields! {errors: errors},
                fields! {class: class},
            );
        }
    }

    let mut group = suite.group(
        &CLASSIFY,
        "otherwise",
        "class.failed",
        "a NaN that passes a negated test, or the least error for the first",
    );
    for place in 0..5 {
        for odd in [NAN, f64::INFINITY, 0.5] {
            let mut errors = [1e-9; 5];
            errors[place] = odd;
            group.expect(
                format_args!("{odd}-{place}"),
                fields! {errors: errors},
                fields! {class: "failed"},
            );
        }
    }
    group.expect(
        "starts-high",
        fields! {errors: [0.05, 0.0, 0.0, 0.0, 0.0]},
        fields! {class: "failed"},
    );

    let mut group = suite.group(
        &CLASSIFY,
        "refused",
        "sweep.length",
        "a class for a curve that is too short, or is no curve of errors",
    );
    for len in [0, 1, 4] {
        group.refuse(
            format_args!("length-{len}"),
            fields! {errors: vec![0.0; len]},
            "Sweep",
        );
    }
    group.refuse(
        "negative",
        fields! {errors: [0.0, 0.0, -1e-9, 0.0, 0.0]},
        "Sweep",
    );
    suite.random(&CLASSIFY, "class.failed", 40);
}
