//! How the spans of two families lie to each other.

use super::generator::aligned;
use super::metric::{self, GUARD};
use super::{Generator, family};
use crate::Result;
use crate::error::ensure;
use crate::json::{Map, Value, object};
use crate::linalg::{Matrix, Subspace, add_multiple, largest, length};
use crate::objects::{BasisSpec, GeneratorFamily};

/// The most generators, and the most basis terms, in a family that is compared.
const MAX_SPAN_SIZE: usize = 1000;

/// Two families compared. Each pair holds the reference's figure, then the candidate's.
#[derive(Debug, Clone)]
pub struct SpanComparison {
    /// The dimension of each span.
    pub ranks: [usize; 2],
    /// The principal angles in radians, smallest first: as many as the smaller rank.
    pub principal_angles: Vec<f64>,
    /// The root mean square distance of an orthonormal basis from the other span.
    pub projection_residuals: [f64; 2],
    /// The contract's distance of each generator from the other span.
    pub distances: [Vec<f64>; 2],
    conditions: [f64; 2],
    ambient_condition: f64,
    description: Map,
}

impl SpanComparison {
    /// Compares two families. Their bases may differ: variables are matched by name.
    pub fn new(reference: &GeneratorFamily, candidate: &GeneratorFamily) -> Result<Self> {
        for family in [reference, candidate] {
            ensure!(
                family.rows().len().max(family.basis_spec.basis_terms.len()) <= MAX_SPAN_SIZE,
                scope,
                "span: a family has more than {MAX_SPAN_SIZE} generators or basis terms"
            );
        }
        let [a, b] = aligned([
            &Generator::from_family(reference)?,
            &Generator::from_family(candidate)?,
        ])?;
        let all = metric::coordinates(a.iter().chain(&b));
        let columns = [0..a.len(), a.len()..a.len() + b.len()]
            .map(|range| all.select(&Vec::from_iter(range)));
        let spans = columns.each_ref().map(Subspace::new);
        ensure!(
            spans.iter().all(|span| span.rank() > 0),
            shape,
            "span: every generator of a family is zero"
        );

        let outside = |columns: &Matrix, side: usize| -> Vec<Vec<f64>> {
            columns
                .columns()
                .map(|column| spans[1 - side].remainder(column))
                .collect()
        };
        let rests = [0, 1].map(|side| outside(&spans[side].basis, side));
        let distances = [0, 1].map(|side| {
            let pairs = outside(&columns[side], side)
                .into_iter()
                .zip(columns[side].columns());
            pairs
                .map(|(rest, column)| length(&rest) / (length(column) + GUARD))
                .collect()
        });
        let smaller = usize::from(spans[1].rank() < spans[0].rank());
        Ok(Self {
            ranks: spans.each_ref().map(Subspace::rank),
            principal_angles: angles(&spans[smaller], &spans[1 - smaller], &rests[smaller]),
            projection_residuals: rests
                .map(|rests| length(&rests.concat()) / (rests.len() as f64).sqrt()),
            distances,
            conditions: spans.each_ref().map(Subspace::condition),
            ambient_condition: gram_condition(&reference.basis_spec)?,
            description: metric::description(&reference.basis_spec),
        })
    }

    /// The largest principal angle.
    pub fn largest_angle(&self) -> f64 {
        largest(self.principal_angles.iter().copied())
    }

    /// PDELie's keys, and the contract's distances under `span_distance`.
    pub fn to_dict(&self) -> Value {
        let mut dict = self.description.clone();
        dict.extend(object! {
            "evaluation_mode": "exact_polynomial",
            "reference_rank": self.ranks[0],
            "candidate_rank": self.ranks[1],
            "comparison_rank": self.principal_angles.len(),
            "principal_angles_radians": self.principal_angles,
            "projection_residual": {
                "summary": largest(self.projection_residuals),
                "reference_to_candidate": self.projection_residuals[0],
                "candidate_to_reference": self.projection_residuals[1],
            },
            "span_distance": {
                "summary": largest(self.distances.concat()),
                "reference_to_candidate": self.distances[0],
                "candidate_to_reference": self.distances[1],
            },
            "conditioning": {
                "ambient_metric": self.ambient_condition,
                "reference_span": self.conditions[0],
                "candidate_span": self.conditions[1],
            },
        });
        dict.into()
    }
}

/// A cosine cannot tell a small angle, nor a sine one near a right angle, so both are used.
fn angles(smaller: &Subspace, larger: &Subspace, rests: &[Vec<f64>]) -> Vec<f64> {
    let shares: Vec<Vec<f64>> = smaller
        .basis
        .columns()
        .map(|unit| larger.basis.transposed_times(unit))
        .collect();
    let cosines = Matrix::from_columns(larger.rank(), &shares).svd().values;
    let sines = Matrix::from_columns(smaller.basis.row_count(), rests)
        .triangle()
        .svd()
        .values;
    sines
        .into_iter()
        .rev()
        .zip(cosines)
        .map(|(sine, cosine)| libm::atan2(sine, cosine))
        .collect()
}

/// The condition number of the inner products of the basis terms.
fn gram_condition(basis: &BasisSpec) -> Result<f64> {
    let (variables, monomials) = family::monomials(basis)?;
    let term = |monomial| Generator::from_terms(variables.clone(), [(0, monomial, 1.0)]);
    let terms = monomials
        .into_iter()
        .map(term)
        .collect::<Result<Vec<_>>>()?;
    let condition = Subspace::new(&metric::coordinates(&terms)).condition();
    Ok(condition * condition)
}

/// The point of the span of `family` that is nearest to `generator`, and the
/// contract's distance to it. The two must have the same variables.
pub fn project(generator: &Generator, family: &[Generator]) -> (Generator, f64) {
    let all = metric::coordinates(family.iter().chain([generator]));
    let (columns, target) = (
        all.select(&Vec::from_iter(0..family.len())),
        all.column(family.len()),
    );
    let mut weights = Subspace::new(&columns).weights(target);
    for (weight, column) in weights.iter_mut().zip(columns.columns()) {
        if weight.abs() * length(column) <= GUARD * length(target) {
            *weight = 0.0;
        }
    }
    let mut rest = columns.times(&weights);
    add_multiple(&mut rest, -1.0, target);
    let members = family.iter().zip(weights);
    let nearest = members.fold(generator.scaled(0.0), |sum, (member, weight)| {
        sum.plus(weight, member)
    });
    (nearest, length(&rest) / (length(target) + GUARD))
}
