//! The projective gauge and strict decoding, on arrays and files.
//!
//! ```
//! use liegauge::Array;
//! use liegauge::decode::{StrictDecodePolicy, Tuples, decode};
//!
//! // Two tuples, each with two numerators and one denominator.
//! let p = Array::new([2, 2], vec![1.0, 3.0, 1.0, 3.0])?;
//! let q = Array::from(vec![-2.0, 1e-9]);
//! let policy = StrictDecodePolicy::new(1e-6, None, Some(-1))?;
//! let results = decode(&Tuples::new(&p, &q, policy.coordinate_axis())?, &policy)?;
//! let safe: Vec<_> = results.iter().map(|result| result.decision.accepted()).collect();
//! assert_eq!(safe, [Some(vec![-0.5, -1.5]), None]);
//! # Ok::<(), liegauge::Error>(())
//! ```

mod calibrate;
mod columns;
mod file;
mod policy;
mod results;
mod summary;
mod tuples;
mod write;

pub use calibrate::{Calibration, Changes, Goal, calibrate};
pub use file::TupleFile;
pub use policy::{Policy, is_policy, parse_policy, read_policy};
pub use results::{Results, decode};
pub use summary::Summary;
pub use tuples::{Coordinates, Tuples, describe_axis, normalize_projective};
pub(crate) use tuples::{axis_index, same_axis};
pub use write::{Format, Sink};

pub use crate::kernel::decode::{Cause, Decision, Decoded, Evidence, Outcome, Record, State};
pub use crate::kernel::policy::StrictDecodePolicy;
