//! Verdicts: true generators are valid, and nothing else is.

use liegauge::Array;
use liegauge::algebra::{Frame, Generator, Monomial, project};
use liegauge::claims::{self, CheckKind, Claim, Controls, Evidence, Status, Verdict};
use liegauge::discover;
use liegauge::equation::Equation;
use liegauge::generate::{MODELS, Recipe};
use liegauge::objects::{Dim, FieldBatch};
use liegauge::random::Random;

fn data(name: &str, noise: f64) -> (FieldBatch, Equation) {
    let mut recipe = Recipe::new(name).unwrap();
    (recipe.batch, recipe.noise) = (3, noise);
    (recipe.generate().unwrap(), recipe.equation().unwrap())
}

fn judge(field: &FieldBatch, equation: &Equation, generators: &[Generator]) -> Vec<Claim> {
    let evidence = Evidence {
        field,
        equation,
        generators,
        fitted: &[],
    };
    claims::judge(&[evidence], &Controls::default()).unwrap()
}

fn parse(equation: &Equation, text: &str) -> Vec<Generator> {
    Generator::parse_list(text, equation.variables(), &Default::default()).unwrap()
}

fn equation(text: &str) -> Equation {
    Equation::parse(text, &Default::default()).unwrap()
}

/// Near misses of `algebra`: two fixed ones, each weight 5% off, and `strays` seeded small terms.
fn false_generators(equation: &Equation, algebra: &[Generator], strays: usize) -> Vec<Generator> {
    let variables = equation.variables();
    let single = |term| Generator::from_terms(variables.clone(), [term]).unwrap();
    let mut all = parse(equation, "x*dx; (1 + 0.001*x)*dx");
    for generator in algebra {
        all.extend(
            generator
                .terms()
                .map(|term| generator.plus(0.05, &single(term))),
        );
    }
    let (count, mut random) = (variables.names().len(), Random::new(6));
    let monomials = Monomial::up_to(2, count);
    for _ in 0..strays {
        let term = (
            random.below(count),
            monomials[random.below(monomials.len())],
            1.0,
        );
        let size = libm::pow(10.0, random.uniform(-3.0, 0.0));
        all.push(algebra[random.below(algebra.len())].plus(size, &single(term)));
    }
    all.retain(|generator| project(generator, algebra).1 > 1e-9);
    all
}

/// Returns how many false generators were tried.
fn check_model(name: &str, noise: f64, strays: usize) -> usize {
    let (field, equation) = data(name, noise);
    let algebra = discover::algebra(&equation, 2).unwrap().generators;
    let mut wrong = false_generators(&equation, &algebra, strays);
    // Each costs twenty times as much beyond one space dimension.
    if equation.variables().axes().len() > 2 {
        wrong.truncate(5);
    }
    let claims = judge(&field, &equation, &[algebra.as_slice(), &wrong].concat());
    for (index, claim) in claims.iter().enumerate() {
        let expected = if index < algebra.len() {
            Verdict::Valid
        } else {
            Verdict::Rejected
        };
        let Claim {
            generator, reason, ..
        } = claim;
        assert_eq!(
            claim.verdict, expected,
            "{name} at noise {noise}: {generator}: {reason}"
        );
    }
    wrong.len()
}

#[test]
fn true_generators_are_valid_and_near_misses_rejected() {
    check_model("heat", 0.01, 2);
    check_model("burgers", 0.0, 2);
    check_model("schroedinger", 0.01, 0);
}

#[test]
#[ignore = "slow"]
fn the_same_on_every_model() {
    for noise in [0.0, 0.01] {
        let tried: usize = MODELS
            .iter()
            .map(|model| check_model(model.name, noise, 12))
            .sum();
        assert!(tried >= 200, "{tried}");
    }
}

fn with_samples(field: &FieldBatch, mut sample: impl FnMut(usize) -> f64) -> FieldBatch {
    let values = (0..field.values.data().len()).map(&mut sample).collect();
    let values = Array::new(field.values.shape(), values).unwrap();
    field.with_values(values, Default::default()).unwrap()
}

#[test]
fn data_that_show_nothing_validate_nothing() {
    let (field, burgers) = data("burgers", 0.0);
    let (noisy, _) = data("burgers", 0.01);
    let (samples, mut random) = (field.values.data(), Random::new(1));
    let len = samples.len() / 3;
    let mut single = Recipe::new("burgers").unwrap();
    single.batch = 1;
    let cases = [
        (
            with_samples(&field, |_| random.normal()),
            burgers.clone(),
            "mostly noise",
        ),
        (with_samples(&field, |_| 0.0), burgers.clone(), "constant"),
        (with_samples(&field, |_| 0.7), burgers.clone(), "constant"),
        (
            with_samples(&field, |_| f64::NAN),
            burgers.clone(),
            "missing",
        ),
        (field.clone(), equation("u_t = 0.1*u_xx"), "do not solve"),
        (
            field.clone(),
            equation("u_t + u*u_x = 0.2*u_xx"),
            "u_xx multiplied by 0.50",
        ),
        (
            noisy,
            equation("u_t + u*u_x = 0.05*u_xx"),
            "u_xx multiplied by",
        ),
        (
            single.generate().unwrap(),
            burgers.clone(),
            "1 distinct trajectory",
        ),
        (
            with_samples(&field, |i| samples[i % len]),
            burgers.clone(),
            "2 repeated",
        ),
        (
            with_samples(&field, |i| samples[i % len] + 0.01 * random.normal()),
            burgers,
            "2 repeated",
        ),
    ];
    for (field, equation, cause) in cases {
        for claim in judge(&field, &equation, &parse(&equation, "dx; dt")) {
            assert_eq!(
                claim.verdict,
                Verdict::Inconclusive,
                "{cause}: {}",
                claim.reason
            );
            assert!(claim.reason.contains(cause), "{cause}: {}", claim.reason);
        }
    }
}

#[test]
fn a_flow_must_move_the_data() {
    // Three logistic curves solve Fisher's equation, and are the same at every x.
    let (field, fisher) = data("fisher-kpp", 0.0);
    let (times, points) = (&field.coords[&Dim::Time], field.coords[&Dim::X].len());
    let flat = with_samples(&field, |i| {
        let (trajectory, time) = (i / points / times.len(), times[i / points % times.len()]);
        1.0 / (1.0 + (1 + trajectory) as f64 * libm::exp(-time))
    });
    let claims = judge(&flat, &fisher, &parse(&fisher, "dt; dx"));
    assert_eq!(claims[0].verdict, Verdict::Valid, "{}", claims[0].reason);
    assert!(
        claims[1].reason.contains("does not move"),
        "{}",
        claims[1].reason
    );
}

#[test]
fn a_fit_spends_its_trajectories_and_sets_the_tolerance() {
    let field = Recipe::new("heat").unwrap().generate().unwrap();
    let near = equation("u_t = 0.1001*u_xx");
    let generators = &parse(&near, "0.2*t*dx - x*u*du");
    let claim = |equation: &Equation, fitted| {
        let evidence = Evidence {
            field: &field,
            equation,
            generators,
            fitted,
        };
        claims::judge(&[evidence], &Controls::default())
            .unwrap()
            .remove(0)
    };
    let rejected = claim(&near, &[]);
    assert_eq!(rejected.verdict, Verdict::Rejected);
    assert!(
        project(
            &rejected.nearest.unwrap(),
            &parse(&near, "0.2002*t*dx - x*u*du")
        )
        .1 < 1e-10
    );
    let fitted = near.clone().fitted(0.003);
    assert_eq!(claim(&fitted, &[0, 1]).verdict, Verdict::Valid);
    let spent = claim(&fitted, &[0, 1, 4]);
    assert_eq!(spent.check(CheckKind::HeldOut).status, Status::Inconclusive);
    assert_eq!(spent.verdict, Verdict::Inconclusive);
    assert_eq!(
        claim(&near.fitted(0.3), &[0]).verdict,
        Verdict::Inconclusive
    );
}

#[test]
fn verdicts_ignore_units_and_origins() {
    let (field, burgers) = data("burgers", 0.01);
    let text = "dt; t*dx + du; t^2*dt + t*x*dx + (x - t*u)*du; x*dx; 2.1*t*dt + x*dx - u*du";
    let generators = parse(&burgers, text);
    let original = judge(&field, &burgers, &generators);
    // Each variable becomes factor * old + origin.
    for (factors, origins) in [
        ([1e3, 1e-3, 1.0], [0.0; 3]),
        ([1e-3, 1.0, 1e3], [0.0; 3]),
        ([1.0, 1e3, 1e-3], [0.0; 3]),
        ([1.0; 3], [1e3, -1e4, 300.0]),
    ] {
        let mut parts = field.clone().into_parts();
        let [times, places] = [Dim::Time, Dim::X].map(|dim| parts.coords.remove(&dim).unwrap());
        let mut lists = [times, places, parts.values.data().to_vec()];
        for ((list, factor), origin) in lists.iter_mut().zip(factors).zip(origins) {
            list.iter_mut()
                .for_each(|value| *value = factor * *value + origin);
        }
        let [times, places, values] = lists;
        parts.coords.extend([(Dim::Time, times), (Dim::X, places)]);
        parts.values.data_mut().copy_from_slice(&values);
        let [t, x, u] = factors;
        let (speed, nu) = (x / (t * u), 0.1 * x * x / t);
        let changed = equation(&format!(
            "u_t + {speed}*(u - {})*u_x = {nu}*u_xx",
            origins[2]
        ));
        let frame = Frame {
            centre: origins.into(),
            scale: factors.into(),
        }
        .inverse();
        let generators: Vec<_> = generators.iter().map(|g| g.in_frame(&frame)).collect();
        let claims = judge(&FieldBatch::new(parts).unwrap(), &changed, &generators);
        for (claim, original) in claims.iter().zip(&original) {
            assert_eq!(
                claim.verdict, original.verdict,
                "{factors:?}: {}",
                claim.reason
            );
            assert!((claim.curve[6] / original.curve[6] - 1.0).abs() < 1e-4);
        }
    }
    let verdicts: Vec<&str> = original.iter().map(|claim| claim.verdict.name()).collect();
    assert_eq!(
        verdicts,
        ["valid", "valid", "valid", "rejected", "rejected"]
    );
}

#[test]
fn a_shifted_or_rescaled_copy_counts_once() {
    let (field, equation) = data("heat", 0.0);
    let (samples, width) = (field.values.data(), field.values.shape()[2]);
    let (each, mut random) = (samples.len() / 3, Random::new(2));
    for noise in [0.0, 0.003] {
        let copies = with_samples(&field, |index| {
            let (copy, row) = (index / each, index % each / width);
            let sample = samples[row * width + (index + 11 * copy) % width];
            [1.0, -1.0, 3.0][copy] * sample + copy as f64 + noise * random.normal()
        });
        let claim = judge(&copies, &equation, &parse(&equation, "dx")).remove(0);
        assert_eq!(claim.verdict, Verdict::Inconclusive);
        assert!(claim.reason.contains("2 repeated"), "{}", claim.reason);
    }
}

#[test]
fn scattered_gaps_do_not_hide_that_a_flow_moves_the_data() {
    let (field, equation) = data("burgers", 0.0);
    let (mut parts, mut random) = (field.into_parts(), Random::new(1));
    let samples = parts.values.data().iter();
    parts.mask = Some(samples.map(|_| random.below(50) == 0).collect());
    let scaling = parse(&equation, "2*t*dt + x*dx - u*du");
    let claim = judge(&FieldBatch::new(parts).unwrap(), &equation, &scaling).remove(0);
    assert_eq!(claim.verdict, Verdict::Valid, "{}", claim.reason);
}
