//! `DerivativeBatch`, `ResidualBatch`, `InvariantMapSpec` and `VerificationReport`.

use serde_json::json;

use super::{ABSENT, KEPT, Payload, SCHEMA, SHAPE, Suite};

pub fn add(suite: &mut Suite) -> [Payload; 4] {
    [
        derivatives(suite),
        residual(suite),
        map(suite),
        report(suite),
    ]
}

fn derivatives(suite: &mut Suite) -> Payload {
    let payload = Payload(
        "DerivativeBatch",
        json!({
            "schema_version": "0.1",
            "derivatives": {"u_t": [[[0.5], [1.5]]], "u_xx": [[[-2.0], [0.1]]]},
            "backend": "spectral_fd",
            "config": {"accuracy": 2},
            "boundary_assumptions": "periodic in x",
            "diagnostics": {},
        }),
    );
    payload.edits(
        suite,
        [
            "backend",
            "derivatives.backend",
            "a backend that is not checked, or one of the four refused",
        ],
        json!([
            ["spectral", "backend", "spectral", KEPT],
            ["finite", "backend", "finite", KEPT],
            ["weak", "backend", "weak", KEPT],
            ["unknown", "backend", "chebyshev", SCHEMA],
            ["upper-case", "backend", "Finite", SCHEMA],
        ]),
    );
    payload.edits(
        suite,
        [
            "aligned",
            "derivatives.shape",
            "derivatives of different shapes, or none",
        ],
        json!([
            [
                "other-length",
                "derivatives/u_x",
                [[[1.0], [2.0], [3.0]]],
                SHAPE
            ],
            ["other-rank", "derivatives/u_x", [1.0, 2.0], SHAPE],
            ["none", "derivatives", {}, SCHEMA],
        ]),
    );
    payload
}

fn residual(suite: &mut Suite) -> Payload {
    let payload = Payload(
        "ResidualBatch",
        json!({
            "schema_version": "0.1",
            "residual": [[[1e-9], [-3e-7]]],
            "definition_type": "analytic",
            "normalization": "none",
            "diagnostics": {},
        }),
    );
    payload.edits(
        suite,
        [
            "definition",
            "residual.type",
            "a type that is not checked, or one of the four refused",
        ],
        json!([
            ["weak", "definition_type", "weak", KEPT],
            ["surrogate", "definition_type", "surrogate", KEPT],
            ["operator", "definition_type", "operator", KEPT],
            ["unknown", "definition_type", "learned", SCHEMA],
        ]),
    );
    payload.edits(
        suite,
        [
            "epoch",
            "object.epoch",
            "the family's version accepted for another object",
        ],
        json!([["0.2", "schema_version", "0.2", SCHEMA],]),
    );
    payload
}

fn map(suite: &mut Suite) -> Payload {
    let payload = Payload(
        "InvariantMapSpec",
        json!({
            "schema_version": "0.1",
            "generator_metadata": {"parameterization": "polynomial_translation_affine"},
            "construction_method": "uniform_translation",
            "parameters": {"axis": "x", "shift": 0.375},
            "domain_validity": "global",
            "inverse_available": true,
            "diagnostics": {},
        }),
    );
    let noted = payload.with("diagnostics/validity_note", json!("for x in [0, 1]"));
    noted.edits(
        suite,
        [
            "validity",
            "map.validity",
            "a validity that is not checked, or one of the three refused",
        ],
        json!([
            ["local", "domain_validity", "local", KEPT],
            ["unknown", "domain_validity", "unknown", KEPT],
            ["other", "domain_validity", "regional", SCHEMA],
        ]),
    );
    payload.edits(
        suite,
        [
            "generator",
            "map.generator",
            "a map that does not name its generator's parameterization",
        ],
        json!([
            [
                "absent",
                "generator_metadata/parameterization",
                ABSENT,
                SCHEMA
            ],
            ["empty", "generator_metadata/parameterization", "", SCHEMA],
        ]),
    );
    payload.edits(suite, ["notes", "map.notes", "a local or approximate map that does not say where or how"], json!([
        ["local", "domain_validity", "local", SCHEMA],
        ["unknown", "domain_validity", "unknown", SCHEMA],
        ["approximate", "diagnostics", {"approximate": true}, SCHEMA],
        ["explained", "diagnostics", {"approximate": true, "approximation_note": "first order"}, KEPT],
        ["exact", "diagnostics", {"approximate": false}, KEPT],
    ]));
    payload
}

fn report(suite: &mut Suite) -> Payload {
    let payload = Payload(
        "VerificationReport",
        json!({
            "schema_version": "0.1",
            "norm": "relative_l2",
            "epsilon_values": [0.001, 0.002, 0.01, 0.05, 0.1],
            "error_curve": [1e-9, 2e-9, 1e-8, 5e-8, 1e-7],
            "classification": "exact",
            "diagnostics": {},
        }),
    );
    payload.edits(
        suite,
        [
            "class",
            "report.class",
            "a class that is not checked, or one of the three refused",
        ],
        json!([
            ["approximate", "classification", "approximate", KEPT],
            ["failed", "classification", "failed", KEPT],
            ["unknown", "classification", "valid", SCHEMA],
        ]),
    );
    payload.edits(
        suite,
        [
            "increasing",
            "report.sweep",
            "steps that may repeat or fall, or a curve of another length",
        ],
        json!([
            [
                "repeated",
                "epsilon_values",
                [0.001, 0.002, 0.01, 0.1, 0.1],
                SHAPE
            ],
            [
                "falling",
                "epsilon_values",
                [0.1, 0.05, 0.01, 0.002, 0.001],
                SHAPE
            ],
            ["short-curve", "error_curve", [0.0, 0.0, 0.0, 0.0], SHAPE],
            [
                "long-curve",
                "error_curve",
                [0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
                SHAPE
            ],
        ]),
    );
    let short = payload.with("error_curve", json!([0.0, 0.0, 0.0, 0.0]));
    short.edits(
        suite,
        [
            "four-steps",
            "sweep.length",
            "a sweep of fewer than five steps",
        ],
        json!([["short", "epsilon_values", [0.001, 0.01, 0.05, 0.1], SHAPE],]),
    );
    payload
}
