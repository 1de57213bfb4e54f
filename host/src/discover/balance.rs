//! Dimensional analysis: the sizes at which the terms of an equation are alike.
//!
//! Sampling there keeps a term from drowning in the rounding error of another,
//! so the result does not depend on units.

use liegauge_kernel::program::{Function, Input, Op};

use super::jet::JetSpace;
use crate::algebra::Frame;
use crate::equation::{Equation, Variables};
use crate::linalg::{Matrix, add_multiple, dot, largest, scale};

/// The weight that ties a coordinate to its units, against 1 for two terms of a sum.
const TIE: f64 = 1e-2;
/// The weight that settles, at 1, the units that the equation leaves free.
const FREE: f64 = 1e-5;
/// The weight that holds a unit at the size of the data.
const PINNED: f64 = 1e3;

/// Natural logarithms of sizes, one for each coordinate of a jet space.
pub(super) struct Balance {
    /// The size that follows from the units of the axes and fields.
    pub nominal: Vec<f64>,
    /// The step from there that brings the terms closer still.
    pub excess: Vec<f64>,
    /// How far apart the terms stay in any one system of units.
    pub imbalance: f64,
}

/// A logarithm of a size: a weight for each unknown, and last a constant.
type Form = Vec<f64>;

impl Balance {
    /// With a `frame`, the units are its scales.
    pub fn of(equation: &Equation, space: &JetSpace, frame: Option<&Frame>) -> Self {
        let variables = equation.variables();
        let inputs = equation.inputs();
        // The unknowns: a unit for each variable, then an excess for each input.
        let unit_count = variables.names().len();
        let unknown_count = unit_count + inputs.len();
        let form_of = |input: Input| {
            let mut form = nominal_form(input, variables, unknown_count + 1);
            if let Ok(index) = inputs.binary_search(&input) {
                form[unit_count + index] = 1.0;
            }
            form
        };
        let mut conditions = Vec::new();
        for program in equation.programs() {
            add_conditions(
                program.ops(),
                |i| form_of(program.inputs()[i]),
                unknown_count,
                &mut conditions,
            );
        }
        let equation_conditions = conditions.len();
        for unknown in 0..unknown_count {
            let (weight, target) = match (unknown.checked_sub(unit_count), frame) {
                (None, None) => (FREE, 0.0),
                (None, Some(frame)) => (PINNED, libm::log(frame.scale[unknown])),
                (Some(input), Some(_)) if crate::equation::input_order(inputs[input]) == 0 => {
                    (PINNED, 0.0)
                }
                (Some(_), _) => (TIE, 0.0),
            };
            let mut form = vec![0.0; unknown_count + 1];
            (form[unknown], form[unknown_count]) = (weight, -weight * target);
            conditions.push(form);
        }

        let matrix = Matrix::from_fn(conditions.len(), unknown_count, |row, column| {
            conditions[row][column]
        });
        let target: Vec<f64> = conditions.iter().map(|form| -form[unknown_count]).collect();
        let (mut solution, _) = matrix.least_squares(&target);
        let excess_of = |input| {
            inputs
                .binary_search(input)
                .map_or(0.0, |index| solution[unit_count + index])
        };
        let excess = space.coordinates.iter().map(excess_of).collect();

        solution[unit_count..].fill(0.0);
        solution.push(1.0);
        let nominal_of = |&input| dot(&form_of(input), &solution);
        Self {
            nominal: space.coordinates.iter().map(nominal_of).collect(),
            excess,
            imbalance: largest(
                conditions[..equation_conditions]
                    .iter()
                    .map(|form| dot(form, &solution).abs()),
            ),
        }
    }
}

fn nominal_form(input: Input, variables: &Variables, len: usize) -> Form {
    let mut form = vec![0.0; len];
    let axis_count = variables.axes().len();
    match input {
        Input::Axis(axis) => form[usize::from(axis)] = 1.0,
        Input::Jet { field, orders } => {
            form[axis_count + usize::from(field)] = 1.0;
            form[..axis_count]
                .iter_mut()
                .zip(orders)
                .for_each(|(weight, n)| *weight = -f64::from(n));
        }
    }
    form
}

/// Adds the forms that should vanish: summands are alike, and the argument of a function is near 1.
fn add_conditions(
    ops: &[Op],
    input_form: impl Fn(usize) -> Form,
    unknown_count: usize,
    conditions: &mut Vec<Form>,
) {
    let constant = |value: f64| {
        let mut form = vec![0.0; unknown_count + 1];
        form[unknown_count] = if value == 0.0 {
            0.0
        } else {
            libm::log(value.abs())
        };
        form
    };
    let combine = |a: &Form, p: f64, b: &Form, q: f64| {
        let mut form = a.clone();
        scale(&mut form, p);
        add_multiple(&mut form, q, b);
        form
    };
    let mut forms: Vec<Form> = Vec::new();
    let mut terms: Vec<Form> = Vec::new();
    let one = constant(1.0);
    for &op in ops {
        let [a, b] = op
            .operands()
            .map(|register| register.map_or(&one, |r| &forms[usize::from(r)]));
        let form = match op {
            Op::Input(index) => input_form(index.into()),
            Op::Const(value) => constant(value),
            Op::Neg(_) | Op::Call(Function::Abs, _) => a.clone(),
            Op::Mul(..) => combine(a, 1.0, b, 1.0),
            Op::Div(..) => combine(a, 1.0, b, -1.0),
            Op::Call(Function::Sqrt, _) => combine(a, 0.5, b, 0.0),
            Op::Pow(_, exponent) if let Op::Const(power) = ops[usize::from(exponent)] => {
                combine(a, power, b, 0.0)
            }
            Op::Add(..) | Op::Sub(..) => {
                conditions.push(combine(a, 1.0, b, -1.0));
                combine(a, 0.5, b, 0.5)
            }
            Op::Pow(..) | Op::Call(..) => {
                conditions.extend([a.clone(), b.clone()]);
                one.clone()
            }
            Op::Term(_) => {
                terms.push(a.clone());
                one.clone()
            }
        };
        forms.push(form);
    }
    let mean = terms.iter().fold(one, |sum, term| {
        combine(&sum, 1.0, term, 1.0 / terms.len() as f64)
    });
    conditions.extend(terms.iter().map(|term| combine(term, 1.0, &mean, -1.0)));
}
