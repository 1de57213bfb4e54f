use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser};
use liegauge::Result;
use liegauge::generate::{MODELS, Recipe};

use super::Output;
use super::equation::parameter;
use super::validate::describe_field;

/// Make seeded solutions of a well-known equation
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  liegauge generate burgers --param nu=0.2 --noise 0.01 -o burgers.json"
)]
pub struct Args {
    /// The equation
    #[arg(value_parser = names(), ignore_case = true)]
    name: String,
    /// Number of trajectories
    #[arg(long, value_name = "N", default_value_t = Recipe::DEFAULT_BATCH)]
    batch: usize,
    /// Number of times [default: suits the equation]
    #[arg(long, value_name = "N")]
    times: Option<usize>,
    /// Number of points on each space axis [default: suits the equation]
    #[arg(long, value_name = "N")]
    points: Option<usize>,
    /// The last time [default: suits the equation]
    #[arg(long, value_name = "T")]
    duration: Option<f64>,
    /// Chooses the initial data, the noise and the gaps
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A parameter's value
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parameter)]
    param: Vec<(String, f64)>,
    /// Gaussian noise, as a share of each field's standard deviation: 0.01 is 1%
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    noise: f64,
    /// Give a domain that is not periodic: half of each period
    #[arg(long)]
    bounded: bool,
    /// Mask this share of each trajectory, as one box in space and time
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    missing: f64,
    #[command(flatten)]
    output: Output,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(MODELS.iter().map(|model| {
        let defaults = model
            .parameters
            .iter()
            .map(|(name, value, _)| format!(", {name} = {value}"));
        PossibleValue::new(model.name)
            .help(model.equation.to_owned() + &defaults.collect::<String>())
    }))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut recipe = Recipe::new(&args.name.to_lowercase())?;
    recipe.batch = args.batch;
    recipe.times = args.times.unwrap_or(recipe.times);
    recipe.points = args.points.unwrap_or(recipe.points);
    recipe.duration = args.duration.unwrap_or(recipe.duration);
    recipe.seed = args.seed;
    recipe.parameters.extend(args.param);
    recipe.noise = args.noise;
    recipe.bounded = args.bounded;
    recipe.missing = args.missing;
    let field = recipe.generate()?;
    args.output
        .emit_arrays(&field, |page| describe_field(page, &field))?;
    Ok(ExitCode::SUCCESS)
}
