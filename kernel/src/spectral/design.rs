//! From a filter's factor for each mode to the coefficients that [`mix`](super::mix) uses.

use core::f64::consts::TAU;

use super::mix::Symmetry;
use super::{Shape, complex_len, is_direct};
use crate::fft::batch::Vectors;
use crate::fft::complex::Complex;
use crate::fft::plan::Plan;
use crate::fft::turn::clockwise;
use crate::grid::Axis;
use crate::stencil::MAX_ORDER;
use crate::{Error, Result};

/// What a filter multiplies each mode by.
#[derive(Clone, Copy)]
pub(super) enum Response {
    /// `wavenumber` is that of mode 1.
    Derivative { order: usize, wavenumber: f64 },
    /// Less than a period, in steps of the axis.
    Shift { steps: f64 },
}

/// A padded filter needs its kernel, and a transform of the line's own length to find it.
pub(super) const fn scratch_len(len: usize) -> usize {
    if is_direct(len) {
        0
    } else {
        2 * (complex_len(len) + Plan::table_len(len) + Plan::work_len(len) + len)
    }
}

impl Response {
    pub fn derivative(axis: &Axis, order: usize) -> Result<Self> {
        if !(1..=MAX_ORDER).contains(&order) {
            return Err(Error::Order);
        }
        let wavenumber = TAU / axis.period();
        let in_range = |mode: usize| power(mode as f64 * wavenumber, order).is_normal();
        if in_range(1) && in_range(axis.len) {
            Ok(Self::Derivative { order, wavenumber })
        } else {
            Err(Error::Step)
        }
    }

    pub fn shift(axis: &Axis, distance: f64) -> Result<Self> {
        let steps = distance / axis.step;
        if !steps.is_finite() {
            return Err(Error::NotFinite);
        }
        Ok(Self::Shift {
            steps: remainder(steps, axis.len as f64),
        })
    }

    pub fn symmetry(self) -> Symmetry {
        match self {
            Self::Derivative { order, .. } if order % 2 == 1 => Symmetry::Odd,
            Self::Derivative { .. } => Symmetry::Even,
            Self::Shift { .. } => Symmetry::None,
        }
    }

    /// The factor for `mode`, from 0 to `len / 2`.
    fn at(self, mode: usize, len: usize) -> Complex<f64> {
        let factor = match self {
            Self::Derivative { order, wavenumber } => {
                let size = power(mode as f64 * wavenumber, order);
                let size = if order % 4 < 2 { size } else { -size };
                Complex { re: size, im: 0.0 }.swap_if(order % 2 == 1)
            }
            Self::Shift { steps } => clockwise(mode as f64 * steps, len as f64),
        };
        if 2 * mode == len {
            Complex { im: 0.0, ..factor }
        } else {
            factor
        }
    }

    /// Writes `[a.re, a.im, b.re, b.im]` for each mode, where the forward transform leaves it.
    pub fn design(
        self,
        shape: &Shape,
        twiddles: &[[f64; 2]],
        storage: &mut [f64],
        scratch: &mut [f64],
    ) -> Option<()> {
        let (len, radix) = (shape.axis.len, &shape.radix);
        let table = storage.as_chunks_mut().0.get_mut(..radix.len)?;
        let kernel = if is_direct(len) {
            None
        } else {
            let (kernel, scratch) = scratch.split_at_mut_checked(2 * radix.len)?;
            self.kernel(len, kernel, scratch)?;
            radix.forward(Vectors::SCALAR, twiddles, kernel);
            Some(kernel.as_chunks().0)
        };
        for (mode, position) in radix.positions().enumerate() {
            let turn = clockwise(mode as f64, (2 * radix.len) as f64);
            // The sum and the difference of the factor for this mode and its mirror's conjugate.
            let (low, high) = match kernel {
                None => (self.at(mode, len), self.at(radix.len - mode, len).conj()),
                Some(kernel) => {
                    let run = radix.mirrored_runs().find(|run| run.contains(&position))?;
                    let mirror = kernel.get(run.start + (run.end - 1 - position))?;
                    (
                        Complex::splat(0.0, kernel.get(position)?),
                        Complex::splat(0.0, mirror).conj(),
                    )
                }
            };
            let (sum, gap) = (low + high, low - high);
            let gap = if kernel.is_some() {
                gap * Complex {
                    re: turn.im,
                    im: -turn.re,
                }
            } else {
                gap
            };
            let unit = 1.0 / (2 * radix.len) as f64;
            let (a, b) = (
                (sum + gap.scale(turn.im)).scale(unit),
                gap.scale(turn.re).scale(unit),
            );
            *table.get_mut(position)? = [a.re, a.im, -b.im, b.re];
        }
        Some(())
    }

    /// Fills `kernel` with the filter's response to an impulse, at lags `1 - len..len`.
    fn kernel(self, len: usize, kernel: &mut [f64], scratch: &mut [f64]) -> Option<()> {
        let (table, scratch) = scratch
            .as_chunks_mut()
            .0
            .split_at_mut_checked(Plan::table_len(len))?;
        let (work, taps) = scratch.split_at_mut_checked(Plan::work_len(len))?;
        let taps = taps.get_mut(..len)?;
        for (mode, slot) in work.get_mut(..len)?.iter_mut().enumerate() {
            *slot = if 2 * mode <= len {
                self.at(mode, len).conj()
            } else {
                self.at(len - mode, len)
            }
            .pair();
        }
        Plan::new(len, table)?.transform(
            Vectors::SCALAR,
            table,
            work.as_flattened_mut(),
            taps.as_flattened_mut(),
        )?;
        kernel.fill(0.0);
        for (lag, [tap, _]) in taps.iter().enumerate() {
            let tap = tap / len as f64;
            *kernel.get_mut(lag)? = tap;
            if lag > 0 {
                *kernel.get_mut(kernel.len() - len + lag)? = tap;
            }
        }
        Some(())
    }
}

/// C's `fmod` for a finite `value` and a `modulus` from 1 up, in far less flash than `libm`'s.
fn remainder(value: f64, modulus: f64) -> f64 {
    let (mut rest, mut multiple) = (value.abs(), modulus);
    while 2.0 * multiple <= rest {
        multiple *= 2.0;
    }
    while multiple >= modulus {
        if rest >= multiple {
            rest -= multiple;
        }
        multiple *= 0.5;
    }
    rest.copysign(value)
}

fn power(base: f64, exponent: usize) -> f64 {
    (1..exponent).fold(base, |power, _| power * base)
}
