//! The canonical objects. Each invalid payload is a valid one with one fault.

mod family;
mod field;
mod results;

use serde_json::{Value as Json, json};

use super::Suite;
use crate::Fields;
use crate::operations::objects::OBJECT;

const SCHEMA: &str = "SchemaValidationError";
const SHAPE: &str = "ShapeValidationError";
const SCOPE: &str = "ScopeValidationError";
/// The payload is valid, and is written back as it is.
const KEPT: &str = "";

/// The value that removes a key.
const ABSENT: &str = "absent";

/// A valid payload of one kind.
struct Payload(&'static str, Json);

impl Payload {
    /// The payload with another value at a path such as `coords/x`.
    fn with(&self, path: &str, value: Json) -> Self {
        let (mut json, path) = (self.1.clone(), format!("/{path}"));
        let (parent, key) = path.rsplit_once('/').expect("it starts with one");
        let parent = json
            .pointer_mut(parent)
            .and_then(Json::as_object_mut)
            .expect("the path is in an object");
        match value == ABSENT {
            true => parent.shift_remove(key),
            false => parent.insert(key.into(), value),
        };
        Self(self.0, json)
    }

    fn request(&self) -> Fields {
        fields! {kind: self.0, text: self.1.to_string()}
    }

    fn written(&self) -> Fields {
        fields! {written: self.1.to_string()}
    }

    /// Adds a case for each edit, which is a list of a name, a path, a value and the error's type.
    fn edits(&self, suite: &mut Suite, [name, clause, catches]: [&'static str; 3], edits: Json) {
        let mut group = suite.group(&OBJECT, name, clause, catches);
        for edit in edits.as_array().expect("edits are a list") {
            let text = |i: usize| edit[i].as_str().expect("it is text");
            let (name, payload) = (
                format!("{}-{}", self.0, text(0)),
                self.with(text(1), edit[2].clone()),
            );
            match text(3) {
                KEPT => group.expect(name, payload.request(), payload.written()),
                error => group.refuse(name, payload.request(), error),
            }
        }
    }
}

pub fn add(suite: &mut Suite) {
    let payloads = [field::add(suite), family::add(suite)]
        .into_iter()
        .chain(results::add(suite));
    for payload in payloads {
        let version = payload.1["schema_version"].clone();
        payload.edits(
            suite,
            [
                "version",
                "object.version",
                "a version that is optional, or not checked",
            ],
            json!([
                ["valid", "schema_version", version, KEPT],
                ["absent", "schema_version", ABSENT, SCHEMA],
                ["null", "schema_version", null, SCHEMA],
            ]),
        );
        payload.edits(
            suite,
            [
                "epoch",
                "object.epoch",
                "one version for every object, or the package's version",
            ],
            json!([
                ["unknown", "schema_version", "7.0", SCHEMA],
                ["package", "schema_version", "0.1.0", SCHEMA],
            ]),
        );
        let mut group = suite.group(
            &OBJECT,
            "required",
            "object.typed",
            "a default for a required key, or an untyped error such as KeyError",
        );
        let optional = [
            "schema_version",
            "mask",
            "preprocess_log",
            "diagnostics",
            "config",
            "parameters",
        ];
        for key in payload
            .1
            .as_object()
            .into_iter()
            .flat_map(|object| object.keys())
        {
            if !optional.contains(&key.as_str()) {
                group.refuse(
                    format_args!("{}-{key}", payload.0),
                    payload.with(key, json!(ABSENT)).request(),
                    SCHEMA,
                );
            }
        }
        group.refuse(
            format_args!("{}-list", payload.0),
            payload.request().with("text", "[]"),
            SCHEMA,
        );
        let notes = if payload.0 == "FieldBatch" {
            "metadata/notes"
        } else {
            "diagnostics/notes"
        };
        payload.edits(
            suite,
            [
                "round-trip",
                "object.round-trip",
                "digits, text or unknown entries lost on the way through",
            ],
            json!([
                ["digits", notes, [0.1 + 0.2, 5e-324, f64::MAX, 1e23], KEPT],
                ["nested", notes, {"ν": "\"µ\"\n", "list": [null, true, {}], "empty": []}, KEPT],
            ]),
        );
    }
}
