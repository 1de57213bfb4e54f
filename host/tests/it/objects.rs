use liegauge::json::{ToJson, Value, json, object};
use liegauge::objects::*;
use liegauge::{Array, ErrorKind};

use crate::support::Scratch;

/// Two fields on a 2 × 3 grid.
pub fn field() -> Value {
    json!({
        "schema_version": "0.1",
        "values": [[[1.0, 7.0], [2.0, 8.0], [3.0, 9.0]], [[4.0, 10.0], [5.0, 11.0], [6.0, 12.0]]],
        "dims": ["time", "x", "var"],
        "coords": {"time": [0.0, 0.5], "x": [0.0, 1.0, 2.0]},
        "var_names": ["u", "v"],
        "metadata": {
            "boundary_conditions": {"x": "periodic"},
            "coordinate_system": "cartesian",
            "grid_regularity": "uniform",
            "grid_type": "rectilinear",
            "parameter_tags": {"nu": 0.1},
        },
        "preprocess_log": [],
        "mask": null,
    })
}

#[test]
fn validate_prints_the_canonical_form_or_the_fault() {
    let scratch = Scratch::new();
    scratch.write("field.json", json!({"field": field()}).to_json());
    assert_eq!(scratch.json(&["validate", "field.json"]), field());
    let message = scratch.refused(&["validate", "field.json", "--kind", "report"]);
    assert!(message.starts_with("SchemaValidationError: field.json: schema_version: "));
}

fn changed(changes: &[(&str, Value)]) -> liegauge::Result<FieldBatch> {
    let mut dict = field();
    for (pointer, value) in changes {
        *dict.pointer_mut(pointer).unwrap() = value.clone();
    }
    FieldBatch::from_dict(&dict)
}

#[test]
fn trajectories_are_planes_with_nan_for_missing_samples() {
    let mask = json!([
        [[0, 0], [0, 1], [0, 0]],
        [[false, false], [false, false], [false, false]]
    ]);
    let field = changed(&[("/mask", mask), ("/values/0/0/0", Value::Null)]).unwrap();
    let trajectory = field.trajectory(0).unwrap();
    assert_eq!(trajectory.axes, ["t", "x"]);
    assert_eq!(
        format!("{:?}", trajectory.planes),
        "[[NaN, 2.0, 3.0, 4.0, 5.0, 6.0], [7.0, NaN, 9.0, 10.0, 11.0, 12.0]]"
    );
    let axes: Vec<_> = trajectory
        .grid
        .axes()
        .iter()
        .map(|axis| (axis.step, axis.periodic))
        .collect();
    assert_eq!(axes, [(0.5, false), (1.0, true)]);
    assert_eq!(field.missing_count(), 2);
    assert!(field.trajectory(1).is_err());

    let field = changed(&[]).unwrap();
    let planes = field.trajectory(0).unwrap().planes;
    assert_eq!(
        Array::from_planes([2, 3, 2], &planes).unwrap(),
        field.values
    );
    assert!(Array::from_planes([2, 3, 2], &planes[..1]).is_err());
}

#[test]
fn uniform_allows_for_rounding_and_no_more() {
    let line = |start: f64, step: f64| (0..100).map(move |i| start + f64::from(i) * step);
    let single: Vec<f64> = line(1000.0, 0.001).map(|x| f64::from(x as f32)).collect();
    let typed: Vec<f64> = line(0.0, 0.0628318530718)
        .map(|x| (x * 1e5).round() / 1e5)
        .collect();
    assert!(is_uniform(&single) && is_uniform(&typed));
    assert!(is_uniform(&line(5.0, -0.1).collect::<Vec<_>>()));
    for origin in [0.0, 1.7e9] {
        assert!(!is_uniform(&[0.0, 1.0, 3.0, 4.0, 7.0].map(|x| x + origin)));
    }
}

#[test]
fn a_nonuniform_grid_loads_only_if_declared_and_has_no_kernel_grid() {
    let uneven = ("/coords/x", json!([0.0, 1.0, 3.0]));
    assert_eq!(
        changed(std::slice::from_ref(&uneven)).unwrap_err().kind(),
        ErrorKind::Scope
    );
    let field = changed(&[uneven, ("/metadata/grid_regularity", json!("nonuniform"))]).unwrap();
    assert_eq!(FieldBatch::from_dict(&field.to_dict()).unwrap(), field);
    assert_eq!(field.grid().unwrap_err().kind(), ErrorKind::Scope);
}

#[test]
fn schema_0_2_boundary_conditions_are_read() {
    let with = |kind| {
        let condition = json!({"type": kind, "left": null, "right": null, "specified": false});
        changed(&[
            ("/schema_version", json!("0.2")),
            ("/metadata/boundary_conditions/x", condition),
        ])
    };
    let periodic = with("periodic").unwrap();
    assert!(periodic.is_periodic(Dim::X));
    assert_eq!(periodic.to_dict()["schema_version"], "0.1");
    assert!(!with("dirichlet").unwrap().is_periodic(Dim::X));
    assert_eq!(with("wrapped").unwrap_err().kind(), ErrorKind::Schema);
}

#[test]
fn faults_are_named_by_type_and_place() {
    let cases = [
        (
            "/values/1/2",
            json!([1]),
            "ShapeValidationError: values[1][2]: has 1 entries",
        ),
        (
            "/values/1/2",
            json!(1),
            "ShapeValidationError: values[1][2]: has a single value",
        ),
        (
            "/values/1/2/0",
            json!([1]),
            "ShapeValidationError: values[1][2][0]: has a list",
        ),
        (
            "/values/1/0/1",
            json!("1,5"),
            "SchemaValidationError: values[1][0][1]: expected a number",
        ),
        (
            "/values/0/0/0",
            json!(true),
            "SchemaValidationError: values[0][0][0]: expected a number",
        ),
        ("/values", json!([[[]]]), "ShapeValidationError: var_names"),
        (
            "/coords/x/1",
            json!("a"),
            "SchemaValidationError: coords.x[1]: expected a number",
        ),
        (
            "/coords/x/1",
            Value::Null,
            "SchemaValidationError: coords.x: entry 1",
        ),
        (
            "/coords/x",
            json!([1, 1, 1]),
            "ScopeValidationError: coords.x: entries 0 and 1",
        ),
        (
            "/var_names/1",
            json!("u"),
            "SchemaValidationError: var_names",
        ),
        (
            "/preprocess_log",
            json!([{}, 3]),
            "SchemaValidationError: preprocess_log[1]: expected an object",
        ),
    ];
    for (pointer, value, start) in cases {
        let message = changed(&[(pointer, value)]).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    let misspelt = FieldBatch::from_json(field().to_json().replace("mask", "Mask"));
    assert!(misspelt.unwrap_err().message().starts_with("Mask: spell"));
}

#[test]
fn derivatives_and_residuals_are_checked_against_their_field() {
    let field = changed(&[]).unwrap();
    let derivative = |name: &str, shape: [usize; 3]| {
        let batch = DerivativeBatch::new(DerivativeParts {
            derivatives: vec![(name.into(), Array::zeros(shape).unwrap())],
            backend: "finite_difference".parse().unwrap(),
            config: object! {},
            boundary_assumptions: "none".into(),
            diagnostics: object! {},
        });
        batch
            .unwrap()
            .validate_against(&field)
            .map_err(|error| error.kind())
    };
    assert_eq!(derivative("v_txx", [2, 3, 2]), Ok(()));
    assert_eq!(derivative("u_x", [3, 2, 2]), Err(ErrorKind::Shape));
    for name in ["u_y", "w_x", "u", "u_"] {
        assert_eq!(
            derivative(name, [2, 3, 2]),
            Err(ErrorKind::Schema),
            "{name}"
        );
    }
    let fits = |definition_type, shape: [usize; 3]| {
        let (residual, normalization) = (Array::zeros(shape).unwrap(), "none".into());
        let parts = ResidualParts {
            residual,
            definition_type,
            normalization,
            diagnostics: object! {},
        };
        ResidualBatch::new(parts)
            .unwrap()
            .validate_against(&field)
            .is_ok()
    };
    assert!(fits(DefinitionType::Analytic, [2, 3, 1]) && fits(DefinitionType::Weak, [1, 2, 1]));
    assert!(!fits(DefinitionType::Analytic, [1, 2, 1]) && !fits(DefinitionType::Weak, [2, 4, 1]));
}

#[test]
fn a_family_is_read_from_every_wrapping() {
    let legacy = json!({
        "schema_version": "0.1",
        "parameterization": "polynomial_translation_affine",
        "coefficients": [0.6, 0.8, 0, 0],
        "normalization": "l2_unit",
    });
    let family = GeneratorFamily::from_dict(&legacy).unwrap();
    assert_eq!(
        family.to_dict()["coefficients"],
        json!([[0.6, 0.8, 0.0, 0.0]])
    );
    assert_eq!(
        family.to_dict()["basis_spec"]["term_ordering"],
        json!(["1", "t", "x", "u"])
    );
    let mut manifest = json!({
        "manifest_schema_version": "0.1",
        "manifest_type": "pdelie.generator_family_export",
        "generator_family": family,
        "provenance": {"run": 3},
    });
    for wrapped in [
        &manifest,
        &json!({"equation": "u_t = u_xx", "family": family}),
    ] {
        assert_eq!(
            AnyObject::from_dict(wrapped).unwrap(),
            AnyObject::GeneratorFamily(family.clone())
        );
    }
    manifest["manifest_type"] = json!("other");
    assert_eq!(
        GeneratorFamily::from_dict(&manifest).unwrap_err().kind(),
        ErrorKind::Schema
    );
}
