//! `time-job SECONDS NAME [OPTION=VALUE ...]` times one job for `compare`.
//!
//! It reads the input as raw `f64`s, and writes the best seconds a run, then the job's answer.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::time::Instant;

use liegauge_benches::{Options, job};

/// Runs are repeated until they take this long, so that the clock's cost is lost in them.
const SAMPLE_SECONDS: f64 = 2e-4;

fn main() -> io::Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [budget, name, options @ ..] = &args[..] else {
        panic!("expected SECONDS NAME")
    };
    let budget: f64 = budget.parse().expect("seconds");
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let input = bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f64::from_ne_bytes)
        .collect();
    let mut run = job(
        name,
        input,
        &Options::new(options.iter().map(String::as_str)),
    );

    let mut answer = Vec::new();
    run(&mut answer);
    let (began, mut repeats, mut best) = (Instant::now(), 1, f64::INFINITY);
    while began.elapsed().as_secs_f64() < budget {
        let start = Instant::now();
        (0..repeats).for_each(|_| run(black_box(&mut answer)));
        let seconds = start.elapsed().as_secs_f64();
        if seconds < best * f64::from(repeats) {
            best = seconds / f64::from(repeats);
        }
        if seconds < SAMPLE_SECONDS {
            repeats *= 2;
        }
    }
    let bytes: Vec<_> = [best]
        .iter()
        .chain(&answer)
        .flat_map(|value| value.to_ne_bytes())
        .collect();
    io::stdout().write_all(&bytes)
}
