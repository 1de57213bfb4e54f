//! Residuals: how far data are from solving an equation.
//!
//! Discovery and verification reach an equation only through [`ResidualEvaluator`].
//! [`EquationResidual`] implements it for equations in text, and you can implement it for
//! anything else:
//!
//! ```
//! use liegauge::derivatives::{Scheme, derive};
//! use liegauge::objects::*;
//! use liegauge::residual::ResidualEvaluator;
//! use liegauge::{Array, Result};
//!
//! /// Transport at the speed of the fastest sample, which no local equation can say.
//! struct Transport;
//!
//! impl ResidualEvaluator for Transport {
//!     fn evaluate(&self, field: &FieldBatch, _: Option<&DerivativeBatch>) -> Result<ResidualBatch> {
//!         let speed = field.values.data().iter().fold(0.0, |a, &b| if b > a { b } else { a });
//!         let derivatives = derive(field, &["u_t", "u_x"], Scheme::default())?;
//!         let [u_t, u_x] = ["u_t", "u_x"].map(|name| derivatives.get(name).unwrap().data());
//!         let values = u_t.iter().zip(u_x).map(|(u_t, u_x)| u_t + speed * u_x).collect();
//!         ResidualBatch::new(ResidualParts {
//!             residual: Array::new(field.values.shape(), values)?,
//!             definition_type: DefinitionType::Operator,
//!             normalization: "none".into(),
//!             diagnostics: Default::default(),
//!         })
//!     }
//! }
//!
//! // u = x - t + 1 at t = 1, 2, 3 and x = -1, 0, 1: its largest sample is 1.
//! let values = Array::new([3, 3, 1], vec![-1., 0., 1., -2., -1., 0., -3., -2., -1.])?;
//! let coords = [(Dim::Time, vec![1., 2., 3.]), (Dim::X, vec![-1., 0., 1.])];
//! let dims = vec![Dim::Time, Dim::X, Dim::Var];
//! let field = FieldBatch::new(FieldParts::new(values, dims, coords.into(), vec!["u".into()]))?;
//! assert_eq!(Transport.evaluate(&field, None)?.residual.data(), [0.0; 9]);
//! # Ok::<(), liegauge::Error>(())
//! ```

mod equation;
mod operator;
mod plan;
mod programs;
mod tally;

pub use crate::kernel::residual::Balance;
pub use equation::{EquationResidual, equation_for};
pub use plan::ResidualPlan;

use crate::Result;
use crate::objects::{DerivativeBatch, FieldBatch, ResidualBatch};

/// Computes the residual of one equation or system.
pub trait ResidualEvaluator: Sync {
    /// The residual on `field`, with the equation as its last axis and NaN where it is missing.
    /// Without `derivatives`, the evaluator computes those that it needs.
    fn evaluate(
        &self,
        field: &FieldBatch,
        derivatives: Option<&DerivativeBatch>,
    ) -> Result<ResidualBatch>;

    /// Prepares for many trajectories like those of `field`. The plan that is provided
    /// calls [`Self::evaluate`] on each.
    fn plan(&self, field: &FieldBatch) -> Result<ResidualPlan<'_>> {
        Ok(operator::Operator::new(field, |field| self.evaluate(field, None)).into())
    }
}
