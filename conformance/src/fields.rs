//! The flat, typed objects that requests and answers are made of.

use serde_json::{Map, Value as Json, json};

/// `fields! {order: 2, u: samples}`.
macro_rules! fields {
    ($($key:ident: $value:expr),* $(,)?) => {
        $crate::Fields::default()$(.with(stringify!($key), $value))*
    };
}

/// The value of one field.
#[derive(Debug, Clone)]
#[allow(missing_docs, reason = "these are the protocol's six types")]
pub enum Value {
    Int(i64),
    Float(f64),
    Text(String),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Texts(Vec<String>),
}

macro_rules! convert {
    ($($type:ty => $one:ident, $many:ident, $convert:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$one($convert(value))
            }
        }

        impl From<Vec<$type>> for Value {
            fn from(values: Vec<$type>) -> Self {
                Self::$many(values.into_iter().map($convert).collect())
            }
        }

        impl<const N: usize> From<[$type; N]> for Value {
            fn from(values: [$type; N]) -> Self {
                Vec::from(values).into()
            }
        }
    )*};
}

convert! {
    bool => Int, Ints, i64::from;
    i32 => Int, Ints, i64::from;
    i64 => Int, Ints, i64::from;
    usize => Int, Ints, |n: usize| n as i64;
    f64 => Float, Floats, f64::from;
    &str => Text, Texts, String::from;
    String => Text, Texts, String::from;
}

/// The 16 hex digits of a word.
pub(crate) fn hex(word: u64) -> String {
    format!("{word:016x}")
}

pub(crate) fn unhex(text: &str) -> Option<u64> {
    let is_word = text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    u64::from_str_radix(text, 16).ok().filter(|_| is_word)
}

impl Value {
    /// Reads a value of the type that the protocol calls `letter`.
    pub(crate) fn from_json(letter: &str, json: &Json) -> Option<Self> {
        fn list<T>(json: &Json, entry: fn(&Json) -> Option<T>) -> Option<Vec<T>> {
            json.as_array()?.iter().map(entry).collect()
        }
        let int = |json: &Json| json.as_i64().or(json.as_bool().map(i64::from));
        let float = |json: &Json| unhex(json.as_str()?).map(f64::from_bits);
        let text = |json: &Json| json.as_str().map(String::from);
        match letter {
            "i" => int(json).map(Self::Int),
            "f" => float(json).map(Self::Float),
            "s" => text(json).map(Self::Text),
            "I" => list(json, int).map(Self::Ints),
            "F" => list(json, float).map(Self::Floats),
            _ => list(json, text).map(Self::Texts),
        }
    }

    pub(crate) fn to_json(&self) -> Json {
        match self {
            Self::Int(n) => json!(n),
            Self::Float(x) => json!(hex(x.to_bits())),
            Self::Text(text) => json!(text),
            Self::Ints(list) => json!(list),
            Self::Floats(list) => list.iter().map(|x| hex(x.to_bits())).collect(),
            Self::Texts(list) => json!(list),
        }
    }

    /// Its floats: one, many or none.
    pub fn floats(&self) -> &[f64] {
        match self {
            Self::Float(x) => std::slice::from_ref(x),
            Self::Floats(list) => list,
            _ => &[],
        }
    }

    /// Its floats, to change.
    pub fn floats_mut(&mut self) -> &mut [f64] {
        match self {
            Self::Float(x) => std::slice::from_mut(x),
            Self::Floats(list) => list,
            _ => &mut [],
        }
    }

    /// Its integers: one, many or none.
    pub fn ints(&self) -> &[i64] {
        match self {
            Self::Int(n) => std::slice::from_ref(n),
            Self::Ints(list) => list,
            _ => &[],
        }
    }

    /// Its strings: one, many or none.
    pub fn texts(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Texts(list) => list,
            _ => &[],
        }
    }
}

/// Some fields' names and types, as in `"order:i u:F"`.
pub(crate) type Signature = &'static [&'static str];

/// The name and type letter of each field of a signature.
pub(crate) fn declared(signature: Signature) -> impl Iterator<Item = (&'static str, &'static str)> {
    let words = signature.iter().flat_map(|part| part.split(' '));
    words.filter_map(|word| word.split_once(':'))
}

/// Named values, in order. A list that is absent reads as empty; reading an absent scalar panics.
#[derive(Debug, Clone, Default)]
pub struct Fields(pub(crate) Vec<(&'static str, Value)>);

impl Fields {
    /// These fields, with `key` added or replaced.
    #[must_use]
    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        match self.0.iter_mut().find(|field| field.0 == key) {
            Some(field) => field.1 = value.into(),
            None => self.0.push((key, value.into())),
        }
        self
    }

    /// These fields, with each of `others` added or replaced.
    #[must_use]
    pub fn and(self, others: Self) -> Self {
        (others.0.into_iter()).fold(self, |all, (key, value)| all.with(key, value))
    }

    /// These fields, with `change` applied to every float.
    #[must_use]
    pub fn map_floats(mut self, mut change: impl FnMut(f64) -> f64) -> Self {
        for x in self.0.iter_mut().flat_map(|field| field.1.floats_mut()) {
            *x = change(*x);
        }
        self
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.0.iter().map(|(key, value)| (*key, value))
    }

    /// One value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.iter()
            .find(|field| field.0 == key)
            .map(|field| field.1)
    }

    /// A field of type `F`.
    pub fn floats(&self, key: &str) -> &[f64] {
        self.get(key).map_or(&[], Value::floats)
    }

    /// A field of type `I`.
    pub fn ints(&self, key: &str) -> &[i64] {
        self.get(key).map_or(&[], Value::ints)
    }

    /// A field of type `S`.
    pub fn texts(&self, key: &str) -> &[String] {
        self.get(key).map_or(&[], Value::texts)
    }

    /// A field of type `f`.
    pub fn float(&self, key: &str) -> f64 {
        self.floats(key)[0]
    }

    /// A field of type `i`.
    pub fn int(&self, key: &str) -> i64 {
        self.ints(key)[0]
    }

    /// A field of type `s`.
    pub fn text(&self, key: &str) -> &str {
        &self.texts(key)[0]
    }

    /// Names `values` by the fields of `signature`, in order.
    pub(crate) fn named(signature: Signature, values: Vec<Value>) -> Self {
        Self(
            declared(signature)
                .map(|field| field.0)
                .zip(values)
                .collect(),
        )
    }

    /// Reads every field of `signature`.
    pub(crate) fn from_json(signature: Signature, object: &Json) -> Result<Self, String> {
        let read = |(key, letter): (&'static str, &str)| {
            let json = object.get(key).ok_or(format!("`{key}` is missing"))?;
            let wanted = match letter {
                "i" => "an integer",
                "f" => "a string of 16 hex digits",
                "s" => "a string",
                "I" => "a list of integers",
                "F" => "a list of strings of 16 hex digits",
                _ => "a list of strings",
            };
            let value = Value::from_json(letter, json);
            Ok((key, value.ok_or(format!("`{key}` is not {wanted}"))?))
        };
        declared(signature)
            .map(read)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// Reads the fields of `signature` that are there.
    pub(crate) fn present_in(signature: Signature, object: &Json) -> Self {
        let read = |(key, letter)| Some((key, Value::from_json(letter, object.get(key)?)?));
        Self(declared(signature).filter_map(read).collect())
    }

    pub(crate) fn to_json(&self) -> Map<String, Json> {
        let pairs = self
            .iter()
            .map(|(key, value)| (key.into(), value.to_json()));
        pairs.collect()
    }
}
