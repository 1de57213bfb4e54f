//! Weighted sums over one to four axes. The sum along the first axis is always the innermost, so
//! a whole slice and a single point give the same bits.

use super::taps::{TAPS, Taps};
use crate::flow::block::{BLOCK, Block, LANES, add_product, add_scaled, all, each};
use crate::grid::MAX_AXES;
use crate::lanes::dispatch;
use crate::{Isa, NAN};

/// Neighbouring points read nearly the same samples, so this many share each load.
const SHARING: usize = 3;
const COLUMNS: usize = TAPS + SHARING - 1;
/// The samples that a block of neighbouring points reads.
const SPAN: usize = BLOCK + TAPS - 1;

/// Interpolates `samples` at a block of positions on `axes`, with NaN outside the data. Each lane
/// reads `lane_stride` samples further on than the one before.
pub(super) fn gather(isa: Isa, axes: &[Taps], lane_stride: usize, samples: &[f64], to: &mut Block) {
    // The block is stored by the vectors that will load it: a copy in narrower pieces stalls them.
    match axes {
        [only] if only.stride == 1 && lane_stride == 0 && only.len >= TAPS => {
            dispatch!(isa, |_zero| *to =
                along_row(only, samples).unwrap_or([NAN; BLOCK]))
        }
        _ => dispatch!(isa, |_zero| {
            *to = across_rows(axes, lane_stride, samples).unwrap_or([NAN; BLOCK]);
        }),
    }
}

/// Interpolates `slice.len()` consecutive values at the position in `lane`.
pub(super) fn slice(isa: Isa, axes: &[Taps], lane: usize, samples: &[f64], slice: &mut [f64]) {
    #[inline(always)]
    fn fill<const N: usize>(lines: &Lines<1>, samples: &[f64], to: &mut [[f64; N]]) -> Option<()> {
        for (index, values) in to.iter_mut().enumerate() {
            let samples = samples.get(index * N..)?;
            [*values] = lines.contract(|at| window(samples, at).copied())?;
        }
        Some(())
    }
    let done = dispatch!(isa, |_zero| {
        let lines = Lines::new(axes, [lane])?;
        let (blocks, tail) = slice.as_chunks_mut::<BLOCK>();
        fill(&lines, samples, blocks)?;
        let samples = samples.get(blocks.len() * BLOCK..)?;
        fill::<1>(&lines, samples, tail.as_chunks_mut().0)
    });
    if done.is_none() {
        slice.fill(NAN);
    }
}

#[inline(always)]
fn window<const N: usize>(samples: &[f64], at: usize) -> Option<&[f64; N]> {
    samples.get(at..)?.first_chunk()
}

#[inline(always)]
fn along_row(taps: &Taps, row: &[f64]) -> Option<Block> {
    let row = row.get(..taps.len)?;
    let mut sum = [-0.0; BLOCK];
    let len = taps.len as f64;
    let in_step = all(|lane| {
        let first = taps.first[0] + LANES[lane];
        taps.first[lane] == first - if first < len { 0.0 } else { len }
    });
    if in_step && let (Some(head), Some(tail)) = (row.first_chunk::<SPAN>(), row.last_chunk()) {
        let start = taps.start(0)?;
        let seam;
        let samples: &[f64; SPAN] = match window(row, start) {
            Some(samples) => samples,
            None => {
                seam = [*tail, *head];
                window(seam.as_flattened(), (start + SPAN).wrapping_sub(row.len()))?
            }
        };
        for (tap, weights) in taps.weights.iter().enumerate() {
            add_product(&mut sum, weights, samples.get(tap..)?.first_chunk()?);
        }
        return Some(sum);
    }
    const EDGE: usize = TAPS - 1;
    let seam = [*row.last_chunk::<EDGE>()?, *row.first_chunk()?];
    let mut windows = [&[NAN; TAPS]; BLOCK];
    for (lane, slot) in windows.iter_mut().enumerate() {
        if let Some(start) = taps.start(lane) {
            *slot = match window(row, start) {
                Some(window) => window,
                None => window(seam.as_flattened(), (start + EDGE).wrapping_sub(row.len()))?,
            };
        }
    }
    for (tap, weights) in taps.weights.iter().enumerate() {
        add_product(&mut sum, weights, &each(|lane| windows[lane][tap]));
    }
    Some(sum)
}

#[inline(always)]
fn across_rows(axes: &[Taps], lane_stride: usize, samples: &[f64]) -> Option<Block> {
    let (last, outer) = axes.split_last()?;
    let mut values = [NAN; BLOCK];
    let mut next = 0;
    while next < BLOCK {
        let lane = next;
        next += 1;
        let lanes = [lane, (lane + 1) % BLOCK, (lane + 2) % BLOCK];
        let (Some(start), Some(lines), Some(samples)) = (
            last.start(lane),
            Lines::new(outer, lanes),
            samples.get(lane * lane_stride..),
        ) else {
            continue;
        };
        let columns: [[f64; COLUMNS]; SHARING] = if last.stride == 1 && start + COLUMNS <= last.len
        {
            let samples = samples.get(start..)?;
            lines.contract(|at| window(samples, at).copied())?
        } else {
            let offsets: [usize; COLUMNS] = last.offsets(start);
            let sample = |at| samples.get(at).copied().unwrap_or(NAN);
            lines.contract(
                #[inline(always)]
                |at| Some(each(|column| sample(at + offsets[column]))),
            )?
        };
        for (other, columns) in (lane..BLOCK).zip(&columns) {
            let same_rows = |taps: &Taps| taps.first.get(other) == taps.first.get(lane);
            let shared = (other == lane || lane_stride == 0) && outer.iter().all(same_rows);
            let skipped = last.start(other).and_then(|first| first.checked_sub(start));
            let Some(columns) = skipped.and_then(|skip| window::<TAPS>(columns, skip)) else {
                break;
            };
            if !shared {
                break;
            }
            let terms = last.weights.iter().zip(columns).take(last.count);
            values[other] =
                terms.fold(-0.0, |sum, (weights, column)| sum + weights[other] * column);
            next = other + 1;
        }
    }
    Some(values)
}

/// The samples of the first of `P` lanes on up to three axes, with the weights of each lane.
struct Lines<'a, const P: usize> {
    axes: &'a [Taps],
    offsets: [[usize; TAPS]; MAX_AXES - 1],
    lanes: [usize; P],
}

impl<'a, const P: usize> Lines<'a, P> {
    #[inline(always)]
    fn new(axes: &'a [Taps], lanes: [usize; P]) -> Option<Self> {
        let mut offsets = [[0; TAPS]; MAX_AXES - 1];
        for (offsets, taps) in offsets.iter_mut().zip(axes) {
            *offsets = taps.offsets(taps.start(*lanes.first()?)?);
        }
        Some(Self {
            axes,
            offsets,
            lanes,
        })
    }

    /// For each lane, the weighted sum of `load(offset)`.
    #[inline(always)]
    fn contract<const N: usize>(
        &self,
        load: impl Fn(usize) -> Option<[f64; N]>,
    ) -> Option<[[f64; N]; P]> {
        let [first, second, third] = &self.offsets;
        let Some((a, rest)) = self.axes.split_first() else {
            return Some([load(0)?; P]);
        };
        let mut total = [[-0.0; N]; P];
        // A missing axis has one tap of weight 1, which changes no bit.
        let unit: &[Block] = &[[1.0; BLOCK]];
        let weights =
            |taps: Option<&'a Taps>| taps.map_or(Some(unit), |t| t.weights.get(..t.count));
        for (weight, k) in weights(rest.get(1))?.iter().zip(third) {
            let mut plane = [[-0.0; N]; P];
            for (weight, j) in weights(rest.first())?.iter().zip(second) {
                let mut line = [[-0.0; N]; P];
                for (weight, i) in weights(Some(a))?.iter().zip(first) {
                    self.add(&mut line, weight, &[load(i + (j + k))?; P]);
                }
                if rest.is_empty() {
                    return Some(line);
                }
                self.add(&mut plane, weight, &line);
            }
            self.add(&mut total, weight, &plane);
        }
        Some(total)
    }

    #[inline(always)]
    fn add<const N: usize>(
        &self,
        sums: &mut [[f64; N]; P],
        weights: &Block,
        terms: &[[f64; N]; P],
    ) {
        for p in 0..P {
            add_scaled(&mut sums[p], weights[self.lanes[p] % BLOCK], &terms[p]);
        }
    }
}
