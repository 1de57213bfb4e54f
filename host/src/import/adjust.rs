//! Options and checks that apply to a field in the contract's layout, wherever it came from.

use std::ops::Range;

use super::coordinates::evenly;
use super::seam::Lines;
use super::{Log, Options};
use crate::error::ensure;
use crate::files::strided::{self, Step};
use crate::json::{Map, json};
use crate::objects::{Dim, FieldParts, is_uniform};
use crate::{Array, Error, Result};

/// Applies the options that choose among a canonical field's contents.
pub(super) fn select(mut field: FieldParts, options: &Options) -> Result<FieldParts> {
    let grid = |dims: &[Dim]| {
        dims.iter()
            .filter_map(|dim| dim.axis_name())
            .collect::<Vec<_>>()
            .join(",")
    };
    ensure!(
        options.dims.is_empty() || grid(&options.dims) == grid(&field.dims),
        shape,
        "--dims: this file names its own axes, {}; leave the option out",
        grid(&field.dims)
    );
    ensure!(
        options.coords.is_empty() && options.mask.is_none(),
        schema,
        "this file has its own coordinates and mask; leave --coord and --mask out"
    );
    let batch = if field.dims[0] == Dim::Batch {
        field.values.shape()[0]
    } else {
        1
    };
    let trajectories = options.trajectories_of(batch)?;
    if trajectories.len() < batch {
        crop(&mut field, 0, trajectories)?;
    }
    if !options.vars.is_empty() {
        select_vars(&mut field, options)?;
    }
    Ok(field)
}

fn select_vars(field: &mut FieldParts, options: &Options) -> Result<()> {
    let (mut names, mut picks, mut variables) = (Vec::new(), Vec::new(), Map::new());
    for var in &options.vars {
        let (source, known) = (&var.source, &field.var_names);
        let absent = || {
            Error::schema(format_args!(
                "--var: no field is called {source}; the file holds {}",
                known.join(", ")
            ))
        };
        picks.push(
            known
                .iter()
                .position(|name| name == source)
                .ok_or_else(absent)?,
        );
        names.extend(super::names::field_names(var, 1, false, false)?);
        variables.insert(var.names.join(","), json!(source));
    }
    let all = field.var_names.len();
    if !picks.iter().copied().eq(0..all) {
        let mut shape = field.values.shape().to_vec();
        shape.pop();
        let step = Step {
            len: strided::count(&shape),
            from: all,
            to: picks.len(),
        };
        shape.push(picks.len());
        let mut values = Array::zeros(shape)?;
        for (index, &pick) in picks.iter().enumerate() {
            strided::copy(
                &field.values.data()[pick..],
                &mut values.data_mut()[index..],
                &[step],
            );
        }
        field.values = values;
        if let Some(mask) = &mut field.mask {
            *mask = mask
                .chunks(all)
                .flat_map(|point| picks.iter().map(|&pick| point[pick]))
                .collect();
        }
    } else if names == field.var_names {
        return Ok(());
    }
    field.var_names = names;
    field
        .preprocess_log
        .push(Log::entry("select_fields", json!({"variables": variables})));
    Ok(())
}

fn crop(field: &mut FieldParts, axis: usize, keep: Range<usize>) -> Result<()> {
    let mut shape = field.values.shape().to_vec();
    let mut values = std::mem::replace(&mut field.values, Vec::new().into()).into_data();
    strided::crop(&mut values, &shape, axis, keep.clone());
    if let Some(mask) = &mut field.mask {
        strided::crop(mask, &shape, axis, keep.clone());
    }
    if let Some(coords) = field.coords.get_mut(&field.dims[axis]) {
        *coords = coords[keep.clone()].to_vec();
    }
    shape[axis] = keep.len();
    field.values = Array::new(shape, values)?;
    Ok(())
}

/// Applies ranges and periodic axes, and checks the seam of every axis that is declared periodic.
pub(super) fn set_axes(field: &mut FieldParts, options: &Options) -> Result<()> {
    for dim in options.ranges.keys().chain(&options.periodic) {
        let axes: Vec<_> = field
            .dims
            .iter()
            .filter_map(|dim| dim.axis_name())
            .collect();
        ensure!(
            field.dims.contains(dim),
            shape,
            "the field has no axis {dim}; its axes are {}",
            axes.join(", ")
        );
    }
    let mut log = Log::default();
    if let Some(wanted) = &options.trajectories {
        log.add(
            "select_trajectories",
            json!({"first": wanted.start, "count": field.values.shape()[0]}),
        );
    }
    for (axis, dim) in field
        .dims
        .clone()
        .into_iter()
        .enumerate()
        .filter(|(_, dim)| dim.axis_name().is_some())
    {
        if options.periodic.contains(&dim) && !field.is_periodic(dim) {
            field.set_boundary(dim, "periodic");
        }
        let range = options.ranges.get(&dim);
        // The seam of an uneven axis has no known width.
        if field.is_periodic(dim) && (range.is_some() || is_uniform(&field.coords[&dim])) {
            close_seam(field, axis, &mut log)?;
        }
        if let Some(&(start, end)) = range {
            let len = field.values.shape()[axis];
            let steps = if field.is_periodic(dim) {
                len
            } else {
                (len - 1).max(1)
            };
            field
                .coords
                .insert(dim, evenly(start, (end - start) / steps as f64, len)?);
            if steps < len {
                field
                    .coords
                    .entry(dim)
                    .and_modify(|coords| coords[steps] = end);
            }
            log.add(
                "set_coordinates",
                json!({"axis": dim, "range": [start, end]}),
            );
        }
    }
    let mut grid = field
        .coords
        .iter()
        .filter(|(dim, _)| dim.axis_name().is_some());
    if !options.ranges.is_empty() && grid.all(|(_, coords)| is_uniform(coords)) {
        field
            .metadata
            .insert("grid_regularity".into(), "uniform".into());
    }
    field.preprocess_log.extend(log.0);
    Ok(())
}

fn close_seam(field: &mut FieldParts, axis: usize, log: &mut Log) -> Result<()> {
    let (dim, len) = (field.dims[axis], field.values.shape()[axis]);
    if Lines::new(field, axis, None).repeats_endpoint() {
        crop(field, axis, 0..len - 1)?;
        log.add(
            "drop_repeated_endpoint",
            json!({"axis": dim, "points": len - 1}),
        );
    }
    for (var, name) in field.var_names.iter().enumerate() {
        if let Some(jump) = Lines::new(field, axis, Some(var)).jump() {
            return Err(Error::scope(format_args!(
                "{dim} is declared periodic, but {name} jumps by {jump:.3e} at the seam between its ends; \
                 do not declare it periodic, or give one whole period"
            )));
        }
    }
    Ok(())
}
