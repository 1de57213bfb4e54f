//! The weights of Lagrange interpolation through ten samples of an axis.

use core::ops::Range;

use super::stride;
use crate::NAN;
use crate::flow::Flow;
use crate::flow::block::{BLOCK, Block, all, each};
use crate::grid::{Axis, Grid, MAX_AXES};

/// The samples that one interpolation reads along an axis.
pub const TAPS: usize = 10;

const NODES: [f64; TAPS] = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0];

/// How far past an end, in steps, a position still counts as inside.
pub(super) const SLACK: f64 = 1.0 / (1u64 << 30) as f64;

/// How far from the first sample, in steps, a position on a periodic axis may lie.
pub(super) const FARTHEST: f64 = (1u64 << 40) as f64;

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
// Blocks come first, on a cache line: a vector that straddles two is slow.
#[cfg_attr(target_arch = "x86_64", repr(C, align(64)))]
pub(super) struct Taps {
    /// The index of the first sample, or NaN for a position outside the data.
    pub first: Block,
    /// The position in steps from the first sample, which `weights` are for.
    offset: Block,
    pub weights: [Block; TAPS],
    pub len: usize,
    pub stride: usize,
    pub count: usize,
}

impl Taps {
    pub const fn new(axis: &Axis, stride: usize) -> Self {
        let short = !axis.periodic && axis.len < TAPS;
        Self {
            len: axis.len,
            stride,
            count: if short { axis.len } else { TAPS },
            first: [NAN; BLOCK],
            offset: [NAN; BLOCK],
            weights: [[0.0; BLOCK]; TAPS],
        }
    }

    /// Aims at the positions `indices + shifts`, in steps from the first sample of the axis.
    #[inline(always)]
    pub fn aim(&mut self, periodic: bool, indices: &Block, shifts: &Block) {
        let len = self.len as f64;
        let mut first: Block = each(|l| indices[l] + floor(shifts[l]) - (TAPS / 2 - 1) as f64);
        let (inside, wrapped): (_, Block);
        if periodic {
            inside = (-FARTHEST, FARTHEST);
            wrapped = each(|l| first[l] - len * floor(first[l] / len));
        } else {
            inside = (-SLACK, (len - 1.0) + SLACK);
            let last = len - self.count as f64;
            first = each(|l| if first[l] > last { last } else { first[l] });
            first = each(|l| if first[l] < 0.0 { 0.0 } else { first[l] });
            wrapped = first;
        }
        self.first = each(|l| {
            let position = indices[l] + shifts[l];
            let valid = (position >= inside.0) & (position <= inside.1);
            if valid { wrapped[l] } else { NAN }
        });

        // A row that moves as a whole keeps its weights.
        let offset: Block = each(|l| (indices[l] - first[l]) + shifts[l]);
        if all(|l| offset[l] == self.offset[l]) {
            return;
        }
        self.offset = offset;
        let scales = SCALES.get(self.count).unwrap_or(&[0.0; TAPS]);
        let mut product = [1.0; BLOCK];
        for (weight, node) in self.weights.iter_mut().zip(&NODES).take(self.count) {
            *weight = product;
            product = each(|l| product[l] * (offset[l] - node));
        }
        product = [1.0; BLOCK];
        let nodes = self.weights.iter_mut().zip(scales).zip(&NODES);
        for ((weight, scale), node) in nodes.take(self.count).rev() {
            *weight = each(|l| weight[l] * product[l] * scale);
            product = each(|l| product[l] * (offset[l] - node));
        }
    }

    /// The index of one position's first sample, unless it is outside the data.
    #[inline(always)]
    pub fn start(&self, lane: usize) -> Option<usize> {
        let first = *self.first.get(lane)?;
        (first >= 0.0).then_some(first as isize as usize)
    }

    /// The offsets of `N` samples from index `start` on, around the seam.
    #[inline(always)]
    pub fn offsets<const N: usize>(&self, mut start: usize) -> [usize; N] {
        let mut offsets = [0; N];
        for offset in &mut offsets {
            *offset = start * self.stride;
            start = if start + 1 < self.len { start + 1 } else { 0 };
        }
        offsets
    }
}

/// One [`Taps`] for each axis of `grid` in `range` that `flow` moves.
pub(super) fn for_moving_axes(flow: &Flow, grid: &Grid, range: Range<usize>) -> TapsList {
    let mut list = TapsList::new();
    for (number, axis) in grid.axes().iter().enumerate() {
        if range.contains(&number) && flow.moves(number) {
            // A grid has no more axes than the list has room for.
            let _ = list.push(Taps::new(axis, stride(grid, number)));
        }
    }
    list
}

pub(super) type TapsList = heapless::Vec<Taps, MAX_AXES>;
