//! The two formulas, and the loops that run them. Callers have checked the lengths.

use super::{MAX_TAPS, Place, Stencil};
use crate::lanes::{Lanes, Mask, canonicalize, dispatch};
use crate::{Isa, canonical};

/// Evaluates `body` with the stencil's reach and parity. On vectors they are constants, so that
/// loops over taps unroll; scalar code stays small instead.
macro_rules! with_shape {
    ($lanes:ty, $stencil:expr, |$reach:ident, $odd:ident| $body:expr) => {
        with_shape!($lanes, $stencil, $reach, $odd, $body, 1 2 3 4 5 6)
    };
    ($lanes:ty, $stencil:expr, $reach:ident, $odd:ident, $body:expr, $($constant:literal)*) => {
        match ($stencil.reach, $stencil.odd) {
            ($reach, $odd) if const { <$lanes>::WIDTH == 1 } => $body,
            $(($constant, true) => { let ($reach, $odd) = ($constant, true); $body })*
            $(($constant, false) => { let ($reach, $odd) = ($constant, false); $body })*
            _ => None,
        }
    };
}

/// The central formula on the window `tap(0)..=tap(2 * reach)`.
#[inline(always)]
fn central<L: Lanes>(
    weights: &[f64],
    reach: usize,
    odd: bool,
    tap: impl Fn(usize) -> Option<L>,
) -> Option<L> {
    let centre = tap(reach)?;
    // An odd derivative gives the centre no weight, but is still missing where the centre is.
    let mut sum = centre.splat(*weights.first()?) * centre;
    for k in 1..reach + 1 {
        let (after, before) = (tap(reach + k)?, tap(reach - k)?);
        sum = sum + sum.splat(*weights.get(k)?) * if odd { after - before } else { after + before };
    }
    Some(sum)
}

/// The one-sided formula, `depth` points from an end. `tap` counts from that end.
#[inline(always)]
fn one_sided<L: Lanes>(
    stencil: &Stencil,
    depth: usize,
    last: bool,
    tap: impl Fn(usize) -> Option<L>,
) -> Option<L> {
    let centre = tap(depth)?;
    let mut sum = centre.splat(0.0);
    for (k, &weight) in stencil
        .ends
        .get(depth)?
        .get(..stencil.end_taps)?
        .iter()
        .enumerate()
    {
        sum = sum + sum.splat(weight) * (tap(k)? - centre);
    }
    Some(if last && stencil.odd {
        sum.splat(0.0) - sum
    } else {
        sum
    })
}

/// Fills `output` from the start of each of `rows`.
pub(super) fn combine(
    isa: Isa,
    stencil: &Stencil,
    place: Place,
    rows: &[&[f64]],
    output: &mut [f64],
) {
    let isa = if output.len() < isa.width() {
        Isa::SCALAR
    } else {
        isa
    };
    if dispatch!(isa, |zero| combine_lanes(
        zero, stencil, place, rows, output
    )) == Some(true)
    {
        canonicalize(output);
    }
}

#[inline(always)]
fn combine_lanes<L: Lanes>(
    zero: L,
    stencil: &Stencil,
    place: Place,
    rows: &[&[f64]],
    output: &mut [f64],
) -> Option<bool> {
    match place {
        Place::Central => with_shape!(L, stencil, |reach, odd| {
            let weights = stencil.central;
            let mut window: [&[f64]; MAX_TAPS] = [&[]; _];
            for k in 0..2 * reach + 1 {
                *window.get_mut(k)? = rows.get(k)?.get(..output.len())?;
            }
            fill(
                zero,
                output,
                #[inline(always)]
                |at| {
                    central(
                        &weights,
                        reach,
                        odd,
                        #[inline(always)]
                        |k| zero.load_at(window.get(k)?, at),
                    )
                },
            )
        }),
        Place::End { depth, last } => fill(
            zero,
            output,
            #[inline(always)]
            |at| {
                one_sided(
                    stencil,
                    depth,
                    last,
                    #[inline(always)]
                    |k| {
                        zero.load_at(
                            rows.get(if last { stencil.end_taps - 1 - k } else { k })?,
                            at,
                        )
                    },
                )
            },
        ),
    }
}

/// Stores `value(at)` all along `output`, and tells whether there was a NaN.
#[inline(always)]
fn fill<L: Lanes>(zero: L, output: &mut [f64], value: impl Fn(usize) -> Option<L>) -> Option<bool> {
    let mut nan = zero.nan_mask();
    let mut at = 0;
    let last = output.len().checked_sub(L::WIDTH)?;
    if L::WIDTH > 1 {
        while at + L::WIDTH <= last {
            let (first, second) = (value(at)?, value(at + L::WIDTH)?);
            first.store_at(output, at)?;
            second.store_at(output, at + L::WIDTH)?;
            nan = nan | first.unordered(second);
            at += 2 * L::WIDTH;
        }
    }
    while at < output.len() {
        // The last vector overlaps the one before it.
        let result = value(at.min(last))?;
        result.store_at(output, at.min(last))?;
        nan = nan | result.nan_mask();
        at += L::WIDTH;
    }
    Some(nan.any())
}

/// Writes the first and last `reach` points of each contiguous line.
pub(super) fn line_ends(isa: Isa, stencil: &Stencil, input: &[f64], output: &mut [f64]) {
    dispatch!(isa, |zero| line_ends_unrolled(zero, stencil, input, output));
}

#[inline(always)]
fn line_ends_unrolled<L: Lanes>(
    _: L,
    stencil: &Stencil,
    input: &[f64],
    output: &mut [f64],
) -> Option<()> {
    let len = stencil.len.max(1);
    let lines = input.chunks(len).zip(output.chunks_mut(len));
    if !stencil.periodic {
        for (line, output) in lines {
            for depth in 0..stencil.reach {
                let first = one_sided(stencil, depth, false, |k| line.get(k).copied())?;
                let last = one_sided(stencil, depth, true, |k| line.get(len - 1 - k).copied())?;
                *output.get_mut(depth)? = canonical(first);
                *output.get_mut(len - 1 - depth)? = canonical(last);
            }
        }
        return Some(());
    }
    with_shape!(L, stencil, |reach, odd| {
        for (line, output) in lines {
            let (head, tail) = (line.get(..2 * reach)?, line.get(len - 2 * reach..len)?);
            let around = |at: usize| tail.get(at).or_else(|| head.get(at - 2 * reach)).copied();
            for at in 0..2 * reach {
                let index = if at < reach {
                    len - reach + at
                } else {
                    at - reach
                };
                let value = central(
                    &stencil.central,
                    reach,
                    odd,
                    #[inline(always)]
                    |k| around(at + k),
                )?;
                *output.get_mut(index)? = canonical(value);
            }
        }
        Some(())
    })
}
