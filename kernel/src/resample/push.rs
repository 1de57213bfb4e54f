//! Flows whose axes move by amounts that depend on a field.
//!
//! Every sample is carried forward, which gives tables of its displacement and its new values.
//! Each point of the grid then gets a cell whose image covers it, Newton's method with that
//! cell's Jacobian finds the source, and the new values are interpolated there.

use super::fold::{Displacements, Vector};
use super::gather::gather;
use super::run::{Run, coordinates};
use super::taps::{self, TapsList};
use super::{Job, image_grid, stride};
use crate::NAN;
use crate::flow::block::{BLOCK, Block, each};
use crate::flow::{MAX_VARIABLES, Points, Series, Taylor, below};
use crate::grid::{Grid, MAX_AXES};
use crate::lanes::dispatch;

const MAX_ITERATIONS: usize = 48;

pub(super) fn run(
    job: &Job,
    fields: &[&[f64]],
    out: &mut [f64],
    series: &mut [Series],
    tables: &mut [f64],
) -> Option<()> {
    // The tables are periodic only where the result is.
    let grid = &image_grid(job.flow, job.grid);
    let points = grid.points();
    carry(job, fields, series, tables)?;
    let (displacements, values) = tables.split_at_checked(grid.axes().len() * points)?;
    let displacements = Displacements::new(job.flow, grid, displacements)?;
    // The first plane of the result holds each point's cell until its value replaces it.
    displacements.find_cells(out.get_mut(..points)?)?;
    let mut sampler = Sampler {
        job,
        grid,
        taps: taps::for_moving_axes(job.flow, grid, 0..MAX_AXES),
    };
    for run in Run::all(grid.axes()) {
        let sources = sampler.solve(&displacements, &run, &run.load(out)?)?;
        sampler.aim(&sources);
        for start in (0..fields.len()).map(|field| field * points) {
            let values = sampler.gather(&run, values.get(start..)?)?;
            run.store(&values, out.get_mut(start..)?)?;
        }
    }
    Some(())
}

/// Fills one table a variable: an axis's displacement in steps, or a field's new value.
fn carry(job: &Job, fields: &[&[f64]], series: &mut [Series], tables: &mut [f64]) -> Option<()> {
    let axes = job.grid.axes();
    let count = axes.len() + fields.len();
    let forward = Taylor::new(job.isa, job.flow, job.epsilon, job.sizes, series)?;
    let mut points: Points = [[0.0; BLOCK]; MAX_VARIABLES];
    for run in Run::all(axes) {
        let mut slots = points.iter_mut();
        for ((number, axis), point) in axes.iter().enumerate().zip(&mut slots) {
            *point = coordinates(axis, &run.indices(number));
        }
        for (field, point) in fields.iter().zip(slots) {
            *point = run.load(field)?;
        }
        forward.advance(below(count), &mut points, series)?;
        for ((number, axis), point) in axes.iter().enumerate().zip(&mut points) {
            let start = coordinates(axis, &run.indices(number));
            *point = each(|lane| (point[lane] - start[lane]) / axis.step);
        }
        for (variable, point) in points.iter().enumerate().take(count) {
            run.store(point, tables.get_mut(variable * job.grid.points()..)?)?;
        }
    }
    Some(())
}

/// Interpolates tables at a block of positions, given on the axes that move.
struct Sampler<'a> {
    job: &'a Job<'a>,
    grid: &'a Grid,
    taps: TapsList,
}

impl Sampler<'_> {
    /// The sources of a run's points, from their cells; NaN where there is none.
    fn solve(
        &mut self,
        table: &Displacements,
        run: &Run,
        cells: &Block,
    ) -> Option<[Vector; BLOCK]> {
        let mut searches = [None; BLOCK];
        let mut first = [0; MAX_AXES];
        for (axis, index) in first.iter_mut().enumerate().take(run.last_axis() + 1) {
            *index = run.index(axis);
        }
        for (lane, (search, &cell)) in searches.iter_mut().zip(cells).enumerate().take(run.len) {
            let mut target = first;
            *target.get_mut(run.last_axis())? += lane;
            *search = table.search(cell, &target);
        }
        let mut sources = [[NAN; MAX_AXES]; BLOCK];
        for _ in 0..MAX_ITERATIONS {
            let mut guesses = [[NAN; MAX_AXES]; BLOCK];
            for ((slot, guess), source) in searches.iter_mut().zip(&mut guesses).zip(&mut sources) {
                let Some(search) = slot else { continue };
                match table.improve(search) {
                    Some(found) => (*source, *slot) = (found, None),
                    None => *guess = search.guess,
                }
            }
            if searches.iter().all(Option::is_none) {
                break;
            }
            self.aim(&guesses);
            for (component, plane) in table.planes().enumerate() {
                for (search, value) in searches.iter_mut().zip(self.gather(run, plane)?) {
                    if let Some(search) = search {
                        *search.displacement.get_mut(component)? = value;
                    }
                }
            }
        }
        Some(sources)
    }

    fn aim(&mut self, positions: &[Vector; BLOCK]) {
        let axes = self.grid.axes().iter().enumerate();
        let moving = axes.filter(|(number, _)| self.job.flow.moves(*number));
        dispatch!(self.job.isa, |_zero| {
            for (component, (taps, (_, axis))) in
                (0..MAX_AXES).zip(self.taps.iter_mut().zip(moving))
            {
                let positions = each(|lane| positions[lane][component]);
                taps.aim(axis.periodic, &[0.0; BLOCK], &positions);
            }
        });
    }

    fn gather(&self, run: &Run, plane: &[f64]) -> Option<Block> {
        let flow = self.job.flow;
        let still = (0..flow.axes()).filter(|&axis| !flow.moves(axis));
        let fixed: usize = still
            .map(|axis| run.index(axis) * stride(self.grid, axis))
            .sum();
        let (plane, lane_stride) = (
            plane.get(fixed..)?,
            usize::from(!flow.moves(run.last_axis())),
        );
        let mut values = [NAN; BLOCK];
        gather(self.job.isa, &self.taps, lane_stride, plane, &mut values);
        Some(values)
    }
}
