//! Spans and closure.

use liegauge::Array;
use liegauge::algebra::{Closure, SpanComparison};
use liegauge::objects::{BasisSpec, BasisTerm, FamilyParts, GeneratorFamily};

use super::input::{blocks, monomials, size};
use super::{Method, Operation, Reply};
use crate::{Fields, Tolerance};

const BASIS: &str = "variables:i powers:I";

const BUDGET: Tolerance = Tolerance {
    relative: 1e-7,
    absolute: 1e-7,
};

fn family(input: &Fields, key: &'static str) -> Reply<GeneratorFamily> {
    let count = size(input, "variables")?;
    let term = |powers: Vec<u8>| BasisTerm {
        label: format!("{powers:?}"),
        powers: powers.into_iter().map(u32::from).collect(),
    };
    let basis_terms = Vec::from_iter(monomials(input, count)?.into_iter().map(term));
    let width = count * basis_terms.len();
    let rows = blocks(input, key, width)?;
    // The metric and the bracket treat axes and fields alike.
    let names =
        Vec::from_iter((0..count).map(|i| if i == 0 { "x".into() } else { format!("u{i}") }));
    Ok(GeneratorFamily::new(FamilyParts {
        parameterization: "polynomial".into(),
        coefficients: Array::new([rows.len() / width, width], rows.to_vec())?,
        basis_spec: BasisSpec {
            variables: names.clone(),
            component_names: names,
            basis_terms,
        },
        normalization: "none".into(),
        generator_names: None,
        diagnostics: Default::default(),
    })?)
}

pub static SPAN: Operation = operation! {
    "span",
    inputs: &[BASIS, "reference:F candidate:F"],
    outputs: &["ranks:I angles:F distances:F"],
    method: Method::Open,
    ours: |_, input| {
        let span = SpanComparison::new(&family(input, "reference")?, &family(input, "candidate")?)?;
        Ok(values![span.ranks, span.principal_angles, span.distances.concat()])
    },
    budget: |_, _, _| Some(BUDGET),
};

pub static CLOSURE: Operation = operation! {
    "closure",
    inputs: &[BASIS, "family:F"],
    outputs: &["residuals:F constants:F"],
    method: Method::Open,
    ours: |_, input| {
        let closure = Closure::new(&family(input, "family")?)?;
        Ok(values![closure.residuals.concat(), closure.structure_constants.concat().concat()])
    },
    budget: |_, _, _| Some(BUDGET),
};
