use liegauge::Array;
use liegauge::derivatives::{Scheme, default_names, derive};
use liegauge::equation::Parameters;
use liegauge::kernel::norm;
use liegauge::objects::{Canonical, DerivativeBatch, FieldBatch, ResidualBatch};
use liegauge::residual::{EquationResidual, ResidualEvaluator, equation_for};

use crate::shared;

fn largest(array: &Array) -> f64 {
    norm::max(liegauge::isa(), array.data())
}

#[track_caller]
fn assert_close(actual: &Array, expected: &Array, tolerance: f64) {
    assert_eq!(actual.shape(), expected.shape());
    assert!(
        actual
            .data()
            .iter()
            .zip(expected.data())
            .all(|(a, b)| (a - b).abs() <= tolerance)
    );
}

#[test]
#[ignore = "needs ../shared"]
fn derivatives_and_residuals_agree_with_pdelie() {
    for name in [
        "heat", "burgers", "rough-4", "rough-30", "rough-37", "rough-45", "rough-64",
    ] {
        let path = |kind| shared(&format!("expected/pdelie/{name}.{kind}.json"));
        let field = FieldBatch::read(path("field")).unwrap();
        let theirs = DerivativeBatch::read(path("derivatives")).unwrap();
        let ours = derive(&field, &default_names(&field).unwrap(), Scheme::default()).unwrap();
        assert_eq!(ours.derivatives.len(), theirs.derivatives.len());
        for (name, expected) in &theirs.derivatives {
            assert_close(ours.get(name).unwrap(), expected, 1e-11 * largest(expected));
        }
        assert_eq!(
            (ours.backend, &ours.config),
            (theirs.backend, &theirs.config)
        );
        assert_eq!(ours.boundary_assumptions, theirs.boundary_assumptions);
        assert!(ours.diagnostics.keys().eq(theirs.diagnostics.keys()));
        for (key, value) in &theirs.diagnostics {
            assert!(
                (ours.diagnostics[key].as_f64().unwrap() - value.as_f64().unwrap()).abs() < 1e-15
            );
        }

        let text = if name == "heat" {
            "u_t = nu*u_xx"
        } else {
            "u_t + u*u_x = nu*u_xx"
        };
        let equation = equation_for(&field, Some(text), &Parameters::new()).unwrap();
        let evaluator = EquationResidual::new(equation, Scheme::default());
        let expected = ResidualBatch::read(path("residual")).unwrap();
        let tolerance = 1e-11 * largest(theirs.get("u_t").unwrap());
        for given in [None, Some(&theirs)] {
            let actual = evaluator.evaluate(&field, given).unwrap();
            assert_close(&actual.residual, &expected.residual, tolerance);
            assert_eq!(actual.definition_type, expected.definition_type);
            assert_eq!(actual.normalization, expected.normalization);
            for key in ["backend", "nu"] {
                assert_eq!(actual.diagnostics[key], expected.diagnostics[key]);
            }
            let peak =
                |batch: &ResidualBatch| batch.diagnostics["max_abs_residual"].as_f64().unwrap();
            assert!((peak(&actual) - peak(&expected)).abs() <= tolerance);
        }
    }
}
