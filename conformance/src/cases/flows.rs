//! Flows of points and of sampled fields. The variables are `t`, `x` and `u`.

use std::f64::consts::TAU;

use super::Suite;
use crate::Fields;
use crate::operations::flows::{FLOW, RESAMPLE};
use crate::random::grids::terms;

/// Each term's component, coefficient and powers.
pub type Terms = &'static [(usize, f64, [usize; 3])];

pub const DT: Terms = &[(0, 1.0, [0, 0, 0])];
pub const DX: Terms = &[(1, 1.0, [0, 0, 0])];
pub const DU: Terms = &[(2, 1.0, [0, 0, 0])];
pub const U_DU: Terms = &[(2, 1.0, [0, 0, 1])];
pub const BOOST: Terms = &[(1, 1.0, [1, 0, 0]), (2, 1.0, [0, 0, 0])];
const SCALING: Terms = &[
    (0, 2.0, [1, 0, 0]),
    (1, 1.0, [0, 1, 0]),
    (2, -1.0, [0, 0, 1]),
];
const ROTATION: Terms = &[(0, -1.0, [0, 1, 0]), (1, 1.0, [1, 0, 0])];
const PROJECTIVE: Terms = &[
    (0, 1.0, [2, 0, 0]),
    (1, 1.0, [1, 1, 0]),
    (2, 1.0, [0, 1, 0]),
    (2, -1.0, [1, 0, 1]),
];
const RICCATI: Terms = &[(2, 1.0, [0, 0, 2])];
const STEEPENING: Terms = &[(1, 1.0, [0, 0, 1])];

type Map = fn(f64, [f64; 3]) -> [f64; 3];

/// Generators, and their flows in closed form.
const CLOSED_FORMS: [(&str, Terms, Map); 8] = [
    ("dx", DX, |e, [t, x, u]| [t, x + e, u]),
    ("u-du", U_DU, |e, [t, x, u]| [t, x, u * libm::exp(e)]),
    ("boost", BOOST, |e, [t, x, u]| [t, x + e * t, u + e]),
    ("scaling", SCALING, |e, [t, x, u]| {
        [t * libm::exp(2.0 * e), x * libm::exp(e), u * libm::exp(-e)]
    }),
    ("rotation", ROTATION, |e, [t, x, u]| {
        let (sin, cos) = libm::sincos(e);
        [t * cos - x * sin, x * cos + t * sin, u]
    }),
    ("projective", PROJECTIVE, |e, [t, x, u]| {
        [t / (1.0 - e * t), x / (1.0 - e * t), u + e * (x - t * u)]
    }),
    ("riccati", RICCATI, |e, [t, x, u]| [t, x, u / (1.0 - e * u)]),
    ("steepening", STEEPENING, |e, [t, x, u]| [t, x + e * u, u]),
];

/// `u(t, x)` for `t` from 0.1 in steps of 0.125, and `x` over one period from 0.
pub fn sampled([times, points]: [usize; 2], periodic: bool, u: impl Fn(f64, f64) -> f64) -> Fields {
    let step = TAU / points as f64;
    let samples = (0..times * points).map(|i| {
        u(
            0.1 + (i / points) as f64 * 0.125,
            (i % points) as f64 * step,
        )
    });
    fields! {shape: [times, points], starts: [0.1, 0.0], steps: [0.125, step], periodic: [false, periodic], fields: Vec::from_iter(samples)}
}

pub fn add(suite: &mut Suite) {
    let mut group = suite.group(
        &FLOW,
        "closed-form",
        "kernel.flow",
        "one Euler step for the flow, too few steps, or the wrong direction",
    );
    let point = [0.4, -1.3, 0.7];
    for (name, generator, map) in CLOSED_FORMS {
        for epsilon in [0.0, 1e-4, 0.1, -0.6, 1.3, -9.0] {
            let input = terms(generator).and(fields! {epsilon: epsilon, point: point});
            group.expect(
                format_args!("{name}-{epsilon}"),
                input,
                fields! {out: map(epsilon, point)},
            );
        }
    }
    let mut group = suite.group(
        &FLOW,
        "blow-up",
        "kernel.flow",
        "a path that steps over a pole",
    );
    for epsilon in [1.5, 10.0] {
        let input = terms(RICCATI).and(fields! {epsilon: epsilon, point: point});
        group.expect(epsilon, input, fields! {out: [0.4, -1.3, f64::NAN]});
    }
    suite.random(&FLOW, "kernel.flow", 50);

    let wave = |t: f64, x: f64| libm::sin(x - t) * libm::exp(-t);
    let mut group = suite.group(
        &RESAMPLE,
        "known",
        "kernel.resample",
        "a flow in the wrong direction, or a source outside the data that is not missing",
    );
    let plane = |t: f64, x: f64| 3.0 * t - x;
    let moved = sampled([3, 12], false, |t, x| {
        if x < 0.7 * t {
            f64::NAN
        } else {
            plane(t, x - 0.7 * t) + 0.7
        }
    });
    let input = terms(BOOST)
        .with("epsilon", 0.7)
        .and(sampled([3, 12], false, plane));
    group.expect(
        "boosted-plane",
        input,
        fields! {out: moved.floats("fields").to_vec()},
    );

    let mut group = suite.group(
        &RESAMPLE,
        "wave",
        "kernel.resample",
        "other interpolation points, a period that does not wrap, or a fold that is kept",
    );
    for (name, generator, _) in CLOSED_FORMS {
        // Axes of fewer than 10 points use them all, and rows of more than 32 are fitted.
        for (shape, periodic, epsilon) in [
            ([4, 9], false, 0.01),
            ([3, 11], true, -0.2),
            ([2, 32], true, 1.4),
            ([3, 33], false, 0.003),
        ] {
            let input = terms(generator)
                .with("epsilon", epsilon)
                .and(sampled(shape, periodic, wave));
            group.add(format_args!("{name}-{}x{}", shape[0], shape[1]), input);
        }
    }
    let mut group = suite.group(
        &RESAMPLE,
        "missing",
        "field.missing",
        "a missing sample that is read as a number, or spoils more than reads it",
    );
    for (name, generator) in [("dx", DX), ("du", DU), ("steepening", STEEPENING)] {
        let gapped = sampled([2, 24], true, |t, x| {
            if t < 0.2 && x == 0.0 {
                f64::NAN
            } else {
                wave(t, x)
            }
        });
        group.add(name, terms(generator).with("epsilon", 0.05).and(gapped));
    }
    let mut group = suite.group(
        &RESAMPLE,
        "extreme",
        "kernel.resample",
        "memory sized for the wrong method, or an index too large to be exact",
    );
    let tiny = sampled([1, 2], false, plane);
    group.expect(
        "no-step",
        terms(STEEPENING).with("epsilon", 0.0).and(tiny.clone()),
        fields! {out: tiny.floats("fields").to_vec()},
    );
    let plateau = sampled([1, 31], true, |_, x| if x > 5.0 { 1e20 } else { 0.0 });
    group.add("far", terms(STEEPENING).with("epsilon", 1.0).and(plateau));
    // The search for one source reads a displacement of more than 2^51 periods.
    let mut spikes = vec![0.0; 4 * 42];
    (spikes[55], spikes[167]) = (120_259_084_480.0, 1.340_780_792_994_259_7e154);
    let generator = terms(&[
        (2, 1.0, [0, 1, 0]),
        (0, 0.5, [0, 0, 1]),
        (0, 2.0, [0, 0, 2]),
    ]);
    let grid = fields! {shape: [4, 42], periodic: [true, false], fields: spikes}
        .with("starts", [0.0, -0.332_237_646_915_018_56])
        .with(
            "steps",
            [0.181_352_580_548_264_1, 0.004_322_233_654_203_869],
        );
    group.add(
        "spikes",
        generator
            .with("epsilon", -6.747_653_114_143_759e-6)
            .and(grid),
    );
    suite.random(&RESAMPLE, "kernel.resample", 40);
}
