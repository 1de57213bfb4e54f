//! What a run of the decoder came to, in constant memory.

use std::ops::Range;

use super::Results;
use crate::kernel::decode::{Counters, Decoded};
use crate::kernel::policy::StrictDecodePolicy;

/// Counts and a histogram of any number of tuples.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// The policy that was applied.
    pub policy: StrictDecodePolicy,
    /// Tuples by state and by cause.
    pub counters: Counters,
    /// The first [`Self::FIRST`] results.
    pub first: Vec<Decoded<Vec<f64>>>,
    /// Scores, by the exponent field of their f64.
    octaves: Vec<u64>,
}

impl Summary {
    /// How many results are kept whole.
    pub const FIRST: usize = 10;

    /// The summary of no tuples.
    pub fn new(policy: StrictDecodePolicy) -> Self {
        Self {
            policy,
            counters: Counters::new(),
            first: Vec::new(),
            octaves: vec![0; 1024],
        }
    }

    /// Counts more results.
    pub fn add(&mut self, results: &Results) {
        self.first
            .extend(results.iter().take(Self::FIRST - self.first.len()));
        for (&outcome, score) in results.outcomes().iter().zip(results.scores().data()) {
            self.counters.record(outcome);
            // A NaN has no bin.
            if let Some(count) = self.octaves.get_mut((score.to_bits() >> 52) as usize) {
                *count += 1;
            }
        }
    }

    /// The scores' histogram: each octave that is not empty, from low to high,
    /// with its count. Zero and subnormal scores share the bin that starts at 0,
    /// and a score of 1 is in `1..2`.
    pub fn histogram(&self) -> impl Iterator<Item = (Range<f64>, u64)> {
        let edge = |exponent: u64| f64::from_bits(exponent << 52);
        let bins = (0..).zip(&self.octaves).filter(|&(_, &count)| count > 0);
        bins.map(move |(exponent, &count)| (edge(exponent)..edge(exponent + 1), count))
    }
}
