//! The suite's own tests.

mod docs;
mod fuzz;
#[cfg(unix)]
mod runner;
mod vectors;
