//! Find and verify the Lie symmetries of PDE data, and decode projective tuples strictly.

#![forbid(unsafe_code)]

pub use liegauge_kernel as kernel;

pub mod random;
