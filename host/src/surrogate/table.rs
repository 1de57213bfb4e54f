//! The library's terms averaged under windows, with what noise and stencils do to each.

use super::Refusal;
use super::gaps::bridged;
use super::library::{Library, Term};
use super::survey::Survey;
use crate::derivatives::Sampler;
use crate::kernel::program::Input;
use crate::linalg::{add_multiple, largest};
use crate::random::Random;
use crate::{Result, Trajectory};

/// A window's half-width, in the data's own scales: its deviation is then about one radian.
const SCALES_A_HALF_WIDTH: f64 = 5.0;
/// Narrower windows average too little.
const LEAST_HALF_WIDTH: f64 = 4.0;
/// The distance, in half-widths, over which the averages of white noise are correlated.
const CORRELATION: f64 = 0.74;
/// Windows shrink to give this many independent rows, and fewer than the second are too few.
const INDEPENDENT_ROWS: (f64, f64) = (50.0, 12.0);
/// The most windows, over all trajectories.
const MAX_ROWS: usize = 4000;
/// The perturbation that measures the response to noise, against the data's deviation.
const NUDGE: f64 = 1e-4;

/// One column a term, one row a window.
pub(super) struct Table {
    /// The averages, less the bias that noise gives a product.
    pub values: Vec<Vec<f64>>,
    /// Their change under fresh noise like the data's own.
    pub noise: Vec<Vec<f64>>,
    /// Their change under stencils two orders less accurate.
    pub error: Vec<Vec<f64>>,
    /// How many independent rows these are worth.
    pub independent: f64,
}

impl Table {
    pub fn empty(library: &Library) -> Self {
        let columns = vec![Vec::new(); library.terms.len()];
        Self {
            values: columns.clone(),
            noise: columns.clone(),
            error: columns,
            independent: 0.0,
        }
    }

    pub fn rows(&self) -> usize {
        self.values[0].len()
    }

    pub fn check(&self, has_gaps: bool) -> Result<(), Refusal> {
        match self.independent >= INDEPENDENT_ROWS.1 {
            true => Ok(()),
            false if has_gaps => Err(Refusal::Missing),
            false => Err(Refusal::Small),
        }
    }

    /// Adds the rows of one of `count` trajectories, and returns the plan that made them.
    pub fn extend(
        &mut self,
        library: &Library,
        trajectory: &Trajectory,
        survey: &Survey,
        count: usize,
        random: &mut Random,
    ) -> Result<Sampler> {
        let position = |input| {
            library
                .inputs
                .binary_search(input)
                .expect("the library lists its inputs")
        };
        let products: Vec<Vec<usize>> = library
            .terms
            .iter()
            .map(|term| term.iter().map(position).collect())
            .collect();
        let whole = bridged(trajectory.clone(), &survey.scales);
        let sampler = plan(library, &whole, survey, count)?;
        let values = sampler.products(&whole, &products)?;
        let coarser = sampler.coarser()?;
        let coarse = coarser.products(&whole, &products)?;

        let loudest = largest(
            survey
                .noise
                .iter()
                .zip(&survey.deviation)
                .map(|(noise, deviation)| noise / deviation),
        );
        let gain = NUDGE / loudest;
        let mut nudged = trajectory.clone();
        for (plane, noise) in nudged.planes.iter_mut().zip(&survey.noise) {
            // The response is linear, so only the variance of the draws matters.
            let bound = gain * noise * 3f64.sqrt();
            plane
                .to_mut()
                .iter_mut()
                .for_each(|sample| *sample += random.uniform(-bound, bound));
        }
        let nudged = sampler.products(&bridged(nudged, &survey.scales), &products)?;

        let len = sampler.plane_len();
        let mut is_whole = vec![true; len];
        for plane in [&values, &coarse, &nudged]
            .iter()
            .flat_map(|all| all.chunks(len))
        {
            for (is_whole, value) in is_whole.iter_mut().zip(plane) {
                *is_whole &= value.is_finite();
            }
        }
        let rows: Vec<usize> = (0..len).filter(|&row| is_whole[row]).collect();
        let column =
            |all: &[f64], term: usize| Vec::from_iter(rows.iter().map(|row| all[term * len + row]));
        for (index, term) in library.terms.iter().enumerate() {
            let change = |after: Vec<f64>, before: &[f64], gain: f64| {
                Vec::from_iter(after.iter().zip(before).map(|(a, b)| (a - b) / gain))
            };
            let unbiased = |sampler: &Sampler, all: &[f64]| -> Result<Vec<f64>> {
                let mut own = column(all, index);
                for (others, mean) in noise_products(term, sampler, &survey.noise)? {
                    if let Some(others) = library.position(&others) {
                        add_multiple(&mut own, -mean, &column(all, others));
                    }
                }
                Ok(own)
            };
            let own = unbiased(&sampler, &values)?;
            self.noise[index].extend(change(
                column(&nudged, index),
                &column(&values, index),
                gain,
            ));
            self.error[index].extend(change(unbiased(&coarser, &coarse)?, &own, 1.0));
            self.values[index].extend(own);
        }
        self.independent += rows.len() as f64 * worth(&sampler);
        Ok(sampler)
    }
}

/// For each pair of factors of one field, the other factors and the mean product of the pair's noise.
fn noise_products(term: &[Input], sampler: &Sampler, noise: &[f64]) -> Result<Vec<(Term, f64)>> {
    let mut products = Vec::new();
    for (i, j) in (0..term.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
        if let Some(field) = term[i]
            .field()
            .filter(|&field| term[j].field() == Some(field))
        {
            let others = (0..term.len())
                .filter(|&k| k != i && k != j)
                .map(|k| term[k]);
            products.push((
                others.collect(),
                noise[field] * noise[field] * sampler.covariance(term[i], term[j])?,
            ));
        }
    }
    Ok(products)
}

/// Windows as wide as the data's own scales, unless too few would fit or miss the gaps.
fn plan(
    library: &Library,
    trajectory: &Trajectory,
    survey: &Survey,
    count: usize,
) -> Result<Sampler> {
    let axes = trajectory.grid.axes();
    let wanted = INDEPENDENT_ROWS.0 / count as f64;
    let mut shrink = 1.0;
    let mut sampler = loop {
        let half_widths = axes.iter().zip(&survey.scales).map(|(axis, scale)| {
            let widest = largest([axis.len as f64 / 4.0, LEAST_HALF_WIDTH]);
            (shrink * (SCALES_A_HALF_WIDTH * scale).clamp(LEAST_HALF_WIDTH, widest)).round()
                as usize
        });
        let half_widths: Vec<usize> = half_widths.map(|width| width.max(2)).collect();
        let sampler = Sampler::weak(trajectory, &library.inputs, &half_widths)?;
        if sampler.plane_len() as f64 * worth(&sampler) >= wanted
            || half_widths.iter().all(|&width| width == 2)
        {
            break sampler;
        }
        shrink *= 0.9;
    };
    let has_gaps = trajectory
        .planes
        .iter()
        .any(|plane| plane.iter().any(|sample| !sample.is_finite()));
    if !has_gaps {
        return sampler.thinned(MAX_ROWS / count);
    }
    loop {
        let whole = sampler.whole_windows(trajectory)? as f64;
        match sampler.shrunk() {
            Some(smaller) if whole * worth(&sampler) < wanted / 2.0 => sampler = smaller,
            _ => {
                // Windows that are lost to gaps do not count against the limit.
                let allowance = (sampler.plane_len() as f64 / whole).clamp(1.0, 16.0);
                return sampler.thinned(((MAX_ROWS / count) as f64 * allowance) as usize);
            }
        }
    }
}

/// The share of an independent row that one window is worth, since it overlaps its neighbours.
fn worth(sampler: &Sampler) -> f64 {
    let axes = sampler
        .layout()
        .into_iter()
        .flat_map(|layout| layout.axes());
    axes.map(|windows| {
        (windows.stride() as f64 / (CORRELATION * windows.half_width() as f64)).clamp(0.0, 1.0)
    })
    .product()
}
