//! Decodes a model's outputs, watches a ring of temperature sensors, and checks a symmetry of
//! their data. It has no heap, so all memory is sized at compile time.

#![no_std]
#![no_main]

mod decoding;
mod heat; // liegauge compile --pde "u_t = nu*u_xx" --param nu=0.1 --name heat -o src/heat.rs
mod sensors;
mod symmetry;

use cortex_m as _; // The critical section that the logger needs.
use defmt::{info, unwrap, warn};
use defmt_semihosting as _;
use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::monitor::{self, Monitor};
use liegauge_kernel::program::{Loaded, Program, Size};
use liegauge_kernel::{Isa, Result};

const SIZE: Size = Size::of(&heat::HEAT);
const ACCURACY: usize = 4;
/// A relative residual above this is not the heat equation's.
const ALARM: f64 = 0.01;

#[cortex_m_rt::entry]
fn main() -> ! {
    unwrap!(liegauge_kernel::self_test());
    unwrap!(decoding::run());
    let heat = unwrap!(Loaded::<{ SIZE.ops }>::new(&heat::HEAT));
    unwrap!(watch(heat.program()));
    info!(
        "translation in x: {}",
        unwrap!(symmetry::translation(heat.program()))
    );
    semihosting::process::exit(0)
}

/// Judges each row of samples as it comes, until one breaks the equation.
fn watch(equation: Program) -> Result<()> {
    let row = Grid::new(&[Axis::bounded(1, 0.0, sensors::PERIOD), sensors::STRIP])?;
    let mut memory = [0.0; monitor::memory_len(SIZE, sensors::COUNT, 1, ACCURACY)];
    let mut monitor = Monitor::new(equation, &row, 1, ACCURACY, &mut memory)?;
    for tick in 0.. {
        let Some(reading) = monitor.push(Isa::SCALAR, &sensors::read(tick))? else {
            continue;
        };
        if reading.latest > ALARM || reading.latest.is_nan() {
            warn!(
                "row {} breaks the heat equation: {}",
                reading.row, reading.latest
            );
            break;
        }
        if reading.row % 10 == 0 {
            info!(
                "row {}: relative residual so far {}",
                reading.row, reading.running
            );
        }
    }
    Ok(())
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    semihosting::process::exit(1)
}
