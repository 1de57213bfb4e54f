//! The span of some vectors.

use super::{Matrix, dot, length, remainder, scale};

/// A column that is this close to the span of those before it adds nothing to the rank.
const DEPENDENT: f64 = 1e-12;

/// The span of some columns.
pub struct Subspace {
    /// Orthonormal columns with the same span.
    pub basis: Matrix,
    /// The columns that the basis was built from.
    independent: Vec<usize>,
    /// The independent columns in that basis: an upper triangle.
    triangle: Matrix,
    column_count: usize,
}

impl Subspace {
    pub fn new(columns: &Matrix) -> Self {
        let mut units: Vec<Vec<f64>> = Vec::new();
        let mut independent = Vec::new();
        for (index, column) in columns.columns().enumerate() {
            let mut rest = remainder(units.iter().map(Vec::as_slice), column);
            let size = length(&rest);
            if size > DEPENDENT * length(column) {
                scale(&mut rest, 1.0 / size);
                units.push(rest);
                independent.push(index);
            }
        }
        let share =
            |row: usize, column: usize| dot(&units[row], columns.column(independent[column]));
        Self {
            triangle: Matrix::from_fn(units.len(), units.len(), share),
            basis: Matrix::from_columns(columns.row_count(), &units),
            independent,
            column_count: columns.column_count(),
        }
    }

    pub fn rank(&self) -> usize {
        self.independent.len()
    }

    /// The ratio of the largest to the smallest singular value of the independent columns.
    pub fn condition(&self) -> f64 {
        match self.triangle.clone().svd().values.as_slice() {
            [largest, .., smallest] => largest / smallest,
            _ => 1.0,
        }
    }

    /// What is left of `vector` outside the span.
    pub fn remainder(&self, vector: &[f64]) -> Vec<f64> {
        remainder(self.basis.columns(), vector)
    }

    /// The weights of the original columns in the projection of `vector`.
    pub fn weights(&self, vector: &[f64]) -> Vec<f64> {
        let shares = self
            .triangle
            .solve_upper(self.basis.transposed_times(vector));
        let mut weights = vec![0.0; self.column_count];
        for (&index, share) in self.independent.iter().zip(shares) {
            weights[index] = share;
        }
        weights
    }
}
