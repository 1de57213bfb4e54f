//! `InvariantApplier`, augmentation and the `apply` command.

use std::f64::consts::TAU;

use libm::{exp, sin};
use liegauge::Array;
use liegauge::algebra::Generator;
use liegauge::derivatives::Scheme;
use liegauge::equation::Variables;
use liegauge::generate::Recipe;
use liegauge::json::{ToJson, Value};
use liegauge::objects::{Canonical, Dim, FieldBatch, FieldParts, InvariantMapSpec};
use liegauge::residual::{EquationResidual, ResidualEvaluator, equation_for};
use liegauge::transform::{Augmentation, InvariantApplier};

use crate::support::Scratch;

/// `u` on 21 times in [0, 1] and one period of x from `origin`, in 48 steps of either sign.
fn sampled(origin: f64, direction: f64, u: impl Fn(f64, f64) -> f64) -> FieldBatch {
    let times: Vec<f64> = (0..21).map(|i| f64::from(i) / 20.0).collect();
    let places: Vec<f64> = (0..48)
        .map(|i| direction * f64::from(i) * TAU / 48.0)
        .collect();
    let values = times
        .iter()
        .flat_map(|&t| places.iter().map(move |&x| (t, x)));
    let values = Array::new([21, 48, 1], values.map(|(t, x)| u(t, x)).collect()).unwrap();
    let coords = [
        (Dim::Time, times),
        (Dim::X, places.iter().map(|x| origin + x).collect()),
    ];
    let dims = vec![Dim::Time, Dim::X, Dim::Var];
    let mut parts = FieldParts::new(values, dims, coords.into(), vec!["u".into()]);
    parts.set_boundary(Dim::X, "periodic");
    FieldBatch::new(parts).unwrap()
}

fn wave(t: f64, x: f64) -> f64 {
    exp(-t) * sin(x + 0.3)
}

fn generator(text: &str) -> Generator {
    Generator::parse(text, &Variables::new(&["t", "x"], &["u"]).unwrap()).unwrap()
}

fn flowed(field: &FieldBatch, text: &str, epsilon: f64) -> FieldBatch {
    let applier = InvariantApplier::from_generator(&generator(text), epsilon).unwrap();
    applier.apply(field).unwrap()
}

#[track_caller]
fn assert_close(actual: &FieldBatch, expected: &FieldBatch, tolerance: f64) {
    for (a, e) in actual.values.data().iter().zip(expected.values.data()) {
        assert!(
            (a - e).abs() <= tolerance || (a.is_nan() && e.is_nan()),
            "{a} is not {e}"
        );
    }
}

#[test]
fn flows_match_closed_forms_on_either_direction_and_any_origin() {
    for (origin, direction) in [(0.0, 1.0), (0.0, -1.0), (1048576.0, 1.0)] {
        let field = sampled(origin, direction, wave);
        let check = |text: &str, epsilon, periodic, image: &dyn Fn(f64, f64) -> f64| {
            let actual = flowed(&field, text, epsilon);
            let tolerance = if origin == 0.0 { 1e-11 } else { 1e-9 };
            assert_close(&actual, &sampled(origin, direction, image), tolerance);
            assert_eq!(actual.is_periodic(Dim::X), periodic, "{text}");
        };
        check("2*dx", 7.0, true, &|t, x| wave(t, x - 14.0));
        check("t*dx + du", 0.4, true, &|t, x| wave(t, x - 0.4 * t) + 0.4);
        check("dt", 0.125, true, &|t, x| {
            if t < 0.125 {
                f64::NAN
            } else {
                wave(t - 0.125, x)
            }
        });
        check(&format!("(x - {origin})*dx"), -0.3, false, &|t, x| {
            wave(t, x * exp(0.3))
        });
        let heat_boost = |t: f64, x: f64| wave(t, x - 0.2 * t) * exp(0.02 * t - 0.2 * x);
        check(
            &format!("t*dx - (x - {origin})*u*du"),
            0.2,
            false,
            &heat_boost,
        );
    }
}

#[test]
fn a_shift_loses_only_the_neighbours_of_a_masked_sample() {
    let mut parts = sampled(0.0, 1.0, wave).into_parts();
    parts.mask = Some((0..21 * 48).map(|place| place == 100).collect());
    parts.values.data_mut()[100] = 1e9;
    let shifted = flowed(&FieldBatch::new(parts).unwrap(), "dx", 0.37);
    assert_eq!(shifted.missing_count(), 10);
    let expected = sampled(0.0, 1.0, |t, x| wave(t, x - 0.37));
    let mut pairs = shifted.values.data().iter().zip(expected.values.data());
    assert!(pairs.all(|(a, e)| a.is_nan() || (a - e).abs() < 1e-11));
}

#[test]
fn the_log_entry_replays_to_the_same_bits() {
    let field = sampled(0.0, 1.0, wave);
    let moved = flowed(&field, "t*dt/3 + u*dx/7", 0.1);
    let mut entry = moved.preprocess_log[0].clone();
    assert_eq!(entry["operation"], "invariant_apply");
    entry.insert("schema_version".into(), "0.1".into());
    let spec = InvariantMapSpec::from_dict(&Value::Object(entry)).unwrap();
    let replayed = InvariantApplier::new(spec).unwrap().apply(&field).unwrap();
    assert_eq!(replayed.to_json(), moved.to_json());
}

#[test]
fn augmented_copies_are_logged_solutions() {
    let mut recipe = Recipe::new("burgers").unwrap();
    (recipe.batch, recipe.times, recipe.points) = (2, 41, 128);
    let field = recipe.generate().unwrap();
    let family = ["dx", "t*dx + du", "2*t*dt + x*dx - u*du"].map(generator);
    let settings = Augmentation {
        copies: 2,
        ..Default::default()
    };
    let set = settings.apply(&field, &family).unwrap();
    assert_eq!(set.batch_len(), 6);
    assert!(set.values.data().starts_with(field.values.data()));
    assert!(!set.is_periodic(Dim::X));
    let other = Augmentation {
        seed: 1,
        ..settings
    }
    .apply(&field, &family)
    .unwrap();
    assert_ne!(other.preprocess_log, set.preprocess_log);

    let equation = equation_for(&set, None, &Default::default()).unwrap();
    let evaluator = EquationResidual::new(equation, Scheme::WEAK);
    let plan = evaluator.plan(&set).unwrap();
    let elements = set.preprocess_log.last().unwrap()["elements"]
        .as_array()
        .unwrap();
    assert_eq!(elements.len(), 4);
    for element in elements {
        let index = |key: &str| element[key].as_u64().unwrap() as usize;
        let copy = set.trajectory(index("trajectory")).unwrap();
        assert!(plan.balance(&copy).unwrap().unwrap().relative() < 1e-5);
        let again = flowed(&field, element["generator"].as_str().unwrap(), 1.0);
        let again = again.trajectory(index("source")).unwrap();
        let mut pairs = copy.planes[0].iter().zip(again.planes[0].iter());
        assert!(pairs.all(|(a, b)| a.to_bits() == b.to_bits()));
    }
}

#[test]
fn apply_says_what_is_wrong() {
    let scratch = Scratch::new();
    scratch.write("u.json", sampled(0.0, 1.0, wave).to_json());
    let spec = InvariantApplier::from_generator(&generator("dx"), 1.0).unwrap();
    scratch.write(
        "map.json",
        spec.spec().to_json().replace("polynomial_flow", "warp"),
    );
    for (args, cause) in [
        (
            &["--generator", "dt", "--epsilon", "5"][..],
            "no sample is left",
        ),
        (
            &["--generator", "dx; du", "--epsilon", "1"],
            "give one, or --augment",
        ),
        (
            &["--generator", "dy", "--epsilon", "1"],
            "dy is not a variable",
        ),
        (&["--generator", "dx", "--epsilon", "nan"], "finite"),
        (&["--generator", "dx"], "--epsilon"),
        (&["--generator", "absent.json", "--epsilon", "1"], "IOError"),
        (
            &["--generator", "dx", "--augment", "99999999999"],
            "at most",
        ),
        (&["--map", "map.json"], "construction_method"),
    ] {
        let message = scratch.refused(&[&["apply", "u.json"], args].concat());
        assert!(message.contains(cause), "{message}");
    }
}
