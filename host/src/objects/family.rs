//! `GeneratorFamily`: polynomial vector fields over one basis.

use std::io::{self, Write};

use super::{BasisSpec, Canonical, Members, check_text, checked};
use crate::error::ensure;
use crate::json::{Map, Object, ToJson};
use crate::{Array, Result};

/// The content of a [`GeneratorFamily`].
#[derive(Debug, Clone, PartialEq)]
pub struct FamilyParts {
    /// The kind of ansatz, such as `polynomial_point_symmetry`.
    pub parameterization: String,
    /// One row a generator, laid out as `basis_spec` says.
    pub coefficients: Array,
    /// The meaning of a row.
    pub basis_spec: BasisSpec,
    /// How rows are scaled. With `l2_unit`, each has norm 1.
    pub normalization: String,
    /// One name a generator.
    pub generator_names: Option<Vec<String>>,
    /// Anything else worth knowing. It never changes the family's meaning.
    pub diagnostics: Map,
}

checked! {
    /// One or more infinitesimal generators.
    ///
    /// It is also read from a schema 0.1 payload, from PDELie's export manifest,
    /// and from any object that holds it under `family`.
    GeneratorFamily(FamilyParts)
}

/// Lets through coefficients typed to five or six digits, as PDELie does.
const UNIT_TOLERANCE: f64 = 1.001e-5;
const LEGACY_PARAMETERIZATION: &str = "polynomial_translation_affine";
const MANIFEST_TYPE: &str = "pdelie.generator_family_export";
const MANIFEST_EXTRAS: [&str; 5] = [
    "pdelie_version",
    "symbolic",
    "diagnostics",
    "provenance",
    "compatibility_hints",
];

impl FamilyParts {
    fn check(&self) -> Result<()> {
        check_text("parameterization", &self.parameterization)?;
        check_text("normalization", &self.normalization)?;
        self.basis_spec.check()?;
        let width = self.basis_spec.component_names.len() * self.basis_spec.basis_terms.len();
        let shape = self.coefficients.shape();
        ensure!(
            matches!(*shape, [rows, columns] if rows > 0 && columns == width),
            shape,
            "coefficients: has shape {shape:?}; give one or more rows of {width}, one number for each component and term"
        );
        for (i, row) in self.coefficients.data().chunks(width).enumerate() {
            ensure!(
                row.iter().all(|c| c.is_finite()),
                shape,
                "coefficients[{i}]: give only finite numbers"
            );
            let norm = row.iter().map(|c| c * c).sum::<f64>().sqrt();
            ensure!(
                self.normalization != "l2_unit" || (norm - 1.0).abs() <= UNIT_TOLERANCE,
                shape,
                "coefficients[{i}]: has norm {norm}, but normalization is l2_unit; divide the row by its norm"
            );
        }
        if let Some(names) = &self.generator_names {
            names
                .iter()
                .try_for_each(|name| check_text("generator_names", name))?;
            let (found, rows) = (names.len(), shape[0]);
            ensure!(
                found == rows,
                shape,
                "generator_names: has {found} names; give {rows}, one a row"
            );
        }
        Ok(())
    }
}

impl GeneratorFamily {
    /// The coefficients of each generator.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.coefficients
            .data()
            .chunks(self.coefficients.shape()[1])
    }
}

pub(super) fn is_manifest(members: &Members) -> bool {
    members.has("manifest_type") || members.has("manifest_schema_version")
}

fn from_manifest(mut manifest: Members) -> Result<GeneratorFamily> {
    manifest.version("manifest_schema_version", &["0.1"])?;
    let kind = manifest.text("manifest_type")?;
    ensure!(
        kind == MANIFEST_TYPE,
        schema,
        "manifest_type: found {kind:?}; give {MANIFEST_TYPE}"
    );
    let family = from_payload(manifest.inner("generator_family")?)?;
    for key in manifest.keys() {
        ensure!(
            MANIFEST_EXTRAS.contains(&&*key),
            schema,
            "{key}: a manifest has no such key; move it into provenance"
        );
    }
    ensure!(
        family.parameterization.starts_with("polynomial"),
        scope,
        "generator_family.parameterization: found {:?}; a manifest holds only polynomial families",
        family.parameterization
    );
    Ok(family)
}

fn from_payload(mut members: Members) -> Result<GeneratorFamily> {
    let version = members.version("schema_version", &["0.2", "0.1"])?;
    let parameterization = members.text("parameterization")?;
    let (basis_spec, coefficients) = if version == "0.1" {
        ensure!(
            parameterization == LEGACY_PARAMETERIZATION && !members.has("basis_spec"),
            schema,
            "schema_version: 0.1 is only for one {LEGACY_PARAMETERIZATION} generator without a basis_spec; give 0.2"
        );
        let row = members.vector("coefficients")?;
        (BasisSpec::translation(), Array::new([1, row.len()], row)?)
    } else {
        (
            BasisSpec::from_members(members.inner("basis_spec")?)?,
            members.array("coefficients")?,
        )
    };
    GeneratorFamily::new(FamilyParts {
        parameterization,
        coefficients,
        basis_spec,
        normalization: members.text("normalization")?,
        generator_names: members.optional("generator_names", Members::texts)?,
        diagnostics: members
            .optional("diagnostics", Members::map)?
            .unwrap_or_default(),
    })
}

impl Canonical for GeneratorFamily {
    fn from_members(mut members: Members) -> Result<Self> {
        if is_manifest(&members) {
            from_manifest(members)
        } else if members.has("family") && !members.has("schema_version") {
            from_payload(members.inner("family")?)
        } else {
            from_payload(members)
        }
    }
}

impl ToJson for GeneratorFamily {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let basis_spec = self.basis_spec.to_dict();
        let mut object = Object(vec![
            ("schema_version", &"0.2"),
            ("parameterization", &self.parameterization),
            ("coefficients", &self.coefficients),
            ("basis_spec", &basis_spec),
            ("normalization", &self.normalization),
            ("diagnostics", &self.diagnostics),
        ]);
        if let Some(names) = &self.generator_names {
            object.0.push(("generator_names", names));
        }
        object.write_json(out)
    }
}
