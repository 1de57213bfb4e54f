//! The built-in rational head.

use super::{Decoded, Decoder, Evidence};
use crate::gauge::check_len;
use crate::{Error, canonical};

/// A model's last layer: numerators and one denominator, each affine in the
/// same features. With monomials as features it is a rational function.
///
/// It shares its denominator by construction, and earns its own [`Evidence`].
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RationalHead<'a> {
    numerators: &'a [f64],
    denominator: &'a [f64],
    bias: f64,
}

impl<'a> RationalHead<'a> {
    /// A row is one weight a feature, then the bias. `denominator` is one row,
    /// and `numerators` is one or more, end to end. All must be finite.
    pub fn new(numerators: &'a [f64], denominator: &'a [f64]) -> Result<Self, Error> {
        let Some((&bias, weights)) = denominator.split_last() else {
            return Err(Error::Length);
        };
        if numerators.is_empty() {
            return Err(Error::NoNumerator);
        }
        if !numerators.len().is_multiple_of(denominator.len()) {
            return Err(Error::Length);
        }
        if !numerators.iter().chain(denominator).all(|w| w.is_finite()) {
            return Err(Error::NotFinite);
        }
        Ok(Self {
            numerators,
            denominator: weights,
            bias,
        })
    }

    /// The number of features it takes.
    pub const fn features(&self) -> usize {
        self.denominator.len()
    }

    /// The number of numerators it gives.
    pub const fn width(&self) -> usize {
        self.numerators.len() / self.features().saturating_add(1)
    }

    /// Writes the numerators at the features `x` to `p`, and returns the
    /// denominator with what exact arithmetic says of it.
    pub fn evaluate(&self, x: &[f64], p: &mut [f64]) -> Result<(f64, Evidence), Error> {
        let evidence = Evidence::of_affine(self.denominator, x, self.bias)?;
        check_len(p, self.width())?;
        let affine = |weights: &[f64], bias: f64| {
            canonical(weights.iter().zip(x).fold(0.0, |sum, (w, x)| sum + w * x) + bias)
        };
        let mut rows = self.numerators;
        for p in p {
            if let Some((weights, [bias, later @ ..])) = rows.split_at_checked(x.len()) {
                (*p, rows) = (affine(weights, *bias), later);
            }
        }
        Ok((affine(self.denominator, self.bias), evidence))
    }

    /// Evaluates and decodes. `core` is [`width`](Self::width) long.
    pub fn decode<'c>(
        &self,
        decoder: &Decoder,
        x: &[f64],
        core: &'c mut [f64],
    ) -> Result<Decoded<&'c [f64]>, Error> {
        let (q, evidence) = self.evaluate(x, core)?;
        Ok(decoder.decode_tuple(core, q, evidence))
    }
}
