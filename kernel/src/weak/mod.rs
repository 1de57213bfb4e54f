//! The weak form: averages against separable, compact windows.
//!
//! A window that touches a missing sample is missing. The order of the operations is in
//! `docs/spec/weak.md`.
//!
//! A *slice* is all the samples with one index on the first axis. [`Layout::average`] works
//! within slices first, so a caller can make and reduce a few slices at a time, in cache.

mod windows;

pub use windows::{STRIP, Windows};

use crate::grid::MAX_AXES;
use crate::{Error, Isa, Result};

/// The windows of every axis of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Layout {
    axes: [Windows; MAX_AXES],
    rank: usize,
    /// Samples in a slice.
    slice_len: usize,
    /// Averages in a slice.
    reduced_len: usize,
}

impl Layout {
    /// One [`Windows`] an axis, the slowest first.
    pub fn new(windows: &[Windows]) -> Result<Self> {
        let (Some((first, faster)), ..=MAX_AXES) = (windows.split_first(), windows.len()) else {
            return Err(Error::Rank);
        };
        let mut axes = [*first; MAX_AXES];
        for (axis, windows) in axes.iter_mut().zip(windows) {
            *axis = *windows;
        }
        let product =
            |size: fn(&Windows) -> usize| faster.iter().map(size).fold(1, usize::saturating_mul);
        Ok(Self {
            axes,
            rank: windows.len(),
            slice_len: product(Windows::axis_len),
            reduced_len: product(Windows::count),
        })
    }

    /// The windows of each axis.
    pub fn axes(&self) -> &[Windows] {
        self.axes.get(..self.rank).unwrap_or_default()
    }

    /// The number of windows.
    pub const fn count(&self) -> usize {
        self.axes[0].count().saturating_mul(self.reduced_len)
    }

    /// The number of values that [`within_slices`](Self::within_slices) makes of one slice.
    pub const fn reduced_len(&self) -> usize {
        self.reduced_len
    }

    /// The scratch that [`average`](Self::average) needs.
    pub const fn scratch_len(&self) -> usize {
        let reduced = self.axes[0].axis_len().saturating_mul(self.reduced_len);
        reduced.saturating_add(self.step_scratch_len())
    }

    /// The scratch that either of the two steps needs.
    pub const fn step_scratch_len(&self) -> usize {
        let [a, b, c, d] = &self.axes;
        let axes = a.scratch_len().saturating_add(b.scratch_len());
        let axes = axes.saturating_add(c.scratch_len().saturating_add(d.scratch_len()));
        axes.saturating_add(self.stage_len().saturating_mul(2))
    }

    /// Room for one slice that is averaged along some of its axes.
    const fn stage_len(&self) -> usize {
        if self.rank > 2 { self.slice_len } else { 0 }
    }

    /// Writes the average under each window to `out`, row-major.
    pub fn average(
        &self,
        isa: Isa,
        samples: &[f64],
        out: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        if scratch.len() < self.scratch_len() {
            return Err(Error::Scratch);
        }
        let (reduced, scratch) = scratch
            .split_at_mut_checked(self.axes[0].axis_len() * self.reduced_len)
            .ok_or(Error::Scratch)?;
        self.within_slices(isa, samples, reduced, scratch)?;
        self.across_slices(isa, reduced, out, scratch)
    }

    /// The first step: averages any number of whole slices along every axis but the first.
    pub fn within_slices(
        &self,
        isa: Isa,
        slices: &[f64],
        reduced: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        let count = slices.len().checked_div(self.slice_len).unwrap_or(0);
        if slices.len() != count * self.slice_len || reduced.len() != count * self.reduced_len {
            return Err(Error::Length);
        }
        if scratch.len() < self.step_scratch_len() {
            return Err(Error::Scratch);
        }
        self.reduce(isa, slices, count, reduced, scratch)
            .ok_or(Error::Length)
    }

    /// The second step: averages all the reduced slices along the first axis.
    pub fn across_slices(
        &self,
        isa: Isa,
        reduced: &[f64],
        out: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        let [first, ..] = &self.axes;
        let reduced_len = first.axis_len().saturating_mul(self.reduced_len);
        if reduced.len() != reduced_len || out.len() != self.count() {
            return Err(Error::Length);
        }
        if scratch.len() < self.step_scratch_len() {
            return Err(Error::Scratch);
        }
        first
            .average(isa, reduced, self.reduced_len, out, scratch)
            .ok_or(Error::Length)
    }

    fn reduce(
        &self,
        isa: Isa,
        slices: &[f64],
        count: usize,
        reduced: &mut [f64],
        scratch: &mut [f64],
    ) -> Option<()> {
        let (x, middle, last) = match self.axes() {
            [_, x] => return x.average(isa, slices, 1, reduced, scratch),
            [_, x, y] => (x, None, y),
            [_, x, y, z] => (x, Some(y), z),
            _ => {
                for (reduced, &sample) in reduced.iter_mut().zip(slices) {
                    *reduced = sample;
                }
                return Some(());
            }
        };
        let inner = self.slice_len.checked_div(x.axis_len())?;
        let (first_stage, scratch) = scratch.split_at_mut_checked(x.count() * inner)?;
        let (second_stage, scratch) = scratch.split_at_mut_checked(self.slice_len)?;
        for index in 0..count {
            let slice = slices
                .get(index * self.slice_len..)?
                .get(..self.slice_len)?;
            let out = reduced.get_mut(index * self.reduced_len..)?;
            x.average(isa, slice, inner, first_stage, scratch)?;
            let mut lines = &*first_stage;
            if let Some(y) = middle {
                let stage = second_stage.get_mut(..x.count() * y.count() * last.axis_len())?;
                y.average(isa, lines, last.axis_len(), stage, scratch)?;
                lines = stage;
            }
            last.average(isa, lines, 1, out.get_mut(..self.reduced_len)?, scratch)?;
        }
        Some(())
    }
}
