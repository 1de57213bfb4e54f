//! Flows of generators, on a point and on a grid.

use core::hint::black_box;

use liegauge_kernel::flow::{Flow, Term};
use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::{Result, resample};

use crate::case::Case;

/// Three random terms in t, x and u. Shifts, boosts, scalings and projective maps are among them.
fn any_terms(case: &mut Case) -> Result<[Term; 3]> {
    let mut term = || {
        let powers = case.choose([
            [0, 0, 0],
            [0, 0, 0],
            [1, 0, 0],
            [0, 1, 0],
            [0, 0, 1],
            [2, 0, 0],
            [1, 1, 0],
            [1, 0, 1],
        ]);
        let (component, coefficient) = (case.pick([0, 1, 1, 2]), case.pick([1.0, -0.3, 0.0]));
        Term::new(component, coefficient, case.given(&powers[..]))
    };
    Ok([term()?, term()?, term()?])
}

pub fn carry(case: &mut Case) -> Result<()> {
    let terms = any_terms(case)?;
    let flow = Flow::new(black_box(2), black_box(1), black_box(&terms))?;
    let (epsilon, point) = (case.pick([1e-4, -0.1, 0.7, 3.0]), case.numbers(3));
    flow.carry(case.isa, epsilon, point, case.room(flow.scratch_len()))?;
    case.put(&*point);
    case.put(&[flow.moves(black_box(1)), flow.reads(black_box(1))][..]);
    Ok(())
}

pub fn resample(case: &mut Case) -> Result<()> {
    let terms = any_terms(case)?;
    let flow = Flow::new(black_box(2), black_box(1), black_box(&terms))?;
    let grid = Grid::new(black_box(&[
        Axis::bounded(case.pick([3, 11]), 0.0, 0.125),
        Axis {
            periodic: case.pick([false, true]),
            ..Axis::bounded(case.pick([12, 21, 67]), -1.0, 0.1)
        },
    ]))?;
    let epsilon = case.pick([1e-4, 0.003, -0.05]);
    let (field, out) = (case.numbers(grid.points()), case.room(grid.points()));
    let scratch = case.room(resample::scratch_len(&flow, &grid));
    resample::transform(
        case.isa,
        &flow,
        epsilon,
        &grid,
        black_box(&[field]),
        out,
        scratch,
    )?;
    case.put(&*out);
    case.put(resample::image_grid(&flow, &grid).lines(1)?.axis.periodic);
    Ok(())
}
