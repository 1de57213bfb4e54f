use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::Result;
use liegauge::claims::{Controls, Verdict};
use liegauge::derivatives::Scheme;
use liegauge::discover::DEFAULT_DEGREE;
use liegauge::error::At;
use liegauge::verify::{EPSILONS, Verification};

use super::equation::{EquationArgs, SchemeArgs};
use super::field::FieldArgs;
use super::report::ReportArgs;
use super::{Output, Page, generators};

const EXAMPLE: &str = "\
Example:
  liegauge verify burgers.json --pde \"u_t + u*u_x = nu*u_xx\" --generator \"t*dx + du; x*dx\"

The exit status is 1 if a generator is rejected.";

/// Test whether generators are symmetries of an equation and its data
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Fields in any supported format; their trajectories are pooled
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    equation: EquationArgs,
    /// A family's file, or text such as "t*dx + du", with ';' between generators
    #[arg(long, value_name = "G", required = true, allow_hyphen_values = true)]
    generator: Vec<String>,
    #[command(flatten)]
    sweep: SweepArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    field: FieldArgs,
}

/// The settings that verify and discover share.
#[derive(clap::Args)]
pub struct SweepArgs {
    #[command(flatten)]
    scheme: SchemeArgs,
    /// The steps of the reports' sweep, at least five [default: seven from 1e-4 to 0.1]
    #[arg(long, value_name = "E,E,...", value_delimiter = ',')]
    epsilons: Option<Vec<f64>>,
    /// The noise that the noise check adds, as a share of each field's deviation
    #[arg(long, value_name = "SHARE", default_value_t = Controls::default().noise)]
    noise: f64,
    /// The seed of that noise and of the random generators
    #[arg(long, default_value_t = Controls::default().seed)]
    seed: u64,
}

impl SweepArgs {
    pub fn scheme(&self) -> Scheme {
        self.scheme.or(Scheme::WEAK)
    }

    pub fn epsilons(&self) -> &[f64] {
        self.epsilons.as_deref().unwrap_or(&EPSILONS)
    }

    pub fn controls(&self, degree: usize) -> Controls {
        Controls {
            seed: self.seed,
            noise: self.noise,
            degree,
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut files = Vec::new();
    for path in &args.files {
        let field = args.field.read(path)?;
        let equation = args.equation.on(&field).at(path.display())?;
        let generators = generators::read(&args.generator, &field, equation.parameters())?;
        files.push((field, equation, generators));
    }
    let evidence: Vec<_> = (files.iter())
        .map(|(field, equation, generators)| liegauge::claims::Evidence {
            field,
            equation,
            generators,
            fitted: &[],
        })
        .collect();
    let (sweep, controls) = (&args.sweep, args.sweep.controls(DEFAULT_DEGREE));
    let verification = Verification::new(&evidence, sweep.scheme(), sweep.epsilons(), &controls)?;
    args.report.write("Verification", &args.files, |report| {
        report.verification(&verification, evidence[0].equation, evidence[0].field)
    })?;
    args.output.emit(
        &liegauge::json::Value::Object(verification.to_dict()),
        |page| describe(page, &verification),
    )?;
    let rejects = verification
        .claims
        .iter()
        .any(|claim| claim.verdict == Verdict::Rejected);
    Ok(ExitCode::from(u8::from(rejects)))
}

/// A row a generator, then each reason once, with the numbers of the rows that it is for.
pub fn describe(page: &mut Page, verification: &Verification) {
    let Verification { reports, claims } = verification;
    let rows = reports
        .iter()
        .zip(claims)
        .enumerate()
        .map(|(index, (report, claim))| {
            // The contract calls a curve with a gap failed, which would read as evidence.
            let compared =
                Vec::from_iter(report.error_curve.iter().filter(|error| !error.is_nan()));
            let class = match report.error_curve.len() {
                all if all == compared.len() => report.classification.to_string(),
                all => format!("{} of {all} steps", compared.len()),
            };
            let error = (compared.into_iter().max_by(|a, b| a.total_cmp(b)))
                .map_or("nothing to compare".into(), |error| format!("{error:.1e}"));
            [
                format!("X{}", index + 1),
                claim.generator.formula(),
                error,
                class,
                claim.verdict.to_string(),
            ]
        });
    page.table(
        &["", "generator", "largest error", "class", "verdict"],
        rows,
    );
    let mut reasons: Vec<(Vec<String>, String)> = Vec::new();
    for (index, claim) in claims.iter().enumerate() {
        let hint = claim
            .nearest
            .as_ref()
            .map(|nearest| format!(" The nearest symmetry is {}", nearest.formula()));
        let (row, reason) = (
            format!("X{}", index + 1),
            format!("{}.{}", claim.reason, hint.unwrap_or_default()),
        );
        match reasons.iter_mut().find(|(_, known)| *known == reason) {
            Some((rows, _)) => rows.push(row),
            None => reasons.push((vec![row], reason)),
        }
    }
    page.line("");
    for (rows, reason) in reasons {
        let rows = if rows.len() == claims.len() && rows.len() > 2 {
            format!("X1 to X{}", rows.len())
        } else {
            rows.join(", ")
        };
        page.line(format_args!("{rows}: {reason}"));
    }
    if reports
        .iter()
        .any(|report| report.error_curve.iter().any(|error| error.is_nan()))
    {
        page.line("A count of steps stands for the class where the other steps leave nothing to compare; --epsilons sets smaller ones.");
    }
}
