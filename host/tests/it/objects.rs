use liegauge::json::{ToJson, Value, json};

use crate::support::Scratch;

/// Two fields on a 2 × 3 grid.
pub fn field() -> Value {
    json!({
        "schema_version": "0.1",
        "values": [[[1.0, 7.0], [2.0, 8.0], [3.0, 9.0]], [[4.0, 10.0], [5.0, 11.0], [6.0, 12.0]]],
        "dims": ["time", "x", "var"],
        "coords": {"time": [0.0, 0.5], "x": [0.0, 1.0, 2.0]},
        "var_names": ["u", "v"],
        "metadata": {
            "boundary_conditions": {"x": "periodic"},
            "coordinate_system": "cartesian",
            "grid_regularity": "uniform",
            "grid_type": "rectilinear",
            "parameter_tags": {"nu": 0.1},
        },
        "preprocess_log": [],
        "mask": null,
    })
}

#[test]
fn validate_prints_the_canonical_form_or_the_fault() {
    let scratch = Scratch::new();
    scratch.write("field.json", json!({"field": field()}).to_json());
    assert_eq!(scratch.json(&["validate", "field.json"]), field());
    let message = scratch.refused(&["validate", "field.json", "--kind", "report"]);
    assert!(message.starts_with("SchemaValidationError: field.json: schema_version: "));
}
