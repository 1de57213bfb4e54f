//! Taking typed members out of a JSON object, with errors that name the place.

use std::str::FromStr;

use crate::error::{At, ensure};
use crate::json::{self, Arrays, Map, Value};
use crate::{Array, Error, Result};

/// The members of a JSON object that have not been taken yet.
#[derive(Debug)]
pub struct Members {
    map: Map,
    /// The large arrays of `map`, which were read apart from it.
    arrays: Arrays,
    /// Empty, or a place that ends in a dot.
    prefix: String,
}

impl Members {
    /// Parses a document that is one object.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let is_array = |place: &str| {
            let key = place.strip_prefix("field.").unwrap_or(place);
            matches!(key, "values" | "mask" | "residual") || place.starts_with("derivatives.")
        };
        let (value, arrays) = json::parse_with_arrays(bytes, is_array)?;
        Ok(Self {
            arrays,
            ..Self::new(value, "")?
        })
    }

    pub(super) fn new(value: Value, place: &str) -> Result<Self> {
        let prefix = if place.is_empty() {
            String::new()
        } else {
            format!("{place}.")
        };
        let map = object(value).at(if place.is_empty() { "top level" } else { place })?;
        Ok(Self {
            map,
            arrays: Arrays::new(),
            prefix,
        })
    }

    /// Gives the array at a dotted place, where the document has a placeholder.
    pub(crate) fn set_array(&mut self, place: &str, array: Array) {
        self.arrays.insert(place.into(), array);
    }

    /// Whether `key` is present and not null.
    pub fn has(&self, key: &str) -> bool {
        self.map.get(key).is_some_and(|value| !value.is_null())
    }

    pub(super) fn keys(&self) -> Vec<String> {
        self.map.keys().cloned().collect()
    }

    pub(super) fn place(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    /// Takes `key` with `take`, unless it is absent or null.
    pub(super) fn optional<T>(
        &mut self,
        key: &str,
        take: impl FnOnce(&mut Self, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.check_spelling(key)?;
        self.has(key).then(|| take(self, key)).transpose()
    }

    /// Unknown keys are ignored, so a misspelt `mask` must not pass as one.
    fn check_spelling(&self, key: &str) -> Result<()> {
        let alike = |other: &&String| *other != key && other.trim().eq_ignore_ascii_case(key);
        match self.map.keys().find(alike) {
            Some(other) => {
                Err(Error::schema(format_args!("spell this key {key:?}")).at(self.place(other)))
            }
            None => Ok(()),
        }
    }

    fn take<T>(&mut self, key: &str, convert: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        self.check_spelling(key)?;
        let missing = || Error::schema("this required key is missing; add it");
        self.map
            .swap_remove(key)
            .ok_or_else(missing)
            .and_then(convert)
            .at(self.place(key))
    }

    pub(super) fn text(&mut self, key: &str) -> Result<String> {
        self.take(key, text)
    }

    pub(super) fn keyword<T: FromStr<Err = Error>>(&mut self, key: &str) -> Result<T> {
        self.take(key, |value| text(value)?.parse())
    }

    pub(super) fn flag(&mut self, key: &str) -> Result<bool> {
        self.take(key, |value| {
            value
                .as_bool()
                .ok_or_else(|| expected("true or false", &value))
        })
    }

    pub(super) fn map(&mut self, key: &str) -> Result<Map> {
        self.take(key, object)
    }

    pub(super) fn texts(&mut self, key: &str) -> Result<Vec<String>> {
        self.list(key, text)
    }

    pub(super) fn list<T>(&mut self, key: &str, convert: fn(Value) -> Result<T>) -> Result<Vec<T>> {
        let items = self.take(key, |value| match value {
            Value::Array(items) => Ok(items),
            other => Err(expected("a list", &other)),
        })?;
        let place = self.place(key);
        let convert = |(i, item)| convert(item).at(format_args!("{place}[{i}]"));
        items.into_iter().enumerate().map(convert).collect()
    }

    /// The object under `key`, with its own members to take.
    pub(super) fn inner(&mut self, key: &str) -> Result<Self> {
        let inner = Self::new(self.take(key, Ok)?, &self.place(key))?;
        let inside = |place: &String, _: &mut Array| place.starts_with(&inner.prefix);
        let arrays = self.arrays.extract_if(.., inside).collect();
        Ok(Self { arrays, ..inner })
    }

    pub(super) fn array(&mut self, key: &str) -> Result<Array> {
        let value = self.take(key, |value| match value {
            Value::Null => Err(expected("an array", &value)),
            _ => Ok(value),
        })?;
        let place = self.place(key);
        self.arrays
            .remove(&place)
            .map_or_else(|| json::parse_array(&value, &place), Ok)
    }

    pub(super) fn vector(&mut self, key: &str) -> Result<Vec<f64>> {
        let (array, place) = (self.array(key)?, self.place(key));
        let shape = array.shape();
        ensure!(
            shape.len() == 1,
            shape,
            "{place}: has shape {shape:?}; give a flat list"
        );
        Ok(array.into_data())
    }

    /// The version under `key`, which is one of `known`.
    pub(super) fn version(&mut self, key: &str, known: &[&str]) -> Result<String> {
        self.take(key, |value| {
            // An unquoted 0.1 can mean only one thing.
            let version = if value.is_number() {
                value.to_string()
            } else {
                text(value)?
            };
            let readable = known.join(" or ");
            ensure!(
                known.contains(&&*version),
                schema,
                "found {version:?}; give {readable}"
            );
            Ok(version)
        })
    }
}

pub(super) fn expected(wanted: &str, found: &Value) -> Error {
    Error::schema(format_args!(
        "expected {wanted}, found {}",
        json::brief(found)
    ))
}

pub(super) fn text(value: Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text),
        other => Err(expected("a string", &other)),
    }
}

pub(super) fn object(value: Value) -> Result<Map> {
    match value {
        Value::Object(map) => Ok(map),
        other => Err(expected("an object", &other)),
    }
}
