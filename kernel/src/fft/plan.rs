//! The complex transform of any length: directly if it is smooth, else by Bluestein's convolution.

use super::batch::Vectors;
use super::complex::{Complex, slots};
use super::radix::{Radix, is_smooth, padded};
use super::turn::clockwise;
use crate::Isa;
use crate::lanes::{Lanes, dispatch};

/// The shape of a transform. Its table holds the twiddle factors and then, for a convolution, the
/// spectrum of the kernel and the chirp.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub len: usize,
    radix: Radix,
}

impl Plan {
    /// The complex vectors that `transform` works in.
    pub const fn work_len(len: usize) -> usize {
        if is_smooth(len) {
            len
        } else {
            padded(2 * len - 1)
        }
    }

    /// The complex numbers in the table.
    pub const fn table_len(len: usize) -> usize {
        if is_smooth(len) {
            len
        } else {
            2 * Self::work_len(len) + len
        }
    }

    pub fn new(len: usize, table: &mut [[f64; 2]]) -> Option<Self> {
        let radix = Radix::new(Self::work_len(len));
        let (twiddles, rest) = table.split_at_mut_checked(radix.len)?;
        radix.fill(twiddles);
        if radix.len > len {
            let (kernel, chirp) = rest.split_at_mut_checked(radix.len)?;
            kernel.fill([0.0; 2]);
            // `j * j` modulo `2 * len`, by differences so that it fits in 32 bits.
            let mut square = 0;
            for (j, slot) in chirp.get_mut(..len)?.iter_mut().enumerate() {
                let value = clockwise(square as f64, (2 * len) as f64);
                *slot = value.pair();
                let tap = value.conj().scale(1.0 / radix.len as f64).pair();
                *kernel.get_mut(j)? = tap;
                *kernel.get_mut(if j == 0 { 0 } else { radix.len - j })? = tap;
                square += 2 * j + 1;
                square = square.checked_sub(2 * len).unwrap_or(square);
            }
            radix.forward(Vectors::SCALAR, twiddles, kernel.as_flattened_mut());
        }
        Some(Self { len, radix })
    }

    /// Transforms the start of `work` into the start of `modes`, in natural order.
    pub fn transform(
        &self,
        vectors: Vectors,
        table: &[[f64; 2]],
        work: &mut [f64],
        modes: &mut [f64],
    ) -> Option<()> {
        let isa = vectors.lines;
        let (twiddles, rest) = table.split_at_checked(self.radix.len)?;
        if self.radix.len == self.len {
            self.radix.forward(vectors, twiddles, work);
            return dispatch!(isa, |zero| self.sort(zero, work, modes));
        }
        let (kernel, chirp) = rest.split_at_checked(self.radix.len)?;
        let (chirp, size) = (chirp.get(..self.len)?, 2 * self.len * isa.width());
        multiply(isa, work, chirp);
        work.get_mut(size..2 * self.radix.len * isa.width())?
            .fill(0.0);
        self.radix.forward(vectors, twiddles, work);
        multiply(isa, work, kernel);
        self.radix.backward(vectors, twiddles, work);
        multiply(isa, work, chirp);
        for (mode, value) in modes.iter_mut().zip(work.get(..size)?) {
            *mode = *value;
        }
        Some(())
    }

    #[inline(always)]
    fn sort<L: Lanes>(&self, _: L, work: &mut [f64], modes: &mut [f64]) -> Option<()> {
        for (mode, position) in slots::<L>(modes).iter_mut().zip(self.radix.positions()) {
            *mode = *slots::<L>(work).get(position)?;
        }
        Some(())
    }
}

fn multiply(isa: Isa, work: &mut [f64], factors: &[[f64; 2]]) {
    #[inline(always)]
    fn run<L: Lanes>(zero: L, work: &mut [f64], factors: &[[f64; 2]]) {
        for (slot, factor) in slots::<L>(work).iter_mut().zip(factors) {
            *slot = (Complex::load(zero, slot) * Complex::splat(zero, factor)).slot();
        }
    }
    dispatch!(isa, |zero| run(zero, work, factors));
}

/// Conjugates the first `len` complex vectors of `work` and multiplies them by `factor`.
pub(crate) fn conjugate(isa: Isa, work: &mut [f64], len: usize, factor: f64) {
    #[inline(always)]
    fn run<L: Lanes>(zero: L, work: &mut [f64], len: usize, factor: f64) {
        for slot in slots::<L>(work).iter_mut().take(len) {
            *slot = Complex::load(zero, slot).conj().scale(factor).slot();
        }
    }
    dispatch!(isa, |zero| run(zero, work, len, factor));
}
