//! Which axis of an array is time, and which is x.

use super::Options;
use crate::error::ensure;
use crate::objects::Dim;
use crate::{Error, Result};

/// The most axes that a field has: batch, time, x, y, z and var.
const MAX_AXES: usize = 6;

/// A dimension that has coordinates, and how many; `None` if any number will do.
pub(super) struct Wanted {
    pub dim: Dim,
    pub len: Option<usize>,
    pub source: String,
}

impl Wanted {
    /// With `spare`, time may have one entry too many.
    fn fits(&self, len: usize, spare: bool) -> bool {
        self.len.is_none_or(|own| {
            own == len || (spare && self.dim == Dim::Time && own.checked_sub(1) == Some(len))
        })
    }
}

/// Adds the dimensions that only `--range` gives.
pub(super) fn add_ranges(wanted: &mut Vec<Wanted>, options: &Options) {
    for &dim in options.ranges.keys() {
        if wanted.iter().all(|axis| axis.dim != dim) {
            wanted.push(Wanted {
                dim,
                len: None,
                source: format!("--range {dim}"),
            });
        }
    }
}

/// `--dims` for an array of this shape, without its axes of length 1.
pub(super) fn given(dims: &[Dim], shape: &[usize]) -> Result<Vec<Dim>> {
    let long = shape.iter().filter(|&&len| len != 1).count();
    if dims.len() == long {
        return Ok(dims.to_vec());
    }
    ensure!(
        dims.len() == shape.len(),
        shape,
        "has {long} axes, but --dims names {}",
        dims.len()
    );
    Ok(dims
        .iter()
        .zip(shape)
        .filter(|(_, len)| **len != 1)
        .map(|(dim, _)| *dim)
        .collect())
}

/// The dimension of each axis, if the lengths allow only one choice. `labels` are the dimensions
/// that are known already. With `ordered`, the axes are known to be in the contract's order.
pub(super) fn infer(
    shape: &[usize],
    labels: &[Option<Dim>],
    wanted: &[Wanted],
    ordered: bool,
) -> Result<Vec<Dim>> {
    ensure!(
        shape.len() <= MAX_AXES,
        shape,
        "has more axes than batch, time, x, y, z and var"
    );
    if let Some(dims) = labels.iter().copied().collect::<Option<Vec<_>>>() {
        return Ok(dims);
    }
    let open: Vec<_> = wanted
        .iter()
        .filter(|axis| !labels.contains(&Some(axis.dim)))
        .collect();
    for axis in &open {
        ensure!(
            shape.iter().any(|&len| axis.fits(len, true)),
            shape,
            "no axis fits the {} entries of {}; correct them, or name the axes with --dims",
            axis.len.unwrap_or(0),
            axis.source
        );
    }
    let choices = |spare| {
        let mut choices = assign(shape, labels, &open, spare);
        choices.retain(|choice| !ordered || choice.is_sorted());
        choices
    };
    let exact = choices(false);
    let mut choices = if exact.is_empty() {
        choices(true)
    } else {
        exact
    };
    let Some(mut choice) = choices.pop() else {
        let sources: Vec<_> = open.iter().map(|axis| &*axis.source).collect();
        return Err(Error::shape(format_args!(
            "has too few axes that fit {}; name the axes with --dims",
            sources.join(" and ")
        )));
    };
    if let Some(other) = choices.first() {
        return Err(Error::shape(format_args!(
            "the lengths do not tell the axes apart; give their order, such as --dims {} or --dims {}",
            spell(other),
            spell(&choice)
        )));
    }
    // One axis before a whole space-time grid counts trajectories.
    let has = |dim| choice.contains(&Some(dim));
    if choice[0].is_none() && has(Dim::X) && (has(Dim::Time) || ordered) && !has(Dim::Batch) {
        choice[0] = Some(Dim::Batch);
    }
    match choice.iter().position(Option::is_none) {
        None => Ok(choice.into_iter().flatten().collect()),
        Some(axis) => Err(Error::shape(format_args!(
            "axis {axis}, of length {}, fits no coordinates; name every axis, such as --dims {}, \
             and give absent coordinates with --coord or --range, such as --range x=0:1",
            shape[axis],
            spell(&choice)
        ))),
    }
}

/// Every way to give each of `open` a free axis that it fits.
fn assign(
    shape: &[usize],
    taken: &[Option<Dim>],
    open: &[&Wanted],
    spare: bool,
) -> Vec<Vec<Option<Dim>>> {
    let Some((next, rest)) = open.split_first() else {
        return vec![taken.to_vec()];
    };
    let free =
        (0..shape.len()).filter(|&axis| taken[axis].is_none() && next.fits(shape[axis], spare));
    free.flat_map(|axis| {
        let mut taken = taken.to_vec();
        taken[axis] = Some(next.dim);
        assign(shape, &taken, rest, spare)
    })
    .collect()
}

/// A value for `--dims`, with a likely name for each unknown axis.
fn spell(choice: &[Option<Dim>]) -> String {
    let mut dims = choice.to_vec();
    for axis in 0..dims.len() {
        let extra = if axis == 0 {
            [Dim::Batch, Dim::Var]
        } else {
            [Dim::Var, Dim::Batch]
        };
        let guesses = if dims.len() == 1 {
            [Dim::X; 2]
        } else {
            [Dim::Time, Dim::X]
        };
        let mut unused = guesses
            .into_iter()
            .chain(extra)
            .chain([Dim::Y, Dim::Z])
            .filter(|&dim| !dims.contains(&Some(dim)));
        dims[axis] = dims[axis].or(unused.next());
    }
    dims.iter()
        .flatten()
        .map(|dim| dim.name())
        .collect::<Vec<_>>()
        .join(",")
}
