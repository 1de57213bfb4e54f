//! The kernel's errors.

/// The result of a kernel call.
pub type Result<T> = core::result::Result<T, Error>;

/// Why the kernel refused a call. A variant's [`code`](Error::code) never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Error {
    // Memory, grids and derivatives: 1 to 19.
    #[error("a slice's length does not match the shape it should have")]
    Length = 1,
    #[error("the scratch buffer is shorter than its sizing function asks for")]
    Scratch = 2,
    #[error("the data exceed a fixed capacity")]
    Capacity = 3,
    #[error("a grid has 1 to 4 axes")]
    Rank = 4,
    #[error("an axis needs at least one point, a finite start and a finite, nonzero step")]
    Axis = 5,
    #[error("the grid has no such axis")]
    NoSuchAxis = 6,
    #[error("the axis has too few points for this operation")]
    TooFewPoints = 7,
    #[error("this operation needs a periodic axis")]
    NotPeriodic = 8,
    #[error("the derivative order must be 1 to 6")]
    Order = 9,
    #[error("the stencil's accuracy must be 2, 4, 6 or 8")]
    Accuracy = 10,
    #[error("a parameter is NaN or infinite")]
    NotFinite = 11,
    #[error("a sweep needs at least 5 errors, none of them negative")]
    Sweep = 12,
    #[error("the step is too small or too large for a derivative of this order: rescale the axis")]
    Step = 13,
    // Gauge, decoder and policies: 20 to 39.
    #[error("a tuple needs at least one numerator")]
    NoNumerator = 20,

    // Programs, weak form and monitor: 40 to 59.
    #[error("a program needs a term, and may read only its inputs and earlier results")]
    Program = 40,
    #[error("a window needs a half-width and a stride of at least 1")]
    Window = 50,
    // Flows and resampling: 60 to 79.
    #[error("a flow has at most 4 axes, 16 variables in all, and terms of degree 12")]
    FlowSize = 60,
    #[error("the flow's variables do not match the axes and fields")]
    FlowVariable = 61,
    // The self-test: 80 to 89.
    #[error("f64 arithmetic is not rounded to nearest: check the rounding mode and the link order")]
    Rounding = 80,
    #[error("subnormal numbers are flushed to zero: turn that mode off")]
    FlushToZero = 81,
}

impl Error {
    /// The stable number of this error. It is never 0.
    pub const fn code(self) -> u8 {
        self as u8
    }
}
