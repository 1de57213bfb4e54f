//! Tuples in the rows of a table.

use super::file::{Block, EVIDENCE};
use crate::error::ensure;
use crate::files::{Row, Table, bare_name};
use crate::{Array, Error, Result};

/// The numerators read at a time.
const BLOCK: usize = 1 << 14;

/// A table, and which of its columns hold what.
pub struct Columns {
    table: Box<Table>,
    p: Vec<usize>,
    q: Vec<usize>,
    evidence: Option<usize>,
    labels: Option<usize>,
}

impl Columns {
    pub fn new(table: Box<Table>, labels: Option<&str>) -> Result<Self> {
        let (p, q) = (numbered(&table, "p")?, numbered(&table, "q")?);
        ensure!(
            q.len() == 1 || q.len() == p.len(),
            shape,
            "{} numerators need one denominator column, or one each; found {}",
            p.len(),
            q.len()
        );
        let column = |name| {
            table.column(name)?.ok_or_else(|| {
                Error::schema(format_args!(
                    "no column is called {name}; {}",
                    table.contents()
                ))
            })
        };
        let (evidence, labels) = (table.column(EVIDENCE)?, labels.map(column).transpose()?);
        Ok(Self {
            table,
            p,
            q,
            evidence,
            labels,
        })
    }

    /// The number of numerators in a row.
    pub fn width(&self) -> usize {
        self.p.len()
    }

    /// The next rows, as arrays of shape `[rows, columns]`. No rows are left if it has none.
    pub fn next_block(&mut self) -> Result<Block> {
        let (mut p, mut q, mut proven, mut labels) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        while p.len() < BLOCK
            && let Some(row) = self.table.next_row()?
        {
            for (values, columns) in [(&mut p, &self.p), (&mut q, &self.q)] {
                for &column in columns {
                    values.push(coordinate(&row, column)?);
                }
            }
            proven.extend(self.evidence.map(|column| row.flag(column)).transpose()?);
            labels.extend(self.labels.map(|column| row.flag(column)).transpose()?);
        }
        let rows = p.len() / self.p.len();
        let (p, q) = (
            Array::new([rows, self.p.len()], p)?,
            Array::new([rows, self.q.len()], q)?,
        );
        Ok(Block::new(p, q, self.evidence.map(|_| proven), labels))
    }
}

/// The column called `letter`, or those that add a number to it, in the numbers' order.
fn numbered(table: &Table, letter: &str) -> Result<Vec<usize>> {
    let number = |name: &str| {
        bare_name(name)
            .to_lowercase()
            .strip_prefix(letter)?
            .trim_start_matches('_')
            .parse::<usize>()
            .ok()
    };
    let names = table.header().iter().enumerate();
    let mut found =
        Vec::from_iter(names.filter_map(|(column, name)| Some((number(name)?, column))));
    found.sort_unstable();
    let contents = table.contents();
    if let Some(column) = table.column(letter)? {
        ensure!(
            found.is_empty(),
            schema,
            "there is a column {letter} and numbered ones too, so rename one kind; {contents}"
        );
        return Ok(vec![column]);
    }
    let first = found.first().map(|&(number, _)| number);
    let first = first.ok_or_else(|| Error::schema(format_args!("no column is called {letter}; the header needs p (or p0, p1, ...) and q, but {contents}")))?;
    let in_turn = first <= 1
        && found
            .iter()
            .zip(first..)
            .all(|(&(number, _), wanted)| number == wanted);
    ensure!(
        in_turn,
        schema,
        "number the columns {letter}0, {letter}1, ... with no gap or repeat; {contents}"
    );
    Ok(found.into_iter().map(|(_, column)| column).collect())
}

/// An empty cell is NaN, which is how pandas writes one.
fn coordinate(row: &Row<'_>, column: usize) -> Result<f64> {
    row.optional(column)
        .map(|value| value.unwrap_or(f64::NAN))
        .map_err(|error| {
            let text = row.text(column);
            let body = text.trim_end_matches(')').strip_suffix(['i', 'j']);
            if body.is_some_and(|body| body.ends_with(|c: char| c.is_ascii_digit() || c == '.')) {
                Error::wrong_type(row.error(column, "is complex; give real numbers").message())
            } else {
                error
            }
        })
}
