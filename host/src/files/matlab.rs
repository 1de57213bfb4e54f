//! MATLAB's level 5 files, which `save -v6` and `save -v7` write.
//!
//! Variables are streamed, so that listing a file inflates only its headers and structs.
//! The `matfile` crate cannot serve: it inflates every variable without a bound, passes over
//! structs, and prints to standard output.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Take};
use std::ops::Range;

use flate2::bufread::ZlibDecoder;

use super::arrays::{MAX_DEPTH, MAX_ENTRIES, Reader, Stored, too_many_entries};
use super::element::{Element, Kind, expect_end, invalid, skip};
use super::entry::Entry;

pub(super) const HEADER: usize = 128;
const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const STRUCT_CLASS: u32 = 2;
const OPAQUE_CLASS: u32 = 17;
const NUMERIC_CLASSES: Range<u32> = 6..16;
const COMPLEX_FLAG: u32 = 0x800;
/// The longest name, shape or list of field names, in bytes.
const MAX_LABEL: u64 = 1 << 16;

/// The type and size of a data element.
struct Tag {
    kind: u32,
    size: u64,
    /// The offset of the next element.
    end: u64,
}

/// One variable's bytes, inflated.
struct Stream<'a> {
    input: Take<Box<dyn Read + Send + 'a>>,
    big_endian: bool,
}

impl<'a> Stream<'a> {
    fn new(input: impl Read + Send + 'a, big_endian: bool) -> Self {
        Self {
            input: (Box::new(input) as Box<dyn Read + Send>).take(u64::MAX),
            big_endian,
        }
    }

    fn offset(&self) -> u64 {
        u64::MAX - self.input.limit()
    }

    fn advance_to(&mut self, offset: u64) -> io::Result<()> {
        let ahead = offset.checked_sub(self.offset());
        skip(
            &mut self.input,
            ahead.ok_or_else(|| invalid("its elements overlap"))?,
        )
    }

    fn word(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.input.read_exact(&mut bytes)?;
        Ok(word(bytes, self.big_endian))
    }

    fn tag(&mut self) -> io::Result<Tag> {
        let first = self.word()?;
        let (size, room) = match u64::from(first >> 16) {
            0 => self
                .word()
                .map(u64::from)
                .map(|size| (size, size.next_multiple_of(8)))?,
            // Up to four bytes of data share a word with their tag.
            size => (size, 4),
        };
        Ok(Tag {
            kind: first & 0xffff,
            size,
            end: self.offset() + room,
        })
    }

    fn bytes(&mut self) -> io::Result<Vec<u8>> {
        let tag = self.tag()?;
        if tag.size > MAX_LABEL {
            return Err(invalid(format!(
                "a name or shape is longer than {MAX_LABEL} bytes"
            )));
        }
        let mut bytes = vec![0; tag.size as usize];
        self.input.read_exact(&mut bytes)?;
        self.advance_to(tag.end)?;
        Ok(bytes)
    }

    fn words(&mut self) -> io::Result<Vec<u32>> {
        Ok(self
            .bytes()?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| word(bytes, self.big_endian))
            .collect())
    }

    /// Reads part of `count` numbers, which may be stored in a smaller type than their class.
    fn numbers(&mut self, count: usize, keep: Range<usize>) -> io::Result<Vec<f64>> {
        let tag = self.tag()?;
        let (kind, size) = match tag.kind {
            1 => (Kind::Signed, 1),
            2 => (Kind::Unsigned, 1),
            3 => (Kind::Signed, 2),
            4 => (Kind::Unsigned, 2),
            5 => (Kind::Signed, 4),
            6 => (Kind::Unsigned, 4),
            7 => (Kind::Float, 4),
            9 => (Kind::Float, 8),
            12 => (Kind::Signed, 8),
            13 => (Kind::Unsigned, 8),
            other => return Err(invalid(format!("its data have the unknown type {other}"))),
        };
        let element = Element::new(kind, size, self.big_endian)
            .filter(|_| tag.size == (count as u64).saturating_mul(size as u64))
            .ok_or_else(|| invalid("its data do not fill its shape"))?;
        let values = element.read(&mut self.input, keep)?;
        self.advance_to(tag.end)?;
        Ok(values)
    }
}

fn word(bytes: [u8; 4], big_endian: bool) -> u32 {
    if big_endian {
        u32::from_be_bytes(bytes)
    } else {
        u32::from_le_bytes(bytes)
    }
}

/// Where an array's numbers are.
struct Place {
    /// The offset of its variable in the file.
    variable: u64,
    /// The offset of the numbers in the variable.
    offset: u64,
    count: usize,
    complex: bool,
    /// Whether nothing follows it in the variable.
    whole: bool,
}

/// The arrays found so far.
struct Listing {
    entries: Vec<Entry>,
    places: Vec<Place>,
    /// How many more bytes of structs may be inflated to find their fields.
    budget: u64,
}

impl Listing {
    /// Lists the matrix that starts here, and the fields in it if it is one struct.
    fn add(&mut self, stream: &mut Stream, variable: u64, path: &[String]) -> io::Result<u64> {
        let tag = stream.tag()?;
        if tag.kind != MATRIX {
            return Err(invalid(format!(
                "the variable at byte {variable} is not a matrix"
            )));
        }
        if tag.size == 0 {
            return Ok(tag.end);
        }
        if self.entries.len() == MAX_ENTRIES {
            return Err(too_many_entries());
        }
        let flags = stream.words()?.first().copied().unwrap_or_default();
        let class = flags & 0xff;
        let shape = if class == OPAQUE_CLASS {
            Vec::new()
        } else {
            stream.words()?
        };
        let own_name = text(&stream.bytes()?);
        let path = if path.is_empty() { &[own_name] } else { path };
        let mut entry = Entry::new(
            &path.join("/"),
            shape.iter().map(|&len| len as usize).collect(),
        );
        entry.column_major = true;
        if class == STRUCT_CLASS && entry.len() == 1 && path.len() < MAX_DEPTH {
            self.add_fields(stream, variable, path, &tag)?;
        } else if !entry.name.is_empty() {
            if !NUMERIC_CLASSES.contains(&class) {
                entry.unreadable = Some("it is not a full numeric matrix".into());
            }
            self.places.push(Place {
                variable,
                offset: stream.offset(),
                count: entry.len(),
                complex: flags & COMPLEX_FLAG != 0,
                whole: path.len() == 1,
            });
            self.entries.push(entry);
        }
        Ok(tag.end)
    }

    fn add_fields(
        &mut self,
        stream: &mut Stream,
        variable: u64,
        path: &[String],
        tag: &Tag,
    ) -> io::Result<()> {
        let width = stream
            .words()?
            .first()
            .map_or(1, |&width| width.max(1) as usize);
        for name in stream.bytes()?.chunks(width) {
            let end = self.add(stream, variable, &[path, &[text(name)]].concat())?;
            let left = self
                .budget
                .checked_sub(end.saturating_sub(stream.offset()) + 8);
            self.budget = left.filter(|_| end <= tag.end).ok_or_else(|| {
                invalid(format!(
                    "the struct {} is far larger than the file",
                    path.join("/")
                ))
            })?;
            stream.advance_to(end)?;
        }
        Ok(())
    }
}

fn text(bytes: &[u8]) -> String {
    let name = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(&name[..name.len().min(255)]).into_owned()
}

pub(super) struct Mat {
    file: BufReader<File>,
    big_endian: bool,
    places: Vec<Place>,
}

impl Mat {
    /// `max_values` bounds how much is inflated to list the file.
    pub fn open(
        file: BufReader<File>,
        big_endian: bool,
        max_values: usize,
    ) -> io::Result<(Self, Vec<Entry>)> {
        let length = file.get_ref().metadata()?.len();
        let mut mat = Self {
            file,
            big_endian,
            places: Vec::new(),
        };
        let mut listing = Listing {
            entries: Vec::new(),
            places: Vec::new(),
            budget: 4 * max_values as u64,
        };
        let mut variable = HEADER as u64;
        while variable < length {
            let (mut stream, next) = mat.variable(variable)?;
            if next > length {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            listing.add(&mut stream, variable, &[])?;
            variable = next;
        }
        mat.places = listing.places;
        Ok((mat, listing.entries))
    }

    /// The variable at `offset`, and the offset of the next.
    fn variable(&mut self, offset: u64) -> io::Result<(Stream<'_>, u64)> {
        self.file.seek(SeekFrom::Start(offset))?;
        let tag = Stream::new(&mut self.file, self.big_endian).tag()?;
        let stream = if tag.kind == COMPRESSED {
            Stream::new(
                ZlibDecoder::new((&mut self.file).take(tag.size)),
                self.big_endian,
            )
        } else {
            self.file.seek(SeekFrom::Start(offset))?;
            Stream::new((&mut self.file).take(8 + tag.size), self.big_endian)
        };
        Ok((stream, offset + 8 + tag.size))
    }
}

impl Reader for Mat {
    fn read(&mut self, index: usize, keep: Range<usize>) -> io::Result<Stored> {
        let Place {
            variable,
            offset,
            count,
            complex,
            whole,
        } = self.places[index];
        let (mut stream, _) = self.variable(variable)?;
        stream.advance_to(offset)?;
        let real = stream.numbers(count, keep.clone())?;
        let imaginary = complex.then(|| stream.numbers(count, keep)).transpose()?;
        if whole {
            expect_end(&mut stream.input)?;
        }
        Ok(Stored { real, imaginary })
    }
}
