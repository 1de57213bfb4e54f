//! A sparse echelon basis of a null space, so that it reads like a textbook's.

use crate::linalg::{Matrix, Subspace, add_multiple, largest, length, scale};

/// A pivot is at least this share of the best one left, which bounds the growth of errors.
const PIVOT_SHARE: f64 = 0.05;
/// Dropping entries may raise a vector's residual by this factor, or to rounding level.
const ALLOWED_GROWTH: f64 = 4.0;
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Vectors with the span of the columns of `basis`, which solve `system`. Each is 1 at its
/// pivot and 0 at the others'. Pivots are taken as early in `preference` as is stable.
pub(super) fn sparse_basis(system: &Matrix, basis: &Matrix, preference: &[usize]) -> Vec<Vec<f64>> {
    let mut vectors: Vec<Vec<f64>> = Subspace::new(basis)
        .basis
        .columns()
        .map(<[f64]>::to_vec)
        .collect();
    let mut pivots = Vec::new();
    for done in 0..vectors.len() {
        let height =
            |unknown: usize| largest(vectors[done..].iter().map(|vector| vector[unknown].abs()));
        let best = largest(preference.iter().map(|&unknown| height(unknown)));
        let Some(&pivot) = preference
            .iter()
            .find(|&&unknown| height(unknown) >= PIVOT_SHARE * best)
        else {
            break;
        };
        let tallest =
            (done..vectors.len()).find(|&index| vectors[index][pivot].abs() == height(pivot));
        vectors.swap(done, tallest.unwrap_or(done));

        let mut leader = vectors[done].clone();
        scale(&mut leader, 1.0 / vectors[done][pivot]);
        leader[pivot] = 1.0;
        for vector in &mut vectors {
            let share = vector[pivot];
            add_multiple(vector, -share, &leader);
        }
        vectors[done] = leader;
        pivots.push(pivot);
    }
    vectors
        .into_iter()
        .zip(pivots)
        .map(|(vector, pivot)| sparsest(system, vector, pivot))
        .collect()
}

/// Solves again on the fewest of the vector's largest entries that do as well.
///
/// The entries that should vanish then are exact zeros, which no change of units can blow
/// up, and the rest are as accurate as their own few columns allow.
fn sparsest(system: &Matrix, vector: Vec<f64>, pivot: usize) -> Vec<f64> {
    let allowed = ALLOWED_GROWTH * length(&system.times(&vector)) + ROUNDING * length(&vector);
    let mut tried = None;
    for cut in
        std::iter::successors(Some(1.0), |cut| Some(cut / 4.0)).take_while(|&cut| cut > ROUNDING)
    {
        let support: Vec<usize> = (0..vector.len())
            .filter(|&i| i != pivot && vector[i].abs() > cut)
            .collect();
        if tried.replace(support.len()) == Some(support.len()) {
            continue;
        }
        let (solution, residual) = system.select(&support).least_squares(system.column(pivot));
        if residual <= allowed {
            let mut sparse = vec![0.0; vector.len()];
            sparse[pivot] = 1.0;
            for (unknown, value) in support.into_iter().zip(solution) {
                // An entry that only made up for the ones just dropped ends as rounding error.
                sparse[unknown] = if value.abs() > 1e-6 * cut {
                    -value
                } else {
                    0.0
                };
            }
            return sparse;
        }
    }
    vector
}
