//! Grades an implementation of PDELie's contracts and the projective gauge against stored
//! vectors, or against the kernel on random input. `docs/conformance.md` is the guide, and
//! `docs/protocol.md` defines every operation.
//!
//! | To | Use |
//! |---|---|
//! | Grade a command | [`run::run`], then [`report`] |
//! | Grade code in this process | [`vectors::stored`] and [`Case::judge`] |
//! | Search for a mismatch | [`fuzz`] |
//! | Answer requests | [`Backend`] and [`protocol::serve`] |

#![forbid(unsafe_code)]

#[macro_use]
mod fields;

mod budget;
mod case;
mod cases;
mod draw;
pub mod fuzz;
mod operations;
pub mod process;
pub mod protocol;
mod random;
pub mod report;
pub mod run;
pub mod vectors;

pub use budget::Tolerance;
pub use case::{Case, Difference, Grade, Grades, Status};
pub use fields::{Fields, Value};
pub use operations::{Backend, OPERATIONS, Operation};
pub use protocol::Answer;
