//! Fourier transforms of any length.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};
use std::ops::{Add, Mul, Sub};

use crate::canonical;

/// The real and the imaginary part.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Complex(pub f64, pub f64);

impl Add for Complex {
    type Output = Self;
    fn add(self, b: Self) -> Self {
        Self(self.0 + b.0, self.1 + b.1)
    }
}

impl Sub for Complex {
    type Output = Self;
    fn sub(self, b: Self) -> Self {
        Self(self.0 - b.0, self.1 - b.1)
    }
}

impl Mul for Complex {
    type Output = Self;
    fn mul(self, b: Self) -> Self {
        Self(self.0 * b.0 - self.1 * b.1, self.0 * b.1 + self.1 * b.0)
    }
}

impl Mul<f64> for Complex {
    type Output = Self;
    fn mul(self, b: f64) -> Self {
        Self(self.0 * b, self.1 * b)
    }
}

impl Complex {
    pub(crate) fn conj(self) -> Self {
        Self(self.0, 0.0 - self.1)
    }

    fn swap(self) -> Self {
        Self(self.1, self.0)
    }

    fn canonical(self) -> Self {
        Self(canonical(self.0), canonical(self.1))
    }
}

/// `a - ib` and `a + ib`.
fn cross(a: Complex, b: Complex) -> (Complex, Complex) {
    (Complex(a.0 + b.1, a.1 - b.0), Complex(a.0 - b.1, a.1 + b.0))
}

fn each(x: &[Complex], change: impl Fn(Complex) -> Complex) -> Vec<Complex> {
    x.iter().copied().map(change).collect()
}

pub(crate) fn is_smooth(n: usize) -> bool {
    n == 1
        || [2, 3, 5]
            .into_iter()
            .any(|p| n.is_multiple_of(p) && is_smooth(n / p))
}

pub(crate) fn pad(n: usize) -> usize {
    (0..)
        .flat_map(|k| [8 << k, 10 << k, 12 << k])
        .find(|&size| size >= n)
        .unwrap()
}

/// `exp(-2πi k / n)`.
pub fn root(k: f64, n: usize) -> Complex {
    let n = n as f64;
    let q = (4.0 * k / n).round_ties_even() + 0.0;
    let x = (4.0 * k - q * n) / n * FRAC_PI_2;
    let factorial = |m: u64| (1..=m).product::<u64>() as f64;
    let (mut c, mut s) = (0.0, 0.0);
    for j in (1..=8).rev() {
        let sign = if j % 2 == 0 { 1.0 } else { -1.0 };
        c = (c + sign / factorial(2 * j)) * (x * x);
        s = (s + sign / factorial(2 * j + 1)) * (x * x);
    }
    let (c, s) = (1.0 + c, x + x * s);
    [
        Complex(c, -s),
        Complex(-s, -c),
        Complex(-c, s),
        Complex(s, c),
    ][(q as i64).rem_euclid(4) as usize]
}

fn butterfly(x: &[Complex]) -> Vec<Complex> {
    match *x {
        [a, b] => vec![a + b, a - b],
        [a, b, c] => {
            let t = b + c;
            let (y1, y2) = cross(a - t * 0.5, (b - c) * 0.8660254037844386);
            vec![a + t, y1, y2]
        }
        [a, b, c, d] => {
            let (y1, y3) = cross(a - c, b - d);
            vec![(a + c) + (b + d), y1, (a + c) - (b + d), y3]
        }
        [a, b, c, d, e] => {
            const S: f64 = 0.9510565162951535;
            const T: f64 = 0.5877852522924731;
            let t = (b + e) + (c + d);
            let (m, g) = (a - t * 0.25, ((b + e) - (c + d)) * 0.5590169943749475);
            let (y1, y4) = cross(m + g, (b - e) * S + (c - d) * T);
            let (y2, y3) = cross(m - g, (b - e) * T - (c - d) * S);
            vec![a + t, y1, y2, y3, y4]
        }
        [a, b, c, d, e, f, g, h] => {
            let (even, odd) = (butterfly(&[a, c, e, g]), butterfly(&[b, d, f, h]));
            let turn = |z: Complex| Complex(z.0 + z.1, z.1 - z.0) * FRAC_1_SQRT_2;
            let (y0, y4) = (even[0] + odd[0], even[0] - odd[0]);
            let (y1, y5) = (even[1] + turn(odd[1]), even[1] - turn(odd[1]));
            let ((y2, y6), (y3, y7)) = (cross(even[2], odd[2]), cross(even[3], turn(odd[3])));
            vec![y0, y1, y2, y3, y4, y5, y6, y7]
        }
        _ => unreachable!("the radix is 2, 3, 4, 5 or 8"),
    }
}

fn radix(n: usize) -> usize {
    match n {
        2 | 8 => n,
        _ => [5, 3]
            .into_iter()
            .find(|&r| n.is_multiple_of(r))
            .unwrap_or(4),
    }
}

fn twiddle(mut y: Vec<Complex>, j: usize, n: usize) -> Vec<Complex> {
    for q in (1..y.len()).filter(|_| j > 0) {
        y[q] = y[q] * root((j * q) as f64, n);
    }
    y
}

fn every(step: usize, x: &[Complex]) -> Vec<Complex> {
    x.iter().step_by(step).copied().collect()
}

fn column(rows: &[Vec<Complex>], index: usize) -> Vec<Complex> {
    rows.iter().map(|row| row[index]).collect()
}

/// The transform of a smooth length, by decimation in frequency.
pub(crate) fn dif(x: &[Complex]) -> Vec<Complex> {
    let n = x.len();
    if n == 1 {
        return x.to_vec();
    }
    let (r, s) = (radix(n), n / radix(n));
    let y = Vec::from_iter((0..s).map(|j| twiddle(butterfly(&every(s, &x[j..])), j, n)));
    let parts = Vec::from_iter((0..r).map(|q| dif(&column(&y, q))));
    (0..s).flat_map(|k| column(&parts, k)).collect()
}

/// The same, by decimation in time.
fn dit(x: &[Complex]) -> Vec<Complex> {
    let n = x.len();
    if n == 1 {
        return x.to_vec();
    }
    let (r, s) = (radix(n), n / radix(n));
    let parts = Vec::from_iter((0..r).map(|q| dit(&every(r, &x[q..]))));
    let y = Vec::from_iter((0..s).map(|j| butterfly(&twiddle(column(&parts, j), j, n))));
    (0..r).flat_map(|q| column(&y, q)).collect()
}

/// The inverse of a smooth length, without its division.
pub(crate) fn back(modes: &[Complex]) -> Vec<Complex> {
    each(&dit(&each(modes, Complex::swap)), Complex::swap)
}

/// The complex transform.
pub fn fft(x: &[Complex]) -> Vec<Complex> {
    let n = x.len();
    if is_smooth(n) {
        return each(&dif(x), Complex::canonical);
    }
    let size = pad(2 * n - 1);
    let chirp = Vec::from_iter((0..n).map(|j| root((j * j % (2 * n)) as f64, 2 * n)));
    let (mut a, mut b) = (
        vec![Complex::default(); size],
        vec![Complex::default(); size],
    );
    for j in 0..n {
        a[j] = x[j] * chirp[j];
        b[j] = chirp[j].conj() * (1.0 / size as f64);
        b[(size - j) % size] = b[j];
    }
    let product = Vec::from_iter(dif(&a).into_iter().zip(dif(&b)).map(|(a, b)| a * b));
    back(&product)
        .into_iter()
        .zip(chirp)
        .map(|(y, c)| (y * c).canonical())
        .collect()
}

/// The inverse of [`fft`].
pub fn inverse_fft(modes: &[Complex]) -> Vec<Complex> {
    each(&fft(&each(modes, Complex::conj)), |y| {
        (y.conj() * (1.0 / modes.len() as f64)).canonical()
    })
}

pub(crate) fn pack(u: &[f64]) -> Vec<Complex> {
    u.chunks(2).map(|pair| Complex(pair[0], pair[1])).collect()
}

pub(crate) fn unpack(z: &[Complex]) -> Vec<f64> {
    z.iter().flat_map(|z| [z.0, z.1]).map(canonical).collect()
}

fn untangle(mut modes: Vec<Complex>) -> Vec<Complex> {
    let m = modes.len() - 1;
    for k in 0..=m / 2 {
        let (z, p) = (modes[k], modes[m - k].conj());
        let (low, high) = cross(z + p, (z - p) * root(k as f64, 2 * m));
        modes[m - k] = high.conj() * 0.5;
        modes[k] = low * 0.5;
    }
    modes
}

/// The modes `0..=n / 2` of a real line.
pub fn real_fft(u: &[f64]) -> Vec<Complex> {
    if u.len() % 2 == 1 {
        return fft(&Vec::from_iter(u.iter().map(|&u| Complex(u, 0.0))))[..=u.len() / 2].to_vec();
    }
    let mut modes = fft(&pack(u));
    modes.push(modes[0]);
    each(&untangle(modes), Complex::canonical)
}

/// The real line of `n` points with these modes.
pub fn inverse_real_fft(modes: &[Complex], n: usize) -> Vec<f64> {
    let mode = |k: usize| {
        if k == 0 || 2 * k == n {
            Complex(modes[k].0, 0.0)
        } else {
            modes[k].conj()
        }
    };
    let mut y = Vec::from_iter((0..=n / 2).map(mode));
    if n % 2 == 1 {
        y.extend(modes[1..].iter().rev());
        return fft(&y)
            .iter()
            .map(|y| canonical(y.0 * (1.0 / n as f64)))
            .collect();
    }
    let m = n / 2;
    unpack(&each(&fft(&untangle(y)[..m]), |y| {
        y.conj() * (1.0 / m as f64)
    }))
}
