//! Whether a trajectory solves the equation, as far as its own noise lets anyone tell.

use super::claim::{Check, CheckKind, Status};
use super::noise::{self, rms, rms_difference};
use super::{Source, percent};
use crate::equation::Equation;
use crate::json::{number, object};
use crate::kernel::NAN;
use crate::kernel::program::Input;
use crate::linalg::{dot, largest};
use crate::random::Random;
use crate::residual::ResidualPlan;
use crate::verify::median_of_present;
use crate::{Result, Trajectory};

/// The share of its terms that a residual may reach beyond the noise: a solver's own error.
const TOLERANCE: f64 = 0.01;
/// A residual within this multiple of what noise alone would give is put down to the noise.
const NOISE_MARGIN: f64 = 2.0;
/// Noise that reaches this share of the terms hides whether they cancel.
const DROWNED: f64 = 0.3;
/// A field whose noise is this share of its deviation is mostly noise.
const MOSTLY_NOISE: f64 = 0.5;
/// A term is misweighted if the data want it changed by this share, and by this many standard errors.
const MISWEIGHTED: (f64, f64) = (0.2, 5.0);
/// On few windows, it is enough that the change removes this share of the residual's squares.
const NEARLY_ALL: f64 = 0.95;
/// A change below this share of the terms may be the stencils' own error.
const NEGLIGIBLE: f64 = 1e-4;
/// Windows overlap, so that about this many of them hold one independent value.
const WINDOWS_A_VALUE: f64 = 16.0;

/// What one trajectory says of the equation.
pub(super) struct Finding {
    /// `Inconclusive` if it can test nothing.
    pub status: Status,
    pub cause: String,
    /// The residual and its noise against the terms, in the equation that holds worst.
    residual: f64,
    floor: f64,
    /// For each field, the deviation of its noise and of its samples.
    pub noise: Vec<f64>,
    pub deviation: Vec<f64>,
}

impl Finding {
    /// `random` draws a second helping of the trajectory's own noise, to see what it does.
    pub fn of(
        trajectory: &Trajectory,
        equation: &Equation,
        plan: &ResidualPlan,
        random: Random,
    ) -> Result<Self> {
        let (grid, planes) = (&trajectory.grid, &trajectory.planes);
        let noise = noise::levels(trajectory);
        let deviation: Vec<f64> = planes
            .iter()
            .map(|plane| noise::deviation(grid, plane))
            .collect();
        let terms = plan.terms(trajectory)?;
        let twins = plan.terms(&noise::added(trajectory, &noise, random))?;
        let members: Vec<Member> = terms
            .iter()
            .zip(&twins)
            .map(|(a, b)| Member::new(a, b))
            .collect();
        let tolerance = TOLERANCE + 3.0 * equation.uncertainty().unwrap_or(0.0);
        let excess = |member: &&Member| member.residual - NOISE_MARGIN * member.floor;
        let worst = members
            .iter()
            .max_by(|a, b| excess(a).total_cmp(&excess(b)));
        let (residual, floor) = worst.map_or((NAN, NAN), |worst| (worst.residual, worst.floor));

        let is_constant = |plane: &[f64]| {
            let mut present = plane.iter().filter(|sample| !sample.is_nan());
            present
                .next()
                .is_some_and(|first| present.all(|sample| sample == first))
        };
        let misweighted = members.iter().enumerate().find_map(|(index, member)| {
            let (term, factor) = member.misweighted(tolerance)?;
            Some(format!(
                "; they fit better with {} multiplied by {factor:.2}",
                term_name(equation, index, term)
            ))
        });
        let (status, cause) = if planes.iter().all(|plane| is_constant(plane)) {
            (
                Status::Inconclusive,
                "the field is constant, so it tests nothing".into(),
            )
        } else if members.iter().any(|member| member.total.is_empty()) {
            (
                Status::Inconclusive,
                "too many samples are missing or infinite to evaluate the equation".into(),
            )
        } else if noise
            .iter()
            .zip(&deviation)
            .all(|(noise, deviation)| *noise >= MOSTLY_NOISE * deviation)
        {
            (
                Status::Inconclusive,
                "the data are mostly noise, or too coarse to tell from it".into(),
            )
        } else if misweighted.is_some() || residual > NOISE_MARGIN * floor + tolerance {
            let cause = format!(
                "the data do not solve the equation: the residual is {} of its terms{}",
                percent(residual),
                misweighted.unwrap_or_default()
            );
            (Status::Fail, cause)
        } else if members.iter().all(|member| member.floor < DROWNED) {
            (Status::Pass, String::new())
        } else {
            (
                Status::Inconclusive,
                "the equation's terms are too small to tell from the noise in the data".into(),
            )
        };
        Ok(Self {
            status,
            cause,
            residual,
            floor,
            noise,
            deviation,
        })
    }
}

/// One equation of a system, on the windows where all its terms are present.
struct Member {
    /// Each term, and the change that a second helping of noise makes in it.
    terms: Vec<(Vec<f64>, Vec<f64>)>,
    total: Vec<f64>,
    total_change: Vec<f64>,
    /// Both against the size of the terms, which is also the unit of the lists above.
    residual: f64,
    floor: f64,
}

impl Member {
    fn new(terms: &[Vec<f64>], twins: &[Vec<f64>]) -> Self {
        let present = |window: &usize| {
            terms
                .iter()
                .chain(twins)
                .all(|term| term[*window].is_finite())
        };
        let windows: Vec<usize> = (0..terms[0].len()).filter(present).collect();
        let sum = |terms: &[Vec<f64>], part: fn(f64) -> f64| {
            Vec::from_iter(
                windows
                    .iter()
                    .map(|&w| terms.iter().map(|term| part(term[w])).sum::<f64>()),
            )
        };
        let size = rms(&sum(terms, f64::abs));
        let (total, twin_total) = (
            sum(terms, std::convert::identity),
            sum(twins, std::convert::identity),
        );
        let scaled =
            |a: &[f64], b: &[f64], at: &mut dyn Iterator<Item = usize>| -> (Vec<f64>, Vec<f64>) {
                at.map(|w| (a[w] / size, (b[w] - a[w]) / size)).unzip()
            };
        let (residual, floor) = (
            rms(&total) / size,
            rms_difference(&twin_total, &total) / size,
        );
        let (total, total_change) = scaled(&total, &twin_total, &mut (0..windows.len()));
        let terms = terms
            .iter()
            .zip(twins)
            .map(|(a, b)| scaled(a, b, &mut windows.iter().copied()));
        Self {
            terms: terms.collect(),
            total,
            total_change,
            residual,
            floor,
        }
    }

    /// The term whose rescaling removes most of the residual, and its factor, if the data clearly
    /// want one. This finds a wrong coefficient even in a term that is small.
    fn misweighted(&self, tolerance: f64) -> Option<(usize, f64)> {
        let (energy, windows) = (dot(&self.total, &self.total), self.total.len() as f64);
        let significant = MISWEIGHTED.1 * MISWEIGHTED.1 * energy * WINDOWS_A_VALUE / windows;
        let candidates = self
            .terms
            .iter()
            .enumerate()
            .filter_map(|(index, (term, change))| {
                // Noise in a term is in the residual too, and would pass for a wrong weight.
                let noise = dot(change, change);
                let signal = dot(term, term) - noise;
                let excess = (dot(&self.total, term) - dot(&self.total_change, change)) / signal;
                let removed = excess * excess * signal;
                let clear = excess.abs() > MISWEIGHTED.0 + tolerance
                    && (removed > significant || removed > NEARLY_ALL * energy)
                    && removed > NEGLIGIBLE * NEGLIGIBLE * windows;
                (signal > 4.0 * noise && clear).then_some((removed, index, 1.0 - excess))
            });
        // Two terms may be equally to blame, and rounding must not choose between them.
        let best =
            candidates.reduce(|best, next| if next.0 > 0.999 * best.0 { next } else { best });
        best.map(|(_, index, factor)| (index, factor))
    }
}

/// Names a term by what it reads, as in "the term in u and u_x".
fn term_name(equation: &Equation, member: usize, term: usize) -> String {
    let programs = equation.term_programs();
    let name = |&input: &Input| equation.variables().input_name(input);
    let names: Vec<String> = programs[member][term]
        .program()
        .inputs()
        .iter()
        .map(name)
        .collect();
    match names.is_empty() {
        true => "the constant term".into(),
        false => format!("the term in {}", names.join(" and ")),
    }
}

/// Passes if some trajectory solves its equation and none is against it.
pub(super) fn check(sources: &[Source]) -> Check {
    let all = || {
        let sources = sources.iter().enumerate();
        sources.flat_map(|(file, source)| {
            source
                .findings
                .iter()
                .enumerate()
                .map(move |(i, f)| (file, i, f))
        })
    };
    let having = |status| all().filter(move |(_, _, finding)| finding.status == status);
    let worst = largest(having(Status::Pass).map(|(_, _, finding)| finding.residual));
    let outcome = match (having(Status::Fail).next(), having(Status::Pass).count()) {
        (Some((_, _, finding)), 0) => (Status::Fail, finding.cause.clone()),
        (Some((file, index, finding)), _) => {
            let file = if sources.len() > 1 {
                format!(" of file {}", file + 1)
            } else {
                String::new()
            };
            (
                Status::Fail,
                format!("in trajectory {index}{file}, {}", finding.cause),
            )
        }
        (None, 0) => (Status::Inconclusive, sources[0].findings[0].cause.clone()),
        (None, _) => (
            Status::Pass,
            format!(
                "the residual is at most {} of the equation's terms",
                percent(worst)
            ),
        ),
    };
    let median =
        |figure: fn(&Finding) -> f64| number(median_of_present(all().map(|(_, _, f)| figure(f))));
    let figures = object! {
        "relative_residual": median(|finding| finding.residual),
        "noise_floor": median(|finding| finding.floor),
        "estimated_noise": median(|f| largest(f.noise.iter().zip(&f.deviation).map(|(a, b)| a / b))),
        "tolerance": TOLERANCE,
        "solving": having(Status::Pass).count(),
        "not_solving": having(Status::Fail).count(),
        "uninformative": having(Status::Inconclusive).count(),
    };
    Check::new(CheckKind::Solution, outcome, figures)
}
