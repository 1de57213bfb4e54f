//! One line of the transcript: it draws the inputs, lends the memory and prints both sides.
//!
//! All that it hands out passes through `black_box`. The optimiser must then allow for any value
//! and any length, so the no-panic build speaks for every input and not only for these.

use core::hint::black_box;

use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::{Isa, Result};
use liegauge_targets::numbers::Style;
use liegauge_targets::{exit, print};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// What unwritten memory holds.
const UNWRITTEN: f64 = f64::from_bits(0x7ff8_dead_dead_dead);

pub struct Case<'a> {
    pub isa: Isa,
    style: Style,
    random: SplitMix64,
    memory: &'a mut [f64],
    in_outputs: bool,
    text: [u8; 4096],
    text_len: usize,
}

impl<'a> Case<'a> {
    pub fn new(name: &str, index: u64, isa: Isa, memory: &'a mut [f64]) -> Self {
        let seed = name
            .bytes()
            .fold(index, |seed, byte| seed.rotate_left(7) ^ u64::from(byte));
        let mut case = Self {
            isa,
            style: Style::ALL[index as usize % Style::ALL.len()],
            random: SplitMix64::seed_from_u64(seed),
            memory,
            in_outputs: false,
            text: [0; _],
            text_len: 0,
        };
        case.write(name.as_bytes());
        case.word(index);
        case.write(b" in");
        case
    }

    pub fn finish(mut self, result: Result<()>) {
        self.put(result.err().map_or(0, |error| error.code()));
        self.write(b"\n");
        self.flush();
    }

    /// One of `choices`, unrecorded.
    pub fn choose<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        black_box(choices[self.random.next_u32() as usize % N])
    }

    /// Records an input.
    pub fn given<T: Words>(&mut self, value: T) -> T {
        value.words(self);
        black_box(value)
    }

    /// One of `choices`.
    pub fn pick<T: Copy + Words, const N: usize>(&mut self, choices: [T; N]) -> T {
        let choice = self.choose(choices);
        self.given(choice)
    }

    /// A number in this case's style, unrecorded.
    pub fn draw(&mut self) -> f64 {
        black_box(self.style.number(self.random.next_u64()))
    }

    pub fn number(&mut self) -> f64 {
        let number = self.draw();
        self.given(number)
    }

    pub fn numbers(&mut self, len: usize) -> &'a mut [f64] {
        let values = self.room(len);
        values.fill_with(|| self.draw());
        self.given(&*values);
        values
    }

    /// An axis of one of these lengths.
    pub fn axis<const N: usize>(&mut self, lens: [usize; N], periodic: Option<bool>) -> Axis {
        Axis {
            len: self.pick(lens),
            start: self.pick([0.0, -1.3, 1e3]),
            step: self.pick([1.0, 0.1, 0.0123, -0.25, 7e-5, 31.0]),
            periodic: self.pick(periodic.map_or([false, true], |periodic| [periodic; 2])),
        }
    }

    /// A grid of a first axis and up to two more.
    pub fn grid<const N: usize>(&mut self, first_lens: [usize; N]) -> Result<Grid> {
        let rank = self.pick([2, 2, 2, 3]);
        let mut axes = [self.axis(first_lens, None); 3];
        for axis in axes.iter_mut().take(rank).skip(1) {
            *axis = self.axis(if rank == 2 { [9, 16, 21] } else { [6, 7, 8] }, None);
        }
        black_box(Grid::new(axes.get(..rank).unwrap_or_default()))
    }

    /// Memory for an output or for scratch.
    pub fn room(&mut self, len: usize) -> &'a mut [f64] {
        let Some(room) = self.memory.split_off_mut(..len) else {
            self.write(b" needs more memory than the suite has\n");
            self.flush();
            exit(1)
        };
        room.fill(UNWRITTEN);
        black_box(room)
    }

    /// Records an output.
    pub fn put(&mut self, value: impl Words) {
        if !core::mem::replace(&mut self.in_outputs, true) {
            self.write(b" out");
        }
        value.words(self);
    }

    #[inline(never)]
    fn word(&mut self, word: u64) {
        self.write(b" ");
        for place in (0..=word.checked_ilog2().unwrap_or(0) / 4).rev() {
            self.write(&[b"0123456789abcdef"[(word >> (4 * place)) as usize % 16]]);
        }
    }

    fn write(&mut self, text: &[u8]) {
        for &byte in text {
            if self.text_len == self.text.len() {
                self.flush();
            }
            self.text[self.text_len % self.text.len()] = byte;
            self.text_len += 1;
        }
    }

    fn flush(&mut self) {
        print(self.text.get(..self.text_len).unwrap_or_default());
        self.text_len = 0;
    }
}

/// A value that the transcript can hold.
pub trait Words {
    fn words(&self, case: &mut Case);
}

macro_rules! whole {
    ($($type:ty)*) => {$(
        impl Words for $type {
            fn words(&self, case: &mut Case) {
                case.word(*self as u64);
            }
        }
    )*};
}
whole!(bool i8 u8 u64 usize);

impl Words for f64 {
    fn words(&self, case: &mut Case) {
        case.word(self.to_bits());
    }
}

impl<T: Words> Words for &[T] {
    fn words(&self, case: &mut Case) {
        self.len().words(case);
        self.iter().for_each(|value| value.words(case));
    }
}

impl<T: Words> Words for Option<T> {
    fn words(&self, case: &mut Case) {
        self.is_some().words(case);
        self.iter().for_each(|value| value.words(case));
    }
}
