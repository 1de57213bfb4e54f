//! Stencils, spectral derivatives and shifts.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use liegauge::kernel::stencil::min_points;

use super::{Suite, spaced, times, wave};
use crate::Fields;
use crate::draw::EDGES;
use crate::operations::lines::{SPECTRAL_DERIVATIVE, SPECTRAL_SHIFT, STENCIL};

/// Lengths past 20 with every radix, primes, and lengths on both sides of each padded size.
pub const LONGER: [usize; 24] = [
    21, 23, 24, 25, 27, 30, 31, 32, 33, 37, 40, 41, 45, 48, 49, 60, 63, 64, 65, 81, 97, 100, 125,
    128,
];

/// Outer and inner sizes on both sides of each vector width.
pub const BATCHES: [(usize, usize); 10] = [
    (2, 1),
    (3, 1),
    (5, 1),
    (9, 1),
    (1, 2),
    (1, 3),
    (1, 4),
    (1, 5),
    (1, 9),
    (2, 3),
];

fn line(step: f64, periodic: bool, u: Vec<f64>) -> Fields {
    fields! {len: u.len(), step: step, periodic: periodic, inner: 1, u: u}
}

fn stencil(order: usize, accuracy: usize, line: Fields) -> Fields {
    fields! {order: order, accuracy: accuracy}.and(line)
}

pub fn add(suite: &mut Suite) {
    stencils(suite);
    derivatives(suite);
    shifts(suite);

    // What all three do alike.
    for (op, clause, own) in [
        (&STENCIL, "kernel.stencil", fields! {order: 1, accuracy: 4}),
        (&SPECTRAL_DERIVATIVE, "kernel.spectral", fields! {order: 1}),
        (&SPECTRAL_SHIFT, "kernel.spectral", fields! {distance: 0.3}),
    ] {
        let on = |step, u| own.clone().and(line(step, true, u));
        let mut group = suite.group(
            op,
            "batch",
            clause,
            "the wrong axis or stride, or lines that leak into each other",
        );
        let mut draw = group.draw();
        for ((outer, inner), len) in BATCHES.into_iter().zip([6, 7].into_iter().cycle()) {
            let input =
                on(0.7, draw.uniforms(outer * len * inner)).and(fields! {len: len, inner: inner});
            group.add(format_args!("{outer}x{len}x{inner}"), input);
        }
        let mut group = suite.group(
            op,
            "missing",
            "field.missing",
            "a result that touches a missing sample and is not missing, or spoils another line",
        );
        for place in [0, 3, 7, 12] {
            let mut u = draw.uniforms(16);
            u[place] = f64::NAN;
            group.add(place, on(0.5, u).with("len", 8));
        }
        let mut group = suite.group(
            op,
            "edge",
            clause,
            "a flushed subnormal, another zero, or another NaN",
        );
        for (number, edge) in EDGES.into_iter().enumerate() {
            group.add(number, on(0.5, vec![0.0, edge, -0.0, -edge, edge, 0.0]));
        }
        group.add("spaced", on(0.5, spaced(12, 1e-30, 1e30)));
        let mut group = suite.group(
            op,
            "no-axis",
            clause,
            "an axis without points or without a step that is accepted",
        );
        group.refuse("empty", on(0.5, vec![]), "Axis");
        for step in [0.0, f64::NAN, f64::INFINITY] {
            group.refuse(format_args!("step-{step}"), on(step, vec![1.0; 8]), "Axis");
        }
        suite.random(op, clause, 40);
    }
}

fn stencils(suite: &mut Suite) {
    let schemes = || (1..=6).flat_map(|order| [2, 4, 6, 8].map(|accuracy| (order, accuracy)));
    let mut group = suite.group(
        &STENCIL,
        "polynomial",
        "kernel.stencil",
        "a wrong weight, or an end formula of lower accuracy",
    );
    for (order, accuracy) in schemes() {
        // The formulas are exact up to this degree.
        let (degree, len) = (order + accuracy - 1, order + accuracy + 2);
        let power =
            |n: usize| Vec::from_iter((0..len).map(|i| libm::pow(i as f64 * 0.25 - 1.0, n as f64)));
        let factor = (accuracy..=degree).product::<usize>() as f64;
        let input = stencil(order, accuracy, line(0.25, false, power(degree)));
        group.expect(
            format_args!("p{order}-a{accuracy}"),
            input,
            fields! {out: times(&power(accuracy - 1), factor)},
        );
    }
    for (name, periodic, catches) in [
        (
            "bounded",
            false,
            "a wrapped end, the wrong sign at the last points, another order of summation, or a fused multiply-add",
        ),
        (
            "periodic",
            true,
            "a one-sided end or a repeated endpoint, another order of summation, or a fused multiply-add",
        ),
    ] {
        let mut group = suite.group(&STENCIL, name, "kernel.stencil", catches);
        let mut draw = group.draw();
        for (order, accuracy) in schemes() {
            let least = min_points(order, accuracy, periodic);
            for (len, step) in [(least, 0.1), (least + 1, -0.3), (least + 6, 7.0)] {
                let input = stencil(order, accuracy, line(step, periodic, draw.uniforms(len)));
                group.add(format_args!("p{order}-a{accuracy}-n{len}"), input);
            }
            let short = stencil(order, accuracy, line(0.1, periodic, vec![1.0; least - 1]));
            group.refuse(
                format_args!("p{order}-a{accuracy}-short"),
                short,
                "TooFewPoints",
            );
        }
        for len in [15, 16, 17, 18, 19, 31, 32, 33, 34, 35, 66, 67, 130] {
            group.add(
                format_args!("long-{len}"),
                stencil(2, 2, line(0.1, periodic, draw.uniforms(len))),
            );
        }
    }
    let mut group = suite.group(
        &STENCIL,
        "refused",
        "kernel.stencil",
        "a scheme or a step that is accepted without being computable",
    );
    for (order, accuracy, step, error) in [
        (0, 2, 1.0, "Order"),
        (7, 2, 1.0, "Order"),
        (1, 0, 1.0, "Accuracy"),
        (1, 3, 1.0, "Accuracy"),
        (1, 10, 1.0, "Accuracy"),
        (2, 2, 1e-170, "Step"),
        (2, 2, 1e170, "Step"),
    ] {
        group.refuse(
            format_args!("p{order}-a{accuracy}-h{step:e}"),
            stencil(order, accuracy, line(step, false, vec![1.0; 12])),
            error,
        );
    }
}

fn derivatives(suite: &mut Suite) {
    let input = |order: usize, step, u| fields! {order: order}.and(line(step, true, u));
    let mut group = suite.group(
        &SPECTRAL_DERIVATIVE,
        "wave",
        "kernel.spectral",
        "a wrong sign or power of i, a lost 2π, or a period of len - 1 steps",
    );
    for order in 1..=6 {
        for (len, mode, period) in [(8, 1, TAU), (9, 4, 3.0), (14, 3, -10.0)] {
            let gain = libm::pow(TAU * mode as f64 / period, order as f64);
            let out = times(&wave(len, mode, 0.4 + FRAC_PI_2 * order as f64), gain);
            group.expect(
                format_args!("p{order}-n{len}"),
                input(order, period / len as f64, wave(len, mode, 0.4)),
                fields! {out: out},
            );
        }
    }
    let mut group = suite.group(
        &SPECTRAL_DERIVATIVE,
        "nyquist",
        "kernel.spectral",
        "a Nyquist mode kept in an odd derivative, or dropped from an even one",
    );
    for order in 1..=6 {
        for len in [2, 4, 6, 14, 16] {
            let (u, gain) = (
                wave(len, len / 2, 0.0),
                libm::pow(PI, order as f64) * [1.0, 0.0, -1.0, 0.0][order % 4],
            );
            group.expect(
                format_args!("p{order}-n{len}"),
                input(order, 1.0, u.clone()),
                fields! {out: times(&u, gain)},
            );
        }
    }
    let mut group = suite.group(
        &SPECTRAL_DERIVATIVE,
        "length",
        "kernel.spectral",
        "a length that is padded or truncated, or a wrong wavenumber on an odd one",
    );
    let mut draw = group.draw();
    for len in (1..=20).chain(LONGER) {
        for order in [1 + 2 * (len % 3), 2 + 2 * (len % 2)] {
            group.add(
                format_args!("p{order}-n{len}"),
                input(order, draw.step(), draw.uniforms(len)),
            );
        }
    }
    let mut group = suite.group(
        &SPECTRAL_DERIVATIVE,
        "refused",
        "kernel.spectral",
        "an FFT on a bounded axis, or an order or step that cannot be served",
    );
    group.refuse(
        "bounded",
        input(1, 1.0, vec![1.0; 8]).with("periodic", false),
        "NotPeriodic",
    );
    for (order, step, error) in [
        (0, 1.0, "Order"),
        (7, 1.0, "Order"),
        (2, 1e-170, "Step"),
        (2, 1e170, "Step"),
    ] {
        group.refuse(
            format_args!("p{order}-h{step:e}"),
            input(order, step, vec![1.0; 8]),
            error,
        );
    }
}

fn shifts(suite: &mut Suite) {
    let input = |distance: f64, step, u| fields! {distance: distance}.and(line(step, true, u));
    let mut group = suite.group(
        &SPECTRAL_SHIFT,
        "roll",
        "kernel.spectral",
        "a shift in the wrong direction, or in steps and not in distance",
    );
    let mut draw = group.draw();
    for len in [5, 8, 14] {
        for steps in [0_i32, 1, -2, 19] {
            let (u, name) = (draw.uniforms(len), format!("n{len}-by{steps}"));
            let mut out = u.clone();
            out.rotate_right(steps.rem_euclid(len as i32) as usize);
            group.expect(
                name,
                input(0.25 * f64::from(steps), 0.25, u),
                fields! {out: out},
            );
        }
    }
    let mut group = suite.group(
        &SPECTRAL_SHIFT,
        "nyquist",
        "kernel.spectral",
        "a Nyquist mode that is dropped, or left as it is",
    );
    for len in [2, 8, 14] {
        for distance in [0.25, 0.5, -0.7] {
            let u = wave(len, len / 2, 0.0);
            let out = times(&u, libm::cos(PI * distance));
            group.expect(
                format_args!("n{len}-by{distance}"),
                input(distance, 1.0, u),
                fields! {out: out},
            );
        }
    }
    let mut group = suite.group(
        &SPECTRAL_SHIFT,
        "length",
        "kernel.spectral",
        "a length that is padded or truncated, or interpolation of a low order",
    );
    for len in (1..=20).chain(LONGER) {
        group.add(
            len,
            input(3.0 * draw.uniform(), draw.step(), draw.uniforms(len)),
        );
    }
    let mut group = suite.group(
        &SPECTRAL_SHIFT,
        "refused",
        "kernel.spectral",
        "a shift along a bounded axis, or by no number",
    );
    group.refuse(
        "bounded",
        input(0.1, 1.0, vec![1.0; 8]).with("periodic", false),
        "NotPeriodic",
    );
    for distance in [f64::NAN, f64::INFINITY] {
        group.refuse(distance, input(distance, 1.0, vec![1.0; 8]), "NotFinite");
    }
}
