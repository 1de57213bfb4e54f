//! `liegauge derive`.

use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::derivatives::{Scheme, default_names, derive};
use liegauge::kernel::norm::{Accumulator, Norm};
use liegauge::{Result, isa};

use super::Output;
use super::equation::SchemeArgs;
use super::field::FieldArgs;

/// Differentiate a field
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  liegauge derive burgers.mat --periodic x --wrt u_t,u_xx -o derivatives.json"
)]
pub struct Args {
    /// The data, in any supported format
    file: PathBuf,
    /// The derivatives, such as u_t,u_xxy,v_tt [default: u_t,u_x,u_xx, and likewise for every
    /// field and space axis]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    wrt: Vec<String>,
    #[command(flatten)]
    scheme: SchemeArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    field: FieldArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let field = args.field.read(&args.file)?;
    let names = if args.wrt.is_empty() {
        default_names(&field)?
    } else {
        args.wrt
    };
    let batch = derive(&field, &names, args.scheme.or(Scheme::default()))?;
    args.output.emit_arrays(&batch, |page| {
        page.facts([
            ("backend", batch.backend.name()),
            ("edges", &batch.boundary_assumptions),
        ]);
        let samples = (field.values.data().len() / field.var_names.len()) as u64;
        let rows = batch.derivatives.iter().map(|(name, array)| {
            let [largest, rms] = [Norm::Max, Norm::Rms].map(|norm| {
                let mut total = Accumulator::new(norm);
                total.add(isa(), array.data());
                total
            });
            let missing = (samples - rms.count()).to_string();
            [
                name.clone(),
                format!("{:.3e}", largest.value()),
                format!("{:.3e}", rms.value()),
                missing,
            ]
        });
        page.table(&["derivative", "largest", "rms", "missing"], rows);
    })?;
    Ok(ExitCode::SUCCESS)
}
