use liegauge::json::{self, ToJson};

use crate::shared;
use crate::support::Scratch;

#[test]
#[ignore = "needs ../shared"]
fn schema_cases_get_pdelies_error_types() {
    let scratch = Scratch::new();
    let cases = std::fs::read_to_string(shared("expected/pdelie/schema-cases.jsonl")).unwrap();
    assert_eq!(cases.lines().count(), 86);
    for line in cases.lines() {
        let case = json::parse(line.as_bytes()).unwrap();
        scratch.write("case.json", case["payload"].to_json());
        let with_kind = [
            "validate",
            "case.json",
            "--kind",
            case["kind"].as_str().unwrap(),
        ];
        for args in [&with_kind[..], &with_kind[..2]] {
            match case["error"].as_str() {
                Some(error) => {
                    let message = scratch.refused(args);
                    assert!(message.starts_with(error), "{}: {message}", case["changed"]);
                }
                None => assert!(scratch.ok(args).contains(with_kind[3])),
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn pdelies_files_round_trip() {
    let scratch = Scratch::new();
    let kinds = [
        "field",
        "shifted",
        "derivatives",
        "residual",
        "report",
        "family",
        "map",
    ];
    let mut count = 0;
    for entry in std::fs::read_dir(shared("expected/pdelie")).unwrap() {
        let path = entry.unwrap().path().display().to_string();
        if kinds
            .iter()
            .any(|kind| path.ends_with(&format!(".{kind}.json")))
        {
            assert!(
                scratch.json(&["validate", &path]) == json::read(&path).unwrap(),
                "{path}"
            );
            count += 1;
        }
    }
    assert!(count > 30);
}

#[test]
#[ignore = "needs ../shared"]
fn legacy_payload_and_manifest_load_to_the_family() {
    let family = json::read(shared("expected/pdelie/translation.json")).unwrap();
    for form in ["legacy", "manifest"] {
        let path = shared(&format!("expected/pdelie/translation.{form}.json"));
        assert_eq!(Scratch::new().json(&["validate", &path]), family);
    }
}
