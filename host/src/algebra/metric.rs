//! The inner product of generators: the mean over [-1, 1] in every variable, summed over components.

use std::collections::BTreeMap;

use super::{Generator, Monomial};
use crate::json::{Map, Value, json, object};
use crate::linalg::Matrix;
use crate::objects::BasisSpec;

/// The contract's ε, which keeps a ratio of norms finite.
pub(super) const GUARD: f64 = 1e-12;

/// The keys with which PDELie states the inner product.
pub(super) fn description(basis: &BasisSpec) -> Map {
    let weights: Map = basis
        .component_names
        .iter()
        .map(|name| (name.clone(), json!(1.0)))
        .collect();
    let bounds: Value = basis.variables.iter().map(|_| json!([-1.0, 1.0])).collect();
    object! {
        "inner_product": "normalized_polynomial_l2",
        "domain": {"kind": "normalized_hypercube", "variables": basis.variables, "bounds": bounds},
        "component_weights": weights,
    }
}

/// One column a generator, in an orthonormal basis of products of Legendre polynomials.
/// Lengths and angles are then Euclidean, and no Gram matrix squares the rounding error.
pub(super) fn coordinates<'a>(generators: impl IntoIterator<Item = &'a Generator>) -> Matrix {
    let mut rows: BTreeMap<(usize, Monomial), usize> = BTreeMap::new();
    let mut entries = Vec::new();
    let mut column_count = 0;
    for generator in generators {
        for (component, monomial, coefficient) in generator.terms() {
            for (degrees, weight) in legendre_expansion(monomial) {
                let next = rows.len();
                let row = *rows.entry((component, degrees)).or_insert(next);
                entries.push(((row, column_count), coefficient * weight));
            }
        }
        column_count += 1;
    }
    let mut matrix = Matrix::from_fn(rows.len(), column_count, |_, _| 0.0);
    for (place, value) in entries {
        matrix[place] += value;
    }
    matrix
}

/// A monomial as a sum of products of unit Legendre polynomials, each named by its degrees.
fn legendre_expansion(monomial: Monomial) -> Vec<(Monomial, f64)> {
    let mut sum = vec![(monomial, 1.0)];
    for (variable, &power) in monomial
        .powers
        .iter()
        .enumerate()
        .filter(|&(_, &power)| power > 0)
    {
        let expand = |(degrees, weight): (Monomial, f64)| {
            let part = move |degree| {
                (
                    degrees.with(variable, degree),
                    weight * overlap(power, degree),
                )
            };
            (power % 2..=power).step_by(2).map(part)
        };
        sum = sum.into_iter().flat_map(expand).collect();
    }
    sum
}

/// The mean of `x^power` times the unit Legendre polynomial of `degree`, of equal parity.
fn overlap(power: u8, degree: u8) -> f64 {
    let (n, k) = (f64::from(power), f64::from(degree));
    let steps = (0..degree)
        .map(f64::from)
        .map(|j| (n - j) / (n + k + 1.0 - 2.0 * j));
    (2.0 * k + 1.0).sqrt() * steps.product::<f64>() / (n - k + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::equation::Variables;
    use crate::linalg::dot;

    #[test]
    fn inner_products_are_means_over_the_cube() {
        let variables = Variables::new(&["x"], &["u"]).unwrap();
        for (a, b) in (0..7).flat_map(|a| (0..7).map(move |b| (a, b))) {
            let pair =
                [a, b].map(|n| Generator::parse(&format!("x^{n}*u*dx"), &variables).unwrap());
            let columns = coordinates(&pair);
            let mean = if (a + b) % 2 == 0 {
                1.0 / f64::from(3 * (a + b + 1))
            } else {
                0.0
            };
            assert!((dot(columns.column(0), columns.column(1)) - mean).abs() < 1e-15);
        }
    }
}
