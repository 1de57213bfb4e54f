//! `VerificationReport`: the error curve of one generator.

use std::io::{self, Write};

use super::{Canonical, Classification, Members, check_text, checked};
use crate::Result;
use crate::error::ensure;
use crate::json::{Map, Object, ToJson};

/// The content of a [`VerificationReport`].
#[derive(Debug, Clone, PartialEq)]
pub struct ReportParts {
    /// The norm of the errors, such as `relative_l2`.
    pub norm: String,
    /// At least five flow parameters, strictly increasing.
    pub epsilon_values: Vec<f64>,
    /// The error at each of them.
    pub error_curve: Vec<f64>,
    /// The curve's class.
    pub classification: Classification,
    /// Anything else worth knowing.
    pub diagnostics: Map,
}

checked! {
    /// The outcome of an ε sweep.
    VerificationReport(ReportParts)
}

impl ReportParts {
    fn check(&self) -> Result<()> {
        check_text("norm", &self.norm)?;
        let (len, errors) = (self.epsilon_values.len(), self.error_curve.len());
        ensure!(
            len >= 5,
            shape,
            "epsilon_values: has {len} entries; give at least 5"
        );
        ensure!(
            errors == len,
            shape,
            "error_curve: has {errors} entries; give {len}, one for each epsilon"
        );
        for (i, pair) in self.epsilon_values.windows(2).enumerate() {
            let (a, b) = (pair[0], pair[1]);
            ensure!(
                a < b,
                shape,
                "epsilon_values[{}]: {b} follows {a}; make the list strictly increasing",
                i + 1
            );
        }
        Ok(())
    }
}

impl Canonical for VerificationReport {
    fn from_members(mut members: Members) -> Result<Self> {
        members.version("schema_version", &["0.1"])?;
        Self::new(ReportParts {
            norm: members.text("norm")?,
            classification: members.keyword("classification")?,
            epsilon_values: members.vector("epsilon_values")?,
            error_curve: members.vector("error_curve")?,
            diagnostics: members.map("diagnostics")?,
        })
    }
}

impl ToJson for VerificationReport {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Object(vec![
            ("schema_version", &"0.1"),
            ("norm", &self.norm),
            ("epsilon_values", &self.epsilon_values),
            ("error_curve", &self.error_curve),
            ("classification", &self.classification.name()),
            ("diagnostics", &self.diagnostics),
        ])
        .write_json(out)
    }
}
