//! Results as one HTML page that works offline: no scripts, and SVG for the plots.
//!
//! The templates escape every value, so names from users' files stay text.

mod algebra;
mod chart;
mod decoding;
mod heatmap;
mod verdicts;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::decode::Summary;
use crate::discover::{Discovery, Inference};
use crate::equation::Equation;
use crate::objects::FieldBatch;
use crate::surrogate::FittedTerm;
use crate::verify::Verification;
use crate::{Result, output};

/// A page, built up from results.
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    sections: Vec<Markup>,
}

impl Report {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            sections: Vec::new(),
        }
    }

    /// Adds the verdicts, the first trajectory of `field` with its residual, and each generator's checks.
    pub fn verification(
        mut self,
        verification: &Verification,
        equation: &Equation,
        field: &FieldBatch,
    ) -> Result<Self> {
        let names = Vec::from_iter(
            verification
                .claims
                .iter()
                .map(|claim| claim.generator.to_string()),
        );
        self.add_verification(verification, &names, equation, field)?;
        Ok(self)
    }

    /// Adds what [`Self::verification`] does if there is a `field`, then the singular values and the commutators.
    pub fn discovery(mut self, discovery: &Discovery, field: Option<&FieldBatch>) -> Result<Self> {
        let Discovery {
            equation,
            verification,
            ..
        } = discovery;
        let names = Vec::from_iter(
            discovery
                .algebra
                .generators
                .iter()
                .map(|generator| generator.formula()),
        );
        match field.filter(|_| !names.is_empty()) {
            Some(field) => self.add_verification(verification, &names, equation, field)?,
            None => self.sections.push(algebra::generators(discovery, &names)),
        }
        self.sections.push(algebra::structure(discovery));
        Ok(self)
    }

    /// Adds the fitted equation's terms and what follows from them, or why there are none.
    pub fn inference(mut self, inference: &Inference, field: &FieldBatch) -> Result<Self> {
        self.sections.push(html! {
            h2 { "Fitted equation" }
            @match &inference.surrogate.outcome {
                Err(why) => p { "Nothing is claimed: " (why) "." },
                Ok(fitted) => table {
                    tr { @for title in FittedTerm::HEADER { th { (title) } } }
                    @for term in &fitted.terms { tr { @for cell in term.cells() { td { (cell) } } } }
                },
            }
        });
        match &inference.discovery {
            Some(discovery) => self.discovery(discovery, Some(field)),
            None => Ok(self),
        }
    }

    /// Adds the counts by state and cause, and the histogram of scores.
    #[must_use]
    pub fn decoding(mut self, summary: &Summary) -> Self {
        self.sections.push(decoding::section(summary));
        self
    }

    fn add_verification(
        &mut self,
        verification: &Verification,
        names: &[String],
        equation: &Equation,
        field: &FieldBatch,
    ) -> Result<()> {
        self.sections.extend([
            verdicts::overview(verification, names, equation),
            heatmap::section(field, equation)?,
            verdicts::details(verification, names),
        ]);
        Ok(())
    }

    /// The page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (self.title) }
                    @for section in &self.sections { section { (section) } }
                    footer { "liegauge " (env!("CARGO_PKG_VERSION")) }
                }
            }
        };
        page.into_string()
    }

    /// Writes the page, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        output::write(path, |out| Ok(out.write_all(self.to_html().as_bytes())?))
    }
}

/// A class, a verdict or a status, in its colour.
fn badge(word: &str) -> Markup {
    html! { span class={ "badge " (word) } { (word) } }
}

/// A number to three digits.
fn short(value: f64) -> String {
    crate::algebra::text::sum_text([(value, "1".into())], 3)
}
