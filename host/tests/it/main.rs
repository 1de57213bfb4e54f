//! Integration tests, in one binary to save link time.

#[path = "../support/mod.rs"]
mod support;

mod algebras;
mod derivatives;
mod equations;
mod firmware;
mod decode;
mod export;
mod json;
mod manual;
mod objects;
mod output;
mod residual;
mod sampled;
