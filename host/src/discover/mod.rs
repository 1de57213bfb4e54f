//! Finding the symmetries of an equation.

mod algebra;
mod balance;
mod criterion;
mod defect;
mod discovery;
mod echelon;
mod inference;
mod jet;
mod null_space;
mod sample;

pub use algebra::{Algebra, DEFAULT_DEGREE, MAX_DEGREE, MAX_UNKNOWNS, algebra};
pub use defect::defect;
pub use discovery::{Dataset, Discovery};
pub use inference::Inference;
