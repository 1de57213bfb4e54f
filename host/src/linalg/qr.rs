//! Householder QR and least squares.

use rayon::prelude::*;

use super::{Matrix, Subspace, add_multiple, dot, length, scale};

/// Fewer entries than this are not worth handing to another thread.
const SHARED_WORK: usize = 1 << 16;

impl Matrix {
    /// The square `R` of `self = QR`. It has the same singular values, and gives every
    /// combination of the columns the same length.
    pub fn triangle(mut self) -> Self {
        let size = self.columns;
        for step in 0..size.min(self.rows) {
            self.reflect(step);
        }
        let upper = |row, column| {
            if row <= column && row < self.rows {
                self[(row, column)]
            } else {
                0.0
            }
        };
        Self::from_fn(size, size, upper)
    }

    /// Reflects the rows from `step` on, so that this column ends at the diagonal.
    /// What is left under the diagonal has no meaning.
    fn reflect(&mut self, step: usize) {
        let rows = self.rows;
        let (mirror, later) = self.entries[step * rows..].split_at_mut(rows);
        let mirror = &mut mirror[step..];
        let diagonal = -length(mirror).copysign(mirror[0]);
        if diagonal == 0.0 {
            return;
        }
        let head = mirror[0] - diagonal;
        scale(mirror, 1.0 / head);
        mirror[0] = 1.0;
        let columns = later.par_chunks_mut(rows);
        columns
            .with_min_len(SHARED_WORK.div_ceil(mirror.len()))
            .for_each(|column| {
                let share = head / diagonal * dot(mirror, &column[step..]);
                add_multiple(&mut column[step..], share, mirror);
            });
        mirror[0] = diagonal;
    }

    /// Orthonormal directions that include the null space of this square matrix. QR with
    /// pivoting drops all but the `kept` weakest of the directions whose pivots pass `floor`.
    pub fn weak_directions(mut self, floor: f64, kept: usize) -> Self {
        let size = self.columns;
        let mut order = Vec::from_iter(0..size);
        let mut strong = 0;
        while let Some((pivot, square)) = (strong..size)
            .map(|index| (index, &self.column(index)[strong..]))
            .map(|(index, rest)| (index, dot(rest, rest)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            && square > floor * floor
        {
            if pivot > strong {
                let (first, second) = self.column_pair(strong, pivot);
                first.swap_with_slice(second);
                order.swap(strong, pivot);
            }
            self.reflect(strong);
            strong += 1;
        }
        let dropped = strong.saturating_sub(kept);
        let mut free = Vec::from_iter(dropped..size);
        free.sort_by_key(|&index| order[index]);
        let direction = |index: usize| {
            let mut direction = vec![0.0; size];
            direction[order[index]] = 1.0;
            let solved = self.solve_upper(self.column(index)[..dropped].to_vec());
            for (&unknown, value) in order.iter().zip(solved) {
                direction[unknown] = -value;
            }
            direction
        };
        let directions: Vec<Vec<f64>> = free.into_iter().map(direction).collect();
        Subspace::new(&Self::from_columns(size, &directions)).basis
    }

    /// The `x` that brings `self · x` closest to `target`, and the distance that is left.
    /// The columns must be independent.
    pub fn least_squares(&self, target: &[f64]) -> (Vec<f64>, f64) {
        let size = self.columns;
        let columns: Vec<&[f64]> = self.columns().chain([target]).collect();
        let triangle = Self::from_columns(self.rows, &columns).triangle();
        let solution = triangle.solve_upper(triangle.column(size)[..size].to_vec());
        (solution, triangle[(size, size)].abs())
    }

    /// Solves with the leading upper triangle that is as large as `target`.
    pub fn solve_upper(&self, mut target: Vec<f64>) -> Vec<f64> {
        for step in (0..target.len()).rev() {
            target[step] /= self[(step, step)];
            let known = target[step];
            add_multiple(&mut target[..step], -known, self.column(step));
        }
        target
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_a_line_as_by_hand() {
        // Through (0, 1), (1, 2), (2, 2): 7/6 + x/2, missing by (-1, 2, -1)/6.
        let matrix = Matrix::from_columns(3, &[[1.0, 1.0, 1.0], [0.0, 1.0, 2.0]]);
        let (line, distance) = matrix.least_squares(&[1.0, 2.0, 2.0]);
        assert!((line[0] - 7.0 / 6.0).abs() < 1e-15 && (line[1] - 0.5).abs() < 1e-15);
        assert!((distance - 6f64.sqrt() / 6.0).abs() < 1e-15);
    }
}
