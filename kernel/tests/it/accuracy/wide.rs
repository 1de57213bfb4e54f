//! The oracle: double-double arithmetic, good to about 30 digits, and the DFT by its definition.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

#[derive(Clone, Copy, Debug, Default)]
pub struct Wide(pub f64, f64);

pub type Complex = [Wide; 2];

pub const ONE: Wide = Wide(1.0, 0.0);
const LN_2: Wide = Wide(std::f64::consts::LN_2, 2.3190468138462996e-17);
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

impl Div for Wide {
    type Output = Self;
    fn div(self, divisor: Self) -> Self {
        let high = self.0 / divisor.0;
        two_sum(high, (self - wide(high) * divisor).0 / divisor.0)
    }
}

impl Div<f64> for Wide {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        self / wide(divisor)
    }
}

impl Sum for Wide {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(wide(0.0), Add::add)
    }
}

/// Series, and Newton steps from an `f64` guess. Each step doubles the digits.
impl Wide {
    pub fn abs(self) -> Self {
        if self.0 < 0.0 { -self } else { self }
    }

    pub fn power(self, exponent: usize) -> Self {
        (0..exponent).fold(ONE, |product, _| product * self)
    }

    pub fn sqrt(self) -> Self {
        let guess = wide(self.0.sqrt());
        (guess + self / guess) / 2.0
    }

    pub fn exp(self) -> Self {
        let doublings = (self.0 / LN_2.0).round();
        let rest = self - LN_2 * wide(doublings);
        let series = (1..26)
            .rev()
            .fold(ONE, |sum, k| ONE + sum * rest / f64::from(k));
        series * wide(libm::scalbn(1.0, doublings as i32))
    }

    pub fn ln(self) -> Self {
        let step = |y: Self| y + self / y.exp() - ONE;
        step(step(wide(libm::log(self.0))))
    }

    pub fn cos_sin(self) -> Complex {
        turn(self / TAU)
    }

    pub fn atan(self) -> Self {
        let guess = wide(libm::atan(self.0));
        let [cos, sin] = guess.cos_sin();
        guess + (self * cos - sin) / (cos + self * sin)
    }
}

/// The derivative of `f` at 0, to about 18 digits if `f` and its derivatives are near 1.
pub fn slope(f: impl Fn(Wide) -> Wide) -> Wide {
    let step = wide(1e-11);
    (f(step) - f(-step)) / (step + step)
}

pub fn length(values: impl IntoIterator<Item = Wide>) -> Wide {
    values.into_iter().map(|x| x * x).sum::<Wide>().sqrt()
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

#[test]
fn the_oracle_agrees_with_mpmath() {
    let cases = [
        (
            wide(7.0).sqrt(),
            Wide(2.6457513110645907, -1.2566948082017735e-16),
        ),
        (
            wide(-345.5).exp(),
            Wide(8.93833242460985e-151, 3.994369966400163e-167),
        ),
        (
            wide(1e200).ln(),
            Wide(460.51701859880916, -2.2129109272629473e-14),
        ),
        (
            wide(1000.0).cos_sin()[0],
            Wide(0.5623790762907029, 5.1611423543848204e-17),
        ),
        (
            wide(-0.375).cos_sin()[1],
            Wide(-0.36627252908604757, 9.938814562106524e-18),
        ),
        (
            wide(3.0).atan(),
            Wide(1.2490457723982544, -2.196203799612311e-18),
        ),
    ];
    for (value, exact) in cases {
        assert!(((value - exact) / exact).0.abs() < 1e-25, "{value:?}");
    }
}
