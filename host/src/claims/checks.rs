//! The checks that judge one generator.

use super::claim::{Band, Check, CheckKind, Status};
use super::meter::Reading;
use super::trial::{BAND, Record};
use super::{Source, percent, setting_text};
use crate::Result;
use crate::discover;
use crate::json::{number, numbers, object};
use crate::kernel::NAN;
use crate::kernel::sweep::{Class, classify};
use crate::linalg::largest;
use crate::verify::{EPSILONS, Outcome, Outcomes, compared_share, median_of_present};

/// The defect that a symmetry of a given equation may have.
const DEFECT: f64 = 1e-6;
/// A fit less certain than this cannot vouch for a generator.
const MOST_UNCERTAINTY: f64 = 0.02;
/// The least share of the windows that every step must compare.
const COMPARED: f64 = 0.02;
/// The contract's bound on a curve that has not failed.
const BOUND: f64 = 0.1;
/// Moving the data's own residual to other windows changes it by less than this multiple.
const NOISE_CARRIED: f64 = 2.5;
/// Random generators must add this many times more to the residual than the generator does, and
/// this multiple of the data's own residual.
const MARGIN: (f64, f64) = (2.0, 0.5);

fn median(step: &[Outcome<Reading>], figure: fn(&Reading) -> f64) -> f64 {
    median_of_present(step.iter().map(|outcome| figure(&outcome.value)))
}

fn error(step: &[Outcome<Reading>]) -> f64 {
    median(step, |reading| reading.error)
}

/// The medians over the trajectories, at the largest step.
fn last(steps: &[Vec<Outcome<Reading>>]) -> Reading {
    let step = &steps[steps.len() - 1];
    Reading {
        error: error(step),
        residual: median(step, |reading| reading.residual),
        growth: median(step, |reading| reading.growth),
        motion: median(step, |reading| reading.motion),
    }
}

pub(super) fn curve(record: &Record) -> Vec<f64> {
    record.clean.iter().map(|step| error(step)).collect()
}

pub(super) fn band(nuisances: &[Record]) -> Band {
    let at = |pick: fn(Vec<f64>) -> Option<f64>| {
        [0, 1].map(|step| {
            let errors = nuisances.iter().map(|record| error(&record.clean[step]));
            pick(errors.filter(|error| !error.is_nan()).collect()).unwrap_or(NAN)
        })
    };
    Band {
        epsilons: BAND,
        low: at(|errors| errors.into_iter().min_by(f64::total_cmp)),
        median: at(|errors| Some(median_of_present(errors))),
        high: at(|errors| errors.into_iter().max_by(f64::total_cmp)),
    }
}

/// The check of generator `index`, and the source on which it does worst.
pub(super) fn defect(sources: &[Source], index: usize) -> Result<(Check, usize)> {
    let mut worst = (0, -1.0, DEFECT);
    for (place, source) in sources.iter().enumerate() {
        let (evidence, frame) = (source.evidence, &source.frame);
        let generator = evidence.generators[index].normalized()?;
        let defect = discover::defect(evidence.equation, &generator, frame)?;
        let tolerance = evidence
            .equation
            .uncertainty()
            .filter(|&size| size > DEFECT)
            .unwrap_or(DEFECT);
        if defect / tolerance > worst.1 / worst.2 {
            worst = (place, defect, tolerance);
        }
    }
    let (place, defect, tolerance) = worst;
    let setting = &sources[place].evidence.setting();
    let outcome = if defect > tolerance {
        let differs = sources.len() > 1 && !setting.is_empty();
        let at = differs.then(|| format!(" at {}", setting_text(setting)));
        let (at, share) = (at.unwrap_or_default(), percent(defect));
        let why = format!("{share} of the change in the terms does not cancel");
        (
            Status::Fail,
            format!("it is not a symmetry of the equation{at}: {why}"),
        )
    } else if tolerance > MOST_UNCERTAINTY {
        let why = format!("the fitted equation is uncertain by {}", percent(tolerance));
        (Status::Inconclusive, why + ", too much to tell a symmetry")
    } else {
        (Status::Pass, "it meets the infinitesimal criterion".into())
    };
    let figures = object! { "defect": number(defect), "tolerance": number(tolerance) };
    Ok((Check::new(CheckKind::Defect, outcome, figures), place))
}

pub(super) fn sweep(record: &Record) -> Result<Check> {
    let (curve, reading) = (curve(record), last(&record.clean));
    let shares: Vec<f64> = record.clean.iter().map(compared_share).collect();
    let (class, peak) = (classify(&curve)?, largest(curve.iter().copied()));
    let changes = format!(
        "its flow changes the residual by {} of the terms",
        percent(peak)
    );
    let is_noise = reading.growth <= BOUND && peak <= NOISE_CARRIED * reading.residual;
    let is_starved = shares.iter().any(|&share| share < COMPARED);
    let outcome = if is_starved || curve.iter().any(|error| error.is_nan()) {
        let why = "the flow leaves the data, folds them, or meets missing samples";
        (
            Status::Inconclusive,
            format!("too little is left to compare: {why}"),
        )
    } else if class == Class::Failed && !is_noise {
        (Status::Fail, changes)
    } else if reading.motion <= 1.0 {
        let why = "its flow does not move these data, so they cannot test it";
        (Status::Inconclusive, why.into())
    } else if class == Class::Failed {
        (Status::Pass, changes + ", by moving the data's own noise")
    } else {
        (Status::Pass, changes)
    };
    let figures = object! {
        "epsilon_values": numbers(&EPSILONS),
        "error_curve": numbers(&curve),
        "classification": class.name(),
        "compared_share": numbers(&shares),
        "relative_residual": number(reading.residual),
        "growth": number(reading.growth),
        "motion": number(reading.motion),
    };
    Ok(Check::new(CheckKind::Sweep, outcome, figures))
}

pub(super) fn noise(record: &Record, level: f64) -> Check {
    let Reading {
        error,
        residual,
        growth,
        ..
    } = last(&record.noisy);
    let with = format!("with {} more noise", percent(level));
    let adds = format!(
        "{with}, its flow adds {} of the terms to the residual",
        percent(growth)
    );
    let outcome = if growth.is_nan() {
        (Status::Inconclusive, with + ", nothing is left to compare")
    } else if growth <= BOUND || growth <= residual {
        (Status::Pass, adds)
    } else {
        (Status::Fail, adds)
    };
    let figures = object! {
        "level": number(level),
        "error": number(error),
        "relative_residual": number(residual),
        "growth": number(growth),
    };
    Check::new(CheckKind::Noise, outcome, figures)
}

pub(super) fn nuisance(record: &Record, nuisances: &[Record], band: &Band) -> Check {
    let baseline = |steps: fn(&Record) -> &Outcomes<Reading>| {
        median_of_present(nuisances.iter().map(|record| last(steps(record)).growth))
    };
    let (own, theirs) = (last(&record.clean), baseline(|record| &record.clean));
    let both = format!(
        "random generators add {} of the terms to the residual, and it adds {}",
        percent(theirs),
        percent(own.growth)
    );
    let outcome = if theirs > MARGIN.0 * own.growth && theirs > MARGIN.1 * own.residual {
        (Status::Pass, both)
    } else if (own.growth + theirs).is_nan() {
        let why = "nothing is left to compare with random generators";
        (Status::Inconclusive, why.into())
    } else {
        (
            Status::Inconclusive,
            format!("it does not stand out from chance: {both}"),
        )
    };
    let figures = object! {
        "growth": number(own.growth),
        "baseline_growth": number(theirs),
        "required_ratio": MARGIN.0,
        "growth_with_noise": number(last(&record.noisy).growth),
        "baseline_growth_with_noise": number(baseline(|record| &record.noisy)),
        "baseline": band.to_dict(),
    };
    Check::new(CheckKind::Nuisance, outcome, figures)
}
