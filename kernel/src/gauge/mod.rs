//! The projective gauge `canonical_l2_qpositive_v1`.
//!
//! A tuple is some numerators P and one denominator Q, and means the same when
//! all are multiplied by one nonzero number. The gauge picks the multiple of
//! length 1 whose Q, or failing that whose first nonzero numerator, is positive.
//! That Q is the tuple's *score*: 1 at the origin, 0 on a pole.
//!
//! ```
//! use liegauge_kernel::gauge::{Fault, normalize};
//!
//! let mut p = [3.0];
//! assert_eq!(normalize(&mut p, -4.0), Ok(0.8));
//! assert_eq!(p, [-0.6]);
//! assert_eq!(normalize(&mut [0.0], 0.0), Err(Fault::AllZero));
//! ```

mod batch;
pub(crate) mod vector;

pub use batch::{Batch, Layout};

use crate::Error;
use crate::lanes::Lanes;

/// Why a tuple is no point of projective space.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Fault {
    /// A coordinate is infinite or NaN.
    #[error("a coordinate is not finite")]
    NonFiniteInput,
    /// The copies of the denominator differ.
    #[error("the denominator differs along the coordinate axis")]
    TaskDomainInvalid,
    /// Every coordinate is zero.
    #[error("every coordinate is zero")]
    AllZero,
}

/// Replaces the numerators `p` by their unit coordinates, and returns the unit
/// denominator. A tuple that faults is left as it is.
pub fn normalize(p: &mut [f64], q: f64) -> Result<f64, Fault> {
    let gauge = Gauge::of(p.iter().copied(), q)?;
    p.iter_mut().for_each(|p| *p = gauge.unit(*p));
    Ok(gauge.unit(q))
}

/// The unit pair `[P, Q]`.
pub fn normalize_pair(p: f64, q: f64) -> Result<[f64; 2], Fault> {
    let mut p = [p];
    normalize(&mut p, q).map(|q| [p[0], q])
}

/// The two divisors that take a coordinate to its unit coordinate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gauge {
    pub(crate) largest: f64,
    /// Carries the orientation: dividing by `-n` negates the quotient exactly.
    signed_norm: f64,
}

impl Gauge {
    #[inline(always)] // One frame fewer on a small stack.
    pub(crate) fn of(mut p: impl Iterator<Item = f64> + Clone, q: f64) -> Result<Self, Fault> {
        let largest = largest(p.clone(), q)?;
        let square = |c: f64| (c / largest) * (c / largest);
        let mut sum = 0.0;
        for p in p.clone() {
            sum += square(p);
        }
        let norm = Lanes::sqrt(sum + square(q));
        // Q orients the tuple, or else the first numerator that is not lost to underflow.
        let mut witness = q;
        while magnitude(witness / largest / norm) == 0
            && let Some(next) = p.next()
        {
            witness = next;
        }
        Ok(Self {
            largest,
            signed_norm: norm.copysign(witness),
        })
    }

    pub(crate) fn unit(self, coordinate: f64) -> f64 {
        positive_zero(coordinate / self.largest / self.signed_norm)
    }
}

/// The largest magnitude in a tuple that does not fault.
pub(crate) fn largest(p: impl Iterator<Item = f64>, q: f64) -> Result<f64, Fault> {
    // Magnitudes order as their bits do, with infinity and NaN on top.
    match p.map(magnitude).fold(magnitude(q), u64::max) {
        0 => Err(Fault::AllZero),
        INFINITE.. => Err(Fault::NonFiniteInput),
        bits => Ok(f64::from_bits(bits)),
    }
}

/// The score of a pair that does not fault. One of its scaled coordinates is
/// ±1, which saves a division.
#[inline(always)]
pub(crate) fn pair_score<L: Lanes>(p: L, q: L) -> L {
    let (p, q, one) = (p.abs(), q.abs(), p.splat(1.0));
    let steep = q.less_positive(p);
    let scaled = L::select(steep, q, p) / L::select(steep, p, q);
    L::select(steep, scaled, one) / (scaled * scaled + one).sqrt()
}

/// The [`magnitude`] of infinity. Those of NaNs are above it.
pub(crate) const INFINITE: u64 = f64::INFINITY.to_bits();

/// The bits of `|x|`. Comparing these is far cheaper than comparing floats
/// where f64 is done in software.
pub(crate) fn magnitude(x: f64) -> u64 {
    x.abs().to_bits()
}

pub(crate) fn positive_zero(x: f64) -> f64 {
    // Asking for any zero would be optimised into a float comparison, a call in software.
    let is_negative_zero = x.to_bits() == (-0.0_f64).to_bits();
    if is_negative_zero { 0.0 } else { x }
}

pub(crate) fn check_len<T>(slice: &[T], len: usize) -> Result<(), Error> {
    if slice.len() == len {
        Ok(())
    } else {
        Err(Error::Length)
    }
}

/// `slice[index] = value`, without a path that panics.
pub(crate) fn put<T>(slice: &mut [T], index: usize, value: T) {
    if let Some(slot) = slice.get_mut(index) {
        *slot = value;
    }
}
