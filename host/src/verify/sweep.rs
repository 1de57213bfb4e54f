//! Residuals before and after each flow, for every step and trajectory, on all cores.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::kernel::NAN;
use crate::kernel::grid::Grid;
use crate::kernel::norm::{Accumulator, Norm};
use crate::kernel::sweep::median;
use crate::objects::FieldBatch;
use crate::progress::Task;
use crate::residual::ResidualPlan;
use crate::transform::{Buffers, Element, Motion, Source};
use crate::{Result, Trajectory, isa};

/// Weak windows shrink until they keep this share of what the flow leaves of the data.
const ENOUGH_WINDOWS: f64 = 0.1;

/// Each worker holds a moved trajectory, so their number is bounded by the data's own size:
/// this many a trajectory, or as many as hold this many samples.
const WORKERS_A_TRAJECTORY: usize = 2;
const SPARE_SAMPLES: usize = 1 << 21;

/// The most values that a sweep keeps in filters.
const SHARED_FILTERS: usize = 1 << 18;

/// One trajectory before and after one flow.
pub(crate) struct Pair<'a> {
    /// The trajectory's place in the batch.
    pub trajectory: usize,
    pub epsilon: f64,
    pub before: &'a Trajectory<'a>,
    pub after: &'a Trajectory<'a>,
    /// The residuals, laid out alike.
    pub residual_before: &'a [f64],
    pub residual_after: &'a [f64],
    /// Whether the residuals have one entry a point. The norms are L2 if so, and else RMS.
    pub is_pointwise: bool,
    /// The norms of the residual's change, and of the fields before the flow.
    pub change: &'a Accumulator,
    pub size: &'a Accumulator,
}

/// What was measured on one [`Pair`].
#[derive(Clone)]
pub(crate) struct Outcome<T> {
    pub value: T,
    /// The share of the residual's entries that is present in both.
    pub compared: f64,
    /// Whether smaller windows would compare much more.
    starved: bool,
}

/// The outcomes of one motion: a list for each step, with one entry a trajectory.
pub(crate) type Outcomes<T> = Vec<Vec<Outcome<T>>>;

/// Adds the trajectories of `more` to those of `pooled`.
pub(crate) fn pool<T>(pooled: &mut Outcomes<T>, more: Outcomes<T>) {
    pooled.resize_with(more.len(), Vec::new);
    for (step, more) in pooled.iter_mut().zip(more) {
        step.extend(more);
    }
}

/// The median of the values that are not NaN; NaN if there is none.
pub(crate) fn median_of_present(values: impl IntoIterator<Item = f64>) -> f64 {
    let present: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    if present.is_empty() {
        NAN
    } else {
        median(&present)
    }
}

/// The mean share that was compared.
pub(crate) fn compared_share<'a, T: 'a>(outcomes: impl IntoIterator<Item = &'a Outcome<T>>) -> f64 {
    let shares: Vec<f64> = outcomes
        .into_iter()
        .map(|outcome| outcome.compared)
        .collect();
    shares.iter().sum::<f64>() / shares.len() as f64
}

/// The flows of some generators, applied to some trajectories of one field.
pub(crate) struct Sweep<'a, F> {
    pub field: &'a FieldBatch,
    /// In ascending order.
    pub trajectories: &'a [usize],
    pub epsilons: &'a [f64],
    pub measure: F,
}

impl<T: Send, F: Fn(&Pair) -> Result<T> + Sync> Sweep<'_, F> {
    /// Measures every pair, and advances `task` by one for each.
    pub fn run(
        &self,
        plan: &ResidualPlan,
        motions: &[Motion],
        task: &Task,
    ) -> Result<Vec<Outcomes<T>>> {
        let mut all = self.run_once(plan, &Vec::from_iter(motions), Some(task))?;
        let mut shrunk: Option<ResidualPlan> = None;
        loop {
            let mostly_starved = |step: &Vec<Outcome<T>>| {
                2 * step.iter().filter(|outcome| outcome.starved).count() > step.len()
            };
            let (retry, slots): (Vec<_>, Vec<_>) = (motions.iter().zip(&mut all))
                .filter(|(_, outcomes)| outcomes.iter().any(mostly_starved))
                .unzip();
            if retry.is_empty() {
                return Ok(all);
            }
            shrunk = shrunk.as_ref().unwrap_or(plan).shrunk();
            let Some(plan) = &shrunk else { return Ok(all) };
            for (slot, outcomes) in slots.into_iter().zip(self.run_once(plan, &retry, None)?) {
                *slot = outcomes;
            }
        }
    }

    fn run_once(
        &self,
        plan: &ResidualPlan,
        motions: &[&Motion],
        task: Option<&Task>,
    ) -> Result<Vec<Outcomes<T>>> {
        // A flow that breaks a period needs a plan that does not reach across the seam.
        let grid = self.field.grid()?;
        let mut plans: Vec<(Grid, ResidualPlan)> = Vec::new();
        for image in motions.iter().map(|motion| motion.image_grid()) {
            if *image != grid && plans.iter().all(|(known, _)| known != image) {
                plans.push((*image, plan.on_grid(image)?));
            }
        }
        let (trajectories, steps) = (self.trajectories.len(), self.epsilons.len());
        let mut jobs = Vec::new();
        for (motion, image) in motions.iter().map(|motion| motion.image_grid()).enumerate() {
            let plan = plans.iter().position(|(known, _)| known == image);
            for &trajectory in self.trajectories {
                jobs.extend((0..steps).map(|step| Job {
                    trajectory,
                    plan,
                    motion,
                    step,
                }));
            }
        }
        // In this order a worker keeps a trajectory and its residual for many jobs.
        jobs.sort();

        // Trajectories share each element's filters, as long as all of those take little memory.
        let element = |index: usize| motions[index / steps].element(self.epsilons[index % steps]);
        let shared_len = steps
            * motions
                .iter()
                .map(|motion| motion.element_len())
                .sum::<usize>();
        let shared = (shared_len <= SHARED_FILTERS)
            .then(|| Vec::from_iter((0..motions.len() * steps).map(element)));

        let next = AtomicUsize::new(0);
        let work = |_| {
            let (mut worker, mut done) = (Worker::default(), Vec::new());
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                let plan = job.plan.map_or(plan, |index| &plans[index].1);
                let index = job.motion * steps + job.step;
                let outcome = match &shared {
                    Some(shared) => worker.run(self, job, plan, &shared[index]),
                    None => worker.run(self, job, plan, &element(index)),
                };
                done.push(((job.motion, job.step, job.trajectory), outcome));
                task.inspect(|task| task.advance(1));
            }
            done
        };
        let room = (WORKERS_A_TRAJECTORY * trajectories).max(SPARE_SAMPLES / grid.points());
        let workers = rayon::current_num_threads().min(room);
        let mut done: Vec<_> = (0..workers)
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(work)
            .collect();
        done.sort_by_key(|(place, _)| *place);
        let mut outcomes = done.into_iter().map(|(_, outcome)| outcome);
        let mut step = || outcomes.by_ref().take(trajectories).collect();
        motions
            .iter()
            .map(|_| (0..steps).map(|_| step()).collect())
            .collect()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Job {
    trajectory: usize,
    /// `None` for the plan of the field's own grid.
    plan: Option<usize>,
    motion: usize,
    step: usize,
}

/// What a worker keeps of its last job's trajectory.
struct Held<'a> {
    /// The trajectory and the plan.
    key: (usize, Option<usize>),
    source: Source<'a>,
    is_pointwise: bool,
    size: Accumulator,
}

#[derive(Default)]
struct Worker<'a> {
    held: Option<Held<'a>>,
    buffers: Buffers,
    residual_before: Vec<f64>,
    residual_after: Vec<f64>,
}

impl<'a> Worker<'a> {
    fn run<T>(
        &mut self,
        sweep: &Sweep<'a, impl Fn(&Pair) -> Result<T>>,
        job: &Job,
        plan: &ResidualPlan,
        element: &Element,
    ) -> Result<Outcome<T>> {
        let key = (job.trajectory, job.plan);
        let held = match self.held.take().filter(|held| held.key == key) {
            Some(held) => held,
            None => {
                let mut before = sweep.field.trajectory(job.trajectory)?;
                before.grid = *element.motion.image_grid();
                plan.evaluate(&before, &mut self.residual_before)?;
                let is_pointwise = !plan.is_weak()
                    && (self.residual_before.len()).is_multiple_of(before.grid.points());
                Held {
                    key,
                    is_pointwise,
                    size: total(norm(is_pointwise), &before),
                    source: before.into(),
                }
            }
        };
        let held = &*self.held.insert(held);
        let after = element.apply(&held.source, &mut self.buffers)?;
        plan.evaluate(&after, &mut self.residual_after)?;

        let mut change = Accumulator::new(norm(held.is_pointwise));
        change.add_difference(isa(), &self.residual_after, &self.residual_before)?;
        let compared = present_share(&change);
        Ok(Outcome {
            compared,
            starved: compared < ENOUGH_WINDOWS
                && compared < ENOUGH_WINDOWS * present_share(&total(Norm::L1, &after)),
            value: (sweep.measure)(&Pair {
                trajectory: job.trajectory,
                epsilon: element.epsilon,
                before: &held.source.trajectory,
                after: &after,
                residual_before: &self.residual_before,
                residual_after: &self.residual_after,
                is_pointwise: held.is_pointwise,
                change: &change,
                size: &held.size,
            })?,
        })
    }
}

fn norm(is_pointwise: bool) -> Norm {
    if is_pointwise { Norm::L2 } else { Norm::Rms }
}

fn total(norm: Norm, trajectory: &Trajectory) -> Accumulator {
    let mut total = Accumulator::new(norm);
    (trajectory.planes.iter()).for_each(|plane| total.add(isa(), plane));
    total
}

fn present_share(values: &Accumulator) -> f64 {
    values.count() as f64 / (values.count() + values.missing()) as f64
}
