//! Expressions as one shared graph of kernel instructions.

use std::collections::HashMap;

use liegauge_kernel::program::{Function, Input, Op, Register};

/// An expression: the index of its last instruction in a [`Graph`].
pub(crate) type Node = Register;

/// A limit of size was passed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TooLarge;

pub(crate) type Built = Result<Node, TooLarge>;

/// An instruction in a form that hashes: its kind, its operands and the bits of the rest.
type Key = (std::mem::Discriminant<Op>, [Option<Node>; 2], u64);

/// Whole powers up to this one become products, which are faster and defined for any sign.
const MAX_EXPANDED_POWER: f64 = 64.0;

/// Instructions in dependency order. Constants are folded, and equal expressions share a node.
#[derive(Debug, Clone, Default)]
pub(crate) struct Graph {
    pub ops: Vec<Op>,
    /// What each [`Op::Input`] stands for.
    pub inputs: Vec<Input>,
    known: HashMap<Key, Node>,
}

impl Graph {
    pub fn op(&self, node: Node) -> Op {
        self.ops[usize::from(node)]
    }

    pub fn as_constant(&self, node: Node) -> Option<f64> {
        match self.op(node) {
            Op::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn constant(&mut self, value: f64) -> Built {
        self.push(Op::Const(value))
    }

    pub fn input(&mut self, input: Input) -> Built {
        let index = self
            .inputs
            .iter()
            .position(|&known| known == input)
            .unwrap_or_else(|| {
                self.inputs.push(input);
                self.inputs.len() - 1
            });
        self.push(Op::Input(index as u16))
    }

    pub fn call(&mut self, function: Function, argument: Node) -> Built {
        self.build(Op::Call(function, argument))
    }

    /// Adds `op` in its simplest form.
    pub fn build(&mut self, op: Op) -> Built {
        let [left, right] = op
            .operands()
            .map(|node| node.map(|node| self.as_constant(node)));
        match (left, right) {
            (Some(Some(a)), None) => return self.constant(op.apply(a, 0.0)),
            (Some(Some(a)), Some(Some(b))) => return self.constant(op.apply(a, b)),
            _ => {}
        }
        match (op, left.flatten(), right.flatten()) {
            (Op::Add(a, _) | Op::Sub(a, _), _, Some(0.0)) | (Op::Add(_, a), Some(0.0), _) => Ok(a),
            (Op::Mul(a, _) | Op::Div(a, _), _, Some(1.0)) | (Op::Mul(_, a), Some(1.0), _) => Ok(a),
            (Op::Mul(..) | Op::Div(..), Some(0.0), _) | (Op::Mul(..), _, Some(0.0)) => {
                self.constant(0.0)
            }
            (Op::Sub(_, b), Some(0.0), _) => self.build(Op::Neg(b)),
            (Op::Sub(a, b), ..) if a == b => self.constant(0.0),
            (Op::Neg(a), ..) => self.negate(a),
            (Op::Pow(base, _), _, Some(n)) if n == n.trunc() && n.abs() <= MAX_EXPANDED_POWER => {
                self.whole_power(base, n as i32)
            }
            _ => self.push(op),
        }
    }

    /// Moves a sign into a constant factor where there is one, which is exact and saves an instruction.
    fn negate(&mut self, node: Node) -> Built {
        match self.op(node) {
            Op::Neg(inner) => Ok(inner),
            Op::Mul(a, b) if self.as_constant(a).is_some() => {
                let factor = self.build(Op::Neg(a))?;
                self.build(Op::Mul(factor, b))
            }
            _ => self.push(Op::Neg(node)),
        }
    }

    fn whole_power(&mut self, base: Node, exponent: i32) -> Built {
        let one = self.constant(1.0)?;
        if exponent < 0 {
            let power = self.whole_power(base, -exponent)?;
            return self.build(Op::Div(one, power));
        }
        if exponent == 0 {
            return Ok(one);
        }
        let half = self.whole_power(base, exponent / 2)?;
        let square = self.build(Op::Mul(half, half))?;
        self.build(Op::Mul(square, if exponent % 2 == 1 { base } else { one }))
    }

    fn push(&mut self, op: Op) -> Built {
        let payload = match op {
            Op::Input(index) => index.into(),
            Op::Const(value) => value.to_bits(),
            Op::Call(function, _) => function as u64,
            _ => 0,
        };
        let key = (std::mem::discriminant(&op), op.operands(), payload);
        if let Some(&node) = self.known.get(&key) {
            return Ok(node);
        }
        let node = Node::try_from(self.ops.len()).map_err(|_| TooLarge)?;
        self.ops.push(op);
        self.known.insert(key, node);
        Ok(node)
    }

    /// The nodes that `roots` depend on, themselves included, in dependency order.
    pub fn needed_by(&self, roots: &[Node]) -> Vec<Node> {
        let mut needed = std::collections::BTreeSet::new();
        let mut pending = roots.to_vec();
        while let Some(node) = pending.pop() {
            if needed.insert(node) {
                pending.extend(self.op(node).operands().into_iter().flatten());
            }
        }
        needed.into_iter().collect()
    }
}
