use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::Result;
use liegauge::discover::{DEFAULT_DEGREE, Dataset, Discovery, Inference};
use liegauge::error::At;
use liegauge::surrogate::{FittedTerm, Split};

use super::equation::EquationArgs;
use super::field::FieldArgs;
use super::report::ReportArgs;
use super::verify::{self, SweepArgs};
use super::{Output, Page};

const EXAMPLES: &str = "\
Examples:
  liegauge discover --pde \"u_t + 6*u*u_x + u_xxx = 0\"
  liegauge discover burgers.mat
  liegauge discover burgers.mat --pde \"u_t + u*u_x = 0.1*u_xx\" -o found.json";

/// Find all polynomial point symmetries of an equation, of data, or of both
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Fields in any supported format; their trajectories are pooled. Without --pde, an equation
    /// is fitted to some of them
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
    if args.equation.pde.is_none() && !args.files.is_empty() {
        return infer(&args);
    }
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

fn infer(args: &Args) -> Result<ExitCode> {
    if !args.equation.parameters().is_empty() {
        return Err(liegauge::Error::schema(
            "--param: a fitted equation has no parameters; give one with --pde, or leave this out",
        ));
    }
    let fields = args
        .files
        .iter()
        .map(|path| args.field.read(path))
        .collect::<Result<Vec<_>>>()?;
    let sweep = &args.sweep;
    let inference = Inference::new(
        &fields,
        sweep.scheme(),
        sweep.epsilons(),
        &sweep.controls(args.degree),
    )?;
    args.report.write("Discovery", &args.files, |report| {
        report.inference(&inference, &fields[0])
    })?;
    args.output.emit(&inference.to_dict(), |page| {
        match &inference.surrogate.outcome {
            Err(why) => page.line(format_args!("Nothing is claimed: {why}.")),
            Ok(fitted) => {
                let total: usize = fields.iter().map(|field| field.batch_len()).sum();
                let seen = match &inference.surrogate.split {
                    Split::Trajectories(lists) => {
                        format!("{} of {total} trajectories", lists.concat().len())
                    }
                    Split::Samples { axis, at } => {
                        format!("the first {at} points in {}", fields[0].axis_names()[*axis])
                    }
                };
                page.line(format_args!(
                    "Fitted to {seen} with a misfit of {:.1e}, and verified on the rest:",
                    fitted.misfit
                ));
                page.line("");
                page.table(
                    &FittedTerm::HEADER,
                    fitted.terms.iter().map(FittedTerm::cells),
                );
                page.line("");
            }
        }
        if let Some(discovery) = &inference.discovery {
            describe(page, discovery);
        }
    })?;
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
        verify::describe(page, verification);
    }
    for index in &discovery.parameter_dependent {
        page.line(format_args!("X{} follows the parameters: it is shown for the first file, and each file tests its own.", index + 1));
    }
}
