//! Bridging scattered missing samples, which would otherwise spoil every wide window.

use crate::Trajectory;
use crate::kernel::grid::Lines;

/// A bridge rests on this many samples on each side, all within the second figure of the gap.
const PIERS: (usize, usize) = (3, 6);
/// The two samples next to a gap are at most this far apart.
const SPAN: usize = 4;

/// `trajectory` with its short gaps interpolated, along the axis of the longest scale that has room.
pub(super) fn bridged<'a>(mut trajectory: Trajectory<'a>, scales: &[f64]) -> Trajectory<'a> {
    let mut axes = Vec::from_iter(0..scales.len());
    axes.sort_by(|&a, &b| scales[b].total_cmp(&scales[a]));
    let grid = trajectory.grid;
    let lines = Vec::from_iter(axes.into_iter().filter_map(|axis| grid.lines(axis).ok()));
    for plane in &mut trajectory.planes {
        let bridge = |place| {
            Some((
                place,
                lines
                    .iter()
                    .find_map(|lines| interpolate(plane, lines, place))?,
            ))
        };
        let gaps = (0..plane.len()).filter(|&place| plane[place].is_nan());
        for (place, value) in Vec::from_iter(gaps.filter_map(bridge)) {
            plane.to_mut()[place] = value;
        }
    }
    trajectory
}

/// Lagrange's polynomial through the samples around `place`.
fn interpolate(samples: &[f64], lines: &Lines, place: usize) -> Option<f64> {
    let index = place / lines.inner % lines.axis.len;
    let side = |sign: isize| {
        let node = move |distance: usize| {
            let offset = sign * distance as isize;
            index
                .checked_add_signed(offset)
                .filter(|&at| at < lines.axis.len)?;
            let value = samples[place.wrapping_add_signed(offset * lines.inner as isize)];
            value.is_finite().then_some((offset as f64, value))
        };
        (1..=PIERS.1).filter_map(node).take(PIERS.0)
    };
    let (before, after) = (side(-1).next()?, side(1).next()?);
    let nodes = Vec::from_iter(side(-1).chain(side(1)));
    let part = |&(at, value): &(f64, f64)| {
        let others = nodes.iter().filter(|other| other.0 != at);
        others.fold(value, |part, other| part * other.0 / (other.0 - at))
    };
    (nodes.len() == 2 * PIERS.0 && after.0 - before.0 <= SPAN as f64)
        .then(|| nodes.iter().map(part).sum())
}
