//! Files of tuples.

use std::io;
use std::path::{Path, PathBuf};

use super::columns::Columns;
use super::write::write_npz;
use super::{
    Evidence, Format, Policy, Sink, StrictDecodePolicy, Summary, Tuples, decode, describe_axis,
    same_axis,
};
use crate::error::{At, ensure};
use crate::files::{ArrayFile, Input};
use crate::{Array, Error, ErrorKind, Result, output};

pub(super) const EVIDENCE: &str = "proven_zero";

/// Some tuples of a file, with one flag a tuple where the file has them.
pub(super) struct Block {
    p: Array,
    q: Array,
    evidence: Option<Vec<Evidence>>,
    labels: Vec<bool>,
}

impl Block {
    pub fn new(p: Array, q: Array, proven: Option<Vec<bool>>, labels: Vec<bool>) -> Self {
        let asserted = |proven| {
            if proven {
                Evidence::ProvenZero
            } else {
                Evidence::Unproven
            }
        };
        let evidence = proven.map(|flags| flags.into_iter().map(asserted).collect());
        Self {
            p,
            q,
            evidence,
            labels,
        }
    }

    fn tuples(&self, policy: &StrictDecodePolicy) -> Result<Tuples<'_>> {
        let tuples = Tuples::new(&self.p, &self.q, policy.coordinate_axis())?;
        self.evidence
            .as_ref()
            .map_or(Ok(tuples), |evidence| tuples.with_evidence(evidence))
    }
}

/// A table or a file of arrays, open for decoding. A table is read in blocks.
pub struct TupleFile {
    path: PathBuf,
    policy: StrictDecodePolicy,
    block: Block,
    rest: Option<Columns>,
}

impl TupleFile {
    /// Opens a file. `coordinate_axis` declares an axis, as numbered columns do,
    /// and an [exact](Policy::Exact) policy must agree with it.
    pub fn open(
        path: impl AsRef<Path>,
        policy: Policy,
        coordinate_axis: Option<i8>,
    ) -> Result<Self> {
        Self::open_labelled(path.as_ref(), policy, coordinate_axis, None)
    }

    pub(super) fn open_labelled(
        path: &Path,
        policy: Policy,
        axis: Option<i8>,
        labels: Option<&str>,
    ) -> Result<Self> {
        let resolve = |axis: Option<i8>, rank| {
            let policy = policy.resolve(axis);
            let own = policy.coordinate_axis();
            ensure!(
                axis.is_none() || same_axis(own, axis, rank),
                schema,
                "the policy is for {}, but these are {}; make one with `liegauge policy new --coordinate-axis`",
                describe_axis(own),
                describe_axis(axis)
            );
            Ok(policy)
        };
        let attempt = || match Input::open(path)? {
            Input::Table(table) => {
                let mut columns = Columns::new(table, labels)?;
                let policy = resolve(axis.or((columns.width() > 1).then_some(-1)), 2)?;
                ensure!(
                    matches!(policy.coordinate_axis(), None | Some(1 | -1)),
                    shape,
                    "each row of a table is a tuple, so its coordinate axis is -1 or 1"
                );
                Ok((policy, columns.next_block()?, Some(columns)))
            }
            Input::Arrays(mut file) => {
                let (p, q) = (read_array(&mut file, "P")?, read_array(&mut file, "Q")?);
                let policy = resolve(axis, p.shape().len())?;
                let tuples = Tuples::new(&p, &q, policy.coordinate_axis())?;
                let evidence = file.find(EVIDENCE).map(|_| EVIDENCE);
                let [proven, labels] = [evidence, labels].map(|name| {
                    name.map(|name| read_flags(&mut file, name, &tuples))
                        .transpose()
                });
                Ok((
                    policy,
                    Block::new(p, q, proven?, labels?.unwrap_or_default()),
                    None,
                ))
            }
            Input::Json(_) => Err(Error::schema(
                "this is JSON; tuples come as CSV with columns p and q, or NPZ with P and Q",
            )),
        };
        let (policy, block, rest) = attempt().at(path.display())?;
        Ok(Self {
            path: path.into(),
            policy,
            block,
            rest,
        })
    }

    /// The policy that will be applied.
    pub fn policy(&self) -> StrictDecodePolicy {
        self.policy
    }

    /// Visits each block with its labels, while the next is read. There is one block at least.
    pub(super) fn for_each(
        mut self,
        mut visit: impl FnMut(&Tuples<'_>, &[bool]) -> Result<()>,
    ) -> Result<()> {
        loop {
            let mut next = Ok(None);
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = self.rest.as_mut().map(Columns::next_block).transpose());
                visit(&self.block.tuples(&self.policy)?, &self.block.labels)
            })?;
            match next.at(self.path.display())? {
                Some(next) if !next.p.data().is_empty() => self.block = next,
                _ => return Ok(()),
            }
        }
    }

    /// Decodes every tuple, and writes the results to each sink. A sink whose
    /// reader has gone is an error only if no other is left.
    pub fn decode(self, mut sinks: Vec<Sink<'_>>) -> Result<Summary> {
        let (policy, mut summary) = (self.policy, Summary::new(self.policy));
        self.for_each(|tuples, _| {
            let results = decode(tuples, &policy)?;
            summary.add(&results);
            each_open(&mut sinks, |sink| sink.add(&policy, tuples, &results))
        })?;
        each_open(&mut sinks, Sink::finish)?;
        Ok(summary)
    }

    /// Like [`Self::decode`], with a file among the sinks that appears whole or
    /// not at all. It is JSON unless its name ends in `.csv` or `.npz`.
    pub fn decode_to(self, path: impl AsRef<Path>, sinks: Vec<Sink<'_>>) -> Result<Summary> {
        let path = path.as_ref();
        let overwrites =
            path.is_file() && path.canonicalize().ok() == self.path.canonicalize().ok();
        ensure!(
            !overwrites,
            validation,
            "{} holds the tuples; write the results to another file",
            path.display()
        );
        let format = match &*output::extension(path) {
            "csv" => Format::Csv,
            "npz" => {
                ensure!(
                    self.rest.is_none(),
                    scope,
                    "a table's results are written as they come; name the file .csv or .json"
                );
                write_npz(
                    path,
                    &self.policy,
                    &decode(&self.block.tuples(&self.policy)?, &self.policy)?,
                )?;
                return self.decode(sinks);
            }
            _ => output::check_json_name(path).map(|()| Format::Json)?,
        };
        let mut decoded = None;
        let written = output::write(path, |out| {
            // Made anew, so that they live no longer than `out`.
            let mut sinks = Vec::from_iter(
                sinks
                    .into_iter()
                    .map(|sink| Sink::new(sink.format, sink.out)),
            );
            sinks.push(Sink::new(format, out));
            decoded.insert(self.decode(sinks)).clone().map(drop)
        });
        match decoded {
            // Bad input is no failure to write.
            Some(Err(error)) if !matches!(error.kind(), ErrorKind::Io(_)) => Err(error),
            _ => written.and_then(|()| decoded.expect("the file was written")),
        }
    }
}

fn each_open<'a>(
    sinks: &mut Vec<Sink<'a>>,
    mut write: impl FnMut(&mut Sink<'a>) -> Result<()>,
) -> Result<()> {
    for i in (0..sinks.len()).rev() {
        match write(&mut sinks[i]) {
            Err(error)
                if sinks.len() > 1 && error.kind() == ErrorKind::Io(io::ErrorKind::BrokenPipe) =>
            {
                sinks.remove(i);
            }
            result => result?,
        }
    }
    Ok(())
}

fn read_array(file: &mut ArrayFile, name: &str) -> Result<Array> {
    let index = file.find(name).ok_or_else(|| {
        Error::schema(format_args!(
            "no array is called {name}; {}",
            file.contents()
        ))
    })?;
    file.read(index)?.into_real().at(name)
}

fn read_flags(file: &mut ArrayFile, name: &str, tuples: &Tuples<'_>) -> Result<Vec<bool>> {
    let flags = read_array(file, name)?;
    ensure!(
        tuples.has_one_each(flags.shape()),
        shape,
        "{name} needs one flag a tuple, in shape {:?}, and has {:?}",
        tuples.shape(),
        flags.shape()
    );
    ensure!(
        flags.data().iter().all(|&flag| flag == 0.0 || flag == 1.0),
        schema,
        "{name} may hold only true and false, or 1 and 0"
    );
    Ok(flags.data().iter().map(|&flag| flag == 1.0).collect())
}
