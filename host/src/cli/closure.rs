use std::process::ExitCode;

use liegauge::Result;
use liegauge::algebra::{Closure, Generator};

use super::{Output, generators};

/// Check that a family is closed under the Lie bracket, and give its structure constants
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  liegauge closure found.json\n  liegauge closure \"dx; x*dx; x^2*dx\""
)]
pub struct Args {
    /// A GeneratorFamily, what discover wrote, or text such as "dx; t*dx + du"
    family: String,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let family = generators::family(&args.family)?;
    let (generators, closure) = (Generator::from_family(&family)?, Closure::new(&family)?);
    args.output.emit(&closure.to_dict(), |page| {
        page.facts(
            generators
                .iter()
                .zip(1..)
                .map(|(generator, k)| (format!("X{k}"), generator.formula())),
        );
        let count = generators.len();
        let pairs = (0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j)));
        let rows = pairs.filter_map(|(i, j)| {
            let (within, residual) = (closure.bracket_text(i, j), closure.residuals[i][j]);
            let commute = within == "0" && residual == 0.0;
            (!commute).then(|| {
                [
                    format!("[X{}, X{}]", i + 1, j + 1),
                    within,
                    format!("{residual:.1e}"),
                ]
            })
        });
        page.line("");
        page.table(&["bracket", "within the span", "share outside"], rows);
        page.line("");
        page.facts([
            ("rank", closure.rank.to_string()),
            ("closure residual", format!("{:.1e}", closure.residual())),
            (
                "Jacobi residual",
                format!("{:.1e}", closure.jacobi_residual()),
            ),
        ]);
    })?;
    Ok(ExitCode::SUCCESS)
}
