//! `liegauge residual`.

use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::Result;
use liegauge::derivatives::Scheme;
use liegauge::json::as_number;
use liegauge::residual::{EquationResidual, ResidualEvaluator};

use super::Output;
use super::equation::{EquationArgs, SchemeArgs};
use super::field::FieldArgs;

/// Measure how far data are from solving an equation
#[derive(clap::Args)]
#[command(
    after_help = "Without --pde, the equation comes from the data's metadata.\n\n\
Example:\n  liegauge residual burgers.mat --pde \"u_t + u*u_x = nu*u_xx\" --param nu=0.1 --backend weak"
)]
pub struct Args {
    /// The data, in any supported format
    file: PathBuf,
    #[command(flatten)]
    equation: EquationArgs,
    #[command(flatten)]
    scheme: SchemeArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    field: FieldArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let field = args.field.read(&args.file)?;
    let evaluator =
        EquationResidual::new(args.equation.on(&field)?, args.scheme.or(Scheme::default()));
    let batch = evaluator.evaluate(&field, None)?;
    args.output.emit_arrays(&batch, |page| {
        let figure = |key: &str| as_number(&batch.diagnostics[key]).unwrap_or(f64::NAN);
        let backend = batch.diagnostics["backend"].as_str().unwrap_or_default();
        let entries = if backend == "weak" {
            "windows"
        } else {
            "points"
        };
        page.facts([
            ("equation", evaluator.equation().to_string()),
            ("type", batch.definition_type.to_string()),
            ("backend", backend.into()),
            (
                "valid",
                format!("{:.1}% of the {entries}", 100.0 * figure("valid_share")),
            ),
            ("largest", format!("{:.3e}", figure("max_abs_residual"))),
            ("rms", format!("{:.3e}", figure("rms_residual"))),
            (
                "relative",
                format!(
                    "{:.3e} of the size of the terms",
                    figure("relative_residual")
                ),
            ),
        ]);
    })?;
    Ok(ExitCode::SUCCESS)
}
