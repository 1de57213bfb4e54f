//! The verification sweep of Burgers' residual, through the public interface.

use std::f64::consts::TAU;

use liegauge::algebra::Generator;
use liegauge::derivatives::Scheme;
use liegauge::equation::Equation;
use liegauge::objects::{Dim, FieldBatch, FieldParts};
use liegauge::residual::EquationResidual;
use liegauge::{Array, verify};

use crate::{Job, Options};

/// The error curve of one generator, on trajectories over [0, 1] × [0, 2π).
pub fn sweep(input: Vec<f64>, options: &Options) -> Job {
    let (times, points): (usize, usize) = (options.get("times"), options.get("points"));
    let spaced = |len, step: f64| (0..len).map(|i| i as f64 * step).collect();
    let coords = [
        (Dim::Time, spaced(times, 1.0 / (times - 1) as f64)),
        (Dim::X, spaced(points, TAU / points as f64)),
    ];
    let values = Array::new([input.len() / (times * points), times, points, 1], input).unwrap();
    let dims = vec![Dim::Batch, Dim::Time, Dim::X, Dim::Var];
    let mut parts = FieldParts::new(values, dims, coords.into(), vec!["u".into()]);
    parts.set_boundary(Dim::X, "periodic");
    let field = FieldBatch::new(parts).unwrap();
    let equation = Equation::parse("u_t + u*u_x = 0.1*u_xx", &Default::default()).unwrap();
    let text: String = options.get("generator");
    let generators = [Generator::parse(&text, equation.variables()).unwrap()];
    let evaluator = EquationResidual::new(equation, Scheme::of(options.get("backend")));
    Box::new(move |curve| {
        let reports = verify::reports(&field, &evaluator, &generators).unwrap();
        curve.clone_from(&reports[0].error_curve);
    })
}
