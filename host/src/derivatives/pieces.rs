//! Runs a [`Sampler`] on a trajectory, one cache-sized piece at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::Sampler;
use crate::array::reserve;
use crate::error::ensure;
use crate::kernel::program::{Input, Program, Sum};
use crate::kernel::residual::{PIECE_POINTS, Slices};
use crate::kernel::weak::{Layout, STRIP};
use crate::{Array, Result, Trajectory, isa};

/// Fewer points are not worth waking a thread for.
const TASK_POINTS: usize = 1 << 15;

/// Values in a cache line, and in the widest vector.
const LINE: usize = 8;

/// The memory of one task, which a sampler keeps for the next.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    columns: Vec<f64>,
    scratch: Vec<f64>,
}

/// A sampler's inputs on some consecutive points.
pub struct Piece<'a> {
    inputs: Vec<&'a [f64]>,
    scratch: &'a mut Vec<f64>,
}

impl<'a> Piece<'a> {
    /// The values of the sampler's input `index`.
    pub fn input(&self, index: usize) -> &'a [f64] {
        self.inputs[index]
    }

    /// Evaluates `program`, whose input `i` is the sampler's input `positions[i]`.
    pub fn evaluate(
        &mut self,
        program: &Program,
        positions: &[usize],
        sum: Sum,
        out: &mut [f64],
    ) -> Result<()> {
        let scratch = aligned(self.scratch, program.size().block_scratch_len(out.len()));
        let input = |index: usize| self.inputs[positions[index]];
        Ok(program.evaluate(isa(), sum, &input, out, scratch)?)
    }
}

/// Writes one output on a piece.
type Formula<'a> = dyn Fn(usize, &mut Piece, &mut [f64]) -> Result<()> + Sync + 'a;

impl Sampler {
    /// Fills `out` with `outputs` planes of [`Self::plane_len`] values, NaN where missing.
    ///
    /// `formula(i, piece, values)` writes output `i` at each point of a piece. A value must
    /// depend on its own point only.
    pub fn sample(
        &self,
        trajectory: &Trajectory,
        outputs: usize,
        out: &mut Vec<f64>,
        formula: impl Fn(usize, &mut Piece, &mut [f64]) -> Result<()> + Sync,
    ) -> Result<()> {
        ensure!(
            trajectory.grid == *self.grid(),
            shape,
            "the trajectory is not on the grid that was planned for; make a plan for its own"
        );
        let planes: Vec<&[f64]> = trajectory.planes.iter().map(AsRef::as_ref).collect();
        resize(out, [outputs, self.plane_len()])?;
        match &self.layout {
            _ if outputs == 0 => Ok(()),
            None => self.fill(&planes, outputs, out, &formula),
            Some(layout) => self.average(layout, &planes, outputs, out, &formula),
        }
    }

    fn average(
        &self,
        layout: &Layout,
        planes: &[&[f64]],
        outputs: usize,
        out: &mut [f64],
        formula: &Formula,
    ) -> Result<()> {
        let reduced_len = self.grid().axes()[0].len * layout.reduced_len();
        let mut reduced = Vec::new();
        resize(&mut reduced, [outputs, reduced_len])?;
        self.fill(planes, outputs, &mut reduced, formula)?;
        let finish = |(reduced, out): (&[f64], &mut [f64])| {
            self.with_buffers(|Buffers { scratch, .. }| {
                let scratch = aligned(scratch, layout.step_scratch_len());
                Ok(layout.across_slices(isa(), reduced, out, scratch)?)
            })
        };
        (reduced.par_chunks(reduced_len))
            .zip(out.par_chunks_mut(layout.count()))
            .with_min_len(TASK_POINTS.div_ceil(reduced_len))
            .try_for_each(finish)
    }

    /// Writes each output slice by slice; a weak plan reduces each slice as it goes.
    fn fill(
        &self,
        planes: &[&[f64]],
        outputs: usize,
        out: &mut [f64],
        formula: &Formula,
    ) -> Result<()> {
        let slices = self.grid().axes()[0].len;
        let slice_len = self.grid().points() / slices;
        let fitting = (PIECE_POINTS / slice_len).max(1);
        let piece_slices = match self.grid().axes() {
            _ if self.operators.uses_fft(0) => slices,
            // These are vectorised across rows.
            [_, _] if self.layout.is_some() => fitting.next_multiple_of(STRIP),
            [_, _] if self.operators.uses_fft(1) => fitting.next_multiple_of(LINE),
            _ => fitting,
        };
        let plane_len = out.len() / outputs;
        let mut planes_out: Vec<_> = (out.chunks_mut(plane_len))
            .map(|plane| plane.chunks_mut(piece_slices * (plane_len / slices)))
            .collect();
        let mut parts: Vec<&mut [f64]> = Vec::new();
        for _ in 0..slices.div_ceil(piece_slices) {
            parts.extend(planes_out.iter_mut().filter_map(Iterator::next));
        }
        let pieces = TASK_POINTS.div_ceil(piece_slices * slice_len);
        let task = |(task, parts): (usize, &mut [&mut [f64]])| {
            self.with_buffers(|buffers| {
                for (index, parts) in (task * pieces..).zip(parts.chunks_mut(outputs)) {
                    let range = index * piece_slices..slices.min((index + 1) * piece_slices);
                    self.piece(planes, range, parts, formula, buffers)?;
                }
                Ok(())
            })
        };
        (parts.par_chunks_mut(pieces * outputs).enumerate()).try_for_each(task)
    }

    fn piece(
        &self,
        planes: &[&[f64]],
        range: Range<usize>,
        parts: &mut [&mut [f64]],
        formula: &Formula,
        Buffers { columns, scratch }: &mut Buffers,
    ) -> Result<()> {
        let slices = Slices::new(self.grid(), range)?;
        let inputs: &[Input] = &self.settings.inputs;
        // The odd number of lines keeps columns out of each other's cache sets.
        let stride = (slices.points().div_ceil(LINE) | 1) * LINE;
        let columns = aligned(columns, (inputs.len() + 1) * stride).chunks_mut(stride);
        let mut columns = columns.map(|column| &mut column[..slices.points()]);
        let spare = columns.next().expect("one column more than inputs");

        let values =
            self.operators
                .inputs(inputs, &slices, planes, columns.collect(), spare, scratch)?;
        let mut piece = Piece {
            inputs: values,
            scratch,
        };
        for (index, part) in parts.iter_mut().enumerate() {
            let Some(layout) = &self.layout else {
                formula(index, &mut piece, part)?;
                continue;
            };
            formula(index, &mut piece, spare)?;
            let scratch = aligned(piece.scratch, layout.step_scratch_len());
            layout.within_slices(isa(), spare, part, scratch)?;
        }
        Ok(())
    }

    fn with_buffers<T>(&self, work: impl FnOnce(&mut Buffers) -> T) -> T {
        let pool = || self.buffers.lock().expect("nothing panics under this lock");
        let mut buffer = pool().pop().unwrap_or_default();
        let result = work(&mut buffer);
        pool().push(buffer);
        result
    }
}

fn resize(buffer: &mut Vec<f64>, shape: [usize; 2]) -> Result<()> {
    let len = Array::checked_len(&shape)?;
    reserve(buffer, len.saturating_sub(buffer.len()))?;
    buffer.resize(len, 0.0);
    Ok(())
}

/// `len` values of `buffer` that start on a cache line. It grows if it must.
pub(super) fn aligned(buffer: &mut Vec<f64>, len: usize) -> &mut [f64] {
    if buffer.len() < len + LINE {
        buffer.resize(len + LINE, 0.0);
    }
    let start = buffer.as_ptr().align_offset(LINE * size_of::<f64>()) % LINE;
    &mut buffer[start..start + len]
}
