//! The images of a grid's cells: which one covers each point, and where the graph folds.
//!
//! Positions are in steps, and have one entry for each axis that moves.

use super::stride;
use super::taps::{FARTHEST, SLACK, floor};
use crate::NAN;
use crate::flow::Flow;
use crate::grid::{Axis, Grid, MAX_AXES};

/// A cell whose image spans more points than this is passed over: the grid cannot resolve it.
const MOST_COVERED: f64 = 65536.0;
/// Times an axis's length, the change in a position at which Newton's method stops.
const TOLERANCE: f64 = 1.0 / (1u64 << 42) as f64;
/// In place of a cell: the graph has several sheets over this point.
const FOLDED: f64 = -1.0;

pub(super) type Vector = [f64; MAX_AXES];
type Matrix = [Vector; MAX_AXES];

/// An axis that moves.
#[derive(Clone, Copy)]
struct Moving<'a> {
    number: usize,
    axis: Axis,
    stride: usize,
    displacements: &'a [f64],
}

impl Moving<'_> {
    fn index(&self, place: usize) -> Option<usize> {
        place.checked_div(self.stride)?.checked_rem(self.axis.len)
    }
}

/// How far the flow takes each sample along each axis that moves.
pub(super) struct Displacements<'a>(heapless::Vec<Moving<'a>, MAX_AXES>);

/// The cell whose lowest corner is a given sample.
struct Cell {
    corner: Vector,
    /// From a corner's place to the next corner's, along each axis. It wraps at a seam.
    edges: [usize; MAX_AXES],
    displacement: Vector,
    jacobian: Matrix,
}

/// Newton's method for the source of one point.
#[derive(Clone, Copy)]
pub(super) struct Search {
    target: Vector,
    inverse: Matrix,
    pub guess: Vector,
    /// The displacement at `guess`.
    pub displacement: Vector,
}

impl<'a> Displacements<'a> {
    /// `tables` holds one plane for every axis of `grid`.
    pub fn new(flow: &Flow, grid: &Grid, tables: &'a [f64]) -> Option<Self> {
        let mut moving = heapless::Vec::new();
        for (number, &axis) in grid.axes().iter().enumerate() {
            if flow.moves(number) {
                let axis = Moving {
                    number,
                    axis,
                    stride: stride(grid, number),
                    displacements: tables.get(number * grid.points()..)?,
                };
                moving.push(axis).ok()?;
            }
        }
        Some(Self(moving))
    }

    pub fn planes(&self) -> impl Iterator<Item = &[f64]> {
        self.0.iter().map(|moving| moving.displacements)
    }

    /// Gives each point the place of the first cell whose image's bounding box holds it, a
    /// negative number if a folded cell's does, and NaN if none does.
    pub fn find_cells(&self, cells: &mut [f64]) -> Option<()> {
        cells.fill(NAN);
        for place in 0..cells.len() {
            if let Some(cell) = self.cell(place)
                && let Some((first, counts)) = self.covered(place, &cell)
            {
                let upright = invert(cell.jacobian, self.0.len()).1 > 0.0;
                let mut origin = place;
                for (moving, corner) in self.0.iter().zip(cell.corner) {
                    origin -= corner as usize * moving.stride;
                }
                for mut rest in 0..counts.iter().product() {
                    let mut point = origin;
                    for ((moving, first), count) in self.0.iter().zip(first).zip(counts) {
                        let index = first + rest.checked_rem(count)?;
                        point += index.checked_rem(moving.axis.len)? * moving.stride;
                        rest = rest.checked_div(count)?;
                    }
                    let slot = cells.get_mut(point)?;
                    if !upright {
                        *slot = FOLDED;
                    } else if slot.is_nan() {
                        *slot = place as f64;
                    }
                }
            }
        }
        Some(())
    }

    /// Starts at the corner of `cell`, as `find_cells` gave it for the point at `index`.
    pub fn search(&self, cell: f64, index: &[usize; MAX_AXES]) -> Option<Search> {
        let cell = self.cell((cell >= 0.0).then_some(cell as usize)?)?;
        let mut target = [0.0; MAX_AXES];
        for (target, moving) in target.iter_mut().zip(&self.0) {
            *target = *index.get(moving.number)? as f64;
        }
        Some(Search {
            target,
            inverse: invert(cell.jacobian, self.0.len()).0,
            guess: cell.corner,
            displacement: cell.displacement,
        })
    }

    /// Takes one step. Returns the source once it is found, or NaN once it is lost.
    pub fn improve(&self, search: &mut Search) -> Option<Vector> {
        let mut miss = [0.0; MAX_AXES];
        for (i, (miss, moving)) in miss.iter_mut().zip(&self.0).enumerate() {
            *miss = (search.guess[i] - search.target[i]) + search.displacement[i];
            if moving.axis.periodic {
                let len = moving.axis.len as f64;
                // An interpolated displacement can be beyond the range of the quick `floor`.
                *miss -= len * libm::floor(*miss / len + 0.5);
            }
        }
        let (mut source, mut unsettled) = ([0.0; MAX_AXES], false);
        let rows = source.iter_mut().zip(&mut search.guess).zip(search.inverse);
        for (((source, guess), row), moving) in rows.zip(&self.0) {
            *source = *guess - row.iter().zip(miss).fold(0.0, |sum, (a, b)| sum + a * b);
            let len = moving.axis.len as f64;
            let next = match *source {
                free if moving.axis.periodic => free,
                low if low < 0.0 => 0.0,
                high if high > len - 1.0 => len - 1.0,
                inside => inside,
            };
            unsettled |= (next - *guess).abs() > TOLERANCE * len;
            *guess = next;
        }
        (!unsettled).then_some(source)
    }

    fn cell(&self, place: usize) -> Option<Cell> {
        let mut cell = Cell {
            corner: [0.0; MAX_AXES],
            edges: [0; MAX_AXES],
            displacement: [0.0; MAX_AXES],
            jacobian: [[0.0; MAX_AXES]; MAX_AXES],
        };
        for (j, moving) in (0..MAX_AXES).zip(&self.0) {
            let index = moving.index(place)?;
            cell.corner[j] = index as f64;
            cell.displacement[j] = *moving.displacements.get(place)?;
            cell.edges[j] = match index + 1 < moving.axis.len {
                true => moving.stride,
                false if moving.axis.periodic => (index * moving.stride).wrapping_neg(),
                false => return None,
            };
            for (i, plane) in (0..MAX_AXES).zip(self.planes()) {
                let change = plane.get(place.wrapping_add(cell.edges[j]))? - plane.get(place)?;
                cell.jacobian[i][j] = change + if i == j { 1.0 } else { 0.0 };
            }
        }
        Some(cell)
    }

    /// Along each axis, the first point in the bounding box of a cell's image, and how many there
    /// are. `None` if there are none or too many, or a corner is missing or too far.
    fn covered(&self, place: usize, cell: &Cell) -> Option<([usize; MAX_AXES], [usize; MAX_AXES])> {
        let (mut firsts, mut counts, mut total) = ([0; MAX_AXES], [1; MAX_AXES], 1.0);
        for (i, moving) in (0..MAX_AXES).zip(&self.0) {
            let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
            for corner in 0..1_usize << self.0.len() {
                let edges = cell.edges.iter().enumerate();
                let taken = edges.filter(|(j, _)| corner >> j & 1 != 0);
                let place = taken.fold(place, |place, (_, &edge)| place.wrapping_add(edge));
                let displacement = moving
                    .displacements
                    .get(place)
                    .filter(|d| d.abs() <= FARTHEST)?;
                let image = (cell.corner[i] + (corner >> i & 1) as f64) + displacement;
                low = if image < low { image } else { low };
                high = if image > high { image } else { high };
            }
            let len = moving.axis.len as f64;
            let (mut first, mut last) = (-floor(SLACK - low), floor(high + SLACK));
            if !moving.axis.periodic {
                first = if first < 0.0 { 0.0 } else { first };
                last = if last > len - 1.0 { len - 1.0 } else { last };
            }
            let count = last - first + 1.0;
            total *= count;
            if count < 1.0 || total > MOST_COVERED {
                return None;
            }
            firsts[i] = ((first - len * floor(first / len)) as usize).min(moving.axis.len);
            counts[i] = count as usize;
        }
        Some((firsts, counts))
    }
}

/// The inverse and the determinant of the first `size` rows and columns, by Gauss-Jordan
/// elimination with row pivoting.
fn invert(mut matrix: Matrix, size: usize) -> (Matrix, f64) {
    let size = size.min(MAX_AXES);
    let mut inverse: Matrix =
        core::array::from_fn(|i| core::array::from_fn(|j| if i == j { 1.0 } else { 0.0 }));
    let mut determinant = 1.0;
    for column in 0..size {
        for row in column + 1..size {
            if matrix[row][column].abs() > matrix[column][column].abs() {
                matrix.swap(row, column);
                inverse.swap(row, column);
                determinant = -determinant;
            }
        }
        let pivot = matrix[column][column];
        determinant *= pivot;
        let scaled = (
            matrix[column].map(|a| a / pivot),
            inverse[column].map(|a| a / pivot),
        );
        for row in 0..size {
            let factor = matrix[row][column];
            for j in 0..MAX_AXES {
                matrix[row][j] -= factor * scaled.0[j];
                inverse[row][j] -= factor * scaled.1[j];
            }
        }
        (matrix[column], inverse[column]) = scaled;
    }
    (inverse, determinant)
}
