//! Integration tests, in one binary to save link time.

#[path = "../support/mod.rs"]
mod support;

mod algebras;
mod claims;
mod decode;
mod derivatives;
mod equations;
mod export;
mod firmware;
mod generate;
mod import;
mod json;
mod large;
mod manual;
mod objects;
mod output;
mod report;
mod residual;
mod sampled;
mod surrogate;
mod transform;
mod verify;
