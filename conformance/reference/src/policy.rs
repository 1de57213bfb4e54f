//! Loading and hashing a decode policy.

use serde::{Deserialize, Deserializer};
use sha2::{Digest, Sha256};

use crate::gauge::Thresholds;
use crate::{Result, require};

/// The strings that define the algorithm, in the order in which they are hashed.
const IDENTITY: [(&str, &str); 6] = [
    ("decoder", "strict_decode_v1"),
    ("gauge.id", "canonical_l2_qpositive_v1"),
    ("gauge.dtype", "float64"),
    ("gauge.normalization", "max_scaled_l2"),
    (
        "gauge.orientation",
        "q_nonnegative_then_first_nonzero_numerator",
    ),
    ("threshold_family", "normalized_denominator_score"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    schema_version: f64,
    decoder: String,
    gauge: GaugeFields,
    threshold_family: String,
    tau: f64,
    #[serde(default, deserialize_with = "present")]
    tau_gap: Option<Option<f64>>,
    #[serde(default, deserialize_with = "present")]
    coordinate_axis: Option<Option<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GaugeFields {
    id: String,
    dtype: String,
    normalization: String,
    orientation: String,
}

/// Tells a null from a field that is absent.
fn present<'de, D: Deserializer<'de>>(
    field: D,
) -> std::result::Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(field).map(Some)
}

/// A policy that was checked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub struct Policy {
    pub schema_version: u8,
    pub thresholds: Thresholds,
    pub coordinate_axis: Option<i8>,
}

impl Policy {
    /// Reads a policy. The error is `legacy` or `invalid`.
    pub fn load(text: &str) -> Result<Self> {
        require(!text.contains("\"canonical_denominator_v0.6\""), "legacy")?;
        // No key or string has an escape, and no value is a list.
        require(!text.contains(['\\', '[']), "invalid")?;
        let fields: Fields = serde_json::from_str(text.strip_prefix('\u{feff}').unwrap_or(text))
            .map_err(|_| "invalid")?;
        let Fields {
            schema_version,
            decoder,
            gauge,
            threshold_family,
            tau,
            tau_gap,
            coordinate_axis,
        } = fields;
        let strings = [
            decoder,
            gauge.id,
            gauge.dtype,
            gauge.normalization,
            gauge.orientation,
            threshold_family,
        ];
        let (tau_gap, axis) = (tau_gap.ok_or("invalid")?, coordinate_axis.flatten());
        let valid = strings == IDENTITY.map(|(_, value)| value)
            && schema_version == if coordinate_axis.is_some() { 2.0 } else { 1.0 }
            && (0.0 < tau && tau <= 1.0)
            && tau_gap.is_none_or(|gap| tau <= gap && gap <= 1.0)
            && axis.is_none_or(|axis| f64::from(axis as i8) == axis);
        require(valid, "invalid")?;
        Ok(Self {
            schema_version: schema_version as u8,
            thresholds: Thresholds { tau, tau_gap },
            coordinate_axis: axis.map(|axis| axis as i8),
        })
    }

    /// The text that is hashed.
    pub fn encoding(&self) -> String {
        let numbers = [
            ("schema_version", Some(f64::from(self.schema_version))),
            ("tau", Some(self.thresholds.tau)),
            ("tau_gap", self.thresholds.tau_gap),
            ("coordinate_axis", self.coordinate_axis.map(f64::from)),
        ];
        let mut text: String = IDENTITY
            .map(|(key, value)| format!("{key}={value}\n"))
            .concat();
        for (key, number) in &numbers[..if self.schema_version == 1 { 3 } else { 4 }] {
            text += &match number {
                Some(number) => format!("{key}={:016x}\n", number.to_bits()),
                None => format!("{key}=null\n"),
            };
        }
        text
    }

    /// The SHA-256 of the encoding, in hex.
    pub fn hash(&self) -> String {
        Sha256::digest(self.encoding())
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}
