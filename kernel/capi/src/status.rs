//! What a call returns.

use core::ffi::c_char;

use liegauge_kernel::Error;
use liegauge_kernel::policy::PolicyError;

/// How a call ended; liegauge_status_message puts it in words. The numbers never change, and
/// those below 100 are the Rust kernel's error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs, reason = "each has its message below")]
pub enum Status {
    Ok = 0,
    Length = 1,
    ShortPlan = 2,
    Capacity = 3,
    Rank = 4,
    Axis = 5,
    NoSuchAxis = 6,
    TooFewPoints = 7,
    NotPeriodic = 8,
    Order = 9,
    Accuracy = 10,
    NotFinite = 11,
    Sweep = 12,
    Step = 13,
    NoNumerator = 20,
    Program = 40,
    Rounding = 80,
    FlushToZero = 81,
    Null = 100,
    Misaligned = 101,
    Overlap = 102,
    NoPlan = 103,
    Argument = 104,
    PolicyTau = 110,
    PolicyTauGap = 111,
    PolicyAxis = 112,
    PolicyVersion = 113,
    PolicyRelabelled = 114,
    PolicyLegacy = 115,
    PolicyField = 116,
    PolicySyntax = 117,
}

/// cbindgen:ignore
#[rustfmt::skip]
const MESSAGES: &[(Status, &core::ffi::CStr)] = &[
    (Status::Ok, c"no error"),
    (Status::Length, c"a buffer's length does not match the shape it should have"),
    (Status::ShortPlan, c"the plan has fewer words than its _words function or constant asks for"),
    (Status::Capacity, c"the data are too large"),
    (Status::Rank, c"give 1 to 4 axes"),
    (Status::Axis, c"an axis needs a point, a finite start and a finite, nonzero step"),
    (Status::NoSuchAxis, c"the equation uses more axes than were given"),
    (Status::TooFewPoints, c"the axis has too few points for this order and accuracy"),
    (Status::NotPeriodic, c"a spectral plan needs a periodic axis"),
    (Status::Order, c"the order must be 1 to 6"),
    (Status::Accuracy, c"the accuracy must be 2, 4, 6 or 8"),
    (Status::NotFinite, c"a parameter is NaN or infinite"),
    (Status::Sweep, c"give 5 or more errors, none of them negative"),
    (Status::Step, c"the step is too small or too large for this order: rescale the axis"),
    (Status::NoNumerator, c"a tuple's width must be at least 1"),
    (Status::Program, c"the equation is not what `liegauge compile` wrote, whole"),
    (Status::Rounding, c"doubles are misrounded: round to nearest, and link this library before libgcc"),
    (Status::FlushToZero, c"subnormals are flushed to zero: turn that off, and link without -ffast-math"),
    (Status::Null, c"a pointer is null"),
    (Status::Misaligned, c"a pointer is not aligned for its type"),
    (Status::Overlap, c"a buffer that the call writes overlaps another argument"),
    (Status::NoPlan, c"the plan was never made, has moved, or is of another kind"),
    (Status::Argument, c"an argument is not one of its listed values"),
    (Status::PolicyTau, c"tau must be above 0 and at most 1"),
    (Status::PolicyTauGap, c"tau_gap must be absent, or from tau to 1"),
    (Status::PolicyAxis, c"coordinate_axis must be absent, or from -128 to 127"),
    (Status::PolicyVersion, c"schema_version must be 2, or 1 without coordinate_axis"),
    (Status::PolicyRelabelled, c"the policy names another decoder, gauge or threshold family"),
    (Status::PolicyLegacy, c"a legacy policy never decodes: see `liegauge policy calibrate`"),
    (Status::PolicyField, c"a field is missing, repeated or unknown: `liegauge validate` names it"),
    (Status::PolicySyntax, c"the policy is not JSON: `liegauge validate` shows where"),
];

/// A static sentence that says what a liegauge_status means.
#[unsafe(no_mangle)]
pub extern "C" fn liegauge_status_message(status: u8) -> *const c_char {
    let known = MESSAGES.iter().find(|(known, _)| *known as u8 == status);
    known.map_or(c"no such status", |known| known.1).as_ptr()
}

pub(crate) type Result<T> = core::result::Result<T, Status>;

/// Runs the body of a C function.
#[inline(always)]
pub(crate) fn status(body: impl FnOnce() -> Result<()>) -> Status {
    body().err().unwrap_or(Status::Ok)
}

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        match error {
            Error::Length => Self::Length,
            Error::Scratch => Self::ShortPlan,
            Error::Capacity => Self::Capacity,
            Error::Rank => Self::Rank,
            Error::Axis => Self::Axis,
            Error::NoSuchAxis => Self::NoSuchAxis,
            Error::TooFewPoints => Self::TooFewPoints,
            Error::NotPeriodic => Self::NotPeriodic,
            Error::Order => Self::Order,
            Error::Accuracy => Self::Accuracy,
            Error::NotFinite => Self::NotFinite,
            Error::Sweep => Self::Sweep,
            Error::Step => Self::Step,
            Error::NoNumerator => Self::NoNumerator,
            Error::Program => Self::Program,
            Error::Rounding => Self::Rounding,
            Error::FlushToZero => Self::FlushToZero,
            // Errors of operations that C does not have.
            _ => Self::Argument,
        }
    }
}

impl From<PolicyError> for Status {
    fn from(error: PolicyError) -> Self {
        use PolicyError::*;
        match error {
            Tau => Self::PolicyTau,
            TauGap => Self::PolicyTauGap,
            CoordinateAxis => Self::PolicyAxis,
            SchemaVersion => Self::PolicyVersion,
            Relabelled { .. } => Self::PolicyRelabelled,
            Legacy => Self::PolicyLegacy,
            Missing(_) | Repeated(_) | UnknownField(_) => Self::PolicyField,
            Number(_) | Syntax(_) => Self::PolicySyntax,
        }
    }
}
