//! Named arrays in a file of any binary format, listed at once and read on demand.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader};
use std::ops::Range;
use std::path::Path;

use super::element::{invalid, reserve};
use super::entry::{Entry, Samples};
use super::hdf5::Hdf5;
use super::matlab::Mat;
use super::numpy::{Npy, Npz};
use super::strided;
use crate::error::{At, ensure};
use crate::{Array, Error, Result};

/// The most arrays, and the most groups, in a file.
pub const MAX_ENTRIES: usize = 100_000;
/// Groups and structs nested deeper than this are passed over.
pub const MAX_DEPTH: usize = 16;
const MAX_RANK: usize = 64;

#[derive(Clone, Copy)]
pub(super) enum Format {
    Npy,
    Npz,
    Mat { big_endian: bool },
    Hdf5,
}

/// What a format provides. Data that break its rules are `InvalidData`.
pub(super) trait Reader {
    /// The values at `keep` in storage order: whole slices of the slowest axis.
    fn read(&mut self, index: usize, keep: Range<usize>) -> io::Result<Stored>;

    /// Numbers attached to the file as a whole.
    fn attributes(&self) -> &[(String, f64)] {
        &[]
    }

    /// The JSON part of a result that was saved as arrays.
    fn description(&self) -> Option<&[u8]> {
        None
    }
}

pub(super) struct Stored {
    pub real: Vec<f64>,
    pub imaginary: Option<Vec<f64>>,
}

impl Stored {
    /// From real numbers, or from the two parts of complex ones in turn.
    pub fn from_parts(mut real: Vec<f64>, parts: usize) -> io::Result<Self> {
        if parts == 1 {
            return Ok(Self {
                real,
                imaginary: None,
            });
        }
        let mut imaginary = reserve(real.len() / 2)?;
        for i in 0..real.len() / 2 {
            imaginary.push(real[2 * i + 1]);
            real[i] = real[2 * i];
        }
        real.truncate(imaginary.len());
        real.shrink_to_fit();
        Ok(Self {
            real,
            imaginary: Some(imaginary),
        })
    }
}

pub(super) fn too_many_entries() -> io::Error {
    invalid(format!("it holds more than {MAX_ENTRIES} arrays or groups"))
}

/// How many values a file of this size may expand to. Zeros and masks reach deflate's utmost ratio,
/// so that is allowed while it costs no more than 2 GiB.
fn max_values(bytes: u64) -> usize {
    let utmost = bytes.saturating_mul(1032).clamp(1 << 25, 1 << 28);
    usize::try_from(utmost.max(bytes.saturating_mul(32))).unwrap_or(usize::MAX)
}

/// A file of named arrays.
pub struct ArrayFile {
    reader: Box<dyn Reader>,
    entries: Vec<Entry>,
    by_name: HashMap<String, usize>,
    /// How many more values may be read, and how many have been from each entry.
    budget: usize,
    spent: Vec<usize>,
}

impl ArrayFile {
    pub(super) fn open(path: &Path, file: BufReader<File>, format: Format) -> Result<Self> {
        fn boxed(opened: (impl Reader + 'static, Vec<Entry>)) -> (Box<dyn Reader>, Vec<Entry>) {
            (Box::new(opened.0), opened.1)
        }
        let budget = max_values(file.get_ref().metadata()?.len());
        let opened = match format {
            Format::Npy => Npy::open(file).map(boxed),
            Format::Npz => Npz::open(file).map(boxed),
            Format::Mat { big_endian } => Mat::open(file, big_endian, budget).map(boxed),
            Format::Hdf5 => Hdf5::open(path, budget).map(boxed),
        };
        let (reader, entries) = opened.map_err(typed)?;
        let mut by_name = HashMap::new();
        for (index, Entry { name, shape, .. }) in entries.iter().enumerate() {
            ensure!(
                shape.len() <= MAX_RANK,
                scope,
                "{name}: has more than {MAX_RANK} axes"
            );
            let new = by_name.insert(name.clone(), index).is_none();
            ensure!(new, schema, "two arrays are called {name}; rename one");
        }
        Ok(Self {
            reader,
            spent: vec![0; entries.len()],
            entries,
            by_name,
            budget,
        })
    }

    /// Every array. Other methods take an index into this list.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The array with exactly this name, or else the only one whose name differs just in case.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = name.trim_start_matches('/');
        self.by_name.get(name).copied().or_else(|| {
            let mut alike = (0..self.entries.len())
                .filter(|&i| self.entries[i].name.eq_ignore_ascii_case(name));
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    /// "the file holds ...", for messages.
    pub fn contents(&self) -> String {
        const SHOWN: usize = 12;
        let mut names: Vec<_> = self
            .entries
            .iter()
            .take(SHOWN)
            .map(Entry::to_string)
            .collect();
        match self.entries.len() {
            0 => names.push("no arrays".into()),
            1..=SHOWN => {}
            all => names.push(format!("and {} more", all - SHOWN)),
        }
        format!("the file holds {}", names.join(", "))
    }

    /// The numeric attributes of an HDF5 file's root.
    pub fn attributes(&self) -> &[(String, f64)] {
        self.reader.attributes()
    }

    pub(super) fn description(&self) -> Option<&[u8]> {
        self.reader.description()
    }

    /// Reads a whole array.
    pub fn read(&mut self, index: usize) -> Result<Samples> {
        self.read_part(index, None)
    }

    /// Reads an array, or only a range of one axis, which must lie within it.
    pub(crate) fn read_part(
        &mut self,
        index: usize,
        part: Option<(usize, Range<usize>)>,
    ) -> Result<Samples> {
        let entry = &self.entries[index];
        if let Some(reason) = &entry.unreadable {
            return Err(Error::schema(reason).at(&entry.name));
        }
        let flip = |mut list: Vec<usize>| {
            if entry.column_major {
                list.reverse();
            }
            list
        };
        let (mut stored, mut keep) = (flip(entry.shape.clone()), 0..entry.len());
        let last = stored.len().saturating_sub(1);
        let mut part = part.map(|(axis, range)| {
            (
                if entry.column_major {
                    last - axis
                } else {
                    axis
                },
                range,
            )
        });
        if let Some((_, rows)) = part.take_if(|(axis, _)| *axis == 0) {
            let row = strided::count(&stored[1..]);
            keep = rows.start.saturating_mul(row)..rows.end.saturating_mul(row);
            stored[0] = rows.len();
        }
        let count = Array::checked_len(&stored).at(&entry.name)?;
        let more = count.saturating_sub(self.spent[index]);
        ensure!(
            more <= self.budget,
            scope,
            "{entry} is far more than a file of this size holds; if it is genuine, save it uncompressed"
        );
        self.budget -= more;
        self.spent[index] += more;
        let Stored {
            mut real,
            mut imaginary,
        } = self
            .reader
            .read(index, keep)
            .map_err(typed)
            .at(&entry.name)?;
        ensure!(
            real.len() == count,
            schema,
            "{}: the file changed while it was read",
            entry.name
        );
        if let Some((axis, range)) = part {
            for values in std::iter::once(&mut real).chain(&mut imaginary) {
                strided::crop(values, &stored, axis, range.clone());
            }
            stored[axis] = range.len();
        }
        entry.packing.unpack(&mut real);
        Ok(Samples {
            strides: flip(strided::strides(&stored)),
            shape: flip(stored),
            real,
            imaginary,
        })
    }
}

/// Tells a bad file from a bad disk.
fn typed(error: io::Error) -> Error {
    match error.kind() {
        _ if error.raw_os_error().is_some() => error.into(),
        io::ErrorKind::OutOfMemory => Error::scope(format_args!("{error}; split or thin the data")),
        io::ErrorKind::UnexpectedEof => {
            Error::schema("the file ends too soon; copy or save it again")
        }
        _ => Error::schema(format_args!("cannot be read: {error}")),
    }
}
