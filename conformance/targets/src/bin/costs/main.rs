//! Counts the instructions and the stack of single calls, under QEMU's `-icount shift=0`.
//!
//! It prints `cost NAME INSTRUCTIONS STACK_BYTES` and `error NAME RELATIVE_ERROR` lines.

#![no_std]
#![no_main]

mod rows;

use core::hint::black_box;

use liegauge_kernel::{Isa, Result, gauge, norm};
use liegauge_targets::numbers::Style;
use micromath::F32;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use semihosting::println;

const CALLS: usize = 128;
const LEN: usize = 64;

/// The operands of one call, and the same rounded to f32.
pub struct Input {
    row: [f64; LEN],
    narrow: [f32; LEN],
}

/// A closure to measure. As a `dyn FnMut` its code would be in flash twice.
pub trait Call {
    fn call(&mut self, input: &Input);
}

impl<F: FnMut(&Input)> Call for F {
    fn call(&mut self, input: &Input) {
        self(input);
    }
}

/// Measures a call.
pub type Meter<'a> = &'a mut dyn FnMut(&mut dyn Call);

fn inputs(style: Style) -> [Input; CALLS] {
    let mut random = SplitMix64::seed_from_u64(0);
    core::array::from_fn(|_| {
        let row = core::array::from_fn(|_| style.number(random.next_u64()));
        Input {
            row,
            narrow: row.map(|value| value as f32),
        }
    })
}

/// The instructions that the calls take together.
#[inline(never)]
fn instructions(call: &mut dyn Call, inputs: &[Input]) -> u64 {
    let call = black_box(call);
    let mut run = || inputs.iter().for_each(|input| call.call(input));
    cfg_select! {
        target_arch = "arm" => {
            use cortex_m::peripheral::{SYST, syst::SystClkSource};
            const TOP: u32 = 0xff_ffff;
            // An instruction takes a nanosecond.
            const MEGAHERTZ: u64 = if cfg!(target_abi = "eabihf") { 25 } else { 16 };
            let mut timer = unsafe { cortex_m::Peripherals::steal() }.SYST;
            timer.set_clock_source(SystClkSource::Core);
            timer.set_reload(TOP);
            timer.enable_counter();
            let before = SYST::get_current();
            run();
            u64::from(before.wrapping_sub(SYST::get_current()) & TOP) * 1000 / MEGAHERTZ
        }
        _ => {
            let before = riscv::register::minstret::read64();
            run();
            riscv::register::minstret::read64() - before
        }
    }
}

/// The most stack that any of the calls takes: the paint that they wear off.
#[inline(never)]
fn stack(call: &mut dyn Call, inputs: &[Input]) -> usize {
    const WORDS: usize = 8192;
    const PAINT: u32 = 0xa5c3_5a3c;
    let top: *mut u32;
    unsafe {
        cfg_select! {
            target_arch = "arm" => { core::arch::asm!("mov {}, sp", out(reg) top) }
            _ => { core::arch::asm!("mv {}, sp", out(reg) top) }
        };
        let mut depth = WORDS;
        while depth > 0 {
            top.sub(depth).write_volatile(PAINT);
            depth -= 1;
        }
        for input in inputs {
            black_box(&mut *call).call(input);
        }
        depth = WORDS;
        while depth > 0 && top.sub(depth).read_volatile() == PAINT {
            depth -= 1;
        }
        4 * depth
    }
}

fn run() {
    let ordinary = inputs(Style::Ordinary);
    let idle = instructions(&mut |_: &Input| {}, &ordinary);
    let edges = inputs(Style::Edges);
    for (name, row) in black_box(rows::ALL) {
        let result: Result<()> = row(&mut |call| {
            let each = (instructions(call, &ordinary) - idle + CALLS as u64 / 2) / CALLS as u64;
            let bytes = stack(call, &ordinary).max(stack(call, &edges));
            println!("cost {name} {each} {bytes}");
        });
        result.unwrap();
    }

    let report = |name: &str, values: fn(&Input) -> (f64, f32)| {
        let errors = ordinary.iter().map(values);
        let errors = errors.map(|(exact, rough)| (f64::from(rough) / exact - 1.0).abs());
        println!("error {name} {:e}", errors.max_by(f64::total_cmp).unwrap());
    };
    report("f32_score", |input| {
        let score = gauge::normalize_pair(input.row[0], input.row[1]).unwrap()[1];
        (score, rows::rough_score(input))
    });
    report("f32_l2", |input| {
        (norm::l2(Isa::SCALAR, &input.row), rows::rough_l2(input))
    });
    report("f32_sine", |input| {
        (rows::exact_sine(input), F32(input.narrow[0]).sin().0)
    });
}

liegauge_targets::entry!(run);
