//! Find and verify the Lie symmetries of PDE data, and decode projective tuples strictly.

#![forbid(unsafe_code)]

pub use liegauge_kernel as kernel;

pub mod algebra;
mod array;
pub mod claims;
pub mod decode;
pub mod derivatives;
pub mod discover;
pub mod equation;
pub mod error;
pub mod export;
pub mod files;
pub mod firmware;
pub mod generate;
pub mod import;
pub mod json;
mod linalg;
pub mod objects;
pub mod output;
pub mod progress;
pub mod random;
pub mod report;
pub mod residual;
pub mod surrogate;
mod trajectory;
pub mod transform;
pub mod verify;

pub use array::Array;
pub use error::{Error, ErrorKind, Result};
pub use trajectory::Trajectory;

/// The fastest instruction set of this machine, or the scalar path if the
/// environment has `LIEGAUGE_ISA=scalar`. Results do not depend on it.
pub fn isa() -> kernel::Isa {
    static ISA: std::sync::OnceLock<kernel::Isa> = std::sync::OnceLock::new();
    *ISA.get_or_init(|| match std::env::var("LIEGAUGE_ISA") {
        Ok(name) if name.eq_ignore_ascii_case("scalar") => kernel::Isa::SCALAR,
        _ => kernel::Isa::detect(),
    })
}
