//! A first look at a trajectory: how noisy it is, and over how many samples it changes.

use super::Refusal;
use crate::Trajectory;
use crate::kernel::grid::Grid;
use crate::linalg::{dot, mean};
use crate::random::Random;

/// The noise is measured at this many seeded places, and the scales at a share of them.
const PROBES: (usize, usize) = (1 << 15, 1 << 12);
/// A difference of this order leaves almost nothing of a resolved signal.
const NOISE_ORDER: usize = 8;
/// Noise that makes up this share of a field's variance leaves nothing to fit.
const MOSTLY_NOISE: f64 = 0.7;
/// Changes under this share of a field's size are rounding error.
const ROUNDING: f64 = 1e-14;
/// Past this size, the library's fifth powers are about to overflow.
const HUGE: f64 = 1e60;

pub(super) struct Survey {
    /// For each field, the deviation of its white noise, and of its samples.
    pub noise: Vec<f64>,
    pub deviation: Vec<f64>,
    /// For each axis, the samples in about one radian of the fields' gradients.
    pub scales: Vec<f64>,
}

impl Survey {
    pub fn of(trajectory: &Trajectory, random: &mut Random) -> Result<Self, Refusal> {
        let grid = &trajectory.grid;
        let places: Vec<usize> = (0..PROBES.0).map(|_| random.below(grid.points())).collect();
        let (mut noise, mut deviation) = (Vec::new(), Vec::new());
        let mut scales = vec![f64::INFINITY; grid.axes().len()];
        for (samples, name) in trajectory.planes.iter().zip(trajectory.fields) {
            let values = || places.iter().map(|&place| samples[place]);
            let first = values()
                .find(|value| value.is_finite())
                .ok_or(Refusal::Missing)?;
            if values().any(|value| value.is_finite() && value.abs() > HUGE) {
                return Err(Refusal::Huge(name.clone()));
            }
            let centre = first + finite_mean(values().map(|value| value - first));
            let variance = finite_mean(values().map(|value| (value - centre) * (value - centre)));
            let rounding = ROUNDING * ROUNDING * (centre * centre + variance);
            if variance <= rounding {
                return Err(Refusal::Constant(name.clone()));
            }
            let plane = Plane {
                grid,
                samples,
                places: &places,
            };
            let noises = (0..scales.len()).map(|axis| plane.noise(axis));
            let least = noises
                .filter(|level| level.is_finite())
                .min_by(f64::total_cmp)
                .ok_or(Refusal::Missing)?;
            if least > MOSTLY_NOISE * variance {
                return Err(Refusal::Noise(name.clone()));
            }
            let plane = Plane {
                places: &places[..PROBES.1],
                ..plane
            };
            for (axis, scale) in scales.iter_mut().enumerate() {
                let own = plane.scale(axis, least + rounding);
                *scale = own.filter(|own| own < scale).unwrap_or(*scale);
            }
            noise.push((least + rounding * 1e-4).sqrt());
            deviation.push(variance.sqrt());
        }
        match scales.iter().position(|scale| scale.is_infinite()) {
            Some(axis) => Err(Refusal::Flat(trajectory.axes[axis])),
            None => Ok(Self {
                noise,
                deviation,
                scales,
            }),
        }
    }
}

struct Plane<'a> {
    grid: &'a Grid,
    samples: &'a [f64],
    places: &'a [usize],
}

impl Plane<'_> {
    /// The mean square difference of this order between samples `lag` apart, and its gain on
    /// white noise. The first is NaN if there is no room for it.
    fn roughness(&self, axis: usize, order: usize, lag: usize) -> (f64, f64) {
        let axes = self.grid.axes();
        let (len, inner) = (
            axes[axis].len,
            axes[axis + 1..]
                .iter()
                .map(|axis| axis.len)
                .product::<usize>(),
        );
        let mut weights = vec![1.0];
        for k in 0..order {
            weights.push(-weights[k] * (order - k) as f64 / (k + 1) as f64);
        }
        let square = |&place: &usize| {
            let line = self.samples[place..].iter().step_by(lag * inner);
            let difference: f64 = line
                .zip(&weights)
                .map(|(sample, weight)| sample * weight)
                .sum();
            difference * difference
        };
        let fits = |place: &&usize| *place / inner % len + order * lag < len;
        (
            finite_mean(self.places.iter().filter(fits).map(square)),
            dot(&weights, &weights),
        )
    }

    /// The variance of white noise that is as rough as the samples along `axis`.
    fn noise(&self, axis: usize) -> f64 {
        let (square, gain) =
            self.roughness(axis, NOISE_ORDER.min(self.grid.axes()[axis].len / 2), 1);
        square / gain
    }

    /// The lag at which second differences grow as large as first ones, which for a wave is at
    /// about one radian. `None` if no lag shows more than noise of this variance.
    fn scale(&self, axis: usize, noise: f64) -> Option<f64> {
        let len = self.grid.axes()[axis].len;
        let signal = |order, lag| {
            let (square, gain) = self.roughness(axis, order, lag);
            square - gain * noise
        };
        let lags = std::iter::successors(Some(1), |lag| Some(lag + 1 + lag / 3));
        let mut scale = None;
        for lag in lags.take_while(|&lag| lag <= len / 2) {
            let (first, second) = (signal(1, lag), signal(2, lag));
            if first > 0.25 * noise {
                scale = Some(len as f64);
                if first > 2.0 * noise && second > 0.5 * first {
                    return Some(lag as f64 * (first / second).sqrt());
                }
            }
        }
        scale
    }
}

fn finite_mean(values: impl Iterator<Item = f64>) -> f64 {
    mean(values.filter(|value| value.is_finite()))
}
