//! Integration tests, in one binary to save link time.

#[path = "../support/mod.rs"]
mod support;

mod objects;
