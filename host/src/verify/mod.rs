//! The contract's verification: how much the residual changes along each generator's flow.
//!
//! ```
//! use liegauge::algebra::Generator;
//! use liegauge::derivatives::Scheme;
//! use liegauge::objects::Classification;
//! use liegauge::residual::{EquationResidual, equation_for};
//! use liegauge::{generate::Recipe, verify};
//!
//! let field = Recipe::new("burgers")?.generate()?;
//! let equation = equation_for(&field, None, &Default::default())?;
//! let boost = Generator::parse("t*dx + du", equation.variables())?;
//! let reports = verify::reports(&field, &EquationResidual::new(equation, Scheme::WEAK), &[boost])?;
//! assert_eq!(reports[0].classification, Classification::Exact);
//! # Ok::<(), liegauge::Error>(())
//! ```

mod sweep;
mod verification;

pub(crate) use sweep::{Outcome, Outcomes, Pair, Sweep, compared_share, median_of_present, pool};
pub use verification::Verification;

use crate::algebra::Generator;
use crate::error::ensure;
use crate::json::{Value, numbers, object};
use crate::kernel::NAN;
use crate::kernel::norm::{Accumulator, Norm};
pub use crate::kernel::sweep::EPSILONS;
use crate::kernel::sweep::{MIN_STEPS, classify};
use crate::objects::{FieldBatch, ReportParts, VerificationReport};
use crate::progress::Task;
use crate::residual::ResidualEvaluator;
use crate::transform::{Motion, POLYNOMIAL_FLOW, UNIFORM_TRANSLATION};
use crate::{Result, isa};

/// One file's part in a verification.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// The trajectories.
    pub field: &'a FieldBatch,
    /// Their residual.
    pub evaluator: &'a dyn ResidualEvaluator,
    /// The generators, in the same order for every subject. They differ between subjects only
    /// if they depend on a parameter.
    pub generators: &'a [Generator],
    /// Trajectories that take no part, such as those of a fit.
    pub left_out: &'a [usize],
}

impl Subject<'_> {
    fn trajectories(&self) -> Vec<usize> {
        (0..self.field.batch_len())
            .filter(|index| !self.left_out.contains(index))
            .collect()
    }
}

/// One report for each generator, scaled to unit length, at the contract's [`EPSILONS`].
pub fn reports(
    field: &FieldBatch,
    evaluator: &dyn ResidualEvaluator,
    generators: &[Generator],
) -> Result<Vec<VerificationReport>> {
    pooled_reports(
        &[Subject {
            field,
            evaluator,
            generators,
            left_out: &[],
        }],
        &EPSILONS,
    )
}

/// Like [`reports`], with the median taken over the trajectories of all `subjects`.
pub fn pooled_reports(subjects: &[Subject], epsilons: &[f64]) -> Result<Vec<VerificationReport>> {
    ensure!(
        epsilons.len() >= MIN_STEPS
            && epsilons.is_sorted_by(|a, b| a < b)
            && epsilons
                .iter()
                .all(|&epsilon| epsilon > 0.0 && epsilon.is_finite()),
        shape,
        "epsilons: give at least {MIN_STEPS} positive numbers, strictly increasing"
    );
    let count = common_count(subjects.iter().map(|subject| subject.generators))?;
    let trajectories: usize = subjects
        .iter()
        .map(|subject| subject.trajectories().len())
        .sum();
    ensure!(
        trajectories > 0,
        shape,
        "every trajectory is left out; keep at least one"
    );
    let task = Task::new("verifying", trajectories * count * epsilons.len());
    let mut pooled = vec![(true, Vec::new()); count];
    let mut is_weak = true;
    for subject @ &Subject {
        field,
        evaluator,
        generators,
        ..
    } in subjects
    {
        let motions = (generators.iter())
            .map(|generator| Motion::new(&generator.normalized()?, field))
            .collect::<Result<Vec<_>>>()?;
        let plan = evaluator.plan(field)?;
        is_weak &= plan.is_weak();
        let sweep = Sweep {
            field,
            trajectories: &subject.trajectories(),
            epsilons,
            measure: error,
        };
        let found = sweep.run(&plan, &motions, &task)?;
        for (((translation, steps), found), motion) in pooled.iter_mut().zip(found).zip(&motions) {
            *translation &= motion.is_uniform_translation();
            pool(steps, found);
        }
    }
    let report = |((translation, steps), generator): ((bool, Outcomes<f64>), &Generator)| {
        let errors =
            |step: &Vec<Outcome<f64>>| Vec::from_iter(step.iter().map(|outcome| outcome.value));
        let curve: Vec<f64> = steps
            .iter()
            .map(|step| median_of_present(errors(step)))
            .collect();
        let mut diagnostics = object! {
            "generator": generator.normalized()?.to_string(),
            "heldout_initial_conditions": trajectories,
            "transform_mode": if translation { UNIFORM_TRANSLATION } else { POLYNOMIAL_FLOW },
            "comparison": if is_weak { "weak" } else { "pointwise" },
            "compared_share": numbers(&Vec::from_iter(steps.iter().map(compared_share))),
            "batch_errors": Value::from_iter(steps.iter().map(|step| numbers(&errors(step)))),
        };
        if let Some((epsilon, _)) = epsilons
            .iter()
            .zip(&curve)
            .find(|(_, error)| error.is_nan())
        {
            let note = format!("nothing is left to compare at epsilon = {epsilon:.1e}");
            diagnostics.insert("note".into(), note.into());
        }
        VerificationReport::new(ReportParts {
            norm: "relative_l2".into(),
            epsilon_values: epsilons.to_vec(),
            classification: classify(&curve)?.name().parse()?,
            error_curve: curve,
            diagnostics,
        })
    };
    pooled
        .into_iter()
        .zip(subjects[0].generators)
        .map(report)
        .collect()
}

/// The length of every list, of which there must be at least one.
pub(crate) fn common_count<'a>(lists: impl Iterator<Item = &'a [Generator]>) -> Result<usize> {
    let counts: Vec<usize> = lists.map(<[_]>::len).collect();
    ensure!(
        !counts.is_empty() && counts.iter().all(|&count| count == counts[0]),
        shape,
        "give at least one field, and the same number of generators for each"
    );
    Ok(counts[0])
}

/// ‖R(g·u) − R(u)‖ / (‖u‖ + 1e-12) on what is present in both; NaN if nothing is.
fn error(pair: &Pair) -> Result<f64> {
    if pair.change.count() == 0 {
        return Ok(NAN);
    }
    if !pair.is_pointwise || pair.change.missing() == 0 {
        return Ok(pair.change.relative_to(pair.size));
    }
    let points = pair.before.grid.points();
    let mut compared = vec![false; points];
    for (after, before) in
        (pair.residual_after.chunks(points)).zip(pair.residual_before.chunks(points))
    {
        for (compared, (after, before)) in compared.iter_mut().zip(after.iter().zip(before)) {
            *compared |= !(after - before).is_nan();
        }
    }
    let (mut size, mut kept) = (Accumulator::new(Norm::L2), vec![0.0; points]);
    for plane in &pair.before.planes {
        let mut count = 0;
        for (&sample, &compared) in plane.iter().zip(&compared) {
            kept[count] = sample;
            count += usize::from(compared);
        }
        size.add(isa(), &kept[..count]);
    }
    Ok(pair.change.relative_to(&size))
}
