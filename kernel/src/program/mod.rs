//! The residual of one equation, compiled to straight-line code.
//!
//! A [`Program`] borrows its instructions, so firmware can keep them in flash.
//! The residual is the sum of its [`Op::Term`]s, from left to right.

mod op;
mod point;

pub use op::{Function, Op, Register};

use crate::Error;
use crate::grid::MAX_AXES;

/// The most instructions in a program.
pub const MAX_OPS: usize = 4096;

/// What one input of a program stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Input {
    /// The coordinate along this axis of the grid.
    Axis(u8),
    /// A field, or one of its derivatives.
    Jet {
        /// The field's index.
        field: u8,
        /// How often it is differentiated along each axis of the grid.
        orders: [u8; MAX_AXES],
    },
}

/// Instructions that were checked: each reads only inputs and earlier results.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Program<'a> {
    inputs: &'a [Input],
    ops: &'a [Op],
}

impl<'a> Program<'a> {
    /// Checks `ops`, which must hold at least one term.
    pub fn new(inputs: &'a [Input], ops: &'a [Op]) -> Result<Self, Error> {
        let reads_what_exists = |(index, op): (usize, &Op)| match *op {
            Op::Input(input) => usize::from(input) < inputs.len(),
            _ => op
                .operands()
                .iter()
                .flatten()
                .all(|&r| usize::from(r) < index),
        };
        let valid = ops.len() <= MAX_OPS
            && ops.iter().enumerate().all(reads_what_exists)
            && ops.iter().any(|op| matches!(op, Op::Term(_)));
        valid.then_some(Self { inputs, ops }).ok_or(Error::Program)
    }

    /// What each input stands for.
    pub const fn inputs(&self) -> &'a [Input] {
        self.inputs
    }

    /// The instructions.
    pub const fn ops(&self) -> &'a [Op] {
        self.ops
    }
}
