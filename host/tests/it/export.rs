//! Bundles and their refusals. `tests/onnx/check.py` runs the graphs.

use std::fs;

use liegauge::export::SHARED_DENOMINATOR;
use liegauge::json::{self, json};
use liegauge::kernel::policy::Digest;
use prost::encoding::{bytes, int64};

use crate::support::Scratch;

const FLOAT: i64 = 1;

fn nested(tag: u32, parts: &[&[u8]]) -> Vec<u8> {
    let mut field = Vec::new();
    bytes::encode(tag, &parts.concat(), &mut field);
    field
}

fn int(tag: u32, value: i64) -> Vec<u8> {
    let mut field = Vec::new();
    int64::encode(tag, &value, &mut field);
    field
}

/// A model that passes on `p` of shape `[5, 3]`, and `q` of shape `[5, q_width]`.
fn model(element: i64, q_width: i64, opset: i64, more: &[u8]) -> Vec<u8> {
    let mut graph = Vec::new();
    for (name, width) in [(b"p", 3), (b"q", q_width)] {
        let shape = nested(
            2,
            &[&nested(1, &[&int(1, 5)]), &nested(1, &[&int(1, width)])],
        );
        let info = [
            nested(1, &[name]),
            nested(2, &[&nested(1, &[&int(1, element), &shape])]),
        ]
        .concat();
        graph.extend([nested(11, &[&info]), nested(12, &[&info])].concat());
    }
    [&nested(7, &[&graph]), &nested(8, &[&int(2, opset)]), more].concat()
}

fn property(key: &str, value: &str) -> Vec<u8> {
    nested(
        14,
        &[
            &nested(1, &[key.as_bytes()]),
            &nested(2, &[value.as_bytes()]),
        ],
    )
}

#[test]
fn export_refuses_what_it_cannot_vouch_for() {
    let scratch = Scratch::new();
    scratch.ok(&["policy", "new", "-o", "pairs.json"]);
    scratch.ok(&[
        "policy",
        "new",
        "--coordinate-axis",
        "0",
        "-o",
        "first.json",
    ]);
    let axis = property("projective_coordinate_axis", "-1");
    let contract = property("projective_denominator_contract", SHARED_DENOMINATOR);
    let declared = model(FLOAT, 1, 13, &[&*axis, &contract].concat());
    let external = nested(6, &[&nested(5, &[&nested(8, &[b"w"]), &int(14, 1)])]);
    let external_in_subgraph = nested(7, &[&nested(1, &[&nested(5, &[&external])])]);
    for (onnx, flag, cause) in [
        (
            &model(FLOAT, 3, 13, &[]),
            "--coordinate-axis=-1",
            "without projective_denominator_contract",
        ),
        (
            &model(FLOAT, 3, 13, &axis),
            "--json",
            "without projective_denominator_contract",
        ),
        (
            &model(FLOAT, 3, 13, &contract),
            "--json",
            "without projective_coordinate_axis",
        ),
        (
            &model(FLOAT, 3, 13, &axis),
            "--denominator-contract=trust_me",
            "must be \"shared_denominator",
        ),
        (
            &model(FLOAT, 3, 13, &[]),
            "--policy=first.json",
            "the model declares elementwise pairs",
        ),
        (
            &declared,
            "--policy=pairs.json",
            "the policy is for elementwise pairs",
        ),
        (
            &declared,
            "--policy=first.json",
            "the policy is for tuples along axis 0",
        ),
        (&declared, "--coordinate-axis=0", "contradicts"),
        (&declared, "--q=bottom", "no output \"bottom\""),
        (&declared, "--proven-zero=q", "must be boolean"),
        (
            &model(FLOAT, 1, 13, &[]),
            "--json",
            "needs --coordinate-axis",
        ),
        (&model(14, 3, 13, &[]), "--json", "TypeError"),
        (&model(FLOAT, 3, 9, &[]), "--json", "opset 9"),
        (
            &model(FLOAT, 3, 13, &external_in_subgraph),
            "--json",
            "another file",
        ),
        (
            &declared[..20].to_vec(),
            "--json",
            "not a binary ONNX model",
        ),
    ] {
        scratch.write("net.onnx", onnx);
        let message = scratch.refused(&["export", "--model=net.onnx", flag, "-o", "bundle"]);
        assert!(message.contains(cause), "{message}");
        assert!(!scratch.path("bundle").exists());
    }
    scratch.write(
        "head.json",
        r#"{"numerators": [[1, 2]], "denominator": [1, 0]}"#,
    );
    assert!(
        scratch
            .refused(&[
                "export",
                "--head=head.json",
                "--policy=pairs.json",
                "-o",
                "bundle"
            ])
            .contains("axis -1")
    );
    scratch.write(
        "head.json",
        r#"{"numerators": [[1], [2]], "denominator": [1, 0]}"#,
    );
    assert!(
        scratch
            .refused(&["export", "--head=head.json", "-o", "bundle"])
            .contains("numerators[0]")
    );
}

#[test]
fn unknown_fields_pass_through() {
    let scratch = Scratch::new();
    let [outer, inner] = [b"in the model", b"in the graph"].map(|text| nested(999, &[text]));
    scratch.write(
        "net.onnx",
        model(FLOAT, 3, 13, &[&*outer, &nested(7, &[&inner])].concat()),
    );
    scratch.ok(&["export", "--model=net.onnx", "-o", "bundle"]);
    let onnx = fs::read(scratch.path("bundle/model.onnx")).unwrap();
    assert!(
        [outer, inner]
            .iter()
            .all(|field| onnx.windows(field.len()).any(|bytes| bytes == field))
    );
}

#[test]
fn validate_finds_any_change_to_a_bundle() {
    let scratch = Scratch::new();
    let other = scratch.json(&["export", "--tau=0.5", "-o", "bundle"]);
    let metadata = scratch.json(&["export", "-o", "bundle"]);
    let mut onnx = fs::read(scratch.path("bundle/model.onnx")).unwrap();
    assert_eq!(
        (&metadata["schema_version"], &metadata["model_sha256"]),
        (&json!(3), &json!(Digest::of(&onnx).to_string()))
    );
    assert_eq!(
        scratch.json(&["validate", "bundle/metadata.json"]),
        metadata
    );
    for (changes, cause) in [
        (json::object! {"policy": other["policy"]}, "policy_hash"),
        (
            json::object! {"policy": other["policy"], "policy_hash": other["policy_hash"]},
            "not exported under this policy",
        ),
        (json::object! {"schema_version": 2}, "schema_version"),
        (
            json::object! {"projective_coordinate_axis": -1},
            "should be null",
        ),
        (
            json::object! {"gauge": "canonical_denominator_v0.6"},
            "calibrate",
        ),
    ] {
        let mut changed = metadata.clone();
        changed.as_object_mut().unwrap().extend(changes);
        scratch.write("bundle/metadata.json", changed.to_string());
        assert!(
            scratch.refused(&["validate", "bundle"]).contains(cause),
            "{cause}"
        );
    }
    scratch.write("bundle/metadata.json", metadata.to_string());
    onnx[100] ^= 1;
    scratch.write("bundle/model.onnx", onnx);
    assert!(
        scratch
            .refused(&["validate", "bundle"])
            .contains("model_sha256")
    );
}

#[test]
fn a_bundle_never_replaces_other_files() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mine")).unwrap();
    scratch.write("mine/model.onnx", "precious");
    scratch.write("mine/metadata.json", "{}");
    for place in ["mine", "mine/model.onnx", ".", "no/such/folder"] {
        scratch.refused(&["export", "-o", place]);
    }
    assert_eq!(
        fs::read(scratch.path("mine/model.onnx")).unwrap(),
        b"precious"
    );
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 1);
}
