//! Integration tests, in one binary to save link time.

#[path = "../support/mod.rs"]
mod support;

mod algebras;
mod equations;
mod json;
mod manual;
mod objects;
mod output;
