//! How far a number may be from the expected one at the contract grade.

use crate::Fields;

/// A number may be off by `relative * |expected| + absolute`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

/// Four of the smallest subnormal numbers.
const TINY: f64 = f64::from_bits(4);

/// The rounding error allowed to a sum, as a share of the size of its terms.
pub(crate) const ROUNDING: f64 = 256.0 * f64::EPSILON;

impl Tolerance {
    /// The largest distance from `expected` that is allowed.
    pub fn around(self, expected: f64) -> f64 {
        self.relative * expected.abs() + self.absolute
    }

    /// Whether `actual` is near enough. Any NaN matches any other.
    pub fn allows(self, expected: f64, actual: f64) -> bool {
        let near = expected.is_finite() && (actual - expected).abs() <= self.around(expected);
        near || expected == actual || (expected.is_nan() && actual.is_nan())
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self {
            relative: self.relative * factor,
            absolute: self.absolute * factor,
        }
    }

    pub(crate) fn roundings(count: usize) -> Self {
        Self {
            relative: count as f64 * f64::EPSILON,
            absolute: TINY,
        }
    }

    /// Nothing if the bound overflowed.
    pub(crate) fn within(bound: f64) -> Option<Self> {
        bound.is_finite().then_some(Self {
            relative: 0.0,
            absolute: bound + TINY,
        })
    }
}

/// The largest finite magnitude, or 0.
pub(crate) fn top(values: &[f64]) -> f64 {
    let finite = values.iter().filter(|x| x.is_finite()).map(|x| x.abs());
    finite.max_by(f64::total_cmp).unwrap_or(0.0)
}

/// `bound`, if the input is so far from overflow and underflow that any method should work.
pub(crate) fn if_tame(input: &Fields, bound: f64) -> Option<Tolerance> {
    let mut floats = input.iter().flat_map(|field| field.1.floats());
    let tame = floats.all(|&x| x.is_nan() || x == 0.0 || (1e-60..=1e60).contains(&x.abs()));
    Tolerance::within(bound).filter(|_| tame)
}

/// The number of steps from `a` to `b` through the binary64 numbers, if neither is NaN.
pub(crate) fn ulps(a: f64, b: f64) -> Option<u64> {
    let place = |x: f64| x.abs().to_bits() as i64 * if x < 0.0 { -1 } else { 1 };
    (!a.is_nan() && !b.is_nan()).then(|| place(a).abs_diff(place(b)))
}
