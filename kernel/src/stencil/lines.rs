//! A derivative along contiguous lines. Callers have checked the lengths.

use core::num::NonZero;

use super::formula::{central, one_sided, with_shape};
use super::loops::{self, Rows};
use super::{MAX_TAPS, Place, Stencil};
use crate::lanes::{AHEAD, Lanes, Mask, TUNED, canonicalize, dispatch};
use crate::{Isa, canonical};

/// Lines are taken about this many samples at a time, to mend their ends in cache.
const SLAB: usize = 2048;

pub(super) fn differentiate(
    isa: Isa,
    stencil: &Stencil,
    input: &[f64],
    output: &mut [f64],
) -> Option<()> {
    let (len, reach) = (stencil.len, stencil.reach);
    let sliding = isa.at_most(len / 3);
    let slides = sliding.width() >= reach.max(2);
    let slab = if TUNED {
        len * (SLAB / len.max(1)).max(1)
    } else {
        input.len()
    };
    for (input, output) in pieces(input, output, slab) {
        if slides {
            if dispatch!(sliding, |zero| slide(zero, stencil, input, output))? {
                canonicalize(output);
            }
        } else {
            // The central formula runs straight through all the lines.
            let rows = Rows::Strided {
                values: input,
                first: 0,
                stride: 1,
            };
            let interior = output.get_mut(reach..input.len() - reach)?;
            loops::combine(isa, stencil, Place::Central, rows, interior)?;
        }
        if !stencil.periodic {
            mend_ends(isa, stencil, input, output)?;
        } else if !slides {
            dispatch!(isa, |zero| mend_seams(zero, stencil, input, output))?;
        }
    }
    Some(())
}

/// Matching pieces of up to `size` values. Unlike zipped chunks, this never divides or panics.
#[inline(always)]
pub(super) fn pieces<'a>(
    mut input: &'a [f64],
    mut output: &'a mut [f64],
    size: usize,
) -> impl Iterator<Item = (&'a [f64], &'a mut [f64])> {
    core::iter::from_fn(move || {
        let size = NonZero::new(size.min(input.len()))?.get();
        Some((input.split_off(..size)?, output.split_off_mut(..size)?))
    })
}

/// The central formula all around each line of three vectors or more. Tells if there was a NaN.
///
/// Taps are shifted out of a vector's two neighbours: loads would straddle cache lines, at twice
/// the cost.
#[inline(always)]
fn slide<L: Lanes>(zero: L, stencil: &Stencil, input: &[f64], output: &mut [f64]) -> Option<bool> {
    let (weights, width) = (stencil.central, L::WIDTH);
    with_shape!(L, stencil, |reach, odd| {
        if width < reach.max(2) {
            return None;
        }
        let mut nan = zero.nan_mask();
        macro_rules! result {
            ($before:expr, $centre:expr, $after:expr) => {{
                let (before, centre, after): (L, L, L) = ($before, $centre, $after);
                let [result] = central(
                    &weights,
                    reach,
                    odd,
                    #[inline(always)]
                    |k| {
                        Some([match k.checked_sub(reach) {
                            Some(ahead) => centre.shifted(after, ahead),
                            None => before.shifted(centre, width + k - reach),
                        }])
                    },
                )?;
                result
            }};
        }
        for (line, output) in pieces(input, output, stencil.len) {
            let end = line.len().checked_sub(3 * width)?;
            let third_last = zero.load_at(line, end)?;
            let second_last = zero.load_at(line, end + width)?;
            let last = zero.load_at(line, end + 2 * width)?;
            let ([first, following @ ..], tail) = L::chunks(line) else {
                return None;
            };
            let (mut before, mut centre) = (last, zero.load(first));
            let slots = L::chunks_mut(output).0.get_mut(..following.len())?;
            let ((pairs, odd_one), (slots, slot)) = (following.as_chunks(), slots.as_chunks_mut());
            for at in 0..pairs.len() {
                zero.prefetch(line, 2 * at * width + AHEAD);
                zero.prefetch(line, 2 * at * width + AHEAD + width);
                let ([near, far], [slot, next]) = (pairs.get(at)?, slots.get_mut(at)?);
                let (near, far) = (zero.load(near), zero.load(far));
                let results = [result!(before, centre, near), result!(centre, near, far)];
                results[0].store(slot);
                results[1].store(next);
                nan = nan | L::any_nan(results)?;
                (before, centre) = (near, far);
            }
            let end_result = result!(second_last, last, zero.load(first));
            let mut results = [end_result; 3];
            if let ([after], [slot]) = (odd_one, slot) {
                results[1] = result!(before, centre, zero.load(after));
                results[1].store(slot);
            }
            if !tail.is_empty() {
                results[2] = result!(third_last, second_last, last);
                results[2].store_at(output, end + width)?;
            }
            end_result.store_at(output, end + 2 * width)?;
            nan = nan | L::any_nan(results)?;
        }
        Some(nan.any())
    })
}

/// Writes the first and last `reach` points of each periodic line.
#[inline(always)]
fn mend_seams<L: Lanes>(_: L, stencil: &Stencil, input: &[f64], output: &mut [f64]) -> Option<()> {
    let len = stencil.len;
    with_shape!(L, stencil, |reach, odd| {
        for (line, output) in pieces(input, output, len) {
            let (head, tail) = (line.get(..2 * reach)?, line.get(len - 2 * reach..len)?);
            let around = |at: usize| tail.get(at).or_else(|| head.get(at - 2 * reach)).copied();
            for at in 0..2 * reach {
                let [value] = central(
                    &stencil.central,
                    reach,
                    odd,
                    #[inline(always)]
                    |k| Some([around(at + k)?]),
                )?;
                let index = at.checked_sub(reach).unwrap_or(len - reach + at);
                *output.get_mut(index)? = canonical(value);
            }
        }
        Some(())
    })
}

/// Writes the first and last `reach` points of each bounded line, one line a lane.
#[inline(never)] // Its window stays off the stack of the other steps.
fn mend_ends(isa: Isa, stencil: &Stencil, input: &[f64], output: &mut [f64]) -> Option<()> {
    let isa = isa.at_most(input.len().checked_div(stencil.len)?);
    dispatch!(isa, |zero| mend_ends_on(zero, stencil, input, output))
}

#[inline(always)]
fn mend_ends_on<L: Lanes>(
    zero: L,
    stencil: &Stencil,
    input: &[f64],
    output: &mut [f64],
) -> Option<()> {
    let (len, size) = (stencil.len, L::WIDTH * stencil.len);
    let mut window = [zero; MAX_TAPS];
    let mut next = 0;
    while next < input.len() {
        // The last batch may overlap the one before.
        let start = next.min(input.len().checked_sub(size)?);
        let (lines, output) = (input.get(start..)?, output.get_mut(start..)?);
        for last in [false, true] {
            let index = |depth: usize| if last { len - 1 - depth } else { depth };
            for k in 0..stencil.end_taps {
                *window.get_mut(k)? = zero.load_strided(lines.get(index(k)..)?, len)?;
            }
            for depth in 0..stencil.reach {
                let [value] = one_sided(
                    zero,
                    stencil,
                    depth,
                    last,
                    #[inline(always)]
                    |k| Some([*window.get(k)?]),
                )?;
                (value.canonical()).store_strided(output.get_mut(index(depth)..)?, len)?;
            }
        }
        next += size;
    }
    Some(())
}
