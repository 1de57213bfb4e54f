//! A field from a file of named arrays.

use super::assemble::{self, Draft, Source};
use super::catalog::{Catalog, Item, group_of};
use super::names::{axis_named, base};
use super::{Log, Options, axes, coordinates, fields, points};
use crate::Result;
use crate::error::At;
use crate::files::{ArrayFile, Entry, Packing, Samples};
use crate::json::{Map, json};
use crate::objects::{Dim, FieldParts};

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
        fields::choose(&catalog, &found, options)?
    } else {
        options.vars.clone()
    };
    let names = vars.iter().map(|var| &var.source).chain(&options.mask);
    let items = names
        .map(|name| catalog.find(name).cloned())
        .collect::<Result<Vec<_>>>()?;
    fields::check_alike(&items)?;
    let field = &items[0];

    found.sort_by_key(|own| own.dim);
    let listed = !grouped && options.dims.len() != 1 && points::is_list(&field.shape, &found);
    let (dims, coords) = if listed {
        Default::default()
    } else {
        let dims = axes::find_dims(field, &mut found, grouped, options)
            .at(&field.entry)
            .map_err(|error| error.and(catalog.file.contents()))?;
        let coords =
            axes::read_coordinates(&mut catalog, field, &dims, &mut found, &groups, options)?;
        (dims, coords)
    };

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
        let own = groups.clone().map(read).collect::<Result<Vec<_>>>()?;
        log_packing(&item.entry, &own, &mut log);
        pieces.push(own);
    }
    let mask = options.mask.as_ref().and_then(|_| pieces.pop());
    let sources = vars
        .into_iter()
        .zip(pieces)
        .map(|(var, pieces)| Source { var, pieces })
        .collect();
    let mut draft = Draft {
        dims,
        sources,
        mask,
        coords,
        log,
    };
    if listed {
        points::arrange(&mut draft, &found)?;
    }
    let mut parts = assemble::field(draft, options)?;
    let tags = parameters(&mut catalog, &parts.var_names);
    parts.metadata.insert("parameter_tags".into(), tags.into());
    Ok(parts)
}

fn log_packing(entry: &Entry, pieces: &[Samples], log: &mut Log) {
    let Packing {
        missing,
        scale,
        offset,
        unsigned,
    } = &entry.packing;
    let mut values = pieces.iter().flat_map(|piece| &piece.real);
    if scale.or(*offset).or(*unsigned).is_some()
        || (!missing.is_empty() && values.any(|value| value.is_nan()))
    {
        let parameters = json!({
            "source": entry.name, "missing": missing, "scale_factor": scale, "add_offset": offset,
        });
        log.add("unpack", parameters);
    }
}

/// The file's scalars and numeric attributes, such as `nu`.
fn parameters(catalog: &mut Catalog, fields: &[String]) -> Map {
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
        // HDF5 has scalars that hold nothing.
        let Ok(samples) = catalog.read(item, 0, None) else {
            continue;
        };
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
    tags.into_iter()
        .map(|(name, value)| (name, value.into()))
        .collect()
}
