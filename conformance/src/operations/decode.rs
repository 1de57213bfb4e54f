//! Strict decoding, evidence and the rational head.

use liegauge::kernel::NAN;
use liegauge::kernel::decode::{Decoder, Evidence, Outcome, Outputs, RationalHead};
use liegauge::kernel::policy::StrictDecodePolicy;
use liegauge_reference::evidence::is_exact_zero;
use liegauge_reference::gauge::{self as reference, Decoded, Thresholds};

use super::gauge::{SCALES, TUPLES, Tuples, scales, unit_budget};
use super::input::{blocks, exactly, require};
use super::{Method, Operation, Reply, Stop, dirty};
use crate::budget::{if_tame, top};
use crate::{Fields, Tolerance, Value};

pub(super) const LIMITS: &str = "tau:f tau_gap:F";
pub(super) const DECODED: &str = "states:S outcomes:S scores:F cores:F";

fn limits(input: &Fields) -> Reply<(Decoder, Thresholds)> {
    let (tau, tau_gap) = (input.float("tau"), input.floats("tau_gap").first().copied());
    let policy = StrictDecodePolicy::new(tau, tau_gap, None).map_err(|_| Stop::Malformed("tau"))?;
    Ok((Decoder::new(&policy), Thresholds { tau, tau_gap }))
}

/// `results` has each tuple's state, its cause, and whether it is in the gap.
fn encode(
    results: impl Iterator<Item = (&'static str, Option<&'static str>, bool)>,
    scores: Vec<f64>,
    cores: Vec<f64>,
) -> Vec<Value> {
    let named = |(state, cause, gap): (_, Option<_>, _)| {
        (
            state,
            cause.unwrap_or(if gap { "accepted_in_gap" } else { "accepted" }),
        )
    };
    let (states, outcomes): (Vec<&str>, Vec<&str>) = results.map(named).unzip();
    values![states, outcomes, scores, cores]
}

pub(super) fn encode_ours(outcomes: &[Outcome], scores: Vec<f64>, cores: Vec<f64>) -> Vec<Value> {
    let parts = |&outcome: &Outcome| {
        let cause = outcome.cause().map(|cause| cause.name());
        (
            outcome.state().name(),
            cause,
            outcome == Outcome::AcceptedInGap,
        )
    };
    encode(outcomes.iter().map(parts), scores, cores)
}

fn encode_reference(results: &[Decoded], cores: Vec<f64>) -> Vec<Value> {
    let scores = results
        .iter()
        .map(|result| result.score.unwrap_or(NAN))
        .collect();
    let parts = results
        .iter()
        .map(|result| (result.state, result.cause, result.gap));
    encode(parts, scores, cores)
}

fn proven<'a>(input: &'a Fields, tuples: &Tuples) -> Reply<impl Iterator<Item = bool> + use<'a>> {
    require(input.ints("proven").len() == tuples.count(), "proven")?;
    Ok(input.ints("proven").iter().map(|&flag| flag != 0))
}

/// Whether every way of normalising this tuple is free of rounding.
fn is_exact(p: &[f64], q: f64) -> bool {
    let nonzero = Vec::from_iter(p.iter().chain([&q]).map(|c| c.abs()).filter(|&c| c != 0.0));
    matches!(nonzero.len(), 1 | 4 | 16) && nonzero.iter().all(|&c| c == nonzero[0])
}

fn is_near_a_limit(input: &Fields, score: f64, tolerance: Tolerance) -> bool {
    let mut limits = input.floats("tau").iter().chain(input.floats("tau_gap"));
    limits.any(|&limit| tolerance.allows(score, limit))
}

pub static DECODE: Operation = operation! {
    "decode",
    inputs: &[TUPLES, "proven:I", LIMITS],
    outputs: &[DECODED],
    steps: &[SCALES],
    ours: |isa, input| {
        let (tuples, (decoder, _)) = (Tuples::of(input)?, limits(input)?);
        let evidence = proven(input, &tuples)?.map(|flag| if flag { Evidence::ProvenZero } else { Evidence::Unproven });
        let (batch, evidence) = (tuples.batch()?, Vec::from_iter(evidence));
        let mut outcomes = vec![Outcome::AllZero; tuples.count()];
        let (mut scores, mut cores) = (dirty(tuples.count()), dirty(tuples.p.len()));
        // The outcomes and cores come from the path that skips the scores, so that it is tested too.
        for scores in [Some(&mut scores[..]), None] {
            let out = Outputs { outcomes: &mut outcomes, cores: &mut cores, scores };
            decoder.decode_batch(isa, &batch, Some(&evidence), out)?;
        }
        Ok(encode_ours(&outcomes, scores, cores))
    },
    reference: Some(|input| {
        let (tuples, (_, thresholds)) = (Tuples::of(input)?, limits(input)?);
        let each = tuples.iter().zip(proven(input, &tuples)?);
        let results = Vec::from_iter(each.map(|((p, q), proven)| reference::decode(&p, &q, proven, thresholds)));
        let (cores, _) = tuples.scatter(results.iter().map(|result| result.core.clone().unwrap_or_default()));
        Ok(encode_reference(&results, cores))
    }),
    intermediate: scales,
    budget: |input, expected, _| {
        let (tuples, tolerance) = (Tuples::of(input).ok()?, unit_budget(input));
        let mut each = tuples.iter().zip(expected.floats("scores"));
        let in_doubt = each.any(|((p, q), &score)| is_near_a_limit(input, score, tolerance) && !is_exact(&p, q[0]));
        (!in_doubt).then_some(tolerance)
    },
};

fn affine(input: &Fields) -> Reply<(&[f64], &[f64], f64)> {
    let weights = input.floats("weights");
    Ok((
        weights,
        exactly(input, "x", weights.len())?,
        input.float("bias"),
    ))
}

pub static EVIDENCE: Operation = operation! {
    "evidence",
    inputs: &["weights:F x:F bias:f"],
    outputs: &["proven:i"],
    ours: |_, input| {
        let (weights, x, bias) = affine(input)?;
        Ok(values![Evidence::of_affine(weights, x, bias)? == Evidence::ProvenZero])
    },
    reference: Some(|input| {
        let (weights, x, bias) = affine(input)?;
        Ok(values![is_exact_zero(weights, x, bias)])
    }),
};

/// The rows, and the length of one.
fn rows(input: &Fields) -> Reply<(&[f64], usize)> {
    let len = input.floats("x").len() + 1;
    let rows = blocks(input, "rows", len)?;
    require(
        rows.len() > len && rows.iter().all(|w| w.is_finite()),
        "rows",
    )?;
    Ok((rows, len))
}

pub static HEAD: Operation = operation! {
    "head",
    inputs: &["rows:F x:F", LIMITS],
    outputs: &[DECODED],
    method: Method::Sensitive,
    ours: |_, input| {
        let (rows, len) = rows(input)?;
        let (numerators, denominator) = rows.split_at(rows.len() - len);
        let head = RationalHead::new(numerators, denominator)?;
        let mut memory = dirty(head.width());
        let decoded = head.decode(&limits(input)?.0, input.floats("x"), &mut memory)?;
        let outcome = decoded.decision.outcome();
        let core = decoded.decision.core_despite_rejection().map_or(vec![NAN; head.width()], Vec::from);
        Ok(encode_ours(&[outcome], vec![decoded.score.unwrap_or(NAN)], core))
    },
    reference: Some(|input| {
        let (rows, len) = rows(input)?;
        let rows = Vec::from_iter(rows.chunks(len).map(Vec::from));
        let decoded = reference::decode_head(&rows, input.floats("x"), limits(input)?.1);
        let core = decoded.core.clone().unwrap_or(vec![NAN; rows.len() - 1]);
        Ok(encode_reference(&[decoded], core))
    }),
    budget: |input, expected, key| {
        let score = *expected.floats("scores").first()?;
        let in_doubt = is_near_a_limit(input, score, Tolerance::within(1e-9 * top(&[score]))?);
        if_tame(input, 1e-9 * top(expected.floats(key))).filter(|_| !in_doubt)
    },
};
