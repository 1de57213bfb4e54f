//! The `liegauge-conformance` command.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, ValueEnum};
use liegauge_conformance::fuzz::Fuzzer;
use liegauge_conformance::process::Program;
use liegauge_conformance::run::{Tally, Verdict, run};
use liegauge_conformance::{Backend, Grade, OPERATIONS, Operation, protocol, report, vectors};

/// Grade an implementation of PDELie's contracts and the projective gauge
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Grade a program on the stored vectors
    #[command(after_help = "\
Exit status: 0 conforms, 1 does not, 2 could not run, 3 conforms on the cases it supports.

Example:
  liegauge-conformance run --op stencil,decode -- python3 port.py")]
    Run(Run),
    /// Compare a program with the kernel on random input, and shrink the first mismatch
    #[command(after_help = "\
Examples:
  liegauge-conformance fuzz --seed 7 --grade bit-exact -- ./port
  liegauge-conformance fuzz --reference --cases 10000000")]
    Fuzz(Fuzz),
    /// Answer requests on standard input with liegauge itself
    #[command(after_help = "Example:\n  liegauge-conformance run -- liegauge-conformance serve")]
    Serve {
        /// Run the kernel without vector instructions
        #[arg(long)]
        scalar: bool,
        /// Answer with the reference implementation, which has only the kernel's operations
        #[arg(long, conflicts_with = "scalar")]
        reference: bool,
    },
    /// Write the vector files to a folder
    #[command(after_help = "Example:\n  liegauge-conformance vectors vectors/v1")]
    Vectors {
        /// Where to write them
        folder: PathBuf,
        /// Make them afresh, from the kernel and the reference
        #[arg(long)]
        regenerate: bool,
    },
}

#[derive(Args)]
struct Subject {
    /// Only these operations
    #[arg(long, value_delimiter = ',', hide_possible_values = true, value_parser = PossibleValuesParser::new(OPERATIONS.map(|op| op.name)))]
    op: Vec<String>,
    /// The grade that decides the exit status, and whose failures are shown
    #[arg(long, value_enum, default_value = "contract")]
    grade: Grade,
    /// The seconds that an answer may take; the first may take twice as long
    #[arg(long, default_value = "3", value_parser = seconds)]
    timeout: Duration,
    /// The program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds from 0.001 to 1000000")
}

impl Subject {
    fn wants(&self, op: &Operation) -> bool {
        self.op.is_empty() || self.op.iter().any(|name| name == op.name)
    }

    fn start(&self) -> io::Result<Program> {
        Program::start(self.command.clone(), self.timeout)
    }
}

#[derive(Args)]
struct Run {
    #[command(flatten)]
    subject: Subject,
    /// Only the cases whose id contains this text; can be repeated
    #[arg(long)]
    id: Vec<String>,
    /// Exit with 0, not 3, if the only cases that did not pass are unsupported
    #[arg(long)]
    partial: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The most failures of one operation that the text shows
    #[arg(long, default_value_t = 1)]
    show: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Args)]
#[command(mut_arg("command", |arg| arg.required(false).required_unless_present("reference")))]
struct Fuzz {
    #[command(flatten)]
    subject: Subject,
    /// The same seed and operations give the same requests
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many requests to try
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
    /// In place of a program, compare the reference bit for bit, in this process
    #[arg(long, conflicts_with_all = ["command", "grade", "timeout"])]
    reference: bool,
}

fn grade(args: &Run, out: &mut impl Write) -> io::Result<ExitCode> {
    let mut cases = vectors::stored();
    cases.retain(|case| {
        args.subject.wants(case.op)
            && (args.id.is_empty() || args.id.iter().any(|id| case.id.contains(id)))
    });
    if cases.is_empty() {
        return Err(io::Error::other(
            "no case matches --op and --id; `vectors` writes them all out",
        ));
    }
    let (trials, grade) = (run(&mut args.subject.start()?, cases), args.subject.grade);
    unless_closed(match args.format {
        Format::Text => report::text(out, &trials, grade, args.show),
        Format::Json => writeln!(out, "{}", report::json(&trials, grade)),
        Format::Junit => report::junit(out, &trials, grade),
    })?;
    Ok(ExitCode::from(match Tally::of(&trials, grade).verdict() {
        Verdict::Fails => 1,
        Verdict::Partial if !args.partial => 3,
        Verdict::Partial | Verdict::Conforms => 0,
    }))
}

fn fuzz(args: &Fuzz, out: &mut impl Write) -> io::Result<ExitCode> {
    let grade = if args.reference {
        Grade::BitExact
    } else {
        args.subject.grade
    };
    let fuzzer = Fuzzer::new(args.seed, grade, |op| args.subject.wants(op)).ok_or_else(|| {
        io::Error::other("--op names no operation of the kernel that takes input; use `run`")
    })?;
    let began = Instant::now();
    let findings = if args.reference {
        fuzzer.search_in_process(args.cases, Backend::Reference)
    } else {
        let mut program = args.subject.start()?;
        fuzzer.search(0..args.cases, |case| program.ask(case))
    };
    unless_closed(report::findings(out, &findings, grade, began.elapsed()))?;
    Ok(ExitCode::from(u8::from(
        findings.mismatch.is_some() || findings.agreed.is_empty(),
    )))
}

/// A reader that has left does not change the exit status.
fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn execute(command: Command) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut out = io::stdout().lock();
    match command {
        Command::Run(args) => return Ok(grade(&args, &mut out)?),
        Command::Fuzz(args) => return Ok(fuzz(&args, &mut out)?),
        Command::Serve { scalar, reference } => {
            let backend = match (scalar, reference) {
                (true, _) => Backend::On(liegauge::kernel::Isa::SCALAR),
                (_, true) => Backend::Reference,
                _ => Backend::Kernel,
            };
            unless_closed(protocol::serve(io::stdin().lock(), out, |op, input| {
                backend.answer(op, input)
            }))?;
        }
        Command::Vectors { folder, regenerate } => {
            let files = if regenerate {
                vectors::generated_files()?
            } else {
                vectors::stored_files()
            };
            std::fs::create_dir_all(&folder)
                .map_err(|error| format!("{}: {error}", folder.display()))?;
            for (name, text) in files {
                liegauge::output::write(folder.join(name), |file| {
                    Ok(file.write_all(text.as_bytes())?)
                })?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    execute(Command::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}
