//! Files of every format as fields. `tests/files/make.py` wrote the binary ones.

mod formats;
mod hostile;
mod repairs;
mod seam;
mod tables;

use std::fmt::Write;

use liegauge::objects::{Canonical, Dim, FieldBatch};

use crate::support::Scratch;

fn fixture(name: &str) -> String {
    format!("{}/tests/files/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn arguments<'a>(path: &'a str, flags: &'a str) -> Vec<&'a str> {
    ["import", path]
        .into_iter()
        .chain(flags.split_whitespace())
        .collect()
}

#[track_caller]
fn import(scratch: &Scratch, path: &str, flags: &str) -> FieldBatch {
    FieldBatch::from_dict(&scratch.json(&arguments(path, flags))).unwrap()
}

/// Asserts that the import is refused, with each of `words` in the message.
#[track_caller]
fn refused(scratch: &Scratch, path: &str, flags: &str, words: &[&str]) {
    let message = scratch.refused(&arguments(path, flags));
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} in {message}"
    );
}

fn operations(field: &FieldBatch) -> Vec<&str> {
    field
        .preprocess_log
        .iter()
        .map(|entry| entry["operation"].as_str().unwrap())
        .collect()
}

/// Asserts the samples and coordinates that `make.py` describes, but for `missing` samples.
#[track_caller]
fn assert_pattern(field: &FieldBatch, shape: &[usize], missing: usize) {
    assert_eq!(field.values.shape(), shape);
    assert_eq!(field.missing_count(), missing);
    // Each dimension's weight in a sample, and its first coordinate and step.
    let rule = |dim| match dim {
        Dim::Batch => (100.0, 0.0, 0.0),
        Dim::Time => (10.0, 0.0, 0.5),
        Dim::X => (1.0, -1.0, 0.25),
        Dim::Y => (0.25, 0.0, 2.0),
        Dim::Z => (0.0625, 0.0, 3.0),
        Dim::Var => (1000.0, 0.0, 0.0),
    };
    for (flat, &value) in field.values.data().iter().enumerate() {
        let (mut rest, mut expected) = (flat, 0.0);
        for (&dim, len) in field.dims.iter().zip(shape).rev() {
            expected += rule(dim).0 * (rest % len) as f64;
            rest /= len;
        }
        assert!(
            value == expected || value.is_nan(),
            "sample {flat} is {value}, not {expected}"
        );
    }
    for (&dim, coords) in &field.coords {
        let (_, first, step) = rule(dim);
        assert!(
            coords
                .iter()
                .zip(0..)
                .all(|(&c, i)| c == first + step * f64::from(i)),
            "{dim}: {coords:?}"
        );
    }
}

/// A table of `x,u` rows.
fn line_table(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().fold("x,u\n".into(), |mut text, (x, u)| {
        writeln!(text, "{x},{u}").unwrap();
        text
    })
}

/// The start of an NPY file.
pub fn npy_header(descr: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [
        b"\x93NUMPY\x01\0",
        &(text.len() as u16).to_le_bytes()[..],
        text.as_bytes(),
    ]
    .concat()
}
