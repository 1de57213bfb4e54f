use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use liegauge::Result;

use super::{Cli, output};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  liegauge completions bash > ~/.local/share/bash-completion/completions/liegauge"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "liegauge", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
