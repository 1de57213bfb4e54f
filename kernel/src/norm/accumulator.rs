//! The partial sums of a norm, and the scale that keeps them in range.

use super::{Norm, RELATIVE_FLOOR};
use crate::lanes::{Lanes, Mask, TUNED, dispatch};
use crate::{Error, Isa, Result, canonical};

/// Sample `i` goes to partial sum `i % SUMS`.
const SUMS: usize = 16;
/// Groups of `SUMS` samples that are summed before looking for a NaN or an overflow.
const BLOCK: usize = 512;
/// A scaled sample this large makes the scale step down. Sums of smaller squares stay finite.
const LIMIT: f64 = power_of_two(480);
const UP: f64 = power_of_two(600);
const DOWN: f64 = power_of_two(-600);

type Group = [f64; SUMS];

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// A norm of samples that arrive in pieces, which skips the missing ones.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Accumulator {
    norm: Norm,
    sums: Group,
    /// Samples are multiplied by this. For squares it starts at `UP` and may step down twice.
    scale: f64,
    seen: u64,
    missing: u64,
}

impl Accumulator {
    /// No samples yet.
    pub const fn new(norm: Norm) -> Self {
        let scale = if matches!(norm, Norm::L2 | Norm::Rms) {
            UP
        } else {
            1.0
        };
        Self {
            norm,
            sums: [0.0; SUMS],
            scale,
            seen: 0,
            missing: 0,
        }
    }

    /// Takes in the next samples.
    pub fn add(&mut self, isa: Isa, values: &[f64]) {
        self.add_all::<false>(isa, values, values);
    }

    /// Takes in `values[i] - others[i]`, which is missing if either is.
    pub fn add_difference(&mut self, isa: Isa, values: &[f64], others: &[f64]) -> Result<()> {
        if values.len() != others.len() {
            return Err(Error::Length);
        }
        self.add_all::<true>(isa, values, others);
        Ok(())
    }

    /// How many samples were present.
    pub const fn count(&self) -> u64 {
        self.seen.wrapping_sub(self.missing)
    }

    /// How many samples were missing.
    pub const fn missing(&self) -> u64 {
        self.missing
    }

    /// The norm of the samples that were present. With none it is 0, or NaN for [`Norm::Rms`].
    pub fn value(&self) -> f64 {
        canonical(self.scaled_value() / self.scale)
    }

    /// `self.value() / (reference.value() + 1e-12)`, also where an L2 norm alone would overflow.
    pub fn relative_to(&self, reference: &Self) -> f64 {
        let (above, below) = (self.value(), reference.value() + RELATIVE_FLOOR);
        if above.is_infinite() || below.is_infinite() {
            let reduced = |total: &Self| total.scaled_value() * (DOWN / total.scale);
            return canonical(reduced(self) / (reduced(reference) + RELATIVE_FLOOR * DOWN));
        }
        canonical(above / below)
    }

    fn scaled_value(&self) -> f64 {
        let mut sums = self.sums;
        for half in [8, 4, 2, 1] {
            for i in 0..half {
                let (low, high) = (sums[i % SUMS], sums[(i + half) % SUMS]);
                sums[i % SUMS] = if self.norm == Norm::Max {
                    low.larger(high)
                } else {
                    low + high
                };
            }
        }
        match self.norm {
            Norm::L1 | Norm::Max => sums[0],
            Norm::L2 => libm::sqrt(sums[0]),
            Norm::Rms => libm::sqrt(sums[0] / self.count() as f64),
        }
    }

    /// Steps the scale down until `sample` fits.
    fn make_room(&mut self, sample: f64) {
        while self.may_step_down() && (sample * self.scale).abs() >= LIMIT {
            self.scale *= DOWN;
            for sum in &mut self.sums {
                *sum = *sum * DOWN * DOWN;
            }
        }
    }

    /// The definition of the sums. The other paths are shortcuts to the same bits.
    fn add_one(&mut self, sample: f64) {
        let slot = self.seen as usize % SUMS;
        self.seen = self.seen.wrapping_add(1);
        if sample.is_nan() {
            self.missing = self.missing.wrapping_add(1);
            return;
        }
        self.sums[slot] = self.norm.include(self.sums[slot], sample * self.scale);
    }

    fn may_step_down(&self) -> bool {
        self.norm.squares() && self.scale > DOWN
    }

    fn add_all<const SUBTRACT: bool>(&mut self, isa: Isa, values: &[f64], others: &[f64]) {
        let mut at = 0;
        while let (Some(values @ [value, ..]), Some(others @ [other, ..])) =
            (values.get(at..), others.get(at..))
        {
            let sample = if SUBTRACT { value - other } else { *value };
            self.make_room(sample);
            if TUNED && self.seen.is_multiple_of(SUMS as u64) && values.len() >= SUMS {
                let groups = [values.as_chunks().0, others.as_chunks().0];
                let done =
                    SUMS * dispatch!(isa, |zero| self.add_groups::<_, SUBTRACT>(zero, groups));
                self.seen = self.seen.wrapping_add(done as u64);
                at += done;
                if done > 0 {
                    continue;
                }
            }
            self.add_one(sample);
            at += 1;
        }
    }

    /// Takes in groups up to the first that would change the scale, and returns how many.
    #[inline(always)]
    fn add_groups<L: Lanes, const SUBTRACT: bool>(
        &mut self,
        zero: L,
        [values, others]: [&[Group]; 2],
    ) -> usize {
        let mut done = 0;
        for (values, others) in values.chunks(BLOCK).zip(others.chunks(BLOCK)) {
            let block = [values, others];
            let ordinary = self.scale == 1.0
                && match self.norm {
                    Norm::L1 => self.add_ordinary::<L, SUBTRACT>(zero, Norm::L1, block),
                    Norm::Max => self.add_ordinary::<L, SUBTRACT>(zero, Norm::Max, block),
                    _ => self.add_ordinary::<L, SUBTRACT>(zero, Norm::L2, block),
                };
            if ordinary {
                done += values.len();
                continue;
            }
            for (values, others) in values.iter().zip(others) {
                if !self.add_masked(zero, &samples::<L, SUBTRACT>(zero, values, others)) {
                    return done;
                }
                done += 1;
            }
        }
        done
    }

    /// Takes in a block at scale 1, unless it turns out to hold a NaN or a very large sample.
    #[inline(always)]
    fn add_ordinary<L: Lanes, const SUBTRACT: bool>(
        &mut self,
        zero: L,
        norm: Norm,
        [values, others]: [&[Group]; 2],
    ) -> bool {
        let mut sums = samples::<L, false>(zero, &self.sums, &self.sums);
        let mut odd = zero.nan_mask();
        for (values, others) in values.iter().zip(others) {
            let samples = samples::<L, SUBTRACT>(zero, values, others);
            for pair in 0..SUMS / L::WIDTH / 2 {
                let i = 2 * pair;
                sums[i] = norm.include(sums[i], samples[i]);
                sums[i + 1] = norm.include(sums[i + 1], samples[i + 1]);
                if norm == Norm::Max {
                    odd = odd | samples[i].unordered(samples[i + 1]);
                }
            }
        }
        for sum in sums.iter().take(SUMS / L::WIDTH) {
            odd = odd | !sum.less(zero.splat(LIMIT * LIMIT));
        }
        if !odd.any() {
            for (i, stored) in L::chunks_mut(&mut self.sums).0.iter_mut().enumerate() {
                sums[i].store(stored);
            }
        }
        !odd.any()
    }

    /// Takes in one group, unless it would change the scale.
    #[inline(always)]
    fn add_masked<L: Lanes>(&mut self, zero: L, samples: &[L; SUMS]) -> bool {
        let scale = zero.splat(self.scale);
        let mut large = zero.nan_mask();
        for &sample in samples.iter().take(SUMS / L::WIDTH) {
            large = large | zero.splat(LIMIT).less_eq((sample * scale).abs());
        }
        if large.any() && self.may_step_down() {
            return false;
        }
        for (i, sum) in L::chunks_mut(&mut self.sums).0.iter_mut().enumerate() {
            let sample = samples[i];
            let missing = sample.nan_mask();
            self.missing = self
                .missing
                .wrapping_add(missing.bits().count_ones().into());
            self.norm
                .include(zero.load(sum), L::select(missing, zero, sample * scale))
                .store(sum);
        }
        true
    }
}

/// A group's samples, in the first `SUMS / WIDTH` vectors.
#[inline(always)]
fn samples<L: Lanes, const SUBTRACT: bool>(zero: L, values: &Group, others: &Group) -> [L; SUMS] {
    let mut samples = [zero; SUMS];
    for (i, sample) in samples.iter_mut().enumerate().take(SUMS / L::WIDTH) {
        let vector = |group: &Group| L::chunks(group).0.get(i).copied().unwrap_or_default();
        *sample = zero.load(&vector(values));
        if SUBTRACT {
            *sample = *sample - zero.load(&vector(others));
        }
    }
    samples
}
