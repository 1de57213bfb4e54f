//! Strict decoding of tuples with `width` numerators, at `tau` = 0.001.

use std::hint::black_box;

use liegauge::isa;
use liegauge::kernel::decode::{Decoder, Evidence, Outcome, Outputs};
use liegauge::kernel::gauge::{Batch, Layout};
use liegauge::kernel::policy::StrictDecodePolicy;
use rayon::prelude::*;

use crate::{Aligned, Job, Options};

fn decoder() -> Decoder {
    Decoder::new(&StrictDecodePolicy::new(1e-3, None, None).unwrap())
}

/// The input is all numerators, then all denominators. The answer is the cores,
/// the outcome codes, and the scores or zeros.
pub fn batch(input: Vec<f64>, options: &Options) -> Job {
    let (width, scored): (usize, bool) = (options.get("width"), options.get::<u8>("score") == 1);
    let (decoder, count) = (decoder(), input.len() / (width + 1));
    let share = count.div_ceil(options.get("threads"));
    let mut outcomes = vec![Outcome::AllZero; count];
    let (p, q) = input.split_at(count * width);
    let (mut cores, mut scores) = (Aligned::new(p), Aligned::new(&vec![0.0; count]));
    let (p, q) = (Aligned::new(p), Aligned::new(q));
    Box::new(move |answer| {
        let inputs = (p.par_chunks(share * width), q.par_chunks(share));
        let outputs = (
            outcomes.par_chunks_mut(share),
            cores.par_chunks_mut(share * width),
            scores.par_chunks_mut(share),
        );
        (inputs, outputs)
            .into_par_iter()
            .for_each(|((p, q), (outcomes, cores, scores))| {
                let batch = Batch::new(p, q, Layout::rows(q.len(), width)).unwrap();
                let out = Outputs {
                    outcomes,
                    cores,
                    scores: scored.then_some(scores),
                };
                decoder.decode_batch(isa(), &batch, None, out).unwrap();
            });
        if answer.is_empty() {
            let codes = outcomes.iter().map(|&outcome| f64::from(outcome as u8));
            answer.extend(
                cores
                    .iter()
                    .copied()
                    .chain(codes)
                    .chain(scores.iter().copied()),
            );
        }
    })
}

/// One call a pair, as firmware makes them. There is no answer.
pub fn single(input: Vec<f64>, options: &Options) -> Job {
    let (decoder, scored) = (decoder(), options.get::<u8>("score") == 1);
    Box::new(move |_| {
        for &[p, q] in input.as_chunks().0 {
            if scored {
                let _ = black_box(decoder.decode(p, q, Evidence::Unproven));
            } else {
                let _ = black_box(decoder.decide(p, q, Evidence::Unproven));
            }
        }
    })
}
