//! The choice of weak-form windows. It works in samples, so it does not follow units.

use super::correlation::halving_lag;
use super::sampler::Settings;
use crate::Result;
use crate::kernel::grid::{Axis, Grid};
use crate::kernel::weak::{Layout, Windows};
use crate::objects::FieldBatch;

/// A narrower window hardly averages, so this half-width is used wherever the axis has room.
const USEFUL_HALF_WIDTH: usize = 8;

/// A window this many halving lags in half-width keeps half of a sine wave.
const LAGS_A_HALF_WIDTH: usize = 5;

/// With a window on every sample, the work grows with their width.
const MAX_DENSE_HALF_WIDTH: usize = 128;

/// How far apart the windows stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// One on every sample.
    Dense,
    /// Close enough to cover every sample, then this many times farther.
    Strided(usize),
}

/// The half-width wanted on each axis: wide against noise, short of averaging the data away.
pub(super) fn half_widths(field: &FieldBatch, grid: &Grid) -> Vec<usize> {
    let half_width = |(index, (axis, name)): (usize, (&Axis, &str))| {
        let widest = axis.len / if name == "t" { 7 } else { 14 };
        let lag = halving_lag(field, grid, index, widest.div_ceil(LAGS_A_HALF_WIDTH));
        let wanted = lag.map_or(widest, |lag| lag * LAGS_A_HALF_WIDTH);
        wanted.max(USEFUL_HALF_WIDTH.min(axis.len / 4))
    };
    grid.axes()
        .iter()
        .zip(field.axis_names())
        .enumerate()
        .map(half_width)
        .collect()
}

/// The windows for stencils that reach this far along each axis.
pub(super) fn layout(settings: &Settings, reaches: &[usize]) -> Result<Layout> {
    let axes = settings.grid.axes();
    let strides_a_half_width = if axes.len() > 2 { 2 } else { 3 };
    let windows = |((axis, &wanted), &reach): ((&Axis, &usize), &usize)| {
        // One-sided stencils multiply noise, so windows keep off the samples that use them.
        let margin = if axis.periodic {
            0
        } else {
            reach.min(axis.len / 3)
        };
        let room = (axis.len - 2 * margin).div_ceil(3);
        let half_width = wanted.clamp(1, room).div_ceil(1 << settings.halvings);
        let (half_width, stride) = match settings.spacing {
            Spacing::Dense => (half_width.min(MAX_DENSE_HALF_WIDTH), 1),
            Spacing::Strided(factor) => (
                half_width,
                factor * (half_width / strides_a_half_width).max(1),
            ),
        };
        Windows::new(axis, half_width, stride, margin)
    };
    let windows = axes
        .iter()
        .zip(&settings.half_widths)
        .zip(reaches)
        .map(windows);
    Ok(Layout::new(&windows.collect::<Result<Vec<_>, _>>()?)?)
}

/// The index of the sample at the centre of each window.
pub(super) fn centres(windows: &Windows, axis: &Axis) -> Vec<usize> {
    let centre = |window| (windows.start(window) + windows.half_width() - 1) % axis.len;
    (0..windows.count()).map(centre).collect()
}
