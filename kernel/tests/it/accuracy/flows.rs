//! Flows and resampling, against closed forms.

use liegauge_kernel::grid::Axis;

use super::wide::{ONE, TAU, Wide, wide};
use super::{Errors, U, top};
use crate::flow::{self, Spec, carry, transform};

pub fn points(errors: &mut Errors) {
    for size in [1e-9, 1.0, 1e12] {
        for epsilon in [1e-7, 1e-4, 0.01, 0.3, 1.0, -2.0, 7.0, 40.0] {
            let unit = (1.0 + f64::abs(epsilon)) * U;
            let turned = carry(&[(0, -1.0, &[0, 1]), (1, 1.0, &[1])], epsilon, &[size, 0.0]);
            for (value, exact) in turned.into_iter().zip(wide(epsilon).cos_sin()) {
                errors.absolute("Linear flow", value, exact * wide(size), unit * size);
            }
            let grown = carry(&[(1, 1.0, &[0, 1])], epsilon, &[0.0, size])[1];
            let exact = wide(epsilon).exp() * wide(size);
            errors.absolute("Linear flow", grown, exact, unit * top([size, exact.0]));
        }
        for epsilon in [1e-7, 1e-4, 0.01, 0.3, -0.5, 0.9, 0.99] {
            let projective: Spec = &[(0, 1.0 / size, &[2]), (1, 1.0 / size, &[1, 1])];
            let gain = ONE / (ONE - wide(epsilon) * wide(1.0 / size) * wide(size));
            let start = [size, -0.7];
            for (value, start) in carry(projective, epsilon, &start).into_iter().zip(start) {
                errors.relative("Quadratic flow", value, wide(start) * gain, gain.0 * U);
            }
        }
    }
}

/// Each result that is not missing, beside the exact `image` of the field `u`.
fn compare(
    (spec, epsilon): (Spec, f64),
    axes: &[Axis; 2],
    u: impl Fn(Wide, Wide) -> Wide,
    image: impl Fn(Wide, Wide) -> Wide,
) -> Vec<(f64, Wide)> {
    let points = Vec::from_iter(flow::points(axes).iter().map(|z| (wide(z[0]), wide(z[1]))));
    let samples = Vec::from_iter(points.iter().map(|&(t, x)| u(t, x).0));
    let results = transform(spec, epsilon, axes, &[&samples])
        .into_iter()
        .zip(&points);
    let present = results.filter(|(value, _)| !value.is_nan());
    let pairs = Vec::from_iter(present.map(|(value, &(t, x))| (value, image(t, x))));
    assert!(2 * pairs.len() > points.len());
    pairs
}

pub fn resampling(errors: &mut Errors) {
    // Interpolation is exact on this field, which lies between -1 and 1, so only rounding is left.
    let u = |t: Wide, x: Wide| ((x - t / 3.0).power(5) + x * t) / 6.0;
    // Rows are traced point by point, and fitted by series.
    for (len, step) in [(17, 0.125), (129, 1.0 / 64.0)] {
        let axes = [
            Axis::bounded(17, 0.0, 0.0625),
            Axis::bounded(len, -1.0, step),
        ];
        for epsilon in [1e-4, 0.01, 0.1, -0.2] {
            let e = wide(epsilon);
            let projective: Spec = &[
                (0, 1.0, &[2]),
                (1, 1.0, &[1, 1]),
                (2, 1.0, &[0, 1]),
                (2, -1.0, &[1, 0, 1]),
            ];
            let image = |t, x| {
                let scale = ONE + e * t;
                (u(t / scale, x / scale) + e * x) / scale
            };
            for (value, exact) in compare((projective, epsilon), &axes, u, image) {
                errors.absolute("Resampling, pull", value, exact, U);
            }
            let image = |t, x| (0..60).fold(wide(0.0), |guess, _| u(t, x - e * guess));
            for (value, exact) in compare((&[(1, 1.0, &[0, 0, 1])], epsilon), &axes, u, image) {
                errors.absolute("Resampling, push", value, exact, U);
            }
        }
    }

    for len in [8, 16, 32, 64] {
        let axes = [Axis::bounded(1, 0.0, 1.0), Axis::periodic(len, 0.0, 1.0)];
        let angle = TAU / len as f64;
        let wave = |_, x: Wide| (x * angle).cos_sin()[1];
        for epsilon in [0.1, 0.5, -2.3] {
            let image = |t, x| wave(t, x - wide(epsilon));
            for (value, exact) in compare((&[(1, 1.0, &[])], epsilon), &axes, wave, image) {
                errors.absolute(
                    "Interpolation of a wave",
                    value,
                    exact,
                    (angle / 2.0).power(10).0 / 4.0,
                );
            }
        }
    }
}
