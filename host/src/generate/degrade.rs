//! Noise and gaps, as measured data have them.

use rayon::prelude::*;

use super::{Draw, Recipe};
use crate::json::object;
use crate::kernel::NAN;
use crate::objects::FieldParts;

impl Recipe {
    pub(super) fn add_noise(&self, parts: &mut FieldParts) {
        if self.noise == 0.0 {
            return;
        }
        let (fields, values) = (parts.var_names.len(), parts.values.data_mut());
        let deviation = |field| {
            let samples = values[field..].iter().step_by(fields);
            let count = samples.len() as f64;
            let mean = samples.clone().sum::<f64>() / count;
            (samples.map(|x| (x - mean) * (x - mean)).sum::<f64>() / count).sqrt()
        };
        let sigmas: Vec<f64> = (0..fields)
            .map(|field| self.noise * deviation(field))
            .collect();
        values
            .par_chunks_mut(values.len() / self.batch)
            .enumerate()
            .for_each(|(index, samples)| {
                let mut random = self.random(Draw::Noise, index);
                for (sample, sigma) in samples.iter_mut().zip(sigmas.iter().cycle()) {
                    *sample += sigma * random.normal();
                }
            });
        parts.preprocess_log.push(object! {
            "operation": "add_noise",
            "parameters": {"distribution": "gaussian", "level": self.noise, "sigma": sigmas, "seed": self.seed},
        });
    }

    pub(super) fn add_gaps(&self, parts: &mut FieldParts) {
        if self.missing == 0.0 {
            return;
        }
        let shape = parts.values.shape().to_vec();
        let (grid, fields) = (&shape[1..shape.len() - 1], parts.var_names.len());
        let side = libm::pow(self.missing, 1.0 / grid.len() as f64);
        let (mut mask, mut boxes) = (Vec::with_capacity(parts.values.data().len()), Vec::new());
        for index in 0..self.batch {
            let mut random = self.random(Draw::Gap, index);
            let place = |&len: &usize| {
                let width = ((side * len as f64).round() as usize).max(1);
                let start = random.below(len - width + 1);
                [start, start + width]
            };
            let gap: Vec<[usize; 2]> = grid.iter().map(place).collect();
            for point in 0..grid.iter().product() {
                let inside = grid.iter().zip(&gap).rev().try_fold(
                    point,
                    |rest: usize, (len, &[start, end])| {
                        (start..end).contains(&(rest % len)).then_some(rest / len)
                    },
                );
                mask.extend(std::iter::repeat_n(inside.is_some(), fields));
            }
            boxes.push(gap);
        }
        for (sample, _) in parts
            .values
            .data_mut()
            .iter_mut()
            .zip(&mask)
            .filter(|pair| *pair.1)
        {
            *sample = NAN;
        }
        parts.mask = Some(mask);
        parts.preprocess_log.push(object! {
            "operation": "mask_boxes",
            "parameters": {"share": self.missing, "index_ranges": boxes, "seed": self.seed},
        });
    }
}
