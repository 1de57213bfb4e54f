//! The paths of a block of points: back to their sources, and forward with the fields' values.

use core::ops::Range;

use super::{Job, field_set};
use crate::flow::block::{BLOCK, Block, each};
use crate::flow::{MAX_VARIABLES, Points, Series, Set, Taylor, below, only};
use crate::grid::MAX_AXES;

/// One block for each axis.
pub(super) type Place = [Block; MAX_AXES];

/// The flow back from a block of points, and forward again.
// Blocks come first, on a cache line, as in `Taps`.
#[cfg_attr(target_arch = "x86_64", repr(C, align(64)))]
pub(super) struct Paths<'a> {
    points: Points,
    pub job: &'a Job<'a>,
    back: Taylor<'a>,
    forward: Taylor<'a>,
    /// The axes that each axis's source depends on.
    needs: [Set; MAX_AXES],
    /// The fields that move, and all that they depend on.
    carried: Set,
    series: &'a mut [Series],
}

impl<'a> Paths<'a> {
    pub fn new(job: &'a Job, series: &'a mut [Series]) -> Option<Self> {
        let flow = job.flow;
        let back = Taylor::new(job.isa, flow, -job.epsilon, job.sizes, series)?;
        // Only on a periodic axis can a source lie outside the data's box.
        let mut sizes = job.sizes;
        for ((size, reach), axis) in sizes.iter_mut().zip(back.reach).zip(job.grid.axes()) {
            *size = if axis.periodic { reach } else { *size };
        }
        Some(Self {
            job,
            back,
            forward: Taylor::new(job.isa, flow, job.epsilon, sizes, series)?,
            needs: core::array::from_fn(|axis| flow.closure(only(axis))),
            carried: flow.closure(field_set(flow) & flow.moving()),
            points: [[0.0; BLOCK]; MAX_VARIABLES],
            series,
        })
    }

    pub fn group_of(&self, axis: usize) -> Range<usize> {
        let closed = |end: &usize| self.needs.iter().take(*end).all(|n| n & !below(*end) == 0);
        let first = (0..=axis).rfind(closed).unwrap_or(0);
        first..(axis + 1..MAX_AXES).find(closed).unwrap_or(MAX_AXES)
    }

    pub fn varies_along_row(&self, axis: usize) -> bool {
        let last = only(self.job.flow.axes().wrapping_sub(1));
        self.job.flow.moves(axis) && self.needs.get(axis).is_some_and(|needs| needs & last != 0)
    }

    pub fn moves_fields(&self) -> bool {
        self.carried != 0
    }

    pub fn field_sizes(&self) -> [f64; MAX_VARIABLES] {
        let sizes = self
            .forward
            .sizes
            .get(self.job.flow.axes()..)
            .unwrap_or_default();
        each(|field| sizes.get(field).copied().unwrap_or(1.0))
    }

    /// Writes the sources along `axes`.
    pub fn trace(
        &mut self,
        axes: Range<usize>,
        targets: &Place,
        sources: &mut Place,
    ) -> Option<()> {
        let mut traced = 0;
        for axis in axes {
            if !self.job.flow.moves(axis) {
                *sources.get_mut(axis)? = *targets.get(axis)?;
                continue;
            }
            let needs = *self.needs.get(axis)?;
            if needs != traced {
                self.start_from(targets);
                self.back.advance(needs, &mut self.points, self.series)?;
                traced = needs;
            }
            *sources.get_mut(axis)? = *self.points.get(axis)?;
        }
        Some(())
    }

    /// The fields' values, which `carry` reads and replaces.
    #[inline(always)]
    pub fn values(&mut self) -> &mut [Block] {
        let (axes, fields) = (self.job.flow.axes(), self.job.flow.fields());
        self.points.get_mut(axes..axes + fields).unwrap_or_default()
    }

    pub fn carry(&mut self, sources: &Place) -> Option<()> {
        self.start_from(sources);
        (self.forward).advance(self.carried, &mut self.points, self.series)
    }

    /// `carry` for other values, straight after a call with the same `sources`.
    pub fn carry_again(&mut self, sources: &Place) -> Option<()> {
        self.start_from(sources);
        let axes = below(self.job.flow.axes());
        (self.forward).advance_again(self.carried, axes, &mut self.points, self.series)
    }

    fn start_from(&mut self, place: &Place) {
        let places = self.points.iter_mut().zip(place).take(self.job.flow.axes());
        places.for_each(|(point, place)| *point = *place);
    }
}
