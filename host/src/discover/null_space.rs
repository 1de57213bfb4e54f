//! Sampled determining equations as a matrix, and its null space.

use super::criterion::Tally;
use super::echelon;
use crate::linalg::{Matrix, largest, length, scale};
use crate::{Error, Result};

/// A singular value under this is zero. Rounding leaves about 1e-16.
pub(super) const EXACT: f64 = 1e-10;
const EQUILIBRATION_ROUNDS: usize = 12;
/// The SVD, which is far slower than QR, sees this many of the directions that clearly fail.
const FAILING_KEPT: usize = 100;

/// Linear equations, in scaled unknowns.
pub(super) struct System {
    /// A square matrix that gives every vector the same length as the equations do.
    triangle: Matrix,
    row_weights: Vec<f64>,
    /// A scaled unknown times this is the unknown itself.
    units: Vec<f64>,
}

/// Directions in the scaled unknowns, and how badly each fails the equations, the worst first.
pub(super) struct Spectrum {
    directions: Matrix,
    pub values: Vec<f64>,
}

impl System {
    pub fn new(rows: &[Vec<Tally>]) -> Result<Self> {
        let (row_weights, units) = equilibrate(rows).ok_or_else(|| {
            Error::scope(
                "equation: its terms overflow at this degree; change its units or lower --degree",
            )
        })?;
        Ok(Self {
            triangle: triangle(rows, &row_weights, &units),
            row_weights,
            units,
        })
    }

    /// The singular values, against the size of the terms that make up the entries.
    /// A large system leaves out its largest ones, which are far above `threshold`.
    pub fn spectrum(&self, threshold: f64) -> Spectrum {
        let weak = self
            .triangle
            .clone()
            .weak_directions(threshold.sqrt(), FAILING_KEPT);
        let svd = self.triangle.product(&weak).triangle().svd();
        Spectrum {
            directions: weak.product(&svd.right),
            values: svd.values,
        }
    }

    /// The generalised singular values against the separate terms of each row: how much of
    /// the change in the terms fails to cancel. An error of δ in the terms' coefficients moves
    /// these values by about δ, whatever the basis.
    ///
    /// `terms` has a row for each term; the rows of the system take turns at `term_counts`.
    pub fn relative_spectrum(&self, terms: &[Vec<Tally>], term_counts: &[usize]) -> Spectrum {
        let repeat = |(&weight, &count): (&f64, &usize)| std::iter::repeat_n(weight, count);
        let weights: Vec<f64> = self
            .row_weights
            .iter()
            .zip(term_counts.iter().cycle())
            .flat_map(repeat)
            .collect();
        let terms = triangle(terms, &weights, &self.units).svd();
        let (size, rank) = (self.units.len(), terms.rank(EXACT));
        let whitened = Matrix::from_fn(size, rank, |row, column| {
            terms.right[(row, column)] / terms.values[column]
        });
        let defects = self.triangle.product(&whitened).svd();

        let mut directions: Vec<Vec<f64>> = defects
            .right
            .columns()
            .map(|column| whitened.times(column))
            .collect();
        // What changes no term at all is a symmetry for any coefficients.
        directions.extend(terms.right.columns().skip(rank).map(<[f64]>::to_vec));
        let mut values = defects.values;
        values.resize(size, 0.0);
        Spectrum {
            directions: Matrix::from_columns(size, &directions),
            values,
        }
    }

    /// A sparse basis of the directions at or under `threshold`, in the unknowns themselves.
    /// Pivots are taken as early in `preference` as is stable.
    pub fn solutions(
        &self,
        spectrum: &Spectrum,
        threshold: f64,
        preference: &[usize],
    ) -> Vec<Vec<f64>> {
        let null: Vec<usize> = (0..spectrum.values.len())
            .filter(|&index| spectrum.values[index] <= threshold)
            .collect();
        let unscale = |vector: Vec<f64>| {
            vector
                .iter()
                .zip(&self.units)
                .map(|(value, unit)| value * unit)
                .collect()
        };
        let basis = echelon::sparse_basis(
            &self.triangle,
            &spectrum.directions.select(&null),
            preference,
        );
        basis.into_iter().map(unscale).collect()
    }
}

fn triangle(rows: &[Vec<Tally>], weights: &[f64], units: &[f64]) -> Matrix {
    let entry = |row: usize, column: usize| rows[row][column].value * weights[row] * units[column];
    Matrix::from_fn(rows.len(), units.len(), entry).triangle()
}

/// Weights for the rows and columns that even out the sizes of the entries' terms,
/// and so their rounding errors (Sinkhorn's iteration). The longest column of sizes is then 1.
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
    let column = |(sizes, unit): (&[f64], &f64)| {
        unit * length(
            &sizes
                .iter()
                .zip(&row_weights)
                .map(|(size, weight)| size * weight)
                .collect::<Vec<_>>(),
        )
    };
    let longest = largest(sizes.columns().zip(&units).map(column));
    scale(&mut row_weights, reciprocal(longest));
    let usable = row_weights
        .iter()
        .chain(&units)
        .all(|weight| weight.is_normal());
    usable.then_some((row_weights, units))
}
