//! The central and the one-sided formula, each for `N` vectors at once.

use super::Stencil;
use crate::lanes::Lanes;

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
pub(super) use with_shape;

/// The central formula on the window `tap(0)..=tap(2 * reach)`, for `N` vectors at once.
#[inline(always)]
pub(super) fn central<L: Lanes, const N: usize>(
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
pub(super) fn one_sided<L: Lanes, const N: usize>(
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
