//! The algebras of the public data, found with no equation.

use liegauge::algebra::SpanComparison;
use liegauge::discover::Discovery;
use liegauge::equation::Equation;
use liegauge::objects::FieldBatch;
use liegauge::random::Random;
use liegauge::{import, surrogate};

use crate::shared;

/// `field` with noise of this share of its standard deviation.
fn noisy(field: &FieldBatch, share: f64, seed: u64) -> FieldBatch {
    let (mut parts, mut random) = (field.clone().into_parts(), Random::new(seed));
    let values = parts.values.data_mut();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let deviation = (values.iter().map(|u| (u - mean) * (u - mean)).sum::<f64>() / count).sqrt();
    values
        .iter_mut()
        .for_each(|u| *u += share * deviation * random.normal());
    FieldBatch::new(parts).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_pysindy_files_give_their_algebras() {
    for (file, pde) in [
        ("burgers", "u_t + u*u_x = 0.1*u_xx"),
        ("kdv", "u_t + 6*u*u_x + u_xxx = 0"),
        ("kuramoto_sivishinky", "u_t + u*u_x + u_xx + u_xxxx = 0"),
    ] {
        let path = shared(&format!("data/pysindy/{file}.mat"));
        let field = import::field(std::path::Path::new(&path), &Default::default()).unwrap();
        let truth = Equation::parse(pde, &Default::default()).unwrap();
        let family = |equation| {
            Discovery::of_equation(&equation, 2)
                .unwrap()
                .family
                .unwrap()
        };
        for (share, seeds, most) in [(0.0, 1, 1e-5), (0.01, 4, 5e-3), (0.1, 4, 0.05)] {
            for seed in 0..seeds {
                let fitted = surrogate::fit(&[noisy(&field, share, seed)], 0)
                    .unwrap()
                    .outcome
                    .unwrap();
                let place = format!("{file} at {share}, seed {seed}: {}", fitted.equation);
                assert_eq!(fitted.equation.inputs(), truth.inputs(), "{place}");
                assert_eq!(fitted.terms.len(), pde.matches('_').count() - 1, "{place}");
                let span =
                    SpanComparison::new(&family(truth.clone()), &family(fitted.equation)).unwrap();
                assert_eq!(span.ranks[0], span.ranks[1], "{place}");
                let square: f64 = span
                    .principal_angles
                    .iter()
                    .map(|angle| angle * angle)
                    .sum();
                assert!(square.sqrt() < most, "{place}");
            }
        }
    }
}
