//! Flows whose axes move independently of the fields.
//!
//! Each point is traced back to its source, the fields are interpolated there, and their values
//! are carried forward. The axes fall into groups, each with sources that depend on no later
//! group. A group before the last is interpolated a whole slice at a time, so a triangular flow
//! costs ten samples an axis and not ten to the power of the rank.

use core::ops::Range;

use super::row::{self, Row};
use super::run::{Run, coordinates};
use super::taps::{self, TapsList};
use super::{Job, field_set, gather, stride};
use crate::flow::block::{BLOCK, Block, all, each};
use crate::flow::{MAX_VARIABLES, Points, Series, Set, Taylor, below, only};
use crate::grid::MAX_AXES;
use crate::lanes::dispatch;

/// One block for each axis.
pub(super) type Place = [Block; MAX_AXES];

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

/// The flow back from a block of points, and forward again.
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
    fn new(job: &'a Job, series: &'a mut [Series]) -> Option<Self> {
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

    fn group_of(&self, axis: usize) -> Range<usize> {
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

#[cfg_attr(target_arch = "x86_64", repr(C, align(64)))]
struct Pull<'a> {
    targets: Place,
    /// Those of `targets`, along the groups before the one at work.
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
