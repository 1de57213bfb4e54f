//! A table with one row a point, in any order.

use std::collections::BTreeMap;

use super::assemble::{Draft, Source};
use super::names::{default_vars, dim_named};
use super::points::Placement;
use super::positions::{Positions, rank_labels};
use super::{Log, Options, Var};
use crate::error::ensure;
use crate::files::{Table, bare_name, strided};
use crate::json::json;
use crate::objects::Dim;
use crate::{Error, Result};

fn require(table: &Table, name: &str) -> Result<usize> {
    let absent = || {
        Error::schema(format_args!(
            "no column is called {name}; {}",
            table.contents()
        ))
    };
    table.column(name)?.ok_or_else(absent)
}

/// The column of each dimension that the header or the options name.
pub(super) fn axis_columns(table: &Table, options: &Options) -> Result<BTreeMap<Dim, usize>> {
    let mut columns = BTreeMap::new();
    let mut claimed = Vec::new();
    for (&dim, name) in &options.coords {
        columns.extend(table.column(name)?.map(|column| (dim, column)));
    }
    for var in &options.vars {
        claimed.extend(table.column(&var.source)?);
    }
    claimed.extend(columns.values());
    // In `t,x,T` the small letter is the axis, and in `time,x,T` the word.
    let header = table.header();
    let doubtful = |column: usize| matches!(bare_name(&header[column]).as_bytes(), [b'A'..=b'Z']);
    for column in (0..header.len()).filter(|column| !claimed.contains(column)) {
        let dim = dim_named(&header[column])
            .filter(|dim| *dim != Dim::Var && !options.coords.contains_key(dim));
        let Some(dim) = dim.filter(|dim| {
            options.dims.is_empty() || options.dims.contains(dim) || *dim == Dim::Batch
        }) else {
            continue;
        };
        let rival = *columns.entry(dim).or_insert(column);
        ensure!(
            rival == column || doubtful(rival) != doubtful(column),
            schema,
            "both {} and {} could be {dim}; choose with --coord {dim}=NAME",
            header[rival],
            header[column]
        );
        if doubtful(rival) {
            columns.insert(dim, column);
        }
    }
    Ok(columns)
}

/// Every other column of numbers, but for a running index.
fn choose_fields(table: &Table, taken: &[usize], log: &mut Log) -> Result<Vec<(usize, Var)>> {
    let header = table.header();
    let key = |column: usize| bare_name(&header[column]).to_lowercase();
    let is_index = |name: String| {
        matches!(&*name, "" | "index" | "id" | "row") || name.starts_with("unnamed:")
    };
    let others = (0..header.len()).filter(|column| !taken.contains(column));
    let (fields, ignored): (Vec<_>, Vec<_>) =
        others.partition(|&column| table.is_numeric(column) && !is_index(key(column)));
    ensure!(
        !fields.is_empty(),
        schema,
        "no column of numbers is left for a field; add one, or name it with --var u=NAME; {}",
        table.contents()
    );
    ensure!(
        fields.iter().all(|&column| key(column) != "mask"),
        schema,
        "mask may be a field or a mask; give --mask mask if it is nonzero where samples are missing, \
         or choose the fields with --var"
    );
    if !ignored.is_empty() {
        log.add(
            "ignore_columns",
            json!({"columns": ignored.iter().map(|&column| &header[column]).collect::<Vec<_>>()}),
        );
    }
    // Letter case means nothing in a header, unless it is all that tells two names apart.
    let mut uses = BTreeMap::new();
    (0..header.len()).for_each(|column| *uses.entry(key(column)).or_insert(0) += 1);
    let name = |column: usize| match key(column) {
        number if number.parse::<usize>().is_ok() => format!("u{number}"),
        small if uses[&small] == 1 && dim_named(&small).is_none() => small,
        _ => bare_name(&header[column]),
    };
    let source = |column: usize| match key(column) {
        number if number.parse::<usize>().is_ok() => number,
        _ => name(column),
    };
    let vars = default_vars(fields.iter().map(|&column| (name(column), source(column))));
    Ok(fields.into_iter().zip(vars).collect())
}

pub(super) fn read(
    table: &mut Table,
    axes: &BTreeMap<Dim, usize>,
    options: &Options,
) -> Result<Draft> {
    let mut log = Log::default();
    for name in options.coords.values() {
        require(table, name)?;
    }
    let mask = options
        .mask
        .as_ref()
        .map(|name| require(table, name))
        .transpose()?;
    let fields = if options.vars.is_empty() {
        choose_fields(
            table,
            &axes.values().copied().chain(mask).collect::<Vec<_>>(),
            &mut log,
        )?
    } else {
        options
            .vars
            .iter()
            .map(|var| Ok((require(table, &var.source)?, var.clone())))
            .collect::<Result<_>>()?
    };

    let mut positions = vec![Positions::default(); axes.len()];
    let mut labels = BTreeMap::new();
    let mut columns = vec![Vec::new(); fields.len()];
    let mut lines = Vec::new();
    while let Some(row) = table.next_row()? {
        for ((&dim, &column), positions) in axes.iter().zip(&mut positions) {
            let value = if dim == Dim::Batch {
                let (label, next) = (row.text(column), labels.len() as f64);
                match labels.get(&*label) {
                    Some(&known) => known,
                    None => *labels.entry(label.into_owned()).or_insert(next),
                }
            } else {
                row.number(column)?
            };
            if !value.is_finite() {
                return Err(row.error(column, "is not a finite coordinate; correct it"));
            }
            positions.push(value)?;
        }
        let hidden = mask
            .map(|column| row.flag(column))
            .transpose()?
            .unwrap_or(false);
        for ((column, _), values) in fields.iter().zip(&mut columns) {
            super::push(
                values,
                row.optional(*column)?
                    .filter(|_| !hidden)
                    .unwrap_or(f64::NAN),
            )?;
        }
        super::push(&mut lines, row.line())?;
    }
    ensure!(!lines.is_empty(), shape, "the table has no rows of data");

    let (mut coords, mut ranks) = (BTreeMap::new(), Vec::new());
    for ((&dim, &column), positions) in axes.iter().zip(&positions) {
        let (points, rank) = if dim == Dim::Batch {
            (Vec::new(), rank_labels(&labels))
        } else {
            positions.sort(dim, &mut log)
        };
        coords.insert(dim, (table.header()[column].clone(), points));
        ranks.push(rank);
    }
    let line = |row: usize| format!("line {}", lines[row]);
    let placement = Placement::new(&positions, &ranks, line, &mut log)?;

    let batch = axes.contains_key(&Dim::Batch);
    let trajectories = options.trajectories_of(if batch { labels.len() } else { 1 })?;
    let mut sources = Vec::new();
    for ((_, var), values) in fields.into_iter().zip(columns) {
        let mut piece = placement.spread(&values, None)?;
        if batch {
            strided::crop(&mut piece.real, &piece.shape, 0, trajectories.clone());
            piece.shape[0] = trajectories.len();
        }
        sources.push(Source {
            var,
            pieces: vec![piece],
        });
    }
    Ok(Draft {
        dims: axes.keys().copied().collect(),
        sources,
        mask: None,
        coords,
        log,
    })
}
