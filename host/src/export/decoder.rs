//! The gauge and the state machine as ONNX nodes, in the kernel's order of operations.

use super::builder::Value;
use super::proto::element::{DOUBLE, INT32};
use crate::kernel::NAN;
use crate::kernel::decode::{Outcome, State};
use crate::kernel::policy::StrictDecodePolicy;

/// The graph's results. `core` has P's shape, and the rest have one entry a tuple.
pub struct Decoded<'g> {
    pub core: Value<'g>,
    pub score: Value<'g>,
    pub state: Value<'g>,
    pub accepted: Value<'g>,
    pub causes: Value<'g>,
    pub gap: Option<Value<'g>>,
}

/// Decodes `p` and `q` of one rank. Along `axis`, `q` has length 1 or `p`'s.
pub fn decode<'g>(
    p: Value<'g>,
    q: Value<'g>,
    proven_zero: Option<Value<'g>>,
    axis: Option<i64>,
    policy: &StrictDecodePolicy,
) -> Decoded<'g> {
    let graph = p.graph;
    // A pair is a tuple whose axis is not there.
    let over_tuple = |value, reduce: fn(Value<'g>, i64) -> Value<'g>| {
        axis.map_or(value, |axis| reduce(value, axis))
    };
    let spread = |value| over_tuple(value, Value::unsqueeze);
    let any = |value| over_tuple(value, Value::any);

    let (p, copies) = (p.cast(DOUBLE), q.cast(DOUBLE));
    let q = over_tuple(copies, |copies, axis| copies.at(axis, 0));
    let largest = over_tuple(p.abs(), Value::max).apply("Max", &[q.abs()]);
    let (scaled_p, scaled_q) = (p / spread(largest), q.abs() / largest);
    let squares = over_tuple(scaled_p * scaled_p, Value::sum) + scaled_q * scaled_q;
    let score = scaled_q / squares.apply("Sqrt", &[]);
    let core = p / spread(q);

    let non_finite = any(!(p.is_finite() & copies.is_finite()));
    let (disagree, all_zero) = (any(!copies.equal(spread(q))), largest.is_zero());
    let branches = [
        (Some(non_finite), Outcome::NonFiniteInput),
        (Some(disagree), Outcome::TaskDomainInvalid),
        (Some(all_zero), Outcome::AllZero),
        (proven_zero, Outcome::ProvenZero),
        (Some(q.is_zero()), Outcome::AmbiguousZero),
        (Some(any(!core.is_finite())), Outcome::QuotientOverflow),
        (Some(score.less(policy.tau())), Outcome::BelowThreshold),
    ];
    let causes = branches
        .into_iter()
        .rfold(graph.code(0), |later, (applies, outcome)| {
            applies.map_or(later, |applies| {
                applies.select(graph.code(outcome as u8), later)
            })
        });
    let states = graph.ints(
        &[Outcome::ALL.len()],
        Outcome::ALL.map(|outcome| outcome.state() as i64),
    );
    let state = states.cast(INT32).gather(0, causes);
    let accepted = causes.equal(graph.code(0));

    // Optimisers remove `+ 0`, so −0 is replaced by a choice.
    let core = core.is_zero().select(graph.float(0.0), core);
    Decoded {
        core: spread(state.equal(graph.code(State::Finite as u8))).select(core, graph.float(NAN)),
        score: (non_finite | disagree | all_zero).select(graph.float(NAN), score),
        state,
        accepted,
        causes,
        gap: policy
            .tau_gap()
            .map(|tau_gap| accepted & score.less(tau_gap)),
    }
}
