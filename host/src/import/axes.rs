//! What each axis of a field's array is, and where its coordinates are.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Options;
use super::catalog::{Catalog, Item};
use super::coordinates::Coordinate;
use super::layout::{self, Wanted};
use super::names::{base, dim_named};
use crate::error::ensure;
use crate::objects::Dim;
use crate::{Error, Result};

/// NetCDF's coordinates: the vector that is named after an axis.
fn dimension_variable(catalog: &Catalog, field: &Item, axis: usize) -> Option<Item> {
    let name = *field.axis_names().get(axis)?;
    catalog
        .items
        .iter()
        .find(|item| item.entry.name == name && item.shape.len() == 1)
        .cloned()
}

/// The dimension of each long axis of `field`. Leaves at most one of `found` for each.
pub(super) fn find_dims(
    field: &Item,
    found: &mut Vec<Coordinate>,
    grouped: bool,
    options: &Options,
) -> Result<Vec<Dim>> {
    let shape = &field.shape;
    let mut labels = vec![None; shape.len()];
    for (label, name) in labels.iter_mut().zip(field.axis_names()) {
        let marked = found.iter().find(|own| own.item.entry.name == name);
        *label = marked.map(|own| own.dim).or_else(|| dim_named(name));
    }
    for own in found.iter() {
        if let Some(axis) = own
            .pinned_axis(shape)
            .filter(|_| !labels.contains(&Some(own.dim)))
        {
            labels[axis].get_or_insert(own.dim);
        }
    }
    narrow(found, field, options)?;
    // PDEBench keeps the contract's order, and ends each trajectory's `data` with the fields.
    let in_groups = base(&field.entry.name) == "data"
        && found
            .iter()
            .any(|own| own.item.entry.name.ends_with("grid/x"));
    let ordered = in_groups
        || found
            .iter()
            .any(|own| own.item.entry.name == "x-coordinate");
    if in_groups && field.entry.shape.len() > found.len() && field.entry.shape.last() != Some(&1) {
        labels[shape.len() - 1] = Some(Dim::Var);
    }

    let dims = if options.dims.is_empty() {
        let stored = found
            .iter()
            .filter(|own| own.fits(shape) || !options.ranges.contains_key(&own.dim));
        let mut wanted: Vec<_> = stored
            .map(|own| Wanted {
                dim: own.dim,
                len: Some(own.values.len()),
                source: own.item.entry.name.clone(),
            })
            .collect();
        layout::add_ranges(&mut wanted, options);
        layout::infer(shape, &labels, &wanted, ordered)?
    } else {
        let own = options.dims.strip_prefix(&[Dim::Batch]).filter(|_| grouped);
        layout::given(own.unwrap_or(&options.dims), &field.entry.shape)?
    };
    for (axis, dim) in dims.iter().enumerate() {
        let repeated = dims[..axis].contains(dim) || (grouped && *dim == Dim::Batch);
        ensure!(
            !repeated,
            shape,
            "two axes are {dim}; name the axes with --dims"
        );
    }
    Ok(dims)
}

/// Where several arrays could be one axis's coordinates, keeps the one that suits `field`.
fn narrow(found: &mut Vec<Coordinate>, field: &Item, options: &Options) -> Result<()> {
    let name = &field.entry.name;
    let folder = &name[..name.len() - base(name).len()];
    let rank = |own: &Coordinate| {
        (
            own.dim,
            !own.fits(&field.shape),
            !own.item.entry.name.starts_with(folder),
        )
    };
    found.sort_by_key(rank);
    for rivals in found.chunk_by(|a, b| a.dim == b.dim) {
        let best = &rivals[0];
        let differs =
            |other: &&Coordinate| rank(other) == rank(best) && other.values != best.values;
        if let Some(other) = rivals[1..]
            .iter()
            .find(differs)
            .filter(|_| !options.ranges.contains_key(&best.dim))
        {
            let (dim, a, b) = (best.dim, &best.item.entry.name, &other.item.entry.name);
            return Err(Error::schema(format_args!(
                "both {a} and {b} could be {dim}; choose with --coord {dim}=NAME"
            )));
        }
    }
    found.dedup_by_key(|own| own.dim);
    Ok(())
}

/// The file's coordinates for each of `dims`, with their names. All `groups` must agree.
pub(super) fn read_coordinates(
    catalog: &mut Catalog,
    field: &Item,
    dims: &[Dim],
    found: &mut Vec<Coordinate>,
    groups: &Range<usize>,
    options: &Options,
) -> Result<BTreeMap<Dim, (String, Vec<f64>)>> {
    let mut coords = BTreeMap::new();
    for (axis, &dim) in dims
        .iter()
        .enumerate()
        .filter(|(_, dim)| dim.axis_name().is_some())
    {
        if options.ranges.contains_key(&dim) {
            continue;
        }
        let coordinate = match dimension_variable(catalog, field, axis)
            .filter(|_| !options.coords.contains_key(&dim))
        {
            Some(item) => Coordinate::read(catalog, &item, groups.start, dim)?,
            None => found
                .iter()
                .position(|own| own.dim == dim)
                .map(|index| found.swap_remove(index)),
        };
        let Some(Coordinate { item, values, .. }) = coordinate else {
            continue;
        };
        for group in groups.clone().skip(1).filter(|_| item.repeated) {
            let same = Coordinate::read(catalog, &item, group, dim)?
                .is_some_and(|own| own.values == values);
            let (group, name) = (&catalog.groups[group], &item.entry.name);
            ensure!(
                same,
                shape,
                "{group}{name} differs from the first group's; choose groups with --trajectories"
            );
        }
        coords.insert(dim, (item.entry.name, values));
    }

    Ok(coords)
}
