//! The keys of a field's metadata that the contract gives a meaning.

use super::members::expected;
use super::{Dim, FieldParts};
use crate::Result;
use crate::error::ensure;
use crate::json::{Value, brief};

const BOUNDARY_TYPES: [&str; 4] = ["periodic", "dirichlet", "neumann", "open_unknown"];

impl FieldParts {
    /// Sets the boundary condition of `dim`, such as `"periodic"`.
    pub fn set_boundary(&mut self, dim: Dim, condition: &str) {
        if let Some(Value::Object(conditions)) = self.metadata.get_mut("boundary_conditions") {
            conditions.insert(dim.to_string(), condition.into());
        }
    }

    /// Whether `dim` is declared periodic.
    pub fn is_periodic(&self, dim: Dim) -> bool {
        let declared = |key| {
            let condition = self.metadata.get("boundary_conditions")?.get(key)?;
            condition.get("type").unwrap_or(condition).as_str()
        };
        let condition = declared(dim.name()).or_else(|| declared(dim.axis_name()?));
        condition.is_some_and(|condition| condition.trim().eq_ignore_ascii_case("periodic"))
    }

    /// Whether the grid is declared uniform.
    pub fn is_uniform(&self) -> bool {
        self.metadata
            .get("grid_regularity")
            .is_some_and(|value| value == "uniform")
    }

    /// The numbers among `metadata.parameter_tags`.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, f64)> {
        let tags = self
            .metadata
            .get("parameter_tags")
            .and_then(Value::as_object);
        tags.into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((&**name, value.as_f64()?)))
    }

    /// One of the [parameters](Self::parameters).
    pub fn parameter(&self, name: &str) -> Option<f64> {
        self.parameters().find(|tag| tag.0 == name).map(|tag| tag.1)
    }

    pub(super) fn check_metadata(&self) -> Result<()> {
        let metadata = &self.metadata;
        for key in [
            "boundary_conditions",
            "coordinate_system",
            "grid_regularity",
            "grid_type",
            "parameter_tags",
        ] {
            ensure!(
                metadata.contains_key(key),
                schema,
                "metadata.{key}: this required key is missing; add it"
            );
        }
        let (grid, regularity) = (&metadata["grid_type"], &metadata["grid_regularity"]);
        ensure!(
            grid == "rectilinear",
            scope,
            "metadata.grid_type: found {}; resample the data on a \"rectilinear\" grid",
            brief(grid)
        );
        ensure!(
            matches!(
                regularity.as_str(),
                Some("uniform" | "nonuniform" | "non-uniform" | "non_uniform")
            ),
            scope,
            "metadata.grid_regularity: found {}; give \"uniform\" or \"nonuniform\"",
            brief(regularity)
        );
        let mapping = |key| {
            let value: &Value = &metadata[key];
            value
                .as_object()
                .ok_or_else(|| expected("an object", value).at(format_args!("metadata.{key}")))
        };
        mapping("parameter_tags")?;
        for (axis, condition) in mapping("boundary_conditions")? {
            if let Some(kind) = condition.get("type") {
                ensure!(
                    BOUNDARY_TYPES.iter().any(|known| kind == known),
                    schema,
                    "metadata.boundary_conditions.{axis}.type: found {}; give one of {}",
                    brief(kind),
                    BOUNDARY_TYPES.join(", ")
                );
            }
        }
        Ok(())
    }
}
