//! Grids, stencils, transforms and weak averages.

use core::hint::black_box;

use liegauge_kernel::Result;
use liegauge_kernel::fft::{Fft, RealFft};
use liegauge_kernel::grid::{Axis, Samples};
use liegauge_kernel::spectral::Spectral;
use liegauge_kernel::stencil::{self, Stencil};
use liegauge_kernel::weak::{Layout, Windows};

use crate::case::Case;

/// Powers of two, other smooth lengths, and primes.
const LENS: [usize; 14] = [1, 2, 3, 4, 7, 12, 15, 16, 30, 31, 50, 64, 101, 128];
const ORDERS: [usize; 13] = [1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 1, 2, 7];

/// Draws `inner`, and numbers for whole lines. Their count falls on both sides of a vector's.
fn lines<'a>(case: &mut Case<'a>, len: usize) -> (usize, &'a mut [f64]) {
    let [outer, inner] = case.choose([[1, 1], [2, 1], [4, 1], [5, 1], [2, 3], [1, 4], [1, 9]]);
    (case.given(inner), case.numbers(outer * len * inner))
}

pub fn grid(case: &mut Case) -> Result<()> {
    let grid = case.grid([0, 1, 2, 5, 8, 9])?;
    let (axis, index) = (case.pick([0, 1, 1, 2]), case.pick([0, 3, 1 << 30]));
    let lines = grid.lines(axis)?;
    case.put(&[grid.points(), lines.outer, lines.inner][..]);
    case.put(&[lines.axis.coordinate(index), lines.axis.period()][..]);
    let mut samples = black_box(Samples::<256>::zeros(grid)?);
    case.put(samples.values_mut().len());
    samples.grid().check(samples.values())
}

fn any_stencil(case: &mut Case) -> Result<(Axis, usize, usize, Stencil)> {
    let axis = case.axis([5, 14, 15, 16, 23, 37, 64], None);
    let (order, accuracy) = (case.pick(ORDERS), case.pick([2, 4, 6, 8]));
    Ok((axis, order, accuracy, Stencil::new(&axis, order, accuracy)?))
}

pub fn stencil(case: &mut Case) -> Result<()> {
    let (axis, .., stencil) = any_stencil(case)?;
    let (inner, input) = lines(case, axis.len);
    let output = case.room(input.len());
    stencil.apply(case.isa, input, inner, output)?;
    case.put(&*output);
    Ok(())
}

pub fn stencil_in_parts(case: &mut Case) -> Result<()> {
    let (axis, order, accuracy, stencil) = any_stencil(case)?;
    let inner = case.pick([1, 3, 8]);
    let range = case.pick([0, 1, 4])..axis.len - case.pick([0, 1]);
    let input = case.numbers(axis.len * inner);
    let output = case.room(range.len() * inner);
    stencil.apply_range(case.isa, input, inner, range.clone(), output)?;
    case.put(&*output);

    let mut rows: [&[f64]; stencil::MAX_TAPS] = [&[]; _];
    for (row, tap) in rows.iter_mut().zip(stencil.taps(range.start)) {
        *row = input
            .get(tap * inner..(tap + 1) * inner)
            .unwrap_or_default();
    }
    let (rows, output) = (
        rows.get(..stencil.taps(range.start).len()),
        case.room(inner),
    );
    stencil.combine(
        case.isa,
        range.start,
        black_box(rows.unwrap_or_default()),
        output,
    )?;
    case.put(&*output);
    case.put(
        &[
            stencil.reach(),
            stencil::min_points(order, accuracy, axis.periodic),
        ][..],
    );
    Ok(())
}

pub fn fft(case: &mut Case) -> Result<()> {
    let len = case.pick(LENS);
    let (inner, values) = lines(case, 2 * len);
    let plan = Fft::new(len, case.room(Fft::storage_len(len)))?;
    let (values, scratch) = (values.as_chunks_mut().0, case.room(Fft::scratch_len(len)));
    if case.pick([false, true]) {
        plan.inverse(case.isa, values, inner, scratch)?;
    } else {
        plan.forward(case.isa, values, inner, scratch)?;
    }
    case.put(values.as_flattened());
    Ok(())
}

pub fn real_fft(case: &mut Case) -> Result<()> {
    let (len, count) = (case.pick(LENS), case.pick([1, 2, 5]));
    let rows = case.numbers(count * len);
    let plan = RealFft::new(len, case.room(RealFft::storage_len(len)))?;
    let modes = case.room(2 * count * (len / 2 + 1)).as_chunks_mut().0;
    let scratch = case.room(RealFft::scratch_len(len));
    plan.forward(case.isa, rows, modes, scratch)?;
    case.put(modes.as_flattened());
    plan.inverse(case.isa, modes, rows, scratch)?;
    case.put(&*rows);
    Ok(())
}

/// Applies a derivative, a shift or both in one call.
fn spectral(case: &mut Case, derives: bool, shifts: bool) -> Result<()> {
    let axis = case.axis(LENS, Some(true));
    let plan = Spectral::new(&axis, case.room(Spectral::storage_len(axis.len)))?;
    let scratch = case.room(Spectral::scratch_len(axis.len));
    let table = Spectral::filter_len(axis.len);
    let mut filters = [None, None];
    if derives {
        filters[0] = Some(plan.derivative(case.pick(ORDERS), case.room(table), scratch)?);
    }
    if shifts {
        filters[1] = Some(plan.shift(case.number(), case.room(table), scratch)?);
    }
    let (inner, input) = lines(case, axis.len);
    let (first, second) = (case.room(input.len()), case.room(input.len()));
    let outputs: &mut [_] = match &filters {
        [Some(derivative), Some(shift)] => &mut [derivative.to(first), shift.to(second)],
        [Some(only), None] | [None, Some(only)] => &mut [only.to(first)],
        [None, None] => &mut [],
    };
    plan.apply(case.isa, input, inner, black_box(outputs), scratch)?;
    case.put(&*first);
    if derives && shifts {
        case.put(&*second);
    }
    Ok(())
}

pub fn spectral_derivative(case: &mut Case) -> Result<()> {
    spectral(case, true, false)
}

pub fn spectral_shift(case: &mut Case) -> Result<()> {
    spectral(case, false, true)
}

pub fn spectral_at_once(case: &mut Case) -> Result<()> {
    spectral(case, true, true)
}

pub fn weak(case: &mut Case) -> Result<()> {
    let grid = case.grid([7, 12, 19])?;
    let mut windows = [Windows::new(&Axis::bounded(1, 0.0, 1.0), 1, 1, 0)?; 3];
    for (windows, axis) in windows.iter_mut().zip(grid.axes()) {
        let (half_width, stride) = (case.pick([1, 2, 2, 3]), case.pick([1, 2, 3]));
        *windows = Windows::new(axis, half_width, stride, case.pick([0, 0, 1]))?;
    }
    let layout = Layout::new(windows.get(..grid.axes().len()).unwrap_or_default())?;
    let (samples, out) = (case.numbers(grid.points()), case.room(layout.count()));
    layout.average(case.isa, samples, out, case.room(layout.scratch_len()))?;
    case.put(&*out);

    let reduced = case.room(grid.lines(0)?.axis.len * layout.reduced_len());
    let scratch = case.room(layout.step_scratch_len());
    layout.within_slices(case.isa, samples, reduced, scratch)?;
    layout.across_slices(case.isa, reduced, out, scratch)?;
    case.put(&*out);
    for windows in layout.axes() {
        case.put(
            &[
                windows.count(),
                windows.width(),
                windows.start(black_box(1)),
            ][..],
        );
    }
    Ok(())
}
