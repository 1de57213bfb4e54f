//! `FieldBatch`: samples of one or more fields on a rectilinear grid.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::members;
use super::{Canonical, Dim, Members, check_names, checked, coordinates, is_uniform};
use crate::error::{At, ensure};
use crate::json::{Map, Nested, Object, ToJson, object};
use crate::{Array, Result};

/// The content of a [`FieldBatch`].
#[derive(Debug, Clone, PartialEq)]
pub struct FieldParts {
    /// The samples, with one axis for each of `dims`. NaN means missing.
    pub values: Array,
    /// Batch, time, x, y, z and var, in that order. Only var is required.
    pub dims: Vec<Dim>,
    /// The coordinates of time and of each space dimension.
    pub coords: BTreeMap<Dim, Vec<f64>>,
    /// The name of each field.
    pub var_names: Vec<String>,
    /// The contract's five keys, and any others.
    pub metadata: Map,
    /// What has been done to the data, oldest first.
    pub preprocess_log: Vec<Map>,
    /// True where a sample is missing, in the order of `values`.
    pub mask: Option<Vec<bool>>,
}

checked! {
    /// Trajectories of one or more fields on one rectilinear grid.
    FieldBatch(FieldParts)
}

impl FieldParts {
    /// Parts with the least metadata: a Cartesian grid that is uniform if its
    /// coordinates are, with no periodic axis and no parameter.
    pub fn new(
        values: Array,
        dims: Vec<Dim>,
        coords: BTreeMap<Dim, Vec<f64>>,
        var_names: Vec<String>,
    ) -> Self {
        let uniform = coords
            .iter()
            .all(|(dim, c)| dim.axis_name().is_none() || is_uniform(c));
        let metadata = object! {
            "boundary_conditions": {},
            "coordinate_system": "cartesian",
            "grid_regularity": if uniform { "uniform" } else { "nonuniform" },
            "grid_type": "rectilinear",
            "parameter_tags": {},
        };
        Self {
            values,
            dims,
            coords,
            var_names,
            metadata,
            preprocess_log: Vec::new(),
            mask: None,
        }
    }

    fn check(&self) -> Result<()> {
        let (shape, dims) = (self.values.shape(), &self.dims);
        check_rank(shape, dims.len())?;
        ensure!(
            dims.last() == Some(&Dim::Var) && dims.is_sorted_by(|a, b| a < b),
            schema,
            "dims: found {}; give them once each in the order batch, time, x, y, z, var, ending with var",
            serde_json::json!(dims)
        );
        check_names("var_names", &self.var_names)?;
        let (names, fields) = (self.var_names.len(), shape[shape.len() - 1]);
        ensure!(
            names == fields,
            shape,
            "var_names: has {names} names, but values has {fields} fields"
        );
        ensure!(
            !shape.contains(&0),
            shape,
            "values: shape {shape:?} holds no samples"
        );
        self.check_coords()?;
        self.check_metadata()?;
        let samples = self.values.data().len();
        let flags = self.mask.as_ref().map_or(samples, Vec::len);
        ensure!(
            flags == samples,
            shape,
            "mask: has {flags} entries, but values has {samples}"
        );
        Ok(())
    }

    fn check_coords(&self) -> Result<()> {
        for dim in self.dims.iter().filter(|dim| dim.axis_name().is_some()) {
            let given = self.coords.contains_key(dim);
            ensure!(
                given,
                schema,
                "coords.{dim}: is missing; give the coordinates of {dim}"
            );
        }
        for dim in self.coords.keys() {
            ensure!(
                self.dims.contains(dim),
                schema,
                "coords.{dim}: is not in dims; remove it"
            );
        }
        for (dim, &len) in self.dims.iter().zip(self.values.shape()) {
            let Some(coords) = self.coords.get(dim) else {
                continue;
            };
            let found = coords.len();
            ensure!(
                found == len,
                shape,
                "coords.{dim}: has {found} entries, but that axis of values has {len}"
            );
            if dim.axis_name().is_some() {
                coordinates::check(coords, self.is_uniform()).at(format_args!("coords.{dim}"))?;
            }
        }
        Ok(())
    }
}

fn check_rank(shape: &[usize], dims: usize) -> Result<()> {
    ensure!(
        shape.len() == dims,
        shape,
        "values: has shape {shape:?}, but dims names {dims} axes; name each axis"
    );
    Ok(())
}

fn flags(mask: &Array, shape: &[usize]) -> Result<Vec<bool>> {
    let found = mask.shape();
    ensure!(
        found == shape,
        shape,
        "has shape {found:?}; give it the shape of values, {shape:?}"
    );
    let binary = mask.data().iter().all(|&flag| flag == 0.0 || flag == 1.0);
    ensure!(
        binary,
        schema,
        "give only true (missing) and false, or 1 and 0"
    );
    Ok(mask.data().iter().map(|&flag| flag == 1.0).collect())
}

impl Canonical for FieldBatch {
    fn from_members(mut members: Members) -> Result<Self> {
        if members.has("field") && !members.has("schema_version") {
            members = members.inner("field")?;
        }
        members.version("schema_version", &["0.1", "0.2"])?;
        let values = members.array("values")?;
        let dims = members.texts("dims")?;
        check_rank(values.shape(), dims.len())?;
        let dims = dims
            .iter()
            .map(|dim| dim.parse().at("dims"))
            .collect::<Result<_>>()?;
        let mut axes = members.inner("coords")?;
        let coords = (axes.keys().iter())
            .map(|key| Ok((key.parse().at("coords")?, axes.vector(key)?)))
            .collect::<Result<_>>()?;
        let mask = members.optional("mask", Members::array)?;
        Self::new(FieldParts {
            dims,
            coords,
            var_names: members.texts("var_names")?,
            metadata: members.map("metadata")?,
            preprocess_log: members.list("preprocess_log", members::object)?,
            mask: mask
                .map(|mask| flags(&mask, values.shape()).at("mask"))
                .transpose()?,
            values,
        })
    }
}

impl ToJson for FieldBatch {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let coords = self
            .coords
            .iter()
            .map(|(dim, coords)| (dim.name(), coords as _));
        let mask = self
            .mask
            .as_ref()
            .map(|mask| Nested(self.values.shape(), mask));
        Object(vec![
            ("schema_version", &"0.1"),
            ("values", &self.values),
            ("dims", &serde_json::json!(self.dims)),
            ("coords", &Object(coords.collect())),
            ("var_names", &self.var_names),
            ("metadata", &self.metadata),
            ("preprocess_log", &self.preprocess_log),
            ("mask", &mask),
        ])
        .write_json(out)
    }
}
