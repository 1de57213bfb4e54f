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

mod chebyshev;
mod fold;
mod gather;
mod paths;
mod pull;
mod push;
mod row;
mod run;
mod taps;

pub use taps::TAPS;

use crate::flow::block::{BLOCK, each};
use crate::flow::{Flow, MAX_VARIABLES, Set, below};
use crate::grid::{Axis, Grid, MAX_AXES};
use crate::lanes::dispatch;
use crate::{Error, Isa, Result};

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
    let strides: usize = (0..grid.axes().len()).map(|axis| stride(grid, axis)).sum();
    let slices = strides.saturating_mul(flow.fields());
    // Any flow is pulled when ε is 0.
    let mut planes = slices.saturating_add(row::scratch_len(flow));
    if axes_follow_fields(flow) {
        planes = planes.max((flow.axes() + flow.fields()).saturating_mul(grid.points()));
    }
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
