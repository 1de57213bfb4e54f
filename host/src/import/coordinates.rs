//! Finding coordinates among a file's arrays, and fitting them to an axis.

use super::catalog::{Catalog, Item};
use super::names::axis_named;
use super::{Log, Options};
use crate::error::ensure;
use crate::files::Samples;
use crate::json::json;
use crate::objects::{Dim, is_uniform, step};
use crate::{Array, Result};

/// A vector, or a mesh that repeats one along all its other axes.
pub(super) struct Coordinate {
    pub dim: Dim,
    pub item: Item,
    /// The axis of `item` along which it varies.
    pub axis: usize,
    pub values: Vec<f64>,
}

impl Coordinate {
    /// `None` if the item is neither a vector nor a mesh.
    pub fn read(
        catalog: &mut Catalog,
        item: &Item,
        group: usize,
        dim: Dim,
    ) -> Result<Option<Self>> {
        let samples = catalog.read(item, group, None)?;
        if super::assemble::imaginary_share([&samples])
            .is_some_and(|share| share > super::assemble::NOISE)
        {
            return Ok(None);
        }
        let Samples {
            shape,
            strides,
            real,
            ..
        } = samples;
        let line = |axis: usize| {
            (0..shape[axis])
                .map(|i| real[i * strides[axis]])
                .collect::<Vec<_>>()
        };
        let repeats = |axis: usize| {
            let (line, runs) = (line(axis), real.chunks(strides[axis]));
            runs.zip(line.iter().cycle())
                .all(|(run, value)| run.iter().all(|own| own == value))
        };
        let axis =
            (0..shape.len()).find(|&axis| !real.is_empty() && (shape.len() == 1 || repeats(axis)));
        Ok(axis.map(|axis| Self {
            dim,
            item: item.clone(),
            axis,
            values: line(axis),
        }))
    }

    /// Whether an axis of `shape` has as many samples, or one fewer in time.
    pub fn fits(&self, shape: &[usize]) -> bool {
        let len = self.values.len();
        shape.contains(&len) || (self.dim == Dim::Time && shape.contains(&(len - 1)))
    }

    /// The axis of a field that this is a mesh along, if the mesh lies in the field only one way.
    pub fn pinned_axis(&self, shape: &[usize]) -> Option<usize> {
        let own = &self.item.shape;
        let mut starts = (shape.windows(own.len()).enumerate()).filter(|(_, window)| window == own);
        let (start, _) = starts
            .next()
            .filter(|_| own.len() > 1 && starts.next().is_none())?;
        Some(start + self.axis)
    }
}

/// The arrays that `--coord` names, and those that are named or marked as coordinates and look it.
pub(super) fn find(
    catalog: &mut Catalog,
    group: usize,
    options: &Options,
) -> Result<Vec<Coordinate>> {
    let mut found = Vec::new();
    for (&dim, name) in &options.coords {
        let item = catalog.find(name)?.clone();
        let coordinate = Coordinate::read(catalog, &item, group, dim)?;
        ensure!(
            coordinate.is_some(),
            shape,
            "--coord: {} is neither a real vector nor a rectilinear mesh",
            item.entry
        );
        found.extend(coordinate);
    }
    let mut claimed: Vec<_> = found
        .iter()
        .map(|coordinate| coordinate.item.entry.name.clone())
        .collect();
    for var in &options.vars {
        claimed.push(catalog.find(&var.source)?.entry.name.clone());
    }
    for item in catalog.items.clone() {
        let entry = &item.entry;
        let dim = entry
            .axis
            .as_deref()
            .and_then(axis_named)
            .or_else(|| axis_named(&entry.name));
        if let Some(dim) = dim.filter(|dim| !options.coords.contains_key(dim))
            && entry.unreadable.is_none()
            && !claimed.contains(&entry.name)
        {
            found.extend(Coordinate::read(catalog, &item, group, dim)?);
        }
    }
    Ok(found)
}

/// The coordinates of an axis of `len` samples, from those in the file.
pub(super) fn fit(
    dim: Dim,
    mut values: Vec<f64>,
    source: &str,
    len: usize,
    log: &mut Log,
) -> Result<Vec<f64>> {
    if dim == Dim::Time && values.len() == len + 1 {
        log.add(
            "drop_extra_time",
            json!({"source": source, "dropped": values.pop()}),
        );
    }
    let found = values.len();
    ensure!(
        found == len,
        shape,
        "{source} has {found} entries, but the {dim} axis has {len}; correct --dims, or give --coord or --range"
    );
    if !is_uniform(&values)
        && let Some(units) = rounding_units(&values)
    {
        let (first, step) = (values[0], step(&values));
        let even = evenly(first, step, len)?;
        let explains = |&unit: &f64| {
            let near = |(a, b): (&f64, &f64)| (a - b).abs() <= unit;
            unit <= step.abs() / 10.0 && values.iter().zip(&even).all(near)
        };
        if let Some(unit) = units.into_iter().find(explains) {
            log.add(
                "even_rounded_coordinates",
                json!({"axis": dim, "rounded_to": unit}),
            );
            return Ok(even);
        }
    }
    Ok(values)
}

pub(super) fn evenly(first: f64, step: f64, len: usize) -> Result<Vec<f64>> {
    let mut values = Array::zeros([len])?.into_data();
    values
        .iter_mut()
        .zip(0_u32..)
        .for_each(|(value, i)| *value = first + f64::from(i) * step);
    Ok(values)
}

/// The last place of numbers, if they were printed with a fixed count of decimals, and if with one
/// of digits. `None` for fewer than three decimals, which look chosen and not rounded.
fn rounding_units(values: &[f64]) -> Option<[f64; 2]> {
    // Typed decimals that were then stored as float32 show only at that width.
    let narrow = values.iter().all(|&value| f64::from(value as f32) == value);
    let (mut digits, mut highest, mut lowest) = (0, i32::MIN, i32::MAX);
    for &value in values.iter().filter(|&&value| value != 0.0) {
        let text = if narrow {
            format!("{:e}", value as f32)
        } else {
            format!("{value:e}")
        };
        let (mantissa, exponent) = text.split_once('e')?;
        let (count, exponent): (i32, i32) = (
            mantissa.matches(char::is_numeric).count() as i32,
            exponent.parse().ok()?,
        );
        (digits, highest, lowest) = (
            digits.max(count),
            highest.max(exponent),
            lowest.min(exponent + 1 - count),
        );
    }
    let unit = |place: i32| format!("1e{place}").parse().ok().filter(|_| lowest <= -3);
    Some([unit(lowest)?, unit(lowest.max(highest + 1 - digits))?])
}
