//! The sizes of a system's residuals, gathered over trajectories.

use crate::isa;
use crate::json::{Map, number, numbers, object};
use crate::kernel::NAN;
use crate::kernel::norm::{Accumulator, Norm};
use crate::kernel::residual::Balance;

pub(super) struct Tally {
    equations: Vec<Balance>,
    largest: Accumulator,
}

impl Tally {
    pub fn new(equations: usize) -> Self {
        Self {
            equations: vec![Balance::new(); equations],
            largest: Accumulator::new(Norm::Max),
        }
    }

    /// Takes in one trajectory: one plane an equation of each.
    pub fn add(&mut self, residuals: &[f64], term_sizes: &[f64]) {
        let len = residuals.len() / self.equations.len();
        let planes = residuals.chunks(len).zip(term_sizes.chunks(len));
        for (balance, (residual, sizes)) in self.equations.iter_mut().zip(planes) {
            balance.add(isa(), residual, sizes);
        }
        self.largest.add(isa(), residuals);
    }

    /// The equation with the largest relative residual, or one with no valid point.
    pub fn worst(&self) -> &Balance {
        let worst = self
            .equations
            .iter()
            .max_by(|a, b| a.relative().total_cmp(&b.relative()));
        worst.expect("a system has an equation")
    }

    pub fn diagnostics(&self) -> Map {
        let (worst, valid) = (self.worst(), self.largest.count() as f64);
        let each: Vec<f64> = self.equations.iter().map(Balance::relative).collect();
        object! {
            "max_abs_residual": number(if valid > 0.0 { self.largest.value() } else { NAN }),
            "rms_residual": number(worst.residual()),
            "rms_terms": number(worst.terms()),
            "relative_residual": number(worst.relative()),
            "relative_residual_by_equation": numbers(&each),
            "valid_share": number(valid / (valid + self.largest.missing() as f64)),
        }
    }
}
