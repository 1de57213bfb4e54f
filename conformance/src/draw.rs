//! Seeded choices that can be replayed. Every input is a function of a tape of integers, in which
//! smaller means simpler, so shrinking the tape shrinks the input of any operation and keeps it
//! well-formed.

use std::time::{Duration, Instant};

use liegauge::kernel::NAN;
use liegauge::random::Random;

/// Values at which arithmetic changes its behaviour. Each comes with either sign.
pub const EDGES: [f64; 16] = [
    0.0,
    1.0,
    f64::EPSILON,
    1.0 - f64::EPSILON / 2.0,
    1.0 + f64::EPSILON,
    1e-200,
    1e200,
    // The squares of these are the last that do not underflow or overflow.
    1.5e-154,
    1.3e154,
    // Where a norm changes its scale: 2^-120 and 2^480.
    f64::from_bits((1023 - 120) << 52),
    f64::from_bits((1023 + 480) << 52),
    f64::from_bits(1),
    f64::MIN_POSITIVE,
    f64::MAX,
    f64::INFINITY,
    f64::from_bits(0x7ff8_0000_0000_0123),
];

/// Sizes are among this many first choices, and are below `SMALL`.
const LEADING: usize = 24;
const SMALL: usize = 1 << 13;

/// A source of choices, and the record of them.
pub struct Draw {
    /// Without it, choices past the end of the tape are 0.
    random: Option<Random>,
    tape: Vec<usize>,
    position: usize,
}

impl Draw {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self {
            random: Some(Random::stream(seed, stream)),
            ..Self::replay(Vec::new())
        }
    }

    fn replay(tape: Vec<usize>) -> Self {
        Self {
            random: None,
            tape,
            position: 0,
        }
    }

    /// The choices that were made.
    pub fn into_tape(mut self) -> Vec<usize> {
        self.tape.truncate(self.position);
        self.tape
    }

    pub fn below(&mut self, count: usize) -> usize {
        if self.position == self.tape.len() {
            self.tape
                .push(self.random.as_mut().map_or(0, |random| random.below(count)));
        }
        self.position += 1;
        let choice = &mut self.tape[self.position - 1];
        *choice = (count - 1).min(*choice);
        *choice
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// From 1 to `usual`, but now and then to `rare`.
    pub fn size(&mut self, usual: usize, rare: usize) -> usize {
        let most = if self.one_in(64) { rare } else { usual };
        1 + self.below(most)
    }

    pub fn list<T>(&mut self, len: usize, mut entry: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..len).map(|_| entry(self)).collect()
    }

    /// Uniform on (-1, 1). A choice's low bits are the leading digits, so a small one is a short number.
    pub fn uniform(&mut self) -> f64 {
        let [high, low] = [(); 2].map(|()| (self.below(1 << 31) as u32).reverse_bits());
        let magnitude =
            (f64::from(high << 1) + f64::from(low) / f64::from(1 << 29)) / 4_294_967_296.0;
        if high >> 31 == 1 {
            -magnitude
        } else {
            magnitude
        }
    }

    pub fn uniforms(&mut self, len: usize) -> Vec<f64> {
        self.list(len, Self::uniform)
    }

    /// A small whole number.
    pub fn whole(&mut self) -> f64 {
        self.pick(&[0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -0.0])
    }

    pub fn edge(&mut self) -> f64 {
        let edge = self.pick(&EDGES);
        if self.one_in(2) { -edge } else { edge }
    }

    /// A power of two, with an exponent of at most `reach` either way.
    pub fn scale(&mut self, reach: usize) -> f64 {
        let exponent = self.below(reach + 1) as i32;
        libm::scalbn(1.0, if self.one_in(2) { -exponent } else { exponent })
    }

    /// Samples of one texture: whole, ordinary, scaled, gapped, spiked, wide or all edges.
    pub fn samples(&mut self, len: usize) -> Vec<f64> {
        match self.below(12) {
            0 | 1 => self.list(len, Self::whole),
            2..=6 => self.uniforms(len),
            7 => {
                let scale = self.scale(1023);
                self.list(len, |draw| draw.uniform() * scale)
            }
            texture @ (8 | 9) => {
                let mut samples = self.uniforms(len);
                let odd = if texture == 8 { NAN } else { self.edge() };
                if let Some(sample) = samples.get_mut(self.below(len.max(1))) {
                    *sample = odd;
                }
                samples
            }
            10 => self.list(len, |draw| draw.uniform() * draw.scale(1023)),
            _ => self.list(len, Self::edge),
        }
    }

    /// The step of an axis: of moderate size, and now and then negative.
    pub fn step(&mut self) -> f64 {
        let size = (1.0 + self.uniform().abs()) * self.scale(4);
        if self.one_in(6) { -size } else { size }
    }
}

/// Searches for a simpler tape than `best` that `fails`, for at most `time`, and gives the failure
/// of the simplest. `fails` replays a tape and gives its failure, if any.
pub fn shrink<T>(
    mut best: Vec<usize>,
    mut failure: T,
    time: Duration,
    mut fails: impl FnMut(&mut Draw) -> Option<T>,
) -> T {
    let began = Instant::now();
    let mut attempt = |best: &mut Vec<usize>, tape: Vec<usize>| {
        let mut draw = Draw::replay(tape);
        let found = fails(&mut draw);
        let made = draw.into_tape();
        let found = found.filter(|_| (made.len(), &made) < (best.len(), best));
        found
            .map(|found| (failure, *best) = (found, made))
            .is_some()
    };
    loop {
        let before = best.clone();
        // Sizes are chosen first, so lowering from the front drops the most at once.
        let mut i = 0;
        while let Some(&choice) = best.get(i).filter(|_| began.elapsed() < time) {
            let short = [0, 1, 2, 3, choice & 0xf, choice & 0xff, choice & 0xffff];
            let smaller = [choice / 2, choice.saturating_sub(1)]
                .into_iter()
                .filter(|_| choice < SMALL);
            let lowered = short
                .into_iter()
                .chain(smaller)
                .filter(|&lower| lower < choice)
                .any(|lower| {
                    let mut tape = best.clone();
                    tape[i] = lower;
                    began.elapsed() < time && attempt(&mut best, tape)
                });
            i += usize::from(!lowered);
        }
        // Dropping choices moves later values to the front, where a smaller size can reach them.
        for span in [8, 2, 1] {
            let mut start = 0;
            while start + span <= best.len() && began.elapsed() < time {
                let tape = [&best[..start], &best[start + span..]].concat();
                start += if attempt(&mut best, tape) { 0 } else { span };
            }
        }
        // A size and one entry of its list can go only together.
        for (size, span) in (0..LEADING).flat_map(|size| [1, 2, 4].map(|span| (size, span))) {
            let mut start = size + 1;
            while start + span <= best.len()
                && (1..SMALL).contains(&best[size])
                && began.elapsed() < time
            {
                let mut tape = [&best[..start], &best[start + span..]].concat();
                tape[size] -= 1;
                start += usize::from(!attempt(&mut best, tape));
            }
        }
        if best == before {
            return failure;
        }
    }
}
