//! Strict reading of a policy, on top of serde-json-core's lenient parser.

use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, Visitor};

use super::{IDENTITY, LEGACY_GAUGE, PolicyError, StrictDecodePolicy};

/// The fields that hold a number or null, and the error for any other value.
const NUMBERS: [(&str, PolicyError); 4] = [
    ("schema_version", PolicyError::SchemaVersion),
    ("tau", PolicyError::Tau),
    ("tau_gap", PolicyError::TauGap),
    ("coordinate_axis", PolicyError::CoordinateAxis),
];

impl StrictDecodePolicy {
    /// Reads a policy of schema 2 or 1 from UTF-8 JSON. Unknown, missing and
    /// repeated fields are refused, and so is any change to the algorithm.
    pub fn from_json(json: &[u8]) -> Result<Self, PolicyError> {
        check_tokens(json)?;
        let mut reader = Reader {
            json,
            identity: [false; _],
            numbers: [None; _],
            gauge: Place::Before,
            blame: PolicyError::Syntax(0),
        };
        let text = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        let mut parser = serde_json_core::de::Deserializer::new(text, None);
        match reader.deserialize(&mut parser).and_then(|()| parser.end()) {
            Ok(_) => reader.finish(),
            Err(_) => Err(reader.blame),
        }
    }
}

/// Refuses the numbers that serde-json-core lets through (`+1`, `.5`, `1.`,
/// `01`), and spots legacy metadata whatever its fields are.
fn check_tokens(json: &[u8]) -> Result<(), PolicyError> {
    let is_numeric = |byte: &u8| b"0123456789+-.eE".contains(byte);
    if json
        .split(|&byte| byte == b'"')
        .any(|text| text == LEGACY_GAUGE.as_bytes())
    {
        return Err(PolicyError::Legacy);
    }
    // No string of a valid policy has an escape, so quotes alternate.
    let unquoted = json.split(|&byte| byte == b'"').step_by(2);
    for token in unquoted.flat_map(|text| text.split(|byte| !is_numeric(byte))) {
        let unsigned = token.strip_prefix(b"-").unwrap_or(token);
        let mut after_points = unsigned.split(|&byte| byte == b'.').skip(1);
        if matches!(unsigned, [b'+' | b'.', ..] | [b'0', b'0'..=b'9', ..])
            || after_points.any(|digits| !matches!(digits, [b'0'..=b'9', ..]))
        {
            return Err(PolicyError::Number(offset(json, token)));
        }
    }
    Ok(())
}

fn offset(whole: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())
}

/// Where the reader is, relative to the nested `gauge` object.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Before,
    Inside,
    After,
}

struct Reader<'a> {
    json: &'a [u8],
    /// Which of [`IDENTITY`] have been read.
    identity: [bool; IDENTITY.len()],
    /// The values of [`NUMBERS`] that have been read.
    numbers: [Option<Option<f64>>; NUMBERS.len()],
    gauge: Place,
    /// What it means if reading stops now. The parser's own errors name no field.
    blame: PolicyError,
}

impl<'a> Reader<'a> {
    /// Reads the value of `key`. `None` means refusal, for the reason in `blame`.
    fn field(&mut self, key: &str, map: &mut impl MapAccess<'a>) -> Option<()> {
        let inside = self.gauge == Place::Inside;
        let is_key = |path: &str| match path.strip_prefix("gauge.") {
            Some(name) => inside && name == key,
            None => !inside && path == key,
        };
        let at = offset(self.json, key.as_bytes());
        let mut identity = IDENTITY.into_iter().zip(&mut self.identity);
        let mut numbers = NUMBERS.into_iter().zip(&mut self.numbers);
        if let Some(((field, expected), seen)) = identity.find(|((path, _), _)| is_key(path)) {
            self.blame = PolicyError::Repeated(field);
            (!*seen).then_some(())?;
            self.blame = PolicyError::Relabelled { field, expected };
            *seen = true;
            (map.next_value::<&str>().ok()? == expected).then_some(())?;
        } else if let Some(((field, error), value)) = numbers.find(|((path, _), _)| is_key(path)) {
            self.blame = PolicyError::Repeated(field);
            value.is_none().then_some(())?;
            self.blame = error;
            *value = Some(map.next_value().ok()?);
        } else if is_key("gauge") {
            self.blame = PolicyError::Repeated("gauge");
            (self.gauge == Place::Before).then_some(())?;
            (self.gauge, self.blame) = (Place::Inside, PolicyError::Syntax(at));
            map.next_value_seed(&mut *self).ok()?;
            self.gauge = Place::After;
            return Some(());
        } else {
            self.blame = PolicyError::UnknownField(at);
            return None;
        }
        self.blame = PolicyError::Syntax(at);
        Some(())
    }

    fn finish(self) -> Result<StrictDecodePolicy, PolicyError> {
        if let Some(((field, _), _)) = IDENTITY
            .into_iter()
            .zip(self.identity)
            .find(|(_, seen)| !seen)
        {
            return Err(PolicyError::Missing(field));
        }
        let [version, tau, tau_gap, axis] = self.numbers;
        let (schema_version, axis) =
            match (version.ok_or(PolicyError::Missing("schema_version"))?, axis) {
                (Some(1.0), None) => (1, None),
                (Some(2.0), axis) => (2, axis.ok_or(PolicyError::Missing("coordinate_axis"))?),
                _ => return Err(PolicyError::SchemaVersion),
            };
        if axis.is_some_and(|axis| f64::from(axis as i8) != axis) {
            return Err(PolicyError::CoordinateAxis);
        }
        let policy = StrictDecodePolicy::new(
            tau.ok_or(PolicyError::Missing("tau"))?
                .ok_or(PolicyError::Tau)?,
            tau_gap.ok_or(PolicyError::Missing("tau_gap"))?,
            axis.map(|axis| axis as i8),
        )?;
        Ok(StrictDecodePolicy {
            schema_version,
            ..policy
        })
    }
}

impl<'a> DeserializeSeed<'a> for &mut Reader<'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for &mut Reader<'a> {
    type Value = ();

    fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("a policy")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(key) = map.next_key()? {
            self.field(key, &mut map)
                .ok_or_else(|| M::Error::custom("refused"))?;
        }
        Ok(())
    }
}
