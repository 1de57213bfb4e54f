//! Exact-zero evidence (a part of `gauge.md`).

use std::collections::BTreeMap;

/// A finite number as `mantissa · 2^exponent`.
fn split(x: f64) -> (i128, i32) {
    let (fraction, exponent) = libm::frexp(x);
    (libm::scalbn(fraction, 53) as i128, exponent - 53)
}

/// Whether `Σ w[i]·x[i] + bias` is zero as a real number.
pub fn is_exact_zero(w: &[f64], x: &[f64], bias: f64) -> bool {
    if !w
        .iter()
        .chain(x)
        .chain([&bias])
        .all(|value| value.is_finite())
    {
        return false;
    }
    // The sum's integer multiple of each power of two. A product has 106 bits, so a million fit.
    let mut multiples: BTreeMap<i32, i128> = BTreeMap::new();
    for (&w, &x) in w.iter().zip(x).chain([(&bias, &1.0)]) {
        let ((a, i), (b, j)) = (split(w), split(x));
        *multiples.entry(i + j).or_default() += a * b;
    }
    // Carry upwards. An odd multiple of the lowest power is something that nothing can cancel.
    while let Some((exponent, multiple)) = multiples.pop_first() {
        if multiple % 2 != 0 {
            return false;
        }
        if multiple != 0 {
            *multiples.entry(exponent + 1).or_default() += multiple / 2;
        }
    }
    true
}
