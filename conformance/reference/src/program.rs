//! Residual programs: at a point, on a grid, and on a stream (`monitor.md`).

use crate::grid::{self, Axis};
use crate::norm::{Norm, of_present};
use crate::{NAN, Result, canonical, require, stencil};

#[derive(Debug, Clone, Copy)]
enum Input {
    Coordinate { axis: usize },
    Derivative { field: usize, orders: [usize; 4] },
}

#[derive(Debug, Clone, Copy)]
struct Instruction {
    code: u64,
    a: usize,
    b: usize,
    constant: f64,
}

const MAGIC: u64 = 0x4c47_5052_4f47_0001;
const INPUT: u64 = 1;
const CONST: u64 = 2;
const ADD: u64 = 3;
const SUB: u64 = 4;
const MUL: u64 = 5;
const DIV: u64 = 6;
const POW: u64 = 7;
const NEG: u64 = 8;
const CALL: u64 = 9;
const TERM: u64 = 10;

/// A function, and its slope from its argument and its result.
type Function = (fn(f64) -> f64, fn(f64, f64) -> f64);

const FUNCTIONS: [Function; 11] = [
    (f64::abs, |a, r| if a == 0.0 { 0.0 } else { r / a }),
    (f64::sqrt, |_, r| 0.5 / r),
    (libm::exp, |_, r| r),
    (libm::log, |a, _| 1.0 / a),
    (libm::sin, |a, _| libm::cos(a)),
    (libm::cos, |a, _| -libm::sin(a)),
    (libm::tan, |_, r| 1.0 + r * r),
    (libm::atan, |a, _| 1.0 / (1.0 + a * a)),
    (libm::sinh, |a, _| libm::cosh(a)),
    (libm::cosh, |a, _| libm::sinh(a)),
    (libm::tanh, |a, _| {
        (1.0 / libm::cosh(a)) * (1.0 / libm::cosh(a))
    }),
];

/// A program that was checked.
#[derive(Debug, Clone)]
pub struct Program {
    inputs: Vec<Input>,
    instructions: Vec<Instruction>,
}

/// The two sums of a program's terms, at some points.
#[derive(Debug, Clone, Default)]
pub struct Sums {
    /// The sums of the terms.
    pub residual: Vec<f64>,
    /// The sums of their magnitudes.
    pub magnitude: Vec<f64>,
}

impl Sums {
    /// The relative residual.
    pub fn relative(&self) -> f64 {
        let (r, m) = (
            of_present(Norm::Rms, &self.residual),
            of_present(Norm::Rms, &self.magnitude),
        );
        if r == 0.0 { 0.0 } else { canonical(r / m) }
    }
}

impl Program {
    /// Reads the words of a program.
    pub fn load(words: &[u64]) -> Result<Self> {
        let mut words = words.iter().copied();
        let mut next = || words.next().ok_or("Program");
        require(next()? == MAGIC, "Program")?;
        let counts = next()?;
        let mut program = Self {
            inputs: Vec::new(),
            instructions: Vec::new(),
        };
        for _ in 0..counts >> 32 {
            program
                .inputs
                .push(match next()?.to_be_bytes().map(usize::from) {
                    [0, 1, 0, axis, 0, 0, 0, 0] => Input::Coordinate { axis },
                    [0, 2, 0, field, n0, n1, n2, n3] => Input::Derivative {
                        field,
                        orders: [n0, n1, n2, n3],
                    },
                    _ => return Err("Program"),
                });
        }
        for i in 0..counts as u32 as usize {
            let word = next()?;
            let (code, a, b) = (
                word >> 32,
                usize::from((word >> 16) as u16),
                usize::from(word as u16),
            );
            let valid = match code {
                INPUT => a < program.inputs.len() && b == 0,
                CONST => a == 0 && b == 0,
                ADD..=POW => a < i && b < i,
                NEG | TERM => a < i && b == 0,
                CALL => a < i && b < FUNCTIONS.len(),
                _ => false,
            };
            require(valid && i < 4096, "Program")?;
            let constant = if code == CONST {
                f64::from_bits(next()?)
            } else {
                0.0
            };
            program.instructions.push(Instruction {
                code,
                a,
                b,
                constant,
            });
        }
        require(
            next().is_err() && program.instructions.iter().any(|i| i.code == TERM),
            "Program",
        )?;
        Ok(program)
    }

    fn registers(&self, point: &[f64]) -> Vec<f64> {
        let mut r: Vec<f64> = Vec::new();
        for &Instruction {
            code,
            a,
            b,
            constant,
        } in &self.instructions
        {
            r.push(match code {
                INPUT => point[a],
                CONST => constant,
                ADD => r[a] + r[b],
                SUB => r[a] - r[b],
                MUL => r[a] * r[b],
                DIV => r[a] / r[b],
                POW if r[a].is_nan() || r[b].is_nan() => NAN,
                POW => libm::pow(r[a], r[b]),
                NEG => -r[a],
                CALL => FUNCTIONS[b].0(r[a]),
                _ => r[a],
            });
        }
        r
    }

    /// The terms at a point, which has one value an input.
    pub fn terms(&self, point: &[f64]) -> Vec<f64> {
        let results = self.instructions.iter().zip(self.registers(point));
        results
            .filter(|(instruction, _)| instruction.code == TERM)
            .map(|(_, r)| canonical(r))
            .collect()
    }

    /// The sums at each of `points`.
    pub fn sums(&self, points: impl IntoIterator<Item = Vec<f64>>) -> Sums {
        let mut sums = Sums::default();
        for terms in points.into_iter().map(|point| self.terms(&point)) {
            sums.residual
                .push(canonical(terms.iter().fold(-0.0, |sum, term| sum + term)));
            sums.magnitude.push(canonical(
                terms.iter().fold(-0.0, |sum, term| sum + term.abs()),
            ));
        }
        sums
    }

    /// The residual's derivative by each input.
    pub fn partials(&self, point: &[f64]) -> Vec<f64> {
        let r = self.registers(point);
        let (mut g, mut p) = (vec![0.0; r.len()], vec![0.0; point.len()]);
        for (i, &Instruction { code, a, b, .. }) in self.instructions.iter().enumerate().rev() {
            let adjoint = if code == TERM { g[i] + 1.0 } else { g[i] };
            let slopes = match code {
                INPUT => {
                    p[a] += adjoint;
                    continue;
                }
                CONST => continue,
                ADD => vec![1.0, 1.0],
                SUB => vec![1.0, -1.0],
                MUL => vec![r[b], r[a]],
                DIV => vec![1.0 / r[b], -r[i] / r[b]],
                POW => vec![r[b] * libm::pow(r[a], r[b] - 1.0), r[i] * libm::log(r[a])],
                NEG => vec![-1.0],
                CALL => vec![FUNCTIONS[b].1(r[a], r[i])],
                _ => vec![1.0],
            };
            for (operand, slope) in [a, b].into_iter().zip(slopes) {
                g[operand] += adjoint * slope;
            }
        }
        p.into_iter().map(canonical).collect()
    }

    /// The sums at every point of a grid, with stencils of one `accuracy`.
    pub fn on_grid(&self, axes: &[Axis], accuracy: usize, fields: &[Vec<f64>]) -> Result<Sums> {
        let shape = grid::shape(axes);
        let indices = grid::indices(&shape);
        let plane = |input: &Input| match *input {
            Input::Coordinate { axis } => {
                require(axis < axes.len(), "NoSuchAxis")?;
                Ok(indices
                    .iter()
                    .map(|index| axes[axis].coordinate(index[axis]))
                    .collect())
            }
            Input::Derivative { field, orders } => {
                let mut plane = fields.get(field).ok_or("Length")?.clone();
                for (axis, order) in orders
                    .into_iter()
                    .enumerate()
                    .filter(|&(_, order)| order > 0)
                {
                    require(axis < axes.len(), "NoSuchAxis")?;
                    plane = grid::along(&shape, axis, &plane, |u| {
                        stencil::derivative(&axes[axis], order, accuracy, u)
                    })?;
                }
                Ok(plane)
            }
        };
        let planes = self
            .inputs
            .iter()
            .map(plane)
            .collect::<Result<Vec<Vec<f64>>>>()?;
        Ok(self.sums((0..indices.len()).map(|i| planes.iter().map(|plane| plane[i]).collect())))
    }

    /// What a monitor reads from a whole recording, whose axis 0 is time.
    pub fn monitor(
        &self,
        axes: &[Axis],
        accuracy: usize,
        fields: &[Vec<f64>],
    ) -> Result<Vec<Reading>> {
        require([2, 4, 6, 8].contains(&accuracy), "Accuracy")?;
        let time_reach = |input: &Input| match *input {
            Input::Derivative { orders, .. } if orders[0] > 0 => {
                stencil::reach(orders[0], accuracy)
            }
            _ => 0,
        };
        let reach = self.inputs.iter().map(time_reach).max().unwrap_or(0);
        if axes[0].len <= 2 * reach {
            return Ok(Vec::new());
        }
        // On a periodic axis every stencil is central. The rows that wrap around go unread.
        let mut axes = axes.to_vec();
        axes[0].periodic = true;
        let all = self.on_grid(&axes, accuracy, fields)?;
        let width = all.residual.len() / axes[0].len;
        let rows = |first: usize, last: usize| Sums {
            residual: all.residual[first * width..(last + 1) * width].to_vec(),
            magnitude: all.magnitude[first * width..(last + 1) * width].to_vec(),
        };
        let reading = |row| Reading {
            row,
            residual: rows(row, row).residual,
            latest: rows(row, row).relative(),
            running: rows(reach, row).relative(),
        };
        Ok((reach..axes[0].len - reach).map(reading).collect())
    }
}

/// What pushing one row to a monitor gives.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct Reading {
    pub row: usize,
    pub residual: Vec<f64>,
    pub latest: f64,
    pub running: f64,
}
