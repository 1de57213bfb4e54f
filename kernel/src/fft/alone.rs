//! A pass over one line alone, with neighbouring butterflies in the lanes.
//!
//! The line holds `[re, im]` pairs. Each lane does the arithmetic of [`passes`](super::passes).

use super::butterfly::butterfly;
use super::complex::Complex;
use super::radix::Pass;
use crate::Isa;
use crate::lanes::{Lanes, MAX_WIDTH, dispatch};

/// The widest vectors, up to `isa`'s, that suit `pass` on a line of `len` values, if any do.
pub(super) fn vectors(isa: Isa, Pass { radix, span }: Pass, len: usize) -> Option<Isa> {
    // The lanes hold neighbours within a block, so their number must divide the span. In the last
    // pass they hold whole blocks, so it must divide the size of a block and the count of them.
    let twos = match (radix, span) {
        (4 | 8, 1) => {
            let of_block = (2 * radix).trailing_zeros();
            of_block.min(len.trailing_zeros().saturating_sub(of_block))
        }
        _ => span.trailing_zeros(),
    };
    Some(isa.at_most(1_usize.checked_shl(twos)?)).filter(|isa| isa.width() > 1)
}

/// Runs `pass` on `line`, with the [`vectors`] that suit it.
pub(super) fn run(
    isa: Isa,
    back: bool,
    Pass { radix, span }: Pass,
    twiddles: &[[f64; 2]],
    line: &mut [f64],
) -> Option<()> {
    dispatch!(isa, |zero| run_on(zero, back, radix, span, twiddles, line))
}

#[inline(always)]
fn run_on<L: Lanes>(
    zero: L,
    back: bool,
    radix: usize,
    span: usize,
    twiddles: &[[f64; 2]],
    line: &mut [f64],
) -> Option<()> {
    macro_rules! unrolled {
        ($($pattern:pat => $function:ident::<$radix:literal>($($argument:expr),*),)*) => {
            match (radix, span) {
                _ if const { L::WIDTH == 1 } => None,
                $($pattern if back => $function::<L, $radix>(zero, true, $($argument),*),
                  $pattern => $function::<L, $radix>(zero, false, $($argument),*),)*
                _ => None,
            }
        };
    }
    unrolled!(
        (4, 1) => across_blocks::<4>(line),
        (8, 1) => across_blocks::<8>(line),
        (3, 2..) => within_blocks::<3>(span, twiddles, line),
        (4, 2..) => within_blocks::<4>(span, twiddles, line),
        (5, 2..) => within_blocks::<5>(span, twiddles, line),
    )
}

/// Two vectors of pairs as complex lanes. Their order is the hardware's, but the first stays first.
#[inline(always)]
fn unpacked<L: Lanes>([low, high]: [L; 2]) -> Complex<L> {
    let [re, im] = low.unpack(high);
    Complex { re, im }
}

/// The twiddle factors of a vector of butterflies, for each point but the first.
#[inline(always)]
fn factors<L: Lanes, const RADIX: usize>(
    zero: L,
    twiddles: &[[f64; 2]],
) -> Option<[Complex<L>; RADIX]> {
    let twiddles = twiddles.get(..L::WIDTH * (RADIX - 1))?;
    let mut factors = [Complex { re: zero, im: zero }; RADIX];
    for q in 1..RADIX {
        let mut pairs = [[0.0; 2]; MAX_WIDTH];
        for lane in 0..L::WIDTH {
            *pairs.get_mut(lane)? = *twiddles.get(lane * (RADIX - 1) + q - 1)?;
        }
        *factors.get_mut(q)? = unpacked(zero.load_many(pairs.as_flattened(), 0)?);
    }
    Some(factors)
}

#[inline(always)]
fn within_blocks<L: Lanes, const RADIX: usize>(
    zero: L,
    back: bool,
    span: usize,
    twiddles: &[[f64; 2]],
    line: &mut [f64],
) -> Option<()> {
    let mut j = 0;
    while j < span {
        let factors = factors::<L, RADIX>(zero, twiddles.get(j * (RADIX - 1)..)?)?;
        // The first butterfly of a block is not multiplied, not even by 1.
        let mut flags = L::Array::default();
        *flags.as_mut().first_mut()? = f64::from(j == 0);
        let is_first = zero.less(zero.load(&flags));
        macro_rules! twiddle {
            ($points:ident) => {
                for q in 1..RADIX {
                    let (point, turned) = ($points[q], $points[q] * factors[q]);
                    $points[q] = Complex {
                        re: L::select(is_first, point.re, turned.re),
                        im: L::select(is_first, point.im, turned.im),
                    };
                }
            };
        }
        let mut start = 2 * j;
        while start < line.len() {
            let mut points = factors;
            for (q, point) in points.iter_mut().enumerate() {
                *point = unpacked(zero.load_many(line, start + 2 * q * span)?).swap_if(back);
            }
            if back {
                twiddle!(points);
            }
            butterfly(&mut points);
            if !back {
                twiddle!(points);
            }
            for (q, point) in points.iter().enumerate() {
                let Complex { re, im } = point.swap_if(back);
                L::store_many(re.unpack(im), line, start + 2 * q * span)?;
            }
            start += 2 * RADIX * span;
        }
        j += L::WIDTH;
    }
    Some(())
}

#[inline(always)]
fn across_blocks<L: Lanes, const RADIX: usize>(
    zero: L,
    back: bool,
    mut line: &mut [f64],
) -> Option<()> {
    while let Some(blocks) = line.split_off_mut(..2 * RADIX * L::WIDTH) {
        let mut parts = [[zero; 2]; RADIX];
        for index in 0..2 * RADIX / L::WIDTH {
            let mut square = zero.square();
            for (block, vector) in square.as_mut().iter_mut().enumerate() {
                *vector = zero.load_at(blocks, 2 * RADIX * block + index * L::WIDTH)?;
            }
            for (i, vector) in L::transpose(square).as_ref().iter().enumerate() {
                *parts.as_flattened_mut().get_mut(index * L::WIDTH + i)? = *vector;
            }
        }
        let mut points = [Complex { re: zero, im: zero }; RADIX];
        for (q, &[re, im]) in parts.iter().enumerate() {
            points[q] = Complex { re, im }.swap_if(back);
        }
        butterfly(&mut points);
        for (q, point) in points.iter().enumerate() {
            let Complex { re, im } = point.swap_if(back);
            parts[q] = [re, im];
        }
        for index in 0..2 * RADIX / L::WIDTH {
            let mut square = zero.square();
            for (i, vector) in square.as_mut().iter_mut().enumerate() {
                *vector = *parts.as_flattened().get(index * L::WIDTH + i)?;
            }
            for (block, vector) in L::transpose(square).as_ref().iter().enumerate() {
                vector.store_at(blocks, 2 * RADIX * block + index * L::WIDTH)?;
            }
        }
    }
    Some(())
}
