//! A residual evaluator, prepared for one grid.

use super::Balance;
use super::operator::Operator;
use super::programs::Programs;
use crate::kernel::grid::Grid;
use crate::{Result, Trajectory};

/// A [`ResidualEvaluator`](super::ResidualEvaluator) with its stencils, FFT plans and windows
/// fixed, so that residuals of trajectories on one grid compare entry by entry. Threads can
/// share it.
pub struct ResidualPlan<'a>(Kind<'a>);

enum Kind<'a> {
    Equation(Box<Programs<'a>>),
    Operator(Operator<'a>),
}

impl<'a> From<Programs<'a>> for ResidualPlan<'a> {
    fn from(programs: Programs<'a>) -> Self {
        Self(Kind::Equation(Box::new(programs)))
    }
}

impl<'a> From<Operator<'a>> for ResidualPlan<'a> {
    fn from(operator: Operator<'a>) -> Self {
        Self(Kind::Operator(operator))
    }
}

impl<'a> ResidualPlan<'a> {
    /// Fills `out` with one plane an equation, NaN at each point or window that is missing.
    /// `trajectory` must be on the plan's grid: see [`Self::on_grid`].
    pub fn evaluate(&self, trajectory: &Trajectory, out: &mut Vec<f64>) -> Result<()> {
        match &self.0 {
            Kind::Equation(programs) => programs.residuals(trajectory, out),
            Kind::Operator(operator) => operator.evaluate(trajectory, out),
        }
    }

    /// The sum of the absolute values of each equation's terms, laid out like the residual.
    /// `None` for a user's evaluator, whose terms are unknown.
    pub fn term_sizes(&self, trajectory: &Trajectory) -> Result<Option<Vec<f64>>> {
        self.programs()
            .map(|programs| programs.term_sizes(trajectory))
            .transpose()
    }

    /// For each equation, the plane of each of its terms. Empty for a user's evaluator.
    pub(crate) fn terms(&self, trajectory: &Trajectory) -> Result<Vec<Vec<Vec<f64>>>> {
        let Some(programs) = self.programs() else {
            return Ok(Vec::new());
        };
        let mut terms = vec![Vec::new(); programs.members.len()];
        programs.each_term(trajectory, |member, plane| {
            terms[member].push(plane.to_vec())
        })?;
        Ok(terms)
    }

    /// The residual against its terms, for the equation that holds worst.
    /// `None` for a user's evaluator.
    pub fn balance(&self, trajectory: &Trajectory) -> Result<Option<Balance>> {
        let Some(programs) = self.programs() else {
            return Ok(None);
        };
        let mut residuals = Vec::new();
        programs.residuals(trajectory, &mut residuals)?;
        let mut tally = programs.tally();
        tally.add(&residuals, &programs.term_sizes(trajectory)?);
        Ok(Some(tally.worst().clone()))
    }

    /// Whether the entries are averages under windows.
    pub fn is_weak(&self) -> bool {
        self.programs()
            .is_some_and(|programs| programs.sampler.layout().is_some())
    }

    /// A weak plan that a missing sample spoils less of, or `None` if there is none.
    pub fn shrunk(&self) -> Option<Self> {
        let programs = self.programs()?;
        Some(programs.with(programs.sampler.shrunk()?).into())
    }

    /// The same plan for another grid, such as this one with an axis no longer periodic.
    /// Stencils then take the place of the FFT on that axis.
    pub fn on_grid(&self, grid: &Grid) -> Result<Self> {
        Ok(match &self.0 {
            Kind::Equation(programs) => programs.with(programs.sampler.on_grid(grid)?).into(),
            Kind::Operator(operator) => operator.clone().into(),
        })
    }

    fn programs(&self) -> Option<&Programs<'a>> {
        match &self.0 {
            Kind::Equation(programs) => Some(programs),
            Kind::Operator(_) => None,
        }
    }
}
