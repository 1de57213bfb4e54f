//! NumPy's NPY files, and NPZ archives of them.
//!
//! The header is read here because `npyz` allocates whatever length one claims, parses it by
//! unbounded recursion and multiplies its shape unchecked. Guarding that takes as much code.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::ops::Range;

use zip::ZipArchive;

use super::arrays::{MAX_ENTRIES, Reader, Stored, too_many_entries};
use super::element::{Element, Kind, expect_end, invalid};
use super::entry::Entry;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// The member in which an archive that we wrote keeps all but its arrays.
pub(super) const DESCRIPTION: &str = "liegauge.json";
const MAX_HEADER: usize = 1 << 16;
const MAX_DESCRIPTION: u64 = 1 << 24;

struct Header {
    descr: String,
    fortran_order: bool,
    shape: Vec<usize>,
}

impl Header {
    fn read(input: &mut impl Read) -> io::Result<Self> {
        let mut start = [0; 8];
        input.read_exact(&mut start)?;
        let mut length = [0; 4];
        match start.strip_prefix(MAGIC) {
            Some([1, _]) => input.read_exact(&mut length[..2])?,
            Some([2 | 3, _]) => input.read_exact(&mut length)?,
            _ => return Err(invalid("it is not an NPY array of version 1, 2 or 3")),
        }
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_HEADER {
            return Err(invalid(format!(
                "its header is longer than {MAX_HEADER} bytes"
            )));
        }
        let mut text = vec![0; length];
        input.read_exact(&mut text)?;
        Self::parse(&String::from_utf8_lossy(&text).replace('"', "'"))
            .ok_or_else(|| invalid("its NPY header is malformed"))
    }

    /// Reads `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`.
    fn parse(text: &str) -> Option<Self> {
        let after = |key| {
            Some(
                text.rsplit_once(key)?
                    .1
                    .trim_start()
                    .strip_prefix(':')?
                    .trim(),
            )
        };
        let descr = match after("'descr'")?.strip_prefix('\'') {
            Some(rest) => rest.split_once('\'')?.0,
            None => "record",
        };
        let order = after("'fortran_order'")?.split([',', '}']).next()?;
        let lengths = after("'shape'")?.strip_prefix('(')?.split_once(')')?.0;
        let lengths = lengths.split_terminator(',').map(|length| length.trim());
        Some(Self {
            descr: descr.to_owned(),
            fortran_order: ["False", "True"]
                .iter()
                .position(|word| *word == order.trim())?
                == 1,
            // Python 2 wrote `3L`.
            shape: lengths
                .map(|length| length.trim_end_matches('L').parse().ok())
                .collect::<Option<_>>()?,
        })
    }

    /// The type of a real number, and how many of them make a value.
    fn element(&self) -> Result<(Element, usize), String> {
        let code = self.descr.trim_start_matches(['<', '>', '|', '=']);
        let other = || {
            format!(
                "it holds NumPy's type {}, not plain numbers; save it as float64",
                self.descr
            )
        };
        let (kind, parts) = match code.bytes().next() {
            Some(b'i') => (Kind::Signed, 1),
            Some(b'u' | b'b') => (Kind::Unsigned, 1),
            Some(b'f') => (Kind::Float, 1),
            Some(b'c') => (Kind::Float, 2),
            Some(b'O') => {
                return Err("it is a pickled object array, which is never loaded; \
                            save it again with a numeric dtype"
                    .into());
            }
            _ => return Err(other()),
        };
        let size: usize = code[1..].parse().map_err(|_| other())?;
        let element = Element::new(kind, size / parts, self.descr.starts_with('>'));
        Ok((element.ok_or_else(other)?, parts))
    }

    fn entry(self, name: &str) -> Entry {
        Entry {
            unreadable: self.element().err(),
            column_major: self.fortran_order,
            ..Entry::new(name, self.shape)
        }
    }
}

fn read_array(input: &mut (impl Read + Send), keep: Range<usize>) -> io::Result<Stored> {
    let header = Header::read(input)?;
    let (element, parts) = header.element().map_err(invalid)?;
    let values = element.read(input, keep.start * parts..keep.end * parts)?;
    if keep.end == header.entry("").len() {
        expect_end(input)?;
    }
    Stored::from_parts(values, parts)
}

pub(super) struct Npy(BufReader<File>);

impl Npy {
    pub fn open(mut file: BufReader<File>) -> io::Result<(Self, Vec<Entry>)> {
        let entry = Header::read(&mut file)?.entry("values");
        Ok((Self(file), vec![entry]))
    }
}

impl Reader for Npy {
    fn read(&mut self, _: usize, keep: Range<usize>) -> io::Result<Stored> {
        self.0.rewind()?;
        read_array(&mut self.0, keep)
    }
}

pub(super) struct Npz {
    archive: ZipArchive<BufReader<File>>,
    /// Where each entry is in the archive.
    members: Vec<usize>,
    description: Option<Vec<u8>>,
}

impl Npz {
    pub fn open(file: BufReader<File>) -> io::Result<(Self, Vec<Entry>)> {
        let mut archive = ZipArchive::new(file)?;
        if archive.len() > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        let (mut entries, mut members, mut description) = (Vec::new(), Vec::new(), None);
        for index in 0..archive.len() {
            let mut member = archive.by_index(index)?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            if name == DESCRIPTION && description.is_none() {
                (&mut member)
                    .take(MAX_DESCRIPTION)
                    .read_to_end(description.insert(Vec::new()))?;
                expect_end(&mut member)?;
            } else if let Some(name) = name.strip_suffix(".npy")
                // The Finder adds a shadow of each file to the archives that it makes.
                && !name.starts_with("__MACOSX/")
            {
                let header = Header::read(&mut member);
                entries.push(
                    header
                        .map_err(|error| invalid(format!("{name}: {error}")))?
                        .entry(name),
                );
                members.push(index);
            }
        }
        if entries.is_empty() {
            return Err(invalid(
                "this zip archive holds no NPY arrays; save a spreadsheet as CSV",
            ));
        }
        Ok((
            Self {
                archive,
                members,
                description,
            },
            entries,
        ))
    }
}

impl Reader for Npz {
    fn read(&mut self, index: usize, keep: Range<usize>) -> io::Result<Stored> {
        read_array(&mut self.archive.by_index(self.members[index])?, keep)
    }

    fn description(&self) -> Option<&[u8]> {
        self.description.as_deref()
    }
}
