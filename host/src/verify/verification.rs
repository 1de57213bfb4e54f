//! Reports and claims together.

use super::{Subject, pooled_reports};
use crate::Result;
use crate::claims::{self, Claim, Controls, Evidence};
use crate::derivatives::Scheme;
use crate::json::{Map, Value, object};
use crate::objects::{Canonical, VerificationReport};
use crate::residual::EquationResidual;

/// What `verify` and `discover` say of some generators.
#[derive(Debug, Clone, PartialEq)]
pub struct Verification {
    /// The contract's report on each, in the data's own units.
    pub reports: Vec<VerificationReport>,
    /// The verdict on each.
    pub claims: Vec<Claim>,
}

impl Verification {
    /// The reports use `scheme` and `epsilons`, and leave out the trajectories that were fitted
    /// unless all were. The claims depend on neither setting.
    pub fn new(
        evidence: &[Evidence],
        scheme: Scheme,
        epsilons: &[f64],
        controls: &Controls,
    ) -> Result<Self> {
        let evaluators: Vec<_> = (evidence.iter())
            .map(|evidence| EquationResidual::new(evidence.equation.clone(), scheme))
            .collect();
        let any_unseen = evidence
            .iter()
            .any(|e| (0..e.field.batch_len()).any(|i| !e.fitted.contains(&i)));
        let subjects: Vec<Subject> = (evidence.iter().zip(&evaluators))
            .map(|(evidence, evaluator)| Subject {
                field: evidence.field,
                evaluator,
                generators: evidence.generators,
                left_out: if any_unseen { evidence.fitted } else { &[] },
            })
            .collect();
        let mut reports = pooled_reports(&subjects, epsilons)?;
        if !any_unseen {
            let mark = |report: VerificationReport| {
                let mut parts = report.into_parts();
                parts
                    .diagnostics
                    .insert("heldout_initial_conditions".into(), 0.into());
                VerificationReport::new(parts)
            };
            reports = reports.into_iter().map(mark).collect::<Result<_>>()?;
        }
        Ok(Self {
            reports,
            claims: claims::judge(evidence, controls)?,
        })
    }

    /// The keys `reports` and `claims`.
    pub fn to_dict(&self) -> Map {
        object! {
            "reports": Value::from_iter(self.reports.iter().map(Canonical::to_dict)),
            "claims": Value::from_iter(self.claims.iter().map(Claim::to_dict)),
        }
    }
}
