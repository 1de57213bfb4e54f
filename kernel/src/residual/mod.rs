//! An equation's residual on a grid: its derivatives by stencils, then its program.
//!
//! The order of the operations is in `docs/spec/program.md`.

mod balance;
mod slices;

pub use balance::Balance;
pub use slices::{Differentiate, Slices, Step};

use crate::grid::Grid;
use crate::program::{Input, Program, Size, Sum};
use crate::stencil::Stencil;
use crate::{Error, Isa, Result};

/// Given the scratch, this many points are worked on at once. They stay in cache.
pub const PIECE_POINTS: usize = 4096;

/// The least scratch has room for the program to work on this many points at once.
const LEAST_BLOCK: usize = 8;

/// The least scratch for [`Residual::evaluate`], where `slice_points` share an index on the first axis.
/// More is faster: it lets the program, then the stencils, take more points at once.
pub const fn scratch_len(size: Size, slice_points: usize) -> usize {
    columns_len(size, slice_points).saturating_add(size.block_scratch_len(LEAST_BLOCK))
}

const fn columns_len(size: Size, points: usize) -> usize {
    points.saturating_mul(size.inputs.saturating_add(1))
}

/// A compiled equation on a grid, with the accuracy of its stencils.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Residual<'a> {
    program: Program<'a>,
    grid: Grid,
    accuracy: usize,
    /// The first few that the program needs, by axis and order. Others are made at each use.
    stencils: [Option<(u8, u8, Stencil)>; 4],
}

impl<'a> Residual<'a> {
    /// Checks that `grid` has the program's axes, and the points for its stencils.
    pub fn new(program: Program<'a>, grid: &Grid, accuracy: usize) -> Result<Self> {
        let mut residual = Self {
            program,
            grid: *grid,
            accuracy,
            stencils: [const { None }; _],
        };
        for &input in program.inputs() {
            if let Input::Axis(axis) = input {
                grid.lines(axis.into())?;
            }
            for (axis, order) in (0..).zip(input.orders()) {
                if order == 0 || residual.kept(axis.into(), order.into()).is_some() {
                    continue;
                }
                let stencil = residual.make(axis.into(), order.into())?;
                if let Some(free) = residual.stencils.iter_mut().find(|slot| slot.is_none()) {
                    *free = Some((axis, order, stencil));
                }
            }
        }
        Ok(residual)
    }

    /// Writes `sum` at every point of the grid. `fields` holds one whole field after another.
    pub fn evaluate(
        &self,
        isa: Isa,
        fields: &[f64],
        sum: Sum,
        mut out: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        self.grid.check(out)?;
        let (lines, size) = (self.grid.lines(0)?, self.program.size());
        if scratch.len() < scratch_len(size, lines.inner) {
            return Err(Error::Scratch);
        }
        let needed =
            |points| columns_len(size, points).saturating_add(size.block_scratch_len(points));
        let mut count = PIECE_POINTS.checked_div(lines.inner).unwrap_or(0).max(1);
        while count > 1 && needed(count * lines.inner) > scratch.len() {
            count /= 2;
        }
        let mut start = 0;
        while start < lines.axis.len {
            let slices = Slices::new(&self.grid, start..lines.axis.len.min(start + count))?;
            let part = out.split_off_mut(..slices.points()).ok_or(Error::Length)?;
            self.on_slices(isa, &slices, fields, &mut [(sum, part)], scratch)?;
            start += count;
        }
        Ok(())
    }

    pub(crate) const fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Writes each of `sums` on `slices`.
    pub(crate) fn on_slices(
        &self,
        isa: Isa,
        slices: &Slices,
        fields: &[f64],
        sums: &mut [(Sum, &mut [f64])],
        mut scratch: &mut [f64],
    ) -> Result<()> {
        let (inputs, points, all) = (self.program.inputs(), slices.points(), self.grid.points());
        if fields.len().checked_rem(all) != Some(0) {
            return Err(Error::Length);
        }
        let field = |index: Option<usize>| {
            let start = index.unwrap_or(0).saturating_mul(all);
            fields
                .get(start..start.saturating_add(all))
                .ok_or(Error::Length)
        };
        let spare = scratch.split_off_mut(..points).ok_or(Error::Scratch)?;
        let columns = scratch
            .split_off_mut(..points.saturating_mul(inputs.len()))
            .ok_or(Error::Scratch)?;
        let mut differentiate =
            |step: &Step, input: &[f64], out: &mut [f64]| match self.kept(step.axis, step.order) {
                Some(stencil) => step.apply(isa, stencil, input, out),
                None => step.apply(isa, &self.make(step.axis, step.order)?, input, out),
            };
        let mut rest = &mut *columns;
        for &input in inputs {
            let column = rest.split_off_mut(..points).ok_or(Error::Scratch)?;
            slices.compute(
                input,
                field(input.field())?,
                &mut differentiate,
                column,
                spare,
            )?;
        }
        let columns = &*columns;
        let input = |index: usize| {
            let values = match inputs.get(index) {
                Some(input) if input.is_field() => {
                    field(input.field()).and_then(|all| slices.of(all)).ok()
                }
                _ => columns.get(index * points..(index + 1) * points),
            };
            values.unwrap_or_default()
        };
        for (sum, out) in sums {
            self.program.evaluate(isa, *sum, &input, out, scratch)?;
        }
        Ok(())
    }

    fn kept(&self, axis: usize, order: usize) -> Option<&Stencil> {
        let mut kept = self.stencils.iter().flatten();
        kept.find(|kept| (kept.0.into(), kept.1.into()) == (axis, order))
            .map(|kept| &kept.2)
    }

    fn make(&self, axis: usize, order: usize) -> Result<Stencil> {
        Stencil::new(&self.grid.lines(axis)?.axis, order, self.accuracy)
    }
}
