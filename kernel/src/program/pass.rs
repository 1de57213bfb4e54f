//! Adds several terms to a block in one pass, with the running sums in the CPU's registers.

use crate::Isa;
use crate::lanes::{AHEAD, CACHE_LINE, Lanes, Mask, canonicalize, dispatch};

/// How a term enters the sum.
#[derive(Clone, Copy)]
pub(super) enum Sign {
    Plus,
    Minus,
    Absolute,
}

/// What a term's first factor is multiplied by.
#[derive(Clone, Copy)]
pub(super) enum Cofactor<'a> {
    One,
    Constant(f64),
    Values(&'a [f64]),
}

type Term<'a> = (Sign, &'a [f64], Cofactor<'a>);

pub(super) struct Pass<'a> {
    terms: [Term<'a>; 6],
    count: usize,
    /// Whether the block holds the sum of an earlier pass.
    resumes: bool,
}

impl<'a> Pass<'a> {
    pub const fn new() -> Self {
        Self {
            terms: [(Sign::Plus, &[], Cofactor::One); _],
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
        macro_rules! each {
            ($vectors:ident[$i:ident] = $value:expr) => {
                for $i in 0..N {
                    $vectors[$i] = $value;
                }
            };
        }
        while let Some(out) = out.get_mut(at..at + span) {
            // -0 is the identity of addition for either zero.
            let mut sums = match resumes {
                true => zero.load_many(out, 0)?,
                false => [zero.splat(-0.0); N],
            };
            for &(sign, factor, cofactor) in terms {
                let mut term: [L; N] = zero.load_many(factor, at)?;
                match cofactor {
                    Cofactor::One => {}
                    Cofactor::Constant(value) => each!(term[i] = term[i] * zero.splat(value)),
                    Cofactor::Values(values) => {
                        let values: [L; N] = zero.load_many(values, at)?;
                        each!(term[i] = term[i] * values[i]);
                    }
                }
                match sign {
                    Sign::Plus => each!(sums[i] = sums[i] + term[i]),
                    Sign::Minus => each!(sums[i] = sums[i] - term[i]),
                    Sign::Absolute => each!(sums[i] = sums[i] + term[i].abs()),
                }
            }
            for line in 0..span / CACHE_LINE {
                zero.prefetch(out, line * CACHE_LINE + AHEAD);
            }
            L::store_many(sums, out, 0)?;
            nan = nan | L::any_nan(sums)?;
            at += span;
        }
        if nan.any() {
            canonicalize(out.get_mut(first..at)?);
        }
        Some(at)
    }
}
