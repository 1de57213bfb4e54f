//! Putting arrays with known axes into the contract's layout.

use std::collections::BTreeMap;

use super::{Log, Options, Var, coordinates, names};
use crate::files::Samples;
use crate::files::strided::{self, Step};
use crate::json::{Map, json};
use crate::objects::{Dim, FieldParts};
use crate::{Array, Error, Result};

/// An imaginary part up to this share of the real part is rounding noise.
pub(super) const NOISE: f64 = 1e-5;

pub(super) struct Source {
    pub var: Var,
    /// One array, or one for each trajectory.
    pub pieces: Vec<Samples>,
}

/// Arrays of one shape, as the file had them.
pub(super) struct Draft {
    /// The dimension of each axis.
    pub dims: Vec<Dim>,
    pub sources: Vec<Source>,
    /// Pieces that are nonzero where samples are missing.
    pub mask: Option<Vec<Samples>>,
    /// The coordinates that the file gives, each with its name there.
    pub coords: BTreeMap<Dim, (String, Vec<f64>)>,
    pub log: Log,
}

/// The largest imaginary part over the largest real part; `None` if nothing is complex.
pub(super) fn imaginary_share<'a>(
    pieces: impl IntoIterator<Item = &'a Samples> + Copy,
) -> Option<f64> {
    let largest = |most: f64, value: &f64| {
        if value.abs() > most && value.is_finite() {
            value.abs()
        } else {
            most
        }
    };
    let mut complex = pieces
        .into_iter()
        .filter_map(|piece| piece.imaginary.as_ref())
        .peekable();
    complex.peek()?;
    let imaginary = complex.flatten().fold(0.0, largest);
    let real = pieces
        .into_iter()
        .flat_map(|piece| &piece.real)
        .fold(0.0, largest);
    Some(if imaginary == 0.0 {
        0.0
    } else {
        imaginary / real
    })
}

pub(super) fn field(draft: Draft, options: &Options) -> Result<FieldParts> {
    let Draft {
        dims,
        mut sources,
        mask,
        mut coords,
        log: earlier,
    } = draft;
    let (stored, pieces) = (sources[0].pieces[0].shape.clone(), sources[0].pieces.len());
    let len = |dim| {
        dims.iter()
            .position(|&own| own == dim)
            .map_or(1, |axis| stored[axis])
    };
    let mut log = Log::default();
    let variables: Map = sources
        .iter()
        .map(|own| (own.var.names.join(","), json!(own.var.source)))
        .collect();
    log.add("import", json!({"variables": variables, "dims": dims}));
    log.0.extend(earlier.0);

    let mut grid = BTreeMap::new();
    for &dim in dims.iter().filter(|dim| dim.axis_name().is_some()) {
        let values = match coords.remove(&dim) {
            // The range is applied later, when the number of points is final.
            _ if options.ranges.contains_key(&dim) => coordinates::evenly(0.0, 1.0, len(dim))?,
            Some((source, values)) => coordinates::fit(dim, values, &source, len(dim), &mut log)?,
            None => {
                return Err(Error::schema(format_args!(
                    "nothing gives the coordinates of {dim}; give --range {dim}=FIRST:LAST or --coord {dim}=NAME"
                )));
            }
        };
        grid.insert(dim, values);
    }

    let lone = sources.len() == 1 && options.vars.is_empty();
    let (mut var_names, mut widths) = (Vec::new(), Vec::new());
    for source in &mut sources {
        let share = imaginary_share(&source.pieces);
        let complex = share.is_some_and(|share| share > NOISE);
        let own = names::field_names(&source.var, len(Dim::Var), complex, lone)?;
        if complex {
            log.add(
                "split_complex",
                json!({"source": source.var.source, "fields": own}),
            );
        } else if let Some(share) = share {
            log.add(
                "drop_imaginary_part",
                json!({"source": source.var.source, "relative_size": share}),
            );
            source
                .pieces
                .iter_mut()
                .for_each(|piece| piece.imaginary = None);
        }
        widths.push(if complex { 2 } else { 1 });
        var_names.extend(own);
    }

    let order: Vec<_> = [Dim::Batch]
        .into_iter()
        .chain(grid.keys().copied())
        .chain([Dim::Var])
        .collect();
    let mut shape: Vec<_> = order.iter().map(|&dim| len(dim)).collect();
    shape[0] *= pieces;
    shape[order.len() - 1] = var_names.len();
    let target = Target {
        strides: strided::strides(&shape),
        dims: &dims,
        order: &order,
    };
    let mut values = target.gather(
        &shape,
        sources
            .into_iter()
            .map(|source| source.pieces)
            .zip(widths.clone())
            .collect(),
    )?;
    if let Some(mask) = mask {
        let count = target.hide(&mut values, &mask, widths.iter().sum())?;
        log.add(
            "apply_mask",
            json!({"source": options.mask, "missing": count}),
        );
    }
    let mut parts = FieldParts::new(values, order, grid, var_names);
    parts.preprocess_log = log.0;
    Ok(parts)
}

/// Where the axes of the stored arrays go.
struct Target<'a> {
    dims: &'a [Dim],
    order: &'a [Dim],
    strides: Vec<usize>,
}

impl Target<'_> {
    /// `width` is the number of fields that each entry of a var axis gives.
    fn steps(&self, piece: &Samples, width: usize) -> Vec<Step> {
        let to = |dim| match self.order.iter().position(|&own| own == dim) {
            Some(axis) if dim != Dim::Var => self.strides[axis],
            _ => width,
        };
        let axes = self.dims.iter().zip(&piece.shape).zip(&piece.strides);
        axes.map(|((&dim, &len), &from)| Step {
            len,
            from,
            to: to(dim),
        })
        .collect()
    }

    fn var_len(&self, piece: &Samples) -> usize {
        self.dims
            .iter()
            .position(|&dim| dim == Dim::Var)
            .map_or(1, |axis| piece.shape[axis])
    }

    fn gather(&self, shape: &[usize], mut sources: Vec<(Vec<Samples>, usize)>) -> Result<Array> {
        if let [(pieces, 1)] = &mut sources[..]
            && let [piece] = &mut pieces[..]
            && self.steps(piece, 1).iter().all(Step::is_in_place)
        {
            return Array::new(shape, std::mem::take(&mut piece.real));
        }
        let mut values = Array::zeros(shape)?;
        let mut field = 0;
        for (pieces, width) in sources {
            for (index, piece) in pieces.iter().enumerate() {
                for (part, plane) in std::iter::once(&piece.real)
                    .chain(&piece.imaginary)
                    .enumerate()
                {
                    let start = index * self.strides[0] + field + part;
                    strided::copy(
                        plane,
                        &mut values.data_mut()[start..],
                        &self.steps(piece, width),
                    );
                }
            }
            field += width * self.var_len(&pieces[0]);
        }
        Ok(values)
    }

    /// Sets the masked samples of every field to NaN, and counts them.
    fn hide(&self, values: &mut Array, mask: &[Samples], planes: usize) -> Result<usize> {
        crate::error::ensure!(
            self.var_len(&mask[0]) == 1,
            scope,
            "--mask: cannot go with a var axis; store missing samples as NaN"
        );
        let mut flags = Array::zeros(values.shape())?;
        for (index, piece) in mask.iter().enumerate() {
            for field in 0..planes {
                let start = index * self.strides[0] + field;
                strided::copy(
                    &piece.real,
                    &mut flags.data_mut()[start..],
                    &self.steps(piece, 1),
                );
            }
        }
        let hidden = values
            .data_mut()
            .iter_mut()
            .zip(flags.data())
            .filter(|(_, flag)| **flag != 0.0);
        Ok(hidden.map(|(value, _)| *value = f64::NAN).count())
    }
}
