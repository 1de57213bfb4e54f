//! Generators to and from the contract's `GeneratorFamily`.

use std::collections::BTreeSet;

use super::generator::aligned;
use super::{Generator, MAX_DEGREE, Monomial};
use crate::equation::{AXIS_NAMES, Variables};
use crate::error::{At, ensure};
use crate::json::Map;
use crate::objects::{BasisSpec, BasisTerm, FamilyParts, GeneratorFamily};
use crate::{Array, Error, Result};

/// The components that move `t`, `x`, `y` and `z`.
const AXIS_COMPONENTS: [&str; 4] = ["tau", "xi", "eta", "zeta"];

/// The name of the component that moves each variable.
pub(super) fn component_names(variables: &Variables) -> Vec<String> {
    let name = |variable: &String| match AXIS_NAMES.iter().position(|axis| axis == variable) {
        Some(axis) => AXIS_COMPONENTS[axis].into(),
        None if variables.fields().len() == 1 => "phi".into(),
        None => format!("phi_{variable}"),
    };
    variables.names().iter().map(name).collect()
}

/// The variable that each component of `basis` moves. A component may also bear that
/// variable's name, or end in it, as `xi_x` does.
pub(super) fn component_targets(basis: &BasisSpec, variables: &Variables) -> Result<Vec<usize>> {
    let usual = component_names(variables);
    let mut targets = Vec::new();
    for name in &basis.component_names {
        let suffix = || variables.position(name.split_once('_')?.1);
        let target = variables
            .position(name)
            .or_else(|| usual.iter().position(|u| u == name))
            .or_else(suffix);
        let target = target
            .filter(|target| !targets.contains(target))
            .ok_or_else(|| {
                let usual = usual.join(", ");
                Error::scope(format_args!(
                    "cannot tell which variable {name:?} moves; use the names {usual}"
                ))
            });
        targets.push(target.at("basis_spec.component_names")?);
    }
    Ok(targets)
}

/// The variables of `basis`, and each of its terms as a monomial in them.
pub(super) fn monomials(basis: &BasisSpec) -> Result<(Variables, Vec<Monomial>)> {
    let variables =
        Variables::from_names(basis.variables.iter().map(String::as_str)).at("basis_spec")?;
    let monomial = |term: &BasisTerm| {
        let degree: u64 = term.powers.iter().copied().map(u64::from).sum();
        ensure!(
            degree <= MAX_DEGREE as u64,
            scope,
            "basis_spec.basis_terms: {:?} has a degree above {MAX_DEGREE}",
            term.label
        );
        let places = basis
            .variables
            .iter()
            .filter_map(|name| variables.position(name));
        Ok(places
            .zip(&term.powers)
            .fold(Monomial::default(), |m, (place, &power)| {
                m.with(place, power as u8)
            }))
    };
    let monomials = basis
        .basis_terms
        .iter()
        .map(monomial)
        .collect::<Result<_>>()?;
    Ok((variables, monomials))
}

impl Generator {
    /// The rows of `family`, over its own variables. [`Self::over`] moves them to the data's.
    pub fn from_family(family: &GeneratorFamily) -> Result<Vec<Self>> {
        let (variables, monomials) = monomials(&family.basis_spec)?;
        let targets = component_targets(&family.basis_spec, &variables)?;
        let places = || {
            targets
                .iter()
                .flat_map(|&target| monomials.iter().map(move |&monomial| (target, monomial)))
        };
        let generator = |row: &[f64]| {
            Self::from_terms(
                variables.clone(),
                places()
                    .zip(row)
                    .map(|((target, monomial), &c)| (target, monomial, c)),
            )
        };
        family.rows().map(generator).collect()
    }

    /// The family of `generators`, each with unit length and named by its formula. Its basis
    /// is every monomial up to `degree`, and any higher one that occurs.
    pub fn to_family(
        generators: &[Self],
        degree: usize,
        diagnostics: Map,
    ) -> Result<GeneratorFamily> {
        let [generators] = aligned([generators])?;
        let variables = generators[0].variables();
        let names = variables.names();
        let used = generators
            .iter()
            .flat_map(Self::terms)
            .map(|(_, monomial, _)| monomial);
        let monomials: BTreeSet<Monomial> =
            used.chain(Monomial::up_to(degree, names.len())).collect();
        let mut coefficients = Vec::new();
        for generator in &generators {
            for component in generator.normalized()?.components() {
                coefficients.extend(
                    monomials
                        .iter()
                        .map(|&monomial| component.coefficient(monomial)),
                );
            }
        }
        let term = |monomial: &Monomial| BasisTerm {
            label: monomial.label(names),
            powers: monomial.powers[..names.len()]
                .iter()
                .copied()
                .map(u32::from)
                .collect(),
        };
        GeneratorFamily::new(FamilyParts {
            parameterization: "polynomial_point_symmetry".into(),
            coefficients: Array::new(
                [generators.len(), names.len() * monomials.len()],
                coefficients,
            )?,
            basis_spec: BasisSpec {
                variables: names.to_vec(),
                component_names: component_names(variables),
                basis_terms: monomials.iter().map(term).collect(),
            },
            normalization: "l2_unit".into(),
            generator_names: Some(generators.iter().map(Self::formula).collect()),
            diagnostics,
        })
    }
}
