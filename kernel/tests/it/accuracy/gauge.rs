//! The gauge, its backward pass, the core and the rational head.

use liegauge_kernel::decode::{Evidence, RationalHead};
use liegauge_kernel::gauge::{Batch, Layout, normalize};

use super::wide::{Wide, length, slope, wide};
use super::{Errors, U};
use crate::decode::decoder;
use crate::numerics::noise;

/// The unit coordinates of a tuple whose Q comes first.
fn unit(tuple: &[Wide]) -> Vec<Wide> {
    let length = length(tuple.iter().copied()) * wide(tuple[0].0.signum());
    tuple.iter().map(|&c| c / length).collect()
}

pub fn tuples(errors: &mut Errors) {
    for seed in 0..1200 {
        let (width, exponent) = ([1, 1, 2, 3, 8, 40][seed % 6], seed as i32 * 3 / 2 - 900);
        // Cubes, so that the coordinates differ in size.
        let tuple = Vec::from_iter(noise(seed + 1, width + 1).iter().map(|c| wide(c * c * c)));
        let scaled = Vec::from_iter(tuple.iter().map(|c| libm::scalbn(c.0, exponent)));
        let roundoff = (width as f64 / 2.0 + 5.0) * U;

        let mut result = scaled.clone();
        result[0] = normalize(&mut result[1..], scaled[0]).unwrap();
        for (value, exact) in result.into_iter().zip(unit(&tuple)) {
            errors.relative("Unit coordinates and score", value, exact, roundoff);
        }

        let upstream = noise(seed + 5000, width + 1);
        let mut gradient = upstream.clone();
        let (grad_q, grad_p) = gradient.split_at_mut(1);
        let batch = Batch::new(&scaled[1..], &scaled[..1], Layout::rows(1, width)).unwrap();
        batch.backward(grad_p, grad_q).unwrap();
        let size = length(upstream.iter().copied().map(wide)) / length(tuple.clone());
        for (i, value) in gradient.into_iter().enumerate() {
            let step = length(tuple.clone());
            let loss = |amount| {
                let mut moved = tuple.clone();
                moved[i] = moved[i] + step * amount;
                // A step across Q = 0 must not flip the orientation.
                let side = wide(moved[0].0.signum() * tuple[0].0.signum());
                unit(&moved)
                    .iter()
                    .zip(&upstream)
                    .map(|(&u, &g)| u * wide(g))
                    .sum::<Wide>()
                    * side
            };
            let value = libm::scalbn(value, exponent);
            errors.absolute(
                "Backward pass",
                value,
                slope(loss) / step,
                roundoff * size.0,
            );
        }
    }
}

pub fn cores(errors: &mut Errors) {
    let decoder = decoder(1e-6, None);
    for &[p, q, exponent] in noise(1, 6000).as_chunks().0 {
        let [p, q] = [
            p * libm::exp(300.0 * exponent),
            q * libm::exp(-300.0 * exponent),
        ];
        let core = decoder
            .decide(p, q, Evidence::Unproven)
            .core_despite_rejection();
        errors.ulps("Core", core.unwrap(), wide(p) / q);
    }
}

pub fn heads(errors: &mut Errors) {
    for features in 1..100 {
        let (rows, x) = (
            noise(features, 2 * features + 2),
            noise(features + 100, features),
        );
        let (numerator, denominator) = rows.split_at(features + 1);
        let mut p = [0.0];
        let (q, _) = RationalHead::new(numerator, denominator)
            .unwrap()
            .evaluate(&x, &mut p)
            .unwrap();
        for (value, row) in [(p[0], numerator), (q, denominator)] {
            let terms = || {
                row.iter()
                    .zip(x.iter().chain(&[1.0]))
                    .map(|(&w, &x)| wide(w) * wide(x))
            };
            let size: Wide = terms().map(Wide::abs).sum();
            errors.absolute(
                "Row of a rational head",
                value,
                terms().sum(),
                row.len() as f64 * U * size.0,
            );
        }
    }
}
