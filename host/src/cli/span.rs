use std::process::ExitCode;

use liegauge::Result;
use liegauge::algebra::SpanComparison;

use super::{Output, generators};

/// Compare the spans of two generator families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liegauge span \"dt; dx; t*dx + du\" found.json")]
pub struct Args {
    /// A GeneratorFamily, what discover wrote, or text such as "dx; t*dx + du"
    reference: String,
    /// The family to compare with it
    candidate: String,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (reference, candidate) = (
        generators::family(&args.reference)?,
        generators::family(&args.candidate)?,
    );
    let span = SpanComparison::new(&reference, &candidate)?;
    args.output.emit(&span.to_dict(), |page| {
        let row = |side: usize, name: &str| {
            [
                name.into(),
                span.ranks[side].to_string(),
                format!("{:.1e}", span.projection_residuals[side]),
            ]
        };
        page.table(
            &["family", "rank", "distance from the other"],
            [row(0, "reference"), row(1, "candidate")],
        );
        let angles: Vec<String> = span
            .principal_angles
            .iter()
            .map(|angle| format!("{angle:.1e}"))
            .collect();
        page.line(format_args!(
            "Principal angles in radians: {}",
            angles.join(", ")
        ));
    })?;
    Ok(ExitCode::SUCCESS)
}
