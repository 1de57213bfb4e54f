use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::Result;
use liegauge::json::Value;

use super::Output;
use super::field::FieldArgs;
use super::validate::describe_field;

const EXAMPLES: &str = "\
Examples:
  liegauge import burgers.mat --periodic x -o burgers.json
  liegauge import u.npy --dims time,x --range time=0:1 --range x=-1:1";

/// Read any supported file as a canonical field
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// JSON, NPY, NPZ, MAT, HDF5, NetCDF-4 or CSV
    file: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    field: FieldArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let field = args.field.read(&args.file)?;
    args.output.emit_arrays(&field, |page| {
        describe_field(page, &field);
        for entry in &field.preprocess_log {
            let operation = entry
                .get("operation")
                .and_then(Value::as_str)
                .unwrap_or("step");
            let details = entry
                .get("parameters")
                .map(Value::to_string)
                .unwrap_or_default();
            page.line(format_args!("{operation} {details}"));
        }
    })?;
    Ok(ExitCode::SUCCESS)
}
