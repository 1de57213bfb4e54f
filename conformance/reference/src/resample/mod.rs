//! A flow applied to the graph of sampled fields, sampled again on the same grid.

mod pull;
mod push;

use crate::flow::{Term, closure, moves};
use crate::grid::{self, Axis};
use crate::{NAN, larger, power_of_two};

/// The transformed fields.
pub fn transform(
    axes: &[Axis],
    fields: &[Vec<f64>],
    terms: &[Term],
    epsilon: f64,
) -> Vec<Vec<f64>> {
    let terms = if epsilon == 0.0 { &[] } else { terms };
    let axis_size = |axis: &Axis| larger(axis.start.abs(), axis.coordinate(axis.len - 1).abs());
    let field_size = |field: &Vec<f64>| {
        field
            .iter()
            .filter(|u| u.is_finite())
            .fold(0.0, |size, u| larger(size, u.abs()))
    };
    let job = Job {
        axes,
        fields,
        terms,
        epsilon,
        sizes: axes
            .iter()
            .map(axis_size)
            .chain(fields.iter().map(field_size))
            .collect(),
        moving: (0..axes.len()).filter(|&axis| moves(terms, axis)).collect(),
    };
    let axes_follow_a_field = closure(terms, 0..axes.len()).len() > axes.len();
    let points = if axes_follow_a_field {
        push::points(&job)
    } else {
        pull::points(&job)
    };
    (0..fields.len())
        .map(|f| points.iter().map(|values| finite(values[f])).collect())
        .collect()
}

struct Job<'a> {
    axes: &'a [Axis],
    fields: &'a [Vec<f64>],
    terms: &'a [Term],
    epsilon: f64,
    /// One a variable.
    sizes: Vec<f64>,
    /// The axes that move.
    moving: Vec<usize>,
}

fn finite(x: f64) -> f64 {
    if x.is_finite() { x } else { NAN }
}

fn coordinates(axes: &[Axis], index: &[usize]) -> Vec<f64> {
    axes.iter()
        .zip(index)
        .map(|(axis, &i)| axis.coordinate(i))
        .collect()
}

/// The samples that position `i + d` reads, with their weights. There are none outside.
fn taps(axis: &Axis, i: usize, d: f64) -> Option<Vec<(usize, f64)>> {
    let (n, position) = (axis.len as i64, i as f64 + d);
    let (slack, far) = (power_of_two(-30), power_of_two(40));
    let inside = if axis.periodic {
        -far..=far
    } else {
        -slack..=(n - 1) as f64 + slack
    };
    if !inside.contains(&position) {
        return None;
    }
    let m = if axis.periodic { 10 } else { n.min(10) };
    let first = i as i64 + d.floor() as i64 - 4;
    let first = if axis.periodic {
        first
    } else {
        first.clamp(0, n - m)
    };
    let theta = (i as i64 - first) as f64 + d;
    let tap = |j: i64| {
        let before = (0..j).fold(1.0, |product, k| product * (theta - k as f64));
        let after = (j + 1..m)
            .rev()
            .fold(1.0, |product, k| product * (theta - k as f64));
        let scale: i64 = (0..m).filter(|&k| k != j).map(|k| j - k).product();
        (
            (first + j).rem_euclid(n) as usize,
            before * after * (1.0 / scale as f64),
        )
    };
    Some((0..m).map(tap).collect())
}

/// `samples` at `index`, moved by one of `shifts` along each `moving` axis.
fn interpolate(
    axes: &[Axis],
    moving: &[usize],
    samples: &[f64],
    index: &[usize],
    shifts: &[f64],
) -> f64 {
    let Some((&last, others)) = moving.split_last() else {
        return samples[grid::offset(&grid::shape(axes), index)];
    };
    let Some(taps) = taps(&axes[last], index[last], shifts[others.len()]) else {
        return NAN;
    };
    let mut index = index.to_vec();
    taps.into_iter().fold(-0.0, |sum, (i, weight)| {
        index[last] = i;
        sum + weight * interpolate(axes, others, samples, &index, shifts)
    })
}
