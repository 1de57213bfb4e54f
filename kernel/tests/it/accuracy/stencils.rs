//! Stencils, and a residual on a grid, against rational weights.

use std::ops::Range;

use liegauge_kernel::Isa;
use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::program::{Input, Op, Program, Sum};
use liegauge_kernel::residual::{self, Residual};
use liegauge_kernel::stencil::{Stencil, min_points};
use num_rational::BigRational;

use super::wide::{Wide, wide};
use super::{Errors, U};
use crate::numerics::stencil::{apply, shapes};
use crate::numerics::{lines, noise};

/// The weights on the points `0..len` for derivative `order` at `at`: the solution of the moment
/// equations, by elimination in rational arithmetic.
fn exact_weights(order: usize, len: usize, at: usize) -> Vec<Wide> {
    let integer = |value: i64| BigRational::from_integer(value.into());
    let equation = |power: usize| -> Vec<_> {
        let moment = if power == order {
            (1..=order as i64).product()
        } else {
            0
        };
        (0..len as i64)
            .map(|point| (point - at as i64).pow(power as u32))
            .chain([moment])
            .map(integer)
            .collect()
    };
    let mut rows: Vec<_> = (0..len).map(equation).collect();
    for i in 0..len {
        let pivot: Vec<_> = rows[i].iter().map(|entry| entry / &rows[i][i]).collect();
        for row in &mut rows {
            let factor = row[i].clone();
            row.iter_mut()
                .zip(&pivot)
                .skip(i)
                .for_each(|(entry, pivot)| *entry -= &factor * pivot);
        }
        rows[i] = pivot;
    }
    // Numerators and denominators are below 2^53.
    let float = |integer: &dyn ToString| integer.to_string().parse().unwrap();
    let weight =
        |row: &Vec<BigRational>| wide(float(row[len].numer())) / wide(float(row[len].denom()));
    rows.iter().map(weight).collect()
}

/// The formula for point `at` of an axis: its points, which may wrap, and their weights.
struct Formula {
    at: usize,
    points: Range<usize>,
    weights: Vec<Wide>,
}

impl Formula {
    fn new(axis: &Axis, order: usize, accuracy: usize, at: usize) -> Self {
        let (len, reach) = (axis.len, order.div_ceil(2) + accuracy / 2 - 1);
        let at = len + at;
        let points = match axis.periodic {
            false if at < len + reach => len..len + order + accuracy,
            false if at + reach >= 2 * len => 2 * len - order - accuracy..2 * len,
            _ => at - reach..at + reach + 1,
        };
        let weights = exact_weights(order, points.len(), at - points.start);
        let weights = weights
            .iter()
            .map(|&w| w / wide(axis.step).power(order))
            .collect();
        Self {
            at,
            points,
            weights,
        }
    }

    /// The derivative of `line`, and the size that its error is measured against.
    fn apply(&self, line: &[f64]) -> (Wide, f64) {
        let sample = |k: usize| line[k % line.len()];
        let terms = || self.points.clone().map(sample).zip(&self.weights);
        let sizes = terms().map(|(x, w)| w.0.abs() * (x.abs() + sample(self.at).abs()));
        (terms().map(|(x, &w)| w * wide(x)).sum(), sizes.sum())
    }
}

pub fn derivatives(errors: &mut Errors) {
    for (order, accuracy, periodic) in shapes() {
        let len = min_points(order, accuracy, periodic);
        let axis = Axis {
            len,
            start: 0.0,
            step: -0.3,
            periodic,
        };
        let run = |step, input: &[f64]| {
            let stencil = Stencil::new(&Axis { step, ..axis }, order, accuracy).unwrap();
            apply(Isa::detect(), &stencil, input, len)
        };
        let identity = Vec::from_iter((0..len * len).map(|at| f64::from(at % (len + 1) == 0)));
        let matrix = run(1.0, &identity);
        let input = noise(len, len * len);
        let results = lines(&run(axis.step, &input), len, len);
        for at in 0..if periodic { 1 } else { len } {
            let formula = Formula::new(&axis, order, accuracy, at);
            for (line, result) in lines(&input, len, len).iter().zip(&results) {
                let (exact, size) = formula.apply(line);
                errors.absolute("Stencil", result[at], exact, U * size);
            }
            for (point, &weight) in formula.points.zip(&formula.weights) {
                // A one-sided formula works on differences from its own point, which has no weight.
                if periodic || point != formula.at {
                    let exact = weight * wide(axis.step).power(order);
                    errors.ulps("Stencil weight", matrix[at * len + point % len], exact);
                }
            }
        }
    }
}

/// `u_t + u*u_x - 0.1*u_xx`
pub fn residuals(errors: &mut Errors) {
    let inputs = [[0; 4], [1, 0, 0, 0], [0, 1, 0, 0], [0, 2, 0, 0]]
        .map(|orders| Input::Jet { field: 0, orders });
    let mut ops = Vec::from_iter((0..4).map(Op::Input));
    ops.extend([Op::Const(-0.1), Op::Mul(0, 2), Op::Mul(4, 3)]);
    ops.extend([1, 5, 6].map(Op::Term));
    let program = Program::new(&inputs, &ops).unwrap();
    let (rows, columns) = (12, 16);
    let (t, x) = (
        Axis::bounded(rows, 0.0, 0.1),
        Axis::periodic(columns, 0.0, 0.3),
    );
    let u = noise(1, rows * columns);
    let histories = lines(&u, rows, columns);
    for accuracy in [2, 8] {
        let plan = Residual::new(program, &Grid::new(&[t, x]).unwrap(), accuracy).unwrap();
        let mut out = vec![0.0; u.len()];
        let mut scratch = vec![0.0; residual::scratch_len(program.size(), columns)];
        plan.evaluate(Isa::detect(), &u, Sum::Residual, &mut out, &mut scratch)
            .unwrap();
        let in_time = Vec::from_iter((0..rows).map(|i| Formula::new(&t, 1, accuracy, i)));
        for j in 0..columns {
            let in_space = [1, 2].map(|order| Formula::new(&x, order, accuracy, j));
            for (i, row) in u.chunks(columns).enumerate() {
                let terms = [
                    (1.0, in_time[i].apply(&histories[j])),
                    (row[j], in_space[0].apply(row)),
                    (-0.1, in_space[1].apply(row)),
                ];
                let exact = terms
                    .iter()
                    .map(|&(factor, (value, _))| wide(factor) * value)
                    .sum();
                let size: f64 = terms
                    .iter()
                    .map(|(factor, (_, size))| factor.abs() * size)
                    .sum();
                errors.absolute("Residual on a grid", out[i * columns + j], exact, U * size);
            }
        }
    }
}
