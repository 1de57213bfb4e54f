//! Turns an expression into a kernel program.

use std::collections::HashMap;

use liegauge_kernel::program::{Input, MAX_OPS, Op, Program};

use super::graph::{Graph, Node, TooLarge};

/// The owner of a [`Program`]'s inputs and instructions.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Compiled {
    inputs: Vec<Input>,
    ops: Vec<Op>,
}

impl Compiled {
    /// The program for the sum of `terms`, with only the inputs that it reads, sorted.
    pub fn new(graph: &Graph, terms: &[Node]) -> Result<Self, TooLarge> {
        let nodes = graph.needed_by(terms);
        if nodes.len() + terms.len() > MAX_OPS {
            return Err(TooLarge);
        }
        let input_of = |node: Node| match graph.op(node) {
            Op::Input(index) => Some(graph.inputs[usize::from(index)]),
            _ => None,
        };
        let mut inputs: Vec<Input> = nodes.iter().copied().filter_map(input_of).collect();
        inputs.sort();
        let register: HashMap<Node, u16> = nodes.iter().copied().zip(0..).collect();
        let renumber = |&node: &Node| match graph.op(node) {
            Op::Input(_) => Op::Input(inputs.partition_point(|&i| Some(i) < input_of(node)) as u16),
            op @ Op::Const(_) => op,
            Op::Add(a, b) => Op::Add(register[&a], register[&b]),
            Op::Sub(a, b) => Op::Sub(register[&a], register[&b]),
            Op::Mul(a, b) => Op::Mul(register[&a], register[&b]),
            Op::Div(a, b) => Op::Div(register[&a], register[&b]),
            Op::Pow(a, b) => Op::Pow(register[&a], register[&b]),
            Op::Neg(a) => Op::Neg(register[&a]),
            Op::Call(function, a) => Op::Call(function, register[&a]),
            Op::Term(a) => Op::Term(register[&a]),
        };
        let sum = terms.iter().map(|term| Op::Term(register[term]));
        let ops = nodes.iter().map(renumber).chain(sum).collect();
        Ok(Self { inputs, ops })
    }

    pub fn program(&self) -> Program<'_> {
        Program::new(&self.inputs, &self.ops).expect("a graph is in dependency order")
    }
}

/// The terms whose sum is `root`, from left to right, with their signs.
///
/// A residual is judged against the size of its terms, so a sum under a sign or a
/// constant factor is opened up. If that leaves one product, its last sum is opened too.
pub(super) fn terms(graph: &mut Graph, root: Node) -> Result<Vec<Node>, TooLarge> {
    let mut terms = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        let alone = terms.is_empty() && pending.is_empty();
        match split(graph, node, alone, 0)? {
            Some([first, second]) => pending.extend([second, first]),
            None => terms.push(node),
        }
        if terms.len() + pending.len() > MAX_OPS {
            return Err(TooLarge);
        }
    }
    Ok(terms)
}

/// Two expressions that add up to `node`, if it is a sum or a multiple of one.
fn split(
    graph: &mut Graph,
    node: Node,
    any_factor: bool,
    depth: usize,
) -> Result<Option<[Node; 2]>, TooLarge> {
    if depth > super::MAX_NESTING {
        return Ok(None);
    }
    let distributes = |factor| any_factor || graph.as_constant(factor).is_some();
    type Rebuild = fn(Node, Node) -> Op;
    let mut ways: Vec<(Node, Node, Rebuild)> = Vec::new();
    match graph.op(node) {
        Op::Add(a, b) => return Ok(Some([a, b])),
        Op::Sub(a, b) => return Ok(Some([a, graph.build(Op::Neg(b))?])),
        Op::Neg(a) => ways.push((a, a, |part, _| Op::Neg(part))),
        Op::Div(a, b) if distributes(b) => ways.push((a, b, Op::Div)),
        Op::Mul(a, b) => {
            if distributes(a) {
                ways.push((b, a, |part, factor| Op::Mul(factor, part)));
            }
            if distributes(b) && a != b {
                ways.push((a, b, Op::Mul));
            }
        }
        _ => {}
    }
    for (sum, factor, rebuild) in ways {
        if let Some([first, second]) = split(graph, sum, any_factor, depth + 1)? {
            return Ok(Some([
                graph.build(rebuild(first, factor))?,
                graph.build(rebuild(second, factor))?,
            ]));
        }
    }
    Ok(None)
}
