//! Policy files. The kernel parses them, so a device accepts exactly what the host does.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{At, ensure};
use crate::json::{self, ToJson};
use crate::kernel::policy::{PolicyError, StrictDecodePolicy};
use crate::objects::Members;
use crate::{Error, Result};

const MAX_POLICY_BYTES: u64 = 1 << 20;

/// A policy for tuples that may declare an axis of their own, as the header of
/// a table and the metadata of a model do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Policy {
    /// This very policy. Tuples that contradict its axis are refused.
    Exact(StrictDecodePolicy),
    /// These thresholds, with the axis that the tuples declare.
    Thresholds(StrictDecodePolicy),
}

impl Policy {
    pub(crate) fn resolve(self, declared_axis: Option<i8>) -> StrictDecodePolicy {
        match self {
            Self::Exact(policy) => policy,
            Self::Thresholds(policy) => policy.with_axis(declared_axis),
        }
    }
}

/// Whether a document is meant as a policy, valid or not.
pub fn is_policy(members: &Members) -> bool {
    ["tau", "decoder", "gauge", "threshold_family", "tau_infer"]
        .into_iter()
        .any(|key| members.has(key))
}

/// Reads a policy file.
pub fn read_policy(path: impl AsRef<Path>) -> Result<StrictDecodePolicy> {
    let (place, mut text) = (path.as_ref().display(), Vec::new());
    let read =
        File::open(&path).and_then(|file| file.take(MAX_POLICY_BYTES + 1).read_to_end(&mut text));
    read.at(format_args!("cannot read {place}"))?;
    parse_policy(&text).at(place)
}

/// Parses a policy, and says where a faulty one goes wrong.
pub fn parse_policy(text: &[u8]) -> Result<StrictDecodePolicy> {
    ensure!(
        text.len() as u64 <= MAX_POLICY_BYTES,
        scope,
        "a policy is limited to 1 MiB"
    );
    StrictDecodePolicy::from_json(text).map_err(|error| match error {
        _ if text.contains(&0) => Error::schema(
            "a policy must be UTF-8, so that devices can read it too; save it again as UTF-8",
        ),
        PolicyError::UnknownField(at) | PolicyError::Number(at) | PolicyError::Syntax(at) => {
            let (before, rest) = text.split_at(at);
            let line = before.split(|&byte| byte == b'\n').count();
            let word = rest
                .split(|byte| b"\",}\r\n".contains(byte))
                .next()
                .unwrap_or(rest);
            let word = json::shorten(&String::from_utf8_lossy(word));
            Error::from(error).at(format_args!("line {line}, near {word:?}"))
        }
        _ => error.into(),
    })
}

impl From<PolicyError> for Error {
    fn from(error: PolicyError) -> Self {
        Self::schema(error)
    }
}

impl ToJson for StrictDecodePolicy {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(serde_json::to_writer_pretty(out, self)?)
    }
}
