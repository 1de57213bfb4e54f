//! How a table is written, judged from its first rows.

use std::collections::BTreeMap;
use std::io::Read;

use super::bare_name;
use super::number::{self, Cell, Mark};

/// In order of preference. A space stands for any run of spaces.
const DELIMITERS: [u8; 4] = *b"\t;,|";
const SAMPLE_ROWS: usize = 200;
/// These tell the header from a title or a row of units that is just as wide.
const USUAL_NAMES: [&str; 8] = ["t", "time", "x", "y", "z", "u", "p", "q"];

#[derive(Clone, Copy, Debug)]
pub(super) struct Syntax {
    pub delimiter: u8,
    /// `\n`, or `\r` in a file without one.
    pub terminator: u8,
}

impl Syntax {
    pub fn reader<R: Read>(self, input: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new()
            .delimiter(self.delimiter)
            .terminator(csv::Terminator::Any(self.terminator))
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(1 << 16)
            .from_reader(input)
    }

    /// Drops the empty cells that runs of spaces leave.
    pub fn tidy(self, record: &mut csv::ByteRecord) {
        let filled = |cell: &&[u8]| !cell.trim_ascii().is_empty();
        if self.delimiter == b' ' && !record.iter().all(|cell| filled(&cell)) {
            *record = record.iter().filter(filled).collect();
        }
    }

    fn rows(self, sample: &[u8]) -> Vec<Vec<String>> {
        let records = self
            .reader(sample)
            .into_byte_records()
            .map_while(Result::ok);
        let cells = |mut record: csv::ByteRecord| {
            self.tidy(&mut record);
            record
                .iter()
                .map(|cell| clean(&String::from_utf8_lossy(cell)).to_owned())
                .collect()
        };
        records.take(SAMPLE_ROWS).map(cells).collect()
    }
}

/// A cell without the spaces around it, or the quotes that those hid from the parser.
pub(super) fn clean(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or(cell, str::trim)
}

/// Whether a row that starts with this cell is a remark. `#12` and `#N/A` are values.
pub(super) fn is_comment(first: &[u8]) -> bool {
    matches!(first, [b'#' | b'%'] | [b'#' | b'%', b' ' | b'#' | b'%', ..])
}

#[derive(Debug)]
pub(super) struct Dialect {
    pub syntax: Syntax,
    pub mark: Mark,
    /// The number of records above the data, with the header.
    pub preamble: usize,
    pub header: Vec<String>,
    /// For each column, whether the first rows have a number in it.
    pub numeric: Vec<bool>,
}

impl Dialect {
    /// `sample` is the start of the file, in whole lines.
    pub fn of(sample: &[u8]) -> Self {
        let terminator = if !sample.contains(&b'\n') && sample.contains(&b'\r') {
            b'\r'
        } else {
            b'\n'
        };
        let split = |delimiter| {
            let syntax = Syntax {
                delimiter,
                terminator,
            };
            let rows = syntax.rows(sample);
            (score(&rows), syntax, rows)
        };
        let present = DELIMITERS
            .into_iter()
            .rev()
            .filter(|delimiter| sample.contains(delimiter));
        let mut best = present
            .map(split)
            .max_by_key(|(score, ..)| *score)
            .unwrap_or_else(|| split(b','));
        if best.0.0 == 0 {
            best = std::cmp::max_by_key(split(b' '), best, |(score, ..)| *score);
        }
        let (_, syntax, rows) = best;
        let shapes: Vec<_> = rows.iter().map(|row| Shape::of(row)).collect();
        let (header, preamble) = find_data(&rows, &shapes, syntax);
        let header = header
            .map(|index| names(&rows[index], syntax))
            .unwrap_or_default();
        let data = || {
            rows[preamble..]
                .iter()
                .zip(&shapes[preamble..])
                .filter(|(_, shape)| !shape.comment)
        };
        let mut numeric = vec![false; header.len()];
        if header.is_empty() {
            // A delimiter at the end of every line leaves no column.
            numeric.resize(
                data().map(|(_, shape)| shape.width).max().unwrap_or(0),
                false,
            );
        }
        for (row, _) in data() {
            for (cell, numeric) in row.iter().zip(&mut numeric) {
                *numeric = *numeric || number::parse(cell, Mark::Unknown).is_numeric();
            }
        }
        let mark = number::find_mark(data().flat_map(|(row, _)| row).map(String::as_str));
        Self {
            syntax,
            mark,
            preamble,
            header,
            numeric,
        }
    }
}

/// How well a delimiter splits: the digits that it leaves in numbers, then the columns it gives.
fn score(rows: &[Vec<String>]) -> (usize, usize) {
    let split = rows
        .iter()
        .filter(|row| row.len() > 1 && !is_comment(row[0].as_bytes()));
    let numbers = split
        .flatten()
        .filter(|cell| number::parse(cell, Mark::Unknown).is_numeric());
    let digits = numbers
        .map(|cell| cell.bytes().filter(u8::is_ascii_alphanumeric).count())
        .sum();
    (digits, rows.last().map_or(0, Vec::len))
}

/// The kinds of cell in a row.
#[derive(Clone, Copy, Default)]
struct Shape {
    numbers: usize,
    texts: usize,
    /// The number of cells up to the last that is not empty.
    width: usize,
    comment: bool,
}

impl Shape {
    fn of(row: &[String]) -> Self {
        let mut shape = Self {
            comment: row.first().is_some_and(|cell| is_comment(cell.as_bytes())),
            ..Self::default()
        };
        for (index, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            // A spreadsheet's `#DIV/0!` stands where a number should.
            let failed = cell.starts_with('#') && cell.ends_with('!');
            let cell = number::parse(cell, Mark::Unknown);
            shape.numbers += usize::from(cell.is_numeric() || failed);
            shape.texts += usize::from(cell == Cell::Text && !failed);
            shape.width = index + 1;
        }
        shape
    }

    fn is_data(&self) -> bool {
        self.numbers > 0 && !self.comment
    }
}

/// The commonest count, and the largest of those that tie.
fn mode(counts: impl Iterator<Item = usize>) -> usize {
    let mut seen = BTreeMap::new();
    counts.for_each(|count| *seen.entry(count).or_insert(0) += 1);
    seen.into_iter()
        .max_by_key(|&(_, times)| times)
        .map_or(0, |(count, _)| count)
}

/// The index of the header, if there is one, and of the first row of data.
fn find_data(rows: &[Vec<String>], shapes: &[Shape], syntax: Syntax) -> (Option<usize>, usize) {
    let data = || shapes.iter().filter(|shape| shape.is_data());
    let numbers = mode(data().map(|shape| shape.numbers));
    let width = mode(data().map(|shape| shape.width));
    // Titles and notes may hold numbers too, but fewer than the data do.
    let full = shapes
        .iter()
        .position(|shape| shape.is_data() && shape.numbers >= numbers);
    let above = &shapes[..full.unwrap_or(shapes.len())];
    let is_units =
        |index: usize| above[index].numbers == 0 && rows[index].iter().any(|cell| is_unit(cell));
    let is_name = |cell: &String| !cell.is_empty() && cell.chars().all(char::is_alphanumeric);
    let is_header = |&index: &usize| {
        let (shape, names) = (above[index], names(&rows[index], syntax));
        // A header that is too short is still one, so that the rows under it are refused.
        let fits = match syntax.delimiter {
            b' ' => names.len() == width,
            _ => names.len() >= width || (names.len() > 1 && names.iter().all(is_name)),
        };
        fits && shape.numbers == 0 && shape.texts > 0
    };
    let likeness = |&index: &usize| {
        let names = names(&rows[index], syntax);
        let usual = names
            .iter()
            .filter(|name| USUAL_NAMES.contains(&&*bare_name(name).to_lowercase()));
        (usual.count(), !is_units(index))
    };
    if let Some(header) = (0..above.len()).filter(is_header).max_by_key(likeness) {
        let units = header + 1 < above.len() && is_units(header + 1);
        return (Some(header), header + 1 + usize::from(units));
    }
    // A row with gaps, a label or bad cells is data too, and is read or refused as such.
    let starts = |shape: &Shape| match shape.texts {
        _ if shape.comment => false,
        0 => shape.width > 0,
        texts => shape.numbers > 0 && shape.numbers + texts >= width,
    };
    (None, above.iter().position(starts).unwrap_or(above.len()))
}

fn is_unit(cell: &str) -> bool {
    cell.starts_with(['(', '[']) || ["-", "s", "ms", "m", "cm", "mm", "km", "m/s"].contains(&cell)
}

/// A header's names, without the `#` that NumPy puts before them.
fn names(row: &[String], syntax: Syntax) -> Vec<String> {
    let mut names = row.to_vec();
    if let Some(first) = names.first_mut() {
        *first = first.trim_start_matches(['#', '%']).trim().to_owned();
    }
    if syntax.delimiter == b' ' {
        // In `x [m]` the unit is no column of its own.
        names.retain(|name| !name.is_empty() && !name.starts_with(['(', '[']));
    }
    while names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names
}
