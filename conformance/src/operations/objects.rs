//! Documents: decode policies and the canonical objects.

use liegauge::json::ToJson;
use liegauge::kernel::policy::{PolicyError, StrictDecodePolicy};
use liegauge::objects::{AnyObject, Members};
use liegauge_reference::policy::Policy;

use super::decode::LIMITS;
use super::{Method, Operation, Reply, Stop};
use crate::Value;

fn load(json: &[u8]) -> Reply<StrictDecodePolicy> {
    StrictDecodePolicy::from_json(json).map_err(|error| match error {
        PolicyError::Legacy => "legacy".into(),
        _ => "invalid".into(),
    })
}

fn encode(
    [hash, written]: [String; 2],
    tau: f64,
    gap: Option<f64>,
    axis: Option<i8>,
) -> Vec<Value> {
    values![
        hash,
        tau,
        Vec::from_iter(gap),
        Vec::from_iter(axis.map(i64::from)),
        written
    ]
}

pub static POLICY: Operation = operation! {
    "policy",
    inputs: &["text:s"],
    outputs: &["hash:s", LIMITS, "axis:I written_hash:s"],
    steps: &["encoding:s"],
    ours: |_, input| {
        let policy = load(input.text("text").as_bytes())?;
        let written = load(policy.to_json(&mut [0; StrictDecodePolicy::JSON_LEN]).unwrap_or_default())?;
        let hashes = [policy, written].map(|policy| policy.hash().to_string());
        Ok(encode(hashes, policy.tau(), policy.tau_gap(), policy.coordinate_axis()))
    },
    reference: Some(|input| {
        let policy = Policy::load(input.text("text"))?;
        let hashes = [policy.hash(), Policy { schema_version: 2, ..policy }.hash()];
        Ok(encode(hashes, policy.thresholds.tau, policy.thresholds.tau_gap, policy.coordinate_axis))
    }),
    intermediate: |input| Ok(values![Policy::load(input.text("text"))?.encoding()]),
};

pub static OBJECT: Operation = operation! {
    "object",
    inputs: &["kind:s text:s"],
    outputs: &["written:s"],
    method: Method::Open,
    ours: |_, input| {
        let kind = input.text("kind").parse().map_err(|_| Stop::Malformed("kind"))?;
        let members = Members::parse(input.text("text").as_bytes())?;
        Ok(values![AnyObject::of_kind(kind, members)?.to_json()])
    },
};
