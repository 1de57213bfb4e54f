//! Uniform grids. Samples are row-major: the last axis is the fastest.

use crate::{Result, require};

/// The points `start + i * step`, for `i` in `0..len`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Axis {
    pub len: usize,
    pub start: f64,
    pub step: f64,
    pub periodic: bool,
}

impl Axis {
    /// Refuses an axis without points, without a step, or without finite ends.
    pub fn check(&self) -> Result<()> {
        let extent = self.len as f64 * self.step;
        require(
            self.len > 0 && self.step != 0.0 && self.start.is_finite() && extent.is_finite(),
            "Axis",
        )
    }

    /// The coordinate of point `i`.
    pub fn coordinate(&self, i: usize) -> f64 {
        self.start + i as f64 * self.step
    }
}

/// The number of points along each axis.
pub fn shape(axes: &[Axis]) -> Vec<usize> {
    axes.iter().map(|axis| axis.len).collect()
}

/// Every multi-index of `shape`, in row-major order.
pub fn indices(shape: &[usize]) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new()];
    for &len in shape {
        all = all
            .iter()
            .flat_map(|head| (0..len).map(move |i| [head, &[i][..]].concat()))
            .collect();
    }
    all
}

/// Where a multi-index lies among the samples.
pub fn offset(shape: &[usize], index: &[usize]) -> usize {
    shape
        .iter()
        .zip(index)
        .fold(0, |offset, (len, i)| offset * len + i)
}

/// Applies `operation` to every line along `axis`. It may change their length.
pub fn along<T: Copy>(
    shape: &[usize],
    axis: usize,
    samples: &[T],
    operation: impl Fn(&[T]) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let inner: usize = shape[axis + 1..].iter().product();
    let mut result = Vec::new();
    for slab in samples.chunks(shape[axis] * inner) {
        let line = |first: usize| {
            operation(&Vec::from_iter(
                slab[first..].iter().step_by(inner).copied(),
            ))
        };
        let lines = (0..inner).map(line).collect::<Result<Vec<_>>>()?;
        for i in 0..lines[0].len() {
            result.extend(lines.iter().map(|line| line[i]));
        }
    }
    Ok(result)
}
