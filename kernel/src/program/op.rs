//! The instruction set of a residual program.

use crate::canonical;

/// The index of the instruction whose result is used.
pub type Register = u16;

/// One instruction. Its result goes to the register with its own index.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Op {
    /// The input with this index.
    Input(u16),
    /// A number.
    Const(f64),
    /// `a + b`.
    Add(Register, Register),
    /// `a - b`.
    Sub(Register, Register),
    /// `a * b`.
    Mul(Register, Register),
    /// `a / b`.
    Div(Register, Register),
    /// `a` to the power `b`. Small whole powers compile to products instead.
    Pow(Register, Register),
    /// `-a`.
    Neg(Register),
    /// An elementary function of `a`.
    Call(Function, Register),
    /// Adds `a` to the residual, as one term of the equation.
    Term(Register),
}

impl Op {
    /// The registers that the instruction reads.
    pub fn operands(self) -> [Option<Register>; 2] {
        match self {
            Self::Input(_) | Self::Const(_) => [None, None],
            Self::Neg(a) | Self::Call(_, a) | Self::Term(a) => [Some(a), None],
            Self::Add(a, b)
            | Self::Sub(a, b)
            | Self::Mul(a, b)
            | Self::Div(a, b)
            | Self::Pow(a, b) => [Some(a), Some(b)],
        }
    }

    /// The result, given the values of [`Self::operands`]. An input's value is passed as `a`.
    pub fn apply(self, a: f64, b: f64) -> f64 {
        canonical(match self {
            Self::Input(_) | Self::Term(_) => a,
            Self::Const(value) => value,
            Self::Add(..) => a + b,
            Self::Sub(..) => a - b,
            Self::Mul(..) => a * b,
            Self::Div(..) => a / b,
            // `pow(NaN, 0)` and `pow(1, NaN)` are 1, which would hide a missing sample.
            Self::Pow(..) if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Pow(..) => libm::pow(a, b),
            Self::Neg(_) => -a,
            Self::Call(function, _) => function.apply(a),
        })
    }

    /// The derivatives of `result` with respect to `a` and `b`.
    pub(super) fn slopes(self, a: f64, b: f64, result: f64) -> [f64; 2] {
        match self {
            Self::Input(_) | Self::Const(_) => [0.0, 0.0],
            Self::Term(_) => [1.0, 0.0],
            Self::Add(..) => [1.0, 1.0],
            Self::Sub(..) => [1.0, -1.0],
            Self::Mul(..) => [b, a],
            Self::Div(..) => [1.0 / b, -result / b],
            Self::Pow(..) => [b * libm::pow(a, b - 1.0), result * libm::log(a)],
            Self::Neg(_) => [-1.0, 0.0],
            Self::Call(function, _) => [function.slope(a, result), 0.0],
        }
    }
}

/// An elementary function, as `libm` computes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs, reason = "the names are the usual ones")]
pub enum Function {
    Abs,
    Sqrt,
    Exp,
    Ln,
    Sin,
    Cos,
    Tan,
    Atan,
    Sinh,
    Cosh,
    Tanh,
}

impl Function {
    /// The function's value at `a`.
    pub fn apply(self, a: f64) -> f64 {
        canonical(match self {
            Self::Abs => a.abs(),
            Self::Sqrt => libm::sqrt(a),
            Self::Exp => libm::exp(a),
            Self::Ln => libm::log(a),
            Self::Sin => libm::sin(a),
            Self::Cos => libm::cos(a),
            Self::Tan => libm::tan(a),
            Self::Atan => libm::atan(a),
            Self::Sinh => libm::sinh(a),
            Self::Cosh => libm::cosh(a),
            Self::Tanh => libm::tanh(a),
        })
    }

    fn slope(self, a: f64, value: f64) -> f64 {
        match self {
            Self::Abs if a == 0.0 => 0.0,
            Self::Abs => value / a,
            Self::Sqrt => 0.5 / value,
            Self::Exp => value,
            Self::Ln => 1.0 / a,
            Self::Sin => libm::cos(a),
            Self::Cos => -libm::sin(a),
            Self::Tan => 1.0 + value * value,
            Self::Atan => 1.0 / (1.0 + a * a),
            Self::Sinh => libm::cosh(a),
            Self::Cosh => libm::sinh(a),
            // 1 - tanh² would cancel.
            Self::Tanh => {
                let sech = 1.0 / libm::cosh(a);
                sech * sech
            }
        }
    }
}
