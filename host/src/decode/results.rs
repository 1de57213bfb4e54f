//! Decoding arrays.

use rayon::prelude::*;

use super::Tuples;
use crate::error::ensure;
use crate::kernel::decode::{Decision, Decoded, Decoder, Outcome, Outputs};
use crate::kernel::gauge::{Batch, Layout};
use crate::kernel::policy::StrictDecodePolicy;
use crate::{Array, Result, isa};

/// The numerators that a thread takes at a time.
const SHARE: usize = 1 << 16;

/// Decoded tuples, numbered in row-major order.
#[derive(Debug, Clone, PartialEq)]
pub struct Results {
    pub(super) layout: Layout,
    outcomes: Vec<Outcome>,
    scores: Array,
    cores: Array,
}

/// Decodes every tuple. A fault is that tuple's result, not an error. The
/// policy's coordinate axis must be that of the tuples.
pub fn decode(tuples: &Tuples<'_>, policy: &StrictDecodePolicy) -> Result<Results> {
    ensure!(
        tuples.has_axis(policy.coordinate_axis()),
        schema,
        "the policy's coordinate_axis is not that of the tuples"
    );
    let (decoder, layout) = (Decoder::new(policy), tuples.layout);
    let (p, q) = (tuples.p.data(), tuples.q.data());
    let mut results = Results {
        layout,
        outcomes: vec![Outcome::AllZero; layout.tuples()],
        scores: Array::zeros(tuples.shape())?,
        cores: Array::zeros(tuples.p.shape())?,
    };
    if layout.tuples() == 0 {
        return Ok(results);
    }
    // A share is whole slabs of `[width][inner]`, so it is a batch of its own.
    let share = SHARE.div_ceil(layout.width * layout.inner) * layout.inner;
    let inputs = (
        p.par_chunks(share * layout.width),
        q.par_chunks(share * (q.len() / layout.tuples())),
    );
    let outputs = (
        results.outcomes.par_chunks_mut(share),
        results.scores.data_mut().par_chunks_mut(share),
        results
            .cores
            .data_mut()
            .par_chunks_mut(share * layout.width),
    );
    (inputs, outputs).into_par_iter().enumerate().try_for_each(
        |(i, ((p, q), (outcomes, scores, cores)))| {
            let batch = Batch::new(
                p,
                q,
                Layout {
                    outer: outcomes.len() / layout.inner,
                    ..layout
                },
            )?;
            let evidence = tuples
                .evidence
                .map(|all| &all[i * share..][..outcomes.len()]);
            decoder.decode_batch(
                isa(),
                &batch,
                evidence,
                Outputs {
                    outcomes,
                    cores,
                    scores: Some(scores),
                },
            )
        },
    )?;
    Ok(results)
}

impl Results {
    /// One outcome a tuple.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// One score a tuple, NaN where the gauge faulted.
    pub fn scores(&self) -> &Array {
        &self.scores
    }

    /// Every core in P's shape, those that failed the threshold included, and
    /// NaN where there is none. For logging and diagnosis.
    pub fn cores_despite_rejection(&self) -> &Array {
        &self.cores
    }

    /// Each tuple's decision, with its core where it has one.
    pub fn iter(&self) -> impl Iterator<Item = Decoded<Vec<f64>>> {
        let core = |tuple| self.layout.gather(self.cores.data(), tuple).collect();
        (0..self.outcomes.len()).map(move |tuple| self.decoded(tuple, core(tuple)))
    }

    pub(super) fn decoded<C>(&self, tuple: usize, core: C) -> Decoded<C> {
        let score = Some(self.scores.data()[tuple]).filter(|score| !score.is_nan());
        Decoded {
            decision: Decision::new(self.outcomes[tuple], core),
            score,
        }
    }
}
