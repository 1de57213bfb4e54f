//! Pushing every sample forward and inverting that map, where the axes follow the fields.

use super::{Job, coordinates, finite, interpolate};
use crate::flow::Flow;
use crate::grid::{self, Axis};
use crate::{NAN, power_of_two};

type Matrix = Vec<Vec<f64>>;

/// What a grid point lies in.
#[derive(Clone)]
enum Cover {
    Nothing,
    /// The cell with this lowest corner, and the inverse of its Jacobian.
    Cell(Vec<usize>, Matrix),
    Fold,
}

struct Push<'a> {
    axes: Vec<Axis>,
    shape: Vec<usize>,
    moving: &'a [usize],
    /// One table for each moving axis.
    displacements: Vec<Vec<f64>>,
}

/// The fields' values at each grid point.
pub(super) fn points(job: &Job) -> Vec<Vec<f64>> {
    let Job {
        fields,
        terms,
        moving,
        ..
    } = job;
    let mut axes = job.axes.to_vec();
    for (v, axis) in axes.iter_mut().enumerate() {
        axis.periodic &= !terms.iter().any(|term| term.factors.contains(&v));
    }
    let (shape, flow) = (
        grid::shape(&axes),
        Flow::new(terms, job.epsilon, &job.sizes),
    );
    let indices = grid::indices(&shape);
    let (mut displacements, mut values) = (
        vec![Vec::new(); moving.len()],
        vec![Vec::new(); fields.len()],
    );
    for (offset, index) in indices.iter().enumerate() {
        let z = Vec::from_iter(
            coordinates(&axes, index)
                .into_iter()
                .chain(fields.iter().map(|field| field[offset])),
        );
        let new = flow.advance(&(0..z.len()).collect(), &z);
        for (table, &axis) in displacements.iter_mut().zip(moving) {
            table.push(finite((new[axis] - z[axis]) / axes[axis].step));
        }
        values
            .iter_mut()
            .zip(&new[axes.len()..])
            .for_each(|(table, &value)| table.push(finite(value)));
    }

    let push = Push {
        axes,
        shape,
        moving,
        displacements,
    };
    let mut covers = vec![Cover::Nothing; indices.len()];
    for (points, cover) in indices.iter().filter_map(|corner| push.cell(corner)) {
        for point in points {
            if matches!(cover, Cover::Fold) || matches!(covers[point], Cover::Nothing) {
                covers[point] = cover.clone();
            }
        }
    }
    let point = |(index, cover): (&Vec<usize>, &Cover)| {
        let source = if let Cover::Cell(corner, inverse) = cover {
            push.source(index, corner, inverse)
        } else {
            None
        };
        values
            .iter()
            .map(|table| {
                source
                    .as_ref()
                    .map_or(NAN, |source| push.read(table, index, source))
            })
            .collect()
    };
    indices.iter().zip(&covers).map(point).collect()
}

impl Push<'_> {
    /// The offset of `index` with the moving axes at `places`, wrapped.
    fn offset(&self, index: &[usize], places: impl Fn(usize) -> i64) -> usize {
        let mut index = index.to_vec();
        for (i, &axis) in self.moving.iter().enumerate() {
            index[axis] = places(i).rem_euclid(self.shape[axis] as i64) as usize;
        }
        grid::offset(&self.shape, &index)
    }

    fn read(&self, table: &[f64], index: &[usize], position: &[f64]) -> f64 {
        let mut origin = index.to_vec();
        self.moving.iter().for_each(|&axis| origin[axis] = 0);
        interpolate(&self.axes, self.moving, table, &origin, position)
    }

    /// The grid points in the box of the cell at `corner`, and what it makes of them.
    fn cell(&self, corner: &[usize]) -> Option<(Vec<usize>, Cover)> {
        let d = self.moving.len();
        let q = Vec::from_iter(self.moving.iter().map(|&axis| corner[axis]));
        let displacement = |i: usize, o: &[usize]| {
            self.displacements[i][self.offset(corner, |j| (q[j] + o[j]) as i64)]
        };
        let (mut firsts, mut counts) = (Vec::new(), Vec::new());
        for i in 0..d {
            let axis = self.axes[self.moving[i]];
            let corners = grid::indices(&vec![2; d]);
            let mut places = Vec::from_iter(
                corners
                    .iter()
                    .map(|o| (q[i] + o[i]) as f64 + displacement(i, o)),
            );
            let near = |o: &Vec<usize>| displacement(i, o).abs() <= power_of_two(40);
            if (!axis.periodic && q[i] + 1 == axis.len) || !corners.iter().all(near) {
                return None;
            }
            places.sort_by(f64::total_cmp);
            let mut first = -(power_of_two(-30) - places[0]).floor() as i64;
            let mut last = (places[places.len() - 1] + power_of_two(-30)).floor() as i64;
            if !axis.periodic {
                (first, last) = (first.max(0), last.min(axis.len as i64 - 1));
            }
            firsts.push(first);
            counts.push(last.saturating_sub(first).saturating_add(1).max(0) as usize);
        }
        if !(1..=65_536).contains(
            &counts
                .iter()
                .fold(1, |product: usize, &count| product.saturating_mul(count)),
        ) {
            return None;
        }
        let entry = |i: usize, j: usize| {
            let step = Vec::from_iter((0..d).map(|k| usize::from(k == j)));
            (displacement(i, &step) - displacement(i, &vec![0; d])) + f64::from(i == j)
        };
        let (inverse, determinant) = invert(
            (0..d)
                .map(|i| (0..d).map(|j| entry(i, j)).collect())
                .collect(),
        );
        let points = grid::indices(&counts)
            .into_iter()
            .map(|o| self.offset(corner, |i| firsts[i] + o[i] as i64));
        Some((
            points.collect(),
            if determinant > 0.0 {
                Cover::Cell(corner.to_vec(), inverse)
            } else {
                Cover::Fold
            },
        ))
    }

    /// The position that is carried to the point `index`, by the chord method from `corner`.
    fn source(&self, index: &[usize], corner: &[usize], inverse: &Matrix) -> Option<Vec<f64>> {
        let d = self.moving.len();
        let axis = |i: usize| {
            (
                self.axes[self.moving[i]].periodic,
                self.shape[self.moving[i]] as f64,
            )
        };
        let mut s = Vec::from_iter(self.moving.iter().map(|&axis| corner[axis] as f64));
        let mut displacement = Vec::from_iter(
            self.displacements
                .iter()
                .map(|table| table[grid::offset(&self.shape, corner)]),
        );
        for _ in 0..48 {
            let miss = |i: usize| {
                let ((periodic, n), miss) = (
                    axis(i),
                    (s[i] - index[self.moving[i]] as f64) + displacement[i],
                );
                if periodic {
                    miss - n * (miss / n + 0.5).floor()
                } else {
                    miss
                }
            };
            let source = Vec::from_iter(
                (0..d).map(|i| s[i] - (0..d).fold(0.0, |sum, j| sum + inverse[i][j] * miss(j))),
            );
            let next = Vec::from_iter((0..d).map(|i| {
                if axis(i).0 {
                    source[i]
                } else {
                    source[i].clamp(0.0, axis(i).1 - 1.0)
                }
            }));
            if !(0..d).any(|i| (next[i] - s[i]).abs() > power_of_two(-42) * axis(i).1) {
                return Some(source);
            }
            s = next;
            displacement = self
                .displacements
                .iter()
                .map(|table| self.read(table, index, &s))
                .collect();
        }
        None
    }
}

/// The inverse and the determinant, by Gauss-Jordan elimination.
fn invert(mut j: Matrix) -> (Matrix, f64) {
    let d = j.len();
    let mut k: Matrix = (0..d)
        .map(|r| (0..d).map(|c| f64::from(r == c)).collect())
        .collect();
    let mut determinant = 1.0;
    for c in 0..d {
        for r in c + 1..d {
            if j[r][c].abs() > j[c][c].abs() {
                j.swap(r, c);
                k.swap(r, c);
                determinant = -determinant;
            }
        }
        let pivot = j[c][c];
        determinant *= pivot;
        j[c].iter_mut()
            .chain(&mut k[c])
            .for_each(|entry| *entry /= pivot);
        for r in (0..d).filter(|&r| r != c) {
            let f = j[r][c];
            for column in 0..d {
                j[r][column] -= f * j[c][column];
                k[r][column] -= f * k[c][column];
            }
        }
    }
    (k, determinant)
}
