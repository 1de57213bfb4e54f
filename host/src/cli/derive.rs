//! `liegauge derive`.

use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::derivatives::{Derivation, Scheme, default_names};
use liegauge::kernel::norm::{Accumulator, Norm};
use liegauge::objects::DerivativeParts;
use liegauge::{Result, isa};

use super::equation::SchemeArgs;
use super::field::FieldArgs;
use super::{Output, Page};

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
    let plan = Derivation::new(&field, &names, args.scheme.or(Scheme::default()))?;
    let outline = plan.outline();
    let samples = (field.values.data().len() / field.var_names.len()) as u64;
    let mut totals = vec![[Norm::Max, Norm::Rms].map(Accumulator::new); outline.derivatives.len()];
    let add = |totals: &mut [Accumulator; 2], values: &[f64]| {
        totals.iter_mut().for_each(|total| total.add(isa(), values));
    };
    if let Some(path) = args.output.lone_archive() {
        plan.write_npz(path, |index, values| add(&mut totals[index], values))?;
        args.output
            .summarise(|page| describe(page, outline, &totals, samples))?;
    } else {
        let batch = plan.to_batch()?;
        args.output.emit_arrays(&batch, |page| {
            for (totals, (_, array)) in totals.iter_mut().zip(&batch.derivatives) {
                add(totals, array.data());
            }
            describe(page, outline, &totals, samples);
        })?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(page: &mut Page, outline: &DerivativeParts, totals: &[[Accumulator; 2]], samples: u64) {
    page.facts([
        ("backend", outline.backend.name()),
        ("edges", &outline.boundary_assumptions),
    ]);
    let rows = outline.derivatives.iter().zip(totals);
    let rows = rows.map(|((name, _), [largest, rms])| {
        [
            name.clone(),
            format!("{:.3e}", largest.value()),
            format!("{:.3e}", rms.value()),
            (samples - rms.count()).to_string(),
        ]
    });
    page.table(&["derivative", "largest", "rms", "missing"], rows);
}
