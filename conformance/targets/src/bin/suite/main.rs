//! Runs every public operation of the kernel on edge and seeded inputs, and prints a transcript.
//!
//! After the instruction set's name, a line is `OPERATION CASE in WORDS... out WORDS... STATUS`.
//! Words are in hex, a number is its bits, an array is its length and then its values, and the
//! status is 0 or an error's code. Targets agree if their transcripts do.

#![cfg_attr(not(target_os = "linux"), no_std)]
#![no_main]

mod case;
mod decoding;
mod derivatives;
mod flows;
mod measures;
mod programs;

use case::Case;
use liegauge_kernel::{Isa, Result};
use liegauge_targets::print;

/// Cases an operation. Twelve of each style of input.
const CASES: u64 = 96;

type Operation = (&'static str, fn(&mut Case) -> Result<()>);

macro_rules! operations {
    ($($module:ident: $($(#[$only:meta])? $name:ident)*;)*) => {
        &[$($($(#[$only])? (stringify!($name), $module::$name),)*)*]
    };
}

const OPERATIONS: &[Operation] = operations! {
    derivatives: grid stencil stencil_in_parts fft real_fft spectral_derivative spectral_shift
        spectral_at_once weak;
    measures: norm relative_l2 accumulator relative_residual median classify self_test;
    programs: function program gradient residual slices monitor;
    flows: carry resample;
    decoding: normalize_tuple normalize backward decide decode decode_tuple decode_batch prove_zero
        head policy #[cfg(not(feature = "no-panic"))] policy_json;
};

fn run() {
    let isa = cfg_select! {
        target_os = "linux" => {{
            let wanted = std::env::var("ISA").unwrap_or_default();
            Isa::available().find(|isa| isa.name() == wanted).unwrap_or(Isa::detect())
        }}
        _ => { Isa::detect() }
    };
    print(isa.name().as_bytes());
    print(b"\n");
    let mut memory = [0.0; 1 << 16];
    for &(name, operation) in OPERATIONS {
        for index in 0..CASES {
            let mut case = Case::new(name, index, isa, &mut memory);
            let result = operation(&mut case);
            case.finish(result);
        }
    }
}

liegauge_targets::entry!(run);
