//! Results as NPZ archives: their arrays for NumPy, and all else as JSON in one more member.

use std::io::{self, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::arrays::ArrayFile;
use super::numpy::{DESCRIPTION, MAGIC};
use crate::error::At;
use crate::json::{self, Map, ToJson, Value, json, object};
use crate::objects::{DerivativeBatch, DerivativeParts, FieldBatch, Members, ResidualBatch};
use crate::{Array, Error, Result, kernel, output};

/// The key of the description that gives each array's place in it.
const PLACES: &str = "npz_arrays";

/// A result that can be saved as an NPZ archive, and read back whole.
pub trait ToNpz {
    /// Writes the archive, whole or not at all. The same result gives the same bytes.
    fn write_npz(&self, path: &Path) -> Result<()>;
}

impl ToNpz for FieldBatch {
    fn write_npz(&self, path: &Path) -> Result<()> {
        let description = object! {
            "values": [],
            "dims": self.dims,
            "coords": placeholders(self.coords.keys()),
            "var_names": self.var_names,
            "metadata": self.metadata,
            "preprocess_log": self.preprocess_log,
            "mask": self.mask.as_ref().map(|_| json!([])),
        };
        let coords = self.coords.iter().map(|(dim, coords)| Member {
            place: format!("coords.{dim}"),
            shape: vec![coords.len()],
            data: Data::Numbers(coords),
        });
        let values = Member::of("values".into(), &self.values);
        let mask = self.mask.as_ref().map(|mask| Member {
            place: "mask".into(),
            shape: values.shape.clone(),
            data: Data::Flags(mask),
        });
        write(
            path,
            description,
            [values].into_iter().chain(coords).chain(mask),
        )
    }
}

impl ToNpz for DerivativeBatch {
    fn write_npz(&self, path: &Path) -> Result<()> {
        let shape = self.derivatives[0].1.shape();
        let arrays = self.derivatives.iter();
        write_derivatives(
            path,
            self,
            shape,
            arrays.map(|(_, array)| Data::Numbers(array.data())),
        )
    }
}

/// Writes `parts`, with `data` of this `shape` in place of their arrays.
pub(crate) fn write_derivatives<'a>(
    path: &Path,
    parts: &DerivativeParts,
    shape: &[usize],
    data: impl Iterator<Item = Data<'a>>,
) -> Result<()> {
    let names = || parts.derivatives.iter().map(|(name, _)| name);
    let description = object! {
        "derivatives": placeholders(names()),
        "backend": parts.backend,
        "config": parts.config,
        "boundary_assumptions": parts.boundary_assumptions,
        "diagnostics": parts.diagnostics,
    };
    let members = names().zip(data).map(|(name, data)| Member {
        place: format!("derivatives.{name}"),
        shape: shape.to_vec(),
        data,
    });
    write(path, description, members)
}

impl ToNpz for ResidualBatch {
    fn write_npz(&self, path: &Path) -> Result<()> {
        let description = object! {
            "residual": [],
            "definition_type": self.definition_type,
            "normalization": self.normalization,
            "diagnostics": self.diagnostics,
        };
        write(
            path,
            description,
            [Member::of("residual".into(), &self.residual)],
        )
    }
}

fn placeholders(keys: impl Iterator<Item = impl ToString>) -> Map {
    keys.map(|key| (key.to_string(), json!([]))).collect()
}

/// Takes an array's numbers, a run at a time.
type Sink<'a> = &'a mut dyn FnMut(&[f64]) -> Result<()>;

pub(crate) enum Data<'a> {
    Numbers(&'a [f64]),
    /// Numbers that are computed as they are written.
    Stream(Box<dyn FnOnce(Sink) -> Result<()> + 'a>),
    Flags(&'a [bool]),
    Codes(&'a [u8]),
}

pub(crate) struct Member<'a> {
    /// Where it belongs in the object, such as `coords.x`. The last key is its name.
    pub place: String,
    pub shape: Vec<usize>,
    pub data: Data<'a>,
}

impl<'a> Member<'a> {
    pub fn of(place: String, array: &'a Array) -> Self {
        Self {
            place,
            shape: array.shape().to_vec(),
            data: Data::Numbers(array.data()),
        }
    }

    fn write_npy(self, out: &mut impl Write) -> Result<()> {
        let descr = match self.data {
            Data::Numbers(_) | Data::Stream(_) => "<f8",
            Data::Flags(_) => "|b1",
            Data::Codes(_) => "|u1",
        };
        let shape: String = self.shape.iter().map(|len| format!("{len},")).collect();
        let header =
            format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}");
        // With the ten bytes before it and a line break after, the header fills whole cache lines.
        let width = (header.len() + 11).next_multiple_of(64) - 11;
        out.write_all(&[MAGIC, &[1, 0], &(width as u16 + 1).to_le_bytes()].concat())?;
        writeln!(out, "{header:width$}")?;
        match self.data {
            Data::Numbers(values) => write_numbers(out, values),
            Data::Stream(produce) => produce(&mut |values| write_numbers(out, values)),
            Data::Codes(codes) => Ok(out.write_all(codes)?),
            Data::Flags(flags) => Ok(out.write_all(bytemuck::cast_slice(flags))?),
        }
    }
}

fn write_numbers(out: &mut impl Write, values: &[f64]) -> Result<()> {
    // A block stays in cache from the search for NaN to the checksum and the write.
    for block in values.chunks(1 << 14) {
        let has_nan = block.iter().fold(false, |found, x| found | x.is_nan());
        if has_nan || cfg!(target_endian = "big") {
            let words = block.iter().map(|&x| kernel::canonical(x).to_le_bytes());
            out.write_all(Vec::from_iter(words).as_flattened())?;
        } else {
            out.write_all(bytemuck::cast_slice(block))?;
        }
    }
    Ok(())
}

pub(crate) fn write<'a>(
    path: &Path,
    mut description: Map,
    members: impl IntoIterator<Item = Member<'a>>,
) -> Result<()> {
    output::write(path, |out| {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .large_file(true);
        let mut archive = ZipWriter::new_stream(out);
        let mut places = Map::new();
        for member in members {
            let name = member
                .place
                .split_once('.')
                .map_or(&*member.place, |(_, name)| name);
            archive
                .start_file(format!("{name}.npy"), options)
                .map_err(io::Error::from)?;
            places.insert(name.into(), json!(member.place));
            member.write_npy(&mut archive)?;
        }
        description.extend(object! {"schema_version": "0.1", PLACES: places});
        archive
            .start_file(DESCRIPTION, options)
            .map_err(io::Error::from)?;
        archive.write_all(description.to_json().as_bytes())?;
        archive.finish().map_err(io::Error::from)?;
        Ok(())
    })
}

/// The object in an archive that [`ToNpz`] wrote.
pub(super) fn read_back(file: &mut ArrayFile) -> Result<Option<Members>> {
    let Some(text) = file.description() else {
        return Ok(None);
    };
    let mut members = Members::parse(text).at(DESCRIPTION)?;
    let description = json::parse(text)?;
    for (name, place) in description
        .get(PLACES)
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
    {
        let absent = || {
            Error::schema(format_args!(
                "{DESCRIPTION} lists {name}, but {}",
                file.contents()
            ))
        };
        let (index, place) = file.find(name).zip(place.as_str()).ok_or_else(absent)?;
        members.set_array(place, file.read(index)?.into_real().at(name)?);
    }
    Ok(Some(members))
}
