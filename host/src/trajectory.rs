//! A field as numerical code wants it: a kernel grid and contiguous planes.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use crate::equation::Variables;
use crate::error::ensure;
use crate::json::Map;
use crate::kernel::NAN;
use crate::kernel::grid::{Axis, Grid};
use crate::objects::{Dim, FieldBatch, FieldParts, step};
use crate::{Array, Result};

/// One batch entry of a [`FieldBatch`].
#[derive(Debug, Clone)]
pub struct Trajectory<'a> {
    /// Time first, when there is one, then space.
    pub grid: Grid,
    /// The name of each axis: `t`, `x`, `y` or `z`.
    pub axes: Vec<&'static str>,
    /// The name of each field.
    pub fields: &'a [String],
    /// The samples of each field on `grid`, with NaN for every missing one.
    pub planes: Vec<Cow<'a, [f64]>>,
}

impl FieldBatch {
    /// The number of trajectories: 1 if there is no batch dimension.
    pub fn batch_len(&self) -> usize {
        if self.dims[0] == Dim::Batch {
            self.values.shape()[0]
        } else {
            1
        }
    }

    /// The name of each axis of the grid: `t`, `x`, `y` or `z`.
    pub fn axis_names(&self) -> Vec<&'static str> {
        self.dims.iter().filter_map(|dim| dim.axis_name()).collect()
    }

    /// The axes and fields, as equations and generators name them.
    pub fn variables(&self) -> Result<Variables> {
        Variables::new(&self.axis_names(), &self.var_names)
    }

    /// The number of samples that are masked or NaN.
    pub fn missing_count(&self) -> usize {
        let values = self.values.data().iter();
        match &self.mask {
            None => values.filter(|x| x.is_nan()).count(),
            Some(mask) => (values.zip(mask))
                .filter(|&(x, &masked)| x.is_nan() | masked)
                .count(),
        }
    }

    /// The grid of every trajectory. A nonuniform one is a `ScopeValidationError`.
    pub fn grid(&self) -> Result<Grid> {
        ensure!(
            self.is_uniform(),
            scope,
            "the grid is nonuniform; resample the data on evenly spaced coordinates"
        );
        let axes: Vec<Axis> = (self.coords.iter())
            .filter(|(dim, _)| dim.axis_name().is_some())
            .map(|(&dim, coords)| Axis {
                len: coords.len(),
                start: coords[0],
                step: step(coords),
                periodic: self.is_periodic(dim),
            })
            .collect();
        ensure!(
            !axes.is_empty(),
            scope,
            "dims: has neither time nor space; give at least one such axis"
        );
        Ok(Grid::new(&axes)?)
    }

    /// Batch entry `index`. A lone field with no mask is borrowed, not copied.
    pub fn trajectory(&self, index: usize) -> Result<Trajectory<'_>> {
        let (grid, count, fields) = (self.grid()?, self.batch_len(), self.var_names.len());
        ensure!(
            index < count,
            shape,
            "there is no trajectory {index}; the batch has {count}"
        );
        let range = index * grid.points() * fields..(index + 1) * grid.points() * fields;
        let values = &self.values.data()[range.clone()];
        let plane = |field| match &self.mask {
            None if fields == 1 => Cow::Borrowed(values),
            None => values
                .chunks_exact(fields)
                .map(|point| point[field])
                .collect(),
            Some(mask) => (values
                .chunks_exact(fields)
                .zip(mask[range.clone()].chunks_exact(fields)))
            .map(|(point, missing)| if missing[field] { NAN } else { point[field] })
            .collect(),
        };
        let planes = (0..fields).map(plane).collect();
        Ok(Trajectory {
            grid,
            axes: self.axis_names(),
            fields: &self.var_names,
            planes,
        })
    }

    /// `work` on each trajectory and its index, on all threads. An error is the first one's.
    pub(crate) fn each_trajectory<'a, T: Send>(
        &'a self,
        work: impl Fn(usize, Trajectory<'a>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let indices = (0..self.batch_len()).into_par_iter();
        let results = indices.map(|index| work(index, self.trajectory(index)?));
        results.collect::<Vec<_>>().into_iter().collect()
    }

    /// This field with other samples, in which NaN marks the missing ones, and
    /// `step` added to its log. [`Array::from_planes`] lays planes out for it.
    pub fn with_values(&self, values: Array, step: Map) -> Result<Self> {
        Self::new(FieldParts {
            values,
            dims: self.dims.clone(),
            coords: self.coords.clone(),
            var_names: self.var_names.clone(),
            metadata: self.metadata.clone(),
            preprocess_log: self.preprocess_log.iter().cloned().chain([step]).collect(),
            mask: None,
        })
    }

    /// Those trajectories within `ranges`, one for each axis of the grid.
    pub(crate) fn cut(&self, trajectories: &[usize], ranges: &[Range<usize>]) -> Result<Self> {
        let grid = self.grid()?;
        let axes = || grid.axes().iter().zip(ranges);
        let places = axes().fold(vec![0], |places: Vec<usize>, (axis, range)| {
            places
                .iter()
                .flat_map(|place| range.clone().map(move |i| place * axis.len + i))
                .collect()
        });
        let mut planes: Vec<Vec<f64>> = Vec::new();
        for &index in trajectories {
            for plane in self.trajectory(index)?.planes {
                planes.push(places.iter().map(|&place| plane[place]).collect());
            }
        }
        let lens = ranges.iter().map(Range::len);
        let shape: Vec<usize> = [trajectories.len()]
            .into_iter()
            .chain(lens)
            .chain([self.var_names.len()])
            .collect();
        let dims: Vec<Dim> = self
            .dims
            .iter()
            .copied()
            .filter(|dim| dim.axis_name().is_some())
            .collect();
        let coords =
            axes().map(|(axis, range)| range.clone().map(|i| axis.coordinate(i)).collect());
        let mut parts = FieldParts::new(
            Array::from_planes(shape, &planes)?,
            [&[Dim::Batch], dims.as_slice(), &[Dim::Var]].concat(),
            dims.iter().copied().zip(coords).collect(),
            self.var_names.clone(),
        );
        for (&dim, (axis, range)) in dims.iter().zip(axes()) {
            if axis.periodic && range.len() == axis.len {
                parts.set_boundary(dim, "periodic");
            }
        }
        Self::new(parts)
    }
}
