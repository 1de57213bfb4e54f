//! `liegauge compile`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::firmware::{self, Language};
use liegauge::{Result, output};

use super::equation::EquationArgs;

/// Compile an equation to constant data for firmware
#[derive(clap::Args)]
#[command(
    mut_arg("pde", |pde| pde.required(true)),
    after_help = "Example:\n  liegauge compile --pde \"u_t = nu*u_xx\" --param nu=0.1 --lang c --name heat -o heat.h"
)]
pub struct Args {
    #[command(flatten)]
    equation: EquationArgs,
    /// rust, c or js
    #[arg(long, value_name = "LANGUAGE", default_value = "rust")]
    lang: Language,
    /// The name of the constant
    #[arg(long, default_value = "EQUATION")]
    name: String,
    /// Write the source to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let source = firmware::source(&args.equation.alone()?, args.lang, &args.name)?;
    let write = |out: &mut dyn Write| out.write_all(source.as_bytes());
    match args.output.filter(|path| path.as_os_str() != "-") {
        Some(path) => output::write(&path, |out| Ok(write(out)?))?,
        None => super::output::print(write)?,
    }
    Ok(ExitCode::SUCCESS)
}
