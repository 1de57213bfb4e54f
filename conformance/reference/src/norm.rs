//! Norms, the median and the classification of a sweep.

use crate::{NAN, Result, canonical, larger, power_of_two, require};

/// The default steps of a sweep.
pub const EPSILONS: [f64; 7] = [
    1e-4,
    0.00031622776601683794,
    1e-3,
    0.0031622776601683794,
    1e-2,
    0.03162277660168379,
    1e-1,
];

/// Which norm.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Norm {
    L1,
    L2,
    Max,
    Rms,
}

/// The norm as `(v, scale)`, without the missing samples.
pub fn scaled(norm: Norm, samples: &[f64]) -> (f64, f64) {
    let down = power_of_two(-600);
    let squares = matches!(norm, Norm::L2 | Norm::Rms);
    let mut scale = if squares { power_of_two(600) } else { 1.0 };
    let combine = |a: f64, b: f64| {
        if norm == Norm::Max {
            larger(a, b)
        } else {
            a + b
        }
    };
    let mut sums = [0.0; 16];
    let mut count = 0.0;
    for (i, &x) in samples.iter().enumerate().filter(|(_, x)| !x.is_nan()) {
        while squares && scale > down && (x * scale).abs() >= power_of_two(480) {
            scale *= down;
            sums = sums.map(|sum| sum * down * down);
        }
        let y = x * scale;
        sums[i % 16] = combine(sums[i % 16], if squares { y * y } else { y.abs() });
        count += 1.0;
    }
    for half in [8, 4, 2, 1] {
        for j in 0..half {
            sums[j] = combine(sums[j], sums[j + half]);
        }
    }
    let v = match norm {
        Norm::L1 | Norm::Max => sums[0],
        Norm::L2 => sums[0].sqrt(),
        Norm::Rms => (sums[0] / count).sqrt(),
    };
    (v, scale)
}

/// The norm of the samples that are not missing.
pub fn of_present(norm: Norm, samples: &[f64]) -> f64 {
    let (v, scale) = scaled(norm, samples);
    canonical(v / scale)
}

/// The norm, or NaN if a sample is missing.
pub fn norm(norm: Norm, samples: &[f64]) -> f64 {
    if samples.iter().any(|x| x.is_nan()) {
        NAN
    } else {
        of_present(norm, samples)
    }
}

/// The contract's `‖error‖ / (‖reference‖ + 1e-12)`.
pub fn relative_l2(error: &[f64], reference: &[f64]) -> f64 {
    let (e, r) = (norm(Norm::L2, error), norm(Norm::L2, reference));
    if e.is_nan() || r.is_nan() || (e.is_finite() && r.is_finite()) {
        return canonical(e / (r + 1e-12));
    }
    let down = power_of_two(-600);
    let [e, r] = [error, reference]
        .map(|samples| scaled(Norm::L2, samples))
        .map(|(v, scale)| v * (down / scale));
    canonical(e / (r + 1e-12 * down))
}

/// The middle value, or the mean of the middle two.
pub fn median(values: &[f64]) -> f64 {
    if values.is_empty() || values.iter().any(|x| x.is_nan()) {
        return NAN;
    }
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let (a, b) = (sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2]);
    if sorted.len() % 2 == 1 {
        a
    } else if (a + b).is_finite() {
        (a + b) * 0.5
    } else {
        canonical(a * 0.5 + b * 0.5)
    }
}

/// The contract's class of an error curve.
pub fn classify(errors: &[f64]) -> Result<&'static str> {
    require(
        errors.len() >= 5 && !errors.iter().any(|&e| e < 0.0),
        "Sweep",
    )?;
    let all_within = |bound: f64| errors.iter().all(|&e| e <= bound);
    let rises = errors.windows(2).all(|pair| pair[1] - pair[0] >= -1e-12);
    Ok(if errors[0] <= 1e-6 && all_within(1e-4) && rises {
        "exact"
    } else if errors[0] <= 1e-2 && all_within(1e-1) {
        "approximate"
    } else {
        "failed"
    })
}
