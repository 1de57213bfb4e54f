//! Nested lists of numbers, read into one flat vector.

use std::fmt::Display;

use jiter::{Jiter, JiterResult, Peek};

use super::{Fault, MAX_DEPTH, Reader, Step, chunks, too_deep};
use crate::array::reserve;
use crate::json::{brief, non_finite};
use crate::{Array, Error};

/// An array being read. Its first element fixes the rank, and the first list
/// at each depth fixes that axis.
#[derive(Default)]
struct Growing {
    shape: Vec<Option<usize>>,
    data: Vec<f64>,
    is_mask: bool,
}

impl Reader<'_> {
    pub(super) fn array(&mut self, peek: Peek, place: &str) -> Step<Array> {
        let is_mask = place.ends_with("mask");
        if let Some((array, len)) = chunks::read(self.rest(), is_mask) {
            self.skip(len);
            return Ok(array);
        }
        let mut array = Growing {
            is_mask,
            ..Growing::default()
        };
        match peek {
            Peek::Array => self.list(&mut array, 0)?,
            _ => self.element(&mut array, peek, 0)?,
        }
        array.data.shrink_to_fit();
        let shape: Vec<usize> = array.shape.into_iter().flatten().collect();
        Ok(Array::new(shape, array.data)?)
    }

    fn list(&mut self, array: &mut Growing, depth: usize) -> Step<()> {
        if depth == array.shape.len() {
            if !array.data.is_empty() {
                return Err(ragged("a list", "a number"));
            }
            if depth == MAX_DEPTH {
                return Err(too_deep());
            }
            array.shape.push(None);
        }
        let mut len = 0;
        let mut next = self.jiter.known_array()?;
        while let Some(peek) = next {
            match peek {
                Peek::Array => self.list(array, depth + 1),
                _ => self.element(array, peek, depth + 1),
            }
            .map_err(|fault| fault.under(format_args!("[{len}]")))?;
            len += 1;
            next = self.jiter.array_step()?;
        }
        let expected = *array.shape[depth].get_or_insert(len);
        if len != expected {
            return Err(ragged(format_args!("{len} entries"), expected));
        }
        Ok(())
    }

    #[inline(always)]
    fn element(&mut self, array: &mut Growing, peek: Peek, depth: usize) -> Step<()> {
        if depth != array.shape.len() {
            return Err(ragged("a single value", "a list"));
        }
        let x = match plain_element(&mut self.jiter, peek, array.is_mask)? {
            Some(x) => x,
            None => self.unusual_element(peek)?,
        };
        let len = array.data.len();
        if len == array.data.capacity() {
            Array::checked_len(&[len + 1])?;
            reserve(&mut array.data, len / 2 + 16)?;
        }
        array.data.push(x);
        Ok(())
    }

    #[cold]
    fn unusual_element(&mut self, peek: Peek) -> Step<f64> {
        let found = self.value(peek, "[]", 2)?;
        let error =
            || Error::schema(format_args!("expected a number, found {}", brief(&found))).into();
        found.as_str().and_then(non_finite).ok_or_else(error)
    }
}

/// A number, `null` or a mask's flag. Anything else is left unread.
#[inline(always)]
pub(super) fn plain_element(
    jiter: &mut Jiter,
    peek: Peek,
    is_mask: bool,
) -> JiterResult<Option<f64>> {
    Ok(Some(match peek {
        _ if peek.is_num() => jiter.known_float(peek)?,
        Peek::Null => jiter.known_null().map(|()| f64::NAN)?,
        Peek::True | Peek::False if is_mask => jiter.known_bool(peek)?.into(),
        _ => return Ok(None),
    }))
}

#[cold]
fn ragged(found: impl Display, expected: impl Display) -> Fault {
    let message = format_args!("has {found} where earlier rows have {expected}");
    Error::shape(format_args!(
        "{message}; make the array rectangular, with null for gaps"
    ))
    .into()
}
