//! Samples that are listed point by point, and their places on the grid that they span.

use std::collections::BTreeMap;

use super::Log;
use super::assemble::Draft;
use super::coordinates::Coordinate;
use super::positions::Positions;
use crate::error::ensure;
use crate::files::{Samples, strided};
use crate::json::json;
use crate::{Array, Error, Result};

/// Points that fill less than this share of their grid are scattered.
const MIN_FILL: usize = 16;

/// The place of each point in a row-major grid.
pub(super) struct Placement {
    shape: Vec<usize>,
    cells: Vec<usize>,
}

impl Placement {
    /// `ranks` holds, for each axis, the place of each of its distinct `positions`. `name` says
    /// where a point is in the file.
    pub fn new(
        positions: &[Positions],
        ranks: &[Vec<usize>],
        name: impl Fn(usize) -> String,
        log: &mut Log,
    ) -> Result<Self> {
        let len = |rank: &Vec<usize>| rank.iter().max().map_or(0, |last| last + 1);
        let shape = Vec::from_iter(ranks.iter().map(len));
        let (count, size) = (positions[0].rows.len(), strided::count(&shape));
        ensure!(
            size / MIN_FILL <= count,
            scope,
            "the {count} points are not on a grid: their coordinates span {shape:?} points; resample them on one"
        );
        let (strides, mut seen, mut cells) =
            (strided::strides(&shape), vec![false; size], Vec::new());
        for point in 0..count {
            let offset =
                |axis: usize| ranks[axis][positions[axis].rows[point] as usize] * strides[axis];
            let cell: usize = (0..shape.len()).map(offset).sum();
            if std::mem::replace(&mut seen[cell], true) {
                let first = cells
                    .iter()
                    .position(|&other| other == cell)
                    .unwrap_or(point);
                return Err(Error::schema(format_args!(
                    "{}: has the same coordinates as {}; remove one, or tell trajectories apart with --coord batch=NAME",
                    name(point),
                    name(first)
                )));
            }
            super::push(&mut cells, cell)?;
        }
        if count < size {
            log.add("absent_rows_missing", json!({"count": size - count}));
        }
        Ok(Self { shape, cells })
    }

    /// The grid's samples, with NaN where no point lies.
    pub fn spread(&self, real: &[f64], imaginary: Option<&[f64]>) -> Result<Samples> {
        let spread = |values: &[f64]| -> Result<_> {
            let mut grid = Array::zeros(&self.shape[..])?.into_data();
            grid.fill(f64::NAN);
            for (&cell, &value) in self.cells.iter().zip(values) {
                grid[cell] = value;
            }
            Ok(grid)
        };
        Ok(Samples {
            shape: self.shape.clone(),
            strides: strided::strides(&self.shape),
            real: spread(real)?,
            imaginary: imaginary.map(spread).transpose()?,
        })
    }
}

/// Whether a field of this shape is a vector that has an entry in each of several coordinates,
/// and these repeat, as on a grid.
pub(super) fn is_list(shape: &[usize], found: &[Coordinate]) -> bool {
    let repeats = |own: &Coordinate| own.values[1..].contains(&own.values[0]);
    found.len() > 1
        && found.iter().all(|own| own.dim.axis_name().is_some())
        && found.is_sorted_by(|a, b| a.dim < b.dim)
        && shape.len() == 1
        && found.iter().all(|own| own.item.shape == shape)
        && found.iter().any(repeats)
}

/// Puts the vectors of `draft` on the grid that the coordinates of their points span.
pub(super) fn arrange(draft: &mut Draft, found: &[Coordinate]) -> Result<()> {
    let (mut positions, mut ranks, mut coords) = (Vec::new(), Vec::new(), BTreeMap::new());
    for Coordinate {
        dim, item, values, ..
    } in found
    {
        let (name, mut own) = (&item.entry.name, Positions::default());
        for (index, &value) in values.iter().enumerate() {
            ensure!(
                value.is_finite(),
                schema,
                "{name}: entry {index} is {value}; give a finite number"
            );
            own.push(value)?;
        }
        let (points, rank) = own.sort(*dim, &mut draft.log);
        coords.insert(*dim, (name.clone(), points));
        positions.push(own);
        ranks.push(rank);
    }
    let placement = Placement::new(
        &positions,
        &ranks,
        |point| format!("entry {point}"),
        &mut draft.log,
    )?;
    let fields = draft.sources.iter_mut().map(|source| &mut source.pieces);
    for piece in fields.chain(&mut draft.mask).flatten() {
        *piece = placement.spread(&piece.real, piece.imaginary.as_deref())?;
    }
    draft
        .log
        .add("arrange_points", json!({"shape": placement.shape}));
    (draft.dims, draft.coords) = (coords.keys().copied().collect(), coords);
    Ok(())
}
