//! The singular value decomposition by one-sided Jacobi rotations, which keeps
//! small singular values accurate.

use super::{Matrix, dot, length};

/// Convergence is quadratic and takes about ten sweeps.
const MAX_SWEEPS: usize = 60;

/// The singular values, one a column and largest first, and the right singular vectors.
#[derive(Debug, Clone)]
pub struct Svd {
    pub values: Vec<f64>,
    pub right: Matrix,
}

impl Svd {
    /// How many values are above `tolerance` times the largest.
    pub fn rank(&self, tolerance: f64) -> usize {
        self.values
            .iter()
            .take_while(|&&value| value > tolerance * self.values[0])
            .count()
    }
}

impl Matrix {
    /// The decomposition. The squares of the entries must not overflow.
    pub fn svd(mut self) -> Svd {
        let size = self.columns;
        let mut right = Self::from_fn(size, size, |row, column| f64::from(row == column));
        // Columns this short are rounding noise, and would never become orthogonal.
        let noise = dot(&self.entries, &self.entries) * 1e-36;
        let orthogonal = f64::EPSILON * (self.rows as f64).sqrt();
        for _ in 0..MAX_SWEEPS {
            let mut squares: Vec<f64> = self.columns().map(|column| dot(column, column)).collect();
            let mut rotated = false;
            for (p, q) in (0..size).flat_map(|p| (p + 1..size).map(move |q| (p, q))) {
                if squares[p] <= noise || squares[q] <= noise {
                    continue;
                }
                let overlap = dot(self.column(p), self.column(q));
                if overlap.abs() <= orthogonal * (squares[p] * squares[q]).sqrt() {
                    continue;
                }
                let cotangent = (squares[q] - squares[p]) / (2.0 * overlap);
                let tangent = 1.0 / (cotangent + libm::hypot(1.0, cotangent).copysign(cotangent));
                // Keeping the longer column first saves sweeps.
                let exchange = squares[p] < squares[q];
                rotate(self.column_pair(p, q), tangent, exchange);
                rotate(right.column_pair(p, q), tangent, exchange);
                for index in [p, q] {
                    squares[index] = dot(self.column(index), self.column(index));
                }
                rotated = true;
            }
            if !rotated {
                break;
            }
        }
        let lengths: Vec<f64> = self.columns().map(length).collect();
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| lengths[b].total_cmp(&lengths[a]));
        Svd {
            values: order.iter().map(|&index| lengths[index]).collect(),
            right: right.select(&order),
        }
    }
}

/// Rutishauser's form, as a correction to each entry. A cosine that rounds to 1 would
/// lengthen the columns a little with every small rotation.
fn rotate((first, second): (&mut [f64], &mut [f64]), tangent: f64, exchange: bool) {
    let secant = (1.0 + tangent * tangent).sqrt();
    let (sine, half) = (tangent / secant, tangent / (1.0 + secant));
    for (a, b) in first.iter_mut().zip(second.iter_mut()) {
        (*a, *b) = (*a - sine * (*b + half * *a), *b + sine * (*a - half * *b));
    }
    if exchange {
        first.swap_with_slice(second);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_values_of_the_second_difference() {
        let size = 20;
        let entry = |row: usize, column| {
            [2.0, -1.0]
                .get(row.abs_diff(column))
                .copied()
                .unwrap_or(0.0)
        };
        let matrix = Matrix::from_fn(size, size, entry);
        let svd = matrix.clone().svd();
        for (index, &value) in svd.values.iter().enumerate() {
            let angle = std::f64::consts::PI * (index + 1) as f64 / (size + 1) as f64;
            assert!((value - (2.0 + 2.0 * libm::cos(angle))).abs() < 1e-14);
            let image = matrix.times(svd.right.column(index));
            assert!((length(&image) - value).abs() < 1e-14);
        }
    }
}
