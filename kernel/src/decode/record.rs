//! A decoded tuple as files hold it.

use super::{Cause, Decoded, Outcome, State};

/// A result for logs and files. It holds no NaN or infinity, so its JSON can
/// always be read back. `L` is a list of numbers.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Record<L> {
    /// What the tuple is.
    pub state: State,
    /// Whether the core may be acted on.
    pub accepted: bool,
    /// Whether it is accepted with a score below `tau_gap`.
    pub gap: bool,
    /// Why it is rejected. Empty if it is accepted.
    pub causes: heapless::Vec<Cause, 1>,
    /// The unit denominator, unless the gauge faulted.
    pub score: Option<f64>,
    /// The unit numerators and then the score, unless the gauge faulted.
    pub normalized: Option<L>,
    /// P / Q if the state is finite, even when rejected.
    pub core: Option<L>,
}

impl<L> Record<L> {
    /// `normalized` is dropped if the gauge faulted.
    pub fn new(Decoded { decision, score }: Decoded<L>, normalized: L) -> Self {
        let outcome = decision.outcome();
        Self {
            state: outcome.state(),
            accepted: outcome.is_accepted(),
            gap: outcome == Outcome::AcceptedInGap,
            causes: outcome
                .cause()
                .map_or_else(heapless::Vec::new, |cause| [cause].into()),
            score,
            normalized: score.map(|_| normalized),
            core: decision.core_despite_rejection(),
        }
    }
}
