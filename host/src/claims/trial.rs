//! A claim's sweeps: the generators and random ones, on the data and on a noisier copy.

use std::ops::Range;

use super::meter::{Meter, Reading};
use super::{Controls, Source, Stream, block, noise};
use crate::algebra::{Frame, Generator, Monomial};
use crate::objects::FieldBatch;
use crate::progress::Task;
use crate::random::Random;
use crate::residual::ResidualEvaluator;
use crate::transform::Motion;
use crate::verify::{EPSILONS, Outcomes, Pair, Sweep};
use crate::{Array, Result};

/// The random generators of the nuisance baseline, and the terms drawn for each component.
pub(super) const NUISANCES: usize = 5;
const TERMS_A_COMPONENT: usize = 3;
const LARGEST_STEP: f64 = EPSILONS[EPSILONS.len() - 1];
/// The steps at which the random generators are tried.
pub(super) const BAND: [f64; 2] = [EPSILONS[0], LARGEST_STEP];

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
        let trajectories: usize = tested.iter().map(Vec::len).sum();
        let task = Task::new("testing claims", steps * trajectories);
        let mut records = vec![Record::default(); count + NUISANCES];
        let mut blocks = vec![Vec::new(); sources.len()];
        for ((source, tested), ranges) in sources.iter().zip(tested).zip(&mut blocks) {
            if tested.is_empty() {
                continue;
            }
            let whole = source.evidence.field;
            *ranges = block::choose(whole, tested, controls.random(Stream::Block, 0))?;
            let field = whole.cut(tested, ranges)?;
            for (pooled, found) in records
                .iter_mut()
                .zip(run(source, &field, controls, &task)?)
            {
                crate::verify::pool(&mut pooled.clean, found.clean);
                crate::verify::pool(&mut pooled.noisy, found.noisy);
            }
        }
        Ok(Self {
            nuisances: records.split_off(count),
            generators: records,
            blocks,
        })
    }
}

/// The records of the source's generators on `field`, then those of the random ones.
fn run(
    source: &Source,
    field: &FieldBatch,
    controls: &Controls,
    task: &Task,
) -> Result<Vec<Record>> {
    let (frame, variables) = (Frame::of(field)?, field.variables()?);
    let mut motions = Vec::new();
    for generator in source.evidence.generators {
        let unit = generator.over(&variables)?.normalized()?.unit_in(&frame);
        motions.push(Motion::new(&unit, field)?);
    }
    for index in 0..NUISANCES {
        let random = controls.random(Stream::Nuisance, index);
        motions.push(nuisance(field, &frame, controls.basis_degree(), random)?);
    }
    let (candidates, nuisances) = motions.split_at(source.evidence.generators.len());

    let plan = source.residual.plan(field)?;
    let meter = Meter::new(
        field,
        &plan,
        source.evidence.equation.programs().len(),
        controls,
    )?;
    let trajectories = &Vec::from_iter(0..field.batch_len());
    let sweep = |field: &FieldBatch, epsilons: &[f64], motions, with_motion| {
        let measure = |pair: &Pair| meter.read(pair, with_motion && pair.epsilon == LARGEST_STEP);
        Sweep {
            field,
            trajectories,
            epsilons,
            measure,
        }
        .run(&plan, motions, task)
    };
    let mut clean = sweep(field, &EPSILONS, candidates, true)?;
    clean.extend(sweep(field, &BAND, nuisances, false)?);
    let noisy = sweep(
        &with_noise(field, controls)?,
        &[LARGEST_STEP],
        &motions,
        false,
    )?;
    let records = clean.into_iter().zip(noisy);
    Ok(records
        .map(|(clean, noisy)| Record { clean, noisy })
        .collect())
}

/// A random generator, of unit length in `frame`, with the shape that most symmetries have: each
/// axis moves with itself and the earlier axes, and the fields move affinely.
fn nuisance(
    field: &FieldBatch,
    frame: &Frame,
    degree: usize,
    mut random: Random,
) -> Result<Motion> {
    let variables = field.variables()?;
    let (axes, count) = (variables.axes().len(), variables.names().len());
    let mut terms = Vec::new();
    for component in 0..count {
        let mut monomials = Monomial::up_to(
            degree,
            if component < axes {
                component + 1
            } else {
                count
            },
        );
        monomials.retain(|monomial| monomial.powers[axes..].iter().sum::<u8>() <= 1);
        for _ in 0..TERMS_A_COMPONENT {
            terms.push((
                component,
                monomials[random.below(monomials.len())],
                random.normal(),
            ));
        }
    }
    // The axes stay centred: about their own origin, the generator would have many more terms.
    let mut rest = frame.clone();
    rest.centre[..axes].fill(0.0);
    let generator = Generator::from_terms(variables, terms)?.normalized()?;
    Motion::centred(&generator.in_frame(&rest.inverse()), field, &frame.centre)
}

fn with_noise(field: &FieldBatch, controls: &Controls) -> Result<FieldBatch> {
    let noisy = field.each_trajectory(|index, trajectory| {
        let level = |plane: &[f64]| controls.noise * noise::deviation(&trajectory.grid, plane);
        let levels: Vec<f64> = trajectory.planes.iter().map(|plane| level(plane)).collect();
        let random = controls.random(Stream::Noise, index);
        Ok(noise::added(&trajectory, &levels, random).planes)
    })?;
    let planes = Vec::from_iter(noisy.into_iter().flatten());
    let values = Array::from_planes(field.values.shape(), &planes)?;
    field.with_values(values, Default::default())
}
