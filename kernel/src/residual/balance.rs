//! The relative residual.

use crate::norm::{Accumulator, Norm};
use crate::{Isa, canonical};

/// The size of a residual against the size of its equation's terms. It skips missing points,
/// and gives the same bits however they are cut into pieces.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Balance {
    residual: Accumulator,
    terms: Accumulator,
}

impl Balance {
    /// No points yet.
    pub const fn new() -> Self {
        Self {
            residual: Accumulator::new(Norm::Rms),
            terms: Accumulator::new(Norm::Rms),
        }
    }

    /// Takes in the residual and the sum of the terms' absolute values, at the same points.
    pub fn add(&mut self, isa: Isa, residual: &[f64], magnitude: &[f64]) {
        self.residual.add(isa, residual);
        self.terms.add(isa, magnitude);
    }

    /// The root mean square of the residual.
    pub fn residual(&self) -> f64 {
        self.residual.value()
    }

    /// The root mean square of the sum of the terms' absolute values.
    pub fn terms(&self) -> f64 {
        self.terms.value()
    }

    /// Their ratio: 0 for a solution, 1 if nothing cancels, and NaN with no valid point.
    pub fn relative(&self) -> f64 {
        let residual = self.residual();
        if residual == 0.0 {
            0.0
        } else {
            canonical(residual / self.terms())
        }
    }

    /// The share of the points that were not missing.
    pub fn valid_share(&self) -> f64 {
        let valid = self.residual.count() as f64;
        canonical(valid / (valid + self.residual.missing() as f64))
    }
}

impl Default for Balance {
    fn default() -> Self {
        Self::new()
    }
}
