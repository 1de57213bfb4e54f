//! The oracle: double-double arithmetic, good to about 30 digits, and the DFT by its definition.

use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default)]
pub struct Wide(pub f64, f64);

pub type Complex = [Wide; 2];

pub const TAU: Wide = Wide(std::f64::consts::TAU, 2.4492935982947064e-16);

pub fn wide(value: f64) -> Wide {
    Wide(value, 0.0)
}

fn two_sum(a: f64, b: f64) -> Wide {
    let sum = a + b;
    let part = sum - a;
    Wide(sum, (a - (sum - part)) + (b - part))
}

impl Add for Wide {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let high = two_sum(self.0, other.0);
        two_sum(high.0, high.1 + (self.1 + other.1))
    }
}

impl Neg for Wide {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0, -self.1)
    }
}

impl Sub for Wide {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let high = self.0 * other.0;
        two_sum(
            high,
            libm::fma(self.0, other.0, -high) + (self.0 * other.1 + self.1 * other.0),
        )
    }
}

impl Div<f64> for Wide {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        let high = self.0 / divisor;
        two_sum(high, (self - wide(high) * wide(divisor)).0 / divisor)
    }
}

pub fn product([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

/// `exp(2πi * turns)`, by its series.
pub fn turn(turns: Wide) -> Complex {
    let angle = (turns - wide(turns.0.round())) * TAU;
    let mut sum = [wide(1.0), wide(0.0)];
    for k in (1..45).rev() {
        let [re, im] = product(sum, [wide(0.0), angle / f64::from(k)]);
        sum = [re + wide(1.0), im];
    }
    sum
}

/// The unscaled transform with `exp(sign * 2πi jk / n)`.
pub fn dft(values: &[Complex], sign: f64) -> Vec<Complex> {
    let n = values.len();
    let roots: Vec<_> = (0..n)
        .map(|k| turn(wide(sign * k as f64) / n as f64))
        .collect();
    let mode = |k: usize| {
        let terms = values
            .iter()
            .enumerate()
            .map(|(j, &value)| product(value, roots[j * k % n]));
        terms.fold(Complex::default(), |[a, b], [c, d]| [a + c, b + d])
    };
    (0..n).map(mode).collect()
}

pub fn real(values: &[f64]) -> Vec<Complex> {
    values
        .iter()
        .map(|&value| [wide(value), wide(0.0)])
        .collect()
}

/// The L2 norm of the error, over that of `exact`.
pub fn relative_error(values: &[f64], exact: &[Wide]) -> f64 {
    assert_eq!(values.len(), exact.len());
    let errors = values
        .iter()
        .zip(exact)
        .map(|(&value, &exact)| (wide(value) - exact).0);
    let error: f64 = errors.map(|error| error * error).sum();
    let size: f64 = exact.iter().map(|exact| exact.0 * exact.0).sum();
    if error == 0.0 {
        0.0
    } else {
        (error / size).sqrt()
    }
}
