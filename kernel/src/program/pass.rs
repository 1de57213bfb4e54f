//! Adds several terms to a block in one pass, with the running sums in the CPU's registers.

use crate::Isa;
use crate::lanes::{Lanes, Mask, canonicalize, dispatch};

/// How a term enters the sum.
#[derive(Clone, Copy)]
pub(super) enum Sign {
    Plus,
    Minus,
    Absolute,
}

/// A factor's value at each point.
#[derive(Clone, Copy)]
pub(super) struct Factor<'a> {
    values: &'a [f64],
    /// Zero for a constant, whose first values are read again and again to spare the cache.
    position_mask: usize,
}

impl<'a> Factor<'a> {
    pub const fn new(values: &'a [f64], is_constant: bool) -> Self {
        let position_mask = if is_constant { 0 } else { usize::MAX };
        Self {
            values,
            position_mask,
        }
    }

    #[inline(always)]
    fn get(self, at: usize, len: usize) -> Option<&'a [f64]> {
        let at = at & self.position_mask;
        self.values.get(at..at + len)
    }
}

/// A sign, and one or two factors.
type Term<'a> = (Sign, Factor<'a>, Option<Factor<'a>>);

pub(super) struct Pass<'a> {
    terms: [Term<'a>; 6],
    count: usize,
    /// Whether the block holds the sum of an earlier pass.
    resumes: bool,
}

impl<'a> Pass<'a> {
    pub const fn new() -> Self {
        Self {
            terms: [(Sign::Plus, Factor::new(&[], false), None); _],
            count: 0,
            resumes: false,
        }
    }

    /// Queues `term`. If the queue is full, it is first added to `out`.
    #[inline]
    pub fn push(&mut self, isa: Isa, term: Term<'a>, out: &mut [f64]) -> Option<()> {
        if self.count == self.terms.len() {
            self.run(isa, out)?;
        }
        *self.terms.get_mut(self.count)? = term;
        self.count += 1;
        Some(())
    }

    /// Adds the queued terms to `out`.
    pub fn run(&mut self, isa: Isa, out: &mut [f64]) -> Option<()> {
        let mut done = 0;
        if isa.width() > 1 {
            done = dispatch!(isa, |zero| {
                let done = self.add::<_, 8>(zero, 0, out)?;
                self.add::<_, 1>(zero, done, out)
            })?;
        }
        self.add::<_, 1>(0.0, done, out)?;
        (self.count, self.resumes) = (0, true);
        Some(())
    }

    /// Works from point `first` on, `N` vectors at a time, and returns the first point left.
    #[inline(always)]
    fn add<L: Lanes, const N: usize>(
        &self,
        zero: L,
        first: usize,
        out: &mut [f64],
    ) -> Option<usize> {
        let (terms, resumes, span) = (self.terms.get(..self.count)?, self.resumes, N * L::WIDTH);
        let (mut at, mut nan) = (first, zero.nan_mask());
        while let Some(out) = out.get_mut(at..at + span) {
            let out = L::chunks_mut(out).0;
            // -0 is the identity of addition for either zero.
            let mut sums = [zero.splat(-0.0); N];
            if resumes {
                for (sum, out) in sums.iter_mut().zip(&*out) {
                    *sum = zero.load(out);
                }
            }
            for &(sign, a, b) in terms {
                let a = L::chunks(a.get(at, span)?).0;
                macro_rules! each {
                    (|$sum:ident, $term:ident| $value:expr) => {
                        if let Some(b) = b {
                            let b = L::chunks(b.get(at, span)?).0;
                            for (($sum, a), b) in sums.iter_mut().zip(a).zip(b) {
                                let $term = zero.load(a) * zero.load(b);
                                *$sum = $value;
                            }
                        } else {
                            for ($sum, a) in sums.iter_mut().zip(a) {
                                let $term = zero.load(a);
                                *$sum = $value;
                            }
                        }
                    };
                }
                match sign {
                    Sign::Plus => each!(|sum, term| *sum + term),
                    Sign::Minus => each!(|sum, term| *sum - term),
                    Sign::Absolute => each!(|sum, term| *sum + term.abs()),
                }
            }
            for (sum, out) in sums.iter().zip(out) {
                sum.store(out);
            }
            for (&a, &b) in sums.iter().zip(sums.iter().rev()).take(N.div_ceil(2)) {
                nan = nan | a.unordered(b);
            }
            at += span;
        }
        if nan.any() {
            canonicalize(out.get_mut(first..at)?);
        }
        Some(at)
    }
}
