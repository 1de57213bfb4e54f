//! A table that is one field's matrix, with or without coordinates along its top and left.

use std::collections::BTreeMap;

use super::assemble::{Draft, Source};
use super::names::axis_named;
use super::{Log, Options, Var, layout};
use crate::error::{At, ensure};
use crate::files::{Samples, Table, parse_number, strided};
use crate::json::json;
use crate::objects::Dim;
use crate::{Error, Result};

/// What `--coord` calls the two edges.
const EDGES: [&str; 2] = ["first-column", "first-row"];
/// A table with no header that is wider than this is hardly a list of points.
const MAX_LONG_WIDTH: usize = 8;

/// The dimension and the coordinates in a header such as `x=0.0, x=0.1`, past its first name.
pub(super) fn labelled_columns(header: &[String]) -> Option<(Dim, Vec<f64>)> {
    let label = |name: &String| {
        name.split_once('=')
            .and_then(|(axis, value)| Some((axis_named(axis)?, parse_number(value)?)))
    };
    let skip = usize::from(label(header.first()?).is_none());
    let (dims, values): (Vec<_>, Vec<_>) =
        header[skip..].iter().map(label).collect::<Option<_>>()?;
    dims.first()
        .filter(|first| dims.iter().all(|dim| dim == *first))
        .map(|&dim| (dim, values))
}

fn is_monotonic(values: &[f64]) -> bool {
    values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b)
}

pub(super) fn read(table: &mut Table, options: &Options) -> Result<Draft> {
    let width = table.width();
    let (mut cells, mut corner) = (Vec::new(), None);
    let has_header = !table.header().is_empty();
    let mut counts_columns = false;
    while let Some(row) = table.next_row()? {
        if cells.is_empty() && !has_header && width > 2 {
            counts_columns = (0..width).all(|column| row.text(column) == column.to_string());
        }
        for column in 0..width {
            let value = row.optional(column);
            let is_corner =
                cells.is_empty() && !has_header && width > 1 && !matches!(value, Ok(Some(_)));
            if is_corner {
                corner = Some((row.text(0).into_owned(), value.clone().err()));
            }
            super::push(
                &mut cells,
                if is_corner { None } else { value? }.unwrap_or(f64::NAN),
            )?;
        }
    }
    ensure!(
        !cells.is_empty(),
        schema,
        "there are no rows of numbers; give a table, or a known format"
    );
    let mut shape = [cells.len() / width, width];

    // For rows and then columns: their dimension, and whether an edge holds their coordinates.
    let (mut labels, mut edges) = ([None; 2], [false; 2]);
    let labelled = labelled_columns(table.header());
    if let Some((text, error)) = corner {
        let left: Vec<_> = cells.iter().copied().step_by(width).skip(1).collect();
        labels
            .iter_mut()
            .zip(text.split(['\\', '/']))
            .for_each(|(label, name)| *label = axis_named(name));
        let is_label = text.is_empty() || error.is_some();
        if labels[0].is_some()
            || (is_label && is_monotonic(&cells[1..width]) && is_monotonic(&left))
        {
            edges = [true; 2];
        } else if let Some(error) = error {
            return Err(error);
        }
    } else if let Some(first) = table.header().first() {
        labels = [axis_named(first), labelled.as_ref().map(|(dim, _)| *dim)];
        edges[0] = labels[0].is_some()
            || first.is_empty()
            || labelled
                .as_ref()
                .is_some_and(|(_, values)| values.len() < width);
    }
    for (&dim, source) in &options.coords {
        let edge = EDGES.iter().position(|edge| edge == source);
        let unknown = || {
            Error::schema(format_args!(
                "--coord: no column is called {source}; for a matrix give first-row or first-column; {}",
                table.contents()
            ))
        };
        let edge = edge.ok_or_else(unknown)?;
        (labels[edge], edges[edge]) = (Some(dim), true);
    }
    // pandas writes such a header above an array.
    ensure!(
        !counts_columns || edges[1] || !cells.iter().any(|cell| cell.fract().abs() > 0.0),
        schema,
        "the first row, 0, 1, 2, ..., may number the columns; if so, give --coord x=first-row, \
         and if it holds samples, write its 0 as 0.0"
    );
    let (top, left) = (usize::from(edges[1]), usize::from(edges[0]));
    ensure!(
        shape[0] > top && shape[1] > left,
        shape,
        "the table has coordinates but no samples"
    );
    let stored = [
        edges[0].then(|| cells.iter().copied().step_by(width).skip(top).collect()),
        edges[1]
            .then(|| cells[left..width].to_vec())
            .or(labelled.map(|(_, values)| values)),
    ];
    for (axis, first) in [top, left].into_iter().enumerate() {
        strided::crop(&mut cells, &shape, axis, first..shape[axis]);
        shape[axis] -= first;
    }

    let long: Vec<_> = (0..2).filter(|&axis| shape[axis] != 1).collect();
    let could_be_long = !has_header && edges == [false; 2] && (2..=MAX_LONG_WIDTH).contains(&width);
    let dims = find_dims(&shape, &long, labels, options)
        .at(format_args!("the matrix {shape:?}"))
        .map_err(|error| {
            let hint = "if each row is a point, number the axes' columns, as in --coord time=1,x=2";
            if could_be_long {
                error.and(hint)
            } else {
                error
            }
        })?;
    let mut log = Log::default();
    if edges.contains(&true) {
        log.add(
            "coordinates_from_edges",
            json!({"first_column": edges[0], "first_row": edges[1]}),
        );
    }
    let mut coords = BTreeMap::new();
    for (&axis, &dim) in long.iter().zip(&dims) {
        coords.extend(
            stored[axis]
                .clone()
                .map(|values| (dim, (EDGES[axis].to_owned(), values))),
        );
    }
    let batch = dims
        .iter()
        .position(|&dim| dim == Dim::Batch)
        .map(|index| long[index]);
    let trajectories = options.trajectories_of(batch.map_or(1, |axis| shape[axis]))?;
    if let Some(axis) = batch {
        strided::crop(&mut cells, &shape, axis, trajectories.clone());
        shape[axis] = trajectories.len();
    }
    ensure!(
        options.vars.len() <= 1 && options.mask.is_none(),
        schema,
        "a matrix is one array; give at most one --var, and no --mask"
    );
    let names = options
        .vars
        .first()
        .map_or(vec!["u".into()], |var| var.names.clone());
    let shape: Vec<_> = long.iter().map(|&axis| shape[axis]).collect();
    let piece = Samples {
        strides: strided::strides(&shape),
        shape,
        real: cells,
        imaginary: None,
    };
    let sources = vec![Source {
        var: Var {
            names,
            source: "matrix".into(),
        },
        pieces: vec![piece],
    }];
    Ok(Draft {
        dims,
        sources,
        mask: None,
        coords,
        log,
    })
}

fn find_dims(
    shape: &[usize; 2],
    long: &[usize],
    mut labels: [Option<Dim>; 2],
    options: &Options,
) -> Result<Vec<Dim>> {
    ensure!(!long.is_empty(), shape, "is too small to be a field");
    if !options.dims.is_empty() {
        return layout::given(&options.dims, shape);
    }
    ensure!(
        labels[0].is_none() || labels[0] != labels[1],
        shape,
        "both axes have one name; name them with --dims"
    );
    // Against time, the other axis of a matrix is x.
    if labels.contains(&Some(Dim::Time)) && options.ranges.keys().all(|&dim| dim <= Dim::X) {
        labels = labels.map(|label| label.or(Some(Dim::X)));
    }
    let mut wanted = Vec::new();
    layout::add_ranges(&mut wanted, options);
    let (shape, labels): (Vec<_>, Vec<_>) =
        long.iter().map(|&axis| (shape[axis], labels[axis])).unzip();
    layout::infer(&shape, &labels, &wanted, false)
}
