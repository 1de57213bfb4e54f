//! The kernel's operations once more: scalar, allocating, and written to be read.
//!
//! Each module follows the page of `docs/spec/` with its name. The crate shares no code with
//! the kernel, so where the two agree, the specification is complete. Slices must have the
//! lengths that their shapes imply.

#![forbid(unsafe_code)]
#![allow(
    clippy::needless_range_loop,
    reason = "the indices are those of the specification"
)]

pub mod evidence;
pub mod flow;
pub mod fourier;
pub mod gauge;
pub mod grid;
pub mod norm;
pub mod policy;
pub mod program;
pub mod resample;
pub mod spectral;
pub mod stencil;
pub mod weak;

/// A value, or the name that the specification gives to the error.
pub type Result<T> = std::result::Result<T, &'static str>;

/// The one NaN that results hold.
pub const NAN: f64 = f64::from_bits(0x7ff8_0000_0000_0000);

fn canonical(x: f64) -> f64 {
    if x.is_nan() { NAN } else { x }
}

fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

fn power_of_two(exponent: i32) -> f64 {
    libm::scalbn(1.0, exponent)
}

fn require(holds: bool, error: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(error) }
}
