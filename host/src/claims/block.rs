//! The part of a large field that a claim's sweeps run on.

use std::ops::Range;

use super::noise::deviation;
use crate::objects::{Dim, FieldBatch, FieldParts};
use crate::random::Random;
use crate::{Array, Result};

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
        let block = cut(field, trajectories, &ranges)?;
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

/// Those trajectories of `field`, within `ranges`.
pub(super) fn cut(
    field: &FieldBatch,
    trajectories: &[usize],
    ranges: &[Range<usize>],
) -> Result<FieldBatch> {
    let grid = field.grid()?;
    let axes = || grid.axes().iter().zip(ranges);
    let places = axes().fold(vec![0], |places: Vec<usize>, (axis, range)| {
        places
            .iter()
            .flat_map(|place| range.clone().map(move |i| place * axis.len + i))
            .collect()
    });
    let mut planes: Vec<Vec<f64>> = Vec::new();
    for &index in trajectories {
        for plane in field.trajectory(index)?.planes {
            planes.push(places.iter().map(|&place| plane[place]).collect());
        }
    }
    let lens = ranges.iter().map(Range::len);
    let shape: Vec<usize> = [trajectories.len()]
        .into_iter()
        .chain(lens)
        .chain([field.var_names.len()])
        .collect();
    let dims: Vec<Dim> = field
        .dims
        .iter()
        .copied()
        .filter(|dim| dim.axis_name().is_some())
        .collect();
    let coords = axes().map(|(axis, range)| range.clone().map(|i| axis.coordinate(i)).collect());
    let mut parts = FieldParts::new(
        Array::from_planes(shape, &planes)?,
        [&[Dim::Batch], dims.as_slice(), &[Dim::Var]].concat(),
        dims.iter().copied().zip(coords).collect(),
        field.var_names.clone(),
    );
    for (&dim, (axis, range)) in dims.iter().zip(axes()) {
        if axis.periodic && range.len() == axis.len {
            parts.set_boundary(dim, "periodic");
        }
    }
    FieldBatch::new(parts)
}
