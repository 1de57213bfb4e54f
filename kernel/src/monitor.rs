//! The residual of an equation on a stream of sensor rows, in fixed memory.
//!
//! ```
//! use liegauge_kernel::grid::{Axis, Grid};
//! use liegauge_kernel::monitor::{self, Monitor};
//! use liegauge_kernel::program::{Loaded, Size};
//!
//! // From `liegauge compile --pde "u_t = u_xx"`.
//! const HEAT: [u64; 9] = [
//!     0x4c47_5052_4f47_0001, 0x2_0000_0005, 0x2_0000_0002_0000, 0x2_0000_0100_0000,
//!     0x1_0001_0000, 0x1_0000_0000, 0x8_0001_0000, 0xa_0000_0000, 0xa_0002_0000,
//! ];
//! const SIZE: Size = Size::of(&HEAT);
//! let heat = Loaded::<{ SIZE.ops }>::new(&HEAT)?;
//!
//! // Five sensors one unit apart, read twice a second.
//! let row = Grid::new(&[Axis::bounded(1, 0.0, 0.5), Axis::bounded(5, 0.0, 1.0)])?;
//! let mut memory = [0.0; monitor::memory_len(SIZE, 5, 1, 2)];
//! let mut monitor = Monitor::new(heat.program(), &row, 1, 2, &mut memory)?;
//! for step in [0.0, 1.0, 2.0, 3.0] {
//!     let samples = [0.0, 1.0, 4.0, 9.0, 16.0].map(|square| square + step); // x² + 2t
//!     if let Some(reading) = monitor.push(liegauge_kernel::Isa::SCALAR, &samples)? {
//!         assert_eq!(reading.running, 0.0);
//!     }
//! }
//! # Ok::<(), liegauge_kernel::Error>(())
//! ```

use crate::grid::{Axis, Grid, MAX_AXES};
use crate::program::{Program, Size, Sum};
use crate::residual::{self, Balance, Residual, Slices};
use crate::{Error, Isa, Result, stencil};

/// The memory that a [`Monitor`] needs for rows of `points` samples of each of `fields`.
pub const fn memory_len(size: Size, points: usize, fields: usize, accuracy: usize) -> usize {
    let rows = ring_rows(size, accuracy)
        .saturating_mul(fields)
        .saturating_add(2);
    rows.saturating_mul(points)
        .saturating_add(residual::scratch_len(size, points))
}

/// The rows under the widest central stencil in time.
const fn ring_rows(size: Size, accuracy: usize) -> usize {
    match size.time_order {
        0 => 1,
        order => stencil::reach(order as usize, accuracy)
            .saturating_mul(2)
            .saturating_add(1),
    }
}

/// What a [`Monitor`] knows after a row.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reading<'a> {
    /// The row that was judged, from 0. It trails the newest by the time stencil's reach.
    pub row: u64,
    /// The residual at each of its points.
    pub residual: &'a [f64],
    /// The [relative residual](Balance::relative) of that row alone.
    pub latest: f64,
    /// The relative residual of all the rows judged since the start or the last restart.
    pub running: f64,
}

/// Keeps the last few rows in a ring, and judges the middle one. Its residuals have the bits
/// that [`Residual::evaluate`] gives on the whole recording.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Monitor<'a> {
    /// Its grid is the ring: a periodic time axis, on which every stencil is central.
    residual: Residual<'a>,
    ring: &'a mut [f64],
    scratch: &'a mut [f64],
    fields: usize,
    /// Where the next row goes.
    slot: usize,
    pushed: u64,
    running: Balance,
}

impl<'a> Monitor<'a> {
    /// `row` is the grid of the first row: its first axis is time, with one point, the start
    /// time and the time step. `memory` holds at least [`memory_len`] values.
    pub fn new(
        program: Program<'a>,
        row: &Grid,
        fields: usize,
        accuracy: usize,
        memory: &'a mut [f64],
    ) -> Result<Self> {
        let (time, size) = (row.lines(0)?.axis, program.size());
        let has_field = |index: usize| index < fields;
        if time.len != 1
            || !program
                .inputs()
                .iter()
                .all(|input| has_field(input.field().unwrap_or(0)))
        {
            return Err(Error::Length);
        }
        if accuracy > stencil::MAX_ACCURACY {
            return Err(Error::Accuracy);
        }
        if memory.len() < memory_len(size, row.points(), fields, accuracy) {
            return Err(Error::Scratch);
        }
        let mut axes = [Axis::periodic(ring_rows(size, accuracy), time.start, time.step); MAX_AXES];
        for (axis, given) in axes.iter_mut().zip(row.axes()).skip(1) {
            *axis = *given;
        }
        let grid = Grid::new(axes.get(..row.axes().len()).unwrap_or_default())?;
        let (ring, scratch) = memory
            .split_at_mut_checked(grid.points() * fields)
            .ok_or(Error::Scratch)?;
        let residual = Residual::new(program, &grid, accuracy)?;
        Ok(Self {
            residual,
            ring,
            scratch,
            fields,
            slot: 0,
            pushed: 0,
            running: Balance::new(),
        })
    }

    /// Takes the next row: all samples of the first field, then of the next, with NaN for a
    /// missing one. There is no reading until the ring is full.
    pub fn push(&mut self, isa: Isa, mut samples: &[f64]) -> Result<Option<Reading<'_>>> {
        let grid = self.residual.grid();
        let lines = grid.lines(0)?;
        let (rows, points) = (lines.axis.len, lines.inner);
        if samples.len() != self.fields * points {
            return Err(Error::Length);
        }
        for field in 0..self.fields {
            let start = (field * rows + self.slot) * points;
            let slot = self
                .ring
                .get_mut(start..start + points)
                .ok_or(Error::Length)?;
            for (slot, &sample) in slot
                .iter_mut()
                .zip(samples.split_off(..points).ok_or(Error::Length)?)
            {
                *slot = sample;
            }
        }
        let wrapped = |slot: usize| slot.checked_sub(rows).unwrap_or(slot);
        self.slot = wrapped(self.slot + 1);
        self.pushed = self.pushed.saturating_add(1);
        let Some(oldest) = self.pushed.checked_sub(rows as u64) else {
            return Ok(None);
        };

        let middle = wrapped(self.slot + rows / 2);
        let mut slices = Slices::new(grid, middle..middle + 1)?;
        slices.position = oldest + rows as u64 / 2;
        let mut scratch = &mut *self.scratch;
        let residual = scratch.split_off_mut(..points).ok_or(Error::Scratch)?;
        let magnitude = scratch.split_off_mut(..points).ok_or(Error::Scratch)?;
        let sums = &mut [
            (Sum::Residual, &mut *residual),
            (Sum::Magnitude, &mut *magnitude),
        ];
        self.residual
            .on_slices(isa, &slices, self.ring, sums, scratch)?;

        let mut latest = Balance::new();
        latest.add(isa, residual, magnitude);
        self.running.add(isa, residual, magnitude);
        Ok(Some(Reading {
            row: slices.position,
            residual,
            latest: latest.relative(),
            running: self.running.relative(),
        }))
    }

    /// Starts the running figure afresh. The rows in the ring stay.
    pub fn restart(&mut self) {
        self.running = Balance::new();
    }
}
