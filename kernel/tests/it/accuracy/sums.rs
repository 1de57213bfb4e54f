//! Norms, the median and window averages.

use liegauge_kernel::grid::Axis;
use liegauge_kernel::norm::{self, Norm};
use liegauge_kernel::residual::Balance;
use liegauge_kernel::weak::Windows;
use liegauge_kernel::{Isa, sweep};

use super::wide::{ONE, Wide, length, wide};
use super::{Errors, U, top};
use crate::numerics::noise;
use crate::weak::average;

pub fn norms(errors: &mut Errors) {
    let isa = Isa::detect();
    for len in [1, 2, 15, 16, 17, 100, 1023, 1024, 1025, 20_000] {
        let [values, others] = [len, len + 1].map(|seed| noise(seed, len));
        let [l2, other] = [&values, &others].map(|x| length(x.iter().copied().map(wide)));
        let unit = (len as f64 / 16.0 + 8.0) * U;
        let l1 = values.iter().map(|x| wide(x.abs())).sum();
        // Both sides of each change of scale.
        for exponent in [-960, -540, -121, -119, -118, 0, 479, 481, 482, 540, 1005] {
            let scaled = Vec::from_iter(values.iter().map(|&x| libm::scalbn(x, exponent)));
            let of = |norm: Norm| libm::scalbn(norm.of(isa, &scaled), -exponent);
            errors.relative("L1 norm", of(Norm::L1), l1, unit);
            errors.relative("L2 and RMS norms", of(Norm::L2), l2, unit);
            errors.relative(
                "L2 and RMS norms",
                of(Norm::Rms),
                l2 / wide(len as f64).sqrt(),
                unit,
            );
            errors.ulps("Max norm", of(Norm::Max), wide(top(values.clone())));
        }

        let ratio = norm::relative_l2(isa, &values, &others);
        errors.relative("Relative L2", ratio, l2 / (other + wide(1e-12)), unit);
        let mut balance = Balance::new();
        balance.add(isa, &values, &others);
        errors.relative("Relative residual", balance.relative(), l2 / other, unit);
    }

    for len in 1..200 {
        let mut values = Vec::from_iter(noise(len, len).iter().map(|x| libm::exp(*x)));
        let median = sweep::median(&values);
        values.sort_by(f64::total_cmp);
        let middle = wide(values[(len - 1) / 2]) + wide(values[len / 2]);
        errors.ulps("Median", median, middle / 2.0);
    }
}

fn window_mean(
    windows: &Windows,
    index: usize,
    len: usize,
    sample: impl Fn(usize) -> Wide,
) -> Wide {
    let half = windows.half_width() as f64;
    let bump = |k: usize| (ONE - (wide(k as f64 + 1.0 - half) / half).power(2)).power(10);
    let term = |k| bump(k) * sample((windows.start(index) + k) % len);
    (0..windows.width()).map(term).sum::<Wide>() / (0..windows.width()).map(bump).sum::<Wide>()
}

pub fn windows(errors: &mut Errors) {
    let (rows, columns) = (24, 130);
    // Away from zero, so that roundings do not cancel.
    let samples = Vec::from_iter(noise(1, rows * columns).iter().map(|x| x + 3.0));
    for (down, across) in [(1, 2), (3, 5), (7, 17), (12, 64)] {
        let down = Windows::new(&Axis::bounded(rows, 0.0, 1.0), down, 5, 0).unwrap();
        let across = Windows::new(&Axis::periodic(columns, 0.0, 1.0), across, 11, 0).unwrap();
        let unit = (down.width() + across.width() + 32) as f64 * U * top(samples.clone());
        for (at, mean) in average(Isa::detect(), &[down, across], &samples)
            .into_iter()
            .enumerate()
        {
            let exact = window_mean(&down, at / across.count(), rows, |i| {
                window_mean(&across, at % across.count(), columns, |j| {
                    wide(samples[i * columns + j])
                })
            });
            errors.absolute("Window average", mean, exact, unit);
        }
    }
}
