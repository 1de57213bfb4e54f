use libm::{cos, exp, sin};
use liegauge::ErrorKind;
use liegauge::derivatives::{Sampler, Scheme, default_names, derive};
use liegauge::kernel::grid::Axis;
use liegauge::kernel::program::Input;
use liegauge::objects::Backend::{Finite, Spectral, SpectralFd};
use liegauge::objects::Dim::{Time, X, Y, Z};
use liegauge::objects::FieldBatch;

use crate::sampled::{circle, interval, masked, points, sample};

fn one(field: &FieldBatch, name: &str, scheme: Scheme) -> Vec<f64> {
    derive(field, &[name], scheme)
        .unwrap()
        .get(name)
        .unwrap()
        .data()
        .to_vec()
}

#[track_caller]
fn assert_close(actual: &[f64], expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    let expected: Vec<f64> = expected.into_iter().collect();
    assert_eq!(actual.len(), expected.len());
    for (i, (a, b)) in actual.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance, "entry {i}: {a} is not {b}");
    }
}

#[test]
fn mixed_derivatives_match_the_formula_on_every_backend() {
    let axes = [
        (Time, circle(28)),
        (X, circle(30)),
        (Y, circle(31)),
        (Z, circle(29)),
    ];
    let phase = |p: &[f64]| p[0] - p[1] + p[2] + p[3];
    let (field, points) = (sample(&axes, |p| [sin(phase(p))]), points(&axes));
    // An FFT multiplies the rounding of the phase, 2e-15, by up to 15 for each of four orders.
    for (backend, tolerance) in [(Spectral, 1e-10), (SpectralFd, 1e-7), (Finite, 1e-7)] {
        let scheme = Scheme {
            backend: Some(backend),
            accuracy: Some(8),
        };
        let batch = derive(&field, &["u_tt", "u_xxy", "u_zx", "u_txyz", "u_x"], scheme).unwrap();
        let values = |name| batch.get(name).unwrap().data();
        let wave = |f: fn(f64) -> f64, sign: f64| points.iter().map(move |p| sign * f(phase(p)));
        assert_close(values("u_x"), wave(cos, -1.0), tolerance);
        assert_close(values("u_tt"), wave(sin, -1.0), tolerance);
        assert_close(values("u_xxy"), wave(cos, -1.0), tolerance);
        assert_close(values("u_zx"), wave(sin, 1.0), tolerance);
        assert_close(values("u_txyz"), wave(sin, -1.0), tolerance);
    }
}

#[test]
fn a_descending_axis_gives_the_right_sign() {
    let backwards = Axis {
        step: -circle(32).step,
        ..circle(32)
    };
    for axis in [backwards, interval(200, 1.0, -1.0)] {
        let field = sample(&[(X, axis)], |p| [sin(p[0])]);
        let expected = (0..axis.len).map(|i| cos(axis.coordinate(i)));
        assert_close(&one(&field, "u_x", Scheme::default()), expected, 1e-4);
    }
}

#[test]
fn the_nyquist_mode_has_only_even_derivatives() {
    let field = sample(&[(X, circle(8))], |p| [cos(4.0 * p[0])]);
    assert_close(&one(&field, "u_x", Scheme::default()), [0.0; 8], 1e-14);
    let expected = field.values.data().iter().map(|u| -16.0 * u);
    assert_close(&one(&field, "u_xx", Scheme::default()), expected, 1e-13);
}

#[test]
fn three_points_give_the_derivatives_they_can() {
    let field = sample(&[(X, interval(3, 0.0, 2.0))], |p| {
        [[2.0, 0.0, 1.0][p[0] as usize]]
    });
    assert_eq!(default_names(&field).unwrap(), ["u_x"]);
    assert_eq!(one(&field, "u_x", Scheme::default()), [-3.5, -0.5, 2.5]);
    let error = derive(&field, &["u_xx"], Scheme::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Shape);
    assert!(
        error.message().starts_with("axis x: has 3 points"),
        "{error}"
    );
}

#[test]
fn a_derivative_fills_the_place_of_its_own_field() {
    let axes = [(Time, interval(4, 0.0, 3.0)), (X, interval(5, 0.0, 4.0))];
    let field = sample(&axes, |p| [p[1], p[0] * p[0]]);
    assert_eq!(
        default_names(&field).unwrap(),
        ["u_t", "u_x", "u_xx", "v_t", "v_x", "v_xx"]
    );
    for point in one(&field, "v_tt", Scheme::default()).chunks(2) {
        assert!(point[0].is_nan() && point[1] == 2.0);
    }
}

#[test]
fn a_masked_sample_spoils_only_what_touches_it() {
    let field = sample(&[(Time, interval(5, 0.0, 1.0)), (X, circle(16))], |p| {
        [sin(p[1])]
    });
    assert_eq!(
        derive(&field, &["u_x"], Scheme::default()).unwrap().backend,
        SpectralFd
    );
    let field = masked(&field, |i| i == 32);
    let missing = |scheme| {
        let values = one(&field, "u_x", scheme);
        (0..80).filter(|&i| values[i].is_nan()).collect::<Vec<_>>()
    };
    assert_eq!(missing(Scheme::default()), [32, 33, 47]);
    assert_eq!(missing(Scheme::of(SpectralFd)), Vec::from_iter(32..48));
}

#[test]
fn a_weak_derivative_stands_at_the_centre_of_its_window() {
    let axes = [(Time, interval(40, 0.0, 1.0)), (X, interval(50, 0.0, 1.0))];
    let field = sample(&axes, |p| [p[1] * p[1] * p[0]]);
    let values = one(&field, "u_x", Scheme::WEAK);
    // Windows have 15 samples. In x they also keep off the 4 one-sided stencils at each end.
    for (i, (value, p)) in values.iter().zip(points(&axes)).enumerate() {
        let has_window = (7..33).contains(&(i / 50)) && (11..39).contains(&(i % 50));
        assert_eq!(has_window, (value - 2.0 * p[0] * p[1]).abs() < 1e-13, "{i}");
        assert_eq!(has_window, !value.is_nan());
    }
}

#[test]
fn products_are_formed_before_they_are_averaged() {
    let field = sample(&[(Time, interval(30, 0.0, 1.0)), (X, circle(64))], |p| {
        [exp(sin(p[1] - p[0])), exp(2.0 * sin(p[1] - p[0]))]
    });
    let jet = |field, order| Input::Jet {
        field,
        orders: [0, order, 0, 0],
    };
    let sampler = Sampler::new(&field, &[jet(0, 0), jet(0, 1), jet(1, 1)], Scheme::WEAK).unwrap();
    let sampler = sampler.thinned(50).unwrap();
    let len = sampler.plane_len();
    assert!((20..=50).contains(&len));
    let planes = sampler
        .products(
            &field.trajectory(0).unwrap(),
            &[vec![0, 1], vec![2], vec![]],
        )
        .unwrap();
    // v = u², so u*u_x = v_x / 2.
    assert_close(
        &planes[..len],
        planes[len..2 * len].iter().map(|v_x| v_x / 2.0),
        1e-6,
    );
    assert_close(&planes[2 * len..], vec![1.0; len], 1e-15);
}

#[test]
fn what_cannot_be_differentiated_is_refused() {
    let field = sample(
        &[(Time, interval(9, 0.0, 1.0)), (X, interval(20, 0.0, 1.0))],
        |p| [p[1]],
    );
    let kind =
        |field: &FieldBatch, name, scheme| derive(field, &[name], scheme).unwrap_err().kind();
    for name in ["u", "u_", "v_x", "u_y", ""] {
        assert_eq!(kind(&field, name, Scheme::default()), ErrorKind::Schema);
    }
    assert_eq!(
        kind(&field, "u_xxxxxxx", Scheme::default()),
        ErrorKind::Scope
    );
    assert_eq!(
        kind(&field, "u_x", Scheme::of(SpectralFd)),
        ErrorKind::Scope
    );
    assert_eq!(kind(&field, "u_t", Scheme::of(Spectral)), ErrorKind::Scope);
    assert_eq!(
        kind(
            &field,
            "u_x",
            Scheme {
                backend: None,
                accuracy: Some(3)
            }
        ),
        ErrorKind::Scope
    );

    let mut parts = field.into_parts();
    parts.metadata["grid_regularity"] = "nonuniform".into();
    assert_eq!(
        kind(&FieldBatch::new(parts).unwrap(), "u_x", Scheme::default()),
        ErrorKind::Scope
    );
}
