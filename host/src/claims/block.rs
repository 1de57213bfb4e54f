//! The part of a large field that a claim's sweeps run on.

use std::ops::Range;

use super::noise::deviation;
use crate::Result;
use crate::objects::FieldBatch;
use crate::random::Random;

/// The most points kept along each axis, for grids of one to four axes.
const SIDES: [usize; 4] = [1 << 20, 2048, 48, 24];
/// The block is the liveliest of this many seeded ones, so that it does not miss a pulse.
const CANDIDATES: usize = 8;

/// The indices to keep along each axis.
pub(super) fn choose(
    field: &FieldBatch,
    trajectories: &[usize],
    mut random: Random,
) -> Result<Vec<Range<usize>>> {
    let grid = field.grid()?;
    let side = SIDES[grid.axes().len() - 1];
    let mut draw = || {
        let starts = grid
            .axes()
            .iter()
            .map(|axis| (axis.len, random.below(axis.len.saturating_sub(side) + 1)));
        Vec::from_iter(starts.map(|(len, start)| start..start + side.min(len)))
    };
    let mut best = (draw(), 0.0);
    if grid.axes().iter().all(|axis| axis.len <= side) {
        return Ok(best.0);
    }
    for _ in 0..CANDIDATES {
        let (ranges, mut liveliness) = (draw(), 0.0);
        let block = field.cut(trajectories, &ranges)?;
        for (within, &index) in trajectories.iter().enumerate() {
            let (part, whole) = (block.trajectory(within)?, field.trajectory(index)?);
            let planes = part.planes.iter().zip(&whole.planes);
            let shares = planes.map(|(a, b)| deviation(&part.grid, a) / deviation(&grid, b));
            liveliness += shares.filter(|share| share.is_finite()).sum::<f64>();
        }
        if liveliness > best.1 {
            best = (ranges, liveliness);
        }
    }
    Ok(best.0)
}
