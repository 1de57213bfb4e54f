//! Fourier transforms.

use liegauge::kernel::fft::{Fft, RealFft};
use liegauge_reference::fourier::{self, Complex};
use liegauge_reference::grid::along;

use super::input::{blocks, require, size};
use super::{Operation, Reply, dirty};
use crate::budget::{ROUNDING, if_tame};
use crate::{Fields, Tolerance};

fn complex(parts: &[f64]) -> Vec<Complex> {
    parts.chunks(2).map(|z| Complex(z[0], z[1])).collect()
}

fn parts(points: impl IntoIterator<Item = Complex>) -> Vec<f64> {
    points.into_iter().flat_map(|z| [z.0, z.1]).collect()
}

/// A NaN in the input makes the bound NaN, and so leaves no budget.
fn budget(input: &Fields, key: &str, inverse: bool) -> Option<Tolerance> {
    let sum: f64 = input.floats(key).iter().map(|x| x.abs()).sum();
    let divisor = if inverse {
        input.int("len") as f64
    } else {
        1.0
    };
    if_tame(input, ROUNDING * sum / divisor)
}

/// The length, the distance between a line's points, and their parts.
fn complex_lines(input: &Fields) -> Reply<(usize, usize, &[f64])> {
    let (len, inner) = (size(input, "len")?, size(input, "inner")?);
    Ok((len, inner, blocks(input, "z", 2 * len * inner)?))
}

pub static FFT: Operation = operation! {
    "fft",
    inputs: &["inverse:i len:i inner:i z:F"],
    outputs: &["out:F"],
    steps: &["root:F"],
    ours: |isa, input| {
        let (len, inner, z) = complex_lines(input)?;
        let plan = Fft::new(len, dirty(Fft::storage_len(len)))?;
        let (mut out, mut scratch) = (z.to_vec(), dirty(Fft::scratch_len(len)));
        let transform = if input.int("inverse") == 0 { Fft::forward } else { Fft::inverse };
        transform(&plan, isa, out.as_chunks_mut().0, inner, &mut scratch)?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (len, inner, z) = complex_lines(input)?;
        let transform = if input.int("inverse") == 0 { fourier::fft } else { fourier::inverse_fft };
        Ok(values![parts(along(&[len, inner], 0, &complex(z), |line| Ok(transform(line)))?)])
    }),
    intermediate: |input| Ok(values![parts([fourier::root(1.0, size(input, "len")?)])]),
    budget: |input, _, _| budget(input, "z", input.int("inverse") != 0),
};

/// The floats in the modes of one real row.
fn modes_len(len: usize) -> usize {
    2 * (len / 2 + 1)
}

fn real_rows(input: &Fields) -> Reply<(usize, &[f64])> {
    let len = size(input, "len")?;
    Ok((len, blocks(input, "u", len)?))
}

fn mode_rows(input: &Fields) -> Reply<(usize, &[f64])> {
    let len = size(input, "len")?;
    require(len > 0, "len")?;
    Ok((len, blocks(input, "modes", modes_len(len))?))
}

fn real_plan(len: usize) -> Reply<(RealFft<Vec<f64>>, Vec<f64>)> {
    let plan = RealFft::new(len, dirty(RealFft::storage_len(len)))?;
    Ok((plan, dirty(RealFft::scratch_len(len))))
}

pub static RFFT: Operation = operation! {
    "rfft",
    inputs: &["len:i u:F"],
    outputs: &["out:F"],
    ours: |isa, input| {
        let (len, u) = real_rows(input)?;
        let ((plan, mut scratch), mut out) = (real_plan(len)?, dirty(u.len() / len * modes_len(len)));
        plan.forward(isa, u, out.as_chunks_mut().0, &mut scratch)?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (len, u) = real_rows(input)?;
        Ok(values![parts(u.chunks(len).flat_map(fourier::real_fft))])
    }),
    budget: |input, _, _| budget(input, "u", false),
};

pub static IRFFT: Operation = operation! {
    "irfft",
    inputs: &["len:i modes:F"],
    outputs: &["out:F"],
    ours: |isa, input| {
        let (len, modes) = mode_rows(input)?;
        let ((plan, mut scratch), mut out) = (real_plan(len)?, dirty(modes.len() / modes_len(len) * len));
        plan.inverse(isa, modes.as_chunks().0, &mut out, &mut scratch)?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (len, modes) = mode_rows(input)?;
        let row = |modes| fourier::inverse_real_fft(&complex(modes), len);
        Ok(values![Vec::from_iter(modes.chunks(modes_len(len)).flat_map(row))])
    }),
    budget: |input, _, _| budget(input, "modes", true),
};
