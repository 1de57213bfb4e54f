//! The loops of a transform's passes, one line a lane.

use super::alone;
use super::batch::Vectors;
use super::butterfly::butterfly;
use super::complex::{Complex, Slot, slots};
use super::radix::Pass;
use crate::lanes::{Lanes, dispatch};

/// A shorter line alone is quicker as scalar code.
const SHORTEST_ALONE: usize = 16;

#[inline(always)]
fn next_pass<'a>(passes: &mut &'a [Pass], back: bool) -> Option<&'a Pass> {
    if back {
        passes.split_off_last()
    } else {
        passes.split_off_first()
    }
}

/// Runs `passes` on `work`, from the last to the first if `back`.
#[inline(never)]
pub(super) fn run_passes(
    vectors: Vectors,
    back: bool,
    mut passes: &[Pass],
    table: &[[f64; 2]],
    work: &mut [f64],
) -> Option<()> {
    if !vectors.takes_points() || work.len() < 2 * SHORTEST_ALONE {
        return dispatch!(vectors.lines, |zero| run_passes_on(
            zero, back, passes, table, work
        ));
    }
    while let Some(&pass) = next_pass(&mut passes, back) {
        let twiddles = table.get(pass.span..pass.radix * pass.span)?;
        match alone::vectors(vectors.points, pass, work.len()) {
            Some(isa) => alone::run(isa, back, pass, twiddles, work),
            None => run_passes(Vectors::SCALAR, back, &[pass], table, work),
        }?;
    }
    Some(())
}

#[inline(always)]
fn run_passes_on<L: Lanes>(
    zero: L,
    back: bool,
    mut passes: &[Pass],
    table: &[[f64; 2]],
    work: &mut [f64],
) -> Option<()> {
    let work = slots::<L>(work);
    while let Some(&Pass { radix, span }) = next_pass(&mut passes, back) {
        let twiddles = table.get(span..radix * span)?;
        macro_rules! unrolled {
            ($($radix:literal $span:pat => $known_span:expr,)*) => {
                match (radix, span) {
                    $(($radix, $span) if back => pass(zero, true, $radix, $known_span, twiddles, work),
                      ($radix, $span) => pass(zero, false, $radix, $known_span, twiddles, work),)*
                    _ => None,
                }
            };
        }
        if const { !L::TUNED } {
            // One loop for every radix and direction keeps firmware small.
            pass(zero, back, radix, span, twiddles, work)?;
        } else {
            unrolled!(2 1 => 1, 4 1 => 1, 8 1 => 1, 3 _ => span, 4 _ => span, 5 _ => span,)?;
        }
    }
    Some(())
}

#[inline(always)]
fn pass<L: Lanes>(
    zero: L,
    back: bool,
    radix: usize,
    span: usize,
    twiddles: &[[f64; 2]],
    mut work: &mut [Slot<L>],
) -> Option<()> {
    while !work.is_empty() {
        let mut parts: [&mut [Slot<L>]; 8] = Default::default();
        for part in parts.get_mut(..radix)? {
            *part = work.split_off_mut(..span)?;
        }
        let mut twiddles = twiddles;
        for j in 0..span {
            let twiddles = twiddles.split_off(..radix - 1)?;
            let mut points = [Complex { re: zero, im: zero }; 8];
            let points = points.get_mut(..radix)?;
            for (q, point) in points.iter_mut().enumerate() {
                *point = Complex::load(zero, parts.get(q)?.get(j)?).swap_if(back);
            }
            if back && j > 0 {
                twiddle(zero, points, twiddles);
            }
            butterfly(points);
            if !back && j > 0 {
                twiddle(zero, points, twiddles);
            }
            for (q, point) in points.iter().enumerate() {
                *parts.get_mut(q)?.get_mut(j)? = point.swap_if(back).slot();
            }
        }
    }
    Some(())
}

#[inline(always)]
fn twiddle<L: Lanes>(zero: L, points: &mut [Complex<L>], twiddles: &[[f64; 2]]) {
    for (q, twiddle) in twiddles.iter().enumerate() {
        if let Some(point) = points.get_mut(q + 1) {
            *point = *point * Complex::splat(zero, twiddle);
        }
    }
}
