//! `DerivativeBatch`: derivatives of a field, by name.

use std::io::{self, Write};

use super::{Backend, Canonical, FieldBatch, Members, check_names, check_text, checked};
use crate::error::ensure;
use crate::json::{Map, Object, ToJson};
use crate::{Array, Result};

/// The content of a [`DerivativeBatch`].
#[derive(Debug, Clone, PartialEq)]
pub struct DerivativeParts {
    /// Arrays of one shape, under names such as `u_xx`.
    pub derivatives: Vec<(String, Array)>,
    /// The method.
    pub backend: Backend,
    /// The method's settings.
    pub config: Map,
    /// What was assumed at the edges, in words.
    pub boundary_assumptions: String,
    /// Anything else worth knowing.
    pub diagnostics: Map,
}

checked! {
    /// Derivatives of a [`FieldBatch`], each of its shape.
    DerivativeBatch(DerivativeParts)
}

impl DerivativeParts {
    fn check(&self) -> Result<()> {
        check_names("derivatives", self.derivatives.iter().map(|(name, _)| name))?;
        check_text("boundary_assumptions", &self.boundary_assumptions)?;
        let (first, array) = &self.derivatives[0];
        self.check_shapes(array.shape(), first)
    }

    fn check_shapes(&self, shape: &[usize], owner: &str) -> Result<()> {
        for (name, array) in &self.derivatives {
            let found = array.shape();
            ensure!(
                found == shape,
                shape,
                "derivatives.{name}: has shape {found:?}, but {owner} has {shape:?}"
            );
        }
        Ok(())
    }
}

impl DerivativeBatch {
    /// The derivative called `name`.
    pub fn get(&self, name: &str) -> Option<&Array> {
        self.derivatives
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| &entry.1)
    }

    /// Checks that these have `field`'s shape, and name only its fields and axes.
    pub fn validate_against(&self, field: &FieldBatch) -> Result<()> {
        self.check_shapes(field.values.shape(), "the field")?;
        let (fields, axes) = (&field.var_names, field.axis_names().concat());
        for (name, _) in &self.derivatives {
            let (of, wrt) = name.rsplit_once('_').unwrap_or((name, ""));
            ensure!(
                fields.iter().any(|field| field == of)
                    && !wrt.is_empty()
                    && wrt.chars().all(|axis| axes.contains(axis)),
                schema,
                "derivatives.{name}: give one of the fields {fields:?}, an underscore, and axes out of {axes:?}"
            );
        }
        Ok(())
    }
}

impl Canonical for DerivativeBatch {
    fn from_members(mut members: Members) -> Result<Self> {
        members.version("schema_version", &["0.1"])?;
        let mut arrays = members.inner("derivatives")?;
        let derivatives = (arrays.keys().into_iter())
            .map(|name| arrays.array(&name).map(|array| (name, array)))
            .collect::<Result<_>>()?;
        Self::new(DerivativeParts {
            derivatives,
            backend: members.keyword("backend")?,
            config: members.map("config")?,
            boundary_assumptions: members.text("boundary_assumptions")?,
            diagnostics: members.map("diagnostics")?,
        })
    }
}

impl ToJson for DerivativeBatch {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let arrays = self
            .derivatives
            .iter()
            .map(|(name, array)| (&**name, array as _));
        Object(vec![
            ("schema_version", &"0.1"),
            ("derivatives", &Object(arrays.collect())),
            ("backend", &self.backend.name()),
            ("config", &self.config),
            ("boundary_assumptions", &self.boundary_assumptions),
            ("diagnostics", &self.diagnostics),
        ])
        .write_json(out)
    }
}
