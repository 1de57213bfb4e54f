//! The contract's verification of one generator.

use liegauge::algebra::{Generator, Monomial};
use liegauge::derivatives::Scheme;
use liegauge::equation::{Equation, Parameters};
use liegauge::kernel::NAN;
use liegauge::objects::{Dim, FieldBatch, FieldParts, VerificationReport};
use liegauge::residual::EquationResidual;
use liegauge::verify::{Subject, pooled_reports};
use liegauge::{Array, json};

use super::input::{GRID, Sampled, TERMS, Terms, require, size};
use super::{Method, Operation, Reply};
use crate::{Fields, Tolerance};

fn field(input: &Fields) -> Reply<FieldBatch> {
    let (data, mask) = (Sampled::of(input)?, input.ints("mask"));
    require(data.axes.len() == 2, "shape")?;
    let axes = || [Dim::Time, Dim::X].into_iter().zip(&data.axes);
    let shape = [data.fields().len(), data.axes[0].len, data.axes[1].len, 1];
    let mut parts = FieldParts::new(
        Array::new(shape, data.samples.to_vec())?,
        vec![Dim::Batch, Dim::Time, Dim::X, Dim::Var],
        axes()
            .map(|(dim, axis)| (dim, (0..axis.len).map(|i| axis.coordinate(i)).collect()))
            .collect(),
        vec!["u".into()],
    );
    for (dim, _) in axes().filter(|(_, axis)| axis.periodic) {
        parts.set_boundary(dim, "periodic");
    }
    parts.mask = (!mask.is_empty()).then(|| mask.iter().map(|&flag| flag != 0).collect());
    Ok(FieldBatch::new(parts)?)
}

fn report(input: &Fields) -> Reply<VerificationReport> {
    let parameters =
        Parameters::from(["advection", "viscosity"].map(|key| (key.into(), input.float(key))));
    let equation = Equation::parse("u_t + advection*u*u_x - viscosity*u_xx = 0", &parameters)?;
    let term = |(component, coefficient, powers): (usize, f64, Vec<u8>)| {
        let powers = powers.into_iter().enumerate();
        let monomial = powers.fold(Monomial::default(), |all, (v, power)| all.with(v, power));
        (component, monomial, coefficient)
    };
    let terms = Terms::of(input, 3)?.0.into_iter().map(term);
    let generator = Generator::from_terms(equation.variables().clone(), terms)?;
    let scheme = Scheme {
        backend: Some(input.text("backend").parse()?),
        accuracy: Some(size(input, "accuracy")?),
    };
    let subject = Subject {
        field: &field(input)?,
        evaluator: &EquationResidual::new(equation, scheme),
        generators: &[generator],
        left_out: &[],
    };
    Ok(pooled_reports(&[subject], input.floats("epsilons"))?.remove(0))
}

pub static VERIFY: Operation = operation! {
    "verify",
    inputs: &["advection:f viscosity:f backend:s accuracy:i", TERMS, "epsilons:F", GRID, "mask:I"],
    outputs: &["curve:F class:s"],
    steps: &["batch_errors:F"],
    method: Method::Open,
    ours: |_, input| {
        let report = report(input)?.into_parts();
        Ok(values![report.error_curve, report.classification.name()])
    },
    intermediate: |input| {
        let report = report(input)?;
        let steps = report.diagnostics["batch_errors"].as_array().into_iter().flatten();
        let errors = steps.filter_map(json::Value::as_array).flatten();
        Ok(values![Vec::from_iter(errors.map(|error| error.as_f64().unwrap_or(NAN)))])
    },
    budget: |_, _, _| Some(Tolerance { relative: 1e-4, absolute: 1e-9 }),
};
