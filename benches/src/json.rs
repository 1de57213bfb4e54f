//! Reading and writing the `FieldBatch` in the file at option `path`.

use std::hint::black_box;

use liegauge::json::ToJson;
use liegauge::objects::{Canonical, FieldBatch};

use crate::{Job, Options};

/// From the file to a checked field. The answer is its samples.
pub fn read(_: Vec<f64>, options: &Options) -> Job {
    let path: String = options.get("path");
    Box::new(move |samples| {
        *samples = FieldBatch::read(&path)
            .unwrap()
            .into_parts()
            .values
            .into_data()
    })
}

/// From the field to new text in memory. The answer is the text's length.
pub fn write(_: Vec<f64>, options: &Options) -> Job {
    let field = FieldBatch::read(options.get::<String>("path")).unwrap();
    Box::new(move |length| {
        let mut text = Vec::new();
        field.write_json(&mut text).unwrap();
        *length = vec![black_box(text).len() as f64];
    })
}
