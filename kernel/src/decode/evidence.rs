//! Proof that a denominator is exactly zero.

use crate::Error;
use crate::gauge::{INFINITE, check_len, magnitude};

/// What is known about the true denominator, apart from its computed value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Evidence {
    /// Nothing: a computed zero may be the work of rounding.
    #[default]
    Unproven = 0,
    /// It is exactly zero. Whoever writes this value vouches for that;
    /// [`Evidence::of_affine`] earns it.
    ProvenZero = 1,
}

impl Evidence {
    /// Decides, without any rounding, whether `Σ weights[i]·x[i] + bias` is
    /// zero. Nothing is proven if a value is not finite.
    ///
    /// Memory is constant. A nonzero sum nearly always takes two passes over
    /// the terms, and no sum takes more than 67.
    pub fn of_affine(weights: &[f64], x: &[f64], bias: f64) -> Result<Self, Error> {
        check_len(x, weights.len())?;
        let factors = weights
            .iter()
            .copied()
            .zip(x.iter().copied())
            .chain([(bias, 1.0)]);
        let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
        for (a, b) in factors.clone() {
            if magnitude(a) >= INFINITE || magnitude(b) >= INFINITE {
                return Ok(Self::Unproven);
            }
            if magnitude(a) != 0 && magnitude(b) != 0 {
                let exponent = split(a).1 + split(b).1;
                (lowest, highest) = (lowest.min(exponent), highest.max(exponent));
            }
        }
        // Long addition in base 2^64, from the lowest digit up. Only the carry
        // is kept, since the first nonzero digit settles the question.
        let (mut position, mut carry) = (lowest, 0);
        while position < highest + 2 * f64::MANTISSA_DIGITS as i32 {
            let column = factors
                .clone()
                .fold(carry, |sum, (a, b)| sum + digit(a, b, position));
            if column as u64 != 0 {
                return Ok(Self::Unproven);
            }
            (position, carry) = (position + 64, column >> 64);
        }
        Ok(if carry == 0 {
            Self::ProvenZero
        } else {
            Self::Unproven
        })
    }
}

/// The integers with `|x| = mantissa · 2^(exponent − 1075)`.
fn split(x: f64) -> (u64, i32) {
    let fraction = magnitude(x) % (1 << 52);
    match (magnitude(x) >> 52) as i32 {
        0 => (fraction, 1),
        exponent => (fraction | 1 << 52, exponent),
    }
}

/// The 64 bits of the exact `|a·b|` from `position` up, with the product's sign.
fn digit(a: f64, b: f64, position: i32) -> i128 {
    let ((a_mantissa, a_exponent), (b_mantissa, b_exponent)) = (split(a), split(b));
    let product = u128::from(a_mantissa) * u128::from(b_mantissa);
    let bits = match a_exponent + b_exponent - position {
        shift @ 0.. => product.unbounded_shl(shift.unsigned_abs()),
        shift => product.unbounded_shr(shift.unsigned_abs()),
    };
    let digit = i128::from(bits as u64);
    if a.is_sign_negative() == b.is_sign_negative() {
        digit
    } else {
        -digit
    }
}
