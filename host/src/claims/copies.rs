//! Whether one trajectory is a copy of another, perhaps shifted round a period or rescaled.

use super::noise::{probes, rms, rms_difference};
use super::solution::Finding;
use crate::Trajectory;
use crate::kernel::grid::Axis;
use crate::linalg::{dot, largest};

/// A plain copy differs by less than the sum, over both, of this multiple of the noise and this
/// share of the deviation.
const PLAIN: (f64, f64) = (1.5, 1e-3);
/// The same for a disguised one. It is tighter, since the best shift and scale flatter any pair.
const DISGUISED: (f64, f64) = (1.0, 1e-3);
/// Every shift is tried on about this many samples, and only the best on all.
const SCREEN: usize = 64;

/// Enough of a trajectory to recognise it.
pub(super) struct Print<'a> {
    shape: Vec<usize>,
    places: Vec<usize>,
    /// For each field, its samples at those places.
    samples: Vec<Vec<f64>>,
    finding: &'a Finding,
}

impl<'a> Print<'a> {
    pub fn of(trajectory: &Trajectory, finding: &'a Finding) -> Self {
        let places = Vec::from_iter(probes(&trajectory.grid));
        let planes = trajectory.planes.iter();
        Self {
            shape: trajectory.grid.axes().iter().map(|axis| axis.len).collect(),
            samples: planes
                .map(|plane| places.iter().map(|&place| plane[place]).collect())
                .collect(),
            places,
            finding,
        }
    }

    /// Whether `trajectory`, whose finding this is, repeats the printed one.
    pub fn matches(&self, trajectory: &Trajectory, finding: &Finding) -> bool {
        let axes = trajectory.grid.axes();
        if !axes.iter().map(|axis| &axis.len).eq(&self.shape) {
            return false;
        }
        // Every `step`th of the other's samples at our places, moved by `shift`.
        let theirs = |field: usize, shift: usize, step: usize| {
            let (plane, places) = (&trajectory.planes[field], self.places.iter().step_by(step));
            Vec::from_iter(places.map(|&place| plane[shifted(axes, place, shift)]))
        };
        let both = [self.finding, finding];
        let slack = |(noise, share): (f64, f64), of: &Finding, field: usize| {
            noise * of.noise[field] + share * of.deviation[field]
        };
        let fields = || self.samples.iter().enumerate().take(finding.noise.len());
        let differs = |(field, ours): (usize, &Vec<f64>)| {
            let allowed = both.map(|of| slack(PLAIN, of, field));
            rms_difference(ours, &theirs(field, 0, 1)) > allowed[0] + allowed[1]
        };
        if !fields().any(differs) {
            return true;
        }

        let step = (self.places.len() / SCREEN) | 1;
        let few = Vec::from_iter(self.samples[0].iter().copied().step_by(step));
        let periods = axes.iter().filter(|axis| axis.periodic);
        let best = (0..periods.map(|axis| axis.len).product())
            .map(|shift| (unlikeness(&few, &theirs(0, shift, step)), shift))
            .filter(|(unlikeness, _)| !unlikeness.is_nan())
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let shift = best.map_or(0, |(_, shift)| shift);
        fields().all(|(field, ours)| {
            let allowed = both.map(|of| slack(DISGUISED, of, field) / of.deviation[field]);
            unlikeness(ours, &theirs(field, shift, 1)) <= allowed[0] + allowed[1]
        })
    }
}

/// `place` moved round the periodic axes, each by its own digit of `shift`.
fn shifted(axes: &[Axis], mut place: usize, mut shift: usize) -> usize {
    let (mut moved, mut stride) = (0, 1);
    for axis in axes.iter().rev() {
        let period = if axis.periodic { axis.len } else { 1 };
        moved += (place + shift % period) % axis.len * stride;
        (place, shift, stride) = (place / axis.len, shift / period, stride * axis.len);
    }
    moved
}

/// The share of the deviation of `a` that no scale and offset of `b` explains. NaN if either is
/// constant where both are present.
fn unlikeness(a: &[f64], b: &[f64]) -> f64 {
    let present = a.iter().zip(b).filter(|(a, b)| (*a - *b).is_finite());
    let (a, b): (Vec<f64>, Vec<f64>) = present.unzip();
    let [a, b] = [a, b].map(|mut values| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
        let size = rms(&values);
        values.iter_mut().for_each(|value| *value /= size);
        values
    });
    match dot(&a, &b) / a.len() as f64 {
        cosine if cosine.is_nan() => cosine,
        cosine => largest([1.0 - cosine * cosine]).sqrt(),
    }
}
