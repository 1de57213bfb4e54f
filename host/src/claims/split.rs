//! Which trajectories are held out, and really differ.

use super::claim::{Check, CheckKind, Status};
use super::noise::{probes, rms_difference};
use super::{Source, setting_text};
use crate::Result;
use crate::equation::Parameters;
use crate::json::object;

/// The contract's least numbers of unseen initial conditions and parameter settings.
const TRAJECTORIES: usize = 3;
const SETTINGS: usize = 2;
/// Trajectories differ if they do so by more than the sum, over both, of this multiple of the noise
/// and this share of the deviation.
const DISTINCT: (f64, f64) = (1.5, 1e-3);

/// The trajectories that the sweeps run on.
pub(super) struct Split {
    /// For each source, up to three of its own.
    pub tested: Vec<Vec<usize>>,
    /// The parameters of the sources that have any tested.
    pub settings: Vec<Parameters>,
    pub check: Check,
}

/// Enough of a trajectory to recognise it.
struct Print {
    shape: Vec<usize>,
    /// For each field, some samples, and by how much a copy's may differ.
    fields: Vec<(Vec<f64>, f64)>,
}

impl Print {
    fn of(source: &Source, index: usize) -> Result<Self> {
        let (trajectory, finding) = (
            source.evidence.field.trajectory(index)?,
            &source.findings[index],
        );
        let slack = finding.noise.iter().zip(&finding.deviation);
        let slack = slack.map(|(noise, deviation)| DISTINCT.0 * noise + DISTINCT.1 * deviation);
        let samples = |plane: &[f64]| probes(&trajectory.grid).map(|place| plane[place]).collect();
        Ok(Self {
            shape: trajectory.grid.axes().iter().map(|axis| axis.len).collect(),
            fields: trajectory
                .planes
                .iter()
                .map(|plane| samples(plane))
                .zip(slack)
                .collect(),
        })
    }

    fn repeats(&self, other: &Self) -> bool {
        let mut fields = self.fields.iter().zip(&other.fields);
        self.shape == other.shape && !fields.any(|((a, p), (b, q))| rms_difference(a, b) > p + q)
    }
}

impl Split {
    pub fn of(sources: &[Source]) -> Result<Self> {
        let mut seen = Vec::new();
        for source in sources {
            for &index in source.evidence.fitted {
                seen.push(Print::of(source, index)?);
            }
        }
        let (fitted, mut repeated, mut silent) = (seen.len(), 0, 0);
        let mut tested = vec![Vec::new(); sources.len()];
        for (source, tested) in sources.iter().zip(&mut tested) {
            let unseen =
                (0..source.findings.len()).filter(|index| !source.evidence.fitted.contains(index));
            for index in unseen {
                if tested.len() == TRAJECTORIES {
                    break;
                }
                let print = Print::of(source, index)?;
                if seen.iter().any(|other| print.repeats(other)) {
                    repeated += 1;
                } else if source.findings[index].status == Status::Inconclusive {
                    silent += 1;
                } else {
                    seen.push(print);
                    tested.push(index);
                }
            }
        }
        let held_out = seen.len() - fitted;
        if held_out == 0 {
            // It cannot validate a generator, but it still shows what the flow does.
            tested[0].push(0);
        }

        let mut settings: Vec<Parameters> = Vec::new();
        for (source, _) in sources
            .iter()
            .zip(&tested)
            .filter(|(_, tested)| !tested.is_empty())
        {
            let setting = source.evidence.setting();
            if !setting.is_empty() && !settings.contains(&setting) {
                settings.push(setting);
            }
        }
        let was_fitted = |setting: &&Parameters| {
            let mut fits = sources
                .iter()
                .map(|source| &source.evidence)
                .filter(|e| !e.fitted.is_empty());
            fits.any(|evidence| evidence.setting() == **setting)
        };
        let unseen_settings = settings
            .iter()
            .filter(|setting| !was_fitted(setting))
            .count();
        let across = unseen_settings >= SETTINGS;

        let outcome = if held_out >= TRAJECTORIES {
            let values = Vec::from_iter(settings.iter().map(setting_text)).join("; ");
            let scope = match (settings.is_empty(), across) {
                (true, _) => String::new(),
                (false, true) => format!(", across {unseen_settings} unseen settings ({values})"),
                (false, false) => format!(", for {values} only"),
            };
            (
                Status::Pass,
                format!("{held_out} distinct trajectories that no fit saw{scope}"),
            )
        } else {
            let losses = [
                (repeated, "repeated"),
                (fitted, "used in the fit"),
                (silent, "uninformative"),
            ];
            let losses = losses.iter().filter(|(count, _)| *count > 0);
            let losses: String = losses
                .map(|(count, why)| format!(", {count} {why}"))
                .collect();
            let noun = if held_out == 1 {
                "trajectory"
            } else {
                "trajectories"
            };
            let reason = format!(
                "too few trajectories: {held_out} distinct {noun} held out{losses}; a claim needs {TRAJECTORIES}"
            );
            (Status::Inconclusive, reason)
        };
        let figures = object! {
            "trajectories": held_out,
            "required": TRAJECTORIES,
            "repeated": repeated,
            "fitted": fitted,
            "unseen_settings": unseen_settings,
            "across_parameters": across,
        };
        Ok(Self {
            tested,
            settings,
            check: Check::new(CheckKind::HeldOut, outcome, figures),
        })
    }
}
