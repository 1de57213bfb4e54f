//! Decoding many tuples at once.

use super::{Decoded, Decoder, Evidence, Outcome, core};
use crate::gauge::vector::cover;
use crate::gauge::{Batch, check_len, put};
use crate::lanes::dispatch;
use crate::{Error, Isa, NAN};

/// The memory that a batch is decoded into.
/// [`Decision::new`](super::Decision::new) joins an outcome to its core.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Outputs<'a> {
    /// One a tuple.
    pub outcomes: &'a mut [Outcome],
    /// Laid out as the numerators are. NaN where there is no core. Cores that
    /// failed the threshold are here too, so read the outcome first.
    pub cores: &'a mut [f64],
    /// One a tuple, NaN where the gauge faulted. Pairs decode faster without.
    pub scores: Option<&'a mut [f64]>,
}

impl Outputs<'_> {
    #[inline(always)]
    fn reborrow(&mut self) -> Outputs<'_> {
        Outputs {
            outcomes: self.outcomes,
            cores: self.cores,
            scores: self.scores.as_deref_mut(),
        }
    }
}

impl Decoder {
    /// Decodes every tuple, with the bits of [`decode_tuple`](Self::decode_tuple).
    /// `evidence` has one entry a tuple.
    pub fn decode_batch(
        &self,
        isa: Isa,
        batch: &Batch<'_>,
        evidence: Option<&[Evidence]>,
        mut out: Outputs<'_>,
    ) -> Result<(), Error> {
        let tuples = batch.layout.tuples();
        batch.check_like(out.cores, out.outcomes)?;
        evidence.map_or(Ok(()), |evidence| check_len(evidence, tuples))?;
        out.scores
            .as_deref()
            .map_or(Ok(()), |scores| check_len(scores, tuples))?;
        // The loop works on copies that it never lends out, so they stay in registers.
        macro_rules! run {
            ($vector:ident) => {
                dispatch!(isa, |zero| {
                    let (decoder, copy) = (*self, *batch);
                    cover(
                        zero,
                        tuples,
                        &mut out.reborrow(),
                        #[inline(always)]
                        |tuple, out| decoder.$vector(zero, &copy, tuple, out),
                        #[inline(always)]
                        |tuple, out| {
                            self.decode_one(batch, tuple, Evidence::Unproven, &mut out.reborrow());
                        },
                    );
                })
            };
        }
        match (batch.layout.width, &out.scores) {
            (1, None) => run!(decide_pairs),
            (1, Some(_)) => run!(decode_pairs),
            _ => run!(decode_tuples),
        }
        for (tuple, &evidence) in evidence.into_iter().flatten().enumerate() {
            if evidence == Evidence::ProvenZero {
                self.decode_one(batch, tuple, evidence, &mut out);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn decode_one(
        &self,
        batch: &Batch<'_>,
        tuple: usize,
        evidence: Evidence,
        out: &mut Outputs<'_>,
    ) {
        let (outcome, score) = if batch.layout.width == 1
            && let (Some(&p), Some(&q)) = (batch.p.get(tuple), batch.q.get(tuple))
        {
            let Decoded { decision, score } = match out.scores {
                Some(_) => self.decode(p, q, evidence),
                None => Decoded {
                    decision: self.decide(p, q, evidence),
                    score: None,
                },
            };
            put(
                out.cores,
                tuple,
                decision.core_despite_rejection().unwrap_or(NAN),
            );
            (decision.outcome(), score)
        } else {
            let ((outcome, score), q) = match batch.gauge(tuple) {
                Ok((gauge, q)) => (self.judge_tuple(gauge, q, evidence), q),
                Err(fault) => ((fault.into(), None), NAN),
            };
            let cores = batch.numerators(tuple).map(|p| core(outcome, p, q));
            batch.layout.scatter(out.cores, tuple, cores);
            (outcome, score)
        };
        put(out.outcomes, tuple, outcome);
        if let Some(scores) = &mut out.scores {
            put(scores, tuple, score.unwrap_or(NAN));
        }
    }
}
