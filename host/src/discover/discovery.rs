//! The whole job: an equation's algebra, its closure, and what the data say of each generator.

use super::{Algebra, algebra};
use crate::Result;
use crate::algebra::{Closure, Generator};
use crate::claims::{Controls, Evidence};
use crate::derivatives::Scheme;
use crate::equation::Equation;
use crate::error::ensure;
use crate::json::{Value, numbers, object};
use crate::objects::{Canonical, FieldBatch, GeneratorFamily};
use crate::verify::Verification;

/// One file's part in a discovery.
#[derive(Debug, Clone, Copy)]
pub struct Dataset<'a> {
    /// The trajectories.
    pub field: &'a FieldBatch,
    /// Their equation, with this file's parameters.
    pub equation: &'a Equation,
    /// The trajectories that the equation was fitted to.
    pub fitted: &'a [usize],
}

/// What `liegauge discover` reports.
#[derive(Debug, Clone)]
pub struct Discovery {
    /// The equation. Of several files, it has the first one's parameters.
    pub equation: Equation,
    /// Its symmetries.
    pub algebra: Algebra,
    /// The same as a canonical object, unless there are none.
    pub family: Option<GeneratorFamily>,
    /// Their brackets, unless there are none or too many.
    pub closure: Option<Closure>,
    /// The generators whose coefficients differ between the files, following their parameters.
    pub parameter_dependent: Vec<usize>,
    /// A report and a claim for each generator, if there were data.
    pub verification: Verification,
}

impl Discovery {
    /// The algebra of an equation alone.
    pub fn of_equation(equation: &Equation, degree: usize) -> Result<Self> {
        Self::unverified(equation, algebra(equation, degree)?, Vec::new())
    }

    /// The algebra up to `controls.degree`, verified on `datasets`. The rest is
    /// as in [`Verification::new`].
    pub fn on_data(
        datasets: &[Dataset],
        scheme: Scheme,
        epsilons: &[f64],
        controls: &Controls,
    ) -> Result<Self> {
        ensure!(!datasets.is_empty(), shape, "give at least one field");
        let mut algebras: Vec<Algebra> = Vec::new();
        for Dataset { equation, .. } in datasets {
            let same = |other: &Dataset| {
                other.equation.variables() == equation.variables()
                    && other.equation.to_string() == equation.to_string()
            };
            let known = datasets
                .iter()
                .position(same)
                .and_then(|index| algebras.get(index));
            algebras.push(
                known
                    .cloned()
                    .map_or_else(|| algebra(equation, controls.degree), Ok)?,
            );
        }
        let dependent = parameter_dependent(datasets, &algebras)?;
        let mut discovery = Self::unverified(datasets[0].equation, algebras[0].clone(), dependent)?;
        let evidence = datasets.iter().zip(&algebras).map(
            |(
                &Dataset {
                    field,
                    equation,
                    fitted,
                },
                algebra,
            )| {
                Evidence {
                    field,
                    equation,
                    generators: &algebra.generators,
                    fitted,
                }
            },
        );
        discovery.verification =
            Verification::new(&Vec::from_iter(evidence), scheme, epsilons, controls)?;
        Ok(discovery)
    }

    fn unverified(
        equation: &Equation,
        algebra: Algebra,
        parameter_dependent: Vec<usize>,
    ) -> Result<Self> {
        let diagnostics = object! {
            "pde": equation.to_string(),
            "degree": algebra.degree,
            "singular_values": numbers(&algebra.singular_values),
            "rank_threshold": algebra.threshold,
            "parameter_dependent": parameter_dependent,
        };
        let family = (!algebra.generators.is_empty())
            .then(|| Generator::to_family(&algebra.generators, algebra.degree, diagnostics))
            .transpose()?;
        Ok(Self {
            equation: equation.clone(),
            algebra,
            closure: family.as_ref().and_then(|family| Closure::new(family).ok()),
            family,
            parameter_dependent,
            verification: Verification {
                reports: Vec::new(),
                claims: Vec::new(),
            },
        })
    }

    /// The keys `equation`, `family`, `closure`, `reports` and `claims`.
    pub fn to_dict(&self) -> Value {
        let mut dict = object! {
            "equation": self.equation.to_string(),
            "family": self.family.as_ref().map(Canonical::to_dict),
            "closure": self.closure.as_ref().map(Closure::to_dict),
        };
        dict.extend(self.verification.to_dict());
        dict.into()
    }
}

/// The generators that differ between the files. One claim can cover them only if their terms agree.
fn parameter_dependent(datasets: &[Dataset], algebras: &[Algebra]) -> Result<Vec<usize>> {
    let shape = |algebra: &Algebra| -> Vec<Vec<_>> {
        let terms = |generator: &Generator| {
            generator
                .terms()
                .map(|(component, monomial, _)| (component, monomial))
                .collect()
        };
        algebra.generators.iter().map(terms).collect()
    };
    for (dataset, algebra) in datasets.iter().zip(algebras) {
        ensure!(
            shape(algebra) == shape(&algebras[0]),
            scope,
            "{} and {} have different symmetries; run discover on their files apart",
            datasets[0].equation,
            dataset.equation
        );
    }
    let formula = |algebra: &Algebra, index: usize| algebra.generators[index].formula();
    let varies = |&index: &usize| {
        algebras
            .iter()
            .any(|other| formula(other, index) != formula(&algebras[0], index))
    };
    Ok((0..algebras[0].generators.len()).filter(varies).collect())
}
