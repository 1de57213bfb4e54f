//! The gauge, the decoder and policies.

use core::hint::black_box;

use liegauge_kernel::decode::{
    Cause, Counters, Decision, Decoder, Evidence, Outcome, Outputs, RationalHead, Record, State,
};
use liegauge_kernel::gauge::{self, Batch, Layout};
use liegauge_kernel::policy::StrictDecodePolicy;
use liegauge_kernel::{Error, NAN, Result};

use crate::case::Case;

const MAX_TUPLES: usize = 21;

fn any_policy(case: &mut Case) -> Result<StrictDecodePolicy> {
    let tau = case.pick([1e-6, 1e-6, 1e-310, 1e-17, 0.1, 0.6]);
    let tau_gap = case.pick([None, Some(tau), Some(0.8), Some(1.0)]);
    let axis = case.pick([None, Some(0), Some(-1)]);
    StrictDecodePolicy::new(tau, tau_gap, axis).or(Err(Error::NotFinite))
}

fn any_evidence(case: &mut Case) -> Evidence {
    use Evidence::*;
    let evidence = case.choose([Unproven, Unproven, Unproven, Unproven, Unproven, ProvenZero]);
    case.given(evidence as u8);
    evidence
}

/// Decodes pairs of this case's style, and pairs that score within an ulp or so of `tau`.
fn pairs(case: &mut Case, decode: fn(&mut Case, &Decoder, [f64; 2], Evidence)) -> Result<()> {
    let policy = any_policy(case)?;
    let (tau, decoder) = (policy.tau(), black_box(Decoder::new(&policy)));
    let pairs: [_; 16] = core::array::from_fn(|_| {
        let any = [case.draw(), case.draw()];
        let p = if tau == 0.6 { 0.8 } else { 1.0 };
        let near = [p, case.choose([tau.next_down(), tau, tau.next_up()])];
        let [p, q] = case.choose([any, any, any, near]);
        ([case.given(p), case.given(q)], any_evidence(case))
    });
    for (pair, evidence) in pairs {
        decode(case, &decoder, pair, evidence);
    }
    Ok(())
}

fn put_decision(case: &mut Case, decision: Decision<f64>) {
    case.put(decision.outcome() as u8);
    case.put(decision.accepted().is_some());
    case.put(decision.core_despite_rejection().unwrap_or(NAN));
}

pub fn decide(case: &mut Case) -> Result<()> {
    pairs(case, |case, decoder, [p, q], evidence| {
        put_decision(case, decoder.decide(p, q, evidence));
    })
}

pub fn decode(case: &mut Case) -> Result<()> {
    pairs(case, |case, decoder, [p, q], evidence| {
        let decoded = decoder.decode(p, q, evidence);
        put_decision(case, decoded.decision);
        case.put(decoded.score.unwrap_or(NAN));
    })
}

fn any_tuple<'a>(case: &mut Case<'a>) -> (&'a mut [f64], f64) {
    let width = case.choose([0, 1, 2, 3, 9]);
    (case.numbers(width), case.number())
}

pub fn normalize_tuple(case: &mut Case) -> Result<()> {
    let ((p, q), lone) = (any_tuple(case), case.number());
    case.put(gauge::normalize(p, q).ok());
    case.put(&*p);
    case.put(
        gauge::normalize_pair(lone, q)
            .as_ref()
            .ok()
            .map(|pair| &pair[..]),
    );
    Ok(())
}

pub fn decode_tuple(case: &mut Case) -> Result<()> {
    let decoder = Decoder::new(&any_policy(case)?);
    let ((p, q), evidence) = (any_tuple(case), any_evidence(case));
    let decoded = decoder.decode_tuple(p, q, evidence);
    let mut counters = black_box(Counters::new());
    counters.record(decoded.decision.outcome());
    let record = Record::new(decoded, &[]);
    case.put(
        &[
            record.state as u8,
            record.causes.first().map_or(0, |&cause| cause as u8),
        ][..],
    );
    case.put(record.score);
    case.put(record.core);
    case.put(&[counters.total(), counters.accepted(), counters.in_gap()][..]);
    case.put(counters.by_state(black_box(State::Finite)));
    case.put(counters.by_cause(black_box(Cause::BelowThreshold)));
    Ok(())
}

fn any_batch<'a>(case: &mut Case<'a>) -> Result<Batch<'a>> {
    let [outer, inner] = case.choose([[1, 1], [4, 1], [MAX_TUPLES, 1], [2, 3], [1, 9]]);
    let layout = Layout {
        outer,
        width: case.pick([1, 1, 2, 5]),
        inner: case.given(inner),
    };
    let p = case.numbers(layout.numerators());
    let copies = case.choose([1, 1, layout.width]);
    let q_layout = Layout {
        width: copies,
        ..layout
    };
    let q = case.room(q_layout.numerators());
    for tuple in 0..layout.tuples() {
        let shared = case.draw();
        for index in q_layout.indices(tuple) {
            let stray = case.draw();
            if let Some(copy) = q.get_mut(index) {
                *copy = case.choose([shared, shared, shared, shared, shared, stray]);
            }
        }
    }
    Batch::new(p, case.given(&*q), black_box(layout))
}

pub fn normalize(case: &mut Case) -> Result<()> {
    let batch = any_batch(case)?;
    let layout = batch.layout();
    let (unit_p, scores) = (case.room(layout.numerators()), case.room(layout.tuples()));
    batch.normalize(case.isa, unit_p, scores)?;
    case.put(&*unit_p);
    case.put(&*scores);
    case.put(batch.fault(black_box(0)).is_some());
    Ok(())
}

pub fn backward(case: &mut Case) -> Result<()> {
    let batch = any_batch(case)?;
    let layout = batch.layout();
    let (grad_p, grad_q) = (
        case.numbers(layout.numerators()),
        case.numbers(layout.tuples()),
    );
    batch.backward(grad_p, grad_q)?;
    case.put(&*grad_p);
    case.put(&*grad_q);
    Ok(())
}

pub fn decode_batch(case: &mut Case) -> Result<()> {
    let (decoder, batch) = (Decoder::new(&any_policy(case)?), any_batch(case)?);
    let (tuples, isa) = (batch.layout().tuples(), case.isa);
    let (has_evidence, has_scores) = (case.pick([false, true]), case.pick([false, true]));
    let evidence: [_; MAX_TUPLES] = core::array::from_fn(|_| any_evidence(case));
    let evidence = black_box(evidence.get(..tuples).filter(|_| has_evidence));
    let mut outcomes = [Outcome::AllZero; MAX_TUPLES];
    let outcomes = black_box(outcomes.get_mut(..tuples).unwrap_or_default());
    let (cores, scores) = (case.room(batch.layout().numerators()), case.room(tuples));
    let outputs = Outputs {
        outcomes,
        cores,
        scores: has_scores.then_some(&mut *scores),
    };
    decoder.decode_batch(isa, &batch, evidence, outputs)?;
    outcomes.iter().for_each(|&outcome| case.put(outcome as u8));
    case.put(&*cores);
    case.put(has_scores.then_some(&*scores));
    Ok(())
}

pub fn prove_zero(case: &mut Case) -> Result<()> {
    let [a, b, c, d] = core::array::from_fn(|_| case.draw());
    let (weights, x) = (
        [a, c, -b, d],
        [b, d, a, case.choose([-c, -c, -c.next_up()])],
    );
    let (weights, x) = (case.given(&weights[..]), case.given(&x[..]));
    let evidence = Evidence::of_affine(weights, x, case.pick([0.0, 0.0, 0.0, a]))?;
    case.put(evidence as u8);
    Ok(())
}

pub fn head(case: &mut Case) -> Result<()> {
    let decoder = Decoder::new(&any_policy(case)?);
    let (features, width) = (case.choose([0, 1, 4]), case.choose([1, 3]));
    let head = RationalHead::new(
        case.numbers(width * (features + 1)),
        case.numbers(features + 1),
    )?;
    let (x, p) = (case.numbers(head.features()), case.room(head.width()));
    let (q, _) = head.evaluate(x, p)?;
    case.put(q);
    case.put(&*p);
    let decoded = head.decode(&decoder, x, p)?;
    case.put(decoded.decision.outcome() as u8);
    case.put(decoded.decision.core_despite_rejection());
    Ok(())
}

pub fn policy(case: &mut Case) -> Result<()> {
    let policy = any_policy(case)?.upgraded();
    case.put(&policy.hash().0[..]);
    Ok(())
}

/// Prints a policy, and reads it back.
#[cfg(not(feature = "no-panic"))]
pub fn policy_json(case: &mut Case) -> Result<()> {
    let tau = case.draw().abs().to_bits() % 1.0_f64.to_bits() + 1;
    let policy = StrictDecodePolicy::new(case.given(f64::from_bits(tau)), None, None);
    let mut json = [0; StrictDecodePolicy::JSON_LEN];
    let json = policy
        .ok()
        .and_then(|policy| policy.to_json(&mut json))
        .ok_or(Error::Length)?;
    case.put(json);
    case.put(
        StrictDecodePolicy::from_json(json)
            .or(Err(Error::Length))?
            .tau(),
    );
    Ok(())
}
