//! Symmetries from data alone.

use super::{Dataset, Discovery};
use crate::Result;
use crate::claims::Controls;
use crate::derivatives::Scheme;
use crate::json::{Value, json};
use crate::objects::FieldBatch;
use crate::surrogate::{self, Surrogate};

/// What `liegauge discover` reports when it is given no equation.
#[derive(Debug, Clone)]
pub struct Inference {
    /// The equation that was fitted, or why none was.
    pub surrogate: Surrogate,
    /// Its algebra, verified on the samples that the fit did not see.
    pub discovery: Option<Discovery>,
}

impl Inference {
    /// Fits one equation to a part of `fields`, and goes on as [`Discovery::on_data`] does.
    pub fn new(
        fields: &[FieldBatch],
        scheme: Scheme,
        epsilons: &[f64],
        controls: &Controls,
    ) -> Result<Self> {
        let surrogate = surrogate::fit(fields, controls.seed)?;
        let mut discovery = None;
        if let Ok(surrogate::Fitted { equation, .. }) = &surrogate.outcome {
            let evidence = surrogate.split.evidence(fields)?;
            let datasets = Vec::from_iter(evidence.iter().map(|(field, fitted)| Dataset {
                field,
                equation,
                fitted,
            }));
            discovery = Some(Discovery::on_data(&datasets, scheme, epsilons, controls)?);
        }
        Ok(Self {
            surrogate,
            discovery,
        })
    }

    /// The keys of [`Discovery::to_dict`], null or empty if no equation fits, and `surrogate`.
    pub fn to_dict(&self) -> Value {
        let nothing = || json!({ "equation": null, "family": null, "closure": null, "reports": [], "claims": [] });
        let mut dict = self
            .discovery
            .as_ref()
            .map_or_else(nothing, Discovery::to_dict);
        dict["surrogate"] = self.surrogate.to_dict();
        dict
    }
}
