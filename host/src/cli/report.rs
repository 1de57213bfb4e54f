//! The `--report` flag.

use std::path::PathBuf;

use liegauge::report::Report;
use liegauge::{Error, Result, output};

#[derive(clap::Args)]
pub struct ReportArgs {
    /// Also write a self-contained HTML page with plots
    #[arg(long, value_name = "FILE.html", value_parser = page_path, display_order = 802)]
    report: Option<PathBuf>,
}

impl ReportArgs {
    /// Writes the page that `fill` makes, if one was asked for. Its title names `files`.
    pub fn write(
        &self,
        title: &str,
        files: &[PathBuf],
        fill: impl FnOnce(Report) -> Result<Report>,
    ) -> Result<()> {
        let Some(path) = &self.report else {
            return Ok(());
        };
        let names = Vec::from_iter(
            files
                .iter()
                .filter_map(|file| file.file_name())
                .map(|name| name.to_string_lossy()),
        );
        let title = if names.is_empty() {
            title.into()
        } else {
            format!("{title}: {}", names.join(", "))
        };
        fill(Report::new(title))?.write(path)
    }
}

/// Whoever takes `--report` for a switch names their data here, and must not lose them.
fn page_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    if matches!(&*output::extension(&path), "html" | "htm") || output::is_stream(&path) {
        Ok(path)
    } else {
        Err(Error::validation(
            "name the page to write, as in --report page.html",
        ))
    }
}
