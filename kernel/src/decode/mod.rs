//! Strict decoding: from a projective tuple to a number that is safe to act
//! on, or to the reason why there is none.
//!
//! ```
//! use liegauge_kernel::decode::{Decision, Decoder, Evidence};
//! use liegauge_kernel::policy::StrictDecodePolicy;
//!
//! let decoder = Decoder::new(&StrictDecodePolicy::new(1e-6, None, None)?);
//! assert_eq!(decoder.decide(3.0, -4.0, Evidence::Unproven).accepted(), Some(-0.75));
//! assert_eq!(decoder.decide(3.0, 1e-9, Evidence::Unproven).accepted(), None);
//! assert_eq!(decoder.decide(3.0, 0.0, Evidence::Unproven), Decision::NoCore);
//! assert_eq!(decoder.decide(3.0, 1e-17, Evidence::ProvenZero), Decision::ExactBottom);
//! # Ok::<(), liegauge_kernel::policy::PolicyError>(())
//! ```

mod batch;
mod counters;
mod evidence;
mod head;
mod record;
mod state;
mod threshold;
mod vector;

pub use batch::Outputs;
pub use counters::Counters;
pub use evidence::Evidence;
pub use head::RationalHead;
pub use record::Record;
pub use state::{Cause, Decision, Outcome, Rejected, State};

use crate::NAN;
use crate::gauge::{Gauge, INFINITE, largest, magnitude, pair_score, positive_zero};
use crate::policy::StrictDecodePolicy;
use threshold::Threshold;

/// A decision and the score behind it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub struct Decoded<C> {
    /// What to do with the tuple.
    pub decision: Decision<C>,
    /// The unit denominator, unless the gauge faulted.
    pub score: Option<f64>,
}

/// A policy's thresholds, prepared for use. Make one and keep it.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Decoder {
    tau: Threshold,
    /// Equal to `tau` when the policy has no gap.
    tau_gap: Threshold,
}

impl Decoder {
    /// The decoder of `policy`. Its coordinate axis is the caller's business,
    /// when laying out a [`Batch`](crate::gauge::Batch).
    pub fn new(policy: &StrictDecodePolicy) -> Self {
        Self {
            tau: Threshold::new(policy.tau()),
            tau_gap: Threshold::new(policy.tau_gap().unwrap_or(policy.tau())),
        }
    }

    /// The decision of [`decode`](Self::decode), without the score. It costs one
    /// division and a few integer comparisons, unless the pair has no core or
    /// scores within 2⁻⁴⁶ of a threshold, relatively.
    #[inline]
    pub fn decide(&self, p: f64, q: f64, evidence: Evidence) -> Decision<f64> {
        let core = p / q;
        // The usual case, from the high word alone. Only a finite P and Q give
        // a quotient that is finite and not zero.
        let high = |x: f64| (magnitude(x) >> 32) as u32;
        if evidence == Evidence::Unproven
            && (1..high(self.tau_gap.passes_below)).contains(&high(core))
        {
            return Decision::Accepted { core, gap: false };
        }
        core::hint::cold_path();
        // A finite Q and a finite quotient leave no room for a fault.
        let outcome = if evidence == Evidence::Unproven
            && magnitude(q) < INFINITE
            && let Some(outcome) = self.judge_core(core)
        {
            outcome
        } else {
            self.judge_pair(p, q, core, evidence).0
        };
        Decision::new(outcome, positive_zero(core))
    }

    /// Decodes a pair.
    #[inline]
    pub fn decode(&self, p: f64, q: f64, evidence: Evidence) -> Decoded<f64> {
        let core = p / q;
        let (outcome, score) = self.judge_pair(p, q, core, evidence);
        Decoded {
            decision: Decision::new(outcome, positive_zero(core)),
            score: (magnitude(score) < INFINITE).then_some(score),
        }
    }

    /// The outcome and the score, or NaN. Both fit in registers, which keeps the stack small.
    #[inline(never)]
    fn judge_pair(&self, p: f64, q: f64, core: f64, evidence: Evidence) -> (Outcome, f64) {
        if let Err(fault) = largest(core::iter::once(p), q) {
            return (fault.into(), NAN);
        }
        let score = pair_score(p, q);
        (self.judge(q, core, score, evidence), score)
    }

    /// Decodes a tuple in place: the numerators `p` become the core, or NaN
    /// if there is none.
    #[inline]
    pub fn decode_tuple<'a>(
        &self,
        p: &'a mut [f64],
        q: f64,
        evidence: Evidence,
    ) -> Decoded<&'a [f64]> {
        let (outcome, score) = match Gauge::of(p.iter().copied(), q) {
            Ok(gauge) => self.judge_tuple(gauge, q, evidence),
            Err(fault) => (fault.into(), None),
        };
        p.iter_mut().for_each(|p| *p = core(outcome, *p, q));
        Decoded {
            decision: Decision::new(outcome, p),
            score,
        }
    }

    fn judge_tuple(&self, gauge: Gauge, q: f64, evidence: Evidence) -> (Outcome, Option<f64>) {
        let score = gauge.unit(q);
        // Division is monotonic, so the largest coordinate overflows first.
        (
            self.judge(q, gauge.largest / q, score, evidence),
            Some(score),
        )
    }

    /// The state machine, for a tuple that has passed the gauge.
    fn judge(&self, q: f64, largest_quotient: f64, score: f64, evidence: Evidence) -> Outcome {
        if evidence == Evidence::ProvenZero {
            Outcome::ProvenZero
        } else if magnitude(q) == 0 {
            Outcome::AmbiguousZero
        } else if magnitude(largest_quotient) >= INFINITE {
            Outcome::QuotientOverflow
        } else if magnitude(score) < magnitude(self.tau.score) {
            Outcome::BelowThreshold
        } else if magnitude(score) < magnitude(self.tau_gap.score) {
            Outcome::AcceptedInGap
        } else {
            Outcome::Accepted
        }
    }

    /// The outcome of a pair, if its core is finite and settles it alone.
    #[inline]
    fn judge_core(&self, core: f64) -> Option<Outcome> {
        let size = magnitude(core);
        if size < magnitude(self.tau_gap.passes_below) {
            Some(Outcome::Accepted)
        } else if size > magnitude(self.tau_gap.fails_above)
            && size < magnitude(self.tau.passes_below)
        {
            Some(Outcome::AcceptedInGap)
        } else if size > magnitude(self.tau.fails_above) && size < INFINITE {
            Some(Outcome::BelowThreshold)
        } else {
            None
        }
    }
}

/// One coordinate of the core, or NaN if there is none.
fn core(outcome: Outcome, p: f64, q: f64) -> f64 {
    if outcome.state() == State::Finite {
        positive_zero(p / q)
    } else {
        NAN
    }
}
