//! The whole polynomial symmetry algebra of an equation.

use std::cmp::Reverse;

use super::balance::Balance;
use super::criterion::{Criterion, Tally, Unknown};
use super::jet::JetSpace;
use super::null_space::{EXACT, System};
use super::sample::Sampler;
use crate::algebra::{Frame, Generator, Monomial};
use crate::equation::{Compiled, Equation};
use crate::linalg::largest;
use crate::{Error, Result};

/// The degree of the ansatz unless another is asked for.
pub const DEFAULT_DEGREE: usize = 2;

/// The highest degree of the ansatz.
pub const MAX_DEGREE: usize = 8;

/// The most unknown coefficients: the monomials times the variables.
pub const MAX_UNKNOWNS: usize = 1400;

/// The largest uncertainty that still tells a symmetry from the rest. The near misses of
/// common equations begin at about 0.05.
const MAX_TOLERANCE: f64 = 0.03;

/// A symmetry holds this well in every limit. One that a limit breaks fails there by about 1.
const LIMIT_TOLERANCE: f64 = 1e-6;

/// Every point symmetry of an equation whose components are polynomials up to a degree.
#[derive(Debug, Clone)]
pub struct Algebra {
    /// A sparse basis, the simplest first. Each has unit length.
    pub generators: Vec<Generator>,
    /// The degree of the ansatz.
    pub degree: usize,
    /// The singular values of the determining equations, largest first.
    /// With over 100 unknowns, the largest may be left out.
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
    let frame = Frame::identity(variables);
    let criterion = Criterion::new(equation, &space, &frame, &unknowns);
    let (sampler, balance) = (
        Sampler::new(equation, &space)?,
        Balance::new(equation, &space),
    );
    let terms = equation.term_programs();
    let sums: Vec<&[Compiled]> = terms.iter().map(Vec::as_slice).collect();

    let points = sampler.draw(point_count(unknowns.len()), &balance.even(None), None)?;
    let system = System::new(&criterion.all_rows(&points, &sums))?;
    let threshold = equation
        .uncertainty()
        .unwrap_or(0.0)
        .clamp(EXACT, MAX_TOLERANCE);
    let spectrum = if threshold > EXACT {
        let apart: Vec<&[Compiled]> = terms.iter().flat_map(|terms| terms.chunks(1)).collect();
        let term_counts: Vec<usize> = terms.iter().map(Vec::len).collect();
        system.relative_spectrum(&criterion.all_rows(&points, &apart), &term_counts)
    } else {
        system.spectrum(threshold)
    };
    // With the highest monomials as pivots, no generator carries a simpler one's leading part.
    let mut preference: Vec<usize> = (0..unknowns.len()).collect();
    preference.sort_by_key(|&index| Reverse(unknowns[index].1.degree()));
    let mut basis = system.solutions(&spectrum, threshold, &preference);

    for sizes in balance.limits() {
        // A limit may lie outside the domain of the equation's functions, where it says nothing.
        if let Ok(points) = sampler.draw(point_count(basis.len()), &sizes, None) {
            basis = surviving(
                basis,
                &criterion.all_rows(&points, &sums),
                largest([threshold, LIMIT_TOLERANCE]),
            );
        }
    }

    let generator = |vector: Vec<f64>| {
        let terms = unknowns
            .iter()
            .zip(vector)
            .map(|(&(component, monomial), value)| (component, monomial, value));
        Generator::from_terms(variables.clone(), terms)?.oriented()
    };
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
        singular_values: spectrum.values,
        threshold,
    })
}

fn point_count(unknown_count: usize) -> usize {
    2 * unknown_count + 40
}

/// The combinations of `basis` that also solve `rows`.
fn surviving(basis: Vec<Vec<f64>>, rows: &[Vec<Tally>], tolerance: f64) -> Vec<Vec<f64>> {
    let applied = |row: &Vec<Tally>| {
        basis
            .iter()
            .map(|vector| Tally::combine(row, vector.iter().copied()))
            .collect()
    };
    let Ok(system) = System::new(&rows.iter().map(applied).collect::<Vec<_>>()) else {
        return basis;
    };
    let spectrum = system.spectrum(tolerance);
    if spectrum.values.iter().all(|&value| value <= tolerance) {
        return basis;
    }
    let combination = |weights: Vec<f64>| {
        let entry = |unknown: usize| {
            let parts: Vec<Tally> = basis.iter().map(|vector| vector[unknown].into()).collect();
            let sum = Tally::combine(&parts, weights.iter().copied());
            if sum.value.abs() > EXACT * sum.size {
                sum.value
            } else {
                0.0
            }
        };
        (0..basis[0].len()).map(entry).collect()
    };
    let preference = Vec::from_iter(0..basis.len());
    system
        .solutions(&spectrum, tolerance, &preference)
        .into_iter()
        .map(combination)
        .collect()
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
