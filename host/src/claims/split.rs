//! Which trajectories are held out, and really differ.

use super::claim::{Check, CheckKind, Status};
use super::copies::Print;
use super::{Source, setting_text};
use crate::Result;
use crate::equation::Parameters;
use crate::json::object;

/// The contract's least numbers of unseen initial conditions and parameter settings.
const TRAJECTORIES: usize = 3;
const SETTINGS: usize = 2;

/// The trajectories that the sweeps run on.
pub(super) struct Split {
    /// For each source, up to three of its own.
    pub tested: Vec<Vec<usize>>,
    /// The parameters of the sources that have any tested.
    pub settings: Vec<Parameters>,
    pub check: Check,
}

impl Split {
    pub fn of(sources: &[Source]) -> Result<Self> {
        let mut seen = Vec::new();
        for source in sources {
            for &index in source.evidence.fitted {
                let trajectory = source.evidence.field.trajectory(index)?;
                seen.push(Print::of(&trajectory, &source.findings[index]));
            }
        }
        let (fitted, mut repeated, mut silent) = (seen.len(), 0, Vec::new());
        let mut tested = vec![Vec::new(); sources.len()];
        for (source, tested) in sources.iter().zip(&mut tested) {
            let unseen =
                (0..source.findings.len()).filter(|index| !source.evidence.fitted.contains(index));
            for index in unseen {
                if tested.len() == TRAJECTORIES {
                    break;
                }
                let (trajectory, finding) = (
                    source.evidence.field.trajectory(index)?,
                    &source.findings[index],
                );
                if seen.iter().any(|print| print.matches(&trajectory, finding)) {
                    repeated += 1;
                } else if finding.status == Status::Inconclusive {
                    silent.push(&finding.cause);
                } else {
                    seen.push(Print::of(&trajectory, finding));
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
            let cause = silent.first().map_or("", |cause| cause.as_str());
            let uninformative = format!("uninformative ({cause})");
            let losses = [
                (repeated, "repeated"),
                (fitted, "used in the fit"),
                (silent.len(), uninformative.as_str()),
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
