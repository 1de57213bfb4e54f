//! The whole polynomial symmetry algebra of an equation.

use std::cmp::Reverse;

use super::criterion::{Criterion, Unknown};
use super::jet::JetSpace;
use super::null_space::NullSpace;
use super::{echelon, sample};
use crate::algebra::{Frame, Generator, Monomial};
use crate::equation::Equation;
use crate::{Error, Result};

/// The degree of the ansatz unless another is asked for.
pub const DEFAULT_DEGREE: usize = 2;

/// The highest degree of the ansatz.
pub const MAX_DEGREE: usize = 8;

/// The most unknown coefficients: the monomials times the variables.
pub const MAX_UNKNOWNS: usize = 1400;

/// Every point symmetry of an equation whose components are polynomials up to a degree.
#[derive(Debug, Clone)]
pub struct Algebra {
    /// A sparse basis, the simplest first. Each has unit length.
    pub generators: Vec<Generator>,
    /// The degree of the ansatz.
    pub degree: usize,
    /// The singular values of the determining equations, one an unknown, largest first.
    /// The last `generators.len()` belong to the symmetries.
    pub singular_values: Vec<f64>,
    /// The value at or under which a singular value counted as zero.
    pub threshold: f64,
}

/// Finds the algebra of `equation` up to `degree`.
///
/// ```
/// use liegauge::{discover, equation::Equation};
///
/// let kdv = Equation::parse("u_t + u*u_x + u_xxx = 0", &Default::default())?;
/// let found = discover::algebra(&kdv, 2)?;
/// let formulas: Vec<String> = found.generators.iter().map(|g| g.formula()).collect();
/// assert_eq!(formulas, ["dt", "dx", "t*dx + du", "3*t*dt + x*dx - 2*u*du"]);
/// # Ok::<(), liegauge::Error>(())
/// ```
pub fn algebra(equation: &Equation, degree: usize) -> Result<Algebra> {
    let variables = equation.variables();
    let unknowns = ansatz(variables.names().len(), degree)?;
    let space = JetSpace::of(equation);
    let points = sample::solutions(equation, &space, None, 2 * unknowns.len() + 100)?;
    let frame = Frame::identity(variables);
    let criterion = Criterion::new(equation, &space, &frame, &unknowns);
    let null = NullSpace::find(equation, &criterion, &points).ok_or_else(|| {
        Error::scope("its terms overflow at this degree; change its units or lower --degree")
            .at("equation")
    })?;

    // With the highest monomials as pivots, no generator carries a simpler one's leading part.
    let mut preference: Vec<usize> = (0..unknowns.len()).collect();
    preference.sort_by_key(|&index| Reverse(unknowns[index].1.degree()));
    let generator = |vector: Vec<f64>| {
        let terms = unknowns.iter().zip(vector).zip(&null.units);
        let terms = terms
            .map(|((&(component, monomial), value), unit)| (component, monomial, value * unit));
        Generator::from_terms(variables.clone(), terms)?.oriented()
    };
    let basis = echelon::sparse_basis(&null.system, &null.basis, &preference);
    let mut generators = basis
        .into_iter()
        .map(generator)
        .collect::<Result<Vec<_>>>()?;
    generators.sort_by_cached_key(|generator| {
        let terms: Vec<Unknown> = generator
            .terms()
            .map(|(component, monomial, _)| (component, monomial))
            .collect();
        (generator.degree(), terms.len(), terms)
    });
    Ok(Algebra {
        generators,
        degree,
        singular_values: null.values,
        threshold: null.threshold,
    })
}

fn ansatz(variable_count: usize, degree: usize) -> Result<Vec<Unknown>> {
    if degree > MAX_DEGREE {
        return Err(
            Error::scope(format!("{degree} is above the limit of {MAX_DEGREE}")).at("degree"),
        );
    }
    let count = variable_count * (1..=degree).fold(1, |count, k| count * (variable_count + k) / k);
    if count > MAX_UNKNOWNS {
        let why = format!(
            "degree {degree} in {variable_count} variables has {count} unknown coefficients, \
             and the limit is {MAX_UNKNOWNS}; lower --degree"
        );
        return Err(Error::scope(why).at("degree"));
    }
    let monomials = Monomial::up_to(degree, variable_count);
    Ok((0..variable_count)
        .flat_map(|component| monomials.iter().map(move |&m| (component, m)))
        .collect())
}
