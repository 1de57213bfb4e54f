//! A grid's points, a block at a time.

use crate::NAN;
use crate::flow::block::{BLOCK, Block, LANES, each};
use crate::grid::Axis;

/// Up to [`BLOCK`] neighbours along the last of some consecutive axes.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    /// Those axes but the last, and the run's place in row-major order over them.
    outer: &'a [Axis],
    row: usize,
    /// The first point's index on the last axis.
    pub along: usize,
    /// The first point's place in row-major order over all those axes.
    pub place: usize,
    pub len: usize,
}

impl<'a> Run<'a> {
    /// The runs that cover `axes`, in row-major order.
    #[inline(always)]
    pub fn all(axes: &'a [Axis]) -> impl Iterator<Item = Self> {
        let (row_len, outer) =
            (axes.split_last()).map_or((0, axes), |(last, outer)| (last.len, outer));
        let points = outer.iter().fold(row_len, |points, axis| points * axis.len);
        let (mut row, mut along, mut place) = (0, 0, 0);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                let len = BLOCK.min(row_len - along);
                let run = (place < points).then_some(Self {
                    outer,
                    row,
                    along,
                    place,
                    len,
                })?;
                (along, place) = (along + len, place + len);
                if along == row_len {
                    (row, along) = (row + 1, 0);
                }
                Some(run)
            },
        )
    }

    pub fn last_axis(&self) -> usize {
        self.outer.len()
    }

    /// The first point's index on one of the axes.
    #[inline(always)]
    pub fn index(&self, axis: usize) -> usize {
        let Some([own, faster @ ..]) = self.outer.get(axis..) else {
            return self.along;
        };
        let stride: usize = faster.iter().map(|axis| axis.len).product();
        let index = self
            .row
            .checked_div(stride)
            .and_then(|row| row.checked_rem(own.len));
        index.unwrap_or(0)
    }

    /// The points' indices on one of the axes. Spare lanes repeat the last point.
    #[inline(always)]
    pub fn indices(&self, axis: usize) -> Block {
        let first = self.index(axis) as f64;
        let last = if axis == self.last_axis() {
            self.len - 1
        } else {
            0
        } as f64;
        each(|lane| {
            first
                + if LANES[lane] > last {
                    last
                } else {
                    LANES[lane]
                }
        })
    }

    /// The run's part of a plane. Spare lanes are zero.
    #[inline(always)]
    pub fn load(&self, plane: &[f64]) -> Option<Block> {
        let samples = plane.get(self.place..)?.get(..self.len)?;
        Some(match samples.first_chunk() {
            Some(block) => *block,
            None => each(|lane| samples.get(lane).copied().unwrap_or(0.0)),
        })
    }

    /// Writes the run's part of a plane. Whatever is not finite becomes missing.
    #[inline(always)]
    pub fn store(&self, values: &Block, plane: &mut [f64]) -> Option<()> {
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
pub(super) fn coordinates(axis: &Axis, indices: &Block) -> Block {
    each(|lane| axis.start + indices[lane] * axis.step)
}
