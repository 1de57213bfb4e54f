//! A derivative across the rows of a `[len, inner]` array. Callers have checked the lengths.

use core::ops::Range;

use super::Stencil;
use super::loops::{self, Rows, STACK};
use crate::Isa;

/// Rows this long are worth the set-up of a stack.
const STACKED_ROW: usize = 64;
/// Rows of more than `LONG_ROW` samples are taken `TILE` columns at a time, so that each stays in
/// the first-level cache until its last use.
const LONG_ROW: usize = 8192;
const TILE: usize = 512;

/// Writes the rows in `range`.
#[inline(always)]
pub(super) fn differentiate(
    isa: Isa,
    stencil: &Stencil,
    input: &[f64],
    inner: usize,
    range: Range<usize>,
    mut output: &mut [f64],
) -> Option<()> {
    let (len, reach) = (stencil.len, stencil.reach);
    // A stack saves loads, which bind wide stencils and long rows, and set-ups where many rows wrap.
    let stacks = isa.width() > 1
        && inner >= STACKED_ROW
        && len >= 2 * reach + STACK
        && (reach > 2 || reach == 2 && (inner > TILE || len < 8 * STACK));
    let central = if stencil.periodic {
        0..len
    } else {
        reach..len - reach
    };
    let interior = reach..range.end.min(len - reach);
    let mut index = range.start;
    while !output.is_empty() {
        let stacked = central.end.min(range.end).saturating_sub(index) / STACK * STACK;
        let is_stacked = stacks && central.contains(&index) && stacked > 0;
        // Rows that do not wrap are one run.
        let count = match interior.contains(&index) {
            _ if is_stacked => stacked,
            true => interior.end - index,
            false => 1,
        };
        let part = output.split_off_mut(..count * inner)?;
        if is_stacked {
            in_stacks(isa, stencil, input, inner, index, part)?;
        } else {
            let rows = rows(stencil, input, inner, index, 0)?;
            loops::combine(isa, stencil, stencil.place(index), rows, part)?;
        }
        index += count;
    }
    Some(())
}

/// Fills `output` with whole stacks of rows from `first` on.
fn in_stacks(
    isa: Isa,
    stencil: &Stencil,
    input: &[f64],
    inner: usize,
    first: usize,
    output: &mut [f64],
) -> Option<()> {
    let is_tiled = inner > LONG_ROW && output.len() > STACK * inner;
    let mut start = 0;
    while start < inner {
        let is_last = !is_tiled || inner - start < 2 * TILE;
        let end = if is_last { inner } else { start + TILE };
        let (mut index, mut rest) = (first, &mut *output);
        while !rest.is_empty() {
            let mut next = || rest.split_off_mut(..inner)?.get_mut(start..end);
            let outputs = [next()?, next()?, next()?, next()?];
            loops::combine_stack(
                isa,
                stencil,
                rows(stencil, input, inner, index, start)?,
                outputs,
            )?;
            index += STACK;
        }
        start = end;
    }
    Some(())
}

/// The taps of row `index`, from `column` on.
#[inline(always)]
fn rows<'a>(
    stencil: &Stencil,
    values: &'a [f64],
    inner: usize,
    index: usize,
    column: usize,
) -> Option<Rows<'a>> {
    Some(Rows::Strided {
        values,
        first: stencil.taps(index).next()? * inner + column,
        stride: inner,
    })
}
