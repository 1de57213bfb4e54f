//! Total derivatives of expressions.

use std::collections::HashMap;

use liegauge_kernel::program::{Function, Input, Op};

use super::graph::{Built, Graph, Node};

impl Graph {
    /// The total derivative of `root` along `axis`.
    pub fn total_derivative(&mut self, root: Node, axis: u8) -> Built {
        let zero = self.constant(0.0)?;
        let mut derivatives = HashMap::new();
        for node in self.needed_by(&[root]) {
            let operands = self.op(node).operands();
            let [da, db] = operands.map(|operand| operand.map_or(zero, |o| derivatives[&o]));
            derivatives.insert(node, self.chain_rule(node, axis, da, db)?);
        }
        Ok(derivatives[&root])
    }

    fn chain_rule(&mut self, node: Node, axis: u8, da: Node, db: Node) -> Built {
        match self.op(node) {
            Op::Const(_) => self.constant(0.0),
            Op::Input(index) => match self.inputs[usize::from(index)] {
                Input::Axis(own) => self.constant(if own == axis { 1.0 } else { 0.0 }),
                Input::Jet { field, mut orders } => {
                    orders[usize::from(axis)] = orders[usize::from(axis)].saturating_add(1);
                    self.input(Input::Jet { field, orders })
                }
            },
            Op::Term(_) => Ok(da),
            Op::Neg(_) => self.build(Op::Neg(da)),
            Op::Add(..) => self.build(Op::Add(da, db)),
            Op::Sub(..) => self.build(Op::Sub(da, db)),
            Op::Mul(a, b) => self.sum_of_products([da, b], [a, db]),
            Op::Div(_, b) => {
                let carried = self.build(Op::Mul(node, db))?;
                let numerator = self.build(Op::Sub(da, carried))?;
                self.build(Op::Div(numerator, b))
            }
            Op::Pow(a, b) => {
                let one = self.constant(1.0)?;
                let lowered = self.build(Op::Sub(b, one))?;
                let lowered = self.build(Op::Pow(a, lowered))?;
                let by_base = self.build(Op::Mul(b, lowered))?;
                let logarithm = self.call(Function::Ln, a)?;
                let by_exponent = self.build(Op::Mul(node, logarithm))?;
                self.sum_of_products([by_base, da], [by_exponent, db])
            }
            Op::Call(function, a) => {
                let slope = self.slope(function, a, node)?;
                self.build(Op::Mul(slope, da))
            }
        }
    }

    fn sum_of_products(&mut self, [a, b]: [Node; 2], [c, d]: [Node; 2]) -> Built {
        let (first, second) = (self.build(Op::Mul(a, b))?, self.build(Op::Mul(c, d))?);
        self.build(Op::Add(first, second))
    }

    /// The derivative of `function` at `a`, where it has the value `value`.
    fn slope(&mut self, function: Function, a: Node, value: Node) -> Built {
        let one = self.constant(1.0)?;
        let reciprocal = match function {
            Function::Exp => return Ok(value),
            Function::Sin => return self.call(Function::Cos, a),
            Function::Cos => {
                return self
                    .call(Function::Sin, a)
                    .and_then(|s| self.build(Op::Neg(s)));
            }
            Function::Sinh => return self.call(Function::Cosh, a),
            Function::Cosh => return self.call(Function::Sinh, a),
            Function::Tan => return self.sum_of_products([one, one], [value, value]),
            Function::Abs => {
                // The smallest subnormal makes the slope 0 at 0, and changes no ordinary value.
                let least = self.constant(f64::from_bits(1))?;
                let nonzero = self.build(Op::Add(value, least))?;
                return self.build(Op::Div(a, nonzero));
            }
            Function::Ln => a,
            Function::Sqrt => self.build(Op::Add(value, value))?,
            Function::Atan => self.sum_of_products([one, one], [a, a])?,
            Function::Tanh => self
                .call(Function::Cosh, a)
                .and_then(|c| self.build(Op::Mul(c, c)))?,
        };
        self.build(Op::Div(one, reciprocal))
    }
}
