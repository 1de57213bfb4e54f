//! Policies and their hashes.

use super::Suite;
use crate::Fields;
use crate::operations::objects::POLICY as LOAD;
use crate::random::tuples::{POLICY, policy_with};

/// The hash that the specification gives for [`POLICY`].
const HASH: &str = "f384c38666949197f73b60f0c4f79a83c8f2409a9021051852aecf320114b72d";

const AXIS: &str = r#", "coordinate_axis": null"#;

fn edited(old: &str, new: &str) -> Fields {
    assert!(POLICY.contains(old), "the policy has no {old}");
    fields! {text: POLICY.replacen(old, new, 1)}
}

pub fn add(suite: &mut Suite) {
    accepted(suite);
    refused(suite);
    suite.random(&LOAD, "policy.fields", 40);
}

fn accepted(suite: &mut Suite) {
    let mut group = suite.group(
        &LOAD,
        "spelling",
        "policy.hash",
        "a hash of the text, which follows white space, key order or the spelling of a number",
    );
    let reordered = format!(
        r#"{{"coordinate_axis": null, {}"#,
        &POLICY.replace(AXIS, "")[1..]
    );
    for (name, input) in [
        ("plain", edited("", "")),
        ("compact", fields! {text: POLICY.replace(' ', "")}),
        (
            "lines",
            fields! {text: POLICY.replace(", ", ",\r\n\t") + "\n"},
        ),
        ("reordered", fields! {text: reordered}),
        ("byte-order-mark", edited("", "\u{feff}")),
        ("decimal", edited("1e-6", "0.000001")),
        ("exponent", edited("1e-6", "10.0E-07")),
        (
            "all-digits",
            edited(
                "1e-6",
                "9.99999999999999954748111825886258685613938723690807819366455078125e-7",
            ),
        ),
        ("version-2.0", edited(": 2,", ": 2.0,")),
    ] {
        group.expect(
            name,
            input,
            fields! {hash: HASH, written_hash: HASH, tau: 1e-6},
        );
    }

    let mut group = suite.group(
        &LOAD,
        "thresholds",
        "policy.hash",
        "a threshold that is left out of the hash, rounded, or refused at the end of its range",
    );
    for (tau, gap) in [
        (1.0, None),
        (5e-324, None),
        (1e-6_f64.next_up(), None),
        (0.1, Some(0.1)),
        (0.1, Some(1.0)),
        (1e-6, Some(1e-3)),
        (0.1 + 0.2, None),
    ] {
        let gap_text = gap.map_or("null".into(), |gap: f64| gap.to_string());
        let input = fields! {text: policy_with(&format!("{tau:e}"), &gap_text, "null")};
        group.expect(
            format_args!("{tau:e}-{gap_text}"),
            input,
            fields! {tau: tau, tau_gap: Vec::from_iter(gap)},
        );
    }
    let mut group = suite.group(
        &LOAD,
        "axis",
        "policy.axis",
        "an axis that is left out of the hash or of the written policy, or 0 taken for null",
    );
    for (text, axis) in [
        ("0", 0),
        ("-0", 0),
        ("1", 1),
        ("-1", -1),
        ("2.0", 2),
        ("127", 127),
        ("-128", -128),
    ] {
        group.expect(
            text,
            fields! {text: policy_with("1e-6", "null", text)},
            fields! {axis: [axis]},
        );
    }
    let mut group = suite.group(
        &LOAD,
        "schema-1",
        "policy.schema-1",
        "schema 1 refused, hashed as schema 2, written again, or given an axis",
    );
    let old = POLICY.replace(": 2,", ": 1,");
    group.expect(
        "read",
        fields! {text: old.replace(AXIS, "")},
        fields! {written_hash: HASH, axis: [0; 0]},
    );
    group.refuse("null-axis", fields! {text: old.clone()}, "invalid");
    group.refuse(
        "axis",
        fields! {text: old.replace(AXIS, r#", "coordinate_axis": -1"#)},
        "invalid",
    );
}

fn refused(suite: &mut Suite) {
    let mut group = suite.group(
        &LOAD,
        "relabelled",
        "policy.identity",
        "a field that defines the algorithm and is not checked",
    );
    for (value, other) in [
        ("strict_decode_v1", "strict_decode_v2"),
        ("canonical_l2_qpositive_v1", "canonical_l1_qpositive_v1"),
        ("float64", "float32"),
        ("max_scaled_l2", "l2"),
        ("q_nonnegative_then_first_nonzero_numerator", "per_element"),
        ("normalized_denominator_score", "raw_denominator"),
    ] {
        group.refuse(other, edited(value, other), "invalid");
        group.refuse(
            format_args!("{other}-upper-case"),
            edited(value, &value.to_uppercase()),
            "invalid",
        );
        group.refuse(
            format_args!("{other}-null"),
            edited(&format!("\"{value}\""), "null"),
            "invalid",
        );
    }
    let mut group = suite.group(
        &LOAD,
        "legacy",
        "policy.legacy",
        "legacy thresholds that load, or are refused without saying that they need calibrating",
    );
    group.refuse(
        "gauge-id",
        edited("canonical_l2_qpositive_v1", "canonical_denominator_v0.6"),
        "legacy",
    );
    group.refuse(
        "metadata",
        fields! {text: r#"{"gauge": "canonical_denominator_v0.6", "tau_infer": 0.001}"#},
        "legacy",
    );

    let mut group = suite.group(
        &LOAD,
        "range",
        "policy.fields",
        "a setting that loads although it is out of range, or is no strict JSON number",
    );
    for tau in [
        "0",
        "-0.0",
        "-1e-6",
        "1.0000000000000002",
        "1e-400",
        "1e400",
        "null",
        "true",
        "NaN",
        "\"0.5\"",
        "+0.5",
        ".5",
        "00.5",
        "1.",
        "[0.5]",
    ] {
        group.refuse(
            format_args!("tau-{}", tau.replace('"', "'")),
            fields! {text: policy_with(tau, "null", "null")},
            "invalid",
        );
    }
    for gap in ["0.49999999999999994", "1.5", "0", "false"] {
        group.refuse(
            format_args!("gap-{gap}"),
            fields! {text: policy_with("0.5", gap, "null")},
            "invalid",
        );
    }
    for axis in ["0.5", "128", "-129", "true"] {
        group.refuse(
            format_args!("axis-{axis}"),
            fields! {text: policy_with("0.5", "null", axis)},
            "invalid",
        );
    }
    let mut group = suite.group(
        &LOAD,
        "structure",
        "policy.fields",
        "a default for a missing field, or an unknown or repeated one that is passed over",
    );
    for (name, old, new) in [
        ("no-version", r#""schema_version": 2, "#, ""),
        ("no-decoder", r#""decoder": "strict_decode_v1", "#, ""),
        ("no-dtype", r#""dtype": "float64", "#, ""),
        ("no-tau", r#""tau": 1e-6, "#, ""),
        ("no-gap", r#""tau_gap": null, "#, ""),
        ("no-axis", AXIS, ""),
        ("version-3", ": 2,", ": 3,"),
        ("version-text", ": 2,", r#": "2","#),
        ("unknown", "{", r#"{"note": 1, "#),
        ("unknown-in-gauge", r#""id""#, r#""note": 1, "id""#),
        ("repeated", "{", r#"{"tau": 1e-6, "#),
        ("escape", "float64", r"float6\u0034"),
        ("trailing-comma", "null}", "null,}"),
        ("trailing-text", "null}", "null} {}"),
        ("truncated", "null}", "null"),
        ("empty", POLICY, ""),
    ] {
        group.refuse(name, edited(old, new), "invalid");
    }
}
