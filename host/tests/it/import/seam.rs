//! Data that are declared periodic.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use libm::{cos, exp, sin, tanh};
use liegauge::files::Input;
use liegauge::import::{self, Options};
use liegauge::json::ToJson;
use liegauge::objects::{Dim, FieldBatch, FieldParts};
use liegauge::random::Random;
use liegauge::{Array, ErrorKind};

/// How a period of `n` steps is sampled: the first point in steps, and the points stored twice.
const SAMPLINGS: [(f64, usize); 3] = [(0.0, 0), (0.5, 0), (0.0, 1)];

/// The points that are left of `u(t, x)`, or `None` if it is refused.
fn points_left(
    times: usize,
    n: usize,
    (shift, extra): (f64, usize),
    mut u: impl FnMut(f64, f64) -> f64,
) -> Option<usize> {
    let t: Vec<_> = (0..times).map(|i| i as f64 / times as f64).collect();
    let x: Vec<_> = (0..n + extra)
        .map(|i| TAU * (i as f64 + shift) / n as f64)
        .collect();
    let values = (0..times * x.len())
        .map(|i| u(t[i / x.len()], x[i % x.len()]))
        .collect();
    let values = Array::new([times, x.len(), 1], values).unwrap();
    let coords = BTreeMap::from([(Dim::Time, t), (Dim::X, x)]);
    let parts = FieldParts::new(
        values,
        vec![Dim::Time, Dim::X, Dim::Var],
        coords,
        vec!["u".into()],
    );
    let input = Input::Json(FieldBatch::new(parts).unwrap().to_json().into());
    match import::from_input(
        input,
        &Options {
            periodic: vec![Dim::X],
            ..Options::default()
        },
    ) {
        Ok(field) => Some(field.coords[&Dim::X].len()),
        Err(error) => {
            assert!(
                error.kind() == ErrorKind::Scope && error.message().contains("jumps"),
                "{error}"
            );
            None
        }
    }
}

#[test]
fn waves_of_any_phase_and_size_keep_exactly_one_period() {
    for n in [8, 9, 16, 31, 64, 256] {
        for k in (1..=n / 4).take(9) {
            for (phase, size) in [
                (0.0, 1.0),
                (PI / 2.0, 1.0),
                (1.0, 1e-200),
                (PI / 2.0, 1e200),
                (1.5, 1.0),
            ] {
                for sampling in SAMPLINGS {
                    let wave = |_, x| size * (3.0 + sin(k as f64 * x + phase));
                    assert_eq!(
                        points_left(1, n, sampling, wave),
                        Some(n),
                        "{n} {k} {phase} {sampling:?}"
                    );
                }
            }
        }
    }
    assert_eq!(points_left(1, 8, (0.0, 1), |_, x| cos(4.0 * x)), Some(8));
}

#[test]
fn shocks_and_kinks_pass() {
    let fields: [fn(f64, f64) -> f64; 5] = [
        |t, x| (x - 7.0 * t + 7.0 * TAU + 0.01) % TAU,
        |t, x| sin(x - 7.0 * t + 0.01).signum(),
        |t, x| tanh((1.0 + 25.0 * t) * sin(x)),
        |t, x| (1.0 + t) * sin(x / 2.0),
        |t, x| exp(20.0 * (cos(x - 7.0 * t) - 1.0)),
    ];
    for (index, u) in fields.into_iter().enumerate() {
        for sampling in SAMPLINGS {
            let left = points_left(50, 128, sampling, u);
            // A kink right on the seam looks the same with its point once or twice.
            assert!(
                left == Some(128) || (index == 3 && left.is_some()),
                "{index} {sampling:?} {left:?}"
            );
        }
    }
    assert_eq!(points_left(3, 16, (0.0, 0), |_, _| 2.0), Some(16));
    assert_eq!(
        points_left(1, 16, (0.0, 0), |_, x| f64::from(x > 1.0 && x < 5.8)),
        Some(16)
    );
}

#[test]
fn noise_passes() {
    let mut random = Random::new(1);
    for (times, n) in [(1, 16), (1, 100), (3, 4), (5, 37), (40, 64)] {
        for signal in [0.0, 1.0, 10.0, 100.0] {
            for _ in 0..20 {
                let u = |t, x| signal * sin(x - t) + random.normal();
                assert_eq!(
                    points_left(times, n, (0.0, 0), u),
                    Some(n),
                    "{times} {n} {signal}"
                );
            }
        }
    }
}

#[test]
fn a_repeated_endpoint_is_found_under_noise_and_gaps() {
    let mut random = Random::new(2);
    let noisy = |t, x| sin(x - t) + 0.01 * random.normal();
    assert_eq!(points_left(20, 32, (0.0, 1), noisy), Some(32));
    let white = |t: f64, x: f64| {
        Random::stream((t * 5.0) as u64, (x / TAU * 32.0 + 0.5) as u64 % 32).normal()
    };
    assert_eq!(points_left(5, 32, (0.0, 1), white), Some(32));
    let gappy = |t, x| {
        if random.below(10) == 0 {
            f64::NAN
        } else {
            sin(x - t)
        }
    };
    assert_eq!(points_left(20, 32, (0.0, 1), gappy), Some(32));
}

#[test]
fn jumps_are_refused() {
    let fields: [fn(f64, f64) -> f64; 6] = [
        |_, x| x,
        |t, x| exp(x / 3.0 - t),
        |t, x| sin(1.05 * x - t),
        |_, x| cos(x / 2.0),
        |t, x| tanh(x - 3.0 - t),
        // A pulse that leaves the domain only at the end.
        |t, x| exp(-2.0 * (x - 3.0 - 3.0 * t) * (x - 3.0 - 3.0 * t)),
    ];
    for (index, u) in fields.into_iter().enumerate() {
        for sampling in SAMPLINGS {
            assert_eq!(
                points_left(10, 64, sampling, u),
                None,
                "{index} {sampling:?}"
            );
        }
    }
    for n in [4, 5, 8, 16] {
        assert_eq!(points_left(1, n, (0.0, 1), |_, x| x), None);
    }
    let mut random = Random::new(3);
    assert_eq!(
        points_left(30, 64, (0.0, 0), |_, x| cos(x / 2.0)
            + 0.05 * random.normal()),
        None
    );
}
