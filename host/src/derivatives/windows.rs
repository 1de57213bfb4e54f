//! The choice of weak-form windows. It looks at sample counts only, so it does not follow units.

use crate::Result;
use crate::kernel::grid::{Axis, Grid};
use crate::kernel::weak::{Layout, Windows};

/// A narrower window hardly averages, so this half-width is used wherever the axis has room.
const USEFUL_HALF_WIDTH: usize = 8;

/// How far apart the windows stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spacing {
    /// One on every sample.
    Dense,
    /// Close enough to cover every sample, then this many times farther.
    Strided(usize),
}

/// The windows on `grid` after `halvings`, for stencils that reach this far along each axis.
pub(super) fn layout(
    grid: &Grid,
    names: &[&str],
    reaches: &[usize],
    halvings: u32,
    spacing: Spacing,
) -> Result<Layout> {
    let strides_a_half_width = if names.len() > 2 { 2 } else { 3 };
    let windows = |((axis, &name), &reach): ((&Axis, &&str), &usize)| {
        // One-sided stencils multiply noise, so windows keep off the samples that use them.
        let margin = if axis.periodic {
            0
        } else {
            reach.min(axis.len / 3)
        };
        let share = axis.len / if name == "t" { 7 } else { 14 };
        let wanted = share.max(USEFUL_HALF_WIDTH.min(axis.len / 4));
        let room = (axis.len - 2 * margin).div_ceil(3);
        let half_width = wanted.clamp(1, room).div_ceil(1 << halvings);
        let stride = match spacing {
            Spacing::Dense => 1,
            Spacing::Strided(factor) => factor * (half_width / strides_a_half_width).max(1),
        };
        Windows::new(axis, half_width, stride, margin)
    };
    let axes = grid.axes().iter().zip(names).zip(reaches).map(windows);
    Ok(Layout::new(&axes.collect::<Result<Vec<_>, _>>()?)?)
}

/// The index of the sample at the centre of each window.
pub(super) fn centres(windows: &Windows, axis: &Axis) -> Vec<usize> {
    let centre = |window| (windows.start(window) + windows.half_width() - 1) % axis.len;
    (0..windows.count()).map(centre).collect()
}
