//! Rules for the coordinates of one axis.

use crate::Result;
use crate::error::ensure;

/// The signed step between the two ends; 1 for a single point.
pub(crate) fn step(coordinates: &[f64]) -> f64 {
    match coordinates {
        [first, .., last] => (last - first) / (coordinates.len() - 1) as f64,
        _ => 1.0,
    }
}

/// Whether every coordinate lies on the line through the first and last, within
/// a thousandth of a step or float32 rounding, whichever is larger.
pub fn is_uniform(coordinates: &[f64]) -> bool {
    first_off_line(coordinates).is_none()
}

fn first_off_line(coordinates: &[f64]) -> Option<usize> {
    let (&first, &last) = (coordinates.first()?, coordinates.last()?);
    let step = step(coordinates);
    let reach = if first.abs() > last.abs() {
        first.abs()
    } else {
        last.abs()
    };
    let rounding = reach * f64::from(f32::EPSILON);
    // Far from the origin, float32 rounding exceeds a step and would excuse any
    // grid. That much is granted only to numbers that float32 can hold.
    let is_single = coordinates.iter().all(|&c| f64::from(c as f32) == c);
    let most = if is_single {
        f64::INFINITY
    } else {
        0.1 * step.abs()
    };
    let allowed = |gap: f64| gap <= 1e-3 * step.abs() || (gap <= rounding && gap <= most);
    (0..coordinates.len()).find(|&i| !allowed((coordinates[i] - (first + i as f64 * step)).abs()))
}

/// Finite, in strict order either way, and evenly spaced if declared so.
pub(super) fn check(coordinates: &[f64], declared_uniform: bool) -> Result<()> {
    let step = step(coordinates);
    for (i, c) in coordinates.iter().enumerate() {
        ensure!(
            c.is_finite(),
            schema,
            "entry {i} is {c}; give a finite number"
        );
    }
    for (i, pair) in coordinates.windows(2).enumerate() {
        let (a, b) = (pair[0], pair[1]);
        ensure!(
            step.is_finite() && if step > 0.0 { a < b } else { a > b },
            scope,
            "entries {i} and {} are {a} and {b}; sort the axis, and drop repeated points",
            i + 1
        );
    }
    match first_off_line(coordinates) {
        Some(i) if declared_uniform => Err(crate::Error::scope(format_args!(
            "the grid is declared uniform, but entry {i} is {} where even steps give {}; \
             resample the data, or set metadata.grid_regularity to \"nonuniform\"",
            coordinates[i],
            coordinates[0] + i as f64 * step
        ))),
        _ => Ok(()),
    }
}
