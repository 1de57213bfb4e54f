//! ONNX bundles that end in the strict decoder.

mod builder;
mod bundle;
mod declaration;
mod decoder;
mod head;
mod model;
mod proto;

use prost::Message;

pub use bundle::Bundle;
pub use declaration::{Declaration, SHARED_DENOMINATOR};
pub use head::HeadWeights;

use crate::decode::{Policy, axis_index, describe_axis, same_axis};
use crate::error::ensure;
use crate::kernel::policy::StrictDecodePolicy;
use crate::{Error, Result};
use builder::Builder;
use declaration::{AXIS_KEY, CONTRACT_KEY};
use model::{Model, Port, not_onnx};
use proto::element::{BOOL, DOUBLE, INT32};
use proto::{Dim, Graph, Opset, Property, ValueInfo};

/// The opset of the graphs made here, and the oldest that has `CumSum`.
const OPSET: i64 = 17;
const OLDEST_OPSET: i64 = 11;

/// Where P and Q come from.
#[derive(Debug, Clone)]
pub enum Source {
    /// From the graph's own f64 inputs `P` and `Q`.
    Inputs {
        /// Their rank. `None` is the least that suits the axis, and 2 or more for tuples.
        rank: Option<u8>,
        /// The name of a further, boolean input that asserts exact zeros.
        proven_zero: Option<String>,
    },
    /// From outputs of a user's model.
    Model {
        /// The encoded model.
        onnx: Vec<u8>,
        /// The output that holds the numerators.
        p: String,
        /// The output that holds the denominators.
        q: String,
        /// A boolean output that asserts exact zeros.
        proven_zero: Option<String>,
    },
    /// From the built-in head, on the f64 input `x` of shape `[n, features]`.
    Head(HeadWeights),
}

/// Builds the bundle that decodes `source`. `declared` adds to whatever a model
/// declares in its own `metadata_props`.
pub fn export(source: Source, declared: &Declaration, policy: Policy) -> Result<Bundle> {
    match source {
        Source::Inputs { rank, proven_zero } => {
            let inputs = bare_inputs(rank, declared.coordinate_axis, proven_zero.as_deref())?;
            let ports = inputs.iter().map(Port::new).collect::<Result<Vec<_>>>()?;
            let model = new_model(
                Graph {
                    input: inputs,
                    ..Graph::default()
                },
                vec![],
            )?;
            append_decoder(
                &model,
                [&ports[0], &ports[1]],
                ports.get(2),
                declared,
                policy,
            )
        }
        Source::Model {
            onnx,
            p,
            q,
            proven_zero,
        } => {
            let model = Model::parse(onnx.into())?;
            ensure!(
                model.property(bundle::POLICY_HASH_KEY).is_none(),
                validation,
                "this model already ends in a decoder; export the original"
            );
            let proven_zero = proven_zero.map(|name| model.output(&name)).transpose()?;
            append_decoder(
                &model,
                [&model.output(&p)?, &model.output(&q)?],
                proven_zero.as_ref(),
                declared,
                policy,
            )
        }
        Source::Head(weights) => {
            let model = head_model(&weights)?;
            append_decoder(
                &model,
                [&model.output("P")?, &model.output("Q")?],
                Some(&model.output("proven_zero")?),
                declared,
                policy,
            )
        }
    }
}

fn bare_inputs(
    rank: Option<u8>,
    axis: Option<i8>,
    proven_zero: Option<&str>,
) -> Result<Vec<ValueInfo>> {
    let least = |axis: i8| (axis.unsigned_abs() + u8::from(axis >= 0)).max(2);
    let rank = rank.unwrap_or(axis.map_or(1, least));
    let mut p = Vec::from_iter((0..rank).map(|i| Dim::named(format!("n{i}"))));
    let (mut q, mut tuples) = (p.clone(), p.clone());
    if let Some(axis) = axis {
        let axis = axis_index(axis, rank.into())?;
        (p[axis], q[axis]) = (Dim::named("numerators"), Dim::named("denominators"));
        tuples.remove(axis);
    }
    ensure!(
        !matches!(proven_zero, Some("" | "P" | "Q")),
        schema,
        "the evidence needs a name of its own, such as proven_zero"
    );
    let evidence = proven_zero.map(|name| ValueInfo::new(name, BOOL, tuples));
    Ok([
        ValueInfo::new("P", DOUBLE, p),
        ValueInfo::new("Q", DOUBLE, q),
    ]
    .into_iter()
    .chain(evidence)
    .collect())
}

/// The head as a user's model would be, declarations included.
fn head_model(weights: &HeadWeights) -> Result<Model> {
    let rows = |len| vec![Dim::named("n"), Dim::fixed(len)];
    let input = vec![ValueInfo::new("x", DOUBLE, rows(weights.features()?))];
    let output = vec![
        ValueInfo::new("P", DOUBLE, rows(weights.numerators.len())),
        ValueInfo::new("Q", DOUBLE, rows(1)),
        ValueInfo::new("proven_zero", BOOL, vec![Dim::named("n")]),
    ];
    let builder = Builder::new("head/".into(), OPSET);
    for (value, info) in weights
        .evaluate(builder.named("x"))
        .into_iter()
        .zip(&output)
    {
        value.output(&info.name);
    }
    new_model(
        Graph {
            node: builder.into_nodes(),
            input,
            output,
            ..Graph::default()
        },
        tuple_properties(-1).into(),
    )
}

fn tuple_properties(axis: i8) -> [Property; 2] {
    [
        (AXIS_KEY, axis.to_string()),
        (CONTRACT_KEY, SHARED_DENOMINATOR.into()),
    ]
    .map(|(key, value)| Property {
        key: key.into(),
        value,
    })
}

fn new_model(graph: Graph, metadata_props: Vec<Property>) -> Result<Model> {
    let graph = Some(Graph {
        name: "strict_decode".into(),
        ..graph
    });
    let model = proto::Model {
        ir_version: 8,
        producer_name: "liegauge".into(),
        graph,
        metadata_props,
        ..proto::Model::default()
    };
    Model::parse(model.encode_to_vec().into())
}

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

fn append_decoder(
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
