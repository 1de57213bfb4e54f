//! The determining equations as a matrix, and its null space.

use rayon::prelude::*;

use super::criterion::{Criterion, Tally};
use crate::equation::{Compiled, Equation};
use crate::linalg::{Matrix, scale};

/// A singular value under this share of the largest is zero. Rounding leaves about 1e-16.
const EXACT: f64 = 1e-10;
/// The largest uncertainty that still tells a symmetry from the rest.
const MAX_TOLERANCE: f64 = 0.1;
const EQUILIBRATION_ROUNDS: usize = 12;

/// The solutions of the determining equations, in scaled unknowns.
pub(super) struct NullSpace {
    /// A square matrix that gives every vector the same length as the sampled equations do.
    pub system: Matrix,
    /// A scaled unknown times this is the coefficient itself.
    pub units: Vec<f64>,
    /// One column a solution.
    pub basis: Matrix,
    /// The values that the rank was read from, largest first, and the threshold.
    pub values: Vec<f64>,
    pub threshold: f64,
}

impl NullSpace {
    /// `None` if the criterion overflows at the `points`.
    pub fn find(equation: &Equation, criterion: &Criterion, points: &[Vec<f64>]) -> Option<Self> {
        let terms = equation.term_programs();
        let sample = |groups: &[&[Compiled]]| -> Vec<Vec<Tally>> {
            points
                .par_iter()
                .flat_map_iter(|point| criterion.rows(point, groups))
                .collect()
        };
        let rows = sample(&terms.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let (row_weights, units) = equilibrate(&rows)?;
        let triangle = |rows: &[Vec<Tally>], weights: &[f64]| {
            let entry =
                |row: usize, column: usize| rows[row][column].value * weights[row] * units[column];
            Matrix::from_fn(rows.len(), units.len(), entry).triangle()
        };
        let system = triangle(&rows, &row_weights);

        let (directions, values, threshold) = match equation.uncertainty() {
            Some(uncertainty) if uncertainty > EXACT => {
                let apart = sample(
                    &terms
                        .iter()
                        .flat_map(|terms| terms.chunks(1))
                        .collect::<Vec<_>>(),
                );
                let repeat = |(&weight, terms): (&f64, &Vec<Compiled>)| {
                    std::iter::repeat_n(weight, terms.len())
                };
                let weights: Vec<f64> = row_weights
                    .iter()
                    .zip(terms.iter().cycle())
                    .flat_map(repeat)
                    .collect();
                let (directions, values) = relative_defects(&system, triangle(&apart, &weights));
                (directions, values, uncertainty.clamp(EXACT, MAX_TOLERANCE))
            }
            _ => {
                let mut svd = system.clone().svd();
                let largest = svd.values[0];
                scale(
                    &mut svd.values,
                    if largest > 0.0 { 1.0 / largest } else { 0.0 },
                );
                (svd.right, svd.values, EXACT)
            }
        };
        let null: Vec<usize> = (0..values.len())
            .filter(|&index| values[index] <= threshold)
            .collect();
        Some(Self {
            system,
            units,
            basis: directions.select(&null),
            values,
            threshold,
        })
    }
}

/// Weights for the rows and columns that even out the sizes of the entries' terms,
/// and so their rounding errors (Sinkhorn's iteration).
fn equilibrate(rows: &[Vec<Tally>]) -> Option<(Vec<f64>, Vec<f64>)> {
    let sizes = Matrix::from_fn(rows.len(), rows.first()?.len(), |row, column| {
        rows[row][column].size
    });
    let reciprocal = |sum: f64| if sum == 0.0 { 1.0 } else { 1.0 / sum };
    let mut row_weights = vec![1.0; rows.len()];
    let mut units = Vec::new();
    for _ in 0..EQUILIBRATION_ROUNDS {
        units = sizes
            .transposed_times(&row_weights)
            .into_iter()
            .map(reciprocal)
            .collect();
        row_weights = sizes.times(&units).into_iter().map(reciprocal).collect();
    }
    let usable = row_weights
        .iter()
        .chain(&units)
        .all(|weight| weight.is_normal());
    usable.then_some((row_weights, units))
}

/// The generalised singular vectors and values of the equations against their separate
/// terms: directions, and how much of the change in their terms fails to cancel.
///
/// An error of δ in the coefficients moves these values by about δ, whatever the basis.
fn relative_defects(system: &Matrix, terms: Matrix) -> (Matrix, Vec<f64>) {
    let size = system.column_count();
    let terms = terms.svd();
    let rank = terms.rank(EXACT);
    let whitened = Matrix::from_fn(size, rank, |row, column| {
        terms.right[(row, column)] / terms.values[column]
    });
    let images: Vec<Vec<f64>> = whitened
        .columns()
        .map(|column| system.times(column))
        .collect();
    let defects = Matrix::from_columns(size, &images).svd();

    let mut directions: Vec<Vec<f64>> = defects
        .right
        .columns()
        .map(|column| whitened.times(column))
        .collect();
    // What changes no term at all is a symmetry for any coefficients.
    directions.extend(terms.right.columns().skip(rank).map(<[f64]>::to_vec));
    let mut values = defects.values;
    values.resize(size, 0.0);
    (Matrix::from_columns(size, &directions), values)
}
