//! Flows whose axes move independently of the fields.
//!
//! Each point is traced back to its source, the fields are interpolated there, and their values
//! are carried forward. The axes fall into groups, each with sources that depend on no later
//! group. A group before the last is interpolated a whole slice at a time, so a triangular flow
//! costs ten samples an axis and not ten to the power of the rank.

use super::taps::{Line, Taps, contract, gather, lines};
use super::{Job, Run, coordinates, field_set, stride};
use crate::NAN;
use crate::flow::block::{BLOCK, Block, each};
use crate::flow::{MAX_VARIABLES, Points, Series, Set, Taylor, below, only};
use crate::grid::MAX_AXES;
use crate::lanes::dispatch;

/// One block for each axis.
type Place = [Block; MAX_AXES];

pub(super) fn run(
    job: &Job,
    fields: &[&[f64]],
    out: &mut [f64],
    series: &mut [Series],
    slices: &mut [f64],
) -> Option<()> {
    let flow = job.flow;
    let back = Taylor::new(job.isa, flow, -job.epsilon, job.sizes, series)?;
    // Only on a periodic axis can a source lie outside the data's box.
    let mut sizes = job.sizes;
    for ((size, reach), axis) in sizes.iter_mut().zip(back.reach).zip(job.grid.axes()) {
        *size = if axis.periodic { reach } else { *size };
    }
    let mut pull = Pull {
        job,
        back,
        forward: Taylor::new(job.isa, flow, job.epsilon, sizes, series)?,
        needs: core::array::from_fn(|axis| flow.closure(only(axis))),
        carried: flow.closure(field_set(flow) & flow.moving()),
        targets: [[0.0; BLOCK]; MAX_AXES],
        sources: [[0.0; BLOCK]; MAX_AXES],
        points: [[0.0; BLOCK]; MAX_VARIABLES],
        series,
        out,
    };
    pull.group(0, fields, 0, slices)
}

struct Pull<'a> {
    job: &'a Job<'a>,
    back: Taylor<'a>,
    forward: Taylor<'a>,
    /// The axes that each axis's source depends on.
    needs: [Set; MAX_AXES],
    /// The fields that move, and all that they depend on.
    carried: Set,
    targets: Place,
    sources: Place,
    points: Points,
    series: &'a mut [Series],
    out: &'a mut [f64],
}

impl Pull<'_> {
    /// Fills the results from `offset` on, over the axes from `first` on. `fields` are slices over
    /// those axes, already interpolated along the earlier ones.
    fn group(
        &mut self,
        first: usize,
        fields: &[&[f64]],
        offset: usize,
        slices: &mut [f64],
    ) -> Option<()> {
        let (isa, grid) = (self.job.isa, self.job.grid);
        let mut end = first + 1;
        while (self.needs.get(first..end)?.iter()).any(|needs| needs & !below(end) != 0) {
            end += 1;
        }
        let axes = grid.axes().get(first..end)?;
        let inner = stride(grid, end - 1);
        let (slice, slices) = slices.split_at_mut_checked(inner * fields.len())?;
        let mut taps = [Taps::EMPTY; MAX_AXES];
        for run in Run::all(axes) {
            let (moving, fixed) = self.trace(first, &run, &mut taps)?;
            let taps = taps.get(..moving)?;
            let lane_stride = if self.job.flow.moves(end - 1) {
                0
            } else {
                inner
            };
            if end == grid.axes().len() {
                let values = self.points.iter_mut().skip(end);
                for (values, field) in values.zip(fields) {
                    *values = match moving {
                        0 => run.load(field)?,
                        _ => gather(isa, taps, lane_stride, field.get(fixed..)?),
                    };
                }
                self.finish(&run, offset)?;
                continue;
            }
            let (targets, sources) = (self.targets, self.sources);
            for lane in 0..run.len {
                let places = self.targets.iter_mut().zip(targets);
                for (place, block) in places.chain(self.sources.iter_mut().zip(sources)) {
                    *place = [*block.get(lane)?; BLOCK];
                }
                let mut storage = [Line::default(); MAX_AXES];
                let lines = lines(taps, lane, &mut storage);
                let mut inputs: [&[f64]; MAX_VARIABLES] = Default::default();
                let mut free = &mut *slice;
                for (input, field) in inputs.iter_mut().zip(fields) {
                    let slice;
                    (slice, free) = free.split_at_mut_checked(inner)?;
                    *input = field.get(fixed + lane * lane_stride..)?;
                    match lines {
                        Some([]) => continue,
                        Some(lines) => self.interpolate_slice(lines, input, slice)?,
                        None => slice.fill(NAN),
                    }
                    *input = slice;
                }
                let offset = offset + (run.place + lane) * inner;
                self.group(end, inputs.get(..fields.len())?, offset, slices)?;
            }
        }
        Some(())
    }

    /// Finds the sources of a run and aims `taps` along the axes that move. Returns how many do,
    /// and the offset that the other axes give the first point.
    fn trace(&mut self, first: usize, run: &Run, taps: &mut [Taps]) -> Option<(usize, usize)> {
        let Job {
            isa, flow, grid, ..
        } = *self.job;
        let axes = grid.axes().iter().enumerate().skip(first);
        let axes = axes.take(run.last_axis + 1);
        dispatch!(isa, |_zero| {
            for (number, axis) in axes.clone() {
                let target = coordinates(axis, &run.indices(number - first));
                *self.targets.get_mut(number)? = target;
                *self.sources.get_mut(number)? = target;
            }
            let (mut moving, mut fixed, mut traced) = (0, 0, 0);
            for (number, axis) in axes {
                if !flow.moves(number) {
                    fixed += run.index.get(number - first)? * stride(grid, number);
                    continue;
                }
                let needs = *self.needs.get(number)?;
                if needs != traced {
                    *self.points.first_chunk_mut()? = self.targets;
                    self.back.advance(needs, &mut self.points, self.series)?;
                    traced = needs;
                }
                let (source, target) = (self.points.get(number)?, self.targets.get(number)?);
                let indices = run.indices(number - first);
                let positions = each(|l| indices[l] + (source[l] - target[l]) / axis.step);
                *self.sources.get_mut(number)? = *source;
                let taps = taps.get_mut(moving)?;
                taps.aim(isa, axis, stride(grid, number), &positions);
                moving += 1;
            }
            Some((moving, fixed))
        })
    }

    fn interpolate_slice(&self, lines: &[Line], field: &[f64], slice: &mut [f64]) -> Option<()> {
        #[inline(always)]
        fn fill<const N: usize>(lines: &[Line], field: &[f64], to: &mut [[f64; N]]) -> Option<()> {
            for (index, values) in to.iter_mut().enumerate() {
                let field = field.get(index * N..)?;
                *values = contract(lines, |at| field.get(at..)?.first_chunk().copied())?;
            }
            Some(())
        }
        dispatch!(self.job.isa, |_zero| {
            let (blocks, tail) = slice.as_chunks_mut::<BLOCK>();
            fill(lines, field, blocks)?;
            let field = field.get(blocks.len() * BLOCK..)?;
            fill::<1>(lines, field, tail.as_chunks_mut().0)
        })
    }

    /// Carries the interpolated values in `points` forward and stores them.
    fn finish(&mut self, run: &Run, offset: usize) -> Option<()> {
        let Job {
            isa, flow, grid, ..
        } = *self.job;
        dispatch!(isa, |_zero| {
            let mut values = self.points.iter().skip(flow.axes()).take(flow.fields());
            if self.carried != 0 && values.any(|block| block.iter().any(|v| !v.is_nan())) {
                let places = self.points.iter_mut().zip(&self.sources).take(flow.axes());
                places.for_each(|(point, source)| *point = *source);
                (self.forward).advance(self.carried, &mut self.points, self.series)?;
            }
            let values = self.points.iter().skip(flow.axes()).take(flow.fields());
            for (field, values) in values.enumerate() {
                run.store(values, self.out.get_mut(field * grid.points() + offset..)?)?;
            }
            Some(())
        })
    }
}
