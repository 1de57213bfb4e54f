//! Spectral derivatives and shifts along one periodic line (the last part of `fourier.md`).

use std::f64::consts::TAU;

use crate::fourier::{Complex, back, dif, fft, is_smooth, pack, pad, root, unpack};
use crate::grid::Axis;
use crate::{Result, require};

/// Which parts of a filter are applied.
#[derive(Clone, Copy)]
enum Parity {
    Even,
    Odd,
    Both,
}

fn check(axis: &Axis) -> Result<()> {
    axis.check()?;
    require(axis.periodic, "NotPeriodic")
}

/// The derivative of the line `u`.
pub fn derivative(axis: &Axis, order: usize, u: &[f64]) -> Result<Vec<f64>> {
    check(axis)?;
    require((1..=6).contains(&order), "Order")?;
    let v = |k: usize| {
        let wavenumber = k as f64 * (TAU / (axis.len as f64 * axis.step));
        let power = (1..order).fold(wavenumber, |product, _| product * wavenumber);
        if order % 4 >= 2 { -power } else { power }
    };
    require(v(1).is_normal() && v(axis.len).is_normal(), "Step")?;
    Ok(match order % 2 {
        0 => filter(u, Parity::Even, |k| Complex(v(k), 0.0)),
        _ => filter(u, Parity::Odd, |k| Complex(0.0, v(k))),
    })
}

/// The line `u(x - distance)`.
pub fn shift(axis: &Axis, distance: f64, u: &[f64]) -> Result<Vec<f64>> {
    check(axis)?;
    let steps = distance / axis.step;
    require(steps.is_finite(), "NotFinite")?;
    Ok(filter(u, Parity::Both, |k| {
        root(k as f64 * (steps % axis.len as f64), axis.len)
    }))
}

fn filter(u: &[f64], parity: Parity, response: impl Fn(usize) -> Complex) -> Vec<f64> {
    let n = u.len();
    let gains = sums_and_differences(n, |k| {
        if 2 * k == n {
            Complex(response(k).0, 0.0)
        } else {
            response(k)
        }
    });
    let m = gains.len();
    let mut line = u.to_vec();
    line.resize(2 * m, 0.0);
    let modes = dif(&pack(&line));
    let filtered = |(k, (sum, difference)): (usize, (Complex, Complex))| {
        let (w, share) = (root(k as f64, 2 * m), 1.0 / (2 * m) as f64);
        let (a, b) = ((sum + difference * w.1) * share, difference * w.0 * share);
        let (z, p) = (modes[k], modes[(m - k) % m]);
        let even = Complex(a.0 * z.0 + b.0 * p.1, a.0 * z.1 + b.0 * p.0);
        let odd = Complex(-b.1 * p.0 - a.1 * z.1, a.1 * z.0 - -b.1 * p.1);
        match parity {
            Parity::Even => even,
            Parity::Odd => odd,
            Parity::Both => even + odd,
        }
    };
    unpack(&back(&Vec::from_iter(
        gains.into_iter().enumerate().map(filtered),
    )))[..n]
        .to_vec()
}

/// `S` and `D` for each mode of the packed line.
fn sums_and_differences(n: usize, h: impl Fn(usize) -> Complex) -> Vec<(Complex, Complex)> {
    if n.is_multiple_of(2) && is_smooth(n) {
        let m = n / 2;
        return (0..m)
            .map(|k| (h(k) + h(m - k).conj(), h(k) - h(m - k).conj()))
            .collect();
    }
    let m = pad(n);
    let spectrum = Vec::from_iter((0..n).map(|k| if 2 * k <= n { h(k).conj() } else { h(n - k) }));
    let mut kernel = Vec::from_iter(fft(&spectrum).iter().map(|g| g.0 / n as f64));
    kernel.resize(2 * m, 0.0);
    for j in 1..n {
        kernel[2 * m - n + j] = kernel[j];
    }
    let g = dif(&pack(&kernel));
    let gain = |k: usize| {
        let (p, w) = (g[(m - k) % m].conj(), root(k as f64, 2 * m));
        (g[k] + p, (g[k] - p) * Complex(w.1, -w.0))
    };
    (0..m).map(gain).collect()
}
