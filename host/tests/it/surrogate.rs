//! Equations fitted to data, against the equations that made the data.

use std::f64::consts::TAU;

use liegauge::Array;
use liegauge::generate::Recipe;
use liegauge::json::ToJson;
use liegauge::objects::{Dim, FieldBatch, FieldParts};
use liegauge::random::Random;
use liegauge::surrogate::{self, Fitted, Refusal, Split};

use crate::support::Scratch;

fn generated(name: &str, change: impl FnOnce(&mut Recipe)) -> FieldBatch {
    let mut recipe = Recipe::new(name).unwrap();
    recipe.batch = 1;
    change(&mut recipe);
    recipe.generate().unwrap()
}

/// `u(t, x)` for 0 ≤ t ≤ 1 and 0 ≤ x < 2π.
fn formula(mut u: impl FnMut(f64, f64) -> f64) -> FieldBatch {
    let t = Vec::from_iter((0..=80).map(|i| f64::from(i) / 80.0));
    let x = Vec::from_iter((0..96).map(|i| TAU * f64::from(i) / 96.0));
    let values = t
        .iter()
        .flat_map(|&t| x.iter().map(move |&x| (t, x)))
        .map(|(t, x)| u(t, x));
    let values = Array::new(vec![t.len(), x.len(), 1], values.collect()).unwrap();
    let (dims, coords) = (
        vec![Dim::Time, Dim::X, Dim::Var],
        [(Dim::Time, t), (Dim::X, x)],
    );
    FieldBatch::new(FieldParts::new(
        values,
        dims,
        coords.into(),
        vec!["u".into()],
    ))
    .unwrap()
}

fn outcome(field: FieldBatch) -> Result<Fitted, Refusal> {
    surrogate::fit(&[field], 0).unwrap().outcome
}

/// The fit has just these terms, each within its own uncertainty, which is under `most`.
#[track_caller]
fn assert_fits(field: FieldBatch, expected: &[(&str, f64)], most: f64) {
    let fitted = outcome(field).unwrap();
    assert_eq!(fitted.terms.len(), expected.len(), "{}", fitted.equation);
    for &(name, value) in expected {
        let term = fitted
            .terms
            .iter()
            .find(|term| format!("{}: {}", term.target, term.label) == name);
        let term = term.unwrap_or_else(|| panic!("{} lacks {name}", fitted.equation));
        assert!(
            (term.coefficient - value).abs() <= term.uncertainty,
            "{term:?}"
        );
        assert!(term.uncertainty <= most * value.abs(), "{term:?}");
    }
}

const BURGERS: &[(&str, f64)] = &[("u_t: u*u_x", -1.0), ("u_t: u_xx", 0.1)];

#[test]
fn finds_the_terms_with_honest_uncertainties() {
    let cases: [(&str, &[(&str, f64)]); 4] = [
        ("burgers", BURGERS),
        (
            "potential-burgers",
            &[("u_t: u_xx", 1.0), ("u_t: u_x^2", 1.0)],
        ),
        (
            "variable-burgers",
            &[BURGERS[0], BURGERS[1], ("u_t: t*u_xx", 0.1)],
        ),
        (
            "shallow-water",
            &[
                ("h_t: v*h_x", -1.0),
                ("h_t: h*v_x", -1.0),
                ("v_t: v*v_x", -1.0),
                ("v_t: h_x", -1.0),
            ],
        ),
    ];
    for (name, terms) in cases {
        for (noise, most) in [(0.0, 1e-5), (0.01, 0.1)] {
            assert_fits(generated(name, |recipe| recipe.noise = noise), terms, most);
        }
    }
}

#[test]
fn finds_a_damped_second_order_equation() {
    let mode = |k: f64, t: f64, x: f64| {
        libm::cos((k * k * 9.0 - 0.25).sqrt() * t + k) * libm::sin(k * x + k * k) / k
    };
    let field =
        formula(|t, x| libm::exp(-0.5 * t) * (1..=5).map(|k| mode(k.into(), t, x)).sum::<f64>());
    assert_fits(field, &[("u_tt: u_t", -1.0), ("u_tt: u_xx", 9.0)], 1e-4);
}

#[test]
fn fits_bounded_data_with_gaps() {
    let field = generated("burgers", |recipe| {
        (recipe.bounded, recipe.missing) = (true, 0.2)
    });
    assert_fits(field, BURGERS, 1e-5);
    let (mut parts, mut random) = (
        generated("burgers", |recipe| recipe.noise = 0.01).into_parts(),
        Random::new(1),
    );
    parts.mask = Some(
        parts
            .values
            .data()
            .iter()
            .map(|_| random.below(20) == 0)
            .collect(),
    );
    assert_fits(FieldBatch::new(parts).unwrap(), BURGERS, 0.02);
}

#[test]
fn does_not_follow_units_or_origins() {
    for (t, x, u) in [(1e3, 1e-3, 1e3), (1e-3, -1e3, 1e-3)] {
        let mut parts = generated("burgers", |recipe| recipe.noise = 0.01).into_parts();
        parts
            .values
            .data_mut()
            .iter_mut()
            .for_each(|value| *value *= u);
        for (dim, unit) in [(Dim::Time, t), (Dim::X, x)] {
            parts
                .coords
                .get_mut(&dim)
                .unwrap()
                .iter_mut()
                .for_each(|value| *value = unit * (*value + 1e4));
        }
        let terms = [("u_t: u*u_x", -x / t / u), ("u_t: u_xx", 0.1 * x * x / t)];
        assert_fits(FieldBatch::new(parts).unwrap(), &terms, 0.02);
    }
}

#[test]
fn the_text_keeps_the_digits_of_terms_that_cancel() {
    let mut parts = generated("burgers", |recipe| recipe.noise = 0.01).into_parts();
    parts.values.data_mut().iter_mut().for_each(|u| *u += 1e4);
    let text = outcome(FieldBatch::new(parts).unwrap())
        .unwrap()
        .equation
        .to_string();
    let words: Vec<&str> = text.split([' ', '*']).collect();
    let ["u_t", "=", drift, "u_x", "-", steepening, "u", "u_x", ..] = words[..] else {
        panic!("{text}")
    };
    let origin = drift.parse::<f64>().unwrap() / steepening.parse::<f64>().unwrap();
    assert!((origin - 1e4).abs() < 5e-3, "{text}");
}

#[test]
fn says_why_nothing_fits() {
    let refusal = |field| outcome(field).unwrap_err();
    let mut random = Random::new(2);
    assert_eq!(
        refusal(formula(|_, _| random.normal())),
        Refusal::Noise("u".into())
    );
    assert_eq!(refusal(formula(|_, _| 1.3)), Refusal::Constant("u".into()));
    assert_eq!(refusal(formula(|t, _| libm::exp(-t))), Refusal::Flat("x"));
    assert_eq!(refusal(formula(|_, _| f64::NAN)), Refusal::Missing);

    let waves: Vec<[f64; 3]> = (0..40)
        .map(|_| [8.0, 3.0, 9.0].map(|size| size * random.normal()))
        .collect();
    let smooth = formula(|t, x| {
        waves
            .iter()
            .map(|[a, b, c]| libm::sin(a * t + b * x + c))
            .sum()
    });
    assert_eq!(refusal(smooth), Refusal::Unexplained);

    let decaying = formula(|t, x| 1.0 + libm::exp(-0.4 * t) * libm::sin(2.0 * x));
    let standing = formula(|t, x| libm::cos(6.0 * t) * libm::sin(2.0 * x));
    let travelling = formula(|t, x| libm::tanh(2.0 * (x - 2.0 - 2.0 * t)));
    for field in [decaying, standing, travelling] {
        let why = refusal(field);
        assert!(why.to_string().contains("travelling wave"), "{why}");
    }
}

#[test]
fn never_sees_the_samples_that_it_holds_out() {
    for batch in [1, 4] {
        let field = generated("heat", |recipe| recipe.batch = batch);
        let before = surrogate::fit(std::slice::from_ref(&field), 0).unwrap();
        let expected = match batch {
            1 => Split::Samples { axis: 0, at: 76 },
            _ => Split::Trajectories(vec![vec![0]]),
        };
        assert_eq!(before.split, expected);
        let mut parts = field.into_parts();
        parts.values.data_mut()[128 * if batch == 1 { 76 } else { 101 }..].fill(7.0);
        assert_eq!(
            outcome(FieldBatch::new(parts).unwrap()).unwrap().terms,
            before.outcome.unwrap().terms
        );
    }
}

#[test]
fn discover_validates_only_on_three_unseen_trajectories() {
    let scratch = Scratch::new();
    let verdicts = |files: &[&str]| {
        let found = scratch.json(&[&["discover"], files].concat());
        assert_eq!(
            found["claims"].as_array().unwrap().len(),
            2,
            "{}",
            found["equation"]
        );
        [0, 1].map(|index| {
            found["claims"][index]["verdict"]
                .as_str()
                .unwrap()
                .to_owned()
        })
    };
    for (seed, name) in ["a.json", "b.json"].into_iter().enumerate() {
        let field = generated("fisher-kpp", |recipe| {
            (recipe.batch, recipe.seed) = (2, seed as u64)
        });
        field.write(scratch.path(name)).unwrap();
    }
    assert_eq!(verdicts(&["a.json", "b.json"]), ["valid"; 2]);
    assert_eq!(verdicts(&["a.json"]), ["inconclusive"; 2]);
    assert_eq!(
        verdicts(&["a.json", "a.json", "a.json"]),
        ["inconclusive"; 2]
    );

    scratch.ok(&[
        "generate",
        "fisher-kpp",
        "--batch",
        "1",
        "--param",
        "r=2",
        "-o",
        "c.json",
    ]);
    assert!(
        scratch
            .refused(&["discover", "a.json", "c.json"])
            .contains("parameter_tags")
    );

    formula(|_, _| 1.0)
        .write(scratch.path("flat.json"))
        .unwrap();
    let found = scratch.json(&["discover", "flat.json"]);
    assert!(found["equation"].is_null() && found["claims"][0].is_null());
    assert!(
        found["surrogate"]["refusal"]
            .as_str()
            .unwrap()
            .contains("constant")
    );
}

#[test]
fn refuses_to_differentiate_a_source_away() {
    // Both solve u_t = 0.1 u_xx + f(x), which lacks the symmetry dx.
    let mode = |k: f64, t: f64, x: f64| libm::exp(-0.1 * k * k * t) * libm::sin(k * x + k * k) / k;
    let steady: [fn(f64) -> f64; 2] = [|x| libm::exp(libm::sin(x)), |x| libm::cos(2.0 * x)];
    for steady in steady {
        let field = formula(|t, x| steady(x) + (1..=7).map(|k| mode(k.into(), t, x)).sum::<f64>());
        let found = outcome(field);
        assert!(matches!(found, Err(Refusal::Source(_))), "{found:?}");
    }
}

#[test]
fn names_a_field_that_is_too_large() {
    let field = formula(|t, x| 1e70 * libm::sin(x - t));
    assert_eq!(outcome(field).unwrap_err(), Refusal::Huge("u".into()));
}
