//! The few ONNX messages and fields that export reads or writes.
//!
//! Decoding drops every field that is not listed here, so a user's model is
//! never encoded again from these types: [`extend`] splices its bytes.

use prost::bytes::Bytes;
use prost::encoding::{self, DecodeContext};
use prost::{DecodeError, Message};

/// Values of `TensorProto.DataType`.
pub mod element {
    pub const INT32: i32 = 6;
    pub const INT64: i32 = 7;
    pub const STRING: i32 = 8;
    pub const BOOL: i32 = 9;
    pub const DOUBLE: i32 = 11;
    pub const COMPLEX64: i32 = 14;
    pub const COMPLEX128: i32 = 15;
}

#[derive(Clone, PartialEq, Message)]
pub struct Model {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(string, tag = "2")]
    pub producer_name: String,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<Opset>,
    #[prost(message, repeated, tag = "14")]
    pub metadata_props: Vec<Property>,
    #[prost(message, repeated, tag = "25")]
    pub functions: Vec<Function>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Opset {
    #[prost(string, tag = "1")]
    pub domain: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Property {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct Function {
    #[prost(message, repeated, tag = "7")]
    pub node: Vec<Node>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "13")]
    pub value_info: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "15")]
    pub sparse_initializer: Vec<SparseTensor>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "4")]
    pub op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(int64, optional, tag = "3")]
    pub i: Option<i64>,
    #[prost(bytes = "bytes", optional, tag = "4")]
    pub s: Option<Bytes>,
    #[prost(message, optional, tag = "5")]
    pub t: Option<Tensor>,
    #[prost(message, optional, tag = "6")]
    pub g: Option<Graph>,
    #[prost(int64, repeated, tag = "8")]
    pub ints: Vec<i64>,
    #[prost(message, repeated, tag = "10")]
    pub tensors: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub graphs: Vec<Graph>,
    #[prost(int32, tag = "20")]
    pub kind: i32,
    #[prost(message, optional, tag = "22")]
    pub sparse_tensor: Option<SparseTensor>,
}

impl Attribute {
    fn of_kind(name: &str, kind: i32) -> Self {
        Self {
            name: name.into(),
            kind,
            ..Self::default()
        }
    }

    pub fn int(name: &str, value: impl Into<i64>) -> Self {
        Self {
            i: Some(value.into()),
            ..Self::of_kind(name, 2)
        }
    }

    pub fn text(name: &str, value: &'static str) -> Self {
        Self {
            s: Some(value.into()),
            ..Self::of_kind(name, 3)
        }
    }

    pub fn tensor(name: &str, value: Tensor) -> Self {
        Self {
            t: Some(value),
            ..Self::of_kind(name, 4)
        }
    }

    pub fn ints(name: &str, ints: Vec<i64>) -> Self {
        Self {
            ints,
            ..Self::of_kind(name, 7)
        }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "9")]
    pub raw_data: Bytes,
    /// Not 0 if the data are in another file.
    #[prost(int32, tag = "14")]
    pub data_location: i32,
}

#[derive(Clone, PartialEq, Message)]
pub struct SparseTensor {
    #[prost(message, optional, tag = "1")]
    pub values: Option<Tensor>,
    #[prost(message, optional, tag = "2")]
    pub indices: Option<Tensor>,
}

#[derive(Clone, PartialEq, Message)]
pub struct ValueInfo {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub kind: Option<Type>,
}

impl ValueInfo {
    pub fn new(name: &str, elem_type: i32, dim: Vec<Dim>) -> Self {
        let tensor = Some(TensorType {
            elem_type,
            shape: Some(Shape { dim }),
        });
        Self {
            name: name.into(),
            kind: Some(Type { tensor }),
        }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Type {
    #[prost(message, optional, tag = "1")]
    pub tensor: Option<TensorType>,
}

#[derive(Clone, PartialEq, Message)]
pub struct TensorType {
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    #[prost(message, optional, tag = "2")]
    pub shape: Option<Shape>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Shape {
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<Dim>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Dim {
    #[prost(int64, optional, tag = "1")]
    pub len: Option<i64>,
    #[prost(string, optional, tag = "2")]
    pub symbol: Option<String>,
}

impl Dim {
    pub fn fixed(len: usize) -> Self {
        Self {
            len: Some(len as i64),
            symbol: None,
        }
    }

    pub fn named(symbol: impl Into<String>) -> Self {
        Self {
            len: None,
            symbol: Some(symbol.into()),
        }
    }
}

/// Adds `graph` to the graph of the encoded `model`, and `more` to the model
/// itself. The outputs of `graph` come first, and those in `consumed` are
/// outputs no longer. Every other byte of the model is kept.
pub fn extend(
    model: &[u8],
    graph: &Graph,
    consumed: &[&str],
    more: &Model,
) -> Result<Vec<u8>, DecodeError> {
    const GRAPH: u32 = 7;
    const OUTPUT: u32 = 12;
    // Protobuf merges messages that are written one after another.
    let (mut model, graphs) = take_field(model, GRAPH)?;
    let (mut merged, outputs) = take_field(&graphs.concat(), OUTPUT)?;
    merged.extend(graph.encode_to_vec());
    for output in outputs {
        if !consumed.contains(&&*ValueInfo::decode(&*output)?.name) {
            encoding::bytes::encode(OUTPUT, &output, &mut merged);
        }
    }
    encoding::bytes::encode(GRAPH, &merged, &mut model);
    model.extend(more.encode_to_vec());
    Ok(model)
}

/// A message without its field `tag`, and the values of that field.
fn take_field(mut message: &[u8], tag: u32) -> Result<(Vec<u8>, Vec<Vec<u8>>), DecodeError> {
    let (mut kept, mut taken) = (Vec::new(), Vec::new());
    while !message.is_empty() {
        let start = message;
        let (found, wire) = encoding::decode_key(&mut message)?;
        if found == tag {
            encoding::bytes::merge_repeated(
                wire,
                &mut taken,
                &mut message,
                DecodeContext::default(),
            )?;
        } else {
            encoding::skip_field(wire, found, &mut message, DecodeContext::default())?;
            kept.extend_from_slice(&start[..start.len() - message.len()]);
        }
    }
    Ok((kept, taken))
}
