//! The states of strict decoding, and their causes.

use crate::gauge::Fault;

/// Declares an enum whose values have fixed codes, and fixed names in JSON.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $code:literal, $text:literal;)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u8)]
        pub enum $name {
            $($(#[$about])* #[cfg_attr(feature = "serde", serde(rename = $text))] $variant = $code,)*
        }

        impl $name {
            /// Every value, in the order of their codes.
            pub const ALL: [Self; [$($code),*].len()] = [$(Self::$variant),*];

            /// The name that files use.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

named! {
    /// What a tuple turned out to be.
    State {
        /// A finite point. It has a core, and may still be rejected.
        Finite = 0, "FINITE";
        /// A pole, with proof.
        ExactBottom = 1, "EXACT_BOTTOM";
        /// A zero denominator that rounding may have caused.
        NoCore = 2, "NO_CORE";
        /// No projective point at all.
        RepresentationFault = 3, "REPRESENTATION_FAULT";
        /// The arithmetic left the range of f64.
        ExecutionFault = 4, "EXECUTION_FAULT";
    }
}

named! {
    /// Why a tuple is rejected. The codes are those of [`Outcome`].
    Cause {
        /// The score is below `tau`.
        BelowThreshold = 2, "below_threshold";
        /// The denominator is proven to be zero.
        ProvenZero = 3, "proven_zero";
        /// The denominator is zero, without proof.
        AmbiguousZero = 4, "ambiguous_zero";
        /// A quotient is too large for f64.
        QuotientOverflow = 5, "quotient_overflow";
        /// A coordinate is infinite or NaN.
        NonFiniteInput = 6, "non_finite_input";
        /// The copies of the denominator differ.
        TaskDomainInvalid = 7, "task_domain_invalid";
        /// Every coordinate is zero.
        AllZero = 8, "all_zero";
    }
}

/// A tuple's state, acceptance, gap flag and cause in one byte, with stable codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Outcome {
    /// Accepted.
    Accepted = 0,
    /// Accepted, with a score below `tau_gap`.
    AcceptedInGap = 1,
    /// Rejected with [`Cause::BelowThreshold`]. The core exists.
    BelowThreshold = 2,
    /// Rejected with [`Cause::ProvenZero`].
    ProvenZero = 3,
    /// Rejected with [`Cause::AmbiguousZero`].
    AmbiguousZero = 4,
    /// Rejected with [`Cause::QuotientOverflow`].
    QuotientOverflow = 5,
    /// Rejected with [`Cause::NonFiniteInput`].
    NonFiniteInput = 6,
    /// Rejected with [`Cause::TaskDomainInvalid`].
    TaskDomainInvalid = 7,
    /// Rejected with [`Cause::AllZero`].
    AllZero = 8,
}

impl Outcome {
    /// Every outcome, in the order of their codes.
    pub const ALL: [Self; 9] = [
        Self::Accepted,
        Self::AcceptedInGap,
        Self::BelowThreshold,
        Self::ProvenZero,
        Self::AmbiguousZero,
        Self::QuotientOverflow,
        Self::NonFiniteInput,
        Self::TaskDomainInvalid,
        Self::AllZero,
    ];

    /// Whether the core may be acted on.
    pub const fn is_accepted(self) -> bool {
        matches!(self, Self::Accepted | Self::AcceptedInGap)
    }

    /// What the tuple is.
    pub const fn state(self) -> State {
        match self {
            Self::Accepted | Self::AcceptedInGap | Self::BelowThreshold => State::Finite,
            Self::ProvenZero => State::ExactBottom,
            Self::AmbiguousZero => State::NoCore,
            Self::TaskDomainInvalid | Self::AllZero => State::RepresentationFault,
            Self::QuotientOverflow | Self::NonFiniteInput => State::ExecutionFault,
        }
    }

    /// Why the tuple is rejected, if it is.
    pub fn cause(self) -> Option<Cause> {
        Cause::ALL
            .into_iter()
            .find(|&cause| cause as u8 == self as u8)
    }
}

impl From<Fault> for Outcome {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::NonFiniteInput => Self::NonFiniteInput,
            Fault::TaskDomainInvalid => Self::TaskDomainInvalid,
            Fault::AllZero => Self::AllZero,
        }
    }
}

/// An outcome together with the core, where one exists. `C` is `f64` for a
/// pair, and a sequence for a tuple.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[must_use]
pub enum Decision<C> {
    /// Safe to act on.
    Accepted {
        /// P / Q.
        core: C,
        /// Whether the score is below `tau_gap`. For monitoring only.
        gap: bool,
    },
    /// Finite, but too near a pole.
    BelowThreshold(Rejected<C>),
    /// A pole, with proof.
    ExactBottom,
    /// A zero denominator, without proof.
    NoCore,
    /// A quotient is too large for f64.
    QuotientOverflow,
    /// The tuple is no projective point.
    Fault(Fault),
}

/// A core that failed the threshold, wrapped so that it cannot stand in for an
/// accepted one.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rejected<C>(C);

impl<C> Rejected<C> {
    /// The core, for logging and diagnosis.
    pub fn despite_rejection(self) -> C {
        self.0
    }
}

impl<C> Decision<C> {
    /// Joins a batch's outcome and core. The core is dropped if it does not exist.
    pub fn new(outcome: Outcome, core: C) -> Self {
        match outcome {
            Outcome::Accepted => Self::Accepted { core, gap: false },
            Outcome::AcceptedInGap => Self::Accepted { core, gap: true },
            Outcome::BelowThreshold => Self::BelowThreshold(Rejected(core)),
            Outcome::ProvenZero => Self::ExactBottom,
            Outcome::AmbiguousZero => Self::NoCore,
            Outcome::QuotientOverflow => Self::QuotientOverflow,
            Outcome::NonFiniteInput => Self::Fault(Fault::NonFiniteInput),
            Outcome::TaskDomainInvalid => Self::Fault(Fault::TaskDomainInvalid),
            Outcome::AllZero => Self::Fault(Fault::AllZero),
        }
    }

    /// The decision without its core.
    pub fn outcome(&self) -> Outcome {
        match *self {
            Self::Accepted { gap: false, .. } => Outcome::Accepted,
            Self::Accepted { gap: true, .. } => Outcome::AcceptedInGap,
            Self::BelowThreshold(_) => Outcome::BelowThreshold,
            Self::ExactBottom => Outcome::ProvenZero,
            Self::NoCore => Outcome::AmbiguousZero,
            Self::QuotientOverflow => Outcome::QuotientOverflow,
            Self::Fault(fault) => fault.into(),
        }
    }

    /// The core, if it is safe to act on.
    pub fn accepted(self) -> Option<C> {
        match self {
            Self::Accepted { core, .. } => Some(core),
            _ => None,
        }
    }

    /// The core if there is one, accepted or not. For logging and diagnosis.
    pub fn core_despite_rejection(self) -> Option<C> {
        match self {
            Self::Accepted { core, .. } | Self::BelowThreshold(Rejected(core)) => Some(core),
            _ => None,
        }
    }
}
