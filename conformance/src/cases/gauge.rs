//! The gauge, forwards and backwards.

use super::lines::BATCHES;
use super::{Suite, spaced, times};
use crate::Fields;
use crate::draw::EDGES;
use crate::operations::gauge::{GAUGE, GAUGE_BACKWARD};

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;

/// One tuple. `q` holds the denominator once, or once a numerator.
pub fn tuple(p: &[f64], q: &[f64]) -> Fields {
    fields! {width: p.len(), inner: 1, p: p.to_vec(), q: q.to_vec()}
}

/// Tuples that have no unit form: a name, the numerators, the denominators and the cause.
pub const FAULTS: [(&str, &[f64], &[f64], &str); 11] = [
    ("pair", &[0.0], &[0.0], "all_zero"),
    ("negative-zeros", &[-0.0, 0.0], &[-0.0, 0.0], "all_zero"),
    ("nan-p", &[NAN], &[1.0], "non_finite_input"),
    ("nan-q", &[1.0], &[NAN], "non_finite_input"),
    ("infinite-p", &[1.0, -INFINITY], &[1.0], "non_finite_input"),
    ("infinite-q", &[1.0], &[INFINITY], "non_finite_input"),
    ("nan-over-zero", &[NAN, 0.0], &[0.0], "non_finite_input"),
    ("nan-copy", &[1.0, 2.0], &[1.0, NAN], "non_finite_input"),
    (
        "last-copy",
        &[1.0, 2.0, 3.0],
        &[1.0, 1.0, 2.0],
        "task_domain_invalid",
    ),
    (
        "one-ulp",
        &[1.0, 2.0],
        &[1.0, 1.0 + f64::EPSILON],
        "task_domain_invalid",
    ),
    (
        "zero-first-copy",
        &[0.0, 0.0],
        &[0.0, 1.0],
        "task_domain_invalid",
    ),
];

pub fn add(suite: &mut Suite) {
    forwards(suite);
    backwards(suite);
}

fn forwards(suite: &mut Suite) {
    let unit = |p: &[f64], score: f64| fields! {unit_p: p.to_vec(), scores: [score]};
    let mut group = suite.group(
        &GAUGE,
        "rescaled",
        "gauge.equivalence",
        "a result that depends on the tuple's scale or sign",
    );
    for factor in [1.0, -1.0, 3.0, -0.125, 1e10, -1e-10] {
        group.expect(
            format_args!("{factor:e}"),
            tuple(&times(&[-2.0, 3.0], factor), &[6.0 * factor]),
            unit(&[-2.0 / 7.0, 3.0 / 7.0], 6.0 / 7.0),
        );
    }
    let mut group = suite.group(
        &GAUGE,
        "range",
        "gauge.scaled",
        "an unscaled norm, whose squares overflow or underflow, or a reciprocal of the largest",
    );
    for exponent in [-1074, -1060, -1024, -600, -538, 512, 600, 1021] {
        let scale = libm::scalbn(1.0, exponent);
        group.expect(
            format_args!("2^{exponent}"),
            tuple(&[3.0 * scale], &[-4.0 * scale]),
            unit(&[-0.6], 0.8),
        );
    }
    for (number, (low, high)) in [
        (1e-320, 1e-305),
        (1e-9, 1e9),
        (1e-150, 1e150),
        (1e300, 1e308),
    ]
    .into_iter()
    .enumerate()
    {
        group.add(
            format_args!("spaced-{number}"),
            tuple(&spaced(9, low, high), &[-high / 3.0]),
        );
    }
    let mut group = suite.group(
        &GAUGE,
        "sign",
        "gauge.orientation",
        "orientation per element, by the largest or last numerator, or none at Q = 0",
    );
    for (name, p, q, out) in [
        ("positive-q", [-3.0, 0.0, 0.0], 4.0, [-0.6, 0.0, 0.0]),
        ("negative-q", [2.0, -2.0, 1.0], -4.0, [-0.4, 0.4, -0.2]),
        ("first-positive", [3.0, -4.0, 0.0], 0.0, [0.6, -0.8, 0.0]),
        ("first-negative", [-3.0, 4.0, 0.0], 0.0, [0.6, -0.8, 0.0]),
        ("second-negative", [0.0, -3.0, 4.0], 0.0, [0.0, 0.6, -0.8]),
        ("last-negative", [0.0, -0.0, -5.0], 0.0, [0.0, 0.0, 1.0]),
        ("negative-zero-q", [3.0, 0.0, -4.0], -0.0, [0.6, 0.0, -0.8]),
        (
            "negative-zero-first",
            [-0.0, 3.0, -4.0],
            0.0,
            [0.0, 0.6, -0.8],
        ),
        ("tiny-q", [3.0, 0.0, 4.0], -5e-200, [-0.6, 0.0, -0.8]),
    ] {
        group.expect(name, tuple(&p, &[q]), unit(&out, f64::abs(q) / 5.0));
    }
    group.expect(
        "q-underflows",
        tuple(&[1e300], &[-1e-300]),
        unit(&[1.0], 0.0),
    );
    group.expect(
        "first-underflows",
        tuple(&[-1e-300, 1e300], &[0.0]),
        unit(&[0.0, 1.0], 0.0),
    );

    let mut group = suite.group(
        &GAUGE,
        "fault",
        "gauge.validation",
        "a unit form for a tuple that has none",
    );
    for (name, p, q, _) in FAULTS {
        group.expect(name, tuple(p, q), unit(&vec![NAN; p.len()], NAN));
    }
    let mut group = suite.group(
        &GAUGE,
        "width",
        "gauge.scaled",
        "Q summed first, a pairwise sum, hypot, or a fused multiply-add",
    );
    let mut draw = group.draw();
    for width in (1..=10).chain([15, 16, 17, 33]) {
        for number in 0..2 {
            group.add(
                format_args!("{width}-{number}"),
                tuple(&draw.uniforms(width), &draw.uniforms(1)),
            );
        }
    }
    let mut group = suite.group(
        &GAUGE,
        "batch",
        "gauge.axis",
        "the wrong axis or stride, or one scale for the whole batch",
    );
    for (outer, inner) in BATCHES.into_iter().chain([(17, 1), (33, 1)]) {
        for width in [1, 3] {
            let input = fields! {width: width, inner: inner, p: draw.uniforms(outer * width * inner), q: draw.uniforms(outer * inner)};
            group.add(format_args!("{outer}x{width}x{inner}"), input);
        }
    }
    let mut group = suite.group(
        &GAUGE,
        "edge",
        "gauge.scaled",
        "a flushed subnormal, a negative zero, or another NaN",
    );
    for (number, edge) in EDGES.into_iter().enumerate() {
        group.add(
            number,
            fields! {width: 1, inner: 1, p: EDGES, q: [-edge; EDGES.len()]},
        );
    }
    suite.random(&GAUGE, "gauge.scaled", 50);
}

fn backwards(suite: &mut Suite) {
    let mut group = suite.group(
        &GAUGE_BACKWARD,
        "known",
        "gauge.gradient",
        "a gradient without the projection, the scale or the orientation",
    );
    for sign in [1.0, -1.0] {
        // The derivatives of P / sqrt(P² + Q²) at (3, 4) are 16/125 and -12/125.
        let input = tuple(&[3.0 * sign], &[4.0 * sign]).and(fields! {grad_p: [1.0], grad_q: [0.0]});
        group.expect(
            sign,
            input,
            fields! {out_p: [0.128 * sign], out_q: [-0.096 * sign]},
        );
    }
    let mut group = suite.group(
        &GAUGE_BACKWARD,
        "fault",
        "gauge.gradient",
        "a NaN from a masked branch, where the gradient must be zero",
    );
    for (name, p, q, _) in FAULTS {
        for gradient in [1.0, NAN] {
            let input =
                tuple(p, q).and(fields! {grad_p: vec![gradient; p.len()], grad_q: [gradient]});
            group.expect(
                format_args!("{name}-{gradient}"),
                input,
                fields! {out_p: vec![0.0; p.len()], out_q: [0.0]},
            );
        }
    }
    let mut group = suite.group(
        &GAUGE_BACKWARD,
        "batch",
        "gauge.gradient",
        "the wrong axis or stride, or one projection for the whole batch",
    );
    let mut draw = group.draw();
    for (outer, inner) in BATCHES {
        for width in [1, 3] {
            let (tuples, len) = (outer * inner, outer * width * inner);
            let input = fields! {width: width, inner: inner, p: draw.uniforms(len), q: draw.uniforms(tuples)};
            let gradient = fields! {grad_p: draw.uniforms(len), grad_q: draw.uniforms(tuples)};
            group.add(format_args!("{outer}x{width}x{inner}"), input.and(gradient));
        }
    }
    suite.random(&GAUGE_BACKWARD, "gauge.gradient", 50);
}
