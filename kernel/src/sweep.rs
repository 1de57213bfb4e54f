//! The steps of a verification sweep, the median over trajectories, and the class of the curve.

use crate::{Error, NAN, Result, canonical};

/// The default steps: the bits of NumPy's `logspace(-4, -1, 7)`.
pub const EPSILONS: [f64; 7] = [
    1e-4,
    0.00031622776601683794,
    1e-3,
    0.0031622776601683794,
    1e-2,
    0.03162277660168379,
    1e-1,
];

/// The fewest steps that a sweep may have.
pub const MIN_STEPS: usize = 5;

/// How far an error may fall from one step to the next on a curve that counts as rising.
const MONOTONE_SLACK: f64 = 1e-12;

/// The errors up to which a curve is in a class.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bounds {
    /// At the smallest step.
    pub first: f64,
    /// At every step.
    pub largest: f64,
}

/// The bounds of [`Class::Exact`].
pub const EXACT: Bounds = Bounds {
    first: 1e-6,
    largest: 1e-4,
};

/// The bounds of [`Class::Approximate`].
pub const APPROXIMATE: Bounds = Bounds {
    first: 1e-2,
    largest: 1e-1,
};

/// The contract's class of an error curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[repr(u8)]
pub enum Class {
    /// The curve is within [`EXACT`] and does not fall.
    Exact = 0,
    /// The curve is within [`APPROXIMATE`].
    Approximate = 1,
    /// Any other curve, and one that holds a NaN.
    Failed = 2,
}

impl Class {
    /// The contract's word for this class.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Approximate => "approximate",
            Self::Failed => "failed",
        }
    }
}

/// Classifies the errors of a sweep, given from the smallest step to the largest.
pub fn classify(errors: &[f64]) -> Result<Class> {
    if errors.len() < MIN_STEPS || errors.iter().any(|&error| error < 0.0) {
        return Err(Error::Sweep);
    }
    let within = |Bounds { first, largest }| {
        errors.first().is_some_and(|&error| error <= first)
            && errors.iter().all(|&error| error <= largest)
    };
    let rises = errors
        .array_windows()
        .all(|[before, after]| after - before >= -MONOTONE_SLACK);
    Ok(if rises && within(EXACT) {
        Class::Exact
    } else if within(APPROXIMATE) {
        Class::Approximate
    } else {
        Class::Failed
    })
}

/// The middle value, or the mean of the middle two. NaN if `values` is empty or holds a NaN.
pub fn median(values: &[f64]) -> f64 {
    if values.is_empty() || values.iter().any(|value| value.is_nan()) {
        return NAN;
    }
    let upper = nth_smallest(values, values.len() / 2);
    if values.len() % 2 == 1 {
        return upper;
    }
    let lower = nth_smallest(values, values.len() / 2 - 1);
    let sum = lower + upper;
    canonical(if sum.is_finite() {
        sum * 0.5
    } else {
        lower * 0.5 + upper * 0.5
    })
}

/// Finds the answer's bits from the top down: linear time, with no copy to sort.
fn nth_smallest(values: &[f64], rank: usize) -> f64 {
    const SIGN: u64 = 1 << 63;
    let key = |bits: u64| if bits & SIGN == 0 { bits | SIGN } else { !bits };
    let mut found = 0;
    for bit in (0..u64::BITS).rev() {
        let trial = found | 1 << bit;
        if values
            .iter()
            .filter(|value| key(value.to_bits()) < trial)
            .count()
            <= rank
        {
            found = trial;
        }
    }
    f64::from_bits(if found & SIGN == 0 {
        !found
    } else {
        found ^ SIGN
    })
}
