//! Which of a file's arrays are the fields.

use std::collections::BTreeSet;

use super::catalog::{Catalog, Item};
use super::coordinates::Coordinate;
use super::names::{base, check_count, default_vars};
use super::{Options, Var};
use crate::error::ensure;
use crate::files::bare_name;
use crate::objects::Dim;
use crate::{Error, Result};

/// The arrays of the highest rank that are not coordinates, if that leaves no doubt.
pub(super) fn choose(
    catalog: &Catalog,
    found: &[Coordinate],
    options: &Options,
) -> Result<Vec<Var>> {
    let mask = options
        .mask
        .as_ref()
        .map(|name| catalog.find(name))
        .transpose()?;
    let is_other = |item: &&Item| {
        let name = &item.entry.name;
        let mut spoken_for = found.iter().map(|coordinate| &coordinate.item).chain(mask);
        // NetCDF keeps the edges of cells beside their coordinates.
        let is_bounds =
            item.shape.last() == Some(&2) && (name.ends_with("_bnds") || name.ends_with("_bounds"));
        !is_bounds
            && !item.entry.axis_names.contains(name)
            && spoken_for.all(|other| other.entry.name != *name)
    };
    let others = || catalog.items.iter().filter(is_other);
    let mut items: Vec<_> = others()
        .filter(|item| item.entry.unreadable.is_none() && item.entry.len() > 1)
        .collect();
    let axes: BTreeSet<_> = found.iter().map(|own| own.dim).collect();
    let fits = |item: &&Item| {
        let has = |dim: &Dim| {
            found
                .iter()
                .any(|own| own.dim == *dim && own.fits(&item.shape))
        };
        item.shape.len() >= axes.len() && axes.iter().all(has)
    };
    if items.iter().any(fits) {
        items.retain(fits);
    }
    let rank = items.iter().map(|item| item.shape.len()).max();
    items.retain(|item| Some(item.shape.len()) == rank);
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
    check_count(items.len())?;
    let mut names = BTreeSet::new();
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

pub(super) fn check_alike(items: &[Item]) -> Result<()> {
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
        let names = [first, item].map(Item::axis_names);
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
