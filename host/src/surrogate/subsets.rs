//! The search for the few columns that best explain another.

use std::collections::BTreeSet;

use crate::linalg::{Matrix, add_multiple, dot, length};

/// The most terms in a fitted equation, beside its time derivative.
pub const MAX_TERMS: usize = 14;
/// So many subsets of each size grow into the next, and the best few are returned.
const BEAM: (usize, usize) = (24, 4);
/// One subset grows to this size, and then sheds its weakest columns again. That finds groups
/// whose members explain nothing alone.
const CROWD: usize = 48;
/// A unit column with less than this left outside a subset's span adds nothing to it.
pub(super) const DEPENDENT: f64 = 1e-11;

/// Promising sorted subsets of `allowed`, of every size, for explaining the last column of
/// `matrix`. All columns have unit length.
pub(super) fn search(matrix: &Matrix, allowed: &[usize]) -> BTreeSet<Vec<usize>> {
    let mut found = BTreeSet::from([Vec::new()]);
    let mut beam = vec![Subset {
        chosen: Vec::new(),
        rest: matrix.clone(),
    }];
    for size in 1..=CROWD {
        let grown = grow(&beam, allowed, if size <= MAX_TERMS { BEAM.0 } else { 1 });
        if grown.is_empty() {
            break;
        }
        beam = grown;
        if size <= MAX_TERMS {
            found.extend(beam.iter().take(BEAM.1).map(|subset| subset.chosen.clone()));
            shed(matrix, beam[0].chosen.clone(), &mut found);
        }
    }
    shed(matrix, beam.swap_remove(0).chosen, &mut found);
    found
}

struct Subset {
    chosen: Vec<usize>,
    /// What is left of every column outside the span of the chosen ones.
    rest: Matrix,
}

/// The best `width` subsets with one more column, the best first.
fn grow(beam: &[Subset], allowed: &[usize], width: usize) -> Vec<Subset> {
    let mut steps = Vec::new();
    for subset in beam {
        let target = subset.rest.column(subset.rest.column_count() - 1);
        let before = dot(target, target);
        for &index in allowed
            .iter()
            .filter(|index| !subset.chosen.contains(index))
        {
            let column = subset.rest.column(index);
            let (square, overlap) = (dot(column, column), dot(column, target));
            if square > DEPENDENT * DEPENDENT {
                steps.push((before - overlap * overlap / square, subset, index));
            }
        }
    }
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut seen = BTreeSet::new();
    let step = |(_, subset, index): (f64, &Subset, usize)| {
        let mut chosen = [subset.chosen.as_slice(), &[index]].concat();
        chosen.sort_unstable();
        seen.insert(chosen.clone()).then(|| {
            let (new, mut rest) = (subset.rest.column(index), subset.rest.clone());
            let square = dot(new, new);
            for other in 0..rest.column_count() {
                let column = rest.column_mut(other);
                add_multiple(column, -dot(new, column) / square, new);
            }
            Subset { chosen, rest }
        })
    };
    steps.into_iter().filter_map(step).take(width).collect()
}

/// Drops the column that is missed least, again and again, and keeps each small subset.
fn shed(matrix: &Matrix, mut chosen: Vec<usize>, found: &mut BTreeSet<Vec<usize>>) {
    let with_target = |columns: &[usize], last: usize| [columns, &[last]].concat();
    let mut triangle = matrix
        .select(&with_target(&chosen, matrix.column_count() - 1))
        .triangle();
    while chosen.len() > 1 {
        let size = chosen.len();
        let coefficients = triangle.solve_upper(triangle.column(size)[..size].to_vec());
        let inverse = inverse_rows(&triangle, size);
        let loss = |&index: &usize| coefficients[index].abs() / length(inverse.column(index));
        let weakest = (0..size)
            .min_by(|a, b| loss(a).total_cmp(&loss(b)))
            .unwrap_or(0);
        chosen.remove(weakest);
        triangle = triangle
            .select(&Vec::from_iter(
                (0..=size).filter(|&index| index != weakest),
            ))
            .triangle();
        if chosen.len() <= MAX_TERMS {
            found.insert(chosen.clone());
        }
    }
}

/// The rows of the inverse of the leading triangle of this `size`, as columns.
pub(super) fn inverse_rows(triangle: &Matrix, size: usize) -> Matrix {
    let unit = |column| Vec::from_iter((0..=column).map(|row| f64::from(row == column)));
    let columns: Vec<Vec<f64>> = (0..size)
        .map(|column| triangle.solve_upper(unit(column)))
        .collect();
    Matrix::from_fn(size, size, |column, row| {
        columns[column].get(row).copied().unwrap_or(0.0)
    })
}
