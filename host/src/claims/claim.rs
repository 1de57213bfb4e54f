//! What a claim says.

use crate::algebra::Generator;
use crate::equation::Parameters;
use crate::json::{Map, Value, json, number, numbers, object};
use crate::objects::keywords;

keywords! {
    /// What the evidence says of a generator.
    Verdict {
        /// All six checks pass.
        Valid = "valid",
        /// The evidence is against it.
        Rejected = "rejected",
        /// The data cannot tell.
        Inconclusive = "inconclusive",
    }
}

keywords! {
    /// The six checks, in the order of a claim.
    CheckKind {
        /// The data solve the equation.
        Solution = "solution",
        /// The generator meets the infinitesimal criterion.
        Defect = "defect",
        /// Its flow moves the data, and leaves the residual small.
        Sweep = "sweep",
        /// Enough distinct trajectories took no part in any fit.
        HeldOut = "held_out",
        /// The sweep stands with noise added.
        Noise = "noise",
        /// Random generators do clearly worse.
        Nuisance = "nuisance",
    }
}

keywords! {
    /// How a check came out.
    Status {
        /// It holds.
        Pass = "pass",
        /// It does not hold.
        Fail = "fail",
        /// The data cannot tell.
        Inconclusive = "inconclusive",
    }
}

/// One check of one generator.
#[derive(Debug, Clone, PartialEq)]
pub struct Check {
    /// Which one.
    pub kind: CheckKind,
    /// How it came out.
    pub status: Status,
    /// Why, in plain words.
    pub reason: String,
    /// What was measured, and the thresholds.
    pub figures: Map,
}

/// The errors of the random generators: a straight band on log-log axes.
#[derive(Debug, Clone, PartialEq)]
pub struct Band {
    /// The first and last steps of the sweep.
    pub epsilons: [f64; 2],
    /// The smallest error at each.
    pub low: [f64; 2],
    /// The median error at each.
    pub median: [f64; 2],
    /// The largest error at each.
    pub high: [f64; 2],
}

/// The verdict on one generator, with all that it rests on.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    /// The generator, as it was given.
    pub generator: Generator,
    /// What the evidence says.
    pub verdict: Verdict,
    /// Why, in plain words.
    pub reason: String,
    /// One for each [`CheckKind`], in order.
    pub checks: [Check; 6],
    /// The change in the residual against the equation's terms, at each of
    /// [`EPSILONS`](crate::verify::EPSILONS) in scaled variables. NaN where nothing was compared.
    pub curve: Vec<f64>,
    /// The same for random generators.
    pub nuisance: Band,
    /// The settings of the equation's parameters that were tested.
    pub settings: Vec<Parameters>,
    /// For a rejected generator, the nearest symmetry, if there is one near.
    pub nearest: Option<Generator>,
    /// What it takes to reproduce the claim.
    pub controls: Map,
}

impl Check {
    pub(super) fn new(kind: CheckKind, (status, reason): (Status, String), figures: Map) -> Self {
        Self {
            kind,
            status,
            reason,
            figures,
        }
    }

    /// The dictionary form.
    pub fn to_dict(&self) -> Value {
        json!({
            "name": self.kind,
            "status": self.status,
            "passed": self.status == Status::Pass,
            "reason": self.reason,
            "figures": self.figures,
        })
    }
}

impl Band {
    pub(super) fn to_dict(&self) -> Map {
        object! {
            "epsilon_values": numbers(&self.epsilons),
            "low": numbers(&self.low),
            "median": numbers(&self.median),
            "high": numbers(&self.high),
        }
    }
}

impl Claim {
    /// One of the checks.
    pub fn check(&self, kind: CheckKind) -> &Check {
        &self.checks[kind as usize]
    }

    /// The dictionary form, as `--json` prints it.
    pub fn to_dict(&self) -> Value {
        let setting = |setting: &Parameters| {
            Value::Object(
                setting
                    .iter()
                    .map(|(name, &value)| (name.clone(), number(value)))
                    .collect(),
            )
        };
        json!({
            "generator": self.generator.to_string(),
            "verdict": self.verdict,
            "reason": self.reason,
            "checks": Value::from_iter(self.checks.iter().map(Check::to_dict)),
            "settings": Value::from_iter(self.settings.iter().map(setting)),
            "nearest": self.nearest.as_ref().map(Generator::to_string),
            "controls": self.controls,
        })
    }
}
