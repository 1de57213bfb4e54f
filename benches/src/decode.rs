//! Strict decoding of tuples with `width` numerators, at `tau` = 0.001.

use std::hint::black_box;

use liegauge::kernel::Isa;
use liegauge::kernel::decode::{Decoder, Evidence, Outcome, Outputs};
use liegauge::kernel::gauge::{Batch, Layout};
use liegauge::kernel::policy::StrictDecodePolicy;
use rayon::prelude::*;

use crate::{Job, Options};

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
    Box::new(move |answer| {
        let first_run = answer.is_empty();
        answer.resize(count * (width + 2), 0.0);
        let (p, q) = input.split_at(count * width);
        let (cores, rest) = answer.split_at_mut(count * width);
        let (codes, scores) = rest.split_at_mut(count);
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
                decoder
                    .decode_batch(Isa::detect(), &batch, None, out)
                    .unwrap();
            });
        if first_run {
            codes
                .iter_mut()
                .zip(&outcomes)
                .for_each(|(code, &outcome)| *code = f64::from(outcome as u8));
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
