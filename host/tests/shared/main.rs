//! Tests against the answers and data in `../shared`. Run them with `--ignored`.

#[path = "../support/mod.rs"]
mod support;

mod algebras;
mod import;
mod objects;
mod residual;
mod surrogate;
mod verify;

/// The absolute path of a file under `../shared`.
fn shared(name: &str) -> String {
    format!("{}/../../shared/{name}", env!("CARGO_MANIFEST_DIR"))
}
