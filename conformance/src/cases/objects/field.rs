//! `FieldBatch`.

use serde_json::json;

use super::{ABSENT, KEPT, OBJECT, Payload, SCHEMA, SCOPE, SHAPE, Suite};

pub fn add(suite: &mut Suite) -> Payload {
    let field = Payload(
        "FieldBatch",
        json!({
            "schema_version": "0.1",
            "values": [[[[0.5], [-1.25], [2.0], [0.1]], [[0.25], [-1.0], [1.5], [0.2]]]],
            "dims": ["batch", "time", "x", "var"],
            "coords": {"time": [0.0, 0.5], "x": [0.0, 0.25, 0.5, 0.75]},
            "var_names": ["u"],
            "metadata": {
                "boundary_conditions": {"x": "periodic"},
                "coordinate_system": "cartesian",
                "grid_regularity": "uniform",
                "grid_type": "rectilinear",
                "parameter_tags": {"nu": 0.05},
            },
            "preprocess_log": [{"operation": "crop"}],
            "mask": null,
        }),
    );
    let plane = field.with("dims", json!(["batch", "x", "y", "var"])).with(
        "coords",
        json!({"x": [0.0, 1.0], "y": [0.0, 1.0, 2.0, 3.0]}),
    );

    field.edits(
        suite,
        [
            "order",
            "field.order",
            "dimensions in any order, twice, or without var at the end",
        ],
        json!([
            ["time-first", "dims", ["time", "batch", "x", "var"], SCHEMA],
            [
                "space-before-time",
                "dims",
                ["batch", "x", "time", "var"],
                SCHEMA
            ],
            ["var-inside", "dims", ["batch", "time", "var", "x"], SCHEMA],
            ["no-var", "dims", ["batch", "time", "x", "y"], SCHEMA],
            ["repeated", "dims", ["batch", "x", "x", "var"], SCHEMA],
            ["unknown", "dims", ["batch", "time", "r", "var"], SCHEMA],
        ]),
    );
    plane.edits(
        suite,
        [
            "space",
            "field.space",
            "space dimensions out of order, or a required time",
        ],
        json!([
            ["x-y", "dims", ["batch", "x", "y", "var"], KEPT],
            ["y-x", "dims", ["batch", "y", "x", "var"], SCHEMA],
        ]),
    );
    field.edits(
        suite,
        [
            "dims",
            "field.dims",
            "a layout guessed from the array, and not read from dims",
        ],
        json!([
            ["no-batch", "dims", ["time", "x", "var"], SHAPE],
            ["two-names", "var_names", ["u", "v"], SHAPE],
        ]),
    );
    let bare = field.with("dims", json!(["time", "x", "var"]));
    bare.edits(
        suite,
        [
            "dims",
            "field.dims",
            "a batch dimension that is required, or added",
        ],
        json!([["unbatched", "values", field.1["values"][0], KEPT],]),
    );
    field.edits(
        suite,
        [
            "coords",
            "field.coords",
            "coordinates that are not checked against their axis",
        ],
        json!([
            ["short", "coords/x", [0.0, 0.25, 0.5], SHAPE],
            ["endpoint", "coords/x", [0.0, 0.25, 0.5, 0.75, 1.0], SHAPE],
            ["long-time", "coords/time", [0.0, 0.5, 1.0], SHAPE],
            ["nested", "coords/x", [[0.0, 0.25], [0.5, 0.75]], SHAPE],
            ["absent", "coords/x", ABSENT, SCHEMA],
            ["no-such-dim", "coords/z", [0.0], SCHEMA],
        ]),
    );
    field.edits(
        suite,
        [
            "missing",
            "field.missing",
            "a mask that is lost, inverted, broadcast or applied to the values",
        ],
        json!([
            [
                "mask",
                "mask",
                [[
                    [[true], [false], [false], [false]],
                    [[false], [false], [true], [false]]
                ]],
                KEPT
            ],
            [
                "nan",
                "values",
                [[[[null], [1.0], [2.0], [3.0]], [[4.0], [5.0], [null], [6.0]]]],
                KEPT
            ],
            ["mask-shape", "mask", [true, false, false, false], SHAPE],
        ]),
    );
    field.edits(
        suite,
        [
            "metadata",
            "field.metadata",
            "a required key of the metadata that is optional",
        ],
        json!([
            ["boundary", "metadata/boundary_conditions", ABSENT, SCHEMA],
            ["type", "metadata/grid_type", ABSENT, SCHEMA],
            ["system", "metadata/coordinate_system", ABSENT, SCHEMA],
            ["regularity", "metadata/grid_regularity", ABSENT, SCHEMA],
            ["tags", "metadata/parameter_tags", ABSENT, SCHEMA],
            ["no-tags", "metadata/parameter_tags", {}, KEPT],
            ["tags-list", "metadata/parameter_tags", [0.05], SCHEMA],
        ]),
    );
    field.edits(
        suite,
        [
            "grid",
            "grid.supported",
            "a mesh, or uneven steps, accepted as a uniform grid",
        ],
        json!([
            ["unstructured", "metadata/grid_type", "unstructured", SCOPE],
            ["uneven", "coords/x", [0.0, 0.25, 0.6, 0.75], SCOPE],
            ["rounded", "coords/x", [0.0, 0.1, 0.2, 0.1 + 0.2], KEPT],
        ]),
    );
    let uneven = field
        .with("metadata/grid_regularity", json!("nonuniform"))
        .with("coords/x", json!([0.0, 0.1, 0.4, 0.9]));
    let mut group = suite.group(
        &OBJECT,
        "nonuniform",
        "grid.nonuniform",
        "a nonuniform grid that cannot be stored",
    );
    group.expect("FieldBatch-declared", uneven.request(), uneven.written());
    field
}
