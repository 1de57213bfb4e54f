//! Polynomial generators, and the spans and brackets of their families.

mod closure;
mod family;
mod generator;
mod metric;
mod polynomial;
mod span;
pub(crate) mod text;

pub use closure::{Closure, MAX_CLOSURE_SIZE};
pub use generator::{Frame, Generator, MAX_DEGREE};
pub use polynomial::{MAX_VARIABLES, Monomial, Polynomial};
pub use span::{SpanComparison, project};
