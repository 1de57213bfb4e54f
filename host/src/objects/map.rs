//! `InvariantMapSpec`: a finite transformation, as data.

use std::io::{self, Write};

use super::members::expected;
use super::{Canonical, DomainValidity, Members, check_text, checked};
use crate::Result;
use crate::error::ensure;
use crate::json::{Map, Object, ToJson, Value};

/// The content of an [`InvariantMapSpec`].
#[derive(Debug, Clone, PartialEq)]
pub struct MapParts {
    /// Describes the generator. It names a `parameterization`.
    pub generator_metadata: Map,
    /// How the map is built, such as `uniform_translation`.
    pub construction_method: String,
    /// The method's arguments.
    pub parameters: Map,
    /// Where the map holds.
    pub domain_validity: DomainValidity,
    /// Whether it can be undone.
    pub inverse_available: bool,
    /// Has a `validity_note` unless the map is global, and an
    /// `approximation_note` if `approximate` is true.
    pub diagnostics: Map,
}

checked! {
    /// The description of a finite transformation of fields.
    InvariantMapSpec(MapParts)
}

impl MapParts {
    fn check(&self) -> Result<()> {
        let has_text = |map: &Map, key| {
            map.get(key)
                .and_then(Value::as_str)
                .is_some_and(|text| !text.is_empty())
        };
        ensure!(
            has_text(&self.generator_metadata, "parameterization"),
            schema,
            "generator_metadata.parameterization: is missing or empty; name the generator's ansatz"
        );
        check_text("construction_method", &self.construction_method)?;
        ensure!(
            self.domain_validity == DomainValidity::Global
                || has_text(&self.diagnostics, "validity_note"),
            schema,
            "diagnostics.validity_note: is missing or empty; say where a map that is not global holds"
        );
        match self.diagnostics.get("approximate") {
            None => {}
            Some(&Value::Bool(approximate)) => {
                ensure!(
                    !approximate || has_text(&self.diagnostics, "approximation_note"),
                    schema,
                    "diagnostics.approximation_note: is missing or empty; say how the map is approximate"
                );
            }
            Some(other) => {
                return Err(expected("true or false", other).at("diagnostics.approximate"));
            }
        }
        Ok(())
    }
}

impl Canonical for InvariantMapSpec {
    fn from_members(mut members: Members) -> Result<Self> {
        members.version("schema_version", &["0.1"])?;
        Self::new(MapParts {
            generator_metadata: members.map("generator_metadata")?,
            construction_method: members.text("construction_method")?,
            parameters: members.map("parameters")?,
            domain_validity: members.keyword("domain_validity")?,
            inverse_available: members.flag("inverse_available")?,
            diagnostics: members.map("diagnostics")?,
        })
    }
}

impl ToJson for InvariantMapSpec {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Object(vec![
            ("schema_version", &"0.1"),
            ("generator_metadata", &self.generator_metadata),
            ("construction_method", &self.construction_method),
            ("parameters", &self.parameters),
            ("domain_validity", &self.domain_validity.name()),
            ("inverse_available", &self.inverse_available),
            ("diagnostics", &self.diagnostics),
        ])
        .write_json(out)
    }
}
