//! The in-place complex transform of a smooth length: one with no prime factor above 5.
//!
//! [`Radix::forward`] leaves the modes in digit-reversed order and [`Radix::backward`] takes them
//! in that order, so a filter between the two never has to sort them.

use core::ops::Range;

use super::alone;
use super::butterfly::butterfly;
use super::complex::{Complex, Slot, slots};
use super::turn::clockwise;
use crate::Isa;
use crate::lanes::{Lanes, dispatch};

/// Enough for every length up to `4 * MAX_LEN`.
const MAX_PASSES: usize = 18;
/// Blocks of up to this many vectors stay in the first-level cache through all their passes.
const CACHED: usize = 256;
/// A shorter line alone is quicker as scalar code.
const SHORTEST_ALONE: usize = 16;

pub(crate) const fn is_smooth(mut len: usize) -> bool {
    while len > 1 && len.is_multiple_of(3) {
        len /= 3;
    }
    while len > 1 && len.is_multiple_of(5) {
        len /= 5;
    }
    len == 0 || len.is_power_of_two()
}

/// The first of 8, 10 or 12 times a power of two from `len` on: the quickest lengths to pad to.
pub(crate) const fn padded(len: usize) -> usize {
    let mut unit = 1;
    while 12 * unit < len {
        unit *= 2;
    }
    unit * if len <= 8 * unit {
        8
    } else if len <= 10 * unit {
        10
    } else {
        12
    }
}

/// What the lanes of a transform hold.
#[derive(Clone, Copy)]
pub(crate) struct Vectors {
    /// A work buffer holds one line for each lane of this.
    pub lines: Isa,
    /// Where it holds one line alone, this takes several points at once.
    pub points: Isa,
}

impl Vectors {
    pub const SCALAR: Self = Self {
        lines: Isa::SCALAR,
        points: Isa::SCALAR,
    };

    /// Whether the lanes hold points of one line.
    #[inline(always)]
    pub fn takes_points(self) -> bool {
        self.lines.width() == 1 && self.points.width() > 1
    }
}

/// One pass, which splits each block of `radix * span` points into `radix` blocks of `span`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pass {
    pub radix: usize,
    pub span: usize,
}

/// The passes for one length. Its table holds `len` twiddle factors, those of each pass at
/// `span..radix * span`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Radix {
    pub len: usize,
    passes: [Pass; MAX_PASSES],
    count: usize,
}

impl Radix {
    pub fn new(len: usize) -> Self {
        let mut plan = Self {
            len,
            passes: Default::default(),
            count: 0,
        };
        let mut block = len;
        for pass in &mut plan.passes {
            let (radix, span) = match block {
                ..=1 => break,
                2 | 8 => (block, 1),
                _ if block.is_multiple_of(5) => (5, block / 5),
                _ if block.is_multiple_of(3) => (3, block / 3),
                _ => (4, block / 4),
            };
            *pass = Pass { radix, span };
            plan.count += 1;
            block = span;
        }
        plan
    }

    /// The passes of the forward transform, in order.
    #[inline]
    pub fn passes(&self) -> &[Pass] {
        self.passes.get(..self.count).unwrap_or_default()
    }

    pub fn fill(&self, table: &mut [[f64; 2]]) {
        for &Pass { radix, span } in self.passes() {
            let mut slots = table.iter_mut().skip(span);
            for j in 0..span {
                for (q, slot) in (1..radix).zip(&mut slots) {
                    *slot = clockwise((j * q) as f64, (radix * span) as f64).pair();
                }
            }
        }
    }

    /// Where `forward` leaves modes 0, 1, 2 and so on.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        let (mut digits, mut next) = ([0_u8; MAX_PASSES], 0);
        (0..self.len).map(move |_| {
            let position = next;
            for (digit, pass) in digits.iter_mut().zip(self.passes()) {
                *digit += 1;
                next += pass.span;
                if usize::from(*digit) < pass.radix {
                    break;
                }
                *digit = 0;
                next -= pass.radix * pass.span;
            }
            position
        })
    }

    /// Runs of positions, each of which holds modes `k` and `-k` equally far from its two ends.
    #[inline]
    pub fn mirrored_runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.passes()
            .iter()
            .map(|pass| pass.span..pass.radix * pass.span)
            .chain(core::iter::once(0..1))
    }

    /// Transforms the first `len` complex vectors of `work`.
    pub fn forward(&self, vectors: Vectors, table: &[[f64; 2]], work: &mut [f64]) {
        self.run(vectors, false, table, work);
    }

    /// Undoes `forward`, except for a factor of `len`.
    pub fn backward(&self, vectors: Vectors, table: &[[f64; 2]], work: &mut [f64]) {
        self.run(vectors, true, table, work);
    }

    fn run(
        &self,
        vectors: Vectors,
        back: bool,
        table: &[[f64; 2]],
        work: &mut [f64],
    ) -> Option<()> {
        let isa = vectors.lines;
        let work = work.get_mut(..2 * self.len * isa.width())?;
        let cached = CACHED
            * if vectors.takes_points() {
                vectors.points.width()
            } else {
                1
            };
        let large = self
            .passes()
            .iter()
            .take_while(|pass| pass.radix * pass.span > cached)
            .count();
        let (large, small) = self.passes().split_at_checked(large)?;
        if large.is_empty() {
            return run_passes(vectors, back, small, table, work);
        }
        if !back {
            run_passes(vectors, back, large, table, work);
        }
        for block in work.chunks_mut((2 * large.last()?.span * isa.width()).max(1)) {
            run_passes(vectors, back, small, table, block);
        }
        if back {
            run_passes(vectors, back, large, table, work);
        }
        Some(())
    }
}

#[inline(always)]
fn next_pass<'a>(passes: &mut &'a [Pass], back: bool) -> Option<&'a Pass> {
    if back {
        passes.split_off_last()
    } else {
        passes.split_off_first()
    }
}

#[inline(never)]
fn run_passes(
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
        alone::run(vectors.points, back, pass, twiddles, work)
            .or_else(|| run_passes(Vectors::SCALAR, back, &[pass], table, work))?;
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
