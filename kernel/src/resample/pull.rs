//! Flows whose axes move independently of the fields.
//!
//! Each point is traced back to its source, the fields are interpolated there, and their values
//! are carried forward. The axes fall into groups, each with sources that depend on no later
//! group. A group before the last is interpolated a whole slice at a time, so a triangular flow
//! costs ten samples an axis and not ten to the power of the rank.

use core::ops::Range;

use super::paths::{Paths, Place};
use super::row::{self, Row};
use super::run::{Run, coordinates};
use super::taps::{self, TapsList};
use super::{Job, gather, stride};
use crate::flow::block::{BLOCK, Block, all, each};
use crate::flow::{MAX_VARIABLES, Series};
use crate::grid::MAX_AXES;
use crate::lanes::dispatch;

pub(super) fn run(
    job: &Job,
    fields: &[&[f64]],
    out: &mut [f64],
    series: &mut [Series],
    scratch: &mut [f64],
) -> Option<()> {
    let paths = Paths::new(job, series)?;
    let (fits, slices) = scratch.split_at_mut_checked(row::scratch_len(job.flow))?;
    let last = paths.group_of(job.flow.axes().checked_sub(1)?);
    let mut pull = Pull {
        job,
        row: Row::new(job.flow, *job.grid.axes().last()?, fits),
        taps: taps::for_moving_axes(job.flow, job.grid, last),
        targets: [[0.0; BLOCK]; MAX_AXES],
        sources: [[0.0; BLOCK]; MAX_AXES],
        paths,
        out,
    };
    pull.group(0, fields, 0, slices)
}

// Blocks come first, on a cache line, as in `Taps`.
#[cfg_attr(target_arch = "x86_64", repr(C, align(64)))]
struct Pull<'a> {
    targets: Place,
    /// The sources of `targets`. A group finds those on earlier groups' axes already here.
    sources: Place,
    /// For the last group.
    taps: TapsList,
    paths: Paths<'a>,
    row: Option<Row<'a>>,
    job: &'a Job<'a>,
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
        let Job {
            isa, flow, grid, ..
        } = *self.job;
        let group = self.paths.group_of(first);
        if group.end >= flow.axes() {
            return self.last_group(first..flow.axes(), fields, offset);
        }
        let inner = stride(grid, group.end - 1);
        let lane_stride = if flow.moves(group.end - 1) { 0 } else { inner };
        let (slice, slices) = slices.split_at_mut_checked(inner * fields.len())?;
        let mut taps = taps::for_moving_axes(flow, grid, group.clone());
        for run in Run::all(grid.axes().get(group.clone())?) {
            let fixed = self.locate(&group, &run)?;
            self.paths
                .trace(group.clone(), &self.targets, &mut self.sources)?;
            let (targets, sources) = (self.targets, self.sources);
            aim(self.job, &group, &run, &mut taps, |axis, step| {
                Some(shifts(targets.get(axis)?, sources.get(axis)?, step))
            })?;
            for lane in 0..run.len {
                for axis in group.clone() {
                    *self.targets.get_mut(axis)? = [*targets.get(axis)?.get(lane)?; BLOCK];
                    *self.sources.get_mut(axis)? = [*sources.get(axis)?.get(lane)?; BLOCK];
                }
                let mut inputs: [&[f64]; MAX_VARIABLES] = Default::default();
                let mut free = &mut *slice;
                for (input, field) in inputs.iter_mut().zip(fields) {
                    *input = field.get(fixed + lane * lane_stride..)?;
                    if !taps.is_empty() {
                        let slice;
                        (slice, free) = free.split_at_mut_checked(inner)?;
                        gather::slice(isa, &taps, lane, input, slice);
                        *input = slice;
                    }
                }
                let offset = offset + (run.place + lane) * inner;
                self.group(group.end, inputs.get(..fields.len())?, offset, slices)?;
            }
        }
        Some(())
    }

    fn last_group(&mut self, group: Range<usize>, fields: &[&[f64]], offset: usize) -> Option<()> {
        let Job {
            isa, flow, grid, ..
        } = *self.job;
        let lane_stride = usize::from(!flow.moves(group.end - 1));
        let (mut fitted, mut row_start) = (false, 0);
        dispatch!(isa, |_zero| {
            for run in Run::all(grid.axes().get(group.clone())?) {
                let along = run.along;
                if along == 0 {
                    row_start = self.locate(&group, &run)?;
                    let row = self.row.as_mut();
                    fitted = row
                        .and_then(|row| {
                            let places = [&mut self.targets, &mut self.sources];
                            row.fit(isa, &mut self.paths, group.start, places)
                        })
                        .is_some();
                }
                // Along a fitted row, only the axes that do not vary with it need their sources.
                let steady = |axis| flow.moves(axis) && !self.paths.varies_along_row(axis);
                if !fitted || (along == 0 && group.clone().any(steady)) {
                    self.locate(&group, &run)?;
                    (self.paths).trace(group.clone(), &self.targets, &mut self.sources)?;
                }
                let row = self.row.as_ref().filter(|_| fitted);
                let row = row.map(|row| (row, row.places(&run.indices(run.last_axis()))));
                aim(
                    self.job,
                    &group,
                    &run,
                    &mut self.taps,
                    #[inline(always)]
                    |axis, step| match &row {
                        Some((row, places)) if self.paths.varies_along_row(axis) => {
                            Some(row.shifts(axis, places))
                        }
                        _ => Some(shifts(
                            self.targets.get(axis)?,
                            self.sources.get(axis)?,
                            step,
                        )),
                    },
                )?;
                let fixed = row_start + along * lane_stride;
                for (values, field) in self.paths.values().iter_mut().zip(fields) {
                    match self.taps.is_empty() {
                        true => *values = run.load(field)?,
                        false => gather::gather(
                            isa,
                            &self.taps,
                            lane_stride,
                            field.get(fixed..)?,
                            values,
                        ),
                    }
                }
                let present = |block: &Block| !all(|lane| block[lane].is_nan());
                if !fitted && self.paths.moves_fields() && self.paths.values().iter().any(present) {
                    self.paths.carry(&self.sources)?;
                }
                let values = &*self.paths.values();
                for (field, value) in values.iter().enumerate() {
                    let image = match &row {
                        Some((row, places)) if flow.moves(flow.axes() + field) => {
                            row.image(field, values, places)?
                        }
                        _ => *value,
                    };
                    run.store(&image, self.out.get_mut(field * grid.points() + offset..)?)?;
                }
            }
            Some(())
        })
    }

    /// Sets the run's coordinates. Returns the offset of its first point along the still axes.
    fn locate(&mut self, group: &Range<usize>, run: &Run) -> Option<usize> {
        let Job { flow, grid, .. } = *self.job;
        let mut fixed = 0;
        for (within, number) in group.clone().enumerate() {
            let target = coordinates(grid.axes().get(number)?, &run.indices(within));
            *self.targets.get_mut(number)? = target;
            if !flow.moves(number) {
                fixed += run.index(within) * stride(grid, number);
            }
        }
        Some(fixed)
    }
}

#[inline(always)]
fn shifts(target: &Block, source: &Block, step: f64) -> Block {
    each(|lane| (source[lane] - target[lane]) / step)
}

/// Aims `taps` along the group's moving axes. `shifts` gets an axis's number and step.
#[inline(always)]
fn aim(
    job: &Job,
    group: &Range<usize>,
    run: &Run,
    taps: &mut TapsList,
    shifts: impl Fn(usize, f64) -> Option<Block>,
) -> Option<()> {
    let mut taps = taps.iter_mut();
    for (within, number) in group.clone().enumerate() {
        if job.flow.moves(number) {
            let axis = job.grid.axes().get(number)?;
            let shifts = shifts(number, axis.step)?;
            taps.next()?
                .aim(axis.periodic, &run.indices(within), &shifts);
        }
    }
    Some(())
}
