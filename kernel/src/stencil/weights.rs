//! Finite-difference weights from Lagrange's formula.

use super::MAX_ORDER;

/// The weight of point `tap` in derivative `order` at point `at`, on the points `0..points`.
///
/// Up to 14 points, every intermediate is an integer below 2^53, so only the division rounds.
#[inline(never)]
pub(super) fn weight(order: usize, points: usize, at: usize, tap: usize) -> f64 {
    // The derivatives at `at` of the product of `x - other`, one factor at a time.
    let mut derivatives = [0_i64; MAX_ORDER + 1];
    derivatives[0] = 1;
    let mut denominator = 1;
    for other in (0..points as i64).filter(|&other| other != tap as i64) {
        let mut lower = 0;
        for (k, derivative) in (0..).zip(&mut derivatives) {
            let next = *derivative * (at as i64 - other) + k * lower;
            lower = core::mem::replace(derivative, next);
        }
        denominator *= tap as i64 - other;
    }
    let numerator = derivatives
        .get(order)
        .map_or(0, |value| value * denominator.signum());
    numerator as f64 / denominator.abs() as f64
}
