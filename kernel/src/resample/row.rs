//! A flow along one row of the grid, from sixteen paths in place of one a point.
//!
//! The sources are smooth along a row. So are the gains and offsets of a flow that is affine in
//! the fields. Where their Chebyshev series reach rounding level, they replace the integration.

use super::chebyshev::{self, Fit};
use super::paths::{Paths, Place};
use crate::Isa;
use crate::flow::block::{BLOCK, Block, add_product, each, largest};
use crate::flow::{Flow, MAX_VARIABLES, Points};
use crate::grid::{Axis, MAX_AXES};
use crate::lanes::dispatch;

/// A shorter row is cheaper to integrate point by point.
const SHORTEST_ROW: usize = 2 * BLOCK + 1;

/// Room for each field's offset and its gain from every field.
pub(super) const fn scratch_len(flow: &Flow) -> usize {
    flow.fields() * (flow.fields() + 1) * (BLOCK + 1)
}

pub(super) struct Row<'a> {
    axis: Axis,
    /// The shift in steps along each axis whose source varies along the row.
    shifts: [Fit; MAX_AXES],
    /// The offset of every field, then every field's gain from the first field, and so on.
    fields: &'a mut [Fit],
}

impl<'a> Row<'a> {
    /// `None` if this flow's rows are never fitted.
    pub fn new(flow: &Flow, axis: Axis, scratch: &'a mut [f64]) -> Option<Self> {
        (axis.len >= SHORTEST_ROW && flow.is_affine_in_fields()).then_some(Self {
            axis,
            shifts: [[0.0; BLOCK + 1]; MAX_AXES],
            fields: scratch.as_chunks_mut().0,
        })
    }

    /// Fits the row whose other coordinates are in `targets`, and whose `sources` are known along
    /// the axes before `first`. It overwrites the rest of both. `None` if it cannot be fitted.
    pub fn fit(
        &mut self,
        isa: Isa,
        paths: &mut Paths,
        first: usize,
        [targets, sources]: [&mut Place; 2],
    ) -> Option<()> {
        let (flow, grid) = (paths.job.flow, paths.job.grid);
        let (last, half) = (flow.axes().checked_sub(1)?, self.half());
        *targets.get_mut(last)? =
            each(|l| self.axis.start + (half + half * chebyshev::POINTS[l]) * self.axis.step);
        paths.trace(first..last + 1, targets, sources)?;
        dispatch!(isa, |_zero| {
            let places = targets.iter().zip(&*sources).zip(grid.axes());
            for (number, (((target, source), axis), fit)) in
                places.zip(&mut self.shifts).enumerate()
            {
                if paths.varies_along_row(number) {
                    let shift = each(|l| (source[l] - target[l]) / axis.step);
                    let scale = (paths.job.sizes.get(number)? + largest(source)) / axis.step.abs();
                    *fit = chebyshev::fit(&shift, scale)?;
                }
            }
            if !paths.moves_fields() {
                return Some(());
            }
            let sizes = paths.field_sizes();
            let mut fits = self.fields.iter_mut();
            let mut offsets: Points = [[0.0; BLOCK]; MAX_VARIABLES];
            paths.values().fill([0.0; BLOCK]);
            paths.carry(sources)?;
            for ((image, offset), size) in paths.values().iter().zip(&mut offsets).zip(sizes) {
                *fits.next()? = chebyshev::fit(image, size + largest(image))?;
                *offset = *image;
            }
            for (probed, &size) in sizes.iter().enumerate().take(flow.fields()) {
                paths.values().fill([0.0; BLOCK]);
                *paths.values().get_mut(probed)? = [size; BLOCK];
                paths.carry_again(sources)?;
                for (image, offset) in paths.values().iter().zip(&offsets) {
                    let gain = each(|l| (image[l] - offset[l]) / size);
                    let scale = (largest(image) + largest(offset)) / size;
                    *fits.next()? = chebyshev::fit(&gain, scale)?;
                }
            }
            Some(())
        })
    }

    fn half(&self) -> f64 {
        (self.axis.len - 1) as f64 / 2.0
    }

    /// Indices along the row, mapped to [-1, 1].
    #[inline(always)]
    pub fn places(&self, indices: &Block) -> Block {
        let (half, scale) = (self.half(), 1.0 / self.half());
        each(|lane| (indices[lane] - half) * scale)
    }

    #[inline(always)]
    pub fn shifts(&self, axis: usize, places: &Block) -> Block {
        let shifts = self.shifts.get(axis);
        (shifts.and_then(|fit| chebyshev::evaluate(fit, places))).unwrap_or([0.0; BLOCK])
    }

    /// The new value of `field`, from the `values` of all fields at the sources.
    #[inline(always)]
    pub fn image(&self, field: usize, values: &[Block], places: &Block) -> Option<Block> {
        let offset = chebyshev::evaluate(self.fields.get(field)?, places);
        let mut image = offset.unwrap_or([0.0; BLOCK]);
        for (from, value) in values.iter().enumerate() {
            let fit = self.fields.get((from + 1) * values.len() + field)?;
            // A field stays missing even where the flow has scaled it to nothing.
            let own = (from == field).then_some([0.0; BLOCK]);
            if let Some(gain) = chebyshev::evaluate(fit, places).or(own) {
                add_product(&mut image, &gain, value);
            }
        }
        Some(image)
    }
}
