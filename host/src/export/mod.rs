//! ONNX bundles that end in the strict decoder.

mod append;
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

use crate::Result;
use crate::decode::{Policy, axis_index};
use crate::error::ensure;
use append::append_decoder;
use builder::Builder;
use declaration::tuple_properties;
use model::{Model, Port};
use proto::element::{BOOL, DOUBLE};
use proto::{Dim, Graph, Property, ValueInfo};

/// The opset of the graphs made here.
const OPSET: i64 = 17;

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
