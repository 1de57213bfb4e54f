//! How far one generator is from meeting the infinitesimal criterion.

use super::balance::Balance;
use super::criterion::{Criterion, Tally, Unknown};
use super::jet::JetSpace;
use super::sample::Sampler;
use crate::Result;
use crate::algebra::{Frame, Generator};
use crate::equation::Equation;
use crate::linalg::{largest, length};

const POINTS: usize = 64;

/// This share of the generator's size counts among the terms that cancel. Without it, rounding
/// error in a translation, which changes no term, would be a defect of 1.
const FLOOR: f64 = 1e-6;

/// The share of the change in the equation's terms that fails to cancel under `generator`:
/// about 1e-16 for a symmetry, and at most 1.
///
/// It is the root mean square over seeded points within `frame`, for the worst equation of
/// a system. It does not change when all three are given in other units.
pub fn defect(equation: &Equation, generator: &Generator, frame: &Frame) -> Result<f64> {
    let framed = generator.over(equation.variables())?.in_frame(frame);
    let unknowns: Vec<Unknown> = framed
        .terms()
        .map(|(component, monomial, _)| (component, monomial))
        .collect();
    let size = largest(framed.coefficients().map(f64::abs));
    let space = JetSpace::of(equation);
    let criterion = Criterion::new(equation, &space, frame, &unknowns);
    let terms = equation.term_programs();
    let groups: Vec<_> = terms.iter().map(Vec::as_slice).collect();

    let mut shares = vec![Vec::new(); groups.len()];
    let sizes = Balance::new(equation, &space).even(Some(frame));
    for point in Sampler::new(equation, &space)?.draw(POINTS, &sizes, Some(frame))? {
        for ((row, terms), shares) in criterion
            .rows(&point, &groups)
            .into_iter()
            .zip(&groups)
            .zip(&mut shares)
        {
            let change = Tally::combine(&row, framed.coefficients());
            let terms: f64 = terms
                .iter()
                .map(|term| space.gradient(term.program(), &point).0.abs())
                .sum();
            let share = change.value / (change.size + FLOOR * size * terms);
            // What overflowed has not been shown to cancel.
            shares.push(if change.value == 0.0 {
                0.0
            } else if share.is_finite() {
                share
            } else {
                1.0
            });
        }
    }
    Ok(largest(shares.iter().map(|shares| length(shares))) / (POINTS as f64).sqrt())
}
