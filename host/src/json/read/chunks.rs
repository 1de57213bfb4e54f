//! A large array, cut at commas and read on every thread.
//!
//! This path explains nothing. It gives up at any fault, and the plain reader then finds the first.

use jiter::Peek;
use lexical_parse_float::format::JSON;
use lexical_parse_float::{FromLexicalWithOptions, Options};
use rayon::prelude::*;

use super::array::plain_element;
use super::{MAX_DEPTH, tokens};
use crate::Array;
use crate::json::non_finite;

/// Bytes that a thread reads at a time.
const CHUNK: usize = 1 << 18;

/// The array that `text` starts with and its length in bytes, if it is large and faultless.
pub(super) fn read(text: &[u8], is_mask: bool) -> Option<(Array, usize)> {
    read_in(CHUNK, text, is_mask)
}

fn read_in(size: usize, text: &[u8], is_mask: bool) -> Option<(Array, usize)> {
    let (chunks, len) = cut(size, text)?;
    let counts: Vec<usize> = (chunks.par_iter())
        .map(|chunk| memchr::memchr_iter(b',', chunk).count() + 1)
        .collect();
    let mut array = Array::zeros([counts.iter().sum()]).ok()?;
    let (mut rest, mut before, mut jobs) = (array.data_mut(), 0, Vec::new());
    for (chunk, count) in chunks.into_iter().zip(counts) {
        jobs.push((chunk, before, rest.split_off_mut(..count)?));
        before += count;
    }
    let rank = brackets(&mut { text }, b'[');
    if !(1..=MAX_DEPTH).contains(&rank) {
        return None;
    }
    let nesting = (jobs.into_par_iter().with_max_len(1))
        .map(|(chunk, before, out)| read_chunk(chunk, before, rank, is_mask, out))
        .try_reduce_with(Nesting::then)??;
    let shape = nesting.shape(before)?;
    Some((Array::new(shape, array.into_data()).ok()?, len))
}

/// The array's text, cut at the first comma after every `size` bytes, and its whole length.
fn cut(size: usize, text: &[u8]) -> Option<(Vec<&[u8]>, usize)> {
    // An array ends before the next key's colon, or the end of its object.
    let stop = |block| memchr::memchr2(b':', b'}', block);
    let (first, rest) = text.split_at_checked(size)?;
    if stop(first).is_some() {
        return None;
    }
    let blocks = rest.par_chunks(size).enumerate();
    let stop = (blocks.by_uniform_blocks(64))
        .find_map_first(|(i, block)| Some((i + 1) * size + stop(block)?));
    let len = memchr::memrchr(b']', &text[..stop.unwrap_or(text.len())])? + 1;
    let (mut chunks, mut rest) = (Vec::new(), &text[..len]);
    while let Some(comma) = rest.get(size..).and_then(|far| memchr::memchr(b',', far)) {
        chunks.push(&rest[..size + comma]);
        rest = &rest[size + comma + 1..];
    }
    chunks.push(rest);
    Some((chunks, len))
}

/// Fills `out` with the elements of `text`, which follow `before` others.
fn read_chunk(
    mut text: &[u8],
    before: usize,
    rank: usize,
    is_mask: bool,
    out: &mut [f64],
) -> Option<Nesting> {
    let mut levels = vec![Ends::default(); rank];
    let opened = brackets(&mut text, b'[');
    let mut closed = 0;
    for (i, out) in out.iter_mut().enumerate() {
        if i > 0 {
            text = text.strip_prefix(b",")?;
            if brackets(&mut text, b'[') != closed {
                return None;
            }
        }
        let len;
        (*out, len) = element(text, is_mask)?;
        text = &text[len..];
        closed = brackets(&mut text, b']');
        for ends in levels.get_mut(..closed)? {
            ends.add(Ends {
                count: 1,
                period: before + i + 1,
            });
        }
    }
    text.is_empty().then_some(Nesting {
        opened,
        closed,
        levels,
    })
}

/// The element that `text` starts with, and its length in bytes.
#[inline(always)]
fn element(text: &[u8], is_mask: bool) -> Option<(f64, usize)> {
    // This is jiter's own call for a number, and is a third quicker without jiter around it.
    if let Ok(found) = f64::from_lexical_partial_with_options::<JSON>(text, &Options::new()) {
        return Some(found);
    }
    let mut jiter = tokens(text);
    let x = match plain_element(&mut jiter, Peek::new(*text.first()?), is_mask).ok()? {
        Some(x) => x,
        None => non_finite(jiter.next_str().ok()?)?,
    };
    Some((x, jiter.current_index()))
}

/// Passes over white space and one kind of bracket, and counts the brackets.
#[inline(always)]
fn brackets(text: &mut &[u8], bracket: u8) -> usize {
    let mut count = 0;
    while let [byte, rest @ ..] = *text {
        if *byte == bracket {
            count += 1;
        } else if !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
            break;
        }
        *text = rest;
    }
    count
}

/// The brackets around a run of elements. Each comma in it has as many on either side.
struct Nesting {
    /// Before the first element.
    opened: usize,
    /// After the last.
    closed: usize,
    /// The innermost lists come first.
    levels: Vec<Ends>,
}

impl Nesting {
    fn then(mut self, next: Self) -> Option<Self> {
        for (ends, more) in self.levels.iter_mut().zip(next.levels) {
            ends.add(more);
        }
        (self.closed == next.opened).then_some(Self {
            closed: next.closed,
            ..self
        })
    }

    /// The shape of all `len` elements, if they are one rectangular array.
    fn shape(&self, len: usize) -> Option<Vec<usize>> {
        let (mut shape, mut inner) = (Vec::new(), 1);
        for &Ends { count, period } in &self.levels {
            // Lists end only at multiples of the period, so this many are all of that size.
            if count.checked_mul(period)? != len {
                return None;
            }
            shape.insert(0, period / inner);
            inner = period;
        }
        (inner == len).then_some(shape)
    }
}

/// Where the lists of one level end.
#[derive(Clone, Copy, Default)]
struct Ends {
    count: usize,
    /// The greatest common divisor of the numbers of elements before each end.
    period: usize,
}

impl Ends {
    #[inline(always)]
    fn add(&mut self, mut other: Self) {
        self.count += other.count;
        // Euclid's algorithm, with no division for the lists of one that a lone field has.
        if self.period != 1 {
            while self.period != 0 {
                (self.period, other.period) = (other.period % self.period, self.period);
            }
            self.period = other.period;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Reader;
    use super::*;
    use crate::random::Random;

    const GOOD: &str =
        r#"0 -0 1.5 -2e-3 1E+400 123456789012345678901234 null NaN -Infinity "Infinity" true"#;
    const BAD: &str = r#"[ ] , ],[ ]],[[ [] + - . e 0 inf nan " "a,b" : } {"#;

    fn pick(words: &'static str, random: &mut Random) -> &'static str {
        let words: Vec<_> = words.split(' ').collect();
        words[random.below(words.len())]
    }

    fn nested(shape: &[usize], random: &mut Random) -> String {
        let text = match shape.split_first() {
            None => pick(GOOD, random).into(),
            Some((&len, inner)) => {
                let items: Vec<_> = (0..len).map(|_| nested(inner, random)).collect();
                format!("[{}]", items.join(","))
            }
        };
        let [before, after] = [(); 2].map(|()| ["", "", " ", "\r\n\t"][random.below(4)]);
        format!("{before}{text}{after}")
    }

    #[test]
    fn any_cut_agrees_with_the_plain_reader() {
        let mut random = Random::new(3);
        let bits = |(array, len): (Array, usize)| {
            let bits = Vec::from_iter(array.data().iter().map(|x| x.to_bits()));
            (array.shape().to_vec(), bits, len)
        };
        for _ in 0..30_000 {
            let shape = Vec::from_iter((0..=random.below(4)).map(|_| 1 + random.below(3)));
            let mut text = nested(&shape, &mut random).trim().to_owned();
            let (faults, size) = (random.below(3), 1 + random.below(text.len().min(20)));
            for _ in 0..faults {
                let start = 1 + random.below(text.len());
                let end = text.len().min(start + random.below(3));
                text.replace_range(start..end, pick(BAD, &mut random));
            }
            text += [r#", "next": [1]}"#, "}", ""][random.below(3)];
            let is_mask = random.below(4) > 0;
            // The text is too short for this to use chunks.
            let mut reader = Reader::new(text.as_bytes(), |_| false);
            let plain = reader.array(Peek::Array, if is_mask { "mask" } else { "values" });
            let plain = plain
                .ok()
                .map(|array| (array, reader.jiter.current_index()));
            let found = read_in(size, text.as_bytes(), is_mask);
            if found.is_some() || faults == 0 {
                assert_eq!(found.map(bits), plain.map(bits), "{size}: {text}");
            }
        }
    }

    #[test]
    fn ragged_lists_of_the_right_total_are_refused() {
        for text in [
            "[[1,2],[3],[4,5,6]]",
            "[[1,2,3,4],[5,6]]",
            "[[[1],[2],[3]],[[4]]]",
            "[[[1,2]],[[3],[4]]]",
            "[[1,2],3,4]",
            "[1,2],[3,4]",
        ] {
            for size in 1..text.len() {
                assert!(read_in(size, text.as_bytes(), false).is_none(), "{text}");
            }
        }
    }
}
