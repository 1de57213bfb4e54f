//! Averages under the windows of the weak form.

use crate::grid::{self, Axis};
use crate::{Result, canonical, require};

/// The windows on one axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Windows {
    pub half_width: usize,
    pub stride: usize,
    pub margin: usize,
}

impl Windows {
    /// Where each window starts.
    pub fn starts(&self, axis: &Axis) -> Result<Vec<usize>> {
        require(self.half_width > 0 && self.stride > 0, "Window")?;
        let margin = if axis.periodic { 0 } else { self.margin };
        let room = axis
            .len
            .checked_sub(2 * margin + 2 * self.half_width - 1)
            .ok_or("TooFewPoints")?;
        if axis.periodic {
            return Ok((0..axis.len).step_by(self.stride).collect());
        }
        Ok((0..=room / self.stride)
            .map(|j| margin + room % self.stride / 2 + j * self.stride)
            .collect())
    }

    /// The weights, which add up to 1.
    pub fn weights(&self) -> Vec<f64> {
        let h = self.half_width as f64;
        let bump = |k: usize| {
            let s = (k as f64 + 1.0 - h) / h;
            let b = 1.0 - s * s;
            let b2 = b * b;
            let b4 = b2 * b2;
            b4 * b4 * b2
        };
        let bumps = Vec::from_iter((0..2 * self.half_width - 1).map(bump));
        let total = bumps.iter().fold(0.0, |total, p| total + p);
        bumps.iter().map(|p| p / total).collect()
    }
}

/// The averages of `samples`, with one set of `windows` an axis.
pub fn average(axes: &[Axis], windows: &[Windows], samples: &[f64]) -> Result<Vec<f64>> {
    let starts = axes
        .iter()
        .zip(windows)
        .map(|(axis, windows)| windows.starts(axis))
        .collect::<Result<Vec<_>>>()?;
    let (mut shape, mut result) = (grid::shape(axes), samples.to_vec());
    for axis in (1..axes.len()).chain([0]) {
        let weights = windows[axis].weights();
        result = grid::along(&shape, axis, &result, |v| {
            let under = |start: &usize| {
                (0..weights.len()).fold(0.0, |sum, k| sum + weights[k] * v[(start + k) % v.len()])
            };
            Ok(starts[axis].iter().map(under).map(canonical).collect())
        })?;
        shape[axis] = starts[axis].len();
    }
    Ok(result)
}
