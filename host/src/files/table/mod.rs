//! Tables of delimited text, read a row at a time in whatever dialect they were saved.

mod dialect;
mod number;

use std::borrow::Cow;
use std::io::{Cursor, Read, Take};

use csv::ByteRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::ensure;
use crate::{Error, Result};
use dialect::Dialect;
use number::{Cell, Mark};

/// The longest row.
pub const MAX_ROW_BYTES: u64 = 1 << 24;
/// The dialect is judged from this much text, or from [`SAMPLE_LINES`] lines if they are longer.
const SAMPLE_BYTES: u64 = 1 << 16;
const SAMPLE_LINES: usize = 12;

/// A table with or without a header. Memory does not grow with the number of rows.
pub struct Table {
    reader: csv::Reader<Take<Box<dyn Read + Send>>>,
    dialect: Dialect,
    record: ByteRecord,
    line: u64,
}

impl Table {
    /// Finds the dialect, and passes over titles and the header.
    pub fn new(input: impl Read + Send + 'static) -> Result<Self> {
        let mut text = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        let mut sample = Vec::new();
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let mut breaks = 0;
        let whole_lines = loop {
            let start = sample.len();
            if ((&mut text).take(SAMPLE_BYTES).read_to_end(&mut sample)? as u64) < SAMPLE_BYTES {
                break sample.len();
            }
            breaks += sample[start..].iter().filter(|byte| is_break(byte)).count();
            if breaks > SAMPLE_LINES || sample.len() as u64 > MAX_ROW_BYTES {
                break sample.iter().rposition(is_break).unwrap_or(0);
            }
        };
        ensure!(
            !sample.contains(&0),
            schema,
            "this is neither text nor a known format; give NPY, NPZ, MAT (v6 or later), HDF5, NetCDF-4, \
             or CSV or JSON saved as UTF-8"
        );
        let dialect = Dialect::of(&sample[..whole_lines]);
        // With a break after the last row too, the parser is always one line past the row it gave.
        let end = Cursor::new([dialect.syntax.terminator]);
        let text: Box<dyn Read + Send> = Box::new(Cursor::new(sample).chain(text).chain(end));
        let reader = dialect.syntax.reader(text.take(MAX_ROW_BYTES));
        let mut table = Self {
            reader,
            dialect,
            record: ByteRecord::new(),
            line: 0,
        };
        for _ in 0..table.dialect.preamble {
            table.read_record()?;
        }
        Ok(table)
    }

    /// The names of the columns as written, trimmed. Empty if the table has no header.
    pub fn header(&self) -> &[String] {
        &self.dialect.header
    }

    /// Calls the columns 1, 2, ... if the table has no header.
    pub(crate) fn number_columns(&mut self) {
        if self.header().is_empty() {
            self.dialect.header = (1..=self.width()).map(|n| n.to_string()).collect();
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.dialect.numeric.len()
    }

    /// Whether the first rows have a number in this column.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.dialect.numeric[column]
    }

    /// The column with exactly this name or, failing that, with this name in any case, with spaces
    /// for underscores, or with a unit after it. Two such columns are an error.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let loose = |name: &str| bare_name(name).to_lowercase();
        let header = self.header();
        let exact = header.iter().any(|own| own == name);
        let wanted = loose(name);
        let mut found = (0..header.len()).filter(|&i| {
            if exact {
                header[i] == name
            } else {
                loose(&header[i]) == wanted
            }
        });
        let first = found.next();
        ensure!(
            found.next().is_none(),
            schema,
            "two columns are called {name}; rename one"
        );
        Ok(first)
    }

    /// "the columns are ...", for messages.
    pub fn contents(&self) -> String {
        match self.header() {
            [] => format!("the table has {} columns and no header", self.width()),
            names if names.len() > 12 => format!("the columns are {}, ...", names[..12].join(", ")),
            names => format!("the columns are {}", names.join(", ")),
        }
    }

    /// The next row that is neither empty nor a comment.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.read_record()? {
            let filled = |cell: &[u8]| !cell.trim_ascii().is_empty();
            if !self.record.iter().any(filled) || dialect::is_comment(self.record[0].trim_ascii()) {
                continue;
            }
            let (line, found, width) = (self.line, self.record.len(), self.width());
            ensure!(
                found == width || (found > width && !self.record.iter().skip(width).any(filled)),
                shape,
                "line {line}: has {found} cells, but the table has {width} columns; \
                 give every row one cell a column, and quote a cell that holds the delimiter"
            );
            return Ok(Some(Row(self)));
        }
        Ok(None)
    }

    fn read_record(&mut self) -> Result<bool> {
        self.reader.get_mut().set_limit(MAX_ROW_BYTES);
        let found = self
            .reader
            .read_byte_record(&mut self.record)
            .map_err(std::io::Error::from)?;
        ensure!(
            self.reader.get_ref().limit() > 0,
            scope,
            "line {}: a row is limited to 16 MiB; look for a quote that is not closed",
            self.line + 1
        );
        let position = self.reader.position();
        self.line = if self.dialect.syntax.terminator == b'\n' {
            position.line() - 1
        } else {
            position.record()
        };
        self.dialect.syntax.tidy(&mut self.record);
        Ok(found)
    }
}

/// One row of a [`Table`]. Its methods panic on a column past [`Table::width`].
pub struct Row<'a>(&'a Table);

impl Row<'_> {
    /// The line of the file, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// A cell, trimmed.
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        let cell = &self.0.record[column];
        match str::from_utf8(cell) {
            Ok(text) => dialect::clean(text).into(),
            Err(_) => dialect::clean(&String::from_utf8_lossy(cell))
                .to_owned()
                .into(),
        }
    }

    /// A cell that must hold a number. Infinities and NaN are numbers.
    pub fn number(&self, column: usize) -> Result<f64> {
        self.optional(column)?
            .ok_or_else(|| self.error(column, "is not a number; fill it in"))
    }

    /// A cell that holds a number, or is empty, `NA` or the like.
    pub fn optional(&self, column: usize) -> Result<Option<f64>> {
        match number::parse(&self.text(column), self.0.dialect.mark) {
            Cell::Number(value) => Ok(Some(value)),
            Cell::Blank => Ok(None),
            Cell::Text => Err(self.error(column, "is not a number; correct it")),
            Cell::Ambiguous => Err(self.error(
                column,
                "could hold a decimal mark or a thousands separator; \
                 save the file with decimal points and no separators",
            )),
        }
    }

    /// A cell that says yes or no, as a word or a number. An empty one says no.
    pub fn flag(&self, column: usize) -> Result<bool> {
        match &*self.text(column).to_lowercase() {
            "true" | "t" | "yes" | "y" => Ok(true),
            "false" | "f" | "no" | "n" | "" => Ok(false),
            _ => match self.optional(column) {
                Ok(Some(value)) if value == 0.0 || value == 1.0 => Ok(value == 1.0),
                _ => Err(self.error(column, "is not a flag; write true, false, 1 or 0")),
            },
        }
    }

    /// An error that names the line, the column and the cell, and then says `problem`.
    #[cold]
    pub fn error(&self, column: usize, problem: &str) -> Error {
        let name = self.0.header().get(column).filter(|name| !name.is_empty());
        let name = name.cloned().unwrap_or_else(|| (column + 1).to_string());
        let cell: String = self.text(column).chars().take(40).collect();
        Error::schema(format_args!(
            "line {}, column {name}: {cell:?} {problem}",
            self.line()
        ))
    }
}

/// A column's name without its unit, and with underscores for spaces and hyphens.
pub(crate) fn bare_name(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    name.trim().replace([' ', '-'], "_")
}

/// A number outside any table's dialect, such as one in a header.
pub(crate) fn parse_number(text: &str) -> Option<f64> {
    match number::parse(text.trim(), Mark::Unknown) {
        Cell::Number(value) => Some(value),
        _ => None,
    }
}
