//! The checks that judge one generator.

use super::claim::{Band, Check, CheckKind, Status};
use super::trial::{BAND, Reading, Record};
use super::{Source, percent, setting_text};
use crate::Result;
use crate::discover;
use crate::json::{number, numbers, object};
use crate::kernel::NAN;
use crate::kernel::sweep::{Class, classify};
use crate::verify::{EPSILONS, Outcome, compared_share, median_of_present};

/// The defect that a symmetry of a given equation may have.
const DEFECT: f64 = 1e-6;
/// A fit less certain than this cannot vouch for a generator.
const MOST_UNCERTAINTY: f64 = 0.02;
/// The least share of the windows that every step must compare.
const COMPARED: f64 = 0.02;
/// The contract's bound on a curve that has not failed.
const BOUND: f64 = 0.1;
/// A symmetry carries the data's own residual along, which changes it by less than this multiple.
const CARRIED: f64 = 2.0;
/// Random generators must do worse by this factor.
const MARGIN: f64 = 2.0;

fn median(step: &[Outcome<Reading>], figure: fn(&Reading) -> f64) -> f64 {
    median_of_present(step.iter().map(|outcome| figure(&outcome.value)))
}

fn error(step: &[Outcome<Reading>]) -> f64 {
    median(step, |reading| reading.error)
}

fn last(steps: &[Vec<Outcome<Reading>>]) -> &[Outcome<Reading>] {
    &steps[steps.len() - 1]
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
    for (
        place,
        Source {
            evidence, frame, ..
        },
    ) in sources.iter().enumerate()
    {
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
    let setting = sources[place].evidence.equation.parameters();
    let outcome = if defect > tolerance {
        let at = if sources.len() > 1 && !setting.is_empty() {
            format!(" at {}", setting_text(setting))
        } else {
            String::new()
        };
        let share = percent(defect);
        (
            Status::Fail,
            format!(
                "it is not a symmetry of the equation{at}: {share} of the change in the terms does not cancel"
            ),
        )
    } else if tolerance > MOST_UNCERTAINTY {
        (
            Status::Inconclusive,
            format!(
                "the fitted equation is uncertain by {}, too much to tell a symmetry",
                percent(tolerance)
            ),
        )
    } else {
        (Status::Pass, "it meets the infinitesimal criterion".into())
    };
    let figures = object! { "defect": number(defect), "tolerance": number(tolerance) };
    Ok((Check::new(CheckKind::Defect, outcome, figures), place))
}

pub(super) fn sweep(record: &Record) -> Result<Check> {
    let (curve, largest_step) = (curve(record), last(&record.clean));
    let shares: Vec<f64> = record.clean.iter().map(compared_share).collect();
    let (class, peak) = (
        classify(&curve)?,
        crate::linalg::largest(curve.iter().copied()),
    );
    let residual = median(largest_step, |reading| reading.residual);
    let motion = median(largest_step, |reading| reading.motion);
    let outcome = if shares.iter().any(|&share| share < COMPARED)
        || curve.iter().any(|error| error.is_nan())
    {
        (Status::Inconclusive, "too little is left to compare: the flow leaves the data, folds them, or meets missing samples".into())
    } else if class == Class::Failed && peak > CARRIED * residual {
        (
            Status::Fail,
            format!(
                "its flow changes the residual by {} of the equation's terms",
                percent(peak)
            ),
        )
    } else if class == Class::Failed {
        (
            Status::Inconclusive,
            format!(
                "the data's own residual, {} of the terms, hides what the flow does",
                percent(residual)
            ),
        )
    } else if motion > 1.0 {
        (
            Status::Pass,
            format!(
                "its flow changes the residual by at most {} of the terms",
                percent(peak)
            ),
        )
    } else {
        (
            Status::Inconclusive,
            "its flow does not move these data, so they cannot test it".into(),
        )
    };
    let figures = object! {
        "epsilon_values": numbers(&EPSILONS),
        "error_curve": numbers(&curve),
        "classification": class.name(),
        "compared_share": numbers(&shares),
        "relative_residual": number(residual),
        "motion": number(motion),
    };
    Ok(Check::new(CheckKind::Sweep, outcome, figures))
}

pub(super) fn noise(record: &Record, level: f64) -> Check {
    let step = last(&record.noisy);
    let (error, residual) = (error(step), median(step, |reading| reading.residual));
    let (added, changed) = (percent(level), percent(error));
    let outcome = if error <= BOUND || error <= CARRIED * residual {
        (
            Status::Pass,
            format!(
                "with {added} noise added, the flow changes the residual by {changed} of the terms"
            ),
        )
    } else if error.is_nan() {
        (
            Status::Inconclusive,
            format!("with {added} noise added, nothing is left to compare"),
        )
    } else {
        (
            Status::Fail,
            format!(
                "with {added} noise added, the flow changes the residual by {changed} of the terms, more than the noise explains"
            ),
        )
    };
    let figures = object! { "level": number(level), "error": number(error), "relative_residual": number(residual) };
    Check::new(CheckKind::Noise, outcome, figures)
}

pub(super) fn nuisance(record: &Record, nuisances: &[Record], band: &Band) -> Check {
    let (own, theirs) = (error(last(&record.clean)), band.median[1]);
    let noisy = (
        error(last(&record.noisy)),
        median_of_present(nuisances.iter().map(|r| error(last(&r.noisy)))),
    );
    let (own_text, their_text) = (percent(own), percent(theirs));
    let outcome = if theirs > MARGIN * own {
        (
            Status::Pass,
            format!(
                "random generators change the residual by {their_text} of the terms, against its {own_text}"
            ),
        )
    } else if (own + theirs).is_nan() {
        (
            Status::Inconclusive,
            "nothing is left to compare with random generators".into(),
        )
    } else {
        (
            Status::Inconclusive,
            format!(
                "it does not clearly beat random generators: {own_text} of the terms against their {their_text}"
            ),
        )
    };
    let figures = object! {
        "error": number(own),
        "required_ratio": MARGIN,
        "baseline": band.to_dict(),
        "error_with_noise": number(noisy.0),
        "baseline_with_noise": number(noisy.1),
    };
    Check::new(CheckKind::Nuisance, outcome, figures)
}
