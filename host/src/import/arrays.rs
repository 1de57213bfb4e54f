//! A field from a file of named arrays.

use std::collections::BTreeMap;

use super::assemble::{self, Draft, Source};
use super::catalog::{Catalog, Item, group_of};
use super::coordinates::{self, Coordinate};
use super::layout::{self, Wanted};
use super::names::{axis_named, base, default_vars, dim_named};
use super::{Log, Options, Var};
use crate::error::{At, ensure};
use crate::files::{ArrayFile, Packing, bare_name};
use crate::json::{Map, json};
use crate::objects::{Dim, FieldParts};
use crate::{Error, Result};

/// The most scalars that become parameters.
const MAX_PARAMETERS: usize = 64;

pub(super) fn read(file: ArrayFile, options: &Options) -> Result<FieldParts> {
    let names_group = options
        .vars
        .iter()
        .any(|var| group_of(var.source.trim_start_matches('/')).is_some());
    let mut catalog = Catalog::new(file, !names_group);
    let grouped = !catalog.groups[0].is_empty();
    let groups = if grouped {
        options.trajectories_of(catalog.groups.len())?
    } else {
        0..1
    };
    let mut found = coordinates::find(&mut catalog, groups.start, options)?;
    let vars = if options.vars.is_empty() {
        choose_fields(&catalog, &found, options)?
    } else {
        options.vars.clone()
    };
    let names = vars.iter().map(|var| &var.source).chain(&options.mask);
    let items = names
        .map(|name| catalog.find(name).cloned())
        .collect::<Result<Vec<_>>>()?;
    check_alike(&items)?;
    let field = &items[0];

    let explain = |error: Error| {
        Error::new(
            error.kind(),
            format_args!("{}; {}", error.message(), catalog.file.contents()),
        )
    };
    let dims = find_dims(field, &mut found, grouped, options)
        .at(&field.entry)
        .map_err(explain)?;
    let mut coords = BTreeMap::new();
    for (axis, &dim) in dims
        .iter()
        .enumerate()
        .filter(|(_, dim)| dim.axis_name().is_some())
    {
        if options.ranges.contains_key(&dim) {
            continue;
        }
        let coordinate = match dimension_variable(&catalog, field, axis)
            .filter(|_| !options.coords.contains_key(&dim))
        {
            Some(item) => Coordinate::read(&mut catalog, &item, groups.start, dim)?,
            None => found
                .iter()
                .position(|own| own.dim == dim)
                .map(|index| found.swap_remove(index)),
        };
        let Some(Coordinate { item, values, .. }) = coordinate else {
            continue;
        };
        for group in groups.clone().skip(1).filter(|_| item.repeated) {
            let same = Coordinate::read(&mut catalog, &item, group, dim)?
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

    let batch = dims.iter().position(|&dim| dim == Dim::Batch);
    let part = match batch {
        Some(axis) => Some((axis, options.trajectories_of(field.shape[axis])?)),
        None => options
            .trajectories_of(catalog.groups.len())
            .map(|_| None)?,
    };
    let mut log = Log::default();
    let mut pieces = Vec::new();
    for item in &items {
        let read = |group| catalog.read(item, group, part.clone());
        pieces.push(groups.clone().map(read).collect::<Result<Vec<_>>>()?);
        let Packing {
            missing,
            scale,
            offset,
            unsigned,
        } = &item.entry.packing;
        let has_gaps = || {
            pieces
                .last()
                .into_iter()
                .flatten()
                .any(|piece| piece.real.iter().any(|value| value.is_nan()))
        };
        if scale.or(*offset).or(*unsigned).is_some() || (!missing.is_empty() && has_gaps()) {
            let source = &item.entry.name;
            log.add("unpack", json!({"source": source, "missing": missing, "scale_factor": scale, "add_offset": offset}));
        }
    }
    let mask = options.mask.as_ref().and_then(|_| pieces.pop());
    let sources = vars
        .into_iter()
        .zip(pieces)
        .map(|(var, pieces)| Source { var, pieces })
        .collect();
    let mut parts = assemble::field(
        Draft {
            dims,
            sources,
            mask,
            coords,
            log,
        },
        options,
    )?;
    let tags = parameters(&mut catalog, &parts.var_names)?;
    parts.metadata.insert("parameter_tags".into(), tags.into());
    Ok(parts)
}

/// The arrays of the highest rank that are not coordinates, if that leaves no doubt.
fn choose_fields(catalog: &Catalog, found: &[Coordinate], options: &Options) -> Result<Vec<Var>> {
    let mask = options
        .mask
        .as_ref()
        .map(|name| catalog.find(name))
        .transpose()?;
    let is_other = |item: &&Item| {
        let name = &item.entry.name;
        let mut spoken_for = found.iter().map(|coordinate| &coordinate.item).chain(mask);
        !item.entry.axis_names.contains(name) && spoken_for.all(|other| other.entry.name != *name)
    };
    let others = || catalog.items.iter().filter(is_other);
    let mut items: Vec<_> = others()
        .filter(|item| item.entry.unreadable.is_none() && item.entry.len() > 1)
        .collect();
    let rank = items.iter().map(|item| item.shape.len()).max();
    items.retain(|item| Some(item.shape.len()) == rank);
    let fits = |item: &&Item| found.iter().all(|own| own.fits(&item.shape));
    if items.iter().any(fits) {
        items.retain(fits);
    }
    let contents = catalog.file.contents();
    let Some(first) = items.first() else {
        let reason = others().find_map(|item| {
            Some(Error::schema(item.entry.unreadable.as_ref()?).at(&item.entry.name))
        });
        return Err(reason.unwrap_or_else(|| {
            Error::schema(format_args!(
                "no array looks like a field; name one with --var u=NAME; {contents}"
            ))
        }));
    };
    let mut names = std::collections::BTreeSet::new();
    for item in &items {
        let name = base(&item.entry.name);
        ensure!(
            !name.eq_ignore_ascii_case("mask"),
            schema,
            "{} may be a field or a mask; give --mask {0} if it is nonzero where samples are missing, \
             or choose the fields with --var",
            item.entry.name
        );
        ensure!(
            item.shape == first.shape && names.insert(name),
            schema,
            "both {} and {} could be the field; choose with --var u=NAME; {contents}",
            first.entry.name,
            item.entry.name
        );
    }
    Ok(default_vars(items.iter().map(|item| {
        (bare_name(base(&item.entry.name)), item.entry.name.clone())
    })))
}

fn check_alike(items: &[Item]) -> Result<()> {
    let first = &items[0];
    for item in items {
        if let Some(reason) = &item.entry.unreadable {
            return Err(Error::schema(reason).at(&item.entry.name));
        }
        ensure!(
            item.entry.len() > 1,
            shape,
            "{} is too small to be a field",
            item.entry
        );
        let names = [first, item].map(long_axis_names);
        ensure!(
            item.shape == first.shape && (names[0] == names[1] || names.iter().any(Vec::is_empty)),
            shape,
            "{} and {} are not on one grid; choose fields that are with --var",
            first.entry,
            item.entry
        );
    }
    Ok(())
}

/// The names of the axes longer than 1, if the file gives any.
fn long_axis_names(item: &Item) -> Vec<&str> {
    let axes = item.entry.axis_names.iter().zip(&item.entry.shape);
    axes.filter(|(_, len)| **len != 1)
        .map(|(name, _)| name.as_str())
        .collect()
}

/// NetCDF's coordinates: the vector that is named after an axis.
fn dimension_variable(catalog: &Catalog, field: &Item, axis: usize) -> Option<Item> {
    let name = *long_axis_names(field).get(axis)?;
    catalog
        .items
        .iter()
        .find(|item| item.entry.name == name && item.shape.len() == 1)
        .cloned()
}

/// The dimension of each long axis of `field`. Leaves at most one of `found` for each.
fn find_dims(
    field: &Item,
    found: &mut Vec<Coordinate>,
    grouped: bool,
    options: &Options,
) -> Result<Vec<Dim>> {
    let shape = &field.shape;
    let mut labels = vec![None; shape.len()];
    for (label, name) in labels.iter_mut().zip(long_axis_names(field)) {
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
    // PDEBench keeps the contract's order, and ends each trajectory's `data` with the fields.
    let in_groups =
        field.entry.name == "data" && found.iter().any(|own| own.item.entry.name == "grid/x");
    let ordered = in_groups
        || found
            .iter()
            .any(|own| own.item.entry.name == "x-coordinate");
    if in_groups && field.entry.shape.len() > found.len() && field.entry.shape.last() != Some(&1) {
        labels[shape.len() - 1] = Some(Dim::Var);
    }
    narrow(found, field, options)?;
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
    let folder = |item: &Item| {
        item.entry
            .name
            .rsplit_once('/')
            .map(|(folder, _)| folder.to_owned())
    };
    let rank = |own: &Coordinate| {
        (
            own.dim,
            !own.fits(&field.shape),
            folder(&own.item) != folder(field),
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

/// The file's scalars and numeric attributes, such as `nu`.
fn parameters(catalog: &mut Catalog, fields: &[String]) -> Result<Map> {
    let mut tags = catalog.file.attributes().to_vec();
    let is_scalar =
        |item: &&Item| item.shape.is_empty() && item.entry.unreadable.is_none() && !item.repeated;
    let scalars: Vec<_> = catalog
        .items
        .iter()
        .filter(is_scalar)
        .take(MAX_PARAMETERS)
        .cloned()
        .collect();
    for item in &scalars {
        let samples = catalog.read(item, 0, None)?;
        let name = base(&item.entry.name);
        let unique = scalars
            .iter()
            .filter(|other| base(&other.entry.name) == name)
            .count()
            == 1;
        if unique && samples.imaginary.is_none() {
            tags.push((name.to_owned(), samples.real[0]));
        }
    }
    tags.retain(|(name, value)| {
        value.is_finite()
            && !name.starts_with('_')
            && axis_named(name).is_none()
            && !fields.contains(name)
    });
    Ok(tags
        .into_iter()
        .map(|(name, value)| (name, value.into()))
        .collect())
}
