//! The monomial basis in which a family's coefficients are given.

use serde::Serialize;

use super::members::expected;
use super::{Members, check_names};
use crate::Result;
use crate::error::ensure;
use crate::json::{Value, json};

/// One monomial.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct BasisTerm {
    /// Its name, such as `t*x`.
    pub label: String,
    /// The power of each variable.
    pub powers: Vec<u32>,
}

/// What a row of coefficients means: every term of the first component, then
/// every term of the second, and so on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BasisSpec {
    /// The axes and fields, such as `t`, `x`, `u`.
    pub variables: Vec<String>,
    /// The components of the vector field, such as `tau`, `xi`, `phi`.
    pub component_names: Vec<String>,
    /// The monomials of each component.
    pub basis_terms: Vec<BasisTerm>,
}

const LAYOUT: &str = "component_major";

impl BasisSpec {
    /// The basis that a schema 0.1 payload implies: ξ affine in t, x and u.
    pub(super) fn translation() -> Self {
        let term = |label: &str, powers: [u32; 3]| BasisTerm {
            label: label.into(),
            powers: powers.into(),
        };
        Self {
            variables: ["t", "x", "u"].map(String::from).into(),
            component_names: vec!["xi".into()],
            basis_terms: vec![
                term("1", [0, 0, 0]),
                term("t", [1, 0, 0]),
                term("x", [0, 1, 0]),
                term("u", [0, 0, 1]),
            ],
        }
    }

    fn labels(&self) -> Vec<&String> {
        self.basis_terms.iter().map(|term| &term.label).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        check_names("basis_spec.variables", &self.variables)?;
        check_names("basis_spec.component_names", &self.component_names)?;
        check_names("basis_spec.basis_terms", self.labels())?;
        for (i, term) in self.basis_terms.iter().enumerate() {
            let (found, wanted) = (term.powers.len(), self.variables.len());
            ensure!(
                found == wanted,
                schema,
                "basis_spec.basis_terms[{i}].powers: has {found} entries; give one for each of the {wanted} variables"
            );
        }
        Ok(())
    }

    pub(super) fn from_members(mut members: Members) -> Result<Self> {
        let term = |value| {
            let mut term = Members::new(value, "")?;
            Ok(BasisTerm {
                label: term.text("label")?,
                powers: term.list("powers", power)?,
            })
        };
        let basis = Self {
            variables: members.texts("variables")?,
            component_names: members.texts("component_names")?,
            basis_terms: members.list("basis_terms", term)?,
        };
        ensure!(
            members.texts("component_ordering")? == basis.component_names,
            schema,
            "basis_spec.component_ordering: differs from component_names; give the same list"
        );
        ensure!(
            members.texts("term_ordering")?.iter().eq(basis.labels()),
            schema,
            "basis_spec.term_ordering: differs from the labels of basis_terms; list them in that order"
        );
        let layout = members.text("layout")?;
        ensure!(
            layout == LAYOUT,
            schema,
            "basis_spec.layout: found {layout:?}; give {LAYOUT}"
        );
        Ok(basis)
    }

    pub(super) fn to_dict(&self) -> Value {
        json!({
            "variables": self.variables,
            "component_names": self.component_names,
            "basis_terms": self.basis_terms,
            "component_ordering": self.component_names,
            "term_ordering": self.labels(),
            "layout": LAYOUT,
        })
    }
}

fn power(value: Value) -> Result<u32> {
    let whole = value
        .as_f64()
        .filter(|&power| f64::from(power as u32) == power);
    whole
        .map(|power| power as u32)
        .ok_or_else(|| expected("a whole number, 0 or more", &value))
}
