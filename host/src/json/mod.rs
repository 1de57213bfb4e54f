//! JSON as Python writes it on the way in, and strict JSON on the way out.
//!
//! Bare `NaN` and `Infinity` are read. In a [`Value`] and in all output, NaN is
//! `null` and the infinities are the strings `"Infinity"` and `"-Infinity"`.

mod read;
mod write;

pub(crate) use read::{Arrays, parse_array, parse_with_arrays};
pub use read::{MAX_DEPTH, MAX_FILE_BYTES, parse, read, read_bytes};
pub use serde_json::{Value, json};
pub(crate) use write::{Nested, Object};
pub use write::{ToJson, push_float};

/// A JSON object that keeps the order of its keys.
pub type Map = serde_json::Map<String, Value>;

/// Like [`json!`], for a [`Map`]: `object! {"order": 2, "axis": "x"}`.
#[doc(hidden)]
#[macro_export]
macro_rules! __object {
    ($($members:tt)*) => {
        match $crate::json::json!({ $($members)* }) {
            $crate::json::Value::Object(map) => map,
            _ => unreachable!("braces make an object"),
        }
    };
}
#[doc(inline)]
pub use __object as object;

/// `x` as a value. Unlike [`json!`], it keeps infinities apart from NaN.
pub fn number(x: f64) -> Value {
    match x {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ => x.into(),
    }
}

/// A list of [`number`]s.
pub fn numbers(list: &[f64]) -> Value {
    list.iter().copied().map(number).collect()
}

/// The inverse of [`number`].
pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Null => Some(f64::NAN),
        Value::String(text) => non_finite(text),
        _ => value.as_f64(),
    }
}

fn non_finite(text: &str) -> Option<f64> {
    match text {
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        "NaN" => Some(f64::NAN),
        _ => None,
    }
}

/// A value, cut to fit in a message.
pub(crate) fn brief(value: &Value) -> String {
    shorten(&value.to_string())
}

pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
