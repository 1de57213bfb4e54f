//! Results as text, written as they come, or as arrays.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::{Results, Tuples};
use crate::Result;
use crate::files::archive::{self, Data, Member};
use crate::json::{self, Map, ToJson};
use crate::kernel::decode::{Cause, Outcome};
use crate::kernel::policy::StrictDecodePolicy;

/// The numerators that one thread formats at a time, and how many such pieces are held at once.
const PIECE: usize = 1024;
const PIECES: usize = 16;

/// The form of a file of results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// `{"policy", "policy_hash", "results"}`, with one [`Record`](super::Record) a tuple.
    Json,
    /// One row a tuple, with empty cells for what does not exist.
    Csv,
}

impl Format {
    /// A result's text, up to its numbers.
    fn head(self, outcome: Outcome) -> String {
        let (state, accepted, gap) = (
            outcome.state().name(),
            outcome.is_accepted(),
            outcome == Outcome::AcceptedInGap,
        );
        let cause = outcome.cause().map(Cause::name);
        match self {
            Self::Json => format!(
                r#"{{"state":"{state}","accepted":{accepted},"gap":{gap},"causes":{:?}"#,
                cause.as_slice()
            ),
            Self::Csv => format!("{state},{accepted},{gap},{}", cause.unwrap_or("")),
        }
    }
}

/// Somewhere to write results.
pub struct Sink<'a> {
    pub(super) format: Format,
    pub(super) out: &'a mut dyn Write,
    started: bool,
    /// The last pieces, whose memory the next ones reuse.
    texts: Vec<Vec<u8>>,
}

impl<'a> Sink<'a> {
    /// Nothing is written until the first tuples have been read.
    pub fn new(format: Format, out: &'a mut dyn Write) -> Self {
        Self {
            format,
            out,
            started: false,
            texts: Vec::new(),
        }
    }

    fn start(&mut self, policy: &StrictDecodePolicy, width: usize) -> io::Result<()> {
        match self.format {
            Format::Json => {
                let members = identity(policy).to_json();
                write!(self.out, r#"{},"results":["#, members.trim_end_matches('}'))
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
        let heads = Outcome::ALL.map(|outcome| format.head(outcome));
        let piece = PIECE.div_ceil(layout.width);
        let write_piece = |(&first, slot): (&usize, &mut Vec<u8>)| {
            // The slots lie side by side, so threads would fight over the cache line of their lengths.
            let mut text = std::mem::take(slot);
            text.clear();
            for tuple in first..(first + piece).min(layout.tuples()) {
                let (outcome, score) = (results.outcomes()[tuple], unit.q.data()[tuple]);
                let core = layout.gather(results.cores_despite_rejection().data(), tuple);
                let follows = format == Format::Json && (tuple > 0 || !first_block);
                text.extend(follows.then_some(b','));
                text.extend_from_slice(heads[outcome as usize].as_bytes());
                match format {
                    Format::Json => {
                        push_json(&mut text, score, layout.gather(unit.p.data(), tuple), core)
                    }
                    Format::Csv => push_csv(&mut text, [score].into_iter().chain(core)),
                }
            }
            *slot = text;
        };
        for firsts in Vec::from_iter((0..layout.tuples()).step_by(piece)).chunks(PIECES) {
            self.texts.resize_with(firsts.len(), Vec::new);
            firsts.par_iter().zip(&mut self.texts).for_each(write_piece);
            self.texts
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

/// The numbers of a [`Record`](super::Record), whose serialiser takes twice as long.
fn push_json(
    text: &mut Vec<u8>,
    score: f64,
    unit_p: impl Iterator<Item = f64>,
    core: impl Iterator<Item = f64>,
) {
    text.extend_from_slice(br#","score":"#);
    json::push_float(text, score);
    text.extend_from_slice(br#","normalized":"#);
    push_list(text, unit_p.chain([score]));
    text.extend_from_slice(br#","core":"#);
    push_list(text, core);
    text.push(b'}');
}

/// A list, or null if it is NaN.
fn push_list(text: &mut Vec<u8>, numbers: impl Iterator<Item = f64>) {
    for (i, number) in numbers.enumerate() {
        if number.is_nan() {
            return text.extend_from_slice(b"null");
        }
        text.push(if i == 0 { b'[' } else { b',' });
        json::push_float(text, number);
    }
    text.push(b']');
}

fn push_csv(text: &mut Vec<u8>, numbers: impl Iterator<Item = f64>) {
    for number in numbers {
        text.push(b',');
        if !number.is_nan() {
            json::push_float(text, number);
        }
    }
    text.push(b'\n');
}

/// Writes the arrays that an exported graph returns.
pub(super) fn write_npz(path: &Path, policy: &StrictDecodePolicy, results: &Results) -> Result<()> {
    let outcomes = || results.outcomes().iter();
    let states = Vec::from_iter(outcomes().map(|outcome| outcome.state() as u8));
    let causes =
        Vec::from_iter(outcomes().map(|outcome| outcome.cause().map_or(0, |cause| cause as u8)));
    let accepted = Vec::from_iter(outcomes().map(|outcome| outcome.is_accepted()));
    let gap = Vec::from_iter(outcomes().map(|&outcome| outcome == Outcome::AcceptedInGap));
    let each = |name: &str, data| Member {
        place: name.into(),
        shape: results.scores().shape().into(),
        data,
    };
    let members = [
        Member::of("core".into(), results.cores_despite_rejection()),
        Member::of("score".into(), results.scores()),
        each("state", Data::Codes(&states)),
        each("accepted", Data::Flags(&accepted)),
        each("causes", Data::Codes(&causes)),
        each("gap", Data::Flags(&gap)),
    ];
    archive::write(path, identity(policy), members)
}

/// The policy as it is written, and its hash. A policy of schema 1 has another hash too.
fn identity(policy: &StrictDecodePolicy) -> Map {
    let mut identity =
        json::object! {"policy": policy, "policy_hash": policy.upgraded().hash().to_string()};
    if policy.schema_version() == 1 {
        identity.extend(json::object! {"schema_1_policy_hash": policy.hash().to_string()});
    }
    identity
}
