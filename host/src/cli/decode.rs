use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use liegauge::decode::{Cause, Decoded, Format, Sink, State, Summary, TupleFile};
use liegauge::{Result, output};

use super::policy::{self, PolicyArgs};
use super::report::ReportArgs;
use super::{Output, Page};

/// Decode (P, Q) tuples strictly: accept P / Q, or say why not
#[derive(clap::Args)]
#[command(after_help = "\
-o writes JSON, or CSV if the name ends in .csv. For arrays it can also write .npz.

Examples:
  liegauge decode pairs.csv --tau 1e-4
  liegauge decode outputs.npz --coordinate-axis -1 -o results.json")]
pub struct Args {
    /// CSV with columns p (or p0, p1, ...) and q, or NPZ with P and Q; either may add proven_zero
    file: PathBuf,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let tuples = TupleFile::open(
        &args.file,
        args.policy.policy()?,
        args.policy.coordinate_axis(),
    )?;
    let file = args.output.file();
    // The file may be standard output itself, where more text would spoil the result.
    let quiet = file.is_some_and(output::is_stream);
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout());
    let json = args.output.prints_json() && !quiet;
    let printed = Vec::from_iter(json.then(|| Sink::new(Format::Json, &mut stdout)));
    let summary = match file {
        Some(path) => tuples.decode_to(path, printed)?,
        None => tuples.decode(printed)?,
    };
    args.report
        .write("Decoding", std::slice::from_ref(&args.file), |report| {
            Ok(report.decoding(&summary))
        })?;
    if !json && !quiet {
        let mut page = Page::default();
        describe(&mut page, &summary);
        file.inspect(|path| page.line(format_args!("Wrote {}", path.display())));
        page.print()?;
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(page: &mut Page, summary: &Summary) {
    let counters = &summary.counters;
    let (total, accepted) = (counters.total(), counters.accepted());
    page.table(&COLUMNS, summary.first.iter().enumerate().map(row));
    if total > summary.first.len() as u64 {
        page.line("...");
    }
    page.line("");
    let gap = summary.policy.tau_gap().map_or(String::new(), |_| {
        format!(" ({} in the gap)", counters.in_gap())
    });
    page.line(format_args!(
        "Accepted {accepted} of {total}{gap}, rejected {}",
        total - accepted
    ));
    let states = State::ALL.map(|state| (state.name(), counters.by_state(state)));
    let causes = Cause::ALL.map(|cause| (cause.name(), counters.by_cause(cause)));
    for (title, counts) in [("state", &states[..]), ("cause", &causes[..])] {
        let seen = Vec::from_iter(
            counts
                .iter()
                .filter(|(_, count)| *count > 0)
                .map(|(name, count)| [name.to_string(), count.to_string()]),
        );
        if !seen.is_empty() {
            page.table(&[title, "count"], seen);
        }
    }
    page.line("");
    policy::describe(page, &summary.policy);
}

pub const COLUMNS: [&str; 6] = ["tuple", "decision", "state", "cause", "score", "core"];

pub fn row((index, decoded): (usize, &Decoded<Vec<f64>>)) -> [String; 6] {
    const SHOWN: usize = 4;
    let outcome = decoded.decision.outcome();
    let core = decoded
        .decision
        .clone()
        .core_despite_rejection()
        .unwrap_or_default();
    let mut shown = Vec::from_iter(core.iter().take(SHOWN).map(|value| format!("{value:?}")));
    shown.extend((core.len() > SHOWN).then(|| "...".into()));
    [
        index.to_string(),
        if outcome.is_accepted() {
            "accepted"
        } else {
            "rejected"
        }
        .into(),
        outcome.state().name().into(),
        outcome.cause().map_or("-", Cause::name).into(),
        decoded
            .score
            .map_or("-".into(), |score| format!("{score:.2e}")),
        if core.is_empty() {
            "-".into()
        } else {
            shown.join(", ")
        },
    ]
}
