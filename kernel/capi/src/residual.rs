//! The residual of a compiled equation, on a whole grid or on a stream of rows.

use liegauge_kernel::grid::{self, Grid, MAX_AXES};
use liegauge_kernel::monitor::{self, Monitor};
use liegauge_kernel::program::{self, Input, MAX_OPS, Op, Program, Size};
use liegauge_kernel::residual::{self, Residual};
use liegauge_kernel::{Isa, NAN};

use crate::call::Call;
use crate::derivative::Axis;
use crate::plan::{Planned, Tables, plan_words, words};
use crate::status::{Result, Status, status};

/// Which sum of an equation's terms to compute.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Sum {
    /// The terms: the residual.
    Residual = 0,
    /// Their absolute values: the size that the residual is judged against.
    Magnitude = 1,
}

/// What a monitor knows after a row.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Reading {
    /// The relative residual of the judged row.
    pub latest: f64,
    /// That of all the rows judged since the start or the last restart.
    pub running: f64,
    /// The judged row, from 0. It trails the newest by the reach of the time stencil.
    pub row: u64,
    /// The residual at each of its points, valid until the next push. It is null, and the
    /// figures are NaN, until enough rows have come.
    pub residual: *const f64,
}

struct ResidualPlan {
    residual: Residual<'static>,
    scratch: &'static mut [f64],
}

impl Planned for ResidualPlan {
    const KIND: u8 = 3;
}

impl Planned for Monitor<'static> {
    const KIND: u8 = 4;
}

/// An equation and a grid, as C gives them.
struct Problem<'a> {
    equation: &'a [u64],
    size: Size,
    grid: Grid,
    /// The points that share an index on the first axis.
    row: usize,
}

impl Problem<'_> {
    unsafe fn new(
        call: &mut Call<3>,
        (equation, equation_len): (*const u64, usize),
        (axes, rank): (*const Axis, usize),
    ) -> Result<Self> {
        let (equation, given) =
            unsafe { (call.input(equation, equation_len)?, call.input(axes, rank)?) };
        let mut axes = [grid::Axis::bounded(1, 0.0, 1.0); MAX_AXES];
        for (axis, &given) in axes.iter_mut().zip(given) {
            *axis = given.into();
        }
        let grid = Grid::new(axes.get(..rank).ok_or(Status::Rank)?)?;
        let size = Size::of(equation);
        if size.ops > MAX_OPS {
            return Err(Status::Program);
        }
        Ok(Self {
            equation,
            size,
            grid,
            row: grid.lines(0)?.inner,
        })
    }

    fn words<T>(&self, scratch: usize) -> usize {
        let Size { inputs, ops, .. } = self.size;
        plan_words::<T>(&[words::<Input>(inputs), words::<Op>(ops), scratch])
    }

    fn program(&self, tables: &mut Tables) -> Result<Program<'static>> {
        let inputs = tables.take(self.size.inputs, Input::Axis(0))?;
        let ops = tables.take(self.size.ops, Op::Input(0))?;
        Ok(Program::read(self.equation, inputs, ops)?)
    }
}

/// The fewest words of a plan that liegauge_residual_init makes. A plan with more, up to about
/// 100,000 more, is faster.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_residual_words(
    equation: *const u64,
    equation_len: usize,
    axes: *const Axis,
    rank: usize,
    words: *mut usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::new();
        let problem = Problem::new(&mut call, (equation, equation_len), (axes, rank))?;
        let scratch = residual::scratch_len(problem.size, problem.row);
        call.set(words, problem.words::<ResidualPlan>(scratch))
    })
}

/// Plans the residual of an equation from `liegauge compile --lang c`, on a grid with time
/// first, by stencils of accuracy 2, 4, 6 or 8.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_residual_init(
    plan: *mut u64,
    words: usize,
    equation: *const u64,
    equation_len: usize,
    axes: *const Axis,
    rank: usize,
    accuracy: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::new();
        let problem = Problem::new(&mut call, (equation, equation_len), (axes, rank))?;
        call.make_plan(plan, words, |mut tables| {
            let residual = Residual::new(problem.program(&mut tables)?, &problem.grid, accuracy)?;
            let scratch = tables.rest();
            if scratch.len() < residual::scratch_len(problem.size, problem.row) {
                return Err(Status::ShortPlan);
            }
            Ok(ResidualPlan { residual, scratch })
        })
    })
}

/// Writes a liegauge_sum at every point of the grid. fields holds one whole field after another.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_residual_evaluate(
    plan: *mut u64,
    sum: u32,
    fields: *const f64,
    fields_len: usize,
    output: *mut f64,
    output_len: usize,
) -> Status {
    status(|| unsafe {
        let sums = [program::Sum::Residual, program::Sum::Magnitude];
        let sum = *sums.get(sum as usize).ok_or(Status::Argument)?;
        let mut call = Call::<3>::new();
        let ResidualPlan { residual, scratch } = call.plan_mut(plan)?;
        let fields = call.input(fields, fields_len)?;
        let output = call.output(output, output_len)?;
        Ok(residual.evaluate(Isa::detect(), fields, sum, output, scratch)?)
    })
}

/// The words of a plan that liegauge_monitor_init makes.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_monitor_words(
    equation: *const u64,
    equation_len: usize,
    axes: *const Axis,
    rank: usize,
    fields: usize,
    accuracy: usize,
    words: *mut usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::new();
        let problem = Problem::new(&mut call, (equation, equation_len), (axes, rank))?;
        let memory = monitor::memory_len(problem.size, problem.row, fields, accuracy);
        call.set(words, problem.words::<Monitor>(memory))
    })
}

/// Plans a monitor of an equation on a stream of rows. The first axis is time, with len 1.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_monitor_init(
    plan: *mut u64,
    words: usize,
    equation: *const u64,
    equation_len: usize,
    axes: *const Axis,
    rank: usize,
    fields: usize,
    accuracy: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::new();
        let problem = Problem::new(&mut call, (equation, equation_len), (axes, rank))?;
        call.make_plan(plan, words, |mut tables| {
            let program = problem.program(&mut tables)?;
            Ok(Monitor::new(
                program,
                &problem.grid,
                fields,
                accuracy,
                tables.rest(),
            )?)
        })
    })
}

/// Takes the next row: all samples of the first field, then of the next.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_monitor_push(
    plan: *mut u64,
    samples: *const f64,
    len: usize,
    reading: *mut Reading,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<3>::new();
        let monitor: &mut Monitor = call.plan_mut(plan)?;
        let (samples, reading) = (call.input(samples, len)?, call.result(reading)?);
        let judged = monitor.push(Isa::detect(), samples)?;
        reading.write(Reading {
            latest: judged.map_or(NAN, |judged| judged.latest),
            running: judged.map_or(NAN, |judged| judged.running),
            row: judged.map_or(0, |judged| judged.row),
            residual: judged.map_or(core::ptr::null(), |judged| judged.residual.as_ptr()),
        });
        Ok(())
    })
}

/// Starts the running figure afresh. The rows that have come stay.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_monitor_restart(plan: *mut u64) -> Status {
    status(|| unsafe { Call::<1>::new().plan_mut(plan).map(Monitor::restart) })
}
