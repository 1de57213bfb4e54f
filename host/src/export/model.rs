//! What export needs to know of an ONNX model.

use std::collections::BTreeSet;

use prost::Message;
use prost::bytes::Bytes;

use super::proto::{self, Dim, Graph, Node, Tensor, ValueInfo, element};
use crate::error::ensure;
use crate::{Error, Result};

/// A decoded view of a model, beside its untouched bytes.
pub struct Model {
    pub bytes: Bytes,
    pub graph: Graph,
    /// The version of the standard operators, if the model uses any.
    pub opset: Option<i64>,
    /// Every value's name, subgraphs included.
    pub names: BTreeSet<String>,
    properties: Vec<proto::Property>,
}

pub fn not_onnx(cause: impl std::fmt::Display) -> Error {
    Error::schema(format_args!("this is not a binary ONNX model ({cause})"))
}

impl Model {
    pub fn parse(bytes: Bytes) -> Result<Self> {
        let model = proto::Model::decode(bytes.clone())
            .map_err(|error| not_onnx(crate::json::shorten(&error.to_string())))?;
        let graph = model.graph.ok_or_else(|| not_onnx("it has no graph"))?;
        let mut names = BTreeSet::new();
        visit_graph(&graph, &mut names)?;
        for node in model.functions.iter().flat_map(|function| &function.node) {
            // A function's names are its own.
            visit_node(node, &mut BTreeSet::new())?;
        }
        let standard = model
            .opset_import
            .iter()
            .find(|opset| matches!(&*opset.domain, "" | "ai.onnx"));
        Ok(Self {
            bytes,
            graph,
            opset: standard.map(|opset| opset.version),
            names,
            properties: model.metadata_props,
        })
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties
            .iter()
            .find(|property| property.key == key)
            .map(|property| &*property.value)
    }

    /// The output called `name`, in any letter case if none has that very name.
    pub fn output(&self, name: &str) -> Result<Port> {
        let outputs = &self.graph.output;
        let exact = outputs.iter().find(|output| output.name == name);
        let found = exact.or_else(|| {
            outputs
                .iter()
                .find(|output| output.name.eq_ignore_ascii_case(name))
        });
        Port::new(found.ok_or_else(|| {
            let names = Vec::from_iter(outputs.iter().take(20).map(|output| &output.name));
            Error::schema(format_args!("the model has no output {name:?}; its outputs are {names:?}: name them with --p and --q"))
        })?)
    }
}

/// A tensor of known type and rank.
pub struct Port {
    pub name: String,
    pub element: i32,
    pub shape: Vec<Dim>,
}

impl Port {
    pub fn new(ValueInfo { name, kind }: &ValueInfo) -> Result<Self> {
        let Some(tensor) = kind.clone().and_then(|kind| kind.tensor) else {
            return Err(Error::wrong_type(format_args!("{name:?} is not a tensor")));
        };
        let Some(shape) = tensor.shape else {
            return Err(Error::shape(format_args!(
                "{name:?} declares no rank; run onnx.shape_inference.infer_shapes on the model"
            )));
        };
        Ok(Self {
            name: name.clone(),
            element: tensor.elem_type,
            shape: shape.dim,
        })
    }

    pub fn check_real(&self) -> Result<()> {
        let name = &self.name;
        let complex = matches!(self.element, element::COMPLEX64 | element::COMPLEX128);
        ensure!(
            !complex,
            wrong_type,
            "{name:?} is complex, and the gauge is for real numbers only"
        );
        ensure!(
            !matches!(self.element, 0 | element::STRING | element::BOOL),
            wrong_type,
            "{name:?} does not hold numbers"
        );
        Ok(())
    }

    /// Whether the tensor can have this shape when the model runs.
    pub fn fits(&self, shape: &[Dim]) -> bool {
        let agree = |(a, b): (&Dim, &Dim)| {
            a.len
                .zip(b.len)
                .is_none_or(|(a, b)| a == b || a < 0 || b < 0)
        };
        self.shape.len() == shape.len() && self.shape.iter().zip(shape).all(agree)
    }
}

impl std::fmt::Display for Port {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let dims = self.shape.iter().map(|dim| {
            dim.len
                .map(|len| len.to_string())
                .or(dim.symbol.clone())
                .unwrap_or("?".into())
        });
        write!(
            f,
            "{:?} of shape [{}]",
            self.name,
            Vec::from_iter(dims).join(", ")
        )
    }
}

fn visit_graph(graph: &Graph, names: &mut BTreeSet<String>) -> Result<()> {
    let values = graph
        .input
        .iter()
        .chain(&graph.output)
        .chain(&graph.value_info);
    names.extend(values.map(|value| value.name.clone()));
    let sparse = graph
        .sparse_initializer
        .iter()
        .flat_map(|tensor| tensor.values.iter().chain(&tensor.indices));
    for tensor in graph.initializer.iter().chain(sparse) {
        check_embedded(tensor)?;
        names.insert(tensor.name.clone());
    }
    graph
        .node
        .iter()
        .try_for_each(|node| visit_node(node, names))
}

fn visit_node(node: &Node, names: &mut BTreeSet<String>) -> Result<()> {
    names.extend(node.output.iter().cloned());
    for attribute in &node.attribute {
        let sparse = attribute
            .sparse_tensor
            .iter()
            .flat_map(|tensor| tensor.values.iter().chain(&tensor.indices));
        attribute
            .t
            .iter()
            .chain(&attribute.tensors)
            .chain(sparse)
            .try_for_each(check_embedded)?;
        attribute
            .g
            .iter()
            .chain(&attribute.graphs)
            .try_for_each(|graph| visit_graph(graph, names))?;
    }
    Ok(())
}

fn check_embedded(tensor: &Tensor) -> Result<()> {
    ensure!(
        tensor.data_location == 0,
        scope,
        "tensor {:?} keeps its data in another file, which the bundle's digest would not cover; \
         embed it with onnx.save(onnx.load(old), new)",
        tensor.name
    );
    Ok(())
}
