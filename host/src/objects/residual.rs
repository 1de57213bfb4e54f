//! `ResidualBatch`: how far data are from solving an equation.

use std::io::{self, Write};

use super::{Canonical, DefinitionType, Dim, FieldBatch, Members, check_text, checked};
use crate::error::ensure;
use crate::json::{Map, Object, ToJson};
use crate::{Array, Result};

/// The content of a [`ResidualBatch`].
#[derive(Debug, Clone, PartialEq)]
pub struct ResidualParts {
    /// The residual at each point or window, with the equation last.
    pub residual: Array,
    /// Where it comes from.
    pub definition_type: DefinitionType,
    /// How it was scaled, such as `none`.
    pub normalization: String,
    /// Anything else worth knowing.
    pub diagnostics: Map,
}

checked! {
    /// The residual of an equation on a [`FieldBatch`].
    ResidualBatch(ResidualParts)
}

impl ResidualParts {
    fn check(&self) -> Result<()> {
        check_text("normalization", &self.normalization)
    }
}

impl ResidualBatch {
    /// Checks that the residual covers `field`'s domain: each of its points or,
    /// for a residual taken on windows, each of its trajectories.
    pub fn validate_against(&self, field: &FieldBatch) -> Result<()> {
        let (found, shape) = (self.residual.shape(), field.values.shape());
        let windowed = matches!(
            self.definition_type,
            DefinitionType::Weak | DefinitionType::Surrogate
        );
        let fits = |((dim, found), len): ((&Dim, &usize), &usize)| match dim {
            Dim::Var => true,
            Dim::Batch => found == len,
            _ => found == len || (windowed && found < len),
        };
        ensure!(
            found.len() == shape.len() && field.dims.iter().zip(found).zip(shape).all(fits),
            shape,
            "residual: shape {found:?} does not fit the field's {shape:?}"
        );
        Ok(())
    }
}

impl Canonical for ResidualBatch {
    fn from_members(mut members: Members) -> Result<Self> {
        members.version("schema_version", &["0.1"])?;
        Self::new(ResidualParts {
            residual: members.array("residual")?,
            definition_type: members.keyword("definition_type")?,
            normalization: members.text("normalization")?,
            diagnostics: members.map("diagnostics")?,
        })
    }
}

impl ToJson for ResidualBatch {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Object(vec![
            ("schema_version", &"0.1"),
            ("residual", &self.residual),
            ("definition_type", &self.definition_type.name()),
            ("normalization", &self.normalization),
            ("diagnostics", &self.diagnostics),
        ])
        .write_json(out)
    }
}
