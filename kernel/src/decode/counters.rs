//! Running counts of outcomes.

use super::{Cause, Outcome, State};

/// How often each outcome has occurred. Counts stop at `u64::MAX`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Counters([u64; Outcome::ALL.len()]);

impl Counters {
    /// All zero.
    pub const fn new() -> Self {
        Self([0; _])
    }

    /// Counts one tuple.
    pub fn record(&mut self, outcome: Outcome) {
        let count = &mut self.0[outcome as usize];
        *count = count.saturating_add(1);
    }

    /// All tuples.
    pub fn total(&self) -> u64 {
        self.sum(|_| true)
    }

    /// Accepted tuples, those in the gap included.
    pub fn accepted(&self) -> u64 {
        self.sum(Outcome::is_accepted)
    }

    /// Accepted tuples with a score below `tau_gap`.
    pub fn in_gap(&self) -> u64 {
        self.0[Outcome::AcceptedInGap as usize]
    }

    /// Tuples in one state.
    pub fn by_state(&self, state: State) -> u64 {
        self.sum(|outcome| outcome.state() == state)
    }

    /// Tuples rejected for one cause.
    pub fn by_cause(&self, cause: Cause) -> u64 {
        self.0[cause as usize]
    }

    fn sum(&self, wanted: impl Fn(Outcome) -> bool) -> u64 {
        let outcomes = Outcome::ALL.into_iter().filter(|&outcome| wanted(outcome));
        outcomes.fold(0, |sum, outcome| {
            sum.saturating_add(self.0[outcome as usize])
        })
    }
}
