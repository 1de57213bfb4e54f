//! Transforms and spectral filters, against the DFT by its definition.

use liegauge_kernel::Isa;

use super::wide::{Complex, TAU, Wide, dft, product, real, turn, wide};
use super::{Errors, U};
use crate::numerics::fft::{complex, lengths, there_and_back};
use crate::numerics::noise;
use crate::numerics::spectral::{STEP, filtered};

/// The L2 norm of the error over that of `exact`, in the unit for `len` points.
fn error(len: usize, values: &[f64], exact: &[Wide]) -> f64 {
    assert_eq!(values.len(), exact.len());
    let misses = values
        .iter()
        .zip(exact)
        .map(|(&value, &exact)| (wide(value) - exact).0);
    let miss: f64 = misses.map(|miss| miss * miss).sum();
    let size: f64 = exact.iter().map(|exact| exact.0 * exact.0).sum();
    (miss / size).sqrt() / ((4.0 + libm::log2(len as f64)) * U)
}

pub fn transforms(errors: &mut Errors) {
    let isa = Isa::detect();
    for len in lengths() {
        let values = noise(len, 2 * len).as_chunks().0.to_vec();
        let exact = Vec::from_iter(values.iter().map(|value| value.map(wide)));
        for (inverse, sign, divisor) in [(false, -1.0, 1.0), (true, 1.0, len as f64)] {
            let exact = Vec::from_iter(dft(&exact, sign).iter().flatten().map(|&x| x / divisor));
            let result = complex(isa, len, 1, inverse, &values);
            errors.record(
                "Complex FFT and its inverse",
                error(len, result.as_flattened(), &exact),
            );
        }

        let row = noise(len, len);
        let (modes, back) = there_and_back(isa, len, &row);
        let exact = dft(&real(&row), -1.0);
        errors.record(
            "Real FFT",
            error(len, &modes, exact[..=len / 2].as_flattened()),
        );
        let row = Vec::from_iter(row.into_iter().map(wide));
        errors.record("Real FFT, then its inverse", error(len, &back, &row));
    }

    // A long prime: an impulse gives the roots of unity.
    let len = 70_001;
    let mut impulse = vec![[0.0; 2]; len];
    impulse[1][0] = 1.0;
    let roots = Vec::from_iter((0..len).flat_map(|k| turn(wide(-(k as f64)) / len as f64)));
    let result = complex(isa, len, 1, false, &impulse);
    errors.record(
        "Complex FFT and its inverse",
        error(len, result.as_flattened(), &roots),
    );
}

pub fn filters(errors: &mut Errors) {
    let distance = 0.375;
    for len in lengths().filter(|&len| len > 2 && len != 1024) {
        let row = noise(len, len);
        let modes = dft(&real(&row), -1.0);
        for (order, result) in filtered(Isa::detect(), len, 1, distance, &row)
            .iter()
            .enumerate()
        {
            let times_factor = |(k, &mode): (usize, &Complex)| {
                let k = k as f64 - if 2 * k > len { len as f64 } else { 0.0 };
                let frequency = wide(k) / (len as f64 * STEP);
                match order {
                    0 => product(mode, turn(frequency * wide(-distance))),
                    _ => {
                        (0..order).fold(mode, |mode, _| product(mode, [wide(0.0), frequency * TAU]))
                    }
                }
            };
            let exact = dft(
                &Vec::from_iter(modes.iter().enumerate().map(times_factor)),
                1.0,
            );
            // Taking the real part drops the Nyquist mode's sine.
            let exact = Vec::from_iter(exact.iter().map(|[re, _]| *re / len as f64));
            let name = if order == 0 {
                "Spectral shift"
            } else {
                "Spectral derivative"
            };
            errors.record(name, error(len, result, &exact));
        }
    }
}
