//! A program's inputs on part of a grid.

use core::ops::Range;

use crate::grid::{Axis, Grid, MAX_AXES};
use crate::program::Input;
use crate::stencil::Stencil;
use crate::{Error, Isa, Result};

/// The points of a grid whose index on the first axis is in a range.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Slices<'a> {
    grid: &'a Grid,
    range: Range<usize>,
    /// Points in one slice.
    inner: usize,
    /// The first slice's place along the first axis. In a ring it is not its place in memory.
    pub(crate) position: u64,
}

/// One derivative along one axis.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step {
    /// The axis's index in the grid.
    pub axis: usize,
    /// The derivative's order.
    pub order: usize,
    /// The axis's stride.
    pub inner: usize,
    /// On the first axis, the indices that are wanted: the input is a whole field. On the
    /// others it is `None`, and input and output are the same slices.
    pub range: Option<Range<usize>>,
}

impl Step {
    /// Takes the step with `stencil`.
    pub fn apply(&self, isa: Isa, stencil: &Stencil, input: &[f64], out: &mut [f64]) -> Result<()> {
        match self.range.clone() {
            Some(range) => stencil.apply_range(isa, input, self.inner, range, out),
            None => stencil.apply(isa, input, self.inner, out),
        }
    }
}

/// Takes a [`Step`] from its input to its output.
pub type Differentiate<'a> = dyn FnMut(&Step, &[f64], &mut [f64]) -> Result<()> + 'a;

impl<'a> Slices<'a> {
    /// Fails with [`Error::Length`] unless `range` is on the first axis and not empty.
    pub fn new(grid: &'a Grid, range: Range<usize>) -> Result<Self> {
        let lines = grid.lines(0)?;
        if range.is_empty() || range.end > lines.axis.len {
            return Err(Error::Length);
        }
        Ok(Self {
            grid,
            position: range.start as u64,
            range,
            inner: lines.inner,
        })
    }

    /// The whole grid.
    pub const fn grid(&self) -> &Grid {
        self.grid
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.range.len() * self.inner
    }

    /// These points of a whole `field`.
    pub fn of<'f>(&self, field: &'f [f64]) -> Result<&'f [f64]> {
        self.grid.check(field)?;
        field
            .get(self.range.start * self.inner..self.range.end * self.inner)
            .ok_or(Error::Length)
    }

    /// Writes `input` to `out`, unless it [is a field](Input::is_field) and can be read in place.
    ///
    /// `field` is the whole field that it is a derivative of. A mixed derivative is taken along
    /// the slowest axis first, by way of `spare`. Both buffers hold [`Self::points`] values.
    pub fn compute<'b>(
        &self,
        input: Input,
        field: &[f64],
        differentiate: &mut Differentiate,
        mut out: &'b mut [f64],
        mut spare: &'b mut [f64],
    ) -> Result<()> {
        if out.len() != self.points() || spare.len() != out.len() {
            return Err(Error::Length);
        }
        if let Input::Axis(axis) = input {
            return self.coordinates(axis.into(), out);
        }
        let orders: [u8; MAX_AXES] = input.orders();
        let steps = orders
            .into_iter()
            .enumerate()
            .filter(|&(_, order)| order > 0);
        // The buffers swap before each step, and the last step must land in `out`.
        if steps.clone().count() % 2 == 1 {
            core::mem::swap(&mut out, &mut spare);
        }
        for (taken, (axis, order)) in steps.enumerate() {
            core::mem::swap(&mut out, &mut spare);
            let step = Step {
                axis,
                order: order.into(),
                inner: self.grid.lines(axis)?.inner,
                range: (axis == 0).then(|| self.range.clone()),
            };
            let source = match (taken, axis) {
                (0, 0) => field,
                (0, _) => self.of(field)?,
                _ => &*spare,
            };
            differentiate(&step, source, out)?;
        }
        Ok(())
    }

    fn coordinates(&self, index: usize, mut out: &mut [f64]) -> Result<()> {
        let lines = self.grid.lines(index)?;
        let Axis {
            len, start, step, ..
        } = lines.axis;
        let mut at = if index == 0 { self.position } else { 0 };
        while !out.is_empty()
            && let Some(run) = out.split_off_mut(..lines.inner)
        {
            run.fill(start + at as f64 * step);
            at = if index > 0 && at + 1 == len as u64 {
                0
            } else {
                at.wrapping_add(1)
            };
        }
        Ok(())
    }
}
