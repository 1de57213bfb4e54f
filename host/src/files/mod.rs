//! Reading the files that people have: NumPy, MATLAB and HDF5 arrays, and CSV tables.
//!
//! This layer knows formats and nothing of their meaning. [`crate::import`] makes a field of them.

pub(crate) mod archive;
mod arrays;
mod blocks;
mod element;
mod entry;
mod hdf5;
mod matlab;
mod numpy;
pub(crate) mod strided;
mod table;

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub use archive::ToNpz;
pub use arrays::{ArrayFile, MAX_DEPTH, MAX_ENTRIES};
pub(crate) use blocks::write_blocks;
pub use entry::{Entry, Packing, Samples};
pub use table::{MAX_ROW_BYTES, Row, Table};
pub(crate) use table::{bare_name, parse_number};

use crate::error::ensure;
use crate::objects::Members;
use crate::{Error, Result, json};
use arrays::Format;

/// An open file, of a kind told from its content and not its name.
pub enum Input {
    /// The bytes of a JSON object.
    Json(Vec<u8>),
    /// NPY, NPZ, MAT, HDF5 or NetCDF-4.
    Arrays(ArrayFile),
    /// Any other text.
    Table(Box<Table>),
}

impl Input {
    /// Opens a file. JSON and tables may also come through a pipe.
    ///
    /// Errors, here and later, leave it to the caller to name the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut file = BufReader::new(File::open(path)?);
        let regular = file.get_ref().metadata()?.is_file();
        let start = file.fill_buf()?;
        ensure!(!start.is_empty(), schema, "the file is empty");
        let is_json = encoding_rs::UTF_8
            .decode(start)
            .0
            .trim_start()
            .starts_with('{')
            || path
                .extension()
                .is_some_and(|own| own.eq_ignore_ascii_case("json"));
        let mut format = binary_format(start)?;
        if regular && format.is_none() && has_user_block(&mut file)? {
            format = Some(Format::Hdf5);
        }
        if let Some(format) = format {
            ensure!(
                regular,
                scope,
                "arrays cannot be read from a pipe; save them to a file"
            );
            Ok(Self::Arrays(ArrayFile::open(path, file, format)?))
        } else if is_json && regular {
            Ok(Self::Json(json::read_bytes(path)?))
        } else if is_json {
            let mut bytes = Vec::new();
            file.take(json::MAX_FILE_BYTES).read_to_end(&mut bytes)?;
            Ok(Self::Json(bytes))
        } else {
            Ok(Self::Table(Box::new(Table::new(file)?)))
        }
    }

    /// The document in JSON, or in an archive that [`ToNpz`] wrote. `None` for any other file.
    pub fn take_document(&mut self) -> Result<Option<Members>> {
        match self {
            Self::Json(bytes) => {
                let members = Members::parse(bytes)?;
                release(std::mem::take(bytes));
                Ok(Some(members))
            }
            Self::Arrays(file) => archive::read_back(file),
            Self::Table(_) => Ok(None),
        }
    }
}

/// Frees a large text on another thread, if there is one: that takes a tenth as long as parsing it.
fn release(text: Vec<u8>) {
    if text.len() > 1 << 24 && rayon::current_num_threads() > 1 {
        rayon::spawn(|| drop(text));
    }
}

/// The format of a file that starts so, or `None` for text.
fn binary_format(start: &[u8]) -> Result<Option<Format>> {
    let advice = match (start, start.get(matlab::HEADER - 4..matlab::HEADER)) {
        _ if start.starts_with(numpy::MAGIC) => return Ok(Some(Format::Npy)),
        _ if start.starts_with(hdf5::MAGIC) => return Ok(Some(Format::Hdf5)),
        ([b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..], _) => return Ok(Some(Format::Npz)),
        (_, Some(b"\0\x01IM")) => return Ok(Some(Format::Mat { big_endian: false })),
        (_, Some(b"\x01\0MI")) => return Ok(Some(Format::Mat { big_endian: true })),
        ([0x80, 2..=5, ..], _) => {
            "a Python pickle, which is never loaded; save the arrays with numpy.savez"
        }
        ([b'C', b'D', b'F', 1 | 2 | 5, ..], _) => "classic NetCDF; convert it with `nccopy -k nc4`",
        ([0x1f, 0x8b, ..], _) => "compressed with gzip; unpack it first",
        _ => return Ok(None),
    };
    Err(Error::schema(format_args!("this file is {advice}")))
}

/// Whether HDF5 starts at 512 bytes or a doubling of that, as in MAT 7.3. Rewinds the file.
fn has_user_block(file: &mut BufReader<File>) -> Result<bool> {
    let (mut offset, mut magic) = (512, [0; 8]);
    while magic != hdf5::MAGIC {
        file.seek(SeekFrom::Start(offset))?;
        if file.read_exact(&mut magic).is_err() {
            break;
        }
        offset *= 2;
    }
    file.rewind()?;
    Ok(magic == hdf5::MAGIC)
}
