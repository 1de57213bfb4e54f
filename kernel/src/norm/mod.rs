//! Norms that neither overflow nor underflow on the way, in one fixed summation order.
//!
//! The functions give NaN if a sample is missing. An [`Accumulator`] skips missing samples and
//! counts them, and gives the same bits however its input is cut into pieces. On `n` samples the
//! relative error is at most `(n / 16 + 8) * 2^-53`.

mod accumulator;

pub use accumulator::Accumulator;

use crate::lanes::Lanes;
use crate::{Isa, NAN};

/// What [`relative_l2`] adds to the norm of the reference.
pub const RELATIVE_FLOOR: f64 = 1e-12;

/// A measure of the size of many samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Norm {
    /// The sum of the magnitudes.
    L1,
    /// The root of the sum of the squares.
    L2,
    /// The largest magnitude.
    Max,
    /// The root of the mean of the squares.
    Rms,
}

impl Norm {
    /// This norm of `values`, or NaN if one is missing.
    pub fn of(self, isa: Isa, values: &[f64]) -> f64 {
        let mut total = Accumulator::new(self);
        total.add(isa, values);
        if total.missing() == 0 {
            total.value()
        } else {
            NAN
        }
    }

    #[inline(always)]
    fn squares(self) -> bool {
        matches!(self, Self::L2 | Self::Rms)
    }

    /// A partial sum with one more sample.
    #[inline(always)]
    fn include<L: Lanes>(self, sum: L, sample: L) -> L {
        match self {
            Self::L1 => sum + sample.abs(),
            Self::L2 | Self::Rms => sum + sample * sample,
            Self::Max => sum.larger(sample.abs()),
        }
    }
}

/// The sum of the magnitudes.
pub fn l1(isa: Isa, values: &[f64]) -> f64 {
    Norm::L1.of(isa, values)
}

/// The root of the sum of the squares.
pub fn l2(isa: Isa, values: &[f64]) -> f64 {
    Norm::L2.of(isa, values)
}

/// The largest magnitude.
pub fn max(isa: Isa, values: &[f64]) -> f64 {
    Norm::Max.of(isa, values)
}

/// The root of the mean of the squares; NaN for no samples.
pub fn rms(isa: Isa, values: &[f64]) -> f64 {
    Norm::Rms.of(isa, values)
}

/// The contract's `‖error‖ / (‖reference‖ + 1e-12)`, also where a norm alone would overflow.
pub fn relative_l2(isa: Isa, error: &[f64], reference: &[f64]) -> f64 {
    let (mut above, mut below) = (Accumulator::new(Norm::L2), Accumulator::new(Norm::L2));
    above.add(isa, error);
    below.add(isa, reference);
    if above.missing() == 0 && below.missing() == 0 {
        above.relative_to(&below)
    } else {
        NAN
    }
}
