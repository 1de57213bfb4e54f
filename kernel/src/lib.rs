//! The arithmetic of liegauge: `no_std`, no allocation, no `unsafe`, no panic,
//! and the same bits on every target.
//!
//! The caller brings all memory. Data are borrowed slices, and each scratch buffer has a
//! `const fn` that sizes it, so firmware can keep everything in a `static`. NaN is a missing
//! sample. Functions with a vector path take an [`Isa`] first.
//!
//! ```
//! use liegauge_kernel::decode::{Decoder, Evidence};
//! use liegauge_kernel::policy::StrictDecodePolicy;
//!
//! let decoder = Decoder::new(&StrictDecodePolicy::DEFAULT);
//! assert_eq!(decoder.decide(3.0, -4.0, Evidence::Unproven).accepted(), Some(-0.75));
//! assert_eq!(decoder.decide(3.0, 1e-9, Evidence::Unproven).accepted(), None);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Differentiate samples | [`grid`], [`stencil`], [`spectral`], [`fft`] |
//! | Hold them against an equation | [`program`], [`residual`], [`weak`], [`monitor`] |
//! | Verify a symmetry | [`flow`], [`resample`], [`norm`], [`sweep`] |
//! | Decode (P, Q) tuples | [`policy`], [`decode`], [`gauge`] |
//! | Check a device's arithmetic at start-up | [`self_test()`] |
//!
//! The features are `simd` (on by default), `serde` for policies and results as JSON, and `defmt`.
//! Files, names and equations as text belong to the `liegauge` crate.

#![no_std]
#![forbid(unsafe_code)]

pub mod decode;
mod error;
pub mod fft;
pub mod flow;
pub mod gauge;
pub mod grid;
mod lanes;
pub mod monitor;
pub mod norm;
pub mod policy;
pub mod program;
pub mod resample;
pub mod residual;
mod self_test;
pub mod spectral;
pub mod stencil;
pub mod sweep;
pub mod weak;

pub use error::{Error, Result};
pub use lanes::{Isa, NAN, canonical};
pub use self_test::self_test;
