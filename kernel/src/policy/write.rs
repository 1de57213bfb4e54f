//! A policy as JSON.

use serde::{Serialize, Serializer};

use super::{
    DECODER, DTYPE, GAUGE_ID, NORMALIZATION, ORIENTATION, StrictDecodePolicy, THRESHOLD_FAMILY,
};

#[derive(Serialize)]
struct Written {
    schema_version: u8,
    decoder: &'static str,
    gauge: Gauge,
    threshold_family: &'static str,
    tau: f64,
    tau_gap: Option<f64>,
    coordinate_axis: Option<i8>,
}

#[derive(Serialize)]
struct Gauge {
    id: &'static str,
    dtype: &'static str,
    normalization: &'static str,
    orientation: &'static str,
}

/// Writes the [`upgraded`](StrictDecodePolicy::upgraded) policy.
impl Serialize for StrictDecodePolicy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self {
            schema_version,
            tau,
            tau_gap,
            coordinate_axis,
        } = self.upgraded();
        let gauge = Gauge {
            id: GAUGE_ID,
            dtype: DTYPE,
            normalization: NORMALIZATION,
            orientation: ORIENTATION,
        };
        Written {
            schema_version,
            decoder: DECODER,
            gauge,
            threshold_family: THRESHOLD_FAMILY,
            tau,
            tau_gap,
            coordinate_axis,
        }
        .serialize(serializer)
    }
}

impl StrictDecodePolicy {
    /// A buffer this long holds the JSON of any policy.
    pub const JSON_LEN: usize = 384;

    /// Writes the [`upgraded`](Self::upgraded) policy as compact JSON, and
    /// returns the part of `buffer` that it fills, or `None` if it does not fit.
    pub fn to_json<'a>(&self, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
        let len = serde_json_core::to_slice(self, buffer).ok()?;
        buffer.get(..len)
    }
}
