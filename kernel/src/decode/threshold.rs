//! A threshold on a pair's score, restated as limits on its core.

use crate::gauge::magnitude;
use crate::lanes::Lanes;

/// 128 units of rounding. A pair's true score is `1 / sqrt(1 + core²)`, which
/// changes relatively by no more than the core does. The computed score, the
/// computed core and the limits together stray by under 32 units, even where
/// they are subnormal, because a finite core keeps the score above 2⁻¹⁰²⁵.
const MARGIN: f64 = 64.0 * f64::EPSILON;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Threshold {
    pub score: f64,
    /// A pair whose `|core|` is below this scores `score` or more.
    pub passes_below: f64,
    /// A pair whose `|core|` is above this scores less than `score`.
    pub fails_above: f64,
}

impl Threshold {
    pub fn new(score: f64) -> Self {
        Self {
            score,
            passes_below: core_at(score * (1.0 + MARGIN)),
            fails_above: core_at(score * (1.0 - MARGIN)),
        }
    }
}

/// The size of the core that has this score.
fn core_at(score: f64) -> f64 {
    if magnitude(score) < magnitude(1.0) {
        Lanes::sqrt((1.0 - score) * (1.0 + score)) / score
    } else {
        0.0
    }
}
