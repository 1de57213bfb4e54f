//! A program's value at many points, one instruction over a block of them at a time.

use core::ops::Range;

use super::pass::{Cofactor, Pass, Sign};
use super::{Op, Program, Register, Size};
use crate::lanes::{Lanes, dispatch};
use crate::{Error, Isa, Result};

/// Enough points to hide the cost of decoding instructions; more would leave the cache.
const MAX_BLOCK: usize = 1024;

/// Which sum of a program's terms to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Sum {
    /// All the terms: the residual.
    Residual,
    /// Their absolute values: the size that the residual is judged against.
    Magnitude,
    /// Only the term with this index.
    Term(usize),
}

impl Size {
    /// The scratch with which [`Program::evaluate`] works on `points` points at once.
    /// Scratch for one point is enough for any number, only slower.
    pub const fn block_scratch_len(&self, points: usize) -> usize {
        let block = if points < MAX_BLOCK {
            points
        } else {
            MAX_BLOCK
        };
        self.ops.saturating_mul(block + 1)
    }
}

impl Program<'_> {
    /// The number of terms.
    pub fn term_count(&self) -> usize {
        self.terms(Sum::Residual).count()
    }

    /// Writes `sum` at each point of `out`. `input(i)` holds input `i` at the same points.
    pub fn evaluate<'a>(
        &self,
        isa: Isa,
        sum: Sum,
        input: &dyn Fn(usize) -> &'a [f64],
        out: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        if (0..self.inputs.len()).any(|index| input(index).len() != out.len()) {
            return Err(Error::Length);
        }
        let (wanted, registers) = scratch
            .split_at_mut_checked(self.ops.len())
            .ok_or(Error::Scratch)?;
        let room = registers.len().checked_div(self.ops.len()).unwrap_or(0);
        if room == 0 {
            return Err(Error::Scratch);
        }
        let computes = self.mark_wanted(sum, wanted).ok_or(Error::Program)?;
        let most = if computes {
            room.min(MAX_BLOCK)
        } else {
            usize::MAX
        };
        let stride = most.min(out.len()).max(1);
        for (index, out) in out.chunks_mut(stride).enumerate() {
            let block = Block {
                program: self,
                input,
                points: index * stride..index * stride + out.len(),
                stride,
            };
            if computes {
                (block.fill_registers(isa, wanted, registers)).ok_or(Error::Program)?;
            }
            (block.add_terms(isa, sum, registers, out)).ok_or(Error::Program)?;
        }
        Ok(())
    }

    /// The terms of `sum`. A term's sign and last product are left to the pass that adds it.
    fn terms(&self, sum: Sum) -> impl Iterator<Item = Term> {
        let op = |register: Register| self.ops.get(usize::from(register)).copied();
        let term = move |&term: &Op| {
            let Op::Term(register) = term else {
                return None;
            };
            let (sign, register) = match op(register)? {
                Op::Neg(a) => (Sign::Minus, a),
                _ => (Sign::Plus, register),
            };
            let (factor, cofactor) = match op(register)? {
                Op::Mul(a, b) if matches!(op(a)?, Op::Const(_)) => (b, Some(a)),
                Op::Mul(a, b) => (a, Some(b)),
                _ => (register, None),
            };
            let sign = if sum == Sum::Magnitude {
                Sign::Absolute
            } else {
                sign
            };
            Some(Term {
                sign,
                factor,
                cofactor,
            })
        };
        let chosen = move |index| !matches!(sum, Sum::Term(only) if only != index);
        let terms = self.ops.iter().filter_map(term).enumerate();
        terms.filter_map(move |(index, term)| chosen(index).then_some(term))
    }

    fn constant(&self, register: Register) -> Option<f64> {
        match self.ops.get(usize::from(register)) {
            Some(&Op::Const(value)) => Some(value),
            _ => None,
        }
    }

    /// Sets `wanted` to 1 for each register that `sum` needs at every point, and to 0 for the
    /// others. Tells whether any of them is more than an input.
    fn mark_wanted(&self, sum: Sum, wanted: &mut [f64]) -> Option<bool> {
        fn mark(wanted: &mut [f64], registers: [Option<Register>; 2]) -> Option<()> {
            for register in registers.into_iter().flatten() {
                *wanted.get_mut(usize::from(register))? = 1.0;
            }
            Some(())
        }
        wanted.fill(0.0);
        let (mut found, mut computes) = (None, false);
        for term in self.terms(sum) {
            let cofactor = term.cofactor.filter(|&b| self.constant(b).is_none());
            found = mark(wanted, [Some(term.factor), cofactor]);
        }
        for (index, op) in self.ops.iter().enumerate().rev() {
            if wanted.get(index)?.to_bits() != 0 && !matches!(op, Op::Input(_)) {
                mark(wanted, op.operands())?;
                computes = true;
            }
        }
        found.map(|()| computes)
    }
}

/// `±factor * cofactor`.
struct Term {
    sign: Sign,
    factor: Register,
    cofactor: Option<Register>,
}

/// Some points of a call. Register `r` lies at `r * stride`, unless it is an input.
struct Block<'a, 'input> {
    program: &'a Program<'a>,
    input: &'a dyn Fn(usize) -> &'input [f64],
    points: Range<usize>,
    stride: usize,
}

impl<'input> Block<'_, 'input> {
    fn read<'a>(&self, registers: &'a [f64], register: Register) -> Option<&'a [f64]>
    where
        'input: 'a,
    {
        let register = usize::from(register);
        match *self.program.ops.get(register)? {
            Op::Input(index) => (self.input)(index.into()).get(self.points.clone()),
            _ => registers
                .get(register * self.stride..)?
                .get(..self.points.len()),
        }
    }

    fn fill_registers(&self, isa: Isa, wanted: &[f64], registers: &mut [f64]) -> Option<()> {
        for (index, (&op, wanted)) in self.program.ops.iter().zip(wanted).enumerate() {
            if wanted.to_bits() == 0 {
                continue;
            }
            let (earlier, out) = registers.split_at_mut_checked(index * self.stride)?;
            let out = out.get_mut(..self.points.len())?;
            match (op, op.operands()) {
                (Op::Const(value), _) if self.points.start == 0 => out.fill(value),
                (_, [Some(a), b]) => {
                    let (a, b) = (self.read(earlier, a)?, self.read(earlier, b.unwrap_or(a))?);
                    let done = dispatch!(isa, |zero| vectorised(zero, op, a, b, out));
                    for ((out, &a), &b) in out
                        .get_mut(done..)?
                        .iter_mut()
                        .zip(a.get(done..)?)
                        .zip(b.get(done..)?)
                    {
                        *out = op.apply(a, b);
                    }
                }
                _ => {}
            }
        }
        Some(())
    }

    fn add_terms(&self, isa: Isa, sum: Sum, registers: &[f64], out: &mut [f64]) -> Option<()> {
        let mut pass = Pass::new();
        for term in self.program.terms(sum) {
            let cofactor = match term.cofactor.map(|b| (b, self.program.constant(b))) {
                None => Cofactor::One,
                Some((_, Some(value))) => Cofactor::Constant(value),
                Some((b, None)) => Cofactor::Values(self.read(registers, b)?),
            };
            let factor = self.read(registers, term.factor)?;
            pass.push(isa, (term.sign, factor, cofactor), out)?;
        }
        pass.run(isa, out)
    }
}

/// Applies `op` to whole vectors if it is an arithmetic one, and returns how many points it did.
#[inline(always)]
fn vectorised<L: Lanes>(zero: L, op: Op, a: &[f64], b: &[f64], out: &mut [f64]) -> usize {
    if L::WIDTH == 1 {
        return 0;
    }
    let out = L::chunks_mut(out).0;
    let done = out.len() * L::WIDTH;
    macro_rules! each {
        (|$a:ident, $b:pat_param| $value:expr) => {
            for ((out, a), b) in out.iter_mut().zip(L::chunks(a).0).zip(L::chunks(b).0) {
                let ($a, $b) = (zero.load(a), zero.load(b));
                $value.store(out);
            }
        };
    }
    match op {
        Op::Add(..) => each!(|a, b| a + b),
        Op::Sub(..) => each!(|a, b| a - b),
        Op::Mul(..) => each!(|a, b| a * b),
        Op::Div(..) => each!(|a, b| a / b),
        Op::Neg(_) => each!(|a, _| -a),
        Op::Call(super::Function::Abs, _) => each!(|a, _| a.abs()),
        Op::Call(super::Function::Sqrt, _) => each!(|a, _| a.sqrt()),
        _ => return 0,
    }
    done
}
