//! Text for a person: lines and aligned tables, safe to send to a terminal.

use std::fmt::Display;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use liegauge::Result;

use super::output;

/// Lines of styled pieces.
#[derive(Default)]
pub struct Page(Vec<Vec<(Style, String)>>);

impl Page {
    pub fn line(&mut self, text: impl Display) {
        self.0.push(vec![(Style::new(), plain(text))]);
    }

    /// Labels with their values, in two columns.
    pub fn facts(&mut self, facts: impl IntoIterator<Item = (impl Display, impl Display)>) {
        let rows = facts
            .into_iter()
            .map(|(label, value)| [label.to_string(), value.to_string()]);
        self.table(&[], rows);
    }

    /// Aligned columns under `header`, if it is not empty. A cell that is a
    /// class or a verdict gets its colour.
    pub fn table(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) {
        let mut table: Vec<Vec<_>> = Vec::new();
        if !header.is_empty() {
            table.push(
                header
                    .iter()
                    .map(|cell| (Style::new().bold(), plain(cell)))
                    .collect(),
            );
        }
        let styled = |cell: String| (tone(&cell), cell);
        table.extend(
            rows.into_iter()
                .map(|row| row.into_iter().map(plain).map(styled).collect()),
        );
        for column in 0..table.iter().map(Vec::len).max().unwrap_or(0) {
            let widths = table
                .iter()
                .filter_map(|row| Some(row.get(column)?.1.chars().count()));
            let width = widths.max().unwrap_or(0) + 2;
            for row in table.iter_mut().filter(|row| column + 1 < row.len()) {
                let cell = &mut row[column].1;
                *cell += &" ".repeat(width - cell.chars().count());
            }
        }
        self.0.extend(table);
    }

    pub fn print(&self) -> Result<()> {
        let coloured = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
        output::print(|out| {
            self.0.iter().try_for_each(|line| {
                for (style, text) in line {
                    let style = if coloured { *style } else { Style::new() };
                    write!(out, "{style}{text}{style:#}")?;
                }
                writeln!(out)
            })
        })
    }
}

fn tone(cell: &str) -> Style {
    match cell {
        "exact" | "valid" | "pass" | "accepted" => AnsiColor::Green.on_default(),
        "approximate" | "inconclusive" => AnsiColor::Yellow.on_default(),
        "failed" | "rejected" | "fail" => AnsiColor::Red.on_default(),
        _ => Style::new(),
    }
}

/// Spells out characters that would steer the terminal or reorder the line.
pub fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for c in text.to_string().chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            plain.extend(c.escape_default());
        } else {
            plain.push(c);
        }
    }
    plain
}
