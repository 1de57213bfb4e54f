//! Verification reports and the `verify` command.

use liegauge::algebra::Generator;
use liegauge::derivatives::Scheme;
use liegauge::equation::{Equation, Variables};
use liegauge::generate::Recipe;
use liegauge::json::ToJson;
use liegauge::objects::*;
use liegauge::residual::{EquationResidual, ResidualEvaluator};
use liegauge::{Result, discover, verify};

use crate::sampled::{circle, interval, masked, sample};
use crate::support::Scratch;

fn small(name: &str) -> Recipe {
    let mut recipe = Recipe::new(name).unwrap();
    recipe.batch = 3;
    recipe
}

fn reports(recipe: &Recipe, text: &str) -> Vec<VerificationReport> {
    let equation = recipe.equation().unwrap();
    let generators = Generator::parse_list(text, equation.variables(), &Default::default());
    let evaluator = EquationResidual::new(equation, Scheme::WEAK);
    verify::reports(
        &recipe.generate().unwrap(),
        &evaluator,
        &generators.unwrap(),
    )
    .unwrap()
}

#[test]
fn true_symmetries_are_exact() {
    for name in ["heat", "burgers", "shallow-water"] {
        let recipe = small(name);
        let equation = recipe.equation().unwrap();
        let algebra = discover::algebra(&equation, 2).unwrap();
        let evaluator = EquationResidual::new(equation, Scheme::WEAK);
        let field = recipe.generate().unwrap();
        for report in verify::reports(&field, &evaluator, &algebra.generators).unwrap() {
            assert_eq!(
                report.classification,
                Classification::Exact,
                "{name}: {report:?}"
            );
        }
    }
}

/// u = -x²/2 stays as it is under x ∂x + 2u ∂u, and becomes e^ε u under u ∂u.
struct Curvature;

impl ResidualEvaluator for Curvature {
    fn evaluate(&self, field: &FieldBatch, _: Option<&DerivativeBatch>) -> Result<ResidualBatch> {
        let pairs = field.values.data().iter().zip(&field.coords[&Dim::X]);
        let values = pairs.map(|(u, x)| u + x * x / 2.0).collect();
        ResidualBatch::new(ResidualParts {
            residual: liegauge::Array::new(field.values.shape(), values)?,
            definition_type: DefinitionType::Operator,
            normalization: "none".into(),
            diagnostics: Default::default(),
        })
    }
}

#[test]
fn a_users_evaluator_gives_the_contracts_error() {
    let places: Vec<f64> = (0..50).map(|i| 1.0 + f64::from(i) / 49.0).collect();
    let values = liegauge::Array::new([50, 1], places.iter().map(|x| -x * x / 2.0).collect());
    let (dims, coords) = (vec![Dim::X, Dim::Var], [(Dim::X, places)].into());
    let field = FieldParts::new(values.unwrap(), dims, coords, vec!["u".into()]);
    let variables = Variables::new(&["x"], &["u"]).unwrap();
    let text = "x*dx + 2*u*du; 7*u*du; x*dx";
    let generators = Generator::parse_list(text, &variables, &Default::default()).unwrap();
    let found = verify::reports(&FieldBatch::new(field).unwrap(), &Curvature, &generators).unwrap();
    assert_eq!(found[0].classification, Classification::Exact);
    for (step, epsilon) in verify::EPSILONS.into_iter().enumerate() {
        // The last flow loses points, which leave ‖u‖ too.
        for (report, expected) in found[1..].iter().zip([epsilon, -2.0 * epsilon]) {
            assert!((report.error_curve[step] / libm::expm1(expected).abs() - 1.0).abs() < 1e-9);
        }
    }
}

/// The errors of `dx` for `u_t = u`, whose residual on still data is `-u`.
fn shift_errors(field: &FieldBatch, epsilons: &[f64]) -> Vec<f64> {
    let equation =
        Equation::parse_over("u_t = u", &field.variables().unwrap(), &Default::default());
    let equation = equation.unwrap();
    let subject = verify::Subject {
        field,
        generators: &[Generator::parse("dx", equation.variables()).unwrap()],
        evaluator: &EquationResidual::new(equation, Scheme::of(Backend::Finite)),
        left_out: &[],
    };
    let reports = verify::pooled_reports(&[subject], epsilons).unwrap();
    reports[0].error_curve.clone()
}

#[test]
fn a_shifted_sine_changes_by_its_chord_for_any_number_of_steps() {
    let axes = [(Dim::Time, interval(3, 0.0, 1.0)), (Dim::X, circle(4096))];
    let field = sample(&axes, |point| [libm::sin(point[1])]);
    // Forty filters of this length are too many for a sweep to keep.
    for steps in [7, 40] {
        let epsilons = Vec::from_iter((1..=steps).map(|step| 0.1 * f64::from(step)));
        for (error, epsilon) in shift_errors(&field, &epsilons).iter().zip(epsilons) {
            assert!((error - 2.0 * libm::sin(epsilon / 2.0)).abs() < 1e-12);
        }
    }
    // Data with a gap are interpolated, so a step that no filter could take only loses samples.
    let errors = shift_errors(&masked(&field, |i| i == 5), &[1.0, 2.0, 3.0, 4.0, 1e308]);
    assert!(errors[3].is_finite() && errors[4].is_nan());
}

#[test]
fn a_sweep_that_compares_nothing_has_failed() {
    let mut recipe = small("heat");
    recipe.duration = 0.05;
    let report = &reports(&recipe, "dt")[0];
    assert!(report.error_curve[0] < 1e-9 && report.error_curve[6].is_nan());
    assert_eq!(report.classification, Classification::Failed);
    assert_eq!(report.diagnostics["compared_share"][6], 0.0);
    assert!(report.diagnostics.contains_key("note"));
}

#[test]
fn gaps_and_edges_cost_windows_but_not_accuracy() {
    let mut recipe = small("burgers");
    (recipe.bounded, recipe.missing) = (true, 0.1);
    let [boost, stretch] = &reports(&recipe, "t*dx + du; x*dx")[..] else {
        unreachable!()
    };
    let share = boost.diagnostics["compared_share"][6].as_f64().unwrap();
    assert!(share > 0.05 && share < 0.9, "{share}");
    assert!(boost.error_curve[6] < 1e-7 && stretch.error_curve[6] > 1e-3);
}

#[test]
fn the_command_pools_files_and_exits_1_on_a_rejection() {
    let scratch = Scratch::new();
    for (file, nu, seed) in [("a.json", 0.1, 0), ("b.json", 0.2, 1)] {
        let mut recipe = small("heat");
        (recipe.batch, recipe.seed, recipe.times, recipe.points) = (2, seed, 41, 64);
        recipe.parameters.insert("nu".into(), nu);
        scratch.write(file, recipe.generate().unwrap().to_json());
    }
    let command = ["verify", "a.json", "b.json", "--generator"];
    let with = |more: &[&'static str]| [&command, more].concat();
    let result = scratch.json(&with(&["2*nu*t*dx - x*u*du"]));
    assert_eq!(
        result["reports"][0]["diagnostics"]["heldout_initial_conditions"],
        4
    );
    let claim = &result["claims"][0];
    assert_eq!(claim["verdict"], "valid");
    assert_eq!(claim["checks"][3]["figures"]["across_parameters"], true);

    let text = scratch.expect(1, &with(&["0.2*t*dx - x*u*du"])).stdout;
    let text = String::from_utf8(text).unwrap();
    assert!(
        text.contains("at nu = 0.2") && text.contains("nearest symmetry"),
        "{text}"
    );
    let by_threads = ["1", "5"].map(|n| scratch.ok(&with(&["dt; dx", "--json", "--threads", n])));
    assert_eq!(by_threads[0], by_threads[1]);
    assert!(
        scratch
            .refused(&with(&["dx", "--epsilons", "1,2,3"]))
            .contains("at least 5")
    );
}
