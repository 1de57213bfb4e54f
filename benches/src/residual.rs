//! The residual of Burgers' equation, from its text, and the residual's norm.

use liegauge::derivatives::Scheme;
use liegauge::equation::{Equation, Parameters};
use liegauge::kernel::norm;
use liegauge::objects::{Dim, FieldBatch, FieldParts};
use liegauge::residual::{EquationResidual, ResidualEvaluator};
use liegauge::{Array, isa};

use crate::{Job, Options};

/// Rows of `len` periodic points. Both axes have a step of 1.
pub fn burgers(input: Vec<f64>, options: &Options) -> Job {
    let len: usize = options.get("len");
    let times = input.len() / len;
    let steps = |count| (0..count).map(|i| i as f64).collect();
    let mut parts = FieldParts::new(
        Array::new([times, len, 1], input).unwrap(),
        vec![Dim::Time, Dim::X, Dim::Var],
        [(Dim::Time, steps(times)), (Dim::X, steps(len))].into(),
        vec!["u".into()],
    );
    parts.set_boundary(Dim::X, "periodic");
    let equation = Equation::parse("u_t + u*u_x = 0.1*u_xx", &Parameters::new()).unwrap();
    let evaluator = EquationResidual::new(equation, Scheme::of(options.get("backend")));

    // The plan and the trajectory borrow these for as long as the process runs.
    let (field, evaluator) = Box::leak(Box::new((FieldBatch::new(parts).unwrap(), evaluator)));
    let (plan, trajectory) = (evaluator.plan(field).unwrap(), field.trajectory(0).unwrap());
    let mut residual = Vec::new();
    Box::new(move |answer| {
        plan.evaluate(&trajectory, &mut residual).unwrap();
        answer.clear();
        answer.push(norm::l2(isa(), &residual));
    })
}
