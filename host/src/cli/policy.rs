use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgGroup, Subcommand};
use liegauge::Result;
use liegauge::decode::{
    Calibration, Goal, Policy, StrictDecodePolicy, calibrate, describe_axis, read_policy,
};
use liegauge::json::{self, ToJson};

use super::{Output, Page};

/// Make, hash and calibrate the policies of strict decoding
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liegauge policy new --tau 1e-4 -o policy.json")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a policy
    #[command(
        after_help = "Example:\n  liegauge policy new --tau 1e-4 --tau-gap 1e-2 -o policy.json"
    )]
    New {
        /// Reject tuples that score less
        #[arg(
            long,
            value_name = "T",
            default_value = "1e-6",
            allow_hyphen_values = true
        )]
        tau: f64,
        #[command(flatten)]
        fields: Fields,
        #[command(flatten)]
        output: Output,
    },
    /// Check a policy and print its SHA-256
    #[command(after_help = "Example:\n  liegauge policy hash policy.json")]
    Hash {
        /// A policy
        file: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    Calibrate(CalibrateArgs),
}

/// Choose tau from sample tuples; -o writes the policy, and --json prints the findings too
#[derive(clap::Args)]
#[command(group = ArgGroup::new("goal").required(true))]
#[command(
    after_help = "Example:\n  liegauge policy calibrate samples.csv --rate 0.01 -o policy.json"
)]
struct CalibrateArgs {
    /// Tuples, in any form that decode reads
    file: PathBuf,
    /// Reject at most this share of the tuples that have a core, such as 0.01
    #[arg(long, group = "goal", value_name = "SHARE", alias = "rejection-rate")]
    rate: Option<f64>,
    /// Follow this column or array, which is true for each tuple to reject
    #[arg(long, group = "goal", value_name = "NAME")]
    labels: Option<String>,
    /// Follow a canonical_denominator_v0.6 threshold, which rejects |Q| < T
    #[arg(long, group = "goal", value_name = "T")]
    legacy_threshold: Option<f64>,
    #[command(flatten)]
    fields: Fields,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct Fields {
    /// Flag accepted tuples that score less, for monitoring
    #[arg(long, value_name = "T")]
    tau_gap: Option<f64>,
    /// The axis of P along which numerators share a denominator; -1 is the last
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    coordinate_axis: Option<i8>,
}

/// The policy of a command that decodes.
#[derive(clap::Args)]
pub struct PolicyArgs {
    /// A policy file, as `liegauge policy` writes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tau", "tau_gap"])]
    policy: Option<PathBuf>,
    /// Reject tuples that score less
    #[arg(
        long,
        value_name = "T",
        default_value = "1e-6",
        allow_hyphen_values = true
    )]
    tau: f64,
    #[command(flatten)]
    fields: Fields,
}

impl PolicyArgs {
    pub fn policy(&self) -> Result<Policy> {
        Ok(match &self.policy {
            Some(path) => Policy::Exact(read_policy(path)?),
            None => Policy::Thresholds(StrictDecodePolicy::new(
                self.tau,
                self.fields.tau_gap,
                None,
            )?),
        })
    }

    pub fn coordinate_axis(&self) -> Option<i8> {
        self.fields.coordinate_axis
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.action {
        Action::New {
            tau,
            fields,
            output,
        } => {
            let policy = StrictDecodePolicy::new(tau, fields.tau_gap, fields.coordinate_axis)?;
            output.emit(&policy, |page| match output.output {
                Some(_) => describe(page, &policy),
                None => ToJson::to_json(&policy)
                    .lines()
                    .for_each(|line| page.line(line)),
            })
        }
        Action::Hash { file, output } => {
            let hash = read_policy(file)?.hash().to_string();
            output.emit(&json::object! {"policy_hash": hash}, |page| {
                page.line(&hash)
            })
        }
        Action::Calibrate(args) => {
            let goal = (args.rate.map(Goal::Rate))
                .or(args.labels.map(Goal::Labels))
                .or(args.legacy_threshold.map(Goal::LegacyThreshold))
                .expect("the argument group requires a goal");
            let found = calibrate(
                &args.file,
                &goal,
                args.fields.tau_gap,
                args.fields.coordinate_axis,
            )?;
            let summary = |page: &mut Page| describe_calibration(page, &found, &goal);
            if args.output.json {
                args.output
                    .emit_with(&found, |path| found.policy.write(path), summary)
            } else {
                args.output.emit(&found.policy, summary)
            }
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

pub fn describe(page: &mut Page, policy: &StrictDecodePolicy) {
    page.facts([
        ("tau", format!("{:?}", policy.tau())),
        (
            "tau_gap",
            policy
                .tau_gap()
                .map_or("none".into(), |gap| format!("{gap:?}")),
        ),
        ("decodes", describe_axis(policy.coordinate_axis())),
        ("hash", policy.hash().to_string()),
    ]);
}

fn describe_calibration(page: &mut Page, found: &Calibration, goal: &Goal) {
    describe(page, &found.policy);
    let Calibration {
        tuples,
        below_threshold,
        without_core,
        ..
    } = found;
    page.line(format_args!(
        "Of {tuples} tuples, {below_threshold} are below tau and {without_core} have no core."
    ));
    match (
        goal,
        found
            .changes
            .map(|changes| (changes.newly_accepted, changes.newly_rejected)),
    ) {
        (_, None) => {}
        (Goal::Labels(_), Some((accepted, rejected))) => {
            page.line(format_args!(
                "Against the labels: {accepted} wrongly accepted, {rejected} wrongly rejected."
            ));
        }
        (_, Some((accepted, rejected))) => {
            let changed = accepted + rejected;
            page.line(format_args!("Decisions that change: {changed} ({accepted} newly accepted, {rejected} newly rejected)."));
        }
    }
}
