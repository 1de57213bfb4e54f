//! Finite differences along one line.

use crate::grid::Axis;
use crate::{Result, canonical, require};

/// How many points the central formula reads on each side.
pub fn reach(order: usize, accuracy: usize) -> usize {
    order.div_ceil(2) + accuracy / 2 - 1
}

/// The weight of point `k` in derivative `order`, at point `c`, of the polynomial through `0..m`.
pub fn weight(order: usize, m: usize, c: usize, k: usize) -> f64 {
    // The derivatives at c of the product so far.
    let mut derivatives = vec![0_i64; order + 1];
    derivatives[0] = 1;
    let mut denominator = 1;
    for j in (0..m).filter(|&j| j != k) {
        for p in (0..=order).rev() {
            let lower = if p > 0 {
                p as i64 * derivatives[p - 1]
            } else {
                0
            };
            derivatives[p] = derivatives[p] * (c as i64 - j as i64) + lower;
        }
        denominator *= k as i64 - j as i64;
    }
    derivatives[order] as f64 / denominator as f64 + 0.0
}

/// The derivative of the line `u`.
pub fn derivative(axis: &Axis, order: usize, accuracy: usize, u: &[f64]) -> Result<Vec<f64>> {
    require((1..=6).contains(&order), "Order")?;
    require([2, 4, 6, 8].contains(&accuracy), "Accuracy")?;
    axis.check()?;
    let step_power = (1..order).fold(axis.step, |product, _| product * axis.step);
    require(step_power.is_normal(), "Step")?;
    let (n, r, m) = (axis.len, reach(order, accuracy), order + accuracy);
    require(
        n >= if axis.periodic { 2 * r + 1 } else { m },
        "TooFewPoints",
    )?;

    let w = |m, c, k| weight(order, m, c, k) / step_power;
    let central = Vec::from_iter((0..=r).map(|k| w(2 * r + 1, r, r + k)));
    let edge_count = if axis.periodic { 0 } else { r };
    let edges = Vec::from_iter((0..edge_count).map(|i| Vec::from_iter((0..m).map(|k| w(m, i, k)))));
    require(
        central
            .iter()
            .chain(edges.iter().flatten())
            .all(|w| w.is_finite()),
        "Step",
    )?;

    let odd = order % 2 == 1;
    let reversed = Vec::from_iter(u.iter().rev().copied());
    let one_sided =
        |u: &[f64], i: usize| (0..m).fold(0.0, |sum, k| sum + edges[i][k] * (u[k] - u[i]));
    let at = |i: usize| {
        if i < edge_count {
            one_sided(u, i)
        } else if n - 1 - i < edge_count {
            let sum = one_sided(&reversed, n - 1 - i);
            if odd { 0.0 - sum } else { sum }
        } else {
            (1..=r).fold(central[0] * u[i], |sum, k| {
                let (ahead, behind) = (u[(i + k) % n], u[(i + n - k) % n]);
                sum + central[k] * if odd { ahead - behind } else { ahead + behind }
            })
        }
    };
    Ok((0..n).map(at).map(canonical).collect())
}
