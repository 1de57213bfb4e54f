//! A flow applied to the graph of sampled fields, sampled again on the same grid.
//!
//! A result is missing (NaN) where its source lies outside the data, where the flow blows up or
//! folds the graph, and where the interpolation reads a missing sample. A source wraps around a
//! periodic axis, but the result is periodic only on the axes that [`image_grid`] keeps so.
//!
//! ```
//! use liegauge_kernel::flow::{Flow, Term};
//! use liegauge_kernel::grid::{Axis, Grid};
//! use liegauge_kernel::{Isa, resample};
//!
//! // x ∂x with ε = ln 2 stretches u = x to u = x / 2.
//! let grid = Grid::new(&[Axis::bounded(4, 0.0, 1.0)])?;
//! let terms = [Term::new(0, 1.0, &[1])?];
//! let flow = Flow::new(1, 1, &terms)?;
//! let (u, mut out) = ([0.0, 1.0, 2.0, 3.0], [0.0; 4]);
//! let mut scratch = vec![0.0; resample::scratch_len(&flow, &grid)];
//! let epsilon = core::f64::consts::LN_2;
//! resample::transform(Isa::detect(), &flow, epsilon, &grid, &[&u], &mut out, &mut scratch)?;
//! assert!((out[3] - 1.5).abs() < 1e-14);
//! # Ok::<(), liegauge_kernel::Error>(())
//! ```

mod fold;
mod pull;
mod push;
mod taps;

pub use taps::TAPS;

use crate::flow::block::{BLOCK, Block, each};
use crate::flow::{Flow, MAX_VARIABLES, Set, below};
use crate::grid::{Axis, Grid, MAX_AXES};
use crate::lanes::dispatch;
use crate::{Error, Isa, NAN, Result};

/// The grid that the result of [`transform`] lives on: `grid`, but periodic only along the axes
/// that the generator does not depend on.
pub fn image_grid(flow: &Flow, grid: &Grid) -> Grid {
    let mut axes = [Axis::bounded(1, 0.0, 1.0); MAX_AXES];
    for (index, (image, axis)) in axes.iter_mut().zip(grid.axes()).enumerate() {
        *image = *axis;
        image.periodic &= !flow.reads(index);
    }
    let axes = axes.get(..grid.axes().len()).unwrap_or_default();
    Grid::new(axes).unwrap_or(*grid)
}

/// The length of the scratch buffer of [`transform`].
///
/// Beyond [`Flow::scratch_len`] it is a few slices across the first axis, or, if the axes move by
/// amounts that depend on a field, one plane for each field and each axis.
pub fn scratch_len(flow: &Flow, grid: &Grid) -> usize {
    let planes = if axes_follow_fields(flow) {
        (flow.axes() + flow.fields()).saturating_mul(grid.points())
    } else {
        let strides: usize = (0..grid.axes().len()).map(|axis| stride(grid, axis)).sum();
        strides.saturating_mul(flow.fields())
    };
    planes.saturating_add(flow.scratch_len())
}

/// Writes the fields after exp(εX) to `out`, one plane after another.
///
/// `fields` holds one plane for each field of `flow`, on `grid`.
pub fn transform(
    isa: Isa,
    flow: &Flow,
    epsilon: f64,
    grid: &Grid,
    fields: &[&[f64]],
    out: &mut [f64],
    scratch: &mut [f64],
) -> Result<()> {
    if flow.axes() != grid.axes().len() || flow.fields() != fields.len() {
        return Err(Error::FlowVariable);
    }
    fields.iter().try_for_each(|field| grid.check(field))?;
    if fields.is_empty() || fields.len().checked_mul(grid.points()) != Some(out.len()) {
        return Err(Error::Length);
    }
    if !epsilon.is_finite() {
        return Err(Error::NotFinite);
    }
    let scratch = scratch.get_mut(..scratch_len(flow, grid));
    let (series, planes) = scratch
        .and_then(|scratch| flow.split_series(scratch))
        .ok_or(Error::Scratch)?;
    let identity = Flow::new(flow.axes(), flow.fields(), &[])?;
    let flow = if epsilon == 0.0 { &identity } else { flow };
    let job = Job {
        isa,
        flow,
        epsilon,
        grid,
        sizes: sizes(isa, flow, grid, fields),
    };
    let done = if axes_follow_fields(flow) {
        push::run(&job, fields, out, series, planes)
    } else {
        pull::run(&job, fields, out, series, planes)
    };
    done.ok_or(Error::Scratch)
}

/// What both methods share.
struct Job<'a> {
    isa: Isa,
    flow: &'a Flow<'a>,
    epsilon: f64,
    grid: &'a Grid,
    /// The largest magnitude of each variable.
    sizes: [f64; MAX_VARIABLES],
}

fn axes_follow_fields(flow: &Flow) -> bool {
    let axes = below(flow.axes());
    flow.closure(axes) != axes
}

fn field_set(flow: &Flow) -> Set {
    below(flow.axes() + flow.fields()) & !below(flow.axes())
}

fn stride(grid: &Grid, axis: usize) -> usize {
    let faster = grid.axes().iter().skip(axis + 1);
    faster.map(|axis| axis.len).product()
}

fn sizes(isa: Isa, flow: &Flow, grid: &Grid, fields: &[&[f64]]) -> [f64; MAX_VARIABLES] {
    let larger = |size: f64, value: f64| {
        let grows = (value.abs() > size) & (value.abs() < f64::INFINITY);
        if grows { value.abs() } else { size }
    };
    let mut sizes = [0.0; MAX_VARIABLES];
    let mut slots = sizes.iter_mut().enumerate();
    for (axis, (_, size)) in grid.axes().iter().zip(&mut slots) {
        *size = larger(axis.start.abs(), axis.coordinate(axis.len - 1));
    }
    for (field, (variable, size)) in fields.iter().zip(slots) {
        if flow.moves(variable) || flow.reads(variable) {
            *size = dispatch!(isa, |_zero| {
                let (blocks, tail) = field.as_chunks::<BLOCK>();
                let mut largest = [0.0; BLOCK];
                for block in blocks {
                    largest = each(|lane| larger(largest[lane], block[lane]));
                }
                largest.iter().chain(tail).copied().fold(0.0, larger)
            });
        }
    }
    sizes
}

/// Up to [`BLOCK`] neighbours along the last of some consecutive axes.
#[derive(Clone, Copy)]
struct Run {
    /// The first point's index on each of those axes.
    index: [usize; MAX_AXES],
    /// The first point's place in row-major order over those axes.
    place: usize,
    len: usize,
    last_axis: usize,
}

impl Run {
    /// The runs that cover `axes`, in row-major order.
    fn all(axes: &[Axis]) -> impl Iterator<Item = Self> {
        let row = axes.last().map_or(0, |axis| axis.len);
        let first = Self {
            index: [0; MAX_AXES],
            place: 0,
            len: row.min(BLOCK),
            last_axis: axes.len().wrapping_sub(1),
        };
        core::iter::successors(Some(first), move |&(mut run)| {
            run.place += run.len;
            let mut carry = run.len;
            for (index, axis) in run.index.iter_mut().zip(axes).rev() {
                *index += carry;
                if *index < axis.len {
                    run.len = (row - run.index.get(run.last_axis)?).min(BLOCK);
                    return Some(run);
                }
                (*index, carry) = (0, 1);
            }
            None
        })
    }

    /// The points' indices on one of the axes. Spare lanes repeat the last point.
    #[inline(always)]
    fn indices(&self, axis: usize) -> Block {
        let first = self.index.get(axis).map_or(0.0, |&index| index as f64);
        let last = if axis == self.last_axis {
            self.len - 1
        } else {
            0
        } as f64;
        each(|lane| {
            first
                + if lane as f64 > last {
                    last
                } else {
                    lane as f64
                }
        })
    }

    /// The run's part of a plane. Spare lanes are zero.
    #[inline(always)]
    fn load(&self, plane: &[f64]) -> Option<Block> {
        let samples = plane.get(self.place..)?.get(..self.len)?;
        Some(match samples.first_chunk() {
            Some(block) => *block,
            None => each(|lane| samples.get(lane).copied().unwrap_or(0.0)),
        })
    }

    /// Writes the run's part of a plane. Whatever is not finite becomes missing.
    #[inline(always)]
    fn store(&self, values: &Block, plane: &mut [f64]) -> Option<()> {
        const MAGNITUDE: u64 = u64::MAX >> 1;
        let values: Block = each(|lane| {
            // On integers, because an optimiser may take one floating-point NaN for another.
            let bits = values[lane].to_bits();
            let finite = ((bits & MAGNITUDE) as i64) < f64::INFINITY.to_bits() as i64;
            f64::from_bits(if finite { bits } else { NAN.to_bits() })
        });
        let samples = plane.get_mut(self.place..)?.get_mut(..self.len)?;
        match samples.first_chunk_mut() {
            Some(block) => *block = values,
            None => samples.iter_mut().zip(values).for_each(|(to, at)| *to = at),
        }
        Some(())
    }
}

#[inline(always)]
fn coordinates(axis: &Axis, indices: &Block) -> Block {
    each(|lane| axis.start + indices[lane] * axis.step)
}
