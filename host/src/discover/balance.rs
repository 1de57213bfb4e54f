//! Dimensional analysis: the sizes at which the terms of an equation are alike.
//!
//! Sampling there keeps a term from drowning in the rounding error of another,
//! so the result does not depend on units.

use liegauge_kernel::program::{Function, Input, Op, Program};

use super::jet::JetSpace;
use crate::algebra::Frame;
use crate::equation::{Equation, input_order};
use crate::linalg::{Matrix, add_multiple, dot, scale};
use crate::random::Random;

/// The weight that ties a coordinate to its units, against 1 for a condition.
const TIED: f64 = 1e-2;
/// The weight that settles, at 1, what the equation leaves free.
const FREE: f64 = 1e-7;
/// The weight that holds an unknown where it is.
const PINNED: f64 = 1e3;
/// Limits are found by weighing the conditions at random, over this many factors of e.
const WEIGHT_RANGE: f64 = 9.0;
const LIMIT_DRAWS: usize = 64;
/// Two limits are distinct if some size differs by this factor.
const DISTINCT: f64 = 100.0;

/// The logarithm of a size: a weight for each unknown, and last a constant.
type Form = Vec<f64>;

/// What should be alike in an equation. The unknowns are logarithms: of each variable's unit,
/// of each input's excess over its units, and of each equation's terms.
pub(super) struct Balance<'a> {
    equation: &'a Equation,
    space: &'a JetSpace,
    inputs: Vec<Input>,
    /// Forms that should vanish.
    conditions: Vec<Form>,
}

impl<'a> Balance<'a> {
    pub fn new(equation: &'a Equation, space: &'a JetSpace) -> Self {
        let mut balance = Self {
            equation,
            space,
            inputs: equation.inputs(),
            conditions: Vec::new(),
        };
        for (index, program) in equation.programs().enumerate() {
            balance.add_conditions(program, balance.unknown_count() - 1 - index);
        }
        balance
    }

    /// A size for each coordinate, at which all terms count. With a `frame`, the axes
    /// and fields have its scales.
    pub fn even(&self, frame: Option<&Frame>) -> Vec<f64> {
        let pinned = |input: Input| frame.is_some() && input_order(input) == 0;
        self.solve(
            frame,
            || 1.0,
            |input| if pinned(input) { PINNED } else { TIED },
        )
    }

    /// Sizes in the systems of units in which some of the terms are alike and the rest are not.
    /// There are none if one system suits all terms.
    pub fn limits(&self) -> Vec<Vec<f64>> {
        let mut random = Random::new(0);
        let mut distinct = vec![self.even(None)];
        for _ in 0..LIMIT_DRAWS {
            let sizes = self.solve(
                None,
                || libm::exp(random.uniform(-WEIGHT_RANGE, 0.0)),
                |_| PINNED,
            );
            let differs = |known: &Vec<f64>| {
                known
                    .iter()
                    .zip(&sizes)
                    .any(|(a, b)| a / b + b / a > DISTINCT)
            };
            if distinct.iter().all(differs) {
                distinct.push(sizes);
            }
        }
        distinct.split_off(1)
    }

    fn solve(
        &self,
        frame: Option<&Frame>,
        mut weight: impl FnMut() -> f64,
        tie: impl Fn(Input) -> f64,
    ) -> Vec<f64> {
        let (unit_count, count) = (self.unit_count(), self.unknown_count());
        let mut rows = self.conditions.clone();
        rows.iter_mut().for_each(|row| scale(row, weight()));
        for unknown in 0..count {
            let input = unknown
                .checked_sub(unit_count)
                .and_then(|index| self.inputs.get(index));
            let (weight, target) = match (input, frame.and_then(|frame| frame.scale.get(unknown))) {
                (Some(&input), _) => (tie(input), 1.0),
                (None, Some(&unit)) => (PINNED, unit),
                (None, None) => (FREE, 1.0),
            };
            let mut row = self.constant(target);
            row[unknown] = -1.0;
            scale(&mut row, weight);
            rows.push(row);
        }
        let matrix = Matrix::from_fn(rows.len(), count, |row, column| rows[row][column]);
        let (mut solution, _) =
            matrix.least_squares(&rows.iter().map(|row| -row[count]).collect::<Vec<_>>());
        solution.push(1.0);
        self.space
            .coordinates
            .iter()
            .map(|&input| libm::exp(dot(&self.form(input), &solution)))
            .collect()
    }

    /// Summands and terms are alike, and the argument of a function is near 1.
    fn add_conditions(&mut self, program: Program, level: usize) {
        let combine = |a: &Form, p: f64, b: &Form, q: f64| {
            let mut form = a.clone();
            scale(&mut form, p);
            add_multiple(&mut form, q, b);
            form
        };
        let (one, ops) = (self.constant(1.0), program.ops());
        let mut forms: Vec<Form> = Vec::new();
        for &op in ops {
            let [a, b] = op
                .operands()
                .map(|register| register.map_or(&one, |r| &forms[usize::from(r)]));
            let form = match op {
                Op::Input(index) => self.form(program.inputs()[usize::from(index)]),
                Op::Const(value) => self.constant(value),
                Op::Neg(_) | Op::Call(Function::Abs, _) => a.clone(),
                Op::Mul(..) => combine(a, 1.0, b, 1.0),
                Op::Div(..) => combine(a, 1.0, b, -1.0),
                Op::Call(Function::Sqrt, _) => combine(a, 0.5, b, 0.0),
                Op::Pow(_, exponent) if let Op::Const(power) = ops[usize::from(exponent)] => {
                    combine(a, power, b, 0.0)
                }
                // The slope of `abs` adds a subnormal to avoid 0/0, which says nothing about sizes.
                Op::Add(_, guard) if matches!(ops[usize::from(guard)], Op::Const(c) if c.is_subnormal()) => {
                    a.clone()
                }
                Op::Add(..) | Op::Sub(..) => {
                    self.conditions.push(combine(a, 1.0, b, -1.0));
                    combine(a, 0.5, b, 0.5)
                }
                Op::Pow(..) | Op::Call(..) => {
                    self.conditions.extend([a.clone(), b.clone()]);
                    one.clone()
                }
                Op::Term(_) => {
                    let mut condition = a.clone();
                    condition[level] = -1.0;
                    self.conditions.push(condition);
                    one.clone()
                }
            };
            forms.push(form);
        }
    }

    fn form(&self, input: Input) -> Form {
        let mut form = self.constant(1.0);
        let axis_count = self.equation.variables().axes().len();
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
        if let Ok(index) = self.inputs.binary_search(&input) {
            form[self.unit_count() + index] = 1.0;
        }
        form
    }

    fn constant(&self, value: f64) -> Form {
        let mut form = vec![0.0; self.unknown_count()];
        form.push(if value == 0.0 {
            0.0
        } else {
            libm::log(value.abs())
        });
        form
    }

    fn unit_count(&self) -> usize {
        self.equation.variables().names().len()
    }

    fn unknown_count(&self) -> usize {
        self.unit_count() + self.inputs.len() + self.equation.programs().len()
    }
}
