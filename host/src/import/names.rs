//! What the names in files mean, and what fields are called.

use super::Var;
use crate::Result;
use crate::error::ensure;
use crate::files::bare_name;
use crate::objects::Dim;

const MAX_FIELDS: usize = 1024;

/// The last part of a path.
pub(super) fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The dimension that an array, a column or an axis of this name stands for.
pub(super) fn dim_named(name: &str) -> Option<Dim> {
    const SUFFIXES: [&str; 10] = [
        "coordinates",
        "coordinate",
        "coords",
        "coord",
        "grid",
        "mesh",
        "star",
        "values",
        "eval",
        "vec",
    ];
    let name = bare_name(base(name)).to_lowercase();
    let stem = SUFFIXES
        .iter()
        .find_map(|suffix| name.strip_suffix(suffix))
        .unwrap_or(&name);
    match stem.strip_prefix("grid").unwrap_or(stem).trim_matches('_') {
        "t" | "tt" | "ts" | "time" | "times" | "tspan" => Some(Dim::Time),
        "x" | "xx" | "xs" => Some(Dim::X),
        "y" | "yy" | "ys" => Some(Dim::Y),
        "z" | "zz" | "zs" => Some(Dim::Z),
        "batch" | "trajectory" | "sample" | "run" | "member" | "realization" => Some(Dim::Batch),
        "var" | "variable" | "channel" | "component" => Some(Dim::Var),
        _ => None,
    }
}

/// Like [`dim_named`], for the dimensions that have coordinates.
pub(super) fn axis_named(name: &str) -> Option<Dim> {
    dim_named(name).filter(|dim| dim.axis_name().is_some())
}

/// Names the sources that were found without `--var`. A lone field is `u`, unless the file calls
/// it by another small letter.
pub(super) fn default_vars(sources: impl IntoIterator<Item = (String, String)>) -> Vec<Var> {
    let mut vars: Vec<_> = sources
        .into_iter()
        .map(|(name, source)| Var {
            names: vec![name],
            source,
        })
        .collect();
    if let [var] = &mut vars[..]
        && !matches!(var.names[0].as_bytes(), [b'a'..=b's' | b'u'..=b'w'])
    {
        var.names[0] = "u".into();
    }
    vars
}

/// Refuses a number of fields that can only be a misread axis.
pub(super) fn check_count(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_FIELDS,
        scope,
        "{count} fields are over the limit of {MAX_FIELDS}; correct --dims, or choose some with --var"
    );
    Ok(())
}

/// The names of the `count` fields in one source, each of which is two if `complex`.
/// A `lone` source that nobody named gives `u`, `v` and `w`.
pub(super) fn field_names(
    var: &Var,
    count: usize,
    complex: bool,
    lone: bool,
) -> Result<Vec<String>> {
    let all = if complex { 2 * count } else { count };
    check_count(all)?;
    if var.names.len() == all {
        return Ok(var.names.clone());
    }
    let given = var.names.len();
    ensure!(
        given == 1,
        shape,
        "--var: gives {given} names for the {all} fields in {}",
        var.source
    );
    if lone && all <= 3 {
        return Ok(["u", "v", "w"][..all]
            .iter()
            .map(|&name| name.into())
            .collect());
    }
    let stem = |i| {
        if count == 1 {
            var.names[0].clone()
        } else {
            format!("{}{i}", var.names[0])
        }
    };
    let parts: &[&str] = if complex { &["_re", "_im"] } else { &[""] };
    Ok((1..=count)
        .flat_map(|i| parts.iter().map(move |part| stem(i) + part))
        .collect())
}
