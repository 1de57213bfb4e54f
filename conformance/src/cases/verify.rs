//! Verification on small solutions of the heat and Burgers equations.

use liegauge::kernel::sweep::EPSILONS;

use super::Suite;
use super::flows::{BOOST, DT, DU, DX, Terms, U_DU, sampled};
use crate::Fields;
use crate::operations::verify::VERIFY;
use crate::random::grids::terms;

const SHAPE: [usize; 2] = [5, 16];
const VISCOSITY: f64 = 0.1;

/// `t∂u`, which adds ε to the residual of the heat equation, whatever the data.
const T_DU: Terms = &[(2, 1.0, [1, 0, 0])];
const X_DX: Terms = &[(1, 1.0, [0, 1, 0])];

fn heat(size: f64, t: f64, x: f64) -> f64 {
    size * libm::exp(-VISCOSITY * t) * libm::cos(x + size)
}

/// Cole and Hopf's transform of a solution of the heat equation.
fn burgers(size: f64, t: f64, x: f64) -> f64 {
    let mode = 0.1 * size * libm::exp(-VISCOSITY * t);
    2.0 * VISCOSITY * mode * libm::sin(x) / (1.0 + mode * libm::cos(x))
}

/// One trajectory for each of `sizes`.
fn request(
    advection: f64,
    backend: &str,
    generator: Terms,
    sizes: &[f64],
    u: fn(f64, f64, f64) -> f64,
) -> Fields {
    let trajectory = |&size: &f64| sampled(SHAPE, true, |t, x| u(size, t, x));
    let samples = sizes
        .iter()
        .flat_map(|size| trajectory(size).floats("fields").to_vec());
    let equation =
        fields! {advection: advection, viscosity: VISCOSITY, backend: backend, accuracy: 2};
    let data = trajectory(&0.0).and(fields! {fields: Vec::from_iter(samples), mask: [false; 0]});
    equation
        .and(terms(generator))
        .with("epsilons", EPSILONS)
        .and(data)
}

/// Constant trajectories under `t∂u` have the error ε / size, exactly.
fn constants(generator: Terms, sizes: &[f64]) -> Fields {
    request(0.0, "finite", generator, sizes, |size, _, _| size)
}

fn line(size: f64, class: &str) -> Fields {
    fields! {curve: EPSILONS.map(|epsilon| epsilon / size), class: class}
}

pub fn add(suite: &mut Suite) {
    let mut group = suite.group(
        &VERIFY,
        "curve",
        "verify.curve",
        "an error that is not relative to u, or a class without its curve",
    );
    for (size, class) in [(0.5, "failed"), (2.0, "approximate"), (2e3, "exact")] {
        group.expect(class, constants(T_DU, &[size; 3]), line(size, class));
    }
    let mut group = suite.group(
        &VERIFY,
        "median",
        "verify.median",
        "the mean over trajectories, or one norm over the whole batch",
    );
    group.expect(
        "outlier",
        constants(T_DU, &[3e3, 0.01, 2e3]),
        line(2e3, "exact"),
    );
    group.expect(
        "even",
        constants(T_DU, &[1e3, 2.0, 0.01, 6.0]),
        line(3.0, "approximate"),
    );
    let mut group = suite.group(
        &VERIFY,
        "unit",
        "generator.unit",
        "a generator that is not scaled to unit length",
    );
    group.expect(
        "large",
        constants(&[(2, 50.0, [1, 0, 0])], &[2.0; 3]),
        line(2.0, "approximate"),
    );
    group.expect(
        "two-terms",
        constants(&[(2, 4.0, [0, 0, 0]), (2, -3.0, [1, 0, 0])], &[3.0; 3]),
        line(5.0, "approximate"),
    );

    let mut group = suite.group(
        &VERIFY,
        "mask",
        "field.missing",
        "a mask that is ignored or inverted, or masked points counted in the norm of u",
    );
    for (name, places) in [
        ("none", &[][..]),
        ("one", &[37]),
        ("several", &[0, 15, 100, 101, 239]),
    ] {
        let input = constants(T_DU, &[2.0; 3]);
        let mask = Vec::from_iter((0..input.floats("fields").len()).map(|i| places.contains(&i)));
        let hiding =
            |odd: f64| Vec::from_iter(mask.iter().map(|&masked| if masked { odd } else { 2.0 }));
        group.expect(
            name,
            input
                .clone()
                .and(fields! {fields: hiding(1e6), mask: mask.clone()}),
            line(2.0, "approximate"),
        );
        group.expect(
            format_args!("{name}-as-nan"),
            input.with("fields", hiding(f64::NAN)),
            line(2.0, "approximate"),
        );
        let waves = request(1.0, "finite", U_DU, &[1.0, 2.0, 3.0], burgers);
        group.add(format_args!("{name}-burgers"), waves.with("mask", mask));
    }

    let mut group = suite.group(
        &VERIFY,
        "sweep",
        "sweep.length",
        "a sweep that is too short or out of order, or steps that are not the given ones",
    );
    let with = |epsilons: &[f64]| constants(T_DU, &[2.0; 3]).with("epsilons", epsilons.to_vec());
    group.expect(
        "five",
        with(&[0.1, 0.2, 0.4, 0.8, 1.0]),
        fields! {curve: [0.05, 0.1, 0.2, 0.4, 0.5], class: "failed"},
    );
    group.refuse("four", with(&EPSILONS[..4]), "ShapeValidationError");
    group.refuse(
        "repeated",
        with(&[0.1, 0.2, 0.2, 0.3, 0.4]),
        "ShapeValidationError",
    );

    let mut group = suite.group(&VERIFY, "solutions", "residual.symmetry", "the moved residual alone and not its change, or a known symmetry verified in place of the given one");
    let bent: Terms = &[(1, 1.0, [0, 0, 0]), (1, 0.04, [0, 1, 0])];
    for (equation, advection, u) in [
        ("heat", 0.0, heat as fn(f64, f64, f64) -> f64),
        ("burgers", 1.0, burgers),
    ] {
        for (name, generator) in [
            ("dx", DX),
            ("dt", DT),
            ("du", DU),
            ("u-du", U_DU),
            ("boost", BOOST),
            ("x-dx", X_DX),
            ("bent", bent),
        ] {
            for backend in ["spectral_fd", "finite"] {
                group.add(
                    format_args!("{equation}-{name}-{backend}"),
                    request(advection, backend, generator, &[1.0, 2.0, 3.0], u),
                );
            }
        }
    }
}
