//! How much noise data hold, and adding more.

use crate::kernel::grid::Grid;
use crate::kernel::norm::{Accumulator, Norm};
use crate::random::Random;
use crate::verify::median_of_present;
use crate::{Trajectory, isa};

/// The eighth difference, which leaves almost nothing of a resolved signal.
const DIFFERENCE: [f64; 9] = [1.0, -8.0, 28.0, -56.0, 70.0, -56.0, 28.0, -8.0, 1.0];
/// The median magnitude of that difference on white noise of unit deviation: 0.6745 √12870.
const RESPONSE: f64 = 76.518;
/// About this many places are probed.
const PROBES: usize = 4096;

/// Every few indices below `len`. The step is prime to the axes' lengths, so that all of each
/// axis is visited.
pub(super) fn probes(grid: &Grid) -> impl Iterator<Item = usize> + use<> {
    let lens: Vec<usize> = grid.axes().iter().map(|axis| axis.len).collect();
    let shares_factor = |step: usize| {
        (2..=step).any(|d| step.is_multiple_of(d) && lens.iter().any(|len| len.is_multiple_of(d)))
    };
    let step = (grid.points().div_ceil(PROBES)..).find(|&step| !shares_factor(step));
    (0..grid.points()).step_by(step.unwrap_or(1))
}

/// The [`level`] of each field.
pub(super) fn levels(trajectory: &Trajectory) -> Vec<f64> {
    let planes = trajectory.planes.iter();
    planes.map(|plane| level(&trajectory.grid, plane)).collect()
}

/// The deviation of the white noise in `samples`: as much as even the smoothest axis shows, and
/// at least their rounding error.
fn level(grid: &Grid, samples: &[f64]) -> f64 {
    let along = |axis| {
        let lines = grid.lines(axis).ok()?;
        let room = lines.axis.len.checked_sub(DIFFERENCE.len())?;
        let fits = |place: &usize| place / lines.inner % lines.axis.len <= room;
        let difference = |place: usize| {
            let line = samples[place..].iter().step_by(lines.inner);
            line.zip(DIFFERENCE)
                .map(|(sample, weight)| sample * weight)
                .sum::<f64>()
                .abs()
        };
        Some(median_of_present(probes(grid).filter(fits).map(difference)) / RESPONSE)
    };
    let levels = (0..grid.axes().len())
        .filter_map(along)
        .filter(|level| level.is_finite());
    let (level, rounding) = (
        levels.min_by(f64::total_cmp).unwrap_or(0.0),
        f64::EPSILON * rms(samples),
    );
    if level < rounding { rounding } else { level }
}

/// The standard deviation of the samples that are present.
pub(super) fn deviation(grid: &Grid, samples: &[f64]) -> f64 {
    let present: Vec<f64> = probes(grid)
        .map(|place| samples[place])
        .filter(|x| x.is_finite())
        .collect();
    let mean = present.iter().sum::<f64>() / present.len() as f64;
    rms(&Vec::from_iter(present.iter().map(|sample| sample - mean)))
}

/// `trajectory` with Gaussian noise of these deviations, one a field.
pub(super) fn added<'a>(
    trajectory: &Trajectory<'a>,
    levels: &[f64],
    mut random: Random,
) -> Trajectory<'a> {
    let mut noisy = trajectory.clone();
    for (plane, level) in noisy.planes.iter_mut().zip(levels) {
        plane
            .to_mut()
            .iter_mut()
            .for_each(|sample| *sample += level * random.normal());
    }
    noisy
}

/// The root mean square of the values that are present; NaN if none is.
pub(super) fn rms(values: &[f64]) -> f64 {
    let mut total = Accumulator::new(Norm::Rms);
    total.add(isa(), values);
    total.value()
}

/// The same for `a - b`.
pub(super) fn rms_difference(a: &[f64], b: &[f64]) -> f64 {
    rms(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)))
}
