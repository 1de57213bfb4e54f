//! The projective gauge and strict decoding. `q` holds the denominator once, or once a numerator.

use crate::evidence::is_exact_zero;
use crate::{Result, canonical, larger, require};

/// The unit coordinates with Q last, the largest magnitude, and the signed length.
pub fn gauge(p: &[f64], q: &[f64]) -> Result<(Vec<f64>, f64, f64)> {
    require(p.iter().chain(q).all(|c| c.is_finite()), "non_finite_input")?;
    require(q.iter().all(|&copy| copy == q[0]), "task_domain_invalid")?;
    let tuple = [p, &q[..1]].concat();
    let m = tuple.iter().fold(0.0, |m, c| larger(m, c.abs()));
    require(m != 0.0, "all_zero")?;
    let s = Vec::from_iter(tuple.iter().map(|c| c / m));
    let n = s.iter().fold(0.0, |sum, s| sum + s * s).sqrt();
    let u = Vec::from_iter(s.iter().map(|s| s / n));
    let witness = u[p.len()..].iter().chain(&u).find(|&&u| u != 0.0);
    let sign = if witness.is_some_and(|&u| u < 0.0) {
        -1.0
    } else {
        1.0
    };
    Ok((u.iter().map(|u| sign * u + 0.0).collect(), m, sign * n))
}

/// The unit coordinates with Q last, or the cause of the fault.
pub fn normalize(p: &[f64], q: &[f64]) -> Result<Vec<f64>> {
    gauge(p, q).map(|(u, _, _)| u)
}

/// The gradient in the coordinates, from the gradient `g` in the unit ones. Both have Q last.
pub fn backward(p: &[f64], q: &[f64], g: &[f64]) -> Vec<f64> {
    let Ok((u, m, n)) = gauge(p, q) else {
        return vec![0.0; g.len()];
    };
    let d = u.iter().zip(g).fold(0.0, |sum, (u, g)| sum + u * g);
    u.iter()
        .zip(g)
        .map(|(u, g)| canonical((g - u * d) / n / m + 0.0))
        .collect()
}

/// The thresholds on the score.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Thresholds {
    pub tau: f64,
    pub tau_gap: Option<f64>,
}

/// The result for one tuple.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs)]
pub struct Decoded {
    pub state: &'static str,
    pub accepted: bool,
    pub gap: bool,
    pub cause: Option<&'static str>,
    pub score: Option<f64>,
    pub normalized: Option<Vec<f64>>,
    pub core: Option<Vec<f64>>,
}

/// Decodes one tuple.
pub fn decode(p: &[f64], q: &[f64], proven_zero: bool, thresholds: Thresholds) -> Decoded {
    let unit = normalize(p, q);
    let core = Vec::from_iter(p.iter().map(|p| p / q[0] + 0.0));
    let (state, cause) = match &unit {
        Err("non_finite_input") => ("EXECUTION_FAULT", Some("non_finite_input")),
        Err(cause) => ("REPRESENTATION_FAULT", Some(*cause)),
        Ok(_) if proven_zero => ("EXACT_BOTTOM", Some("proven_zero")),
        Ok(_) if q[0] == 0.0 => ("NO_CORE", Some("ambiguous_zero")),
        Ok(_) if core.iter().any(|c| c.is_infinite()) => {
            ("EXECUTION_FAULT", Some("quotient_overflow"))
        }
        Ok(unit) if unit[p.len()] < thresholds.tau => ("FINITE", Some("below_threshold")),
        Ok(_) => ("FINITE", None),
    };
    let score = unit.as_ref().ok().map(|unit| unit[p.len()]);
    Decoded {
        state,
        accepted: cause.is_none(),
        gap: cause.is_none()
            && score
                .zip(thresholds.tau_gap)
                .is_some_and(|(score, gap)| score < gap),
        cause,
        score,
        normalized: unit.ok(),
        core: (state == "FINITE").then_some(core),
    }
}

/// Decodes the output of a rational head. Each row is its weights, then its bias; the denominator's is last.
pub fn decode_head(rows: &[Vec<f64>], x: &[f64], thresholds: Thresholds) -> Decoded {
    let value =
        |row: &Vec<f64>| row.iter().zip(x).fold(0.0, |sum, (w, x)| sum + w * x) + row[x.len()];
    let tuple = Vec::from_iter(rows.iter().map(value));
    let (k, last) = (rows.len() - 1, &rows[rows.len() - 1]);
    decode(
        &tuple[..k],
        &tuple[k..],
        is_exact_zero(&last[..x.len()], x, last[x.len()]),
        thresholds,
    )
}
