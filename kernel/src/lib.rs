//! The arithmetic of liegauge: `no_std`, no allocation, no `unsafe`, no panic,
//! and the same bits on every target.

#![no_std]
#![forbid(unsafe_code)]

pub mod decode;
mod error;
pub mod fft;
pub mod flow;
pub mod gauge;
pub mod grid;
#[allow(dead_code, unused_imports, unused_macros)]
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
