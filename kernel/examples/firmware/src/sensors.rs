//! Stands in for the hardware: a strip of sensors around a metal ring, in which heat spreads.

use core::f64::consts::TAU;

use liegauge_kernel::grid::Axis;

pub const COUNT: usize = 32;
pub const STRIP: Axis = Axis::periodic(COUNT, 0.0, TAU / COUNT as f64);
/// Seconds between rows.
pub const PERIOD: f64 = 0.05;

/// The temperatures at one tick. Sensor 7 goes wrong at tick 30.
pub fn read(tick: usize) -> [f64; COUNT] {
    let decay = libm::exp(-0.1 * PERIOD * tick as f64);
    core::array::from_fn(|sensor| {
        let offset = if sensor == 7 && tick >= 30 { 0.5 } else { 0.0 };
        20.0 + decay * libm::sin(STRIP.coordinate(sensor)) + offset
    })
}
