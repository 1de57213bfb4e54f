//! Spans and closure, on the polynomials of degree 2 in `x` and `u`.

use std::f64::consts::FRAC_PI_2;

use super::{Suite, times};
use crate::Fields;
use crate::operations::algebra::{CLOSURE, SPAN};

/// The monomials 1, x, u, x², xu and u².
const POWERS: [usize; 12] = [0, 0, 1, 0, 0, 1, 2, 0, 1, 1, 0, 2];

/// The places of some terms in a generator's 12 coefficients.
const DX: usize = 0;
const X_DX: usize = 1;
const U_DX: usize = 2;
const XX_DX: usize = 3;
const DU: usize = 6;
const X_DU: usize = 7;
const U_DU: usize = 8;
const XX_DU: usize = 9;

/// A family of single terms.
fn family(places: &[usize]) -> Vec<f64> {
    places
        .iter()
        .flat_map(|&place| sum(&[(place, 1.0)]))
        .collect()
}

fn sum(terms: &[(usize, f64)]) -> Vec<f64> {
    let mut row = vec![0.0; 12];
    terms
        .iter()
        .for_each(|&(place, weight)| row[place] = weight);
    row
}

fn basis() -> Fields {
    fields! {variables: 2, powers: POWERS}
}

fn span(reference: Vec<f64>, candidate: Vec<f64>) -> Fields {
    basis().and(fields! {reference: reference, candidate: candidate})
}

pub fn add(suite: &mut Suite) {
    spans(suite);
    closures(suite);
}

fn spans(suite: &mut Suite) {
    let lines =
        |sine: f64| fields! {ranks: [1, 1], angles: [libm::asin(sine)], distances: [sine; 2]};
    let mut group = suite.group(
        &SPAN,
        "metric",
        "span.distance",
        "the Euclidean product of coefficients, or the cube [0, 1] for [-1, 1]",
    );
    // The means of x² and x⁴ are 1/3 and 1/5, so the cosine of 1 and x² is √5 / 3.
    group.expect(
        "one-and-square",
        span(family(&[DX]), family(&[XX_DX])),
        lines(2.0 / 3.0),
    );
    group.expect(
        "one-and-x",
        span(family(&[DX]), family(&[X_DX])),
        lines(1.0),
    );
    group.expect("components", span(family(&[DX]), family(&[DU])), lines(1.0));
    group.expect(
        "one-plus-x",
        span(family(&[DX]), sum(&[(DX, 1.0), (X_DX, 1.0)])),
        lines(0.5),
    );
    for angle in [1e-6, 1e-3, 0.5, 1.5] {
        let turned = sum(&[(DX, libm::cos(angle)), (DU, libm::sin(angle))]);
        group.expect(
            format_args!("angle-{angle}"),
            span(family(&[DX]), turned),
            lines(libm::sin(angle)),
        );
    }

    let mut group = suite.group(
        &SPAN,
        "basis",
        "span.distance",
        "generators compared one by one, or a distance in one direction only",
    );
    let mixed = [
        sum(&[(DX, 2.0), (U_DU, 1.0)]),
        sum(&[(DX, -1.0), (U_DU, 3.0)]),
    ]
    .concat();
    let same =
        |count: usize| fields! {ranks: [2, 2], angles: [0.0; 2], distances: vec![0.0; count]};
    group.expect("mixed", span(family(&[DX, U_DU]), mixed.clone()), same(4));
    group.expect(
        "scaled",
        span(family(&[DX, U_DU]), times(&mixed, -1e4)),
        same(4),
    );
    group.expect("dependent", span(family(&[DX, U_DU, DX]), mixed), same(5));
    let known = fields! {ranks: [2, 1], angles: [0.0], distances: [0.0, 1.0, 0.0]};
    group.expect("subspace", span(family(&[DX, DU]), family(&[DX])), known);
    let known = fields! {angles: [0.0, FRAC_PI_2], distances: [0.0, 1.0, 0.0, 1.0]};
    group.expect(
        "one-shared",
        span(family(&[DX, DU]), family(&[DX, X_DU])),
        known,
    );

    let mut group = suite.group(
        &SPAN,
        "guard",
        "span.distance",
        "a missing or different ε beside the norm",
    );
    group.expect(
        "tiny",
        span(sum(&[(DX, 1e-12)]), family(&[DU])),
        fields! {distances: [0.5, 1.0]},
    );

    let mut group = suite.group(
        &SPAN,
        "dense",
        "span.distance",
        "a projection that assumes orthogonal generators",
    );
    let mut draw = group.draw();
    for (a, b) in (1..=5).flat_map(|a| (1..=5).map(move |b| (a, b))) {
        group.add(
            format_args!("{a}-{b}"),
            span(draw.uniforms(12 * a), draw.uniforms(12 * b)),
        );
    }
}

fn closures(suite: &mut Suite) {
    let mut group = suite.group(&CLOSURE, "known", "closure.residual", "a bracket with the other sign, one that skips the fields, or one cut off at the basis's degree");
    // A family, then its brackets: i, j, the residual, and the weight of generator k.
    let sine = 2.0 / 3.0;
    type Bracket = (usize, usize, f64, usize, f64);
    let algebras: [(_, _, &[Bracket]); 8] = [
        ("one", family(&[X_DX]), &[]),
        ("translations", family(&[DX, DU]), &[]),
        ("affine", family(&[DX, X_DX]), &[(0, 1, 0.0, 0, 1.0)]),
        (
            "heisenberg",
            family(&[DX, X_DU, DU]),
            &[(0, 1, 0.0, 2, 1.0)],
        ),
        (
            "sl2",
            family(&[DX, X_DX, XX_DX]),
            &[
                (0, 1, 0.0, 0, 1.0),
                (0, 2, 0.0, 1, 2.0),
                (1, 2, 0.0, 2, 1.0),
            ],
        ),
        ("open", family(&[DX, XX_DX]), &[(0, 1, 1.0, 0, 0.0)]),
        // [u∂x, x∂u] = u∂u - x∂x.
        ("fields", family(&[U_DX, X_DU]), &[(0, 1, 1.0, 0, 0.0)]),
        // [x²∂x, x∂u] = x²∂u, of which the span holds the mean, ∂u / 3.
        (
            "partly",
            family(&[XX_DX, X_DU, DU]),
            &[(0, 1, sine, 2, 1.0 / 3.0)],
        ),
    ];
    for (name, family, brackets) in algebras {
        let n = family.len() / 12;
        let (mut residuals, mut constants) = (vec![0.0; n * n], vec![0.0; n * n * n]);
        for &(i, j, residual, k, weight) in brackets {
            (residuals[i * n + j], residuals[j * n + i]) = (residual, residual);
            (
                constants[(i * n + j) * n + k],
                constants[(j * n + i) * n + k],
            ) = (weight, 0.0 - weight);
        }
        group.expect(
            name,
            basis().with("family", family),
            fields! {residuals: residuals, constants: constants},
        );
    }
    // [x²∂x, x²∂u] = 2x³∂u lies outside the basis.
    group.expect(
        "cubic",
        basis().with("family", family(&[XX_DX, XX_DU])),
        fields! {residuals: [0.0, 1.0, 1.0, 0.0]},
    );

    let mut group = suite.group(
        &CLOSURE,
        "dense",
        "closure.residual",
        "structure constants from the Euclidean product of coefficients",
    );
    let mut draw = group.draw();
    for (count, number) in (2..=5).flat_map(|count| (0..4).map(move |number| (count, number))) {
        group.add(
            format_args!("{count}-{number}"),
            basis().with("family", draw.uniforms(12 * count)),
        );
    }
}
