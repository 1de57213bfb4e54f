//! What a flow does to a trajectory, in figures that have no units.

use super::noise::{self, rms, rms_difference};
use super::{Controls, Stream};
use crate::algebra::Frame;
use crate::derivatives::{Sampler, Scheme};
use crate::kernel::NAN;
use crate::linalg::largest;
use crate::objects::FieldBatch;
use crate::residual::ResidualPlan;
use crate::verify::Pair;
use crate::{Result, Trajectory};

/// A change in a field is motion if it passes this share of the field's range, plus this multiple
/// of its noise.
const STILL: (f64, f64) = (1e-4, 2.0);

/// One trajectory under one flow. The first three are against the size of the terms, for the
/// equation in which they are largest.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The change in the residual.
    pub error: f64,
    /// The residual before the flow.
    pub residual: f64,
    /// What the flow adds to the residual, in squares. A symmetry carries noise to other windows,
    /// which changes the residual but adds little.
    pub growth: f64,
    /// The change in the fields, against the least that counts as motion. NaN if not asked for.
    pub motion: f64,
}

pub(super) struct Meter {
    /// Averages the fields under the weak form's windows.
    windows: Sampler,
    fields: Vec<Vec<usize>>,
    trajectories: Vec<Scales>,
}

struct Scales {
    /// The size of each equation's terms.
    terms: Vec<f64>,
    averages: Vec<f64>,
    /// The least change in each field's averages, and in its samples, that counts as motion.
    still: Vec<[f64; 2]>,
}

impl Meter {
    pub fn new(
        field: &FieldBatch,
        plan: &ResidualPlan,
        equations: usize,
        controls: &Controls,
    ) -> Result<Self> {
        let (variables, frame) = (field.variables()?, Frame::of(field)?);
        let positions = variables.axes().len()..variables.names().len();
        let ranges = &frame.scale[positions.clone()];
        let inputs = Vec::from_iter(positions.map(|at| variables.input(at)));
        let windows = Sampler::new(field, &inputs, Scheme::WEAK)?;
        let (fields, len) = (
            Vec::from_iter((0..inputs.len()).map(|i| vec![i])),
            windows.plane_len(),
        );
        let scales = |index, trajectory| {
            let sizes = plan.term_sizes(&trajectory)?.unwrap_or_default();
            let levels = noise::levels(&trajectory);
            let twin = noise::added(&trajectory, &levels, controls.random(Stream::Twin, index));
            let averages = windows.products(&trajectory, &fields)?;
            let twin = windows.products(&twin, &fields)?;
            let planes = averages.chunks(len).zip(twin.chunks(len)).zip(ranges);
            let still = planes.zip(levels).map(|(((a, b), range), level)| {
                [rms_difference(a, b), level].map(|noise| STILL.0 * range + STILL.1 * noise)
            });
            Ok(Scales {
                terms: sizes.chunks(sizes.len() / equations).map(rms).collect(),
                still: still.collect(),
                averages,
            })
        };
        let trajectories = field.each_trajectory(scales)?;
        Ok(Self {
            windows,
            fields,
            trajectories,
        })
    }

    pub fn read(&self, pair: &Pair, with_motion: bool) -> Result<Reading> {
        let scales = &self.trajectories[pair.trajectory];
        let len = pair.residual_before.len() / scales.terms.len();
        let planes = pair
            .residual_before
            .chunks(len)
            .zip(pair.residual_after.chunks(len));
        let figures = |((before, after), terms): ((&[f64], &[f64]), &f64)| {
            let both = before
                .iter()
                .zip(after)
                .filter(|(a, b)| !(*a - *b).is_nan());
            let (before, after): (Vec<f64>, Vec<f64>) =
                both.map(|(a, b)| (a / terms, b / terms)).unzip();
            let (old, new) = (rms(&before), rms(&after));
            let growth = if new < old {
                0.0
            } else {
                ((new - old) * (new + old)).sqrt()
            };
            [rms_difference(&after, &before), old, growth]
        };
        let equations = Vec::from_iter(planes.zip(&scales.terms).map(figures));
        let [error, residual, growth] = [0, 1, 2].map(|figure| {
            let values = equations.iter().map(|figures| figures[figure]);
            if values.clone().any(f64::is_nan) {
                NAN
            } else {
                largest(values)
            }
        });
        let motion = if with_motion {
            self.motion(pair, scales)?
        } else {
            NAN
        };
        Ok(Reading {
            error,
            residual,
            growth,
            motion,
        })
    }

    fn motion(&self, pair: &Pair, scales: &Scales) -> Result<f64> {
        let (grid, len) = (*self.windows.grid(), self.windows.plane_len());
        let after = Trajectory {
            grid,
            ..pair.after.clone()
        };
        let averages = self.windows.products(&after, &self.fields)?;
        let planes = averages.chunks(len).zip(scales.averages.chunks(len));
        let motion = |(field, (after, before)): (usize, (&[f64], &[f64]))| {
            let [of_averages, of_samples] = scales.still[field];
            match rms_difference(after, before) / of_averages {
                // Scattered gaps can spoil every window.
                motion if motion.is_nan() => {
                    let [after, before] = [pair.after, pair.before].map(|of| &of.planes[field][..]);
                    rms_difference(after, before) / of_samples
                }
                motion => motion,
            }
        };
        Ok(largest(planes.enumerate().map(motion)))
    }
}
