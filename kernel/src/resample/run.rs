//! A grid's points, a block at a time.

use crate::NAN;
use crate::flow::block::{BLOCK, Block, LANES, each};
use crate::grid::{Axis, MAX_AXES};

/// Up to [`BLOCK`] neighbours along the last of some consecutive axes.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The first point's index on each of those axes.
    pub index: [usize; MAX_AXES],
    /// The first point's place in row-major order over those axes.
    pub place: usize,
    pub len: usize,
    pub last_axis: usize,
}

impl Run {
    /// The runs that cover `axes`, in row-major order.
    pub fn all(axes: &[Axis]) -> impl Iterator<Item = Self> {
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
    pub fn indices(&self, axis: usize) -> Block {
        let first = self.index.get(axis).map_or(0.0, |&index| index as f64);
        let last = if axis == self.last_axis {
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
