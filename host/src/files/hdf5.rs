//! HDF5, and the conventions that NetCDF-4, MATLAB 7.3 and h5py add to it.
//!
//! `hdf5-pure` does not resolve references in attributes, so the dimension scales that h5py
//! attaches are out of reach. Dimension labels and NetCDF's dimension ids are read.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::Path;

use hdf5_pure::{AttrValue, Dataset, Datatype, DatatypeByteOrder, File, FloatingPointType, Group};

use super::arrays::{MAX_DEPTH, MAX_ENTRIES, Reader, Stored, too_many_entries};
use super::element::{Element, Kind, invalid, reserve, zeros};
use super::entry::{Entry, Packing};
use super::strided::count;

pub(super) const MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";
/// A dataset is read in this many slabs, so that its raw bytes are never all in memory.
const SLABS: usize = 16;

type Attributes = HashMap<String, AttrValue>;

pub(super) struct Hdf5 {
    datasets: Vec<Dataset>,
    attributes: Vec<(String, f64)>,
    max_values: usize,
    file_size: u64,
}

impl Hdf5 {
    /// `max_values` bounds the size of a chunk.
    pub fn open(path: &Path, max_values: usize) -> io::Result<(Self, Vec<Entry>)> {
        let file = File::open_streaming(path).map_err(invalid)?;
        let (root, file_size) = (file.root(), file.file_size());
        let mut attributes: Vec<_> = (root.attrs().map_err(invalid)?.into_iter())
            .filter_map(|(name, value)| Some((name, single(&value)?)))
            .collect();
        attributes.sort_by(|a, b| a.0.cmp(&b.0));
        let (mut datasets, mut entries) = (Vec::new(), Vec::new());
        let (mut dimension_ids, mut dimension_names) = (Vec::new(), HashMap::new());
        for (name, dataset) in walk(root, file_size)? {
            let attributes = dataset.attrs().map_err(invalid)?;
            let text = |key: &str| attributes.get(key).and_then(AttrValue::as_str);
            if text("CLASS") == Some("DIMENSION_SCALE")
                && let Some(id) = attributes.get("_Netcdf4Dimid").and_then(AttrValue::as_i64)
            {
                dimension_names.insert(id, name.clone());
            }
            if text("NAME").is_some_and(|name| name.starts_with("This is a netCDF dimension but")) {
                continue;
            }
            dimension_ids.push(
                attributes
                    .get("_Netcdf4Coordinates")
                    .and_then(AttrValue::to_i64s),
            );
            entries.push(entry(&name, &dataset, &attributes)?);
            datasets.push(dataset);
        }
        for (entry, ids) in entries.iter_mut().zip(dimension_ids) {
            if let Some(ids) = ids.filter(|ids| ids.len() == entry.shape.len()) {
                let name = |id| dimension_names.get(id).cloned().unwrap_or_default();
                entry.axis_names = ids.iter().map(name).collect();
            }
        }
        Ok((
            Self {
                datasets,
                attributes,
                max_values,
                file_size,
            },
            entries,
        ))
    }

    /// The shape of a dataset's chunks, if it has any. The library would allocate whatever they claim.
    fn chunk_shape(&self, dataset: &Dataset) -> io::Result<Vec<usize>> {
        let Some(shape) = dataset.chunk_shape().map_err(unsupported)?.map(lengths) else {
            return Ok(Vec::new());
        };
        let chunks = dataset.chunks().map_err(unsupported)?;
        let stored = chunks
            .iter()
            .fold(0_u64, |sum, chunk| sum.saturating_add(chunk.storage_size));
        if count(&shape) > self.max_values || stored > self.file_size {
            return Err(invalid("its chunks are larger than the file allows"));
        }
        Ok(shape)
    }
}

fn unsupported(error: hdf5_pure::Error) -> io::Error {
    invalid(format!(
        "{error}; if the file is sound, save it again with h5py's defaults, or gzip"
    ))
}

/// Every dataset with its path, in the order of the paths. Links may form cycles.
fn walk(root: Group, file_size: u64) -> io::Result<Vec<(String, Dataset)>> {
    let (mut found, mut pending, mut groups) = (Vec::new(), vec![(String::new(), root, 1)], 0);
    while let Some((prefix, group, depth)) = pending.pop() {
        let datasets = group.iter_datasets().map_err(invalid)?;
        found.extend(datasets.map(|(name, dataset)| (format!("{prefix}{name}"), dataset)));
        for (name, child) in group.iter_groups().map_err(invalid)? {
            groups += 1;
            // MATLAB keeps the contents of cells and objects in `#refs#` and `#subsystem#`.
            if depth < MAX_DEPTH && !name.starts_with('#') {
                pending.push((format!("{prefix}{name}/"), child, depth + 1));
            }
        }
        if found.len().max(groups) > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        // Each link takes more room than this.
        if 8 * (found.len() + groups) as u64 > file_size {
            return Err(invalid("its groups link to each other in a loop"));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(found)
}

fn entry(name: &str, dataset: &Dataset, attributes: &Attributes) -> io::Result<Entry> {
    let mut entry = Entry::new(name, lengths(dataset.shape().map_err(invalid)?));
    let text = |key: &str| attributes.get(key).and_then(AttrValue::as_str);
    let mut numeric = dataset
        .datatype()
        .is_ok_and(|datatype| element(&datatype).is_some());
    if let Some(class) = text("MATLAB_class") {
        entry.shape.reverse();
        entry.column_major = true;
        numeric &= ["double", "single", "logical"].contains(&class) || class.contains("int");
        numeric &= !attributes.contains_key("MATLAB_empty");
    }
    if !numeric {
        entry.unreadable = Some("it does not hold plain numbers".into());
    }
    if let Some(labels) = attributes
        .get("DIMENSION_LABELS")
        .and_then(AttrValue::as_strings)
        && labels.len() == entry.shape.len()
    {
        entry.axis_names = labels.to_vec();
    }
    entry.axis = text("axis").map(str::to_owned);
    let marks = ["_FillValue", "missing_value"].map(|key| attributes.get(key).and_then(numbers));
    entry.packing = Packing {
        missing: marks
            .into_iter()
            .flatten()
            .flatten()
            .filter(|mark| !mark.is_nan())
            .collect(),
        scale: attributes.get("scale_factor").and_then(single),
        offset: attributes.get("add_offset").and_then(single),
        unsigned: None,
    };
    if let Ok(Datatype::FixedPoint(integer)) = dataset.datatype()
        && text("_Unsigned") == Some("true")
    {
        entry.packing.unsigned = Some(libm::scalbn(1.0, 8 * integer.size().get().min(8) as i32));
    }
    if attributes.contains_key("_Netcdf4Coordinates") && !attributes.contains_key("_FillValue") {
        entry
            .packing
            .missing
            .extend(dataset.datatype().ok().as_ref().and_then(default_fill));
    }
    Ok(entry)
}

/// What NetCDF leaves in samples that were never written, when a variable names no fill value.
fn default_fill(datatype: &Datatype) -> Option<f64> {
    match (datatype, datatype.type_size()) {
        (Datatype::FloatingPoint(_), _) => Some(9.969_209_968_386_869e36),
        (Datatype::FixedPoint(_), 2) => Some(-32_767.0),
        (Datatype::FixedPoint(_), 4) => Some(-2_147_483_647.0),
        _ => None,
    }
}

fn lengths(shape: Vec<u64>) -> Vec<usize> {
    shape
        .into_iter()
        .map(|len| usize::try_from(len).unwrap_or(usize::MAX))
        .collect()
}

fn numbers(value: &AttrValue) -> Option<Vec<f64>> {
    value
        .to_f64s()
        .or_else(|| Some(value.to_i64s()?.iter().map(|&n| n as f64).collect()))
}

fn single(value: &AttrValue) -> Option<f64> {
    numbers(value).filter(|numbers| numbers.len() == 1)?.pop()
}

/// The type of a real number, and how many of them make a value.
fn element(datatype: &Datatype) -> Option<(Element, usize)> {
    let size = datatype.type_size() as usize;
    let real = |kind, order| {
        let big_endian = order == DatatypeByteOrder::BigEndian;
        let plain = big_endian || order == DatatypeByteOrder::LittleEndian;
        Some((Element::new(kind, size, big_endian).filter(|_| plain)?, 1))
    };
    match datatype {
        Datatype::FixedPoint(integer) => {
            let layout = integer.layout();
            let kind = if layout.signed() {
                Kind::Signed
            } else {
                Kind::Unsigned
            };
            real(kind, integer.byte_order())
                .filter(|_| usize::from(layout.bit_precision()) == 8 * size)
        }
        Datatype::FloatingPoint(float) => {
            real(Kind::Float, float.byte_order()).filter(|_| is_ieee(*float))
        }
        // h5py's booleans.
        Datatype::Enumeration { base_type, .. } => {
            element(base_type).filter(|(base, parts)| base.size() * parts == size)
        }
        Datatype::Complex(complex) => {
            Some((element(&Datatype::FloatingPoint(complex.component()))?.0, 2))
        }
        Datatype::Compound { members, .. } => {
            let [re, im] = members.as_slice() else {
                return None;
            };
            let (part, parts) = element(&re.datatype)?;
            let named = matches!(
                (&*re.name, &*im.name),
                ("r", "i") | ("re", "im") | ("real", "imag")
            );
            let packed =
                (re.byte_offset, im.byte_offset, size) == (0, part.size() as u64, 2 * part.size());
            (named && packed && parts == 1 && re.datatype == im.datatype).then_some((part, 2))
        }
        _ => None,
    }
}

fn is_ieee(float: FloatingPointType) -> bool {
    let layout = float.layout();
    matches!(
        (float.size().get(), layout.exponent_bias()),
        (2, 15) | (4, 127) | (8, 1023)
    )
}

impl Reader for Hdf5 {
    fn read(&mut self, index: usize, keep: Range<usize>) -> io::Result<Stored> {
        // A handle caches chunks, so use one that is dropped after the read.
        let dataset = self.datasets[index].clone();
        let (element, parts) = element(&dataset.datatype().map_err(invalid)?)
            .ok_or_else(|| invalid("it does not hold plain numbers"))?;
        let shape = lengths(dataset.shape().map_err(invalid)?);
        let chunk = self.chunk_shape(&dataset)?;
        let row = count(shape.get(1..).unwrap_or_default()).max(1);
        let rows = keep.start / row..keep.end / row;
        let slab = rows.len().div_ceil(SLABS).max((1 << 16) / row).max(1);
        let slab = slab.next_multiple_of(chunk.first().map_or(1, |&rows| rows.max(1)));
        let mut values = zeros(keep.len() * parts)?;
        // The library aborts where it cannot allocate, so see first that it can.
        reserve::<u8>((slab.min(rows.len()) * row + 3 * count(&chunk)) * parts * element.size())?;
        for start in rows.clone().step_by(slab) {
            let taken = slab.min(rows.end - start);
            let bytes = dataset
                .read_raw_rows(start as u64, taken as u64)
                .map_err(unsupported)?;
            if bytes.len() != taken * row * parts * element.size() {
                return Err(invalid("its data do not fill its shape"));
            }
            element.convert(&bytes, &mut values[(start - rows.start) * row * parts..]);
        }
        Stored::from_parts(values, parts)
    }

    fn attributes(&self) -> &[(String, f64)] {
        &self.attributes
    }
}
