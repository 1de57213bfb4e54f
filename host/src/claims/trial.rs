//! A claim's sweeps: the generators and random ones, on the data and on a noisier copy.

use std::ops::Range;

use super::noise::{self, rms, rms_difference};
use super::{Controls, Source, Stream, block};
use crate::algebra::{Frame, Generator, Monomial};
use crate::derivatives::{Sampler, Scheme};
use crate::equation::Variables;
use crate::kernel::NAN;
use crate::linalg::largest;
use crate::objects::FieldBatch;
use crate::progress::Task;
use crate::random::Random;
use crate::residual::{ResidualEvaluator, ResidualPlan};
use crate::transform::{Motion, variables_of};
use crate::verify::{EPSILONS, Outcomes, Pair, Sweep};
use crate::{Array, Result, Trajectory};

/// The random generators of the nuisance baseline.
pub(super) const NUISANCES: usize = 5;
const LARGEST_STEP: f64 = EPSILONS[EPSILONS.len() - 1];
/// The steps at which they are tried.
pub(super) const BAND: [f64; 2] = [EPSILONS[0], LARGEST_STEP];

/// A change of the field below this share of its range, or this multiple of its noise, is no motion.
const STILL: (f64, f64) = (1e-4, 2.0);

/// One trajectory under one flow, for the equation that changes most.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The change in the residual, against the size of the terms.
    pub error: f64,
    /// The residual before the flow, likewise.
    pub residual: f64,
    /// At the largest step: the change in the fields, against the least that counts as motion.
    pub motion: f64,
}

/// What one generator gave.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub clean: Outcomes<Reading>,
    /// With noise added, at the largest step only.
    pub noisy: Outcomes<Reading>,
}

/// The records of all sources, pooled.
pub(super) struct Trial {
    pub generators: Vec<Record>,
    pub nuisances: Vec<Record>,
    /// For each source, the indices used along each axis.
    pub blocks: Vec<Vec<Range<usize>>>,
}

impl Trial {
    pub fn run(sources: &[Source], tested: &[Vec<usize>], controls: &Controls) -> Result<Self> {
        let count = sources[0].evidence.generators.len();
        let steps = count * (EPSILONS.len() + 1) + NUISANCES * (BAND.len() + 1);
        let task = Task::new(
            "testing claims",
            steps * tested.iter().map(Vec::len).sum::<usize>(),
        );
        let (mut records, mut blocks) = (vec![Record::default(); count + NUISANCES], Vec::new());
        for (source, tested) in sources.iter().zip(tested) {
            if tested.is_empty() {
                blocks.push(Vec::new());
                continue;
            }
            let ranges = block::choose(
                source.evidence.field,
                tested,
                controls.random(Stream::Block, 0),
            )?;
            let field = block::cut(source.evidence.field, tested, &ranges)?;
            blocks.push(ranges);
            let (frame, variables) = (Frame::of(&field)?, variables_of(&field)?);
            let mut motions = Vec::new();
            for generator in source.evidence.generators {
                motions.push(Motion::new(
                    &generator.over(&variables)?.normalized()?.unit_in(&frame),
                    &field,
                )?);
            }
            for index in 0..NUISANCES {
                let random = controls.random(Stream::Nuisance, index);
                let generator = nuisance(&variables, controls.basis_degree(), random)?;
                motions.push(Motion::new(&generator.in_frame(&frame.inverse()), &field)?);
            }

            let plan = source.residual.plan(&field)?;
            let noisy = with_noise(&field, controls)?;
            let gauge = Gauge::new(
                &field,
                &plan,
                source.evidence.equation.programs().len(),
                &frame,
                controls,
            )?;
            let all = Vec::from_iter(0..tested.len());
            let sweep = |field, epsilons, motions, with_motion| {
                let measure = |pair: &Pair| gauge.read(pair, with_motion);
                Sweep {
                    field,
                    trajectories: &all,
                    epsilons,
                    measure,
                }
                .run(&plan, motions, &task)
            };
            let mut clean = sweep(&field, &EPSILONS, &motions[..count], true)?;
            clean.extend(sweep(&field, &BAND, &motions[count..], false)?);
            let noisy = sweep(&noisy, &[LARGEST_STEP], &motions, false)?;
            for ((record, clean), noisy) in records.iter_mut().zip(clean).zip(noisy) {
                for (pooled, steps) in [(&mut record.clean, clean), (&mut record.noisy, noisy)] {
                    pooled.resize(steps.len(), Vec::new());
                    pooled
                        .iter_mut()
                        .zip(steps)
                        .for_each(|(pooled, step)| pooled.extend(step));
                }
            }
        }
        Ok(Self {
            nuisances: records.split_off(count),
            generators: records,
            blocks,
        })
    }
}

/// A random unit generator with the shape that most symmetries have: each axis moves with itself
/// and the earlier axes, and the fields move affinely. That makes it a hard baseline to beat.
fn nuisance(variables: &Variables, degree: usize, mut random: Random) -> Result<Generator> {
    let (axes, count) = (variables.axes().len(), variables.names().len());
    let mut terms = Vec::new();
    for component in 0..count {
        let fits = |monomial: &Monomial| monomial.powers[axes..].iter().sum::<u8>() <= 1;
        let monomials = Monomial::up_to(
            degree,
            if component < axes {
                component + 1
            } else {
                count
            },
        );
        terms.extend(
            monomials
                .into_iter()
                .filter(fits)
                .map(|monomial| (component, monomial, random.normal())),
        );
    }
    Generator::from_terms(variables.clone(), terms)?.normalized()
}

fn with_noise(field: &FieldBatch, controls: &Controls) -> Result<FieldBatch> {
    let mut planes = Vec::new();
    for index in 0..field.batch_len() {
        let trajectory = field.trajectory(index)?;
        let level = |plane: &[f64]| controls.noise * noise::deviation(&trajectory.grid, plane);
        let levels: Vec<f64> = trajectory.planes.iter().map(|plane| level(plane)).collect();
        planes.extend(
            noise::added(&trajectory, &levels, controls.random(Stream::Noise, index)).planes,
        );
    }
    field.with_values(
        Array::from_planes(field.values.shape(), &planes)?,
        Default::default(),
    )
}

/// Turns a [`Pair`] into figures that have no units.
struct Gauge {
    /// Averages the fields under the weak form's windows.
    windows: Sampler,
    fields: Vec<Vec<usize>>,
    trajectories: Vec<Scales>,
}

struct Scales {
    /// The size of each equation's terms.
    terms: Vec<f64>,
    averages: Vec<f64>,
    /// The least change in each field's averages that counts as motion.
    still: Vec<f64>,
}

impl Gauge {
    fn new(
        field: &FieldBatch,
        plan: &ResidualPlan,
        equations: usize,
        frame: &Frame,
        controls: &Controls,
    ) -> Result<Self> {
        let variables = variables_of(field)?;
        let positions = variables.axes().len()..variables.names().len();
        let inputs: Vec<_> = positions
            .clone()
            .map(|position| variables.input(position))
            .collect();
        let windows = Sampler::new(field, &inputs, Scheme::WEAK)?;
        let fields: Vec<Vec<usize>> = (0..inputs.len()).map(|input| vec![input]).collect();
        let scales = |index| {
            let trajectory = field.trajectory(index)?;
            let sizes = plan.term_sizes(&trajectory)?.unwrap_or_default();
            let planes = trajectory.planes.iter();
            let levels: Vec<f64> = planes
                .map(|plane| noise::level(&trajectory.grid, plane))
                .collect();
            let twin = noise::added(&trajectory, &levels, controls.random(Stream::Twin, index));
            let (averages, twin) = (
                windows.products(&trajectory, &fields)?,
                windows.products(&twin, &fields)?,
            );
            let len = windows.plane_len();
            let planes = averages
                .chunks(len)
                .zip(twin.chunks(len))
                .zip(&frame.scale[positions.clone()]);
            let still =
                planes.map(|((a, b), scale)| STILL.0 * scale + STILL.1 * rms_difference(a, b));
            Ok(Scales {
                terms: sizes.chunks(sizes.len() / equations).map(rms).collect(),
                still: still.collect(),
                averages,
            })
        };
        let trajectories = (0..field.batch_len()).map(scales).collect::<Result<_>>()?;
        Ok(Self {
            windows,
            fields,
            trajectories,
        })
    }

    fn read(&self, pair: &Pair, with_motion: bool) -> Result<Reading> {
        let scales = &self.trajectories[pair.trajectory];
        let len = pair.residual_before.len() / scales.terms.len();
        let planes = pair
            .residual_before
            .chunks(len)
            .zip(pair.residual_after.chunks(len));
        let (errors, residuals): (Vec<f64>, Vec<f64>) = (planes.zip(&scales.terms))
            .map(|((before, after), terms)| {
                (rms_difference(after, before) / terms, rms(before) / terms)
            })
            .unzip();
        let mut motion = NAN;
        if with_motion && pair.epsilon == LARGEST_STEP {
            let after = Trajectory {
                grid: *self.windows.grid(),
                ..pair.after.clone()
            };
            let (averages, len) = (
                self.windows.products(&after, &self.fields)?,
                self.windows.plane_len(),
            );
            let planes = averages
                .chunks(len)
                .zip(scales.averages.chunks(len))
                .zip(&scales.still);
            motion = largest(
                planes.map(|((after, before), still)| rms_difference(after, before) / still),
            );
        }
        let worst = |values: Vec<f64>| {
            if values.iter().any(|value| value.is_nan()) {
                NAN
            } else {
                largest(values)
            }
        };
        Ok(Reading {
            error: worst(errors),
            residual: worst(residuals),
            motion,
        })
    }
}
