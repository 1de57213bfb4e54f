//! Uniform grids.
//!
//! A [`Grid`] holds geometry only. Its samples are a borrowed row-major `&[f64]`, with the last
//! axis contiguous and NaN for a missing sample. [`Samples`] owns both, for a `static`.

use crate::{Error, Result};

/// The most axes a grid has: time and three of space.
pub const MAX_AXES: usize = 4;

/// The points `start + i * step` for `i` in `0..len`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Axis {
    /// The number of points.
    pub len: usize,
    /// The first coordinate.
    pub start: f64,
    /// The distance from a point to the next; negative on a descending axis.
    pub step: f64,
    /// Whether point `len` is point 0 again.
    pub periodic: bool,
}

impl Axis {
    /// An axis with two ends.
    pub const fn bounded(len: usize, start: f64, step: f64) -> Self {
        Self {
            len,
            start,
            step,
            periodic: false,
        }
    }

    /// An axis that wraps around after `len` points.
    pub const fn periodic(len: usize, start: f64, step: f64) -> Self {
        Self {
            len,
            start,
            step,
            periodic: true,
        }
    }

    /// The coordinate of point `index`.
    pub const fn coordinate(&self, index: usize) -> f64 {
        self.start + index as f64 * self.step
    }

    /// `len * step`: the period, if the axis is periodic.
    pub const fn period(&self) -> f64 {
        self.len as f64 * self.step
    }

    pub(crate) const fn check(&self) -> Result<()> {
        let finite = self.start.is_finite() && self.period().is_finite();
        if finite && self.len > 0 && self.step != 0.0 {
            Ok(())
        } else {
            Err(Error::Axis)
        }
    }
}

/// One to [`MAX_AXES`] valid axes, the slowest first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Grid {
    axes: [Axis; MAX_AXES],
    rank: usize,
    points: usize,
}

/// A grid seen along one axis, as an array of shape `[outer, axis.len, inner]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Lines {
    /// The product of the lengths of the slower axes.
    pub outer: usize,
    /// The axis itself.
    pub axis: Axis,
    /// The product of the lengths of the faster axes, which is the axis's stride.
    pub inner: usize,
}

impl Grid {
    /// Checks the axes. Fails with [`Error::Rank`], [`Error::Axis`], or [`Error::Capacity`] if
    /// no slice could hold that many points.
    pub const fn new(axes: &[Axis]) -> Result<Self> {
        if axes.is_empty() || axes.len() > MAX_AXES {
            return Err(Error::Rank);
        }
        let unused = Axis::bounded(1, 0.0, 1.0);
        let mut grid = Self {
            axes: [unused; MAX_AXES],
            rank: axes.len(),
            points: 1,
        };
        let mut index = 0;
        while index < axes.len() && index < MAX_AXES {
            let axis = axes[index];
            if axis.check().is_err() {
                return Err(Error::Axis);
            }
            grid.points = grid.points.saturating_mul(axis.len);
            grid.axes[index] = axis;
            index += 1;
        }
        if grid.points > isize::MAX as usize / size_of::<f64>() {
            return Err(Error::Capacity);
        }
        Ok(grid)
    }

    /// The axes, the slowest first.
    #[inline]
    pub fn axes(&self) -> &[Axis] {
        self.axes.get(..self.rank).unwrap_or_default()
    }

    /// The number of points, which is the length of a slice of samples.
    pub const fn points(&self) -> usize {
        self.points
    }

    /// The grid seen along `axis`.
    pub fn lines(&self, axis: usize) -> Result<Lines> {
        let Some((slower, [axis, faster @ ..])) = self.axes().split_at_checked(axis) else {
            return Err(Error::NoSuchAxis);
        };
        let points = |axes: &[Axis]| axes.iter().map(|axis| axis.len).product();
        Ok(Lines {
            outer: points(slower),
            axis: *axis,
            inner: points(faster),
        })
    }

    /// Fails with [`Error::Length`] unless `samples` has one value a point.
    pub const fn check(&self, samples: &[f64]) -> Result<()> {
        if samples.len() == self.points {
            Ok(())
        } else {
            Err(Error::Length)
        }
    }
}

/// A grid that owns its samples, at most `CAPACITY` of them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Samples<const CAPACITY: usize> {
    grid: Grid,
    values: [f64; CAPACITY],
}

impl<const CAPACITY: usize> Samples<CAPACITY> {
    /// Zeros on `grid`, or [`Error::Capacity`].
    pub const fn zeros(grid: Grid) -> Result<Self> {
        if grid.points > CAPACITY {
            return Err(Error::Capacity);
        }
        Ok(Self {
            grid,
            values: [0.0; CAPACITY],
        })
    }

    /// The grid.
    pub const fn grid(&self) -> &Grid {
        &self.grid
    }

    /// One value a point.
    pub fn values(&self) -> &[f64] {
        self.values.get(..self.grid.points).unwrap_or_default()
    }

    /// One value a point, to write.
    pub fn values_mut(&mut self) -> &mut [f64] {
        self.values.get_mut(..self.grid.points).unwrap_or_default()
    }
}
