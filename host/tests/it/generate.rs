use std::f64::consts::TAU;

use liegauge::derivatives::Scheme;
use liegauge::generate::{MODELS, Recipe};
use liegauge::objects::{Classification, Dim, FieldBatch};
use liegauge::residual::EquationResidual;
use liegauge::{ErrorKind, discover, verify};
use rayon::prelude::*;

use crate::support::Scratch;

fn generate(name: &str, change: impl FnOnce(&mut Recipe)) -> liegauge::Result<FieldBatch> {
    let mut recipe = Recipe::new(name)?;
    (recipe.batch, recipe.times) = (1, 3);
    change(&mut recipe);
    recipe.generate()
}

/// The first and last frames of a lone trajectory.
fn ends(field: &FieldBatch) -> [&[f64]; 2] {
    let mut frames = field
        .values
        .data()
        .chunks(field.values.data().len() / field.values.shape()[1]);
    [frames.next().unwrap(), frames.next_back().unwrap()]
}

/// Multiplies mode k of a periodic row by `gain(k)` and moves it by `shift` periods, by plain sums.
fn filtered(row: &[f64], gain: impl Fn(f64) -> f64, shift: f64) -> Vec<f64> {
    let n = row.len();
    let kernel = |j: usize| {
        let mode = |k: f64| 2.0 * gain(k) * libm::cos(TAU * k * (j as f64 / n as f64 - shift));
        (gain(0.0) + (1..n / 2).map(|k| mode(k as f64)).sum::<f64>()) / n as f64
    };
    let kernel: Vec<f64> = (0..n).map(kernel).collect();
    (0..n)
        .map(|i| (0..n).map(|j| row[j] * kernel[(n + i - j) % n]).sum())
        .collect()
}

#[track_caller]
fn assert_close(found: &[f64], exact: &[f64], tolerance: f64) {
    assert_eq!(found.len(), exact.len());
    for (a, b) in found.iter().zip(exact) {
        assert!((a - b).abs() < tolerance, "{a} is not {b}");
    }
}

#[test]
fn advection_diffusion_moves_and_damps_each_mode() {
    let field = generate("advection-diffusion", |recipe| {
        recipe.parameters = [("c".into(), -2.0)].into()
    })
    .unwrap();
    let [first, last] = ends(&field);
    assert_close(
        last,
        &filtered(first, |k| libm::exp(-0.05 * k * k), -2.0 / TAU),
        1e-12,
    );
    assert_eq!(
        (field.parameter("c"), field.parameter("nu")),
        (Some(-2.0), Some(0.05))
    );
}

#[test]
fn heat_in_three_dimensions_damps_each_axis() {
    let field = generate("heat-3d", |recipe| recipe.points = 6).unwrap();
    let [first, last] = ends(&field);
    let mut exact = first.to_vec();
    for _ in 0..3 {
        let row = |start: usize| {
            exact[start..]
                .iter()
                .step_by(36)
                .copied()
                .collect::<Vec<_>>()
        };
        exact = (0..36)
            .flat_map(|start| filtered(&row(start), |k| libm::exp(-0.1 * k * k), 0.0))
            .collect();
    }
    assert_close(last, &exact, 1e-12);
}

#[test]
fn potential_burgers_is_the_logarithm_of_heat() {
    let field = generate("potential-burgers", |_| {}).unwrap();
    let [first, last] =
        ends(&field).map(|row| row.iter().map(|&u| libm::exp(u)).collect::<Vec<_>>());
    let (time, unit) = (
        field.coords[&Dim::Time][2],
        TAU / field.grid().unwrap().axes()[1].period(),
    );
    assert_close(
        &last,
        &filtered(&first, |k| libm::exp(-time * k * k * unit * unit), 0.0),
        1e-8,
    );
}

#[test]
fn burgers_follows_cole_and_hopf() {
    let field = generate("burgers", |_| {}).unwrap();
    let [first, last] = ends(&field);
    let mean = first.iter().sum::<f64>() / first.len() as f64;

    let n = first.len();
    // Like `filtered`, with sines: a gain of 1/k integrates, and -k differentiates.
    let odd = |row: &[f64], gain: &dyn Fn(f64) -> f64| -> Vec<f64> {
        let sines = |j: usize| {
            (1..n / 2).map(move |k| (k as f64, libm::sin(TAU * (k * j % n) as f64 / n as f64)))
        };
        let kernel: Vec<f64> = (0..n)
            .map(|j| sines(j).map(|(k, sine)| 2.0 * gain(k) * sine).sum())
            .collect();
        (0..n)
            .map(|i| {
                (0..n)
                    .map(|j| row[j] * kernel[(n + i - j) % n])
                    .sum::<f64>()
                    / n as f64
            })
            .collect()
    };
    let phi: Vec<f64> = odd(first, &|k| 1.0 / k)
        .iter()
        .map(|integral| libm::exp(-integral / 0.2))
        .collect();
    let phi = filtered(&phi, |k| libm::exp(-0.1 * k * k), mean / TAU);
    let slope = odd(&phi, &|k| -k);
    let exact: Vec<f64> = phi
        .iter()
        .zip(slope)
        .map(|(phi, slope)| mean - 0.2 * slope / phi)
        .collect();
    assert_close(last, &exact, 1e-8);
}

#[test]
fn every_grid_samples_the_same_solution() {
    let on = |points, bounded| {
        let field = generate("burgers", |recipe| {
            (recipe.points, recipe.bounded) = (points, bounded)
        })
        .unwrap();
        assert_eq!(field.is_periodic(Dim::X), !bounded);
        ends(&field)[1].to_vec()
    };
    let fine = on(210, false);
    for points in [2, 7, 30] {
        assert_close(
            &on(points, false),
            &fine
                .iter()
                .step_by(210 / points)
                .copied()
                .collect::<Vec<_>>(),
            1e-13,
        );
    }
    assert_close(&on(105, true), &fine[..105], 1e-13);
}

#[test]
fn noise_and_gaps_have_the_size_asked_for() {
    let with = |noise, missing| {
        generate("shallow-water", |recipe| {
            (recipe.times, recipe.noise, recipe.missing) = (50, noise, missing)
        })
        .unwrap()
    };
    let (clean, noisy, masked) = (with(0.0, 0.0), with(0.1, 0.0), with(0.0, 0.2));
    let deviation = |samples: &[f64]| {
        let mean = |power| {
            samples.iter().map(|&x| libm::pow(x, power)).sum::<f64>() / samples.len() as f64
        };
        (mean(2.0) - mean(1.0) * mean(1.0)).sqrt()
    };
    for (clean, noisy) in clean
        .trajectory(0)
        .unwrap()
        .planes
        .iter()
        .zip(noisy.trajectory(0).unwrap().planes)
    {
        let noise: Vec<f64> = clean.iter().zip(&*noisy).map(|(a, b)| a - b).collect();
        assert_close(&[deviation(&noise) / deviation(clean)], &[0.1], 0.003);
    }
    assert_eq!(noisy.preprocess_log[0]["parameters"]["level"], 0.1);
    assert_close(
        &[masked.missing_count() as f64 / clean.values.data().len() as f64],
        &[0.2],
        0.01,
    );
}

#[test]
fn ill_posed_or_singular_problems_are_refused() {
    for (name, parameter, value) in [
        ("heat", "nu", -0.1),
        ("kuramoto-sivashinsky", "nu", 0.0),
        ("fisher-kpp", "r", 1e300),
    ] {
        let result = generate(name, |recipe| {
            recipe.parameters = [(parameter.into(), value)].into()
        });
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Scope, "{name}");
    }
    let scratch = Scratch::new();
    assert!(
        scratch
            .refused(&["generate", "heat", "--param", "mu=1"])
            .contains("no parameter \"mu\"")
    );
    assert!(
        scratch
            .refused(&["generate", "heat-3d", "--points", "100000"])
            .contains("over the limit")
    );
}

#[test]
fn the_bytes_follow_the_seed_alone() {
    let scratch = Scratch::new();
    let bytes = |seed, threads, isa| {
        let args = [
            "generate",
            "wave-2d",
            "--batch=3",
            "--times=3",
            "--duration=0.1",
            "--points=12",
            "--noise=0.1",
            "--json",
        ];
        let mut command = scratch.command(&args);
        command
            .args(["--seed", seed, "--threads", threads])
            .env("LIEGAUGE_ISA", isa)
            .output()
            .unwrap()
            .stdout
    };
    assert!(bytes("1", "1", "scalar") == bytes("1", "3", ""));
    assert!(bytes("1", "1", "") != bytes("2", "1", ""));
}

#[test]
fn true_symmetries_are_exact_at_the_default_sizes() {
    MODELS.par_iter().for_each(|model| {
        let mut recipe = Recipe::new(model.name).unwrap();
        recipe.batch = 1;
        let (field, equation) = (recipe.generate().unwrap(), recipe.equation().unwrap());
        let mut generators = discover::algebra(&equation, 2).unwrap().generators;
        if field.dims.contains(&Dim::Y) {
            // The last is the least simple, and a sweep here is slow.
            generators.drain(1..generators.len() - 1);
        }
        let evaluator = EquationResidual::new(equation, Scheme::WEAK);
        let reports = verify::reports(&field, &evaluator, &generators).unwrap();
        assert!(!reports.is_empty());
        for (report, generator) in reports.iter().zip(&generators) {
            assert_eq!(
                report.classification,
                Classification::Exact,
                "{}: {generator}",
                model.name
            );
        }
    });
}
