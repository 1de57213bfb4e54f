//! The residual of one equation, compiled to straight-line code.
//!
//! A [`Program`] borrows its instructions, so firmware can keep them in flash.
//! The residual is the sum of its [`Op::Term`]s, from left to right.

mod block;
mod encoding;
mod op;
mod pass;
mod point;

pub use block::Sum;
pub use encoding::Loaded;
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

impl Input {
    /// The index of the field that it is, or is a derivative of.
    pub const fn field(self) -> Option<usize> {
        match self {
            Self::Axis(_) => None,
            Self::Jet { field, .. } => Some(field as usize),
        }
    }

    /// How often it is differentiated along each axis.
    pub const fn orders(self) -> [u8; MAX_AXES] {
        match self {
            Self::Axis(_) => [0; MAX_AXES],
            Self::Jet { orders, .. } => orders,
        }
    }

    /// Whether it is a field itself.
    pub const fn is_field(self) -> bool {
        matches!(
            self,
            Self::Jet {
                orders: [0, 0, 0, 0],
                ..
            }
        )
    }
}

/// What the memory for a program depends on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Size {
    /// The number of inputs.
    pub inputs: usize,
    /// The number of instructions.
    pub ops: usize,
    /// The highest order of a derivative along the first axis.
    pub time_order: u8,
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

    /// What its memory depends on.
    pub fn size(&self) -> Size {
        let time_orders = self.inputs.iter().map(|input| input.orders()[0]);
        Size {
            inputs: self.inputs.len(),
            ops: self.ops.len(),
            time_order: time_orders.max().unwrap_or(0),
        }
    }

    /// The instructions.
    pub const fn ops(&self) -> &'a [Op] {
        self.ops
    }
}
