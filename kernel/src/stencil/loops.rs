//! The two formulas, and the loops that run them. Callers have checked the lengths.

use core::num::NonZero;

use super::{MAX_TAPS, Place, Stencil};
use crate::lanes::{CACHE_LINE, Lanes, Mask, TUNED, canonicalize, dispatch, skew};
use crate::{Isa, canonical};

/// Vectors a step.
const UNROLL: usize = if TUNED { 4 } else { 1 };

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

/// The central formula on the window `tap(0)..=tap(2 * reach)`, for `N` vectors at once.
#[inline(always)]
fn central<L: Lanes, const N: usize>(
    weights: &[f64],
    reach: usize,
    odd: bool,
    tap: impl Fn(usize) -> Option<[L; N]>,
) -> Option<[L; N]> {
    let mut sums = tap(reach)?;
    // An odd derivative gives the centre no weight, but is still missing where the centre is.
    for sum in &mut sums {
        *sum = sum.splat(*weights.first()?) * *sum;
    }
    for k in 1..reach + 1 {
        let (weight, after, before) = (*weights.get(k)?, tap(reach + k)?, tap(reach - k)?);
        for i in 0..N {
            let pair = if odd {
                after[i] - before[i]
            } else {
                after[i] + before[i]
            };
            sums[i] = sums[i] + pair.splat(weight) * pair;
        }
    }
    Some(sums)
}

/// The one-sided formula, `depth` points from an end. `tap` counts from that end.
#[inline(always)]
fn one_sided<L: Lanes, const N: usize>(
    zero: L,
    stencil: &Stencil,
    depth: usize,
    last: bool,
    tap: impl Fn(usize) -> Option<[L; N]>,
) -> Option<[L; N]> {
    let (centre, mut sums) = (tap(depth)?, [zero; N]);
    for (k, &weight) in stencil
        .ends
        .get(depth)?
        .get(..stencil.end_taps)?
        .iter()
        .enumerate()
    {
        let sample = tap(k)?;
        for i in 0..N {
            sums[i] = sums[i] + zero.splat(weight) * (sample[i] - centre[i]);
        }
    }
    if last && stencil.odd {
        for sum in &mut sums {
            *sum = zero - *sum;
        }
    }
    Some(sums)
}

/// Where the taps of a window are.
#[derive(Clone, Copy)]
pub(super) enum Rows<'a> {
    Listed(&'a [&'a [f64]]),
    /// Tap `k` starts at `first + k * stride`, wrapping around the end of `values`.
    Strided {
        values: &'a [f64],
        first: usize,
        stride: usize,
    },
}

impl<'a> Rows<'a> {
    #[inline(always)]
    fn get(self, tap: usize, len: usize) -> Option<&'a [f64]> {
        match self {
            Self::Listed(rows) => rows.get(tap)?.get(..len),
            Self::Strided {
                values,
                first,
                stride,
            } => {
                let start = first + tap * stride;
                values
                    .get(start.checked_sub(values.len()).unwrap_or(start)..)?
                    .get(..len)
            }
        }
    }
}

/// Fills `output` from the start of each of `rows`.
pub(super) fn combine(
    isa: Isa,
    stencil: &Stencil,
    place: Place,
    rows: Rows<'_>,
    output: &mut [f64],
) {
    let nan = if output.len() >= UNROLL * isa.width() {
        dispatch!(isa, |zero| combine_lanes::<_, UNROLL>(
            zero, stencil, place, rows, output
        ))
    } else {
        combine_lanes::<_, 1>(0.0, stencil, place, rows, output)
    };
    if nan == Some(true) {
        canonicalize(output);
    }
}

#[inline(always)]
fn combine_lanes<L: Lanes, const N: usize>(
    zero: L,
    stencil: &Stencil,
    place: Place,
    rows: Rows<'_>,
    output: &mut [f64],
) -> Option<bool> {
    match place {
        Place::Central => with_shape!(L, stencil, |reach, odd| {
            let weights = stencil.central;
            let mut window: [&[f64]; MAX_TAPS] = [&[]; _];
            for k in 0..2 * reach + 1 {
                *window.get_mut(k)? = rows.get(k, output.len())?;
            }
            fill::<L, N>(
                zero,
                window.get(reach)?,
                output,
                #[inline(always)]
                |at| {
                    central(
                        &weights,
                        reach,
                        odd,
                        #[inline(always)]
                        |k| vectors(zero, window.get(k)?, at),
                    )
                },
            )
        }),
        Place::End { depth, last } => {
            let mut window: [&[f64]; MAX_TAPS] = [&[]; _];
            for k in 0..stencil.end_taps {
                *window.get_mut(k)? = rows.get(
                    if last { stencil.end_taps - 1 - k } else { k },
                    output.len(),
                )?;
            }
            fill::<L, N>(
                zero,
                window[0],
                output,
                #[inline(always)]
                |at| {
                    one_sided(
                        zero,
                        stencil,
                        depth,
                        last,
                        #[inline(always)]
                        |k| vectors(zero, window.get(k)?, at),
                    )
                },
            )
        }
    }
}

/// The `N` vectors from `row[at]` on.
#[inline(always)]
fn vectors<L: Lanes, const N: usize>(zero: L, row: &[f64], at: usize) -> Option<[L; N]> {
    let (mut vectors, row) = ([zero; N], row.get(at..at + N * L::WIDTH)?);
    for (i, vector) in vectors.iter_mut().enumerate() {
        *vector = zero.load_at(row, i * L::WIDTH)?;
    }
    Some(vectors)
}

/// Stores `results(at)` all along `output`, and tells whether there was a NaN.
///
/// The first and last steps may overlap their neighbours, so that the others are aligned in
/// `source`: there are more loads than stores.
#[inline(always)]
fn fill<L: Lanes, const N: usize>(
    zero: L,
    source: &[f64],
    output: &mut [f64],
    results: impl Fn(usize) -> Option<[L; N]>,
) -> Option<bool> {
    let size = N * L::WIDTH;
    let last = output.len().checked_sub(size)?;
    let mut next = size - skew(source, size.min(CACHE_LINE));
    let (mut at, mut nan) = (0, zero.nan_mask());
    loop {
        let results = results(at)?;
        let slots = output.get_mut(at..at + size)?;
        for (i, result) in results.iter().enumerate() {
            result.store_at(slots, i * L::WIDTH)?;
        }
        for pair in results.chunks(2) {
            nan = nan | pair.first()?.unordered(*pair.last()?);
        }
        if at == last {
            return Some(nan.any());
        }
        at = next.min(last);
        next += size;
    }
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
    let len = stencil.len;
    let lines = pieces(input, output, len);
    if !stencil.periodic {
        for (line, output) in lines {
            for depth in 0..stencil.reach {
                let [first] = one_sided(0.0, stencil, depth, false, |k| Some([*line.get(k)?]))?;
                let [last] = one_sided(0.0, stencil, depth, true, |k| {
                    Some([*line.get(len - 1 - k)?])
                })?;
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
                let [value] = central(
                    &stencil.central,
                    reach,
                    odd,
                    #[inline(always)]
                    |k| Some([around(at + k)?]),
                )?;
                *output.get_mut(index)? = canonical(value);
            }
        }
        Some(())
    })
}
