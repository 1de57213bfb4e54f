//! Programs as plain 64-bit words, for constant data in any language.
//!
//! The layout is in `docs/spec/program.md`.

use super::{Function, Input, Op, Program, Size};
use crate::{Error, Result};

/// The first word: "LGPROG", and version 1.
const MAGIC: u64 = 0x4c47_5052_4f47_0001;

const FUNCTIONS: [Function; 11] = {
    use Function::*;
    [Abs, Sqrt, Exp, Ln, Sin, Cos, Tan, Atan, Sinh, Cosh, Tanh]
};

impl<'a> Program<'a> {
    /// Reads what `liegauge compile` wrote into `inputs` and `ops`, which [`Size::of`] sizes.
    /// Fails with [`Error::Program`] on any word that is missing, left over or meaningless, and
    /// with [`Error::Capacity`].
    pub fn read(words: &[u64], inputs: &'a mut [Input], ops: &'a mut [Op]) -> Result<Self> {
        let [MAGIC, counts, words @ ..] = words else {
            return Err(Error::Program);
        };
        let (input_count, op_count) = ((counts >> 32) as usize, *counts as u32 as usize);
        if input_count.max(op_count) > words.len() {
            return Err(Error::Program);
        }
        let inputs = inputs.get_mut(..input_count).ok_or(Error::Capacity)?;
        let ops = ops.get_mut(..op_count).ok_or(Error::Capacity)?;
        let mut words = words.iter().copied();
        for input in &mut *inputs {
            *input = words.next().and_then(read_input).ok_or(Error::Program)?;
        }
        for op in &mut *ops {
            *op = read_op(&mut words).ok_or(Error::Program)?;
        }
        if words.next().is_some() {
            return Err(Error::Program);
        }
        Self::new(inputs, ops)
    }

    /// The words that [`Self::read`] reads.
    pub fn words(&self) -> impl Iterator<Item = u64> + use<'a> {
        let counts = (self.inputs.len() as u64) << 32 | self.ops.len() as u64;
        let inputs = self.inputs.iter().map(|&input| input_word(input));
        let ops = self.ops.iter().flat_map(|&op| {
            let constant = match op {
                Op::Const(value) => Some(value.to_bits()),
                _ => None,
            };
            [op_word(op)].into_iter().chain(constant)
        });
        [MAGIC, counts].into_iter().chain(inputs).chain(ops)
    }
}

impl Size {
    /// The size of the program in `words`, to size a `static` with. It does not check them.
    pub const fn of(words: &[u64]) -> Self {
        let (counts, mut words) = match words {
            [_, counts, rest @ ..] => (*counts, rest),
            _ => (0, words),
        };
        let mut size = Self {
            inputs: 0,
            ops: counts as u32 as usize,
            time_order: 0,
        };
        while let [word, rest @ ..] = words
            && (size.inputs as u64) < counts >> 32
        {
            if let Some(input) = read_input(*word)
                && input.orders()[0] > size.time_order
            {
                size.time_order = input.orders()[0];
            }
            (size.inputs, words) = (size.inputs + 1, rest);
        }
        size
    }
}

/// A checked program that owns its instructions, at most `CAPACITY` of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded<const CAPACITY: usize> {
    inputs: [Input; CAPACITY],
    ops: [Op; CAPACITY],
    size: Size,
}

impl<const CAPACITY: usize> Loaded<CAPACITY> {
    /// Reads what `liegauge compile` wrote, as [`Program::read`] does.
    pub fn new(words: &[u64]) -> Result<Self> {
        let (mut inputs, mut ops) = ([Input::Axis(0); CAPACITY], [Op::Input(0); CAPACITY]);
        let size = Program::read(words, &mut inputs, &mut ops)?.size();
        Ok(Self { inputs, ops, size })
    }

    /// The program.
    pub fn program(&self) -> Program<'_> {
        Program {
            inputs: self.inputs.get(..self.size.inputs).unwrap_or_default(),
            ops: self.ops.get(..self.size.ops).unwrap_or_default(),
        }
    }
}

#[cfg(feature = "defmt")]
impl<const CAPACITY: usize> defmt::Format for Loaded<CAPACITY> {
    fn format(&self, formatter: defmt::Formatter) {
        self.program().format(formatter);
    }
}

fn input_word(input: Input) -> u64 {
    u64::from_be_bytes(match input {
        Input::Axis(axis) => [0, 1, 0, axis, 0, 0, 0, 0],
        Input::Jet {
            field,
            orders: [a, b, c, d],
        } => [0, 2, 0, field, a, b, c, d],
    })
}

const fn read_input(word: u64) -> Option<Input> {
    match word.to_be_bytes() {
        [0, 1, 0, axis, 0, 0, 0, 0] => Some(Input::Axis(axis)),
        [0, 2, 0, field, orders @ ..] => Some(Input::Jet { field, orders }),
        _ => None,
    }
}

fn op_word(op: Op) -> u64 {
    let (code, a, b): (u16, _, _) = match op {
        Op::Input(index) => (1, index, 0),
        Op::Const(_) => (2, 0, 0),
        Op::Add(a, b) => (3, a, b),
        Op::Sub(a, b) => (4, a, b),
        Op::Mul(a, b) => (5, a, b),
        Op::Div(a, b) => (6, a, b),
        Op::Pow(a, b) => (7, a, b),
        Op::Neg(a) => (8, a, 0),
        Op::Call(function, a) => (9, a, function as u16),
        Op::Term(a) => (10, a, 0),
    };
    u64::from(code) << 32 | u64::from(a) << 16 | u64::from(b)
}

fn read_op(words: &mut impl Iterator<Item = u64>) -> Option<Op> {
    let word = words.next()?;
    Some(match (word >> 32, (word >> 16) as u16, word as u16) {
        (1, index, 0) => Op::Input(index),
        (2, 0, 0) => Op::Const(f64::from_bits(words.next()?)),
        (3, a, b) => Op::Add(a, b),
        (4, a, b) => Op::Sub(a, b),
        (5, a, b) => Op::Mul(a, b),
        (6, a, b) => Op::Div(a, b),
        (7, a, b) => Op::Pow(a, b),
        (8, a, 0) => Op::Neg(a),
        (9, a, function) => Op::Call(*FUNCTIONS.get(usize::from(function))?, a),
        (10, a, 0) => Op::Term(a),
        _ => return None,
    })
}
