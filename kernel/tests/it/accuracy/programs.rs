//! Each instruction of a program, and its derivatives.

use liegauge_kernel::Isa;
use liegauge_kernel::program::{Function, Input, Op, Program, Sum};

use super::wide::{Wide, slope, wide};
use super::{Errors, U};
use crate::numerics::noise;

/// The value of `op` on the registers `point`, and its derivatives in them.
fn run(op: Op, point: [f64; 2]) -> (f64, [f64; 2]) {
    let (inputs, ops) = (
        [0, 1].map(Input::Axis),
        [Op::Input(0), Op::Input(1), op, Op::Term(2)],
    );
    let program = Program::new(&inputs, &ops).unwrap();
    let (mut value, mut partials, mut scratch) = ([0.0], [0.0; 2], [0.0; 64]);
    program
        .evaluate(
            Isa::detect(),
            Sum::Residual,
            &|i| &point[i..=i],
            &mut value,
            &mut scratch,
        )
        .unwrap();
    program
        .gradient(&point, &mut partials, &mut scratch)
        .unwrap();
    (value[0], partials)
}

/// Magnitudes from `low` to `high`, evenly in the logarithm, of either sign.
fn spread(seed: usize, low: f64, high: f64) -> Vec<f64> {
    let (low, high) = (libm::log(low), libm::log(high));
    let sample = |&[x, sign]: &[f64; 2]| libm::exp(low + (high - low) * x.abs()).copysign(sign);
    noise(seed, 4000).as_chunks().0.iter().map(sample).collect()
}

fn exact(function: Function, x: Wide) -> Wide {
    match function {
        Function::Abs => x.abs(),
        Function::Sqrt => x.sqrt(),
        Function::Exp => x.exp(),
        Function::Ln => x.ln(),
        Function::Sin => x.cos_sin()[1],
        Function::Cos => x.cos_sin()[0],
        Function::Tan => x.cos_sin()[1] / x.cos_sin()[0],
        Function::Atan => x.atan(),
        Function::Sinh => (x.exp() - (-x).exp()) / 2.0,
        Function::Cosh => (x.exp() + (-x).exp()) / 2.0,
        Function::Tanh => exact(Function::Sinh, x) / exact(Function::Cosh, x),
    }
}

pub fn functions(errors: &mut Errors) {
    use Function::*;
    let rows: [(_, &[_], _, _); 6] = [
        ("`abs`, `sqrt`", &[Abs, Sqrt], 1e-250, 1e250),
        ("`exp`", &[Exp], 1e-9, 600.0),
        ("`ln`", &[Ln], 1e-250, 1e250),
        ("`sin`, `cos`, `tan`", &[Sin, Cos, Tan], 1e-9, 1e7),
        ("`atan`", &[Atan], 1e-9, 1e9),
        ("`sinh`, `cosh`, `tanh`", &[Sinh, Cosh, Tanh], 1e-9, 600.0),
    ];
    for (row, functions, low, high) in rows {
        for &function in functions {
            let allowed = |x: &f64| *x > 0.0 || !matches!(function, Sqrt | Ln);
            let call = |x| run(Op::Call(function, 0), [x, 0.0]);
            for x in [spread(1, low, high), spread(2, 0.1, 10.0)]
                .concat()
                .into_iter()
                .filter(allowed)
            {
                errors.ulps(row, call(x).0, exact(function, wide(x)));
            }
            for x in spread(3, 0.05, 1.5).into_iter().filter(allowed) {
                let exact = slope(|step| exact(function, wide(x) + step));
                errors.relative("Derivative of an instruction", call(x).1[0], exact, U);
            }
        }
    }
}

pub fn operators(errors: &mut Errors) {
    let exact = |op, a: Wide, b: Wide| match op {
        Op::Add(..) => a + b,
        Op::Sub(..) => a - b,
        Op::Mul(..) => a * b,
        Op::Div(..) => a / b,
        _ => (b * a.ln()).exp(),
    };
    let operators = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Pow].map(|op| op(0, 1));
    for op in operators {
        let row = if op == Op::Pow(0, 1) {
            "`a^b`"
        } else {
            "`+`, `-`, `*`, `/`"
        };
        for (a, b) in spread(4, 1e-9, 1e9)
            .iter()
            .map(|a| a.abs())
            .zip(spread(5, 1e-3, 25.0))
        {
            errors.ulps(row, run(op, [a, b]).0, exact(op, wide(a), wide(b)));
        }
        for (a, b) in spread(6, 1.1, 3.0)
            .iter()
            .map(|a| a.abs())
            .zip(spread(7, 0.1, 3.0))
        {
            let in_a = slope(|step| exact(op, wide(a) + step, wide(b)));
            let in_b = slope(|step| exact(op, wide(a), wide(b) + step));
            for (partial, exact) in run(op, [a, b]).1.into_iter().zip([in_a, in_b]) {
                errors.relative("Derivative of an instruction", partial, exact, U);
            }
        }
    }
}
