//! Small dense matrices. The usual libraries pick their kernels by processor,
//! so their bits would differ from one machine to the next.

mod qr;
mod subspace;
mod svd;

use std::ops::{Index, IndexMut};

pub use subspace::Subspace;

/// A matrix, stored column after column.
#[derive(Debug, Clone, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    entries: Vec<f64>,
}

impl Matrix {
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut entries = Vec::with_capacity(rows * columns);
        for column in 0..columns {
            entries.extend((0..rows).map(|row| entry(row, column)));
        }
        Self {
            rows,
            columns,
            entries,
        }
    }

    pub fn from_columns(rows: usize, columns: &[impl AsRef<[f64]>]) -> Self {
        Self::from_fn(rows, columns.len(), |row, column| {
            columns[column].as_ref()[row]
        })
    }

    pub fn row_count(&self) -> usize {
        self.rows
    }

    pub fn column_count(&self) -> usize {
        self.columns
    }

    pub fn column(&self, index: usize) -> &[f64] {
        &self.entries[index * self.rows..][..self.rows]
    }

    pub fn columns(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.columns).map(|index| self.column(index))
    }

    pub fn column_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.entries[index * self.rows..][..self.rows]
    }

    /// Two columns, with `first < second`.
    fn column_pair(&mut self, first: usize, second: usize) -> (&mut [f64], &mut [f64]) {
        let (before, after) = self.entries.split_at_mut(second * self.rows);
        (
            &mut before[first * self.rows..][..self.rows],
            &mut after[..self.rows],
        )
    }

    /// The given columns, in the given order.
    pub fn select(&self, columns: &[usize]) -> Self {
        Self::from_fn(self.rows, columns.len(), |row, index| {
            self[(row, columns[index])]
        })
    }

    /// `self · vector`.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.rows];
        for (column, &weight) in self.columns().zip(vector) {
            add_multiple(&mut product, weight, column);
        }
        product
    }

    /// `self · other`.
    pub fn product(&self, other: &Self) -> Self {
        let columns: Vec<Vec<f64>> = other.columns().map(|column| self.times(column)).collect();
        Self::from_columns(self.rows, &columns)
    }

    /// `selfᵀ · vector`.
    pub fn transposed_times(&self, vector: &[f64]) -> Vec<f64> {
        self.columns().map(|column| dot(column, vector)).collect()
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.entries[column * self.rows + row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.entries[column * self.rows + row]
    }
}

/// The dot product, in eight partial sums on every machine.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}

/// The Euclidean length.
pub fn length(vector: &[f64]) -> f64 {
    liegauge_kernel::norm::l2(crate::isa(), vector)
}

/// The mean; NaN for no values.
pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The largest of `values` and zero.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .fold(0.0, |most, value| if value > most { value } else { most })
}

/// `target += factor · source`.
pub fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += factor * source;
    }
}

/// `vector *= factor`.
pub fn scale(vector: &mut [f64], factor: f64) {
    vector.iter_mut().for_each(|entry| *entry *= factor);
}

/// What is left of `vector` outside the span of the orthonormal `units`.
pub fn remainder<'a>(units: impl Iterator<Item = &'a [f64]> + Clone, vector: &[f64]) -> Vec<f64> {
    let mut rest = vector.to_vec();
    // The second pass removes what rounding left of the first.
    for unit in units.clone().chain(units) {
        let share = dot(unit, &rest);
        add_multiple(&mut rest, -share, unit);
    }
    rest
}
