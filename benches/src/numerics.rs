//! Spectral derivatives, stencils and norms. Every axis has a step of 1.

use std::f64::consts::TAU;

use liegauge::isa;
use liegauge::kernel::norm::Norm;
use liegauge::kernel::{grid::Axis, spectral::Spectral, stencil::Stencil};
use rayon::prelude::*;
use realfft::{RealFftPlanner, num_complex::Complex};

use crate::{Aligned, Job, Options};

/// Runs `work` on equal shares of the input's blocks, each with its own state, one a thread.
fn shared<S: Send + Clone + 'static>(
    input: Vec<f64>,
    block: usize,
    options: &Options,
    state: S,
    work: impl Fn(&[f64], &mut [f64], &mut S) + Sync + 'static,
) -> Job {
    let mut states = vec![state; options.get("threads")];
    let share = (input.len() / block).div_ceil(states.len()) * block;
    let (input, mut output) = (Aligned::new(&input), Aligned::new(&input));
    Box::new(move |answer| {
        if let [state] = &mut states[..] {
            work(&input, &mut output, state);
        } else {
            let shares =
                (input.par_chunks(share).zip(output.par_chunks_mut(share))).zip(&mut states);
            shares.for_each(|((input, output), state)| work(input, output, state));
        }
        if answer.is_empty() {
            answer.extend_from_slice(&output);
        }
    })
}

/// The first derivative along the middle axis of `[outer, len, inner]`.
pub fn spectral(input: Vec<f64>, options: &Options) -> Job {
    let (len, inner) = (options.get("len"), options.get("inner"));
    let axis = Axis::periodic(len, 0.0, 1.0);
    let plan = Spectral::new(&axis, vec![0.0; Spectral::storage_len(len)]).unwrap();
    let mut scratch = vec![0.0; Spectral::scratch_len(len)];
    let filter = plan
        .derivative(1, vec![0.0; Spectral::filter_len(len)], &mut scratch)
        .unwrap();
    shared(
        input,
        len * inner,
        options,
        scratch,
        move |input, output, scratch| {
            plan.apply(isa(), input, inner, &mut [filter.to(output)], scratch)
                .unwrap();
        },
    )
}

/// The first derivative of rows of `len`, by the realfft crate.
pub fn realfft(input: Vec<f64>, options: &Options) -> Job {
    let len: usize = options.get("len");
    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (planner.plan_fft_forward(len), planner.plan_fft_inverse(len));
    let factor = |k| {
        if 2 * k == len {
            0.0
        } else {
            TAU * k as f64 / (len * len) as f64
        }
    };
    let factors: Vec<_> = (0..=len / 2).map(factor).collect();
    let scratch_len = forward.get_scratch_len().max(inverse.get_scratch_len());
    let zeros = |len| Aligned::new(&vec![Complex::ZERO; len]);
    let state = (zeros(len / 2 + 1), zeros(scratch_len));
    shared(
        input,
        len,
        options,
        state,
        move |input, output, (modes, scratch)| {
            for (row, output) in input.chunks(len).zip(output.chunks_mut(len)) {
                // realfft overwrites its input.
                output.copy_from_slice(row);
                forward
                    .process_with_scratch(output, modes, scratch)
                    .unwrap();
                for (mode, factor) in modes.iter_mut().zip(&factors) {
                    *mode = Complex::new(-mode.im * factor, mode.re * factor);
                }
                inverse
                    .process_with_scratch(modes, output, scratch)
                    .unwrap();
            }
        },
    )
}

/// A derivative along the periodic middle axis of `[outer, len, inner]`.
pub fn stencil(input: Vec<f64>, options: &Options) -> Job {
    let (len, inner) = (options.get("len"), options.get("inner"));
    let axis = Axis::periodic(len, 0.0, 1.0);
    let stencil = Stencil::new(&axis, options.get("order"), options.get("accuracy")).unwrap();
    shared(input, len * inner, options, (), move |input, output, ()| {
        stencil.apply(isa(), input, inner, output).unwrap();
    })
}

/// The `norm` of the input.
pub fn norm(input: Vec<f64>, options: &Options) -> Job {
    let norm = match options.get::<String>("norm").as_str() {
        "l1" => Norm::L1,
        "l2" => Norm::L2,
        "max" => Norm::Max,
        other => panic!("no norm is called {other}"),
    };
    let input = Aligned::new(&input);
    Box::new(move |answer| {
        answer.clear();
        answer.push(norm.of(isa(), &input));
    })
}
