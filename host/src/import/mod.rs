//! Any supported file as a [`FieldBatch`].
//!
//! Only what a file makes plain is inferred. Where it leaves a choice, the error names the option
//! that settles it and lists what the file holds. Every repair goes into `preprocess_log`.

mod adjust;
mod arrays;
mod assemble;
mod axes;
mod catalog;
mod coordinates;
mod fields;
mod layout;
mod long;
mod matrix;
mod names;
mod options;
mod points;
mod positions;
mod seam;

use std::path::Path;

pub use options::{Options, Var};

use crate::error::{At, ensure};
use crate::files::{Input, Table};
use crate::json::{Map, Value, object};
use crate::objects::{AnyObject, Canonical, Dim, FieldBatch, FieldParts, Kind};
use crate::{Array, Result};

/// Reads canonical JSON, NPY, NPZ, MAT, HDF5, NetCDF-4 or CSV.
pub fn field(path: impl AsRef<Path>, options: &Options) -> Result<FieldBatch> {
    let path = path.as_ref();
    Input::open(path)
        .and_then(|input| from_input(input, options))
        .at(path.display())
}

/// Like [`field`], for a file that is already open.
pub fn from_input(mut input: Input, options: &Options) -> Result<FieldBatch> {
    options.check()?;
    let mut parts = match (input.take_document()?, input) {
        (Some(members), _) => {
            adjust::select(FieldBatch::from_members(members)?.into_parts(), options)?
        }
        (None, Input::Arrays(file)) => arrays::read(file, options)?,
        (None, Input::Table(mut table)) => from_table(&mut table, options)?,
        (None, Input::Json(_)) => unreachable!("JSON is a document"),
    };
    adjust::set_axes(&mut parts, options)?;
    FieldBatch::new(parts)
}

/// Any canonical object. A document is checked as it stands; with options, and in any other
/// format, a file is imported as a field.
pub fn object(mut input: Input, kind: Option<Kind>, options: &Options) -> Result<AnyObject> {
    if *options == Options::default()
        && let Some(members) = input.take_document()?
    {
        return match kind {
            Some(kind) => AnyObject::of_kind(kind, members),
            None => AnyObject::from_members(members),
        };
    }
    let kind = kind.unwrap_or(Kind::FieldBatch);
    ensure!(
        kind == Kind::FieldBatch,
        schema,
        "only a field can be read this way; give a {kind} as JSON"
    );
    from_input(input, options).map(AnyObject::FieldBatch)
}

/// A table is long if its columns name a space axis, and every axis that `--dims` does.
fn from_table(table: &mut Table, options: &Options) -> Result<FieldParts> {
    if (options.coords.values()).any(|name| name.parse::<usize>().is_ok()) {
        table.number_columns();
    }
    let draft = if matrix::labelled_columns(table.header()).is_some() {
        matrix::read(table, options)?
    } else {
        let axes = long::axis_columns(table, options)?;
        let is_long = match &options.dims[..] {
            [] => axes.keys().any(|&dim| dim > Dim::Time),
            dims => {
                dims.iter()
                    .all(|dim| axes.contains_key(dim) || *dim == Dim::Var)
                    && !axes.is_empty()
            }
        };
        if is_long {
            long::read(table, &axes, options)?
        } else {
            matrix::read(table, options)?
        }
    };
    assemble::field(draft, options)
}

/// Entries for `preprocess_log`.
#[derive(Default)]
struct Log(Vec<Map>);

impl Log {
    fn entry(operation: &str, parameters: Value) -> Map {
        object! {"operation": operation, "parameters": parameters}
    }

    fn add(&mut self, operation: &str, parameters: Value) {
        self.0.push(Self::entry(operation, parameters));
    }
}

/// Appends to a list that grows with the input, with an error where `Vec` would abort.
fn push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    ensure!(
        list.len() < Array::MAX_LEN && list.try_reserve(1).is_ok(),
        scope,
        "the table is too large for memory; split or thin the data"
    );
    list.push(item);
    Ok(())
}
