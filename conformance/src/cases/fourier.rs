//! Fourier transforms.

use super::lines::{BATCHES, LONGER};
use super::{Suite, wave};
use crate::draw::EDGES;
use crate::operations::fourier::{FFT, IRFFT, RFFT};

const CLAUSE: &str = "kernel.fft";
const CONVENTION: &str =
    "the other sign in the exponent, or the division by len in the other direction";
const LENGTH: &str = "a wrong radix or root of unity, a padded length, or a fused multiply-add";
const BATCH: &str = "the wrong axis or stride, or lines that leak into each other";

pub fn add(suite: &mut Suite) {
    // One mode, and its samples: a complex exponential, and a cosine with a phase.
    for (len, mode) in [(3, 1), (5, 2), (7, 3), (8, 1), (12, 5), (22, 4)] {
        let sine = wave(len, mode, -std::f64::consts::FRAC_PI_2);
        let z = Vec::from_iter(
            wave(len, mode, 0.0)
                .into_iter()
                .zip(&sine)
                .flat_map(|(re, &im)| [re, im]),
        );
        let (mut spectrum, mut modes) = (vec![0.0; 2 * len], vec![0.0; 2 * (len / 2 + 1)]);
        (spectrum[2 * mode], modes[2 * mode + 1]) = (len as f64, len as f64 / -2.0);
        let mut group = suite.group(&FFT, "mode", CLAUSE, CONVENTION);
        for (inverse, z, out) in [(0, &z, &spectrum), (1, &spectrum, &z)] {
            let input = fields! {inverse: inverse, len: len, inner: 1, z: z.clone()};
            group.expect(
                format_args!("n{len}-inverse{inverse}"),
                input,
                fields! {out: out.clone()},
            );
        }
        suite.group(&RFFT, "mode", CLAUSE, CONVENTION).expect(
            len,
            fields! {len: len, u: sine.clone()},
            fields! {out: modes.clone()},
        );
        suite.group(&IRFFT, "mode", CLAUSE, CONVENTION).expect(
            len,
            fields! {len: len, modes: modes},
            fields! {out: sine},
        );
    }

    let mut draw = suite.group(&FFT, "length", CLAUSE, LENGTH).draw();
    for len in (1..=20).chain(LONGER).chain([256]) {
        let input = fields! {inverse: len % 3 == 1, len: len, inner: 1, z: draw.uniforms(2 * len)};
        suite.group(&FFT, "length", CLAUSE, LENGTH).add(len, input);
        suite
            .group(&RFFT, "length", CLAUSE, LENGTH)
            .add(len, fields! {len: len, u: draw.uniforms(len)});
        let catches = "a wrong length for an odd row, or the imaginary part of the first or Nyquist mode taken into account";
        suite.group(&IRFFT, "length", CLAUSE, catches).add(
            len,
            fields! {len: len, modes: draw.uniforms(2 * (len / 2 + 1))},
        );
    }
    for ((outer, inner), len) in BATCHES.into_iter().zip([6, 7].into_iter().cycle()) {
        let (name, rows) = (format!("{outer}x{len}x{inner}"), outer * inner);
        let input =
            fields! {inverse: inner == 3, len: len, inner: inner, z: draw.uniforms(2 * len * rows)};
        suite.group(&FFT, "batch", CLAUSE, BATCH).add(&name, input);
        suite
            .group(&RFFT, "batch", CLAUSE, BATCH)
            .add(&name, fields! {len: len, u: draw.uniforms(len * rows)});
        suite
            .group(&IRFFT, "batch", CLAUSE, BATCH)
            .add(&name, fields! {len: len, modes: draw.uniforms(8 * rows)});
    }
    let mut group = suite.group(
        &FFT,
        "edge",
        CLAUSE,
        "a flushed subnormal, another zero, or another NaN",
    );
    for (number, edge) in EDGES.into_iter().enumerate() {
        group.add(
            number,
            fields! {inverse: 0, len: 3, inner: 1, z: [edge, -0.0, 0.0, -edge, edge, 0.0]},
        );
    }
    for op in [&FFT, &RFFT, &IRFFT] {
        suite.random(op, CLAUSE, 25);
    }
}
