use libm::{cos, exp, sin};
use liegauge::derivatives::{Scheme, derive};
use liegauge::equation::{Equation, Parameters};
use liegauge::json::as_number;
use liegauge::kernel::grid::{Axis, Grid};
use liegauge::objects::Dim::{Time, X, Y, Z};
use liegauge::objects::{
    Backend, DefinitionType, DerivativeBatch, FieldBatch, ResidualBatch, ResidualParts,
};
use liegauge::random::Random;
use liegauge::residual::{EquationResidual, ResidualEvaluator, equation_for};
use liegauge::{Array, ErrorKind, Result};

use crate::sampled::{bits, circle, interval, masked, sample};

const BURGERS: &str = "u_t + u*u_x = 0.5*u_xx";

/// The Cole-Hopf transform of a heat solution.
fn burgers() -> FieldBatch {
    sample(&[(Time, interval(60, 0.0, 1.0)), (X, circle(96))], |p| {
        let decay = exp(-0.5 * p[0]);
        [decay * sin(p[1]) / (2.0 + decay * cos(p[1]))]
    })
}

fn evaluator(text: &str, scheme: Scheme) -> EquationResidual {
    EquationResidual::new(Equation::parse(text, &Parameters::new()).unwrap(), scheme)
}

fn figure(batch: &ResidualBatch, key: &str) -> f64 {
    as_number(&batch.diagnostics[key]).unwrap()
}

fn relative(field: &FieldBatch, text: &str, scheme: Scheme) -> f64 {
    let batch = evaluator(text, scheme).evaluate(field, None).unwrap();
    batch.validate_against(field).unwrap();
    figure(&batch, "relative_residual")
}

#[test]
fn a_solution_has_a_small_residual_on_every_backend() {
    let field = burgers();
    assert!(relative(&field, BURGERS, Scheme::default()) < 1e-4);
    assert!(relative(&field, BURGERS, Scheme::of(Backend::Finite)) < 1e-2);
    assert!(relative(&field, BURGERS, Scheme::WEAK) < 1e-8);
}

#[test]
fn the_relative_residual_is_against_the_sum_of_the_terms() {
    let field = sample(&[(Time, interval(30, 0.0, 1.0)), (X, circle(48))], |p| {
        [exp(-p[0]) * sin(p[1])]
    });
    for scheme in [
        Scheme::WEAK,
        Scheme {
            backend: None,
            accuracy: Some(8),
        },
    ] {
        assert!((relative(&field, "u_t = 2*u_xx", scheme) - 1.0 / 3.0).abs() < 1e-8);
    }
}

#[test]
fn the_weak_form_averages_noise_away() {
    let (mut parts, mut random) = (burgers().into_parts(), Random::new(1));
    parts
        .values
        .data_mut()
        .iter_mut()
        .for_each(|u| *u += 3e-3 * random.normal());
    let field = FieldBatch::new(parts).unwrap();
    assert!(relative(&field, BURGERS, Scheme::default()) > 0.5);
    assert!(relative(&field, BURGERS, Scheme::WEAK) < 0.1);
}

#[test]
fn windows_do_not_average_a_fast_wave_away() {
    let mut random = Random::new(3);
    let axes = [(Time, interval(700, 0.0, 4.0)), (X, circle(800))];
    let mut parts = sample(&axes, |p| [5.0 + sin(50.0 * (p[1] - p[0]))]).into_parts();
    parts
        .values
        .data_mut()
        .iter_mut()
        .for_each(|u| *u += 0.01 * random.normal());
    let field = FieldBatch::new(parts).unwrap();
    assert!(relative(&field, "u_t + u_x = 0", Scheme::WEAK) < 0.01);
}

#[test]
fn systems_and_variable_coefficients_work_in_three_dimensions() {
    let axes = [
        (Time, interval(16, 1.0, 1.5)),
        (X, interval(16, 1.0, 2.0)),
        (Y, circle(16)),
        (Z, interval(17, 0.0, 1.0)),
    ];
    let field = sample(&axes, |p| {
        [p[0] * p[0] * p[1] * p[3], sin(p[2] - p[0]) * exp(p[1])]
    });
    // The equation names v first, and the data u.
    let text = "v_t + v_y = 0; t*u_t = 2*x*u_x; u_xz = t^2 + z - z; v_x = sin(y - t)*exp(x)";
    for scheme in [
        Scheme::WEAK,
        Scheme {
            backend: None,
            accuracy: Some(8),
        },
    ] {
        let batch = evaluator(text, scheme).evaluate(&field, None).unwrap();
        assert_eq!(batch.residual.shape()[4], 4);
        assert!(
            figure(&batch, "relative_residual") < 1e-6,
            "{:?}",
            batch.diagnostics
        );
        assert_eq!(figure(&batch, "valid_share"), 1.0);
    }
}

#[test]
fn the_type_tells_where_a_residual_comes_from() {
    let field = burgers();
    let kind =
        |evaluator: EquationResidual| evaluator.evaluate(&field, None).unwrap().definition_type;
    assert_eq!(
        kind(evaluator(BURGERS, Scheme::default())),
        DefinitionType::Analytic
    );
    assert_eq!(kind(evaluator(BURGERS, Scheme::WEAK)), DefinitionType::Weak);
    let fitted = Equation::parse(BURGERS, &Parameters::new())
        .unwrap()
        .fitted(1e-3);
    assert_eq!(
        kind(EquationResidual::new(fitted, Scheme::WEAK)),
        DefinitionType::Surrogate
    );
}

#[test]
fn given_derivatives_are_the_ones_used() {
    let (field, finite) = (burgers(), Scheme::of(Backend::Finite));
    let with = |names: &[&str], scheme| {
        evaluator(BURGERS, Scheme::default())
            .evaluate(&field, Some(&derive(&field, names, scheme).unwrap()))
    };
    let given = with(&["u_xx", "u_t", "u_x"], finite).unwrap();
    let own = evaluator(BURGERS, finite).evaluate(&field, None).unwrap();
    assert_eq!(bits(given.residual.data()), bits(own.residual.data()));
    assert!(
        with(&["u_t", "u_x"], finite)
            .unwrap_err()
            .message()
            .contains("u_xx")
    );
    assert_eq!(
        with(&["u_xx", "u_t", "u_x"], Scheme::WEAK)
            .unwrap_err()
            .kind(),
        ErrorKind::Scope
    );
}

#[test]
fn windows_shrink_until_a_mask_leaves_enough() {
    let mut random = Random::new(2);
    let draws: Vec<f64> = (0..60 * 96).map(|_| random.uniform(0.0, 1.0)).collect();
    for (share, tolerance) in [(0.002, 1e-7), (0.05, 1e-7), (0.3, 1e-2)] {
        let field = masked(&burgers(), |i| draws[i] < share);
        let batch = evaluator(BURGERS, Scheme::WEAK)
            .evaluate(&field, None)
            .unwrap();
        assert!(figure(&batch, "valid_share") >= 0.06, "{share}");
        assert!(figure(&batch, "relative_residual") < tolerance, "{share}");
    }
}

#[test]
fn a_plan_can_open_a_periodic_axis() {
    let field = burgers();
    let mut trajectory = field.trajectory(0).unwrap();
    trajectory.grid = Grid::new(&[
        interval(60, 0.0, 1.0),
        Axis {
            periodic: false,
            ..circle(96)
        },
    ])
    .unwrap();
    for scheme in [Scheme::default(), Scheme::WEAK] {
        let evaluator = evaluator(BURGERS, scheme);
        let plan = evaluator.plan(&field).unwrap();
        assert!(plan.balance(&trajectory).is_err());
        let balance = plan
            .on_grid(&trajectory.grid)
            .unwrap()
            .balance(&trajectory)
            .unwrap();
        assert!(balance.unwrap().relative() < 1e-4);
    }
}

#[test]
fn parameters_and_the_equation_come_from_the_data_unless_given() {
    let mut parts = burgers().into_parts();
    parts.metadata["parameter_tags"]["nu"] = 0.5.into();
    parts
        .metadata
        .insert("equation".into(), "u_t + u*u_x = nu*u_xx".into());
    let field = FieldBatch::new(parts).unwrap();
    assert_eq!(
        equation_for(&field, None, &Parameters::new())
            .unwrap()
            .to_string(),
        BURGERS
    );
    let given = equation_for(&field, Some("u_t = nu*u_xx"), &[("nu".into(), 2.5)].into());
    assert_eq!(given.unwrap().to_string(), "u_t = 2.5*u_xx");

    let error = evaluator("u_t = u_yy", Scheme::WEAK)
        .evaluate(&field, None)
        .unwrap_err();
    assert!(error.message().contains("uses u_yy"), "{error}");
}

/// `u - mean(u)` and `2u`, which no local equation can say.
struct Nonlocal;

impl ResidualEvaluator for Nonlocal {
    fn evaluate(&self, field: &FieldBatch, _: Option<&DerivativeBatch>) -> Result<ResidualBatch> {
        let values = field.values.data();
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        ResidualBatch::new(ResidualParts {
            residual: Array::new(
                [values.len(), 2],
                values.iter().flat_map(|u| [u - mean, 2.0 * u]).collect(),
            )?,
            definition_type: DefinitionType::Operator,
            normalization: "none".into(),
            diagnostics: Default::default(),
        })
    }
}

#[test]
fn a_users_evaluator_gets_a_plan() {
    let field = sample(&[(X, interval(3, 0.0, 2.0))], |p| [p[0]]);
    let (evaluator, mut out): (&dyn ResidualEvaluator, _) = (&Nonlocal, Vec::new());
    let plan = evaluator.plan(&field).unwrap();
    plan.evaluate(&field.trajectory(0).unwrap(), &mut out)
        .unwrap();
    assert_eq!(out, [-1.0, 0.0, 1.0, 0.0, 2.0, 4.0]);
    assert!(!plan.is_weak() && plan.shrunk().is_none());
}
