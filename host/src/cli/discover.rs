use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::Result;
use liegauge::discover::{DEFAULT_DEGREE, Dataset, Discovery};
use liegauge::error::At;

use super::equation::EquationArgs;
use super::field::FieldArgs;
use super::report::ReportArgs;
use super::verify::{self, SweepArgs};
use super::{Output, Page};

const EXAMPLES: &str = "\
Examples:
  liegauge discover --pde \"u_t + 6*u*u_x + u_xxx = 0\"
  liegauge discover burgers.mat --pde \"u_t + u*u_x = 0.1*u_xx\" -o found.json";

/// Find all polynomial point symmetries of an equation, of data, or of both
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Fields in any supported format; their trajectories are pooled
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    equation: EquationArgs,
    /// The highest degree of a generator's components
    #[arg(long, default_value_t = DEFAULT_DEGREE)]
    degree: usize,
    #[command(flatten)]
    sweep: SweepArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    field: FieldArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut files = Vec::new();
    for path in &args.files {
        let field = args.field.read(path)?;
        files.push((args.equation.on(&field).at(path.display())?, field));
    }
    let discovery = if files.is_empty() {
        Discovery::of_equation(&args.equation.alone()?, args.degree)?
    } else {
        let datasets = Vec::from_iter(files.iter().map(|(equation, field)| Dataset {
            field,
            equation,
            fitted: &[],
        }));
        Discovery::on_data(
            &datasets,
            args.sweep.scheme(),
            args.sweep.epsilons(),
            &args.sweep.controls(args.degree),
        )?
    };
    let first = files.first().map(|(_, field)| field);
    args.report.write("Discovery", &args.files, |report| {
        report.discovery(&discovery, first)
    })?;
    args.output
        .emit(&discovery.to_dict(), |page| describe(page, &discovery))?;
    Ok(ExitCode::SUCCESS)
}

pub fn describe(page: &mut Page, discovery: &Discovery) {
    let Discovery {
        equation,
        algebra,
        verification,
        ..
    } = discovery;
    let count = match algebra.generators.len() {
        0 => "no symmetry".into(),
        1 => "1 symmetry".into(),
        count => format!("{count} symmetries"),
    };
    page.line(format_args!(
        "{equation} has {count} up to degree {}",
        algebra.degree
    ));
    if algebra.generators.is_empty() {
        return;
    }
    page.line("");
    if verification.claims.is_empty() {
        page.facts(
            algebra
                .generators
                .iter()
                .zip(1..)
                .map(|(generator, k)| (format!("X{k}"), generator.formula())),
        );
    } else {
        verify::describe(page, verification, |claim| claim.generator.formula());
    }
    for index in &discovery.parameter_dependent {
        page.line(format_args!("X{} follows the parameters: it is shown for the first file, and each file tests its own.", index + 1));
    }
}
