//! Fields sampled from formulas.

use std::f64::consts::TAU;

use liegauge::Array;
use liegauge::kernel::grid::Axis;
use liegauge::objects::{Dim, FieldBatch, FieldParts};

/// `len` points of `[0, 2π)`.
pub fn circle(len: usize) -> Axis {
    Axis::periodic(len, 0.0, TAU / len as f64)
}

/// `len` points of `[from, to]`.
pub fn interval(len: usize, from: f64, to: f64) -> Axis {
    Axis::bounded(len, from, (to - from) / (len - 1) as f64)
}

/// The coordinates of every point, row-major.
pub fn points(axes: &[(Dim, Axis)]) -> Vec<Vec<f64>> {
    axes.iter().fold(vec![vec![]], |points, (_, axis)| {
        let extend = |point: &Vec<f64>| {
            (0..axis.len)
                .map(|i| [point, &[axis.coordinate(i)][..]].concat())
                .collect::<Vec<_>>()
        };
        points.iter().flat_map(extend).collect()
    })
}

/// One trajectory of the fields `u`, `v`, … that `formula` gives at each point.
pub fn sample<const N: usize>(
    axes: &[(Dim, Axis)],
    formula: impl Fn(&[f64]) -> [f64; N],
) -> FieldBatch {
    let shape: Vec<usize> = axes.iter().map(|(_, axis)| axis.len).chain([N]).collect();
    let values = points(axes)
        .iter()
        .flat_map(|point| formula(point))
        .collect();
    let coords =
        |&(dim, axis): &(Dim, Axis)| (dim, (0..axis.len).map(|i| axis.coordinate(i)).collect());
    let mut parts = FieldParts::new(
        Array::new(shape, values).unwrap(),
        axes.iter().map(|&(dim, _)| dim).chain([Dim::Var]).collect(),
        axes.iter().map(coords).collect(),
        ["u", "v"][..N].iter().map(|&name| name.into()).collect(),
    );
    for (dim, _) in axes.iter().filter(|(_, axis)| axis.periodic) {
        parts.set_boundary(*dim, "periodic");
    }
    FieldBatch::new(parts).unwrap()
}

/// `field` with the samples at `missing` masked, and their values spoilt.
pub fn masked(field: &FieldBatch, missing: impl Fn(usize) -> bool) -> FieldBatch {
    let mut parts = field.clone().into_parts();
    let mask: Vec<bool> = (0..parts.values.data().len()).map(missing).collect();
    for (value, _) in parts
        .values
        .data_mut()
        .iter_mut()
        .zip(&mask)
        .filter(|(_, missing)| **missing)
    {
        *value = -999.0;
    }
    parts.mask = Some(mask);
    FieldBatch::new(parts).unwrap()
}

pub fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}
