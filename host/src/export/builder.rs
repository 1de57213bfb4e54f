//! ONNX nodes, written as formulas.

use std::cell::RefCell;

use super::proto::{Attribute, Node, Tensor, element};

/// Collects nodes, in an order in which they can run.
pub struct Builder {
    /// The start of every new value's name. No name in the model has it.
    prefix: String,
    opset: i64,
    names: RefCell<Vec<String>>,
    nodes: RefCell<Vec<Node>>,
}

/// A tensor in the graph. Operators broadcast as NumPy's do.
#[derive(Clone, Copy)]
pub struct Value<'g> {
    pub graph: &'g Builder,
    id: usize,
}

impl Builder {
    pub fn new(prefix: String, opset: i64) -> Self {
        Self {
            prefix,
            opset,
            names: RefCell::default(),
            nodes: RefCell::default(),
        }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes.into_inner()
    }

    /// The value of this name.
    pub fn named(&self, name: &str) -> Value<'_> {
        let mut names = self.names.borrow_mut();
        names.push(name.into());
        Value {
            graph: self,
            id: names.len() - 1,
        }
    }

    pub fn op(&self, op: &str, inputs: &[Value<'_>], attributes: Vec<Attribute>) -> Value<'_> {
        let name = format!("{}{op}_{}", self.prefix, self.nodes.borrow().len());
        self.push(op, inputs, attributes, &name);
        self.named(&name)
    }

    fn push(&self, op: &str, inputs: &[Value<'_>], attribute: Vec<Attribute>, output: &str) {
        let input = inputs
            .iter()
            .map(|value| self.names.borrow()[value.id].clone())
            .collect();
        self.nodes.borrow_mut().push(Node {
            input,
            output: vec![output.into()],
            op_type: op.into(),
            attribute,
        });
    }

    fn constant(
        &self,
        data_type: i32,
        shape: &[usize],
        bytes: impl Iterator<Item = u8>,
    ) -> Value<'_> {
        let dims = shape.iter().map(|&len| len as i64).collect();
        let tensor = Tensor {
            dims,
            data_type,
            raw_data: bytes.collect(),
            ..Tensor::default()
        };
        self.op("Constant", &[], vec![Attribute::tensor("value", tensor)])
    }

    pub fn floats(&self, shape: &[usize], values: impl IntoIterator<Item = f64>) -> Value<'_> {
        self.constant(
            element::DOUBLE,
            shape,
            values.into_iter().flat_map(f64::to_le_bytes),
        )
    }

    pub fn ints(&self, shape: &[usize], values: impl IntoIterator<Item = i64>) -> Value<'_> {
        self.constant(
            element::INT64,
            shape,
            values.into_iter().flat_map(i64::to_le_bytes),
        )
    }

    pub fn float(&self, value: f64) -> Value<'_> {
        self.floats(&[], [value])
    }

    pub fn list(&self, values: &[i64]) -> Value<'_> {
        self.ints(&[values.len()], values.iter().copied())
    }

    pub fn code(&self, code: u8) -> Value<'_> {
        self.constant(
            element::INT32,
            &[],
            i32::from(code).to_le_bytes().into_iter(),
        )
    }
}

impl Value<'_> {
    /// Gives the value the name of a graph output.
    pub fn output(self, name: &str) {
        self.graph.push("Identity", &[self], vec![], name);
    }

    /// An operator without attributes, on this value and then `others`.
    pub fn apply(self, op: &str, others: &[Self]) -> Self {
        self.graph.op(op, &[&[self], others].concat(), vec![])
    }

    pub fn cast(self, to: i32) -> Self {
        self.graph
            .op("Cast", &[self], vec![Attribute::int("to", to)])
    }

    pub fn abs(self) -> Self {
        self.apply("Abs", &[])
    }

    pub fn less(self, limit: f64) -> Self {
        self.apply("Less", &[self.graph.float(limit)])
    }

    pub fn equal(self, other: Self) -> Self {
        self.apply("Equal", &[other])
    }

    pub fn is_zero(self) -> Self {
        self.equal(self.graph.float(0.0))
    }

    pub fn is_finite(self) -> Self {
        self.abs().less(f64::INFINITY)
    }

    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.apply("Where", &[if_true, if_false])
    }

    /// The entries at `index` along `axis`. A scalar index removes the axis.
    pub fn gather(self, axis: i64, index: Self) -> Self {
        self.graph
            .op("Gather", &[self, index], vec![Attribute::int("axis", axis)])
    }

    /// Entry `index` along `axis`, which is removed.
    pub fn at(self, axis: i64, index: i64) -> Self {
        self.gather(axis, self.graph.ints(&[], [index]))
    }

    /// Adds from left to right. `ReduceSum` and `MatMul` leave the order open.
    pub fn sum(self, axis: i64) -> Self {
        self.apply("CumSum", &[self.graph.ints(&[], [axis])])
            .at(axis, -1)
    }

    pub fn max(self, axis: i64) -> Self {
        self.along("ReduceMax", axis, 18).at(axis, 0)
    }

    pub fn any(self, axis: i64) -> Self {
        !self.cast(element::DOUBLE).max(axis).is_zero()
    }

    /// Inserts an axis of length 1.
    pub fn unsqueeze(self, axis: i64) -> Self {
        self.along("Unsqueeze", axis, 13)
    }

    /// An operator whose `axes` turned from an attribute into an input at opset `since`.
    fn along(self, op: &str, axis: i64, since: i64) -> Self {
        if self.graph.opset >= since {
            self.apply(op, &[self.graph.list(&[axis])])
        } else {
            self.graph
                .op(op, &[self], vec![Attribute::ints("axes", vec![axis])])
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:literal,)*) => {$(
        impl std::ops::$trait for Value<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.apply($op, &[other])
            }
        }
    )*};
}
operators!(Add add "Add", Mul mul "Mul", Div div "Div", BitAnd bitand "And", BitOr bitor "Or",);

impl std::ops::Not for Value<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.apply("Not", &[])
    }
}
