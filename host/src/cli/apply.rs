use std::path::PathBuf;
use std::process::ExitCode;

use clap::ArgGroup;
use liegauge::error::At;
use liegauge::objects::{Canonical, InvariantMapSpec};
use liegauge::transform::{Augmentation, InvariantApplier};
use liegauge::{Error, Result};

use super::field::FieldArgs;
use super::{Output, generators, validate};

const EXAMPLES: &str = "\
Examples:
  liegauge apply data.json --generator \"t*dx + du\" --epsilon 0.2 -o boosted.json
  liegauge apply data.json --generator family.json --augment 10 -o training.npz";

/// Transform a field by a flow, or make an augmented training set
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = ArgGroup::new("what").required(true).args(["map", "generator"]))]
pub struct Args {
    /// The field, in any supported format
    file: PathBuf,
    /// An InvariantMapSpec
    #[arg(long, value_name = "SPEC", conflicts_with_all = ["epsilon", "augment"])]
    map: Option<PathBuf>,
    /// A family's file, or text such as "t*dx + du"
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    generator: Vec<String>,
    /// How far to flow; with --augment, the largest weight of a generator [default there: 0.1]
    #[arg(long, value_name = "E", allow_hyphen_values = true, required_unless_present_any = ["map", "augment"])]
    epsilon: Option<f64>,
    /// Add N copies of each trajectory, each moved by a random element of the generators' group
    #[arg(long, value_name = "N")]
    augment: Option<usize>,
    /// The seed of those elements [default: 0]
    #[arg(long, requires = "augment")]
    seed: Option<u64>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    field: FieldArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let field = args.field.read(&args.file)?;
    let generators = generators::read(&args.generator, &field, &Default::default())?;
    let default = Augmentation::default();
    let epsilon = args.epsilon.unwrap_or(default.strength);
    let result = match (&args.map, args.augment, generators.as_slice()) {
        (Some(path), ..) => {
            let applier = InvariantApplier::new(InvariantMapSpec::read(path)?);
            applier
                .and_then(|applier| applier.apply(&field))
                .at(path.display())?
        }
        (None, Some(copies), _) => {
            let seed = args.seed.unwrap_or(default.seed);
            Augmentation {
                copies,
                strength: epsilon,
                seed,
            }
            .apply(&field, &generators)?
        }
        (None, None, [generator]) => {
            InvariantApplier::from_generator(generator, epsilon)?.apply(&field)?
        }
        (None, None, several) => {
            return Err(Error::shape(format_args!(
                "--generator: found {} generators; give one, or --augment N to draw from them all",
                several.len()
            )));
        }
    };
    args.output
        .emit_arrays(&result, |page| validate::describe_field(page, &result))?;
    Ok(ExitCode::SUCCESS)
}
