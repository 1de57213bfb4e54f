//! Verdicts on symmetry claims: six checks, in variables centred and scaled to the data.
//!
//! A [`VerificationReport`](crate::objects::VerificationReport)'s class depends on units, and says
//! nothing of whether the data solve the equation at all. A [`Claim`] does neither.

mod block;
mod checks;
mod claim;
mod copies;
mod meter;
mod noise;
mod solution;
mod split;
mod trial;

use rayon::prelude::*;

pub use claim::{Band, Check, CheckKind, Claim, Status, Verdict};

use crate::Result;
use crate::algebra::{Frame, Generator, Monomial, project};
use crate::derivatives::Scheme;
use crate::discover::{self, DEFAULT_DEGREE};
use crate::equation::{Equation, Parameters};
use crate::error::ensure;
use crate::json::{Map, Value, json, number, object};
use crate::objects::FieldBatch;
use crate::progress::Task;
use crate::random::Random;
use crate::residual::{EquationResidual, ResidualEvaluator};
use solution::Finding;
use split::Split;
use trial::{NUISANCES, Trial};

/// The highest degree of the random generators.
const MAX_BASIS_DEGREE: usize = 4;
/// A symmetry farther than this from a rejected generator is no help to its author.
const NEAR: f64 = 0.99;

/// One file's part in the claims.
#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    /// The trajectories.
    pub field: &'a FieldBatch,
    /// Their equation, with this file's parameters. If it was
    /// [fitted](Equation::fitted), its uncertainty is the tolerance of the defect.
    pub equation: &'a Equation,
    /// The generators, in the same order for every file.
    pub generators: &'a [Generator],
    /// The trajectories that took part in any fit, of the equation or of a generator.
    pub fitted: &'a [usize],
}

impl Evidence<'_> {
    /// The equation's parameters or, if its text names none, the data's own tags.
    fn setting(&self) -> Parameters {
        let tags = self.field.parameters();
        match self.equation.parameters() {
            none if none.is_empty() => tags.map(|(name, value)| (name.into(), value)).collect(),
            named => named.clone(),
        }
    }
}

/// The choices behind a claim. Every claim records them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Controls {
    /// The seed of the noise, the random generators and the block of a large field.
    pub seed: u64,
    /// The noise that the noise check adds, as a share of each field's standard deviation.
    pub noise: f64,
    /// The degree of the basis: that of the random generators, kept within 2 to 4, and the least
    /// in which the nearest symmetry is sought.
    pub degree: usize,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            seed: 0,
            noise: 0.01,
            degree: DEFAULT_DEGREE,
        }
    }
}

/// The uses of the seed, which share no numbers with each other or with generated data.
enum Stream {
    Twin = 1,
    Noise,
    Nuisance,
    Block,
}

impl Controls {
    fn random(&self, stream: Stream, index: usize) -> Random {
        Random::stream(self.seed, (stream as u64) << 56 | index as u64)
    }

    fn basis_degree(&self) -> usize {
        self.degree.clamp(DEFAULT_DEGREE, MAX_BASIS_DEGREE)
    }
}

/// [`Evidence`], with what all generators share.
struct Source<'a> {
    evidence: Evidence<'a>,
    residual: EquationResidual,
    /// The data's extent, over the equation's variables.
    frame: Frame,
    /// One a trajectory.
    findings: Vec<Finding>,
}

/// One claim for each generator. The residual is always the weak one.
pub fn judge(evidence: &[Evidence], controls: &Controls) -> Result<Vec<Claim>> {
    let count = crate::verify::common_count(evidence.iter().map(|evidence| evidence.generators))?;
    ensure!(
        controls.noise > 0.0 && controls.noise <= 1.0,
        validation,
        "noise: found {}; give a share above 0 and at most 1, such as 0.01",
        controls.noise
    );
    if count == 0 {
        return Ok(Vec::new());
    }
    let task = Task::new(
        "checking the data",
        evidence.iter().map(|e| e.field.batch_len()).sum(),
    );
    let sources = evidence
        .iter()
        .map(|&evidence| Source::new(evidence, controls, &task));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    drop(task);

    let (solution, split) = (solution::check(&sources), Split::of(&sources)?);
    let trial = Trial::run(&sources, &split.tested, controls)?;
    let (band, recorded) = (
        checks::band(&trial.nuisances),
        record(&sources, &split, &trial, controls),
    );
    let mut algebras = Vec::new();
    let claim = |(index, record)| {
        let (defect, worst) = checks::defect(&sources, index)?;
        let checks = [
            solution.clone(),
            defect,
            checks::sweep(record)?,
            split.check.clone(),
            checks::noise(record, controls.noise),
            checks::nuisance(record, &trial.nuisances, &band),
        ];
        let source = &sources[worst];
        let (verdict, reason) = verdict(&checks, source.evidence.equation.uncertainty());
        let nearest = match verdict {
            Verdict::Rejected => {
                let generator =
                    source.evidence.generators[index].over(source.evidence.equation.variables())?;
                let key = (worst, controls.degree.max(generator.degree()));
                let known = algebras
                    .iter()
                    .position(|(known, _)| *known == key)
                    .unwrap_or_else(|| {
                        // An ansatz too large to solve leaves the verdict as it is, with no hint.
                        let algebra = discover::algebra(source.evidence.equation, key.1);
                        algebras.push((
                            key,
                            algebra
                                .map(|algebra| algebra.generators)
                                .unwrap_or_default(),
                        ));
                        algebras.len() - 1
                    });
                nearest(&generator, &algebras[known].1)
            }
            _ => None,
        };
        Ok(Claim {
            generator: evidence[0].generators[index].clone(),
            verdict,
            reason,
            checks,
            curve: checks::curve(record),
            nuisance: band.clone(),
            settings: split.settings.clone(),
            nearest,
            controls: recorded.clone(),
        })
    };
    trial.generators.iter().enumerate().map(claim).collect()
}

impl<'a> Source<'a> {
    fn new(evidence: Evidence<'a>, controls: &Controls, task: &Task) -> Result<Self> {
        let Evidence {
            field,
            equation,
            fitted,
            ..
        } = evidence;
        let count = field.batch_len();
        ensure!(
            fitted.iter().all(|&index| index < count),
            shape,
            "fitted: the batch has only {count} trajectories, counted from 0"
        );
        let residual = EquationResidual::new(equation.clone(), Scheme::WEAK);
        let plan = residual.plan(field)?;
        let finding = |index| {
            let random = controls.random(Stream::Twin, index);
            Finding::of(&field.trajectory(index)?, equation, &plan, random)
                .inspect(|_| task.advance(1))
        };
        let findings = (0..count).into_par_iter().map(finding).collect::<Vec<_>>();
        let findings = findings.into_iter().collect::<Result<_>>()?;
        drop(plan);

        let (extent, variables) = (Frame::of(field)?, field.variables()?);
        let of = |name: &String| {
            variables
                .position(name)
                .map_or((0.0, 1.0), |at| (extent.centre[at], extent.scale[at]))
        };
        let (centre, scale) = equation.variables().names().iter().map(of).unzip();
        Ok(Self {
            evidence,
            residual,
            frame: Frame { centre, scale },
            findings,
        })
    }
}

/// A given equation settles by itself whether a generator is a symmetry; data can only fail to
/// show it. A fitted one counts only if the data solve it, and then they count too.
fn verdict(checks: &[Check; 6], uncertainty: Option<f64>) -> (Verdict, String) {
    let [solution, defect, sweep, held_out, ..] = checks;
    let against: &[&Check] = match (uncertainty.is_some(), solution.status) {
        (false, _) => &[defect],
        (true, Status::Pass) => &[defect, sweep],
        (true, _) => &[],
    };
    if let Some(check) = against.iter().find(|check| check.status == Status::Fail) {
        return (Verdict::Rejected, check.reason.clone());
    }
    let first = [solution, defect, held_out]
        .into_iter()
        .chain(checks)
        .find(|check| check.status != Status::Pass);
    match first {
        None => {
            let caveat = uncertainty.map(|share| {
                let share = percent(share);
                format!("; the equation is fitted to about {share}, and a weaker term could break the symmetry")
            });
            let reason = format!("every check passes on {}", held_out.reason);
            (Verdict::Valid, reason + &caveat.unwrap_or_default())
        }
        Some(check) if check.status == Status::Fail && check.kind != CheckKind::Solution => {
            let reason = format!(
                "it meets the infinitesimal criterion, but {}; the grid may be too coarse",
                check.reason
            );
            (Verdict::Inconclusive, reason)
        }
        Some(check) => (Verdict::Inconclusive, check.reason.clone()),
    }
}

/// The projection on the span of `algebra`, in the contract's metric, without its rounding noise.
fn nearest(generator: &Generator, algebra: &[Generator]) -> Option<Generator> {
    if algebra.is_empty() {
        return None;
    }
    let (nearest, distance) = project(generator, algebra);
    let size = crate::linalg::largest(nearest.coefficients().map(f64::abs));
    let terms = nearest.terms().filter(|term| term.2.abs() > 1e-12 * size);
    Generator::from_terms(nearest.variables().clone(), terms)
        .ok()
        .filter(|_| distance < NEAR)
}

fn record(sources: &[Source], split: &Split, trial: &Trial, controls: &Controls) -> Map {
    let parts = sources.iter().zip(&split.tested).zip(&trial.blocks);
    let files = parts.map(|((source, tested), block)| {
        let block: Vec<[usize; 2]> = block.iter().map(|range| [range.start, range.end]).collect();
        json!({ "fitted": source.evidence.fitted, "tested": tested, "block": block })
    });
    let variables = sources[0].evidence.equation.variables().names().len();
    object! {
        "degree": controls.basis_degree(),
        "library_size": variables * Monomial::up_to(controls.basis_degree(), variables).len(),
        "nuisance_generators": NUISANCES,
        "regularization": "none",
        "backend": "weak",
        "split": Value::from_iter(files),
        "noise": number(controls.noise),
        "seed": controls.seed,
        "random": Random::NAME,
    }
}

/// A share for a person: `12%`, `0.3%` or `4.1e-9`.
fn percent(share: f64) -> String {
    match 100.0 * share {
        whole @ 1.0..1e4 if whole >= 9.95 || whole.fract() == 0.0 => format!("{whole:.0}%"),
        small @ 0.1..1e4 => format!("{small:.1}%"),
        _ => format!("{share:.1e}"),
    }
}

fn setting_text(setting: &Parameters) -> String {
    Vec::from_iter(
        setting
            .iter()
            .map(|(name, value)| format!("{name} = {value}")),
    )
    .join(", ")
}
