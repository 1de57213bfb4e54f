//! Householder QR and least squares.

use super::{Matrix, add_multiple, dot, length, scale};

impl Matrix {
    /// The square `R` of `self = QR`. It has the same singular values, and gives every
    /// combination of the columns the same length.
    pub fn triangle(mut self) -> Self {
        let size = self.columns;
        for step in 0..size.min(self.rows) {
            let mirror = &mut self.column_mut(step)[step..];
            let diagonal = -length(mirror).copysign(mirror[0]);
            if diagonal == 0.0 {
                continue;
            }
            let head = mirror[0] - diagonal;
            scale(mirror, 1.0 / head);
            mirror[0] = 1.0;
            for later in step + 1..size {
                let (mirror, column) = self.column_pair(step, later);
                let share = head / diagonal * dot(&mirror[step..], &column[step..]);
                add_multiple(&mut column[step..], share, &mirror[step..]);
            }
            self[(step, step)] = diagonal;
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
