//! Where a command's result goes.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use liegauge::error::At;
use liegauge::files::ToNpz;
use liegauge::json::ToJson;
use liegauge::{Result, output};

use super::Page;

#[derive(clap::Args)]
pub struct Output {
    /// Print the result as JSON in place of the summary
    #[arg(long, display_order = 800)]
    pub json: bool,
    /// Write the result to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE", display_order = 801)]
    pub output: Option<PathBuf>,
}

impl Output {
    /// The file to write. `-o -` names none, and stands for `--json`.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    /// Whether the result is asked for on standard output.
    pub fn prints_json(&self) -> bool {
        self.json || (self.output.is_some() && self.file().is_none())
    }

    /// The `.npz` file to write, if nothing but a summary is wanted beside it.
    pub fn lone_archive(&self) -> Option<&Path> {
        (self.file()).filter(|path| is_archive(path) && !self.json && !output::is_stream(path))
    }

    /// Writes `result` where the flags say. `summary` describes it for a person.
    pub fn emit(&self, result: &impl ToJson, summary: impl FnOnce(&mut Page)) -> Result<()> {
        self.emit_with(result, |path| save_json(result, path), summary)
    }

    /// Like [`Self::emit`], but a file named `.npz` gets NumPy arrays.
    pub fn emit_arrays(
        &self,
        result: &(impl ToJson + ToNpz),
        summary: impl FnOnce(&mut Page),
    ) -> Result<()> {
        let save = |path: &Path| {
            if is_archive(path) {
                result.write_npz(path)
            } else {
                save_json(result, path)
            }
        };
        self.emit_with(result, save, summary)
    }

    /// Like [`Self::emit`], with `save` to write the file.
    pub fn emit_with(
        &self,
        result: &impl ToJson,
        save: impl FnOnce(&Path) -> Result<()>,
        summary: impl FnOnce(&mut Page),
    ) -> Result<()> {
        if let Some(path) = self.file() {
            save(path)?;
            // It may be standard output itself, where more text would spoil the result.
            if output::is_stream(path) {
                return Ok(());
            }
        }
        if self.prints_json() {
            return print(|out| result.write_json(out).and_then(|()| out.write_all(b"\n")));
        }
        self.summarise(summary)
    }

    /// Prints `summary`, and names the file that has been written.
    pub fn summarise(&self, summary: impl FnOnce(&mut Page)) -> Result<()> {
        let mut page = Page::default();
        summary(&mut page);
        if let Some(path) = self.file() {
            page.line(format_args!("Wrote {}", path.display()));
        }
        page.print()
    }
}

fn is_archive(path: &Path) -> bool {
    output::extension(path) == "npz"
}

fn save_json(result: &impl ToJson, path: &Path) -> Result<()> {
    output::check_json_name(path)?;
    result.write(path)
}

/// Writes to standard output. A reader that has gone is not an error, so the
/// command keeps its exit status.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    match fill(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.at("cannot write to standard output"),
    }
}
