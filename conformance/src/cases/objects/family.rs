//! `GeneratorFamily`.

use serde_json::json;

use super::{ABSENT, KEPT, OBJECT, Payload, SCHEMA, SHAPE, Suite};

pub fn add(suite: &mut Suite) -> Payload {
    let family = Payload(
        "GeneratorFamily",
        json!({
            "schema_version": "0.2",
            "parameterization": "polynomial_point_symmetry",
            "coefficients": [[1.0, 0.0, 0.0, 0.0], [0.0, 0.6, 0.8, 0.0]],
            "basis_spec": {
                "variables": ["t", "x", "u"],
                "component_names": ["xi", "phi"],
                "basis_terms": [{"label": "1", "powers": [0, 0, 0]}, {"label": "t", "powers": [1, 0, 0]}],
                "component_ordering": ["xi", "phi"],
                "term_ordering": ["1", "t"],
                "layout": "component_major",
            },
            "normalization": "l2_unit",
            "diagnostics": {},
        }),
    );
    family.edits(
        suite,
        [
            "coefficients",
            "family.rows",
            "coefficients that are not one row a generator over the whole basis",
        ],
        json!([
            ["one-row", "coefficients", [[0.0, 0.0, 0.0, -1.0]], KEPT],
            ["flat", "coefficients", [1.0, 0.0, 0.0, 0.0], SHAPE],
            ["narrow", "coefficients", [[1.0, 0.0]], SHAPE],
            ["rank-3", "coefficients", [[[1.0, 0.0], [0.0, 0.0]]], SHAPE],
        ]),
    );
    family.edits(
        suite,
        [
            "unit",
            "generator.unit",
            "rows that are not checked for unit length, each on its own",
        ],
        json!([
            ["long", "coefficients", [[1.0, 1.0, 0.0, 0.0]], SHAPE],
            [
                "second-short",
                "coefficients",
                [[1.0, 0.0, 0.0, 0.0], [0.0, 0.99, 0.0, 0.0]],
                SHAPE
            ],
            ["zero", "coefficients", [[0.0, 0.0, 0.0, 0.0]], SHAPE],
            [
                "rounded",
                "coefficients",
                [[0.577350269, 0.577350269, 0.577350269, 0.0]],
                KEPT
            ],
        ]),
    );
    family.edits(
        suite,
        [
            "basis",
            "family.basis",
            "a basis that is assumed, or that contradicts itself",
        ],
        json!([
            ["null", "basis_spec", null, SCHEMA],
            ["no-variables", "basis_spec/variables", ABSENT, SCHEMA],
            [
                "repeated-variable",
                "basis_spec/variables",
                ["t", "x", "x"],
                SCHEMA
            ],
            ["layout", "basis_spec/layout", "term_major", SCHEMA],
            ["term-order", "basis_spec/term_ordering", ["t", "1"], SCHEMA],
            [
                "component-order",
                "basis_spec/component_ordering",
                ["phi", "xi"],
                SCHEMA
            ],
            [
                "few-powers",
                "basis_spec/basis_terms/1/powers",
                [1, 0],
                SCHEMA
            ],
            [
                "negative-power",
                "basis_spec/basis_terms/1/powers",
                [-1, 0, 0],
                SCHEMA
            ],
        ]),
    );
    family.edits(suite, ["meaning", "family.meaning", "names that are lost or miscounted, or diagnostics that are required or obeyed"], json!([
        ["names", "generator_names", ["shift", "boost"], KEPT],
        ["one-name", "generator_names", ["shift"], SHAPE],
        ["contrary-diagnostics", "diagnostics", {"coefficients": [[9.0]], "normalization": "none"}, KEPT],
    ]));
    let mut group = suite.group(
        &OBJECT,
        "meaning",
        "family.meaning",
        "diagnostics that are required",
    );
    group.expect(
        "GeneratorFamily-no-diagnostics",
        family.with("diagnostics", json!(ABSENT)).request(),
        family.written(),
    );

    let legacy = family
        .with("schema_version", json!("0.1"))
        .with("parameterization", json!("polynomial_translation_affine"))
        .with("basis_spec", json!(ABSENT));
    let term = |label: &str, powers: [u8; 3]| json!({"label": label, "powers": powers});
    let upgraded = legacy.with("schema_version", json!("0.2")).with("basis_spec", json!({
        "variables": ["t", "x", "u"],
        "component_names": ["xi"],
        "basis_terms": [term("1", [0, 0, 0]), term("t", [1, 0, 0]), term("x", [0, 1, 0]), term("u", [0, 0, 1])],
        "component_ordering": ["xi"],
        "term_ordering": ["1", "t", "x", "u"],
        "layout": "component_major",
    }));
    let mut group = suite.group(
        &OBJECT,
        "legacy",
        "family.legacy",
        "a 0.1 translation that is refused, or written back as 0.1, flat or without its basis",
    );
    for (name, row) in [
        ("translation", [1.0, 0.0, 0.0, 0.0]),
        ("tilted", [0.8, 0.0, -0.6, 0.0]),
    ] {
        group.expect(
            name,
            legacy.with("coefficients", json!(row)).request(),
            upgraded.with("coefficients", json!([row])).written(),
        );
    }
    let other = legacy
        .with("coefficients", json!([1.0, 0.0, 0.0, 0.0]))
        .with("parameterization", json!("polynomial_point_symmetry"));
    group.refuse("no-translation", other.request(), SCHEMA);
    family
}
