//! The loop that runs a formula along rows. Callers have checked the lengths.

use super::formula::{central, one_sided, with_shape};
use super::{MAX_TAPS, Place, Stencil};
use crate::Isa;
use crate::lanes::{CACHE_LINE, Lanes, Mask, TUNED, canonicalize, dispatch, skew};

/// Vectors a step.
const UNROLL: usize = 4;

/// The results that [`combine_stack`] makes from each set of loads.
pub(super) const STACK: usize = 4;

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
        let row = match self {
            Self::Listed(rows) => rows.get(tap)?,
            Self::Strided {
                values,
                first,
                stride,
            } => {
                let start = first + tap * stride;
                values.get(start.checked_sub(values.len()).unwrap_or(start)..)?
            }
        };
        row.get(..len)
    }
}

/// Fills `output` from the start of each of `rows`.
pub(super) fn combine(
    isa: Isa,
    stencil: &Stencil,
    place: Place,
    rows: Rows<'_>,
    output: &mut [f64],
) -> Option<()> {
    let nan = if TUNED && output.len() >= UNROLL * isa.width() {
        dispatch!(isa, |zero| combine_lanes::<_, UNROLL>(
            zero, stencil, place, rows, output
        ))
    } else {
        dispatch!(isa.at_most(output.len()), |zero| combine_lanes::<_, 1>(
            zero, stencil, place, rows, output
        ))
    };
    if nan? {
        canonicalize(output);
    }
    Some(())
}

#[inline(always)]
fn combine_lanes<L: Lanes, const N: usize>(
    zero: L,
    stencil: &Stencil,
    place: Place,
    rows: Rows<'_>,
    output: &mut [f64],
) -> Option<bool> {
    let (len, mut nan) = (output.len(), zero.nan_mask());
    // Runs `formula` on `count` rows, of which number `k` is `rows.get(tap)`.
    macro_rules! fill {
        ($count:expr, |$k:ident| $tap:expr, $formula:ident($($argument:expr),*)) => {{
            let mut window: [&[f64]; MAX_TAPS] = [&[]; _];
            for $k in 0..$count {
                *window.get_mut($k)? = rows.get($tap, len)?;
            }
            let mut steps = Steps::over(window[0], N * L::WIDTH)?;
            loop {
                let at = steps.at;
                let results = $formula::<L, N>(
                    $($argument,)*
                    #[inline(always)]
                    |k| zero.load_many(window.get(k)?, at),
                )?;
                L::store_many(results, output, at)?;
                nan = nan | L::any_nan(results)?;
                if !steps.advance() {
                    break Some(nan.any());
                }
            }
        }};
    }
    let taps = stencil.end_taps;
    match place {
        Place::Central => with_shape!(L, stencil, |reach, odd| {
            fill!(2 * reach + 1, |k| k, central(&stencil.central, reach, odd))
        }),
        Place::End { depth, last } => fill!(
            taps,
            |k| if last { taps - 1 - k } else { k },
            one_sided(zero, stencil, depth, last)
        ),
    }
}

/// The central formula at [`STACK`] consecutive indices, which share most of their `rows`.
pub(super) fn combine_stack(
    isa: Isa,
    stencil: &Stencil,
    rows: Rows<'_>,
    mut outputs: [&mut [f64]; STACK],
) -> Option<()> {
    if dispatch!(isa, |zero| stack_lanes(zero, stencil, rows, &mut outputs))? {
        outputs.into_iter().for_each(canonicalize);
    }
    Some(())
}

#[inline(always)]
fn stack_lanes<L: Lanes>(
    zero: L,
    stencil: &Stencil,
    rows: Rows<'_>,
    [a, b, c, d]: &mut [&mut [f64]; STACK],
) -> Option<bool> {
    let (weights, len, mut nan) = (stencil.central, a.len(), zero.nan_mask());
    let mut outputs = [
        &mut **a,
        b.get_mut(..len)?,
        c.get_mut(..len)?,
        d.get_mut(..len)?,
    ];
    with_shape!(L, stencil, |reach, odd| {
        let mut window: [&[f64]; MAX_TAPS + STACK] = [&[]; _];
        for k in 0..2 * reach + STACK {
            *window.get_mut(k)? = rows.get(k, len)?;
        }
        let mut steps = Steps::over(window[0], L::WIDTH)?;
        loop {
            let at = steps.at;
            let results = central(
                &weights,
                reach,
                odd,
                #[inline(always)]
                |k| {
                    let mut taps = [zero; STACK];
                    for (i, tap) in taps.iter_mut().enumerate() {
                        *tap = zero.load_at(window.get(k + i)?, at)?;
                    }
                    Some(taps)
                },
            )?;
            for (i, result) in results.iter().enumerate() {
                result.store_at(outputs.get_mut(i)?, at)?;
            }
            nan = nan | L::any_nan(results)?;
            if !steps.advance() {
                break Some(nan.any());
            }
        }
    })
}

/// Steps of one size that cover a row. The first and last may overlap their neighbours, so that
/// the others are aligned in that row: there are more loads than stores.
struct Steps {
    at: usize,
    next: usize,
    last: usize,
    size: usize,
}

impl Steps {
    #[inline(always)]
    fn over(row: &[f64], size: usize) -> Option<Self> {
        Some(Self {
            at: 0,
            next: size - skew(row, size.min(CACHE_LINE)),
            last: row.len().checked_sub(size)?,
            size,
        })
    }

    /// Takes a step, unless this one was the last.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        if self.size == 1 {
            self.at += 1;
            return self.at <= self.last;
        }
        if self.at == self.last {
            return false;
        }
        self.at = self.next.min(self.last);
        self.next += self.size;
        true
    }
}
