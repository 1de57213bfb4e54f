//! Putting the decoder at the end of a model.

use super::builder::Builder;
use super::bundle::{self, Bundle};
use super::declaration::{Declaration, tuple_properties};
use super::model::{Model, Port, not_onnx};
use super::proto::element::{BOOL, DOUBLE, INT32};
use super::proto::{self, Dim, Graph, Opset, Property, ValueInfo};
use super::{OPSET, decoder};
use crate::decode::{Policy, StrictDecodePolicy, axis_index, describe_axis, same_axis};
use crate::error::ensure;
use crate::{Error, Result};

/// The first opset that has `CumSum`.
const OLDEST_OPSET: i64 = 11;

/// The shape of one entry a tuple, once the ports are seen to suit each other.
fn tuple_shape(
    [p, q]: [&Port; 2],
    proven_zero: Option<&Port>,
    axis: Option<usize>,
) -> Result<Vec<Dim>> {
    p.check_real()?;
    q.check_real()?;
    ensure!(
        p.name != q.name,
        schema,
        "P and Q are both {p}; name two outputs with --p and --q"
    );
    let (mut tuples, mut once) = (p.shape.clone(), p.shape.clone());
    if let Some(axis) = axis {
        tuples.remove(axis);
        once[axis] = Dim::fixed(1);
    }
    let advice = if axis.is_some() {
        "only the coordinate axis may differ"
    } else {
        "a shared denominator needs --coordinate-axis"
    };
    ensure!(
        q.fits(&p.shape) || q.fits(&once) || q.fits(&tuples),
        shape,
        "{q} does not suit {p}; {advice}"
    );
    if let Some(evidence) = proven_zero {
        ensure!(
            evidence.element == BOOL,
            wrong_type,
            "the evidence {evidence} must be boolean"
        );
        ensure!(
            evidence.fits(&tuples) || evidence.fits(&once),
            shape,
            "the evidence {evidence} needs one entry for each tuple of {p}"
        );
    }
    Ok(tuples)
}

/// The policy for a model with this axis. One with an axis of its own must agree.
fn policy_for(policy: Policy, axis: Option<i8>, rank: usize) -> Result<StrictDecodePolicy> {
    let policy = policy.resolve(axis).upgraded();
    if same_axis(policy.coordinate_axis(), axis, rank) {
        return Ok(policy);
    }
    let [ours, theirs] = [policy.coordinate_axis(), axis].map(describe_axis);
    Err(Error::schema(format_args!(
        "the policy is for {ours}, but the model declares {theirs}; use a policy that matches, \
         or declare tuples with --coordinate-axis and --denominator-contract"
    )))
}

pub fn append_decoder(
    model: &Model,
    [p, q]: [&Port; 2],
    proven_zero: Option<&Port>,
    declared: &Declaration,
    policy: Policy,
) -> Result<Bundle> {
    let opset = model.opset.unwrap_or(OPSET);
    ensure!(
        opset >= OLDEST_OPSET,
        scope,
        "the model has opset {opset}, and the decoder needs {OLDEST_OPSET} or later; raise it with onnx.version_converter"
    );
    let rank = p.shape.len();
    let declared_axis = Declaration::of(model)?.axis(declared, rank)?;
    let axis = declared_axis
        .map(|axis| axis_index(axis, rank))
        .transpose()?;
    let policy = policy_for(policy, declared_axis, rank)?;
    let tuples = tuple_shape([p, q], proven_zero, axis)?;

    let mut prefix = String::from("liegauge_");
    while model.names.iter().any(|name| name.starts_with(&prefix)) {
        prefix.push('_');
    }
    let builder = Builder::new(prefix.clone(), opset);
    let axis = axis.map(|axis| axis as i64);
    // The decoder takes Q with the coordinate axis, and the evidence without.
    let q_value = match axis {
        Some(axis) if q.shape.len() < rank => builder.named(&q.name).unsqueeze(axis),
        _ => builder.named(&q.name),
    };
    let evidence = proven_zero.map(|port| match axis {
        Some(axis) if port.shape.len() == rank => builder.named(&port.name).any(axis),
        _ => builder.named(&port.name),
    });
    let decoded = decoder::decode(builder.named(&p.name), q_value, evidence, axis, &policy);
    let results = [
        (Some(decoded.core), DOUBLE, &p.shape),
        (Some(decoded.score), DOUBLE, &tuples),
        (Some(decoded.state), INT32, &tuples),
        (Some(decoded.accepted), BOOL, &tuples),
        (Some(decoded.causes), INT32, &tuples),
        (decoded.gap, BOOL, &tuples),
    ];
    let mut output = Vec::new();
    for (name, (value, element, shape)) in bundle::OUTPUTS.into_iter().zip(results) {
        let Some(value) = value else { continue };
        let name = if model.names.contains(name) {
            format!("{prefix}{name}")
        } else {
            name.into()
        };
        value.output(&name);
        output.push(ValueInfo::new(&name, element, shape.clone()));
    }

    let mut metadata_props = Vec::from_iter(declared_axis.into_iter().flat_map(tuple_properties));
    metadata_props.retain(|property| model.property(&property.key).is_none());
    metadata_props.push(Property {
        key: bundle::POLICY_HASH_KEY.into(),
        value: policy.hash().to_string(),
    });
    let opset_import = Vec::from_iter(model.opset.is_none().then(|| Opset {
        domain: String::new(),
        version: opset,
    }));
    let more = proto::Model {
        opset_import,
        metadata_props,
        ..proto::Model::default()
    };
    let graph = Graph {
        node: builder.into_nodes(),
        output,
        ..Graph::default()
    };
    let consumed = Vec::from_iter(
        [p, q]
            .into_iter()
            .chain(proven_zero)
            .map(|port| &*port.name),
    );
    let onnx = proto::extend(&model.bytes, &graph, &consumed, &more).map_err(not_onnx)?;
    Bundle::new(onnx.into(), policy)
}
