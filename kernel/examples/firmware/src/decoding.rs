//! Strict decoding under a policy that the host wrote.

use defmt::{info, warn};
use liegauge_kernel::decode::{Decision, Decoder, Evidence};
use liegauge_kernel::policy::{PolicyError, StrictDecodePolicy};

/// Stands in for a model's outputs: two numerators and their denominator.
const TUPLES: [([f64; 2], f64); 3] = [([3.0, 1.0], -4.0), ([3.0, 1.0], 1e-9), ([3.0, 1.0], 0.0)];

pub fn run() -> Result<(), PolicyError> {
    let policy = StrictDecodePolicy::from_json(include_bytes!("../policy.json"))?;
    info!("policy {=[u8]:02x}", policy.hash().0[..4]);
    let decoder = Decoder::new(&policy);
    for (mut p, q) in TUPLES {
        match decoder.decode_tuple(&mut p, q, Evidence::Unproven).decision {
            Decision::Accepted { core, .. } => info!("accepted {}", core),
            rejected => warn!("rejected: {}", rejected.outcome()),
        }
    }
    Ok(())
}
