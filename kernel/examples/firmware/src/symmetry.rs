//! Verifies on the device that the recorded data, moved along x, still solve the equation.

use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::norm::{Accumulator, Norm};
use liegauge_kernel::program::{Program, Sum};
use liegauge_kernel::residual::{self, Residual};
use liegauge_kernel::spectral::Spectral;
use liegauge_kernel::sweep::{self, Class, EPSILONS};
use liegauge_kernel::{Isa, Result};

use crate::sensors::{self, COUNT, STRIP};
use crate::{ACCURACY, SIZE};

const ROWS: usize = 8;
const POINTS: usize = ROWS * COUNT;

/// For each step ε, the error is how much the shift changes the residual, against the data's size.
pub fn translation(equation: Program) -> Result<Class> {
    let rows: [_; ROWS] = core::array::from_fn(sensors::read);
    let u = rows.as_flattened();
    let grid = Grid::new(&[Axis::bounded(ROWS, 0.0, sensors::PERIOD), STRIP])?;
    let residual = Residual::new(equation, &grid, ACCURACY)?;
    let mut scratch = [0.0; residual::scratch_len(SIZE, COUNT)];
    let [mut before, mut after, mut shifted] = [[0.0; POINTS]; 3];
    residual.evaluate(Isa::SCALAR, u, Sum::Residual, &mut before, &mut scratch)?;
    let mut size = Accumulator::new(Norm::L2);
    size.add(Isa::SCALAR, u);

    let plan = Spectral::new(&STRIP, [0.0; Spectral::storage_len(COUNT)])?;
    let mut work = [0.0; Spectral::scratch_len(COUNT)];
    let mut errors = [0.0; EPSILONS.len()];
    for (error, epsilon) in errors.iter_mut().zip(EPSILONS) {
        let shift = plan.shift(epsilon, [0.0; Spectral::filter_len(COUNT)], &mut work)?;
        plan.apply(Isa::SCALAR, u, 1, &mut [shift.to(&mut shifted)], &mut work)?;
        residual.evaluate(
            Isa::SCALAR,
            &shifted,
            Sum::Residual,
            &mut after,
            &mut scratch,
        )?;
        let mut change = Accumulator::new(Norm::L2);
        change.add_difference(Isa::SCALAR, &after, &before)?;
        *error = change.relative_to(&size);
    }
    defmt::info!("errors of the sweep: {}", errors);
    sweep::classify(&errors)
}
