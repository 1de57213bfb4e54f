//! The in-place complex transform of a smooth length: one with no prime factor above 5.
//!
//! [`Radix::forward`] leaves the modes in digit-reversed order and [`Radix::backward`] takes them
//! in that order, so a filter between the two never has to sort them.

use core::ops::Range;

use super::batch::Vectors;
use super::passes::run_passes;
use super::turn::clockwise;

/// Enough for every length up to `4 * MAX_LEN`.
const MAX_PASSES: usize = 18;
/// Blocks of up to this many vectors stay in the first-level cache through all their passes.
const CACHED: usize = 256;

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
