//! Points on the unit circle, without the flash that a general sine and cosine need.

use core::f64::consts::FRAC_PI_2;

use super::complex::Complex;

/// `exp(-2πi * numerator / denominator)`, for a ratio below 2^49 in size.
///
/// Whole quarter turns are removed before dividing, which is exact for integers.
pub(crate) fn clockwise(numerator: f64, denominator: f64) -> Complex<f64> {
    /// Adding this rounds to an integer, which is left in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let quarters = 4.0 * numerator / denominator + ROUNDER;
    let angle = (4.0 * numerator - (quarters - ROUNDER) * denominator) / denominator * FRAC_PI_2;
    let square = angle * angle;
    let (mut cos, mut sin) = (0.0, 0.0);
    for [even, odd] in TAYLOR.iter().rev() {
        cos = (cos + even) * square;
        sin = (sin + odd) * square;
    }
    let (cos, sin) = (1.0 + cos, angle + angle * sin);
    let (re, im) = match quarters.to_bits() % 4 {
        0 => (cos, -sin),
        1 => (-sin, -cos),
        2 => (-cos, sin),
        _ => (sin, cos),
    };
    Complex { re, im }
}

/// `(-1)^k / (2k)!` and `(-1)^k / (2k + 1)!` for `k` from 1 to 8.
const TAYLOR: [[f64; 2]; 8] = {
    let mut terms = [[0.0; 2]; 8];
    let (mut k, mut factorial) = (1, 1.0);
    while k <= terms.len() {
        let even = -factorial * (2 * k) as f64;
        factorial = even * (2 * k + 1) as f64;
        terms[k - 1] = [1.0 / even, 1.0 / factorial];
        k += 1;
    }
    terms
};
