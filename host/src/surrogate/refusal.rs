//! Why data give no equation.

/// Why no equation was fitted. Nothing can then be claimed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The library has evolution equations only.
    #[error("the data have no time axis, and only equations of evolution are fitted")]
    NoTime,
    /// The grid is too small.
    #[error("the grid has too few points to fit an equation on")]
    Small,
    /// Gaps spoil nearly every window.
    #[error("too many samples are missing or infinite to fit an equation")]
    Missing,
    /// This field has one value.
    #[error("the field {0} is constant, so it solves almost any equation")]
    Constant(String),
    /// This field's powers overflow.
    #[error("the field {0} passes 1e60, where its powers overflow; give it in larger units")]
    Huge(String),
    /// This field has no smooth part.
    #[error("the field {0} is mostly noise, or too coarsely sampled to tell from it")]
    Noise(String),
    /// Nothing changes along this axis.
    #[error(
        "the data do not vary along {0} beyond their noise, so they say nothing of derivatives in {0}"
    )]
    Flat(&'static str),
    /// Noise is most of the time derivative.
    #[error("the change in time is too small to tell from the noise in the data")]
    Drowned,
    /// No few terms explain the time derivative.
    #[error("no sparse equation fits: no few terms of the library explain the change in time")]
    Unexplained,
    /// What fits is a derivative of the true equation, which has lost a term and gained symmetries.
    #[error(
        "the data seem to have a source that varies in space, which the library lacks: {0} fits only by differentiating it away; give the equation with --pde"
    )]
    Source(String),
    /// Different equations fit equally well.
    #[error(
        "the data are too simple (as one Fourier mode or travelling wave is) or too noisy to identify the equation: {} and {} fit alike",
        equations[0],
        equations[1]
    )]
    Ambiguous {
        /// Two of them.
        equations: [String; 2],
    },
    /// The best equation's coefficients are too uncertain to mean anything.
    #[error(
        "the data are too noisy or too coarse to determine an equation: the best, {0}, is hardly more than a guess"
    )]
    Uncertain(String),
    /// The only trajectory moves without changing its shape.
    #[error("the data are one travelling wave, which solves many equations beside {0}")]
    Travelling(String),
}
