//! Time stepping that refines its own step and grid until they no longer matter.

use num_complex::Complex64;

use super::system::System;
use crate::Result;
use crate::error::ensure;

/// How far a leg may move when its step is halved, relative to the largest
/// coefficient. The finer result, which is kept, is about 15 times closer.
const STEP_TOLERANCE: f64 = 2e-10;
/// The largest relative coefficient allowed in the top quarter of the modes.
const TAIL_TOLERANCE: f64 = 1e-10;
const MAX_GRID: usize = 1 << 13;
/// The most steps times grid points in one leg.
const MAX_WORK: usize = 1 << 20;

pub struct Solver<'a> {
    pub system: System<'a>,
    pub state: Vec<Complex64>,
    /// The steps that the last leg needed.
    steps: usize,
}

impl<'a> Solver<'a> {
    pub fn new((system, state): (System<'a>, Vec<Complex64>)) -> Self {
        Self {
            system,
            state,
            steps: 1,
        }
    }

    /// Moves the state over one short leg, from time `start`.
    pub fn advance(&mut self, start: f64, span: f64) -> Result<()> {
        let mut coarse = self.run(start, span, self.steps)?;
        loop {
            let series = self.system.series;
            let grid = self.system.points.pow(series.rank as u32);
            ensure!(
                grid <= MAX_GRID && grid * self.steps <= MAX_WORK,
                scope,
                "near t = {start:.3} the solution blows up, or changes too sharply to resolve; \
                 give parameters nearer the defaults, or a shorter duration"
            );
            let fine = self.run(start, span, 2 * self.steps)?;
            let scale = largest(fine.iter().copied());
            let change = largest(fine.iter().zip(&coarse).map(|(a, b)| a - b));
            let in_tail = |i: usize| {
                series
                    .mode(i % series.len())
                    .any(|mode| 4 * mode >= 3 * series.modes)
            };
            let tail = largest((0..fine.len()).filter(|&i| in_tail(i)).map(|i| fine[i]));
            if !scale.is_finite() || change > STEP_TOLERANCE * scale {
                self.steps *= 2;
                coarse = fine;
            } else if tail > TAIL_TOLERANCE * scale {
                (self.system, self.state) = self.system.refined(&self.state)?;
                coarse = self.run(start, span, self.steps)?;
            } else {
                if 32.0 * change < STEP_TOLERANCE * scale {
                    self.steps = self.steps.div_ceil(2);
                }
                self.state = fine;
                return Ok(());
            }
        }
    }

    /// Krogstad's fourth-order exponential Runge-Kutta scheme, which takes the
    /// stiff linear part exactly.
    fn run(&mut self, start: f64, span: f64, steps: usize) -> Result<Vec<Complex64>> {
        let h = span / steps as f64;
        let system = &mut self.system;
        let phis = |h: f64| {
            system
                .linear
                .iter()
                .map(|&linear| phi(linear * h))
                .collect::<Vec<_>>()
        };
        let (half, full) = (phis(h / 2.0), phis(h));
        let mut u = self.state.clone();
        let each = |f: &dyn Fn(usize) -> Complex64| (0..half.len()).map(f).collect::<Vec<_>>();
        for step in 0..steps {
            if u[0].re.is_nan() {
                break;
            }
            let t = start + step as f64 * h;
            let nu = system.rest(&u, t)?;
            let a = each(&|i| half[i][0] * u[i] + half[i][1] * nu[i] * (h / 2.0));
            let na = system.rest(&a, t + h / 2.0)?;
            let b = each(&|i| a[i] + half[i][2] * (na[i] - nu[i]) * h);
            let nb = system.rest(&b, t + h / 2.0)?;
            let euler = each(&|i| full[i][0] * u[i] + full[i][1] * nu[i] * h);
            let c = each(&|i| euler[i] + full[i][2] * (nb[i] - nu[i]) * (2.0 * h));
            let nc = system.rest(&c, t + h)?;
            u = each(&|i| {
                let (middle, end) = (na[i] + nb[i] - 2.0 * nu[i], nc[i] - nu[i]);
                euler[i]
                    + (full[i][2] * (2.0 * middle - end) + full[i][3] * (end - middle) * 4.0) * h
            });
        }
        Ok(u)
    }
}

/// The largest modulus, or infinity if any is NaN.
fn largest(values: impl Iterator<Item = Complex64>) -> f64 {
    let squares = values
        .map(|c| c.norm_sqr())
        .map(|x| if x.is_nan() { f64::INFINITY } else { x });
    squares.max_by(f64::total_cmp).unwrap_or(0.0).sqrt()
}

/// `φ₀ = exp z` and `φₖ₊₁ = (φₖ − 1/k!) / z`, up to `φ₃`.
fn phi(z: Complex64) -> [Complex64; 4] {
    const INVERSE_FACTORIALS: [f64; 3] = [1.0, 1.0, 0.5];
    let mut phi = [Complex64::ZERO; 4];
    if z.norm_sqr() < 1.0 {
        // The recurrence cancels near 0, so run it down from the series of φ₃.
        phi[3] = (4..=20)
            .rev()
            .fold(Complex64::ONE, |sum, k| 1.0 + sum * z / f64::from(k))
            / 6.0;
        for k in (0..3).rev() {
            phi[k] = phi[k + 1] * z + INVERSE_FACTORIALS[k];
        }
    } else {
        phi[0] = Complex64::new(libm::cos(z.im), libm::sin(z.im)) * libm::exp(z.re);
        for k in 0..3 {
            phi[k + 1] = (phi[k] - INVERSE_FACTORIALS[k]) / z;
        }
    }
    phi
}

#[cfg(test)]
mod tests {
    use super::super::fourier::Fourier;
    use super::*;
    use crate::equation::{Equation, Parameters};

    /// Follows `exact(t, x)`, one entry an unknown, on `[-30, 30)` up to t = 0.5.
    fn follows(equation: &str, exact: impl Fn(f64, f64) -> Vec<f64>) {
        let equation = Equation::parse(equation, &Parameters::new()).unwrap();
        let planes = |t| -> Vec<Vec<f64>> {
            let plane = |unknown| {
                (0..512)
                    .map(|i| exact(t, f64::from(i) * 60.0 / 512.0 - 30.0)[unknown])
                    .collect()
            };
            (0..exact(0.0, 0.0).len()).map(plane).collect()
        };
        let mut solver = Solver::new(System::new(&equation, 60.0, 512, planes(0.0)).unwrap());
        (0..25).for_each(|leg| solver.advance(f64::from(leg) * 0.02, 0.02).unwrap());
        let series = solver.system.series;
        for (state, exact) in solver.state.chunks(series.len()).zip(planes(0.5)) {
            let found = Fourier::new(512)
                .unwrap()
                .sample(series, state, &[0], 512)
                .unwrap();
            let error = largest(found.iter().zip(exact).map(|(a, b)| (a - b).into()));
            assert!(error < 1e-9, "{equation}: {error:e}");
        }
    }

    fn sech(x: f64) -> f64 {
        1.0 / libm::cosh(x)
    }

    #[test]
    fn kdv_soliton() {
        follows("u_t + 6*u*u_x + u_xxx = 0", |t, x| {
            vec![0.5 * libm::pow(sech((x - t) / 2.0), 2.0)]
        });
    }

    #[test]
    fn schroedinger_soliton() {
        follows(
            "u_t = -0.5*v_xx - (u^2 + v^2)*v; v_t = 0.5*u_xx + (u^2 + v^2)*u",
            |t, x| {
                let (envelope, phase) = (sech(x - 0.5 * t), 0.5 * x + 0.375 * t);
                vec![envelope * libm::cos(phase), envelope * libm::sin(phase)]
            },
        );
    }

    #[test]
    fn sine_gordon_breather() {
        follows("u_tt = u_xx - sin(u)", |t, x| {
            let envelope = 0.8 / 0.6 * sech(0.8 * x);
            let (w, rate) = (
                envelope * libm::sin(0.6 * t),
                0.6 * envelope * libm::cos(0.6 * t),
            );
            vec![4.0 * libm::atan(w), 4.0 * rate / (1.0 + w * w)]
        });
    }
}
