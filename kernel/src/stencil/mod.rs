//! Finite differences along any axis of a grid.
//!
//! Stencils are central, and wrap around on a periodic axis. Near the ends of a bounded axis they
//! are one-sided, with the same order of accuracy. A result is missing if any sample in its window
//! is, its own point included.
//!
//! ```
//! use liegauge_kernel::{Isa, grid::Axis, stencil::Stencil};
//!
//! let squares = [0.0, 1.0, 4.0, 9.0, 16.0];
//! let mut slopes = [0.0; 5];
//! let stencil = Stencil::new(&Axis::bounded(5, 0.0, 1.0), 1, 2)?;
//! stencil.apply(Isa::detect(), &squares, 1, &mut slopes)?;
//! assert_eq!(slopes, [0.0, 2.0, 4.0, 6.0, 8.0]);
//! # Ok::<(), liegauge_kernel::Error>(())
//! ```

mod across;
mod formula;
mod lines;
mod loops;
mod weights;

use core::ops::Range;

use crate::grid::Axis;
use crate::{Error, Isa, Result};
use loops::Rows;
use weights::weight;

/// The highest derivative order.
pub const MAX_ORDER: usize = 6;
/// The highest order of accuracy.
pub const MAX_ACCURACY: usize = 8;
/// The most samples that one result depends on.
pub const MAX_TAPS: usize = MAX_ORDER + MAX_ACCURACY;

const MAX_REACH: usize = reach(MAX_ORDER, MAX_ACCURACY);

/// How many points a central stencil reads on each side.
pub const fn reach(order: usize, accuracy: usize) -> usize {
    (order.div_ceil(2) + accuracy / 2).saturating_sub(1)
}

/// The fewest points that an axis needs for this stencil.
pub const fn min_points(order: usize, accuracy: usize, periodic: bool) -> usize {
    if periodic {
        2 * reach(order, accuracy) + 1
    } else {
        order + accuracy
    }
}

/// One derivative along one axis, with its weights worked out.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stencil {
    len: usize,
    periodic: bool,
    odd: bool,
    reach: usize,
    /// The size of a one-sided window.
    end_taps: usize,
    /// The weights of the centre and of the points after it.
    central: [f64; MAX_REACH + 1],
    /// The weights for each of the first `reach` points. The last points mirror them.
    ends: [[f64; MAX_TAPS]; MAX_REACH],
}

/// Which formula serves a point.
#[derive(Clone, Copy)]
enum Place {
    Central,
    /// One-sided, this many points from the first or the last.
    End {
        depth: usize,
        last: bool,
    },
}

impl Stencil {
    /// The derivative of `order` 1 to 6, with an error of `step` to the power `accuracy`: 2, 4, 6
    /// or 8. The axis needs [`min_points`].
    pub fn new(axis: &Axis, order: usize, accuracy: usize) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Order);
        }
        if !matches!(accuracy, 2 | 4 | 6 | 8) {
            return Err(Error::Accuracy);
        }
        let unit = (1..order).fold(axis.step, |power, _| power * axis.step);
        axis.check()?;
        if !unit.is_normal() {
            return Err(Error::Step);
        }
        if axis.len < min_points(order, accuracy, axis.periodic) {
            return Err(Error::TooFewPoints);
        }
        let reach = reach(order, accuracy);
        let mut stencil = Self {
            len: axis.len,
            periodic: axis.periodic,
            odd: order % 2 == 1,
            reach,
            end_taps: order + accuracy,
            central: [0.0; _],
            ends: [[0.0; _]; _],
        };
        let fill = |weights: &mut [f64], points, at, first| {
            for (slot, tap) in weights.iter_mut().zip(first..points) {
                *slot = weight(order, points, at, tap) / unit;
                if !slot.is_finite() {
                    return Err(Error::Step);
                }
            }
            Ok(())
        };
        fill(&mut stencil.central, 2 * reach + 1, reach, reach)?;
        if !axis.periodic {
            for (weights, at) in stencil.ends.iter_mut().zip(0..reach) {
                fill(weights, order + accuracy, at, 0)?;
            }
        }
        Ok(stencil)
    }

    /// How many points the central formula reads on each side.
    pub const fn reach(&self) -> usize {
        self.reach
    }

    /// The indices that the result at `index` reads, in the order [`combine`](Self::combine) wants.
    pub fn taps(&self, index: usize) -> impl ExactSizeIterator<Item = usize> + Clone + use<> {
        let (len, reach) = (self.len, self.reach);
        let (first, count) = match self.place(index) {
            Place::Central if index < reach => (index + len - reach, 2 * reach + 1),
            Place::Central => (index - reach, 2 * reach + 1),
            Place::End { last: false, .. } => (0, self.end_taps),
            Place::End { last: true, .. } => (len - self.end_taps, self.end_taps),
        };
        (first..first.saturating_add(count)).map(move |tap| tap.checked_sub(len).unwrap_or(tap))
    }

    /// Differentiates `input`, of shape `[outer, len, inner]`, along its middle axis.
    /// [`Grid::lines`](crate::grid::Grid::lines) gives `inner`.
    pub fn apply(&self, isa: Isa, input: &[f64], inner: usize, output: &mut [f64]) -> Result<()> {
        let block = self.len.saturating_mul(inner);
        if input.len() != output.len() || input.len().checked_rem(block) != Some(0) {
            return Err(Error::Length);
        }
        if inner == 1 {
            return lines::differentiate(isa, self, input, output).ok_or(Error::Length);
        }
        for (input, output) in lines::pieces(input, output, block) {
            self.apply_range(isa, input, inner, 0..self.len, output)?;
        }
        Ok(())
    }

    /// Differentiates `input`, of shape `[len, inner]`, at the indices in `range` only.
    /// `output` has shape `[range.len(), inner]`.
    pub fn apply_range(
        &self,
        isa: Isa,
        input: &[f64],
        inner: usize,
        range: Range<usize>,
        output: &mut [f64],
    ) -> Result<()> {
        if self.len.checked_mul(inner) != Some(input.len())
            || range.end > self.len
            || output.len() != range.len() * inner
        {
            return Err(Error::Length);
        }
        across::differentiate(isa, self, input, inner, range, output).ok_or(Error::Length)
    }

    /// The derivative at `index` from rows held anywhere, such as in a ring buffer: one row for
    /// each of [`taps(index)`](Self::taps), as long as `output`. The bits are those of `apply`.
    pub fn combine(
        &self,
        isa: Isa,
        index: usize,
        rows: &[&[f64]],
        output: &mut [f64],
    ) -> Result<()> {
        if index >= self.len
            || rows.len() != self.taps(index).len()
            || rows.iter().any(|row| row.len() != output.len())
        {
            return Err(Error::Length);
        }
        if output.is_empty() {
            return Ok(());
        }
        loops::combine(isa, self, self.place(index), Rows::Listed(rows), output)
            .ok_or(Error::Length)
    }

    fn place(&self, index: usize) -> Place {
        let depth = index.min((self.len - 1).saturating_sub(index));
        if self.periodic || depth >= self.reach {
            Place::Central
        } else {
            Place::End {
                depth,
                last: depth < index,
            }
        }
    }
}
