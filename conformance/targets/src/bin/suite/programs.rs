//! Compiled equations, at a point, on a grid and on a stream.

use core::hint::black_box;

use liegauge_kernel::grid::Grid;
use liegauge_kernel::monitor::{self, Monitor};
use liegauge_kernel::program::{Function, Input, Loaded, Op, Program, Size, Sum};
use liegauge_kernel::residual::{self, Residual, Slices, Step};
use liegauge_kernel::stencil::Stencil;
use liegauge_kernel::{NAN, Result};

use crate::case::Case;

const FIELDS: usize = 2;
const FUNCTIONS: [Function; 11] = {
    use Function::*;
    [Abs, Sqrt, Exp, Ln, Sin, Cos, Tan, Atan, Sinh, Cosh, Tanh]
};

fn any_input(case: &mut Case) -> Input {
    let [t, x] = case.choose([[0, 0], [1, 0], [2, 0], [0, 1], [0, 2], [0, 3], [1, 1]]);
    let jet = Input::Jet {
        field: case.choose([0, 1]),
        orders: [t, x, 0, 0],
    };
    case.choose([jet, jet, jet, jet, Input::Axis(0), Input::Axis(1)])
}

/// A random equation of three inputs and three terms, by way of its words.
fn any_program(case: &mut Case) -> Result<Loaded<12>> {
    use Op::*;
    let inputs = [any_input(case), any_input(case), any_input(case)];
    let mut ops = [
        Input(0),
        Input(1),
        Input(2),
        Const(case.draw()),
        Neg(0),
        Neg(0),
        Neg(0),
        Term(4),
        Term(5),
        Term(6),
    ];
    for (op, newest) in ops.iter_mut().skip(4).zip(3..6) {
        let (a, b) = (newest - case.choose([0, 1, 2]), case.choose([0, 1, 2, 3]));
        let call = Call(case.choose(FUNCTIONS), a);
        *op = case.choose([
            Add(a, b),
            Sub(a, b),
            Mul(a, b),
            Mul(b, a),
            Div(a, b),
            Pow(a, b),
            Neg(a),
            call,
        ]);
    }
    let mut words = [0; 16];
    let program = Program::new(black_box(&inputs), black_box(&ops))?;
    words
        .iter_mut()
        .zip(program.words())
        .for_each(|(slot, word)| *slot = word);
    let words = case.given(&words[..]);
    black_box(Size::of(words));
    black_box(Loaded::new(words))
}

pub fn function(case: &mut Case) -> Result<()> {
    let (values, exponent) = (case.numbers(16), case.number());
    for &value in &*values {
        for function in black_box(FUNCTIONS) {
            case.put(function.apply(value));
        }
        case.put(black_box(Op::Pow(0, 0)).apply(value.abs(), exponent));
    }
    Ok(())
}

pub fn program(case: &mut Case) -> Result<()> {
    let loaded = any_program(case)?;
    let (program, points) = (loaded.program(), case.choose([1, 3, 8, 37]));
    let columns = [
        case.numbers(points),
        case.numbers(points),
        case.numbers(points),
    ];
    let column = |index: usize| columns.get(index).map_or(&[][..], |column| column);
    let block = case.pick([1, 5, 64]);
    let (out, scratch) = (
        case.room(points),
        case.room(program.size().block_scratch_len(block)),
    );
    for sum in black_box([Sum::Residual, Sum::Magnitude, Sum::Term(1)]) {
        program.evaluate(case.isa, sum, &column, out, scratch)?;
        case.put(&*out);
    }
    Ok(())
}

pub fn gradient(case: &mut Case) -> Result<()> {
    let loaded = any_program(case)?;
    let (program, point, partials) = (loaded.program(), case.numbers(3), case.room(3));
    let value = program.gradient(point, partials, case.room(program.gradient_scratch_len()))?;
    case.put(value);
    case.put(&*partials);
    Ok(())
}

pub fn residual(case: &mut Case) -> Result<()> {
    let (loaded, grid) = (any_program(case)?, case.grid([6, 9])?);
    let residual = Residual::new(loaded.program(), &grid, case.pick([2, 4]))?;
    let (fields, out) = (
        case.numbers(FIELDS * grid.points()),
        case.room(grid.points()),
    );
    let least = residual::scratch_len(loaded.program().size(), grid.lines(0)?.inner);
    let spare = case.choose([0, 8000]);
    let scratch = case.room(least + spare);
    for sum in black_box([Sum::Residual, Sum::Magnitude]) {
        residual.evaluate(case.isa, fields, sum, out, scratch)?;
        case.put(&*out);
    }
    Ok(())
}

pub fn slices(case: &mut Case) -> Result<()> {
    let (input, grid, isa) = (any_input(case), case.grid([6, 9])?, case.isa);
    case.given(&input.orders()[..]);
    let slices = Slices::new(&grid, case.pick([0, 2])..case.pick([3, 6]))?;
    let field = case.numbers(grid.points());
    let (out, spare) = (case.room(slices.points()), case.room(slices.points()));
    let mut differentiate = |step: &Step, input: &[f64], out: &mut [f64]| {
        let stencil = Stencil::new(&grid.lines(step.axis)?.axis, step.order, 2)?;
        step.apply(isa, &stencil, input, out)
    };
    slices.compute(input, field, &mut differentiate, out, spare)?;
    case.put(if input.is_field() {
        slices.of(field)?
    } else {
        out
    });
    Ok(())
}

pub fn monitor(case: &mut Case) -> Result<()> {
    const ROWS: usize = 8;
    let (loaded, row): (_, Grid) = (any_program(case)?, case.grid([1])?);
    let (program, accuracy, fields) = (loaded.program(), case.pick([2, 4]), black_box(FIELDS));
    let memory = case.room(monitor::memory_len(
        program.size(),
        row.points(),
        fields,
        accuracy,
    ));
    let mut monitor = Monitor::new(program, &row, fields, accuracy, memory)?;
    let rows: [_; ROWS] = core::array::from_fn(|_| case.numbers(FIELDS * row.points()));
    for (index, samples) in rows.into_iter().enumerate() {
        if index == ROWS - 2 {
            monitor.restart();
        }
        let reading = monitor.push(case.isa, samples)?;
        case.put(reading.map_or(NAN, |reading| reading.latest));
        case.put(reading.map_or(NAN, |reading| reading.running));
        case.put(reading.map_or(0, |reading| reading.row));
        case.put(reading.map_or(&[][..], |reading| reading.residual));
    }
    Ok(())
}
