//! Moving the elements of arrays between layouts.

use std::ops::Range;

/// The most elements that are copied without dividing the job, so that both sides stay in cache.
const TILE: usize = 2048;

/// One axis of a copy: its length, and its stride in the source and in the target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub len: usize,
    pub from: usize,
    pub to: usize,
}

impl Step {
    pub fn is_in_place(&self) -> bool {
        self.len <= 1 || self.from == self.to
    }
}

/// The number of elements in `shape`, saturated.
pub(crate) fn count(shape: &[usize]) -> usize {
    shape
        .iter()
        .fold(1, |count, &len| count.saturating_mul(len))
}

/// Row-major strides.
pub(crate) fn strides(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len())
        .map(|axis| count(&shape[axis..]))
        .collect()
}

/// Copies every element that `steps` reach.
pub(crate) fn copy(source: &[f64], target: &mut [f64], steps: &[Step]) {
    let mut steps: Vec<_> = steps.iter().copied().filter(|step| step.len != 1).collect();
    steps.sort_by_key(|step| std::cmp::Reverse(step.to));
    if steps.iter().all(|step| step.len > 0) {
        copy_halves(source, target, &mut steps);
    }
}

fn copy_halves(source: &[f64], target: &mut [f64], steps: &mut [Step]) {
    // Halving the axis that jumps furthest on both sides leaves long runs on each.
    let spread = |step: &Step| (step.len - 1) * step.from.min(step.to);
    let large = steps.iter().map(|step| step.len).product::<usize>() > TILE;
    let Some(axis) = (0..steps.len())
        .max_by_key(|&axis| spread(&steps[axis]))
        .filter(|_| large)
    else {
        return copy_tile(source, target, steps);
    };
    let Step { len, from, to } = steps[axis];
    let half = len / 2;
    steps[axis].len = half;
    copy_halves(source, target, steps);
    steps[axis].len = len - half;
    copy_halves(&source[half * from..], &mut target[half * to..], steps);
    steps[axis].len = len;
}

fn copy_tile(source: &[f64], target: &mut [f64], steps: &[Step]) {
    match *steps {
        [] => target[0] = source[0],
        [Step { len, from, to }] => (0..len).for_each(|i| target[i * to] = source[i * from]),
        [Step { len, from, to }, ref inner @ ..] => {
            (0..len).for_each(|i| copy_tile(&source[i * from..], &mut target[i * to..], inner));
        }
    }
}

/// Keeps a range of one axis of a row-major array, in place.
pub(crate) fn crop<T: Copy>(values: &mut Vec<T>, shape: &[usize], axis: usize, keep: Range<usize>) {
    let (outer, inner) = (count(&shape[..axis]), count(&shape[axis + 1..]));
    let run = keep.len() * inner;
    for block in 0..outer {
        let start = (block * shape[axis] + keep.start) * inner;
        values.copy_within(start..start + run, block * run);
    }
    values.truncate(outer * run);
    values.shrink_to_fit();
}
