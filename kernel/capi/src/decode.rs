//! The gauge and strict decoding.

use liegauge_kernel::decode::{self, Decision, Evidence, Outputs};
use liegauge_kernel::{Isa, NAN, gauge};

use crate::call::Call;
use crate::policy::Policy;
use crate::status::{Result, Status, status};

/// What became of a tuple. Act on its core only for the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Outcome {
    /// FINITE.
    Accepted = 0,
    /// FINITE, with a score below tau_gap.
    AcceptedInGap = 1,
    /// FINITE, with a score below tau. The core is given for diagnosis.
    BelowThreshold = 2,
    /// EXACT_BOTTOM: a pole, with proof.
    ProvenZero = 3,
    /// NO_CORE: a zero denominator, without proof.
    AmbiguousZero = 4,
    /// EXECUTION_FAULT: a quotient is too large.
    QuotientOverflow = 5,
    /// EXECUTION_FAULT: a coordinate is infinite or NaN.
    NonFiniteInput = 6,
    /// REPRESENTATION_FAULT: the copies of the denominator differ.
    TaskDomainInvalid = 7,
    /// REPRESENTATION_FAULT: every coordinate is zero.
    AllZero = 8,
}

/// A decoded pair.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Decoded {
    /// P / Q, or NaN if there is no core.
    pub core: f64,
    /// The unit denominator. NaN if the gauge faulted, or if it was not asked for.
    pub score: f64,
    /// Whether the core may be acted on.
    pub accepted: bool,
    /// A liegauge_outcome.
    pub outcome: u8,
}

impl Decoded {
    #[inline(always)]
    fn new(decision: Decision<f64>, score: Option<f64>) -> Self {
        Self {
            core: decision.core_despite_rejection().unwrap_or(NAN),
            score: score.unwrap_or(NAN),
            accepted: decision.outcome().is_accepted(),
            outcome: decision.outcome() as u8,
        }
    }
}

/// Many tuples. Pairs have width 1 and inner 1.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Batch {
    /// The numerators, of shape (outer, width, inner).
    pub p: *const f64,
    /// The length of p.
    pub p_len: usize,
    /// The denominators: one a tuple, of shape (outer, inner), or one a numerator.
    pub q: *const f64,
    /// The length of q.
    pub q_len: usize,
    /// The numerators in a tuple.
    pub width: usize,
    /// The distance between them.
    pub inner: usize,
}

impl<const N: usize> Call<N> {
    #[inline(always)]
    unsafe fn batch<'a>(&mut self, batch: *const Batch) -> Result<gauge::Batch<'a>> {
        let batch = unsafe { self.value(batch)? };
        let p = unsafe { self.input(batch.p, batch.p_len)? };
        let q = unsafe { self.input(batch.q, batch.q_len)? };
        let Batch { width, inner, .. } = batch;
        let outer = match width.saturating_mul(inner) {
            0 | 1 => p.len(),
            block => p.len() / block,
        };
        Ok(gauge::Batch::new(
            p,
            q,
            gauge::Layout {
                outer,
                width,
                inner,
            },
        )?)
    }
}

fn evidence(proven_zero: bool) -> Evidence {
    if proven_zero {
        Evidence::ProvenZero
    } else {
        Evidence::Unproven
    }
}

/// Decodes a pair without its score, in about one division. Pass proven_zero only if the true
/// denominator is known to be exactly zero, as liegauge_prove_zero can show.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_decide(
    policy: *const u64,
    p: f64,
    q: f64,
    proven_zero: bool,
    result: *mut Decoded,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let Policy { decoder, .. } = call.plan(policy)?;
        let result = call.result(result)?;
        let decision = decoder.decide(p, q, evidence(proven_zero));
        result.write(Decoded::new(decision, None));
        Ok(())
    })
}

/// Decodes a pair, with its score.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_decode(
    policy: *const u64,
    p: f64,
    q: f64,
    proven_zero: bool,
    result: *mut Decoded,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let Policy { decoder, .. } = call.plan(policy)?;
        let decoded = decoder.decode(p, q, evidence(proven_zero));
        call.set(result, Decoded::new(decoded.decision, decoded.score))
    })
}

/// Decodes a batch. cores is laid out as p is. proven_zero (0 or 1), outcomes and scores have
/// one entry for each of the tuples. proven_zero and scores are optional.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_decode_batch(
    policy: *const u64,
    batch: *const Batch,
    proven_zero: *const u8,
    cores: *mut f64,
    cores_len: usize,
    outcomes: *mut Outcome,
    scores: *mut f64,
    tuples: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<8>::new();
        let Policy { decoder, .. } = call.plan(policy)?;
        let batch = call.batch(batch)?;
        let len_if = |given: bool| if given { tuples } else { 0 };
        let proofs = call.input(proven_zero, len_if(!proven_zero.is_null()))?;
        let cores = call.output(cores, cores_len)?;
        let scores = call.output(scores, len_if(!scores.is_null()))?;
        let outcomes = call.output(outcomes.cast::<u8>(), tuples)?;
        if proofs.iter().fold(0, |any, proof| any | proof) > 1 {
            return Err(Status::Argument);
        }
        outcomes.fill(Outcome::NonFiniteInput as u8);
        // SAFETY: both enums are one byte, and every byte now holds one of their codes.
        let proofs = &*(core::ptr::from_ref(proofs) as *const [Evidence]);
        let outputs = Outputs {
            outcomes: &mut *(core::ptr::from_mut(outcomes) as *mut [decode::Outcome]),
            cores,
            scores: (!scores.is_empty()).then_some(scores),
        };
        let proofs = (!proofs.is_empty()).then_some(proofs);
        Ok(decoder.decode_batch(Isa::detect(), &batch, proofs, outputs)?)
    })
}

/// Decides, without rounding, whether the sum of weights times x, plus bias, is exactly zero.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_prove_zero(
    weights: *const f64,
    x: *const f64,
    len: usize,
    bias: f64,
    proven_zero: *mut bool,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<3>::new();
        let evidence = Evidence::of_affine(call.input(weights, len)?, call.input(x, len)?, bias)?;
        call.set(proven_zero, evidence == Evidence::ProvenZero)
    })
}

/// The gauge: writes the unit numerators, laid out as p is, and one score a tuple. A tuple that
/// faults gets NaN in both.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_normalize(
    batch: *const Batch,
    unit_p: *mut f64,
    unit_p_len: usize,
    scores: *mut f64,
    tuples: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<5>::new();
        let batch = call.batch(batch)?;
        let (unit_p, scores) = (
            call.output(unit_p, unit_p_len)?,
            call.output(scores, tuples)?,
        );
        Ok(batch.normalize(Isa::detect(), unit_p, scores)?)
    })
}

/// Turns a gradient in the unit coordinates into the gradient in P and Q, in place. A tuple that
/// faults gets zeros.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_normalize_backward(
    batch: *const Batch,
    grad_p: *mut f64,
    grad_p_len: usize,
    grad_q: *mut f64,
    tuples: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<5>::new();
        let batch = call.batch(batch)?;
        Ok(batch.backward(
            call.output(grad_p, grad_p_len)?,
            call.output(grad_q, tuples)?,
        )?)
    })
}
