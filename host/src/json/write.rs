//! Writing. Large arrays are formatted in blocks, never through a tree.

use std::io::{self, Write};
use std::path::Path;

use super::{Map, Value, number};
use crate::files::write_blocks;
use crate::{Array, Result, output};

/// Anything that can be written as compact, strict JSON.
pub trait ToJson {
    /// Writes the JSON text to `out`.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// The JSON text.
    fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        self.write_json(&mut bytes)
            .expect("a Vec accepts every write");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }

    /// Writes a JSON file, whole or not at all.
    fn write(&self, path: impl AsRef<Path>) -> Result<()>
    where
        Self: Sized,
    {
        output::write(path, |out| {
            self.write_json(out)?;
            Ok(out.write_all(b"\n")?)
        })
    }
}

macro_rules! through_serde {
    ($($type:ty),*) => {$(
        impl ToJson for $type {
            fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
                Ok(serde_json::to_writer(out, self)?)
            }
        }
    )*};
}
through_serde!(Value, Map, bool, &str, String, Vec<String>, Vec<Map>);

impl<T: ToJson> ToJson for Option<T> {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Some(value) => value.write_json(out),
            None => out.write_all(b"null"),
        }
    }
}

impl ToJson for Vec<f64> {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Nested(&[self.len()], self).write_json(out)
    }
}

impl ToJson for Array {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Nested(self.shape(), self.data()).write_json(out)
    }
}

/// An object over borrowed members.
pub(crate) struct Object<'a>(pub Vec<(&'a str, &'a dyn ToJson)>);

impl ToJson for Object<'_> {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(b"{")?;
        for (i, (key, value)) in self.0.iter().enumerate() {
            out.write_all(if i == 0 { b"" } else { b"," })?;
            key.write_json(out)?;
            out.write_all(b":")?;
            value.write_json(out)?;
        }
        out.write_all(b"}")
    }
}

/// Appends the shortest text that reads back as `x`.
#[inline]
pub fn push_float(text: &mut Vec<u8>, x: f64) {
    if x.is_finite() {
        text.extend_from_slice(zmij::Buffer::new().format_finite(x).as_bytes());
    } else {
        text.extend_from_slice(number(x).to_string().as_bytes());
    }
}

pub(crate) trait Element: Copy + Sync {
    fn push(self, text: &mut Vec<u8>);
}

impl Element for f64 {
    #[inline]
    fn push(self, text: &mut Vec<u8>) {
        push_float(text, self);
    }
}

impl Element for bool {
    fn push(self, text: &mut Vec<u8>) {
        text.extend_from_slice(if self { b"true" } else { b"false" });
    }
}

/// A shape and its row-major elements, as nested lists.
pub(crate) struct Nested<'a, T>(pub &'a [usize], pub &'a [T]);

/// Elements that a thread formats at a time.
const BLOCK: usize = 1 << 13;

impl<T: Element> Nested<'_, T> {
    /// Formats the block at `start`. Each element is followed by the brackets
    /// that it closes and, unless it is the last, those that the next opens.
    fn format(&self, start: usize, text: &mut Vec<u8>) {
        let Self(shape, data) = *self;
        let mut index = vec![0; shape.len()];
        let mut rest = start;
        for (i, &len) in index.iter_mut().zip(shape).rev() {
            (*i, rest) = (rest % len, rest / len);
        }
        text.clear();
        for &element in data.iter().skip(start).take(BLOCK) {
            element.push(text);
            let mut closed = 0;
            for (i, &len) in index.iter_mut().zip(shape).rev() {
                *i += 1;
                if *i < len {
                    break;
                }
                *i = 0;
                closed += 1;
            }
            match closed {
                _ if closed == shape.len() => text.extend(b"]".repeat(closed)),
                0 => text.push(b','),
                1 => text.extend_from_slice(b"],["),
                _ => text.extend([b"]".repeat(closed), vec![b','], b"[".repeat(closed)].concat()),
            }
        }
    }
}

impl<T: Element> ToJson for Nested<'_, T> {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self(shape, data) = *self;
        if data.is_empty() {
            let filled = shape.iter().take_while(|&&len| len > 0).collect::<Vec<_>>();
            let nest = |inner, &&len| Value::Array(vec![inner; len]);
            return filled
                .iter()
                .rev()
                .fold(Value::Array(Vec::new()), nest)
                .write_json(out);
        }
        out.write_all(&b"[".repeat(shape.len()))?;
        let format = |block, text: &mut Vec<u8>| {
            self.format(block * BLOCK, text);
            Ok(())
        };
        write_blocks(data.len().div_ceil(BLOCK), BLOCK, format, |text| {
            out.write_all(text)
        })
    }
}
