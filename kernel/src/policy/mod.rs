//! The policy of strict decoding: its thresholds, its identity and its hash.
//!
//! Nothing here allocates. The host reads policies with this same code, so a
//! device and a host accept the same files and give them the same hash.

#[cfg(feature = "serde")]
mod read;
#[cfg(feature = "serde")]
mod write;

use sha2::{Digest as _, Sha256};

/// The identifier of raw-denominator thresholds, which never decode.
pub const LEGACY_GAUGE: &str = "canonical_denominator_v0.6";

const DECODER: &str = "strict_decode_v1";
const GAUGE_ID: &str = "canonical_l2_qpositive_v1";
const DTYPE: &str = "float64";
const NORMALIZATION: &str = "max_scaled_l2";
const ORIENTATION: &str = "q_nonnegative_then_first_nonzero_numerator";
const THRESHOLD_FAMILY: &str = "normalized_denominator_score";

/// The fields that define the algorithm, each with the one value it may have.
const IDENTITY: [(&str, &str); 6] = [
    ("decoder", DECODER),
    ("gauge.id", GAUGE_ID),
    ("gauge.dtype", DTYPE),
    ("gauge.normalization", NORMALIZATION),
    ("gauge.orientation", ORIENTATION),
    ("threshold_family", THRESHOLD_FAMILY),
];

/// Why a policy is refused. Offsets count bytes of the JSON text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum PolicyError {
    /// `tau` is out of range.
    #[error("tau must be a number above 0 and at most 1")]
    Tau,
    /// `tau_gap` is out of range.
    #[error("tau_gap must be null, or a number from tau to 1")]
    TauGap,
    /// `coordinate_axis` is no axis.
    #[error("coordinate_axis must be null, or a whole number from -128 to 127")]
    CoordinateAxis,
    /// `schema_version` is not known.
    #[error("schema_version must be 2, or 1 in a policy without coordinate_axis")]
    SchemaVersion,
    /// A field that defines the algorithm has another value.
    #[error("{field} must be \"{expected}\": no other algorithm runs under this policy")]
    Relabelled {
        /// The field.
        field: &'static str,
        /// Its only value.
        expected: &'static str,
    },
    /// The text names [`LEGACY_GAUGE`].
    #[error(
        "{LEGACY_GAUGE} is legacy metadata, and its raw thresholds mean nothing in this gauge; \
         convert them with `liegauge policy calibrate SAMPLES --legacy-threshold T`"
    )]
    Legacy,
    /// A field is absent.
    #[error("the field {0} is missing")]
    Missing(&'static str),
    /// A field is given twice.
    #[error("the field {0} is given twice")]
    Repeated(&'static str),
    /// The key at this offset is not a policy's.
    #[error("a policy has no such field; names are in lower case, without escapes")]
    UnknownField(usize),
    /// The number at this offset breaks JSON's grammar.
    #[error("this is no JSON number; write one such as 0.5 or 1e-6")]
    Number(usize),
    /// The text breaks JSON's grammar at or after this offset.
    #[error("expected one JSON object, with double quotes, decimal points and no trailing comma")]
    Syntax(usize),
}

/// A validated policy.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct StrictDecodePolicy {
    schema_version: u8,
    tau: f64,
    tau_gap: Option<f64>,
    coordinate_axis: Option<i8>,
}

impl StrictDecodePolicy {
    /// Elementwise pairs, `tau` = 1e-6, and no gap.
    pub const DEFAULT: Self = Self {
        schema_version: 2,
        tau: 1e-6,
        tau_gap: None,
        coordinate_axis: None,
    };

    /// A policy of the current schema. It needs `0 < tau ≤ tau_gap ≤ 1`.
    pub const fn new(
        tau: f64,
        tau_gap: Option<f64>,
        coordinate_axis: Option<i8>,
    ) -> Result<Self, PolicyError> {
        // Positive numbers order as their bits do, which spares firmware three routines.
        const ONE: u64 = 1.0_f64.to_bits();
        if !matches!(tau.to_bits(), 1..=ONE) {
            return Err(PolicyError::Tau);
        }
        if let Some(gap) = tau_gap
            && (gap.to_bits() < tau.to_bits() || gap.to_bits() > ONE)
        {
            return Err(PolicyError::TauGap);
        }
        Ok(Self {
            tau,
            tau_gap,
            coordinate_axis,
            ..Self::DEFAULT
        })
    }

    /// A tuple that scores less than this is rejected.
    pub const fn tau(&self) -> f64 {
        self.tau
    }

    /// An accepted tuple that scores less than this is flagged.
    pub const fn tau_gap(&self) -> Option<f64> {
        self.tau_gap
    }

    /// The axis along which a tuple's numerators lie, counted from the end if
    /// negative. `None` means elementwise pairs.
    pub const fn coordinate_axis(&self) -> Option<i8> {
        self.coordinate_axis
    }

    /// 2, or 1 for a policy that was loaded from that schema.
    pub const fn schema_version(&self) -> u8 {
        self.schema_version
    }

    /// The same decisions under schema 2, which is all that is ever written.
    #[must_use]
    pub const fn upgraded(self) -> Self {
        Self {
            schema_version: 2,
            ..self
        }
    }

    /// The same thresholds for tuples along another axis, under schema 2.
    #[must_use]
    pub const fn with_axis(self, coordinate_axis: Option<i8>) -> Self {
        Self {
            coordinate_axis,
            ..self.upgraded()
        }
    }

    /// SHA-256 of the canonical encoding: one `name=value` line a field.
    pub fn hash(&self) -> Digest {
        let mut sha = Sha256::new();
        let mut line = |name: &str, value: &[u8]| {
            [name.as_bytes(), b"=", value, b"\n"]
                .into_iter()
                .for_each(|part| sha.update(part));
        };
        for (name, value) in IDENTITY {
            line(name, value.as_bytes());
        }
        let numbers = [
            ("schema_version", Some(self.schema_version.into())),
            ("tau", Some(self.tau)),
            ("tau_gap", self.tau_gap),
            ("coordinate_axis", self.coordinate_axis.map(f64::from)),
        ];
        for (name, value) in numbers
            .into_iter()
            .take(if self.schema_version == 1 { 3 } else { 4 })
        {
            match value {
                Some(number) => line(name, number.to_be_bytes().map(hex).as_flattened()),
                None => line(name, b"null"),
            }
        }
        Digest(sha.finalize().into())
    }
}

/// A SHA-256 digest. It displays as 64 lower-case hex digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The digest of `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

impl core::fmt::Display for Digest {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn hex(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit & 15)])
}
