use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgGroup;
use liegauge::Result;
use liegauge::export::{Bundle, Declaration, HeadWeights, Source, export};

use super::policy::{self, PolicyArgs};
use super::{Output, Page};

/// Write an ONNX bundle: the strict decoder alone, after a model, or after the rational head
#[derive(clap::Args)]
#[command(group = ArgGroup::new("source"), after_help = "\
Examples:
  liegauge export --tau 1e-4 -o decoder
  liegauge export --model net.onnx --policy policy.json -o bundle
  liegauge export --model net.onnx --coordinate-axis -1 \\
    --denominator-contract shared_denominator_by_construction_v1 -o bundle")]
pub struct Args {
    /// An ONNX model that has P and Q among its outputs
    #[arg(long, value_name = "FILE", group = "source")]
    model: Option<PathBuf>,
    /// The model's output that holds the numerators
    #[arg(long, value_name = "NAME", default_value = "P", requires = "model")]
    p: String,
    /// The model's output that holds the denominators
    #[arg(long, value_name = "NAME", default_value = "Q", requires = "model")]
    q: String,
    /// The built-in head's weights: {"numerators": [[w, ..., bias], ...], "denominator": [w, ..., bias]}
    #[arg(long, value_name = "FILE", group = "source")]
    head: Option<PathBuf>,
    /// The rank of the bare decoder's inputs [default: 1 for pairs, 2 for tuples]
    #[arg(long, value_name = "N", group = "source")]
    rank: Option<u8>,
    /// A boolean output of the model, or input of the bare decoder, that asserts Q is exactly zero
    #[arg(long, value_name = "NAME", conflicts_with = "head")]
    proven_zero: Option<String>,
    #[command(flatten)]
    policy: PolicyArgs,
    /// With a coordinate axis: shared_denominator_by_construction_v1, your word that every input
    /// gives a tuple one denominator
    #[arg(long, value_name = "NAME")]
    denominator_contract: Option<String>,
    /// The folder for model.onnx and metadata.json, written whole or not at all
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Print the metadata in place of the summary
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args {
        p,
        q,
        rank,
        proven_zero,
        denominator_contract,
        ..
    } = args;
    let source = match (args.model, args.head) {
        (Some(path), _) => Source::Model {
            onnx: Bundle::read_model(path)?,
            p,
            q,
            proven_zero,
        },
        (None, Some(path)) => Source::Head(HeadWeights::read(path)?),
        (None, None) => Source::Inputs { rank, proven_zero },
    };
    let declared = Declaration {
        coordinate_axis: args.policy.coordinate_axis(),
        denominator_contract,
    };
    let bundle = export(source, &declared, args.policy.policy()?)?;
    bundle.write_folder(&args.output)?;
    Output {
        json: args.json,
        output: None,
    }
    .emit(&bundle, |page| {
        describe(page, &bundle);
        page.line(format_args!("Wrote {}", args.output.display()));
    })?;
    Ok(ExitCode::SUCCESS)
}

pub fn describe(page: &mut Page, bundle: &Bundle) {
    policy::describe(page, bundle.policy());
    page.line(format_args!(
        "The decoder's outputs: {}",
        bundle.outputs().join(", ")
    ));
}
