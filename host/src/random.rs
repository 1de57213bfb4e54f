//! Seeded random numbers that are the same on every machine.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// xoshiro256++ (Blackman and Vigna), seeded through SplitMix64.
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The generator's name, as reports record it.
    pub const NAME: &str = "xoshiro256++";

    /// The sequence of `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of many unrelated sequences of `seed`, so that parallel work does
    /// not depend on the order in which it runs.
    pub fn stream(seed: u64, index: u64) -> Self {
        Self::new(Self::new(seed).0.next_u64() ^ index)
    }

    /// Uniform on `[low, high)`.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        let unit = (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        low + (high - low) * unit
    }

    /// Standard normal, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let (a, b) = (self.uniform(-1.0, 1.0), self.uniform(-1.0, 1.0));
            let radius = a * a + b * b;
            if radius > 0.0 && radius < 1.0 {
                return a * (-2.0 * libm::log(radius) / radius).sqrt();
            }
        }
    }

    /// Uniform on `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normal_has_the_gaussian_moments() {
        let mut random = Random::stream(7, 3);
        let draws: Vec<f64> = (0..100_000).map(|_| random.normal()).collect();
        let moment = |k| draws.iter().map(|&x| libm::pow(x, k)).sum::<f64>() / 1e5;
        assert!(moment(1.0).abs() < 0.02);
        assert!((moment(2.0) - 1.0).abs() < 0.02);
        assert!((moment(4.0) - 3.0).abs() < 0.1);
    }
}
