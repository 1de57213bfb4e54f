//! A training set enlarged by random elements of a symmetry group.

use super::{Motion, VALIDITY_NOTE, exact_text, forget_boundaries, moved};
use crate::algebra::{Frame, Generator};
use crate::error::ensure;
use crate::json::{Value, json, number, numbers, object};
use crate::objects::{Dim, FieldBatch, FieldParts};
use crate::random::Random;
use crate::{Array, Result};

/// How to draw the group elements exp(Σ aᵢXᵢ).
///
/// Each Xᵢ has unit length in variables scaled to the data, so that the draws do not depend on
/// units, and each aᵢ is uniform on `[-strength, strength)`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Augmentation {
    /// The transformed copies of each trajectory.
    pub copies: usize,
    /// The largest weight of a generator. At 1, a translation moves by up to half the domain.
    pub strength: f64,
    /// The seed of the weights.
    pub seed: u64,
}

impl Default for Augmentation {
    fn default() -> Self {
        Self {
            copies: 1,
            strength: 0.1,
            seed: 0,
        }
    }
}

impl Augmentation {
    /// The most trajectories that one call makes.
    pub const MAX_TRAJECTORIES: usize = 1 << 20;

    /// The trajectories of `field`, then each round of their copies. The log entry lists every
    /// copy's source and generator, whose flow for ε = 1 gives that copy.
    pub fn apply(&self, field: &FieldBatch, generators: &[Generator]) -> Result<FieldBatch> {
        let Self {
            copies,
            strength,
            seed,
        } = *self;
        let (originals, total) = (field.batch_len(), copies.saturating_add(1));
        let total = total.saturating_mul(originals);
        ensure!(
            copies > 0 && total <= Self::MAX_TRAJECTORIES,
            scope,
            "copies: found {copies}; give at least 1, for at most {} trajectories in all",
            Self::MAX_TRAJECTORIES
        );
        ensure!(
            strength > 0.0 && strength.is_finite(),
            validation,
            "epsilon: found {strength}; give a positive number"
        );
        ensure!(
            !generators.is_empty(),
            shape,
            "generator: give at least one"
        );
        let has_batch = usize::from(field.dims[0] == Dim::Batch);
        let shape = [&[total], &field.values.shape()[has_batch..]].concat();
        Array::checked_len(&shape)?;

        let (variables, frame) = (field.variables()?, Frame::of(field)?);
        let units = (generators.iter())
            .map(|generator| Ok(generator.over(&variables)?.unit_in(&frame)))
            .collect::<Result<Vec<_>>>()?;
        let (mut motions, mut elements) = (Vec::new(), Vec::<Value>::new());
        for index in originals..total {
            let mut random = Random::stream(seed, index as u64);
            let weights: Vec<f64> = units
                .iter()
                .map(|_| random.uniform(-strength, strength))
                .collect();
            let parts = weights.iter().zip(&units);
            let sum = parts.fold(units[0].scaled(0.0), |sum, (&weight, unit)| {
                sum.plus(weight, unit)
            });
            motions.push(Motion::new(&sum, field)?);
            elements.push(json!({
                "trajectory": index,
                "source": index % originals,
                "weights": numbers(&weights),
                "generator": exact_text(&sum),
                "epsilon": 1.0,
            }));
        }
        let all = std::iter::repeat_n(None, originals).chain(motions.iter().map(Some));
        let jobs: Vec<_> = (0..originals).cycle().zip(all).collect();
        let entry = object! {
            "operation": "invariant_augment",
            "generators": Vec::from_iter(units.iter().map(exact_text)),
            "copies": copies,
            "strength": number(strength),
            "seed": seed,
            "random": Random::NAME,
            "elements": elements,
            "diagnostics": { "validity_note": VALIDITY_NOTE },
        };
        let mut parts = FieldParts {
            values: moved(field, &shape, &jobs, 1.0)?,
            dims: [&[Dim::Batch], &field.dims[has_batch..]].concat(),
            coords: field.coords.clone(),
            var_names: field.var_names.clone(),
            metadata: field.metadata.clone(),
            preprocess_log: field
                .preprocess_log
                .iter()
                .cloned()
                .chain([entry])
                .collect(),
            mask: None,
        };
        if let Some(labels) = parts.coords.get_mut(&Dim::Batch) {
            *labels = labels.repeat(copies + 1);
        }
        motions
            .iter()
            .for_each(|motion| forget_boundaries(&mut parts, motion));
        FieldBatch::new(parts)
    }
}
