//! The choice of one equation for one field: its order in time, its size and its terms.

use super::Refusal;
use super::library::{Library, rate, space_order};
use super::regression::{Model, Regression};
use super::subsets::search;
use super::table::Table;
use super::text::Writer;
use crate::kernel::grid::Grid;
use crate::kernel::program::Input;

/// A term must remove this many times the squared residual that chance would.
const SIGNIFICANT: f64 = 25.0;
/// An equation that is worse by less than this, in the same unit, fits as well.
const TIED: f64 = 6.0;
/// A term must divide the misfit that noise does not explain by this.
const DECISIVE: f64 = 2.0;
/// Under this misfit, which a solver's own error can reach, it must divide it by the second.
const SOLVER_ERROR: (f64, f64) = (5e-3, 30.0);
/// Under this misfit no term is missing.
const NEGLIGIBLE: f64 = 1e-6;
/// An equation fits if no more than this is unexplained, and its whole misfit is under the second.
const ACCEPTABLE: (f64, f64) = (0.02, 0.7);
/// An equation whose relative uncertainties add up to this is not determined.
const UNDETERMINED: f64 = 1.0;
/// Poor windows are muted, and the choice made again, up to so many times.
const ROUNDS: usize = 3;

/// One field's equation, in the library's terms.
pub(super) struct Law {
    pub target: Input,
    /// Each term's place in the library, its coefficient and that one's relative uncertainty.
    pub terms: Vec<(usize, f64, f64)>,
    pub model: Model,
    /// Whether it only carries its own field along.
    pub is_transport: bool,
}

pub(super) struct Selector<'a> {
    pub library: &'a Library,
    pub table: &'a Table,
    pub grid: &'a Grid,
    pub writer: &'a Writer<'a>,
}

impl Selector<'_> {
    pub fn law(&self, field: usize) -> Result<Law, Refusal> {
        let law = self.of_either_order(field)?;
        if self.hides_source(&law) {
            let terms = law.terms.iter().map(|term| (term.0, term.1));
            return Err(Refusal::Source(self.writer.equation(law.target, terms, 3)));
        }
        Ok(law)
    }

    /// Whether `law` is another equation under an operator that removes a steady source: ∂t
    /// removes any, and 1 + ∂xx/k² one of wavenumber k, if the grid resolves it.
    fn hides_source(&self, law: &Law) -> bool {
        let rate_of = |term| {
            self.library
                .linear(term)
                .filter(|input| input.orders()[0] > 0)
        };
        if law.target.orders()[0] == 2 {
            return (law.terms.iter())
                .all(|&(term, ..)| self.library.terms[term].is_empty() || rate_of(term).is_some());
        }
        law.terms.iter().any(|&(term, value, _)| {
            let own = rate_of(term).filter(|input| input.field() == law.target.field());
            own.is_some_and(|input| {
                let mut axes = self.grid.axes().iter().zip(input.orders());
                axes.any(|(axis, order)| order == 2 && -value > axis.step * axis.step)
            })
        })
    }

    /// A first-order equation implies second-order ones, so it stands unless one fits far better.
    fn of_either_order(&self, field: usize) -> Result<Law, Refusal> {
        let second = || self.of_order(rate(field, 2));
        match self.of_order(rate(field, 1)) {
            Ok(first) if first.model.unexplained <= first.model.error + 100.0 * NEGLIGIBLE => {
                Ok(first)
            }
            Ok(first) => Ok(second()
                .ok()
                .filter(|second| SOLVER_ERROR.1 * second.model.residual < first.model.unexplained)
                .unwrap_or(first)),
            Err(first @ (Refusal::Unexplained | Refusal::Drowned | Refusal::Uncertain(_))) => {
                second().map_err(|second| match second {
                    Refusal::Ambiguous { .. } => second,
                    _ => first,
                })
            }
            Err(refusal) => Err(refusal),
        }
    }

    fn of_order(&self, target: Input) -> Result<Law, Refusal> {
        let mut columns = self.library.candidates(target);
        columns.push(self.library.position(&[target]).ok_or(Refusal::Small)?);
        let mut regression = Regression::new(self.table, columns, vec![1.0; self.table.rows()]);
        let mut model = self.smallest_unbeaten(&regression)?;
        for _ in 0..ROUNDS {
            let Some(muted) = (model.least > NEGLIGIBLE)
                .then(|| regression.muted(&model))
                .flatten()
            else {
                break;
            };
            model = self.smallest_unbeaten(&muted)?;
            regression = muted;
        }
        // u_t = c*u_txx holds for any motion of one Fourier mode, and says nothing of it.
        let is_rate = |(term, _)| {
            self.library
                .linear(term)
                .is_some_and(|input| input.orders()[0] > 0)
        };
        let is_empty = target.orders()[0] == 1 && regression.terms(&model).all(is_rate);
        if model.unexplained > ACCEPTABLE.0 {
            return Err(Refusal::Unexplained);
        }
        if model.residual > ACCEPTABLE.1 || is_empty {
            return Err(Refusal::Drowned);
        }

        let model = self.identified(&regression, model, target)?;
        let uncertainties = regression.uncertainties(&model);
        if uncertainties.iter().sum::<f64>() > UNDETERMINED {
            return Err(Refusal::Uncertain(self.writer.equation(
                target,
                regression.terms(&model),
                3,
            )));
        }
        let terms = regression.terms(&model).zip(uncertainties);
        let terms = terms
            .map(|((term, value), uncertainty)| (term, value, uncertainty))
            .collect();
        Ok(Law {
            target,
            terms,
            is_transport: self.is_transport(&regression, &model),
            model,
        })
    }

    /// The plainest of the equations that fit as `model` does, if there is only one.
    ///
    /// Several tiny terms together are the error of the solver that made the data. They help to
    /// tell the other terms from their rivals, and are then dropped.
    fn identified(
        &self,
        regression: &Regression,
        mut model: Model,
        target: Input,
    ) -> Result<Model, Refusal> {
        let mut places = Vec::from_iter(0..model.subset.len());
        let is_tiny = |place: &usize| model.coefficients[*place].abs() < SOLVER_ERROR.0;
        if places.iter().filter(|place| is_tiny(place)).count() > 1 {
            places.retain(|place| !is_tiny(place));
        }
        let intricacy = |model: &Model| {
            let terms = regression
                .terms(model)
                .map(|(term, _)| self.library.intricacy(term));
            terms.fold([0; 3], |sum, term| {
                std::array::from_fn(|index| sum[index] + term[index])
            })
        };
        let rivals = loop {
            let rivals = self.rivals(regression, &model, &places);
            match rivals
                .iter()
                .filter(|rival| rival.subset.len() == model.subset.len())
                .min_by_key(|rival| intricacy(rival))
            {
                Some(plainer) if intricacy(plainer) < intricacy(&model) => model = plainer.clone(),
                _ => break rivals,
            }
        };
        let is_transport = self.is_transport(regression, &model);
        if let Some(rival) = rivals
            .iter()
            .find(|rival| is_transport || intricacy(rival) <= intricacy(&model))
        {
            let equations = [&model, rival]
                .map(|model| self.writer.equation(target, regression.terms(model), 3));
            return Err(Refusal::Ambiguous { equations });
        }
        regression
            .fit(&Vec::from_iter(
                places.iter().map(|&place| model.subset[place]),
            ))
            .ok_or(Refusal::Drowned)
    }

    fn smallest_unbeaten(&self, regression: &Regression) -> Result<Model, Refusal> {
        let all = Vec::from_iter(0..regression.columns.len() - 1);
        let common: Vec<usize> = all
            .iter()
            .copied()
            .filter(|&index| self.library.cost(regression.columns[index]) == 1)
            .collect();
        let subsets = &search(&regression.triangle, &all) | &search(&regression.triangle, &common);
        let cost = |model: &Model| {
            regression
                .terms(model)
                .map(|(term, _)| self.library.cost(term))
                .sum::<usize>()
        };
        let mut models: Vec<(usize, Model)> = subsets
            .iter()
            .filter_map(|subset| regression.fit(subset))
            .map(|model| (cost(&model), model))
            .collect();
        models.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.least.total_cmp(&b.1.least)));
        models.dedup_by_key(|(cost, _)| *cost);
        let is_unbeaten = |&index: &usize| {
            let (cost, model) = &models[index];
            !models[index + 1..]
                .iter()
                .any(|(more, other)| self.beats(regression, other, model, more - cost))
        };
        let chosen = (0..models.len())
            .find(is_unbeaten)
            .ok_or(Refusal::Drowned)?;
        Ok(models.swap_remove(chosen).1)
    }

    /// Whether `larger` earns the `extra` terms that it has beyond those of `smaller`.
    fn beats(
        &self,
        regression: &Regression,
        larger: &Model,
        smaller: &Model,
        extra: usize,
    ) -> bool {
        let is_close = smaller.residual < ACCEPTABLE.0;
        let decisive = if smaller.residual < SOLVER_ERROR.0 {
            SOLVER_ERROR.1
        } else {
            DECISIVE
        };
        let is_resolved =
            smaller.least > NEGLIGIBLE + smaller.error || smaller.unexplained > ACCEPTABLE.0;
        is_resolved
            && smaller.unexplained >= larger.unexplained * libm::pow(decisive, extra as f64)
            && !(is_close && self.has_truncation_term(regression, larger))
            && regression.advantage(larger, smaller) > SIGNIFICANT * extra as f64
            && (smaller.unexplained > ACCEPTABLE.0
                || regression
                    .uncertainties(larger)
                    .iter()
                    .all(|&share| share < 1.0))
    }

    /// Whether a linear term is a derivative of another, of order two or more, and is still the
    /// smaller at the scale of the grid. That is the error of the finite differences that made the data.
    fn has_truncation_term(&self, regression: &Regression, model: &Model) -> bool {
        let linear =
            regression
                .terms(model)
                .filter_map(|(term, value)| match self.library.linear(term) {
                    Some(input) if space_order(input) > 0 => {
                        let steps = self.grid.axes().iter().zip(input.orders());
                        Some((
                            input,
                            steps.fold(value.abs(), |size, (axis, order)| {
                                size / libm::pow(axis.step.abs(), order.into())
                            }),
                        ))
                    }
                    _ => None,
                });
        linear.clone().any(|(high, high_size)| {
            linear.clone().any(|(low, low_size)| {
                low.field() == high.field()
                    && space_order(high) >= space_order(low) + 2
                    && high_size < 0.5 * low_size
            })
        })
    }

    /// Whether the equation only carries its own field along.
    fn is_transport(&self, regression: &Regression, model: &Model) -> bool {
        let field = self.library.terms[regression.columns[regression.columns.len() - 1]][0].field();
        regression.terms(model).all(|(term, _)| {
            self.library
                .linear(term)
                .is_some_and(|input| space_order(input) == 1 && input.field() == field)
        })
    }

    /// The other equations that fit as well: with the term at one of `places` exchanged, and
    /// perhaps a constant added.
    /// A travelling wave fits transport, whatever it solves, so there two more terms are allowed.
    fn rivals(&self, regression: &Regression, model: &Model, places: &[usize]) -> Vec<Model> {
        let others: Vec<usize> = (0..regression.columns.len() - 1)
            .filter(|index| !model.subset.contains(index))
            .collect();
        let constant = others
            .iter()
            .copied()
            .find(|&index| self.library.terms[regression.columns[index]].is_empty());
        let mut subsets = Vec::new();
        for (place, &other) in places
            .iter()
            .flat_map(|&place| others.iter().map(move |other| (place, other)))
        {
            let mut subset = model.subset.clone();
            subset[place] = other;
            subsets.push(subset.clone());
            if let Some(constant) = constant.filter(|_| model.subset.len() == 1) {
                subsets.push(vec![other, constant]);
            }
        }
        if self.is_transport(regression, model) {
            subsets.extend(
                search(&regression.triangle, &others)
                    .into_iter()
                    .filter(|subset| subset.len() <= model.subset.len() + 2),
            );
        }
        let is_tied = |rival: &Model| {
            let is_exact = rival.least <= NEGLIGIBLE + rival.error && rival.least <= SOLVER_ERROR.0;
            is_exact
                || rival.unexplained > 0.0 && rival.unexplained < 1.2 * model.unexplained
                || regression.advantage(model, rival) < TIED
        };
        let mut rivals: Vec<Model> = subsets
            .iter()
            .filter_map(|subset| regression.fit(subset))
            .filter(is_tied)
            .collect();
        rivals.sort_by(|a, b| a.least.total_cmp(&b.least));
        rivals
    }
}
