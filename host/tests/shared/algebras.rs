//! Exact algebras, and PDELie's span and closure figures.

use liegauge::json::{self, Value};

use crate::shared;
use crate::support::Scratch;

#[test]
#[ignore = "needs ../shared"]
fn every_exact_algebra_is_found() {
    let scratch = Scratch::new();
    let mut count = 0;
    for entry in std::fs::read_dir(shared("expected/algebras")).unwrap() {
        let path = entry.unwrap().path();
        let about = &json::read(&path).unwrap()["diagnostics"];
        let (pde, degree) = (about["pde"].as_str().unwrap(), about["degree"].to_string());
        scratch.ok(&[
            "discover",
            "--pde",
            pde,
            "--degree",
            &degree,
            "-o",
            "found.json",
        ]);
        let span = scratch.json(&["span", path.to_str().unwrap(), "found.json"]);
        assert_eq!(span["reference_rank"], span["candidate_rank"], "{pde}");
        let angles = span["principal_angles_radians"].as_array().unwrap();
        assert!(
            angles.iter().all(|angle| angle.as_f64().unwrap() < 1e-10),
            "{pde}: {angles:?}"
        );
        count += 1;
    }
    assert_eq!(count, 12);
}

#[track_caller]
fn assert_agrees(place: &str, expected: &Value, found: &Value) {
    match expected {
        Value::Object(members) => {
            for (key, member) in members {
                assert_agrees(&format!("{place}.{key}"), member, &found[key]);
            }
        }
        Value::Array(items) => {
            assert_eq!(Some(items.len()), found.as_array().map(Vec::len), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_agrees(place, item, &found[index]);
            }
        }
        // A Lie algebra obeys Jacobi's identity. PDELie's figure is its rounding error over the 1e-12 guard.
        Value::Number(_) if place.starts_with("closed.closure.jacobi") => {
            assert!(found.as_f64().unwrap() < 1e-14, "{place}: {found}");
        }
        Value::Number(number) => {
            let difference = number.as_f64().unwrap() - found.as_f64().unwrap();
            assert!(difference.abs() < 1e-7, "{place}: {found}, not {expected}");
        }
        _ => assert_eq!(expected, found, "{place}"),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn span_and_closure_agree_with_pdelie() {
    let scratch = Scratch::new();
    let file = |name: &str| shared(&format!("expected/pdelie/{name}.json"));
    for name in ["closed", "open", "bent"] {
        let family = file(&format!("{name}.family"));
        let span = scratch.json(&["span", &file("closed.family"), &family]);
        let closure = scratch.json(&["closure", &family]);
        for (kind, found) in [("span", &span), ("closure", &closure)] {
            let place = format!("{name}.{kind}");
            assert_agrees(&place, &json::read(file(&place)).unwrap(), found);
        }
        if name == "closed" {
            assert!(span["principal_angles_radians"][4].as_f64().unwrap() < 1e-14);
            assert!(closure["closure"]["summary"].as_f64().unwrap() < 1e-14);
        }
    }
}
