//! Whether the brackets of a family stay within its span.

use super::generator::CANCELLED;
use super::metric::{self, GUARD};
use super::{Generator, family};
use crate::Result;
use crate::error::ensure;
use crate::json::{Map, Value, json, object};
use crate::linalg::{Subspace, add_multiple, largest, length};
use crate::objects::GeneratorFamily;

/// The most generators in a family whose closure is diagnosed. The result grows with its cube.
pub const MAX_CLOSURE_SIZE: usize = 128;

/// The most nonzero coefficients in such a family. The work grows with their square.
const MAX_CLOSURE_TERMS: usize = 5000;

/// The brackets of a family, projected on its span.
#[derive(Debug, Clone)]
pub struct Closure {
    /// The dimension of the span.
    pub rank: usize,
    /// `[i][j][k]` is the weight of generator k in the bracket of generators i and j.
    pub structure_constants: Vec<Vec<Vec<f64>>>,
    /// `[i][j]` is the contract's closure residual: the share of that bracket outside the span.
    pub residuals: Vec<Vec<f64>>,
    /// `[i][j][k]` is the share of Jacobi's identity that the structure constants fail.
    pub jacobi_residuals: Vec<Vec<Vec<f64>>>,
    formula_scales: Vec<f64>,
    gram_condition: f64,
    description: Map,
}

impl Closure {
    /// Diagnoses `family`.
    pub fn new(family: &GeneratorFamily) -> Result<Self> {
        let generators = Generator::from_family(family)?;
        let count = generators.len();
        ensure!(
            count <= MAX_CLOSURE_SIZE
                && generators.iter().flat_map(Generator::terms).count() <= MAX_CLOSURE_TERMS,
            scope,
            "closure: the family has more than {MAX_CLOSURE_SIZE} generators or {MAX_CLOSURE_TERMS} nonzero coefficients"
        );
        let mut structure_constants = vec![vec![vec![0.0; count]; count]; count];
        let mut residuals = vec![vec![0.0; count]; count];
        let own = Vec::from_iter(0..count);
        for (i, first) in generators.iter().enumerate() {
            let brackets: Vec<Generator> = generators[..i]
                .iter()
                .map(|second| first.bracket(second))
                .collect();
            let all = metric::coordinates(generators.iter().chain(&brackets));
            let span = Subspace::new(&all.select(&own));
            for (j, bracket) in all.columns().skip(count).enumerate() {
                let size = length(bracket);
                let residual = length(&span.remainder(bracket)) / (size + GUARD);
                (residuals[i][j], residuals[j][i]) = (residual, residual);
                for (k, weight) in span.weights(bracket).into_iter().enumerate() {
                    if weight.abs() * length(all.column(k)) > CANCELLED * size {
                        (structure_constants[i][j][k], structure_constants[j][i][k]) =
                            (weight, -weight);
                    }
                }
            }
        }

        let (basis, variables) = (&family.basis_spec, generators[0].variables());
        let targets = family::component_targets(basis, variables)?
            .into_iter()
            .map(|t| json!(variables.names()[t]));
        let mut description = metric::description(basis);
        description.extend(object! {"component_targets": Map::from_iter(basis.component_names.iter().cloned().zip(targets))});
        let span = Subspace::new(&metric::coordinates(&generators));
        let condition = span.condition();
        Ok(Self {
            rank: span.rank(),
            jacobi_residuals: jacobi_residuals(&structure_constants),
            structure_constants,
            residuals,
            formula_scales: generators.iter().map(Generator::formula_scale).collect(),
            gram_condition: condition * condition,
            description,
        })
    }

    /// The largest closure residual.
    pub fn residual(&self) -> f64 {
        largest(self.residuals.concat())
    }

    /// The largest Jacobi residual.
    pub fn jacobi_residual(&self) -> f64 {
        largest(self.jacobi_residuals.iter().flatten().flatten().copied())
    }

    /// The bracket of generators `i` and `j`, where `X1`, `X2`, ... are scaled as their
    /// [formulas](Generator::formula) are.
    pub fn bracket_text(&self, i: usize, j: usize) -> String {
        let scales = &self.formula_scales;
        let weights = self.structure_constants[i][j].iter().enumerate();
        let term = |(k, weight): (usize, &f64)| {
            (
                weight * scales[i] * scales[j] / scales[k],
                format!("X{}", k + 1),
            )
        };
        super::text::sum_text(weights.filter(|&(_, &weight)| weight != 0.0).map(term), 4)
    }

    /// PDELie's keys.
    pub fn to_dict(&self) -> Value {
        let conditioning = json!({"family_gram": self.gram_condition, "structure_constant_solve": self.gram_condition});
        // Each bracket is computed once, so antisymmetry holds by construction.
        let zeros = vec![vec![0.0; self.residuals.len()]; self.residuals.len()];
        let mut dict = self.description.clone();
        dict.extend(object! {
            "interpretation_label": "vector_field_algebra_diagnostics",
            "verification_classifications": null,
            "computation_mode": "exact_polynomial",
            "family_rank": self.rank,
            "structure_constants": {
                "tensor": self.structure_constants,
                "estimation_mode": "exact_polynomial",
                "conditioning": conditioning,
            },
            "closure": {"summary": self.residual(), "pairwise_residuals": self.residuals},
            "antisymmetry": {"summary": 0.0, "pairwise_residuals": zeros},
            "jacobi": {
                "summary": self.jacobi_residual(),
                "triple_residuals": self.jacobi_residuals,
                "mode": "structure_constants",
            },
            "conditioning": conditioning,
        });
        dict.into()
    }
}

fn jacobi_residuals(constants: &[Vec<Vec<f64>>]) -> Vec<Vec<Vec<f64>>> {
    let count = constants.len();
    let mut residuals = vec![vec![vec![0.0; count]; count]; count];
    for (i, j, k) in
        (0..count).flat_map(|i| (0..i).flat_map(move |j| (0..j).map(move |k| (i, j, k))))
    {
        let cycles = [(i, j, k), (j, k, i), (k, i, j)];
        let (mut sum, mut size) = (vec![0.0; count], 0.0);
        for (a, b, c) in cycles {
            let mut nested = vec![0.0; count];
            for (&weight, bracket) in constants[b][c]
                .iter()
                .zip(&constants[a])
                .filter(|&(&w, _)| w != 0.0)
            {
                add_multiple(&mut nested, weight, bracket);
            }
            add_multiple(&mut sum, 1.0, &nested);
            size += length(&nested);
        }
        let residual = length(&sum) / (size + GUARD);
        for (a, b, c) in cycles {
            (residuals[a][b][c], residuals[a][c][b]) = (residual, residual);
        }
    }
    residuals
}
