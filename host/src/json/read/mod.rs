//! Reading. Large arrays go straight into flat vectors, never through a tree.

mod array;
mod chunks;
mod file;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use encoding_rs::Encoding;
use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, LinePosition, NumberFloat, Peek};

pub use file::{MAX_FILE_BYTES, read_bytes};

use super::{Map, Value, number, shorten};
use crate::error::{At, ensure};
use crate::{Array, Error, Result};

/// The deepest nesting of lists and objects that is read.
pub const MAX_DEPTH: usize = 100;

/// Arrays by their dotted place, such as `derivatives.u_x`.
pub(crate) type Arrays = BTreeMap<String, Array>;

/// Parses a document. A byte-order mark is honoured; a repeated key is an error.
pub fn parse(bytes: &[u8]) -> Result<Value> {
    Ok(parse_with_arrays(bytes, |_| false)?.0)
}

/// Reads and [parses](parse) a file.
pub fn read(path: impl AsRef<Path>) -> Result<Value> {
    parse(&read_bytes(&path)?).at(path.as_ref().display())
}

/// Like [`parse`], but a list whose place passes `is_array` is set aside as an
/// [`Array`], and leaves an empty list in the tree.
pub(crate) fn parse_with_arrays(
    bytes: &[u8],
    is_array: fn(&str) -> bool,
) -> Result<(Value, Arrays)> {
    // Text that parses is UTF-8, so without a byte-order mark only a failure needs the check.
    let decoded = Encoding::for_bom(bytes)
        .map(|_| decode(bytes))
        .transpose()?;
    let mut reader = Reader::new(decoded.as_deref().map_or(bytes, str::as_bytes), is_array);
    let mut document = || {
        let peek = reader.jiter.peek()?;
        let value = reader.value(peek, "", 0)?;
        reader.jiter.finish()?;
        Ok(value)
    };
    match document() {
        Ok(value) => Ok((value, reader.arrays)),
        Err(fault) => decode(bytes).and(Err(reader.explain(fault))),
    }
}

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(
        !malformed,
        schema,
        "this is not UTF-8 text; give a JSON file, saved as UTF-8"
    );
    ensure!(
        !text.trim_start().is_empty(),
        schema,
        "the file is empty; expected a JSON object"
    );
    Ok(text)
}

/// The array in a tree's `value`, whose place is `place`.
pub(crate) fn parse_array(value: &Value, place: &str) -> Result<Array> {
    let text = value.to_string();
    let mut reader = Reader::new(text.as_bytes(), |_| false);
    let peek = reader.jiter.peek().map_err(Fault::from);
    let array = peek.and_then(|peek| reader.array(peek, place));
    array.map_err(|fault| reader.explain(fault.under(place)))
}

/// Boxed, to keep the result of each number's parsing small.
type Step<T> = Result<T, Fault>;
struct Fault(Box<Cause>);

enum Cause {
    Syntax(JiterError),
    /// The place grows at its front as the error rises.
    Content {
        error: Error,
        place: String,
    },
}

impl From<JiterError> for Fault {
    #[cold]
    fn from(error: JiterError) -> Self {
        Self(Box::new(Cause::Syntax(error)))
    }
}

impl From<Error> for Fault {
    #[cold]
    fn from(error: Error) -> Self {
        let place = String::new();
        Self(Box::new(Cause::Content { error, place }))
    }
}

impl Fault {
    #[cold]
    fn under(mut self, outer: impl Display) -> Self {
        if let Cause::Content { place, .. } = &mut *self.0 {
            *place = format!("{outer}{place}");
        }
        self
    }
}

struct Reader<'a> {
    text: &'a [u8],
    /// Where in `text` the input of `jiter` starts.
    offset: usize,
    jiter: Jiter<'a>,
    is_array: fn(&str) -> bool,
    arrays: Arrays,
}

impl<'a> Reader<'a> {
    fn new(text: &'a [u8], is_array: fn(&str) -> bool) -> Self {
        Self {
            text,
            offset: 0,
            jiter: tokens(text),
            is_array,
            arrays: Arrays::new(),
        }
    }

    /// The text that has not been read.
    fn rest(&self) -> &'a [u8] {
        &self.text[self.offset + self.jiter.current_index()..]
    }

    /// Passes over `len` bytes. A `Jiter` cannot seek, but keeps no state between values.
    fn skip(&mut self, len: usize) {
        self.offset += self.jiter.current_index() + len;
        self.jiter = tokens(&self.text[self.offset..]);
    }

    fn explain(&self, fault: Fault) -> Error {
        match *fault.0 {
            Cause::Content { error, place } => error.at(shorten(place.trim_start_matches('.'))),
            Cause::Syntax(error) => {
                let position = LinePosition::find(self.text, self.offset + error.index);
                let advice = match &error.error_type {
                    JiterErrorType::JsonError(JsonErrorType::TrailingCharacters) => {
                        "a file holds one JSON value"
                    }
                    _ => "check that the file is complete, and is JSON",
                };
                Error::schema(format_args!("{}; {advice}", error.error_type)).at(position)
            }
        }
    }

    /// `place` is exact only near the top, where arrays are looked for.
    fn value(&mut self, peek: Peek, place: &str, depth: usize) -> Step<Value> {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        Ok(match peek {
            Peek::Null => self.jiter.known_null().map(|()| Value::Null)?,
            Peek::True | Peek::False => self.jiter.known_bool(peek)?.into(),
            Peek::String => self.jiter.known_str()?.into(),
            Peek::Object => self.object(place, depth)?.into(),
            Peek::Array if (self.is_array)(place) => {
                let array = self.array(peek, place)?;
                self.arrays.insert(place.to_owned(), array);
                Value::Array(Vec::new())
            }
            Peek::Array => {
                let mut items = Vec::new();
                let mut next = self.jiter.known_array()?;
                while let Some(peek) = next {
                    let item = self.value(peek, "[]", depth + 1);
                    items.push(item.map_err(|e| e.under(format_args!("[{}]", items.len())))?);
                    next = self.jiter.array_step()?;
                }
                items.into()
            }
            _ => exact_number(self.jiter.known_number_bytes(peek)?)?,
        })
    }

    fn object(&mut self, place: &str, depth: usize) -> Step<Map> {
        let mut map = Map::new();
        let mut next = self.jiter.known_object()?.map(str::to_owned);
        while let Some(key) = next {
            let under = |fault: Fault| fault.under(format_args!(".{key}"));
            if map.contains_key(&key) {
                return Err(under(
                    Error::schema("this key appears twice; keep one").into(),
                ));
            }
            let inner = match depth {
                0 => key.clone(),
                1 => format!("{place}.{key}"),
                _ => String::new(),
            };
            let peek = self.jiter.peek()?;
            let value = self.value(peek, &inner, depth + 1).map_err(under)?;
            map.insert(key, value);
            next = self.jiter.next_key()?.map(str::to_owned);
        }
        Ok(map)
    }
}

fn tokens(text: &[u8]) -> Jiter<'_> {
    Jiter::new(text).with_allow_inf_nan()
}

/// Integers keep every digit, however many. Other numbers become `f64`.
fn exact_number(bytes: &[u8]) -> Result<Value> {
    if bytes.iter().all(|&b| b == b'-' || b.is_ascii_digit()) {
        return serde_json::from_slice(bytes).map_err(Error::schema);
    }
    NumberFloat::from_bytes(bytes, true)
        .map(|x| number(x.0))
        .map_err(Error::schema)
}

#[cold]
fn too_deep() -> Fault {
    Error::scope(format_args!(
        "nested deeper than the limit of {MAX_DEPTH}; flatten it"
    ))
    .into()
}
