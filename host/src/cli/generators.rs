//! The argument that names generators.

use std::path::Path;

use liegauge::Result;
use liegauge::algebra::Generator;
use liegauge::equation::Parameters;
use liegauge::error::At;
use liegauge::json::Map;
use liegauge::objects::{Canonical, FieldBatch, GeneratorFamily};

/// Reads each of `arguments` as a family's file if it names one, and as text otherwise.
/// Text may use `parameters`, and the parameter tags of `field`.
pub fn read(
    arguments: &[String],
    field: &FieldBatch,
    parameters: &Parameters,
) -> Result<Vec<Generator>> {
    let variables = field.variables()?;
    let tags = field
        .parameters()
        .map(|(name, value)| (name.to_owned(), value));
    let parameters: Parameters = tags.chain(parameters.clone()).collect();
    let mut generators = Vec::new();
    for argument in arguments {
        if let Some(path) = as_file(argument) {
            for generator in Generator::from_family(&GeneratorFamily::read(path)?).at(argument)? {
                generators.push(generator.over(&variables).at(argument)?);
            }
        } else {
            generators.extend(Generator::parse_list(argument, &variables, &parameters)?);
        }
    }
    Ok(generators)
}

/// Reads `argument` in the same way, where there are no data.
pub fn family(argument: &str) -> Result<GeneratorFamily> {
    match as_file(argument) {
        Some(path) => GeneratorFamily::read(path),
        None => Generator::to_family(&Generator::parse_list_alone(argument)?, 0, Map::new()),
    }
}

fn as_file(argument: &str) -> Option<&Path> {
    let path = Path::new(argument);
    let is_json = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
    (is_json || (path.exists() && !path.is_dir())).then_some(path)
}
