//! Find and verify the Lie symmetries of PDE data, and decode projective tuples strictly.
//!
//! ```
//! use liegauge::claims::{Controls, Verdict};
//! use liegauge::derivatives::Scheme;
//! use liegauge::discover::{Dataset, Discovery};
//! use liegauge::{generate::Recipe, residual::equation_for, verify::EPSILONS};
//!
//! // For your own data, use `liegauge::import::field`.
//! let field = Recipe::new("fisher-kpp")?.generate()?;
//! let equation = equation_for(&field, None, &Default::default())?;
//! let dataset = Dataset { field: &field, equation: &equation, fitted: &[] };
//! let found = Discovery::on_data(&[dataset], Scheme::WEAK, &EPSILONS, &Controls::default())?;
//! let claims = found.verification.claims.iter();
//! let verdicts: Vec<_> = claims.map(|claim| (claim.generator.formula(), claim.verdict)).collect();
//! assert_eq!(verdicts, [("dt".into(), Verdict::Valid), ("dx".into(), Verdict::Valid)]);
//! # Ok::<(), liegauge::Error>(())
//! ```
//!
//! Data flow one way, and the [`kernel`] does the arithmetic on samples:
//!
//! | Step | Modules |
//! |---|---|
//! | A file becomes a [`FieldBatch`](objects::FieldBatch) | [`import`], [`generate`], [`objects`] |
//! | An equation is given or fitted | [`equation`], [`surrogate`] |
//! | Its residual is taken | [`derivatives`], [`residual`] |
//! | Its generators are found | [`discover`], [`algebra`] |
//! | They are tested on the data | [`transform`], [`verify`], [`claims`], [`report`] |
//!
//! [`decode`] and [`export`] serve the projective gauge, and stand apart from the rest.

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

/// The fastest instruction set of this machine, or another of them if `LIEGAUGE_ISA` in the
/// environment has its [name](kernel::Isa::name). Results do not depend on it.
pub fn isa() -> kernel::Isa {
    static ISA: std::sync::OnceLock<kernel::Isa> = std::sync::OnceLock::new();
    *ISA.get_or_init(|| {
        let wanted = std::env::var("LIEGAUGE_ISA").unwrap_or_default();
        let named = kernel::Isa::available().find(|isa| wanted.eq_ignore_ascii_case(isa.name()));
        named.unwrap_or_else(kernel::Isa::detect)
    })
}
