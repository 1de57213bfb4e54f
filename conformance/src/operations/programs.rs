//! Residual programs: at points, on a grid, and on a stream.

use liegauge::kernel::grid::Grid;
use liegauge::kernel::monitor::{Monitor, memory_len};
use liegauge::kernel::program::{Input, Op, Program, Sum};
use liegauge::kernel::residual::{Balance, Residual, scratch_len};
use liegauge::kernel::{Isa, Result};
use liegauge_reference::program as reference;

use super::input::{GRID, Sampled, exactly, kernel_axis, require, size};
use super::{Method, Operation, Reply, Stop, dirty};
use crate::budget::{if_tame, top};
use crate::fields::unhex;
use crate::{Fields, Tolerance, Value};

fn words(input: &Fields) -> Reply<Vec<u64>> {
    let words: Option<_> = input
        .texts("words")
        .iter()
        .map(|word| unhex(word))
        .collect();
    words.ok_or(Stop::Malformed("words"))
}

fn with_program(input: &Fields, work: impl FnOnce(Program) -> Reply) -> Reply {
    let words = words(input)?;
    let (mut inputs, mut ops) = (
        vec![Input::Axis(0); words.len()],
        vec![Op::Term(0); words.len()],
    );
    work(Program::read(&words, &mut inputs, &mut ops)?)
}

fn load(input: &Fields) -> Reply<reference::Program> {
    Ok(reference::Program::load(&words(input)?)?)
}

/// The residual and the magnitude at `points` points.
fn both_sums(
    points: usize,
    mut evaluate: impl FnMut(Sum, &mut [f64]) -> Result<()>,
) -> Reply<[Vec<f64>; 2]> {
    let mut sums = [dirty(points), dirty(points)];
    evaluate(Sum::Residual, &mut sums[0])?;
    evaluate(Sum::Magnitude, &mut sums[1])?;
    Ok(sums)
}

/// The values of the program's inputs at each point. The program must have loaded.
fn points(input: &Fields) -> Reply<Vec<Vec<f64>>> {
    let (count, inputs) = (size(input, "points")?, (words(input)?[1] >> 32) as usize);
    require(count > 0, "points")?;
    let planes = exactly(input, "inputs", inputs * count)?;
    let point = |i| planes.iter().skip(i).step_by(count).copied().collect();
    Ok((0..count).map(point).collect())
}

fn budget(input: &Fields, expected: &Fields, key: &str) -> Option<Tolerance> {
    let size = match key {
        "relative" | "latest" | "running" => 1.0,
        "residual" if expected.get("magnitude").is_some() => top(expected.floats("magnitude")),
        _ => top(expected.floats(key)),
    };
    if_tame(input, 1e-9 * size)
}

pub static PROGRAM: Operation = operation! {
    "program",
    inputs: &["words:S points:i inputs:F"],
    outputs: &["residual:F magnitude:F partials:F"],
    steps: &["terms:F"],
    method: Method::Sensitive,
    ours: |isa, input| with_program(input, |program| at_points(isa, program, input)),
    reference: Some(|input| {
        let (program, points) = (load(input)?, points(input)?);
        let partials = Vec::from_iter(points.iter().flat_map(|point| program.partials(point)));
        let sums = program.sums(points);
        Ok(values![sums.residual, sums.magnitude, partials])
    }),
    intermediate: |input| Ok(values![load(input)?.terms(&points(input)?[0])]),
    budget: budget,
};

fn at_points(isa: Isa, program: Program, input: &Fields) -> Reply {
    let points = points(input)?;
    let plane = |index: usize| &input.floats("inputs")[index * points.len()..][..points.len()];
    let mut scratch = dirty(program.size().block_scratch_len(points.len()));
    let [residual, magnitude] = both_sums(points.len(), |sum, out| {
        program.evaluate(isa, sum, &plane, out, &mut scratch)
    })?;
    let (mut partials, mut scratch) = (Vec::new(), dirty(program.gradient_scratch_len()));
    for point in points {
        let mut gradient = dirty(point.len());
        program.gradient(&point, &mut gradient, &mut scratch)?;
        partials.extend(gradient);
    }
    Ok(values![residual, magnitude, partials])
}

pub static RESIDUAL: Operation = operation! {
    "residual",
    inputs: &["words:S accuracy:i", GRID],
    outputs: &["residual:F magnitude:F relative:f"],
    method: Method::Sensitive,
    ours: |isa, input| with_program(input, |program| on_grid(isa, program, input)),
    reference: Some(|input| {
        let data = Sampled::of(input)?;
        let sums = load(input)?.on_grid(&data.axes, size(input, "accuracy")?, &data.owned_fields())?;
        let relative = sums.relative();
        Ok(values![sums.residual, sums.magnitude, relative])
    }),
    budget: budget,
};

fn on_grid(isa: Isa, program: Program, input: &Fields) -> Reply {
    let data = Sampled::of(input)?;
    let plan = Residual::new(program, &data.grid()?, size(input, "accuracy")?)?;
    let mut scratch = dirty(scratch_len(program.size(), data.points / data.axes[0].len));
    let [residual, magnitude] = both_sums(data.points, |sum, out| {
        plan.evaluate(isa, data.samples, sum, out, &mut scratch)
    })?;
    let mut balance = Balance::new();
    balance.add(isa, &residual, &magnitude);
    Ok(values![residual, magnitude, balance.relative()])
}

pub static MONITOR: Operation = operation! {
    "monitor",
    inputs: &["words:S accuracy:i", GRID],
    outputs: &["rows:I residual:F latest:F running:F"],
    method: Method::Sensitive,
    ours: |isa, input| with_program(input, |program| on_stream(isa, program, input)),
    reference: Some(|input| {
        let data = Sampled::of(input)?;
        Ok(encode(&load(input)?.monitor(&data.axes, size(input, "accuracy")?, &data.owned_fields())?))
    }),
    budget: budget,
};

fn encode(readings: &[reference::Reading]) -> Vec<Value> {
    values![
        Vec::from_iter(readings.iter().map(|reading| reading.row)),
        Vec::from_iter(readings.iter().flat_map(|reading| reading.residual.clone())),
        Vec::from_iter(readings.iter().map(|reading| reading.latest)),
        Vec::from_iter(readings.iter().map(|reading| reading.running)),
    ]
}

fn on_stream(isa: Isa, program: Program, input: &Fields) -> Reply {
    let (data, accuracy) = (Sampled::of(input)?, size(input, "accuracy")?);
    let mut axes = Vec::from_iter(data.axes.iter().map(kernel_axis));
    let rows = std::mem::replace(&mut axes[0].len, 1);
    let (width, fields) = (data.points / rows, data.fields().len());
    let mut memory = dirty(memory_len(program.size(), width, fields, accuracy.min(8)));
    let mut monitor = Monitor::new(program, &Grid::new(&axes)?, fields, accuracy, &mut memory)?;
    let mut readings = Vec::new();
    for row in 0..rows {
        let samples = data
            .fields()
            .flat_map(|field| &field[row * width..][..width]);
        let reading = monitor.push(isa, &Vec::from_iter(samples.copied()))?;
        readings.extend(reading.map(|reading| reference::Reading {
            row: reading.row as usize,
            residual: reading.residual.to_vec(),
            latest: reading.latest,
            running: reading.running,
        }));
    }
    Ok(encode(&readings))
}
