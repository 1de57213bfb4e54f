//! PDELie's shifted fields and reports, and the sweep on public data.

use liegauge::json::{self, Value};
use liegauge::objects::{Canonical, FieldBatch, VerificationReport};

use crate::shared;
use crate::support::Scratch;

fn expected(name: &str) -> String {
    shared(&format!("expected/pdelie/{name}.json"))
}

#[test]
#[ignore = "needs ../shared"]
fn shifts_agree_with_pdelie() {
    let rough = [4, 30, 37, 45, 64].map(|len| format!("rough-{len}"));
    for name in rough.iter().map(String::as_str).chain(["heat", "burgers"]) {
        let (input, map) = (expected(&format!("{name}.field")), expected("shift.map"));
        let ours = Scratch::new().json(&["apply", &input, "--map", &map]);
        let ours = FieldBatch::from_dict(&ours).unwrap();
        let theirs = FieldBatch::read(expected(&format!("{name}.shifted"))).unwrap();
        let mut pairs = ours.values.data().iter().zip(theirs.values.data());
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-12), "{name}");
        let mut rest = ours.into_parts();
        rest.values = theirs.values.clone();
        assert_eq!(rest, *theirs);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn reports_agree_with_pdelie() {
    for (name, pde) in [
        ("heat", "u_t = nu*u_xx"),
        ("burgers", "u_t + u*u_x = nu*u_xx"),
    ] {
        let (input, family) = (expected(&format!("{name}.field")), expected("translation"));
        let options = [
            "--pde",
            pde,
            "--generator",
            &family,
            "--backend",
            "spectral_fd",
        ];
        let result = Scratch::new().json(&[&["verify", &input], &options[..]].concat());
        let ours = VerificationReport::from_dict(&result["reports"][0]).unwrap();
        let theirs = VerificationReport::read(expected(&format!("{name}.report"))).unwrap();
        assert_eq!(ours.classification, theirs.classification);
        assert_eq!(ours.epsilon_values, theirs.epsilon_values);
        for (a, b) in ours.error_curve.iter().zip(&theirs.error_curve) {
            assert!((a / b - 1.0).abs() < 1e-4, "{name}: {a} is not {b}");
        }
        assert_eq!(result["claims"][0]["verdict"], "valid");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_sweep_parts_true_from_false_on_public_data() {
    for (file, algebra, pde) in [
        ("burgers", "burgers", "u_t + u*u_x = 0.1*u_xx"),
        ("kdv", "kdv", "u_t + 6*u*u_x + u_xxx = 0"),
        (
            "kuramoto_sivishinky",
            "kuramoto-sivashinsky",
            "u_t + u*u_x + u_xx + u_xxxx = 0",
        ),
    ] {
        let file = shared(&format!("data/pysindy/{file}.mat"));
        let family = shared(&format!("expected/algebras/{algebra}.json"));
        let generators = ["--generator", "x*dx", "--generator", &family];
        let args = [&["verify", &file, "--pde", pde, "--json"], &generators[..]].concat();
        let result: Value = json::parse(&Scratch::new().expect(1, &args).stdout).unwrap();
        for (index, report) in result["reports"].as_array().unwrap().iter().enumerate() {
            let curve = VerificationReport::from_dict(report)
                .unwrap()
                .into_parts()
                .error_curve;
            let verdict = &result["claims"][index]["verdict"];
            if index == 0 {
                assert!(curve[6] > 1e-3 && verdict == "rejected");
            } else {
                assert!(curve.iter().all(|&error| error < 1e-5), "{file}: {curve:?}");
                assert_eq!(verdict, "inconclusive");
            }
        }
    }
}
