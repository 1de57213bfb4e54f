//! The command line: it parses arguments, calls the library and prints.

mod apply;
mod closure;
mod compile;
mod completions;
mod decode;
mod demo;
mod derive;
mod discover;
mod equation;
mod export;
mod field;
mod generate;
mod generators;
mod import;
mod output;
mod page;
mod policy;
mod progress;
mod report;
mod residual;
mod span;
mod validate;
mod verify;

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use liegauge::{Error, ErrorKind, Result};

use output::Output;
use page::Page;

const AFTER_HELP: &str = "\
Exit status: 0 on success, 1 when verify rejects a claim, 2 on bad input or usage.
Each command's --help has an example.";

/// Find and verify the Lie symmetries of PDE data, and decode projective tuples strictly
#[derive(Parser)]
#[command(name = "liegauge", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; results do not depend on it [default: RAYON_NUM_THREADS, or one a core]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroU16>,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Discover(discover::Args),
    Verify(verify::Args),
    Generate(generate::Args),
    Import(import::Args),
    Validate(validate::Args),
    Derive(derive::Args),
    Residual(residual::Args),
    Apply(apply::Args),
    Span(span::Args),
    Closure(closure::Args),
    Compile(compile::Args),
    Decode(decode::Args),
    Policy(policy::Args),
    Export(export::Args),
    Completions(completions::Args),
}

fn start_threads(count: Option<NonZeroU16>) -> Result<()> {
    // This thread writes while the others compute, so it counts as one of them.
    let pool = rayon::ThreadPoolBuilder::new().use_current_thread();
    pool.num_threads(count.map_or(0, |count| count.get().into()))
        .build_global()
        .map_err(|error| {
            Error::scope(format_args!(
                "cannot start the threads: {error}; ask for fewer with --threads"
            ))
        })
}

fn run(cli: Cli) -> Result<ExitCode> {
    if !matches!(cli.command, Command::Compile(_) | Command::Completions(_)) {
        start_threads(cli.threads)?;
    }
    progress::show_on_terminal();
    match cli.command {
        Command::Apply(args) => apply::run(args),
        Command::Closure(args) => closure::run(args),
        Command::Compile(args) => compile::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Derive(args) => derive::run(args),
        Command::Residual(args) => residual::run(args),
        Command::Decode(args) => decode::run(args),
        Command::Discover(args) => discover::run(args),
        Command::Export(args) => export::run(args),
        Command::Policy(args) => policy::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Span(args) => span::run(args),
        Command::Import(args) => import::run(args),
        Command::Validate(args) => validate::run(args),
        Command::Verify(args) => verify::run(args),
    }
}

pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        if error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        let lines: Vec<_> = error.to_string().split('\n').map(page::plain).collect();
        // If standard error is closed too, the exit status is all that is left.
        let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
        ExitCode::from(2)
    })
}
