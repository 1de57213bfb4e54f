//! Results as text, written as they come.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Results, Tuples};
use crate::Result;
use crate::json::{self, ToJson};
use crate::kernel::decode::{Cause, Record};
use crate::kernel::policy::StrictDecodePolicy;

/// The numerators that one thread formats at a time, and how many such pieces are held at once.
const PIECE: usize = 1024;
const PIECES: usize = 16;

/// The form of a file of results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// `{"policy", "policy_hash", "results"}`, with one [`Record`] a tuple.
    Json,
    /// One row a tuple, with empty cells for what does not exist.
    Csv,
}

/// Somewhere to write results.
pub struct Sink<'a> {
    pub(super) format: Format,
    pub(super) out: &'a mut dyn Write,
    started: bool,
}

impl<'a> Sink<'a> {
    /// Nothing is written until the first tuples have been read.
    pub fn new(format: Format, out: &'a mut dyn Write) -> Self {
        Self {
            format,
            out,
            started: false,
        }
    }

    fn start(&mut self, policy: &StrictDecodePolicy, width: usize) -> io::Result<()> {
        match self.format {
            Format::Json => {
                write!(
                    self.out,
                    r#"{{"policy":{},"policy_hash":"{}","#,
                    json::json!(policy).to_json(),
                    policy.upgraded().hash()
                )?;
                if policy.upgraded() != *policy {
                    write!(self.out, r#""schema_1_policy_hash":"{}","#, policy.hash())?;
                }
                write!(self.out, r#""results":["#)
            }
            Format::Csv => {
                write!(self.out, "state,accepted,gap,cause,score")?;
                match width {
                    1 => write!(self.out, ",core")?,
                    _ => (0..width).try_for_each(|i| write!(self.out, ",core{i}"))?,
                }
                writeln!(self.out)
            }
        }
    }

    /// Writes one block. All but the last must hold at least one tuple.
    pub(super) fn add(
        &mut self,
        policy: &StrictDecodePolicy,
        tuples: &Tuples<'_>,
        results: &Results,
    ) -> Result<()> {
        let (layout, format, first_block) = (results.layout, self.format, !self.started);
        if first_block {
            self.start(policy, layout.width)?;
            self.started = true;
        }
        let unit = tuples.unit()?;
        let piece = PIECE.div_ceil(layout.width);
        let text_from = |first: usize| -> io::Result<Vec<u8>> {
            let (mut text, mut core, mut normalized) = (Vec::new(), Vec::new(), Vec::new());
            for tuple in first..(first + piece).min(layout.tuples()) {
                core.splice(
                    ..,
                    layout.gather(results.cores_despite_rejection().data(), tuple),
                );
                normalized.splice(
                    ..,
                    layout
                        .gather(unit.p.data(), tuple)
                        .chain([unit.q.data()[tuple]]),
                );
                let record = Record::new(results.decoded(tuple, &*core), &normalized);
                match format {
                    Format::Json => {
                        text.extend((tuple > 0 || !first_block).then_some(b','));
                        serde_json::to_writer(&mut text, &record)?;
                    }
                    Format::Csv => push_row(&mut text, &record, layout.width)?,
                }
            }
            Ok(text)
        };
        for firsts in Vec::from_iter((0..layout.tuples()).step_by(piece)).chunks(PIECES) {
            let texts: io::Result<Vec<_>> =
                firsts.par_iter().map(|&first| text_from(first)).collect();
            texts?
                .iter()
                .try_for_each(|text| self.out.write_all(text))?;
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        if self.format == Format::Json {
            writeln!(self.out, "]}}")?;
        }
        Ok(self.out.flush()?)
    }
}

fn push_row(text: &mut Vec<u8>, record: &Record<&[f64]>, width: usize) -> io::Result<()> {
    let cause = record.causes.first().copied().map_or("", Cause::name);
    write!(
        text,
        "{},{},{},{cause}",
        record.state.name(),
        record.accepted,
        record.gap
    )?;
    let core = (0..width).map(|i| record.core.map(|core| core[i]));
    for number in [record.score].into_iter().chain(core) {
        text.push(b',');
        number.inspect(|&number| json::push_float(text, number));
    }
    writeln!(text)
}
