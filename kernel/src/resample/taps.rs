//! Lagrange interpolation through ten samples an axis.

use crate::flow::block::{BLOCK, Block, add_product, add_scaled, each};
use crate::grid::{Axis, MAX_AXES};
use crate::lanes::dispatch;
use crate::{Isa, NAN};

/// The samples that one interpolation reads along an axis.
pub const TAPS: usize = 10;

/// How far past an end, in steps, a position still counts as inside.
pub(super) const SLACK: f64 = 1.0 / (1u64 << 30) as f64;

/// How far from the first sample, in steps, a position on a periodic axis may lie.
const FARTHEST: f64 = (1u64 << 40) as f64;

/// `SCALES[n][j]` is one over the product of `j - i` for all other nodes `i` in `0..n`.
const SCALES: [[f64; TAPS]; TAPS + 1] = {
    let mut scales = [[0.0; TAPS]; TAPS + 1];
    let mut cell = 0;
    while cell < TAPS * (TAPS + 1) {
        let (n, j) = (cell / TAPS, cell % TAPS);
        let (mut product, mut i) = (1.0, 0);
        while i < n {
            product *= if i == j { 1.0 } else { j as f64 - i as f64 };
            i += 1;
        }
        scales[n][j] = 1.0 / product;
        cell += 1;
    }
    scales
};

/// The largest whole number not above `value`, for `|value| < 2^51`.
#[inline(always)]
pub(super) fn floor(value: f64) -> f64 {
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let nearest = (value + ROUNDER) - ROUNDER;
    nearest - if nearest > value { 1.0 } else { 0.0 }
}

/// The samples and weights along one axis for a block of positions.
#[derive(Clone, Copy)]
pub(super) struct Taps {
    len: usize,
    stride: usize,
    count: usize,
    /// The index of the first sample, or NaN for a position outside the data.
    first: Block,
    weights: [Block; TAPS],
}

/// The same for one position, with the indices multiplied by the axis's stride.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    count: usize,
    offsets: [usize; TAPS],
    weights: [f64; TAPS],
}

impl Taps {
    pub const EMPTY: Self = Self {
        len: 0,
        stride: 0,
        count: 0,
        first: [0.0; BLOCK],
        weights: [[0.0; BLOCK]; TAPS],
    };

    /// Aims at `positions`, in steps from the first sample of `axis`.
    pub fn aim(&mut self, isa: Isa, axis: &Axis, stride: usize, positions: &Block) {
        let count = if axis.periodic {
            TAPS
        } else {
            axis.len.min(TAPS)
        };
        (self.len, self.stride, self.count) = (axis.len, stride, count);
        let len = axis.len as f64;
        dispatch!(isa, |_zero| {
            let mut first: Block = each(|lane| floor(positions[lane]) - (TAPS / 2 - 1) as f64);
            let (inside, wrapped): (_, Block);
            if axis.periodic {
                inside = (-FARTHEST, FARTHEST);
                wrapped = each(|lane| first[lane] - len * floor(first[lane] / len));
            } else {
                inside = (-SLACK, (len - 1.0) + SLACK);
                let last = len - count as f64;
                first = each(|lane| {
                    if first[lane] > last {
                        last
                    } else {
                        first[lane]
                    }
                });
                first = each(|lane| if first[lane] < 0.0 { 0.0 } else { first[lane] });
                wrapped = first;
            }
            self.first = each(|lane| {
                let valid = (positions[lane] >= inside.0) & (positions[lane] <= inside.1);
                if valid { wrapped[lane] } else { NAN }
            });

            let offset: Block = each(|lane| positions[lane] - first[lane]);
            let scales = SCALES.get(count).unwrap_or(&[0.0; TAPS]);
            let mut product = [1.0; BLOCK];
            for (node, weight) in self.weights.iter_mut().enumerate().take(count) {
                *weight = product;
                product = each(|lane| product[lane] * (offset[lane] - node as f64));
            }
            product = [1.0; BLOCK];
            let nodes = self.weights.iter_mut().zip(scales).enumerate();
            for (node, (weight, scale)) in nodes.take(count).rev() {
                *weight = each(|lane| weight[lane] * product[lane] * scale);
                product = each(|lane| product[lane] * (offset[lane] - node as f64));
            }
        });
    }

    #[inline(always)]
    fn line(&self, lane: usize) -> Option<Line> {
        let first = *self.first.get(lane).filter(|first| !first.is_nan())?;
        let mut index = first as isize as usize;
        let mut line = Line {
            count: self.count,
            ..Line::default()
        };
        let taps = line.offsets.iter_mut().zip(&mut line.weights);
        for ((offset, weight), weights) in taps.zip(&self.weights) {
            (*offset, *weight) = (index * self.stride, *weights.get(lane)?);
            index = if index + 1 < self.len { index + 1 } else { 0 };
        }
        Some(line)
    }

    /// All positions at once, if their first samples follow one another in a row.
    #[inline(always)]
    fn along_row(&self, row: &[f64]) -> Option<Block> {
        let [start, ..] = self.first;
        let steps = self.first.iter().enumerate();
        let regular = steps.fold(true, |all, (lane, &at)| all & (at == start + lane as f64));
        if !regular || self.stride != 1 || self.count != TAPS {
            return None;
        }
        let (row, start) = (row.get(..self.len)?, start as isize as usize);
        let mut wrapped = [0.0; BLOCK + TAPS - 1];
        let samples = row.get(start..)?.first_chunk().unwrap_or_else(|| {
            let around = row.iter().skip(start).chain(row.iter().cycle());
            wrapped
                .iter_mut()
                .zip(around)
                .for_each(|(to, at)| *to = *at);
            &wrapped
        });
        let mut sum = [-0.0; BLOCK];
        for (tap, weights) in self.weights.iter().enumerate() {
            add_product(&mut sum, weights, samples.get(tap..)?.first_chunk()?);
        }
        Some(sum)
    }
}

/// The lines of one position on all of `axes`, unless it is outside the data.
#[inline(always)]
pub(super) fn lines<'a>(
    axes: &[Taps],
    lane: usize,
    lines: &'a mut [Line; MAX_AXES],
) -> Option<&'a [Line]> {
    for (line, taps) in lines.iter_mut().zip(axes) {
        *line = taps.line(lane)?;
    }
    lines.get(..axes.len())
}

/// The weighted sum of `load(offset)` over one line.
#[inline(always)]
fn along<const N: usize>(
    line: &Line,
    load: impl Fn(usize) -> Option<[f64; N]>,
) -> Option<[f64; N]> {
    let mut sum = [-0.0; N];
    for (&offset, &weight) in line.offsets.iter().zip(&line.weights).take(line.count) {
        add_scaled(&mut sum, weight, &load(offset)?);
    }
    Some(sum)
}

/// Interpolates `N` values at once over up to three lines, the first line's sum innermost.
#[inline(always)]
pub(super) fn contract<const N: usize>(
    lines: &[Line],
    load: impl Fn(usize) -> Option<[f64; N]>,
) -> Option<[f64; N]> {
    match lines {
        [] => load(0),
        [a] => along(a, load),
        [a, b] => along(
            b,
            #[inline(always)]
            |j| along(a, |i| load(i + j)),
        ),
        [a, b, c] => along(
            c,
            #[inline(always)]
            |k| {
                along(
                    b,
                    #[inline(always)]
                    |j| along(a, |i| load(i + j + k)),
                )
            },
        ),
        _ => None,
    }
}

/// Interpolates `samples` at a block of positions on `axes`. Other axes are read at the offset
/// `lane * lane_stride`. A position outside the data gives NaN.
pub(super) fn gather(isa: Isa, axes: &[Taps], lane_stride: usize, samples: &[f64]) -> Block {
    dispatch!(isa, |_zero| {
        if let [only] = axes
            && let Some(values) = only.along_row(samples)
        {
            return values;
        }
        let mut values = [NAN; BLOCK];
        let mut storage = [Line::default(); MAX_AXES];
        for (lane, value) in values.iter_mut().enumerate() {
            if let Some(lines) = lines(axes, lane, &mut storage)
                && let Some(samples) = samples.get(lane * lane_stride..)
            {
                *value = at_point(lines, samples).unwrap_or(NAN);
            }
        }
        values
    })
}

#[inline(always)]
fn at_point(lines: &[Line], samples: &[f64]) -> Option<f64> {
    let Some((last, outer)) = lines.split_last() else {
        return samples.first().copied();
    };
    let [first, .., end] = last.offsets;
    let columns: [f64; TAPS] =
        if end.wrapping_sub(first) == TAPS - 1 && last.offsets[1] == first + 1 {
            let samples = samples.get(first..)?;
            contract(outer, |at| samples.get(at..)?.first_chunk().copied())?
        } else {
            let sample = |at| samples.get(at).copied().unwrap_or(NAN);
            contract(outer, |at| Some(each(|tap| sample(at + last.offsets[tap]))))?
        };
    let terms = last.weights.iter().zip(columns).take(last.count);
    Some(terms.fold(-0.0, |sum, (weight, column)| sum + weight * column))
}
