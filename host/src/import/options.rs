//! What a user says about a file that the file does not.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::ensure;
use crate::objects::Dim;
use crate::{Error, Result};

/// How to read a file as a field. The default adds nothing to what the file makes plain.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The fields, in order.
    pub vars: Vec<Var>,
    /// What each axis of the fields' arrays is. Axes of length 1 may be left out.
    pub dims: Vec<Dim>,
    /// The array or column that holds an axis's coordinates.
    pub coords: BTreeMap<Dim, String>,
    /// The first and last coordinate of an axis or, if it is periodic, the ends of one period.
    pub ranges: BTreeMap<Dim, (f64, f64)>,
    /// The axes that wrap around.
    pub periodic: Vec<Dim>,
    /// The array or column that is nonzero where samples are missing.
    pub mask: Option<String>,
    /// The entries of the batch to read.
    pub trajectories: Option<Range<usize>>,
}

/// An array or column to read, and what to call the fields in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Var {
    /// One name, or one for each field in the source.
    pub names: Vec<String>,
    /// Its name in the file.
    pub source: String,
}

impl Var {
    /// Reads `u=usol`, `a=Ca,b=Cb`, `p,q=psi`, or `u,v` for sources that keep their names.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        let (mut vars, mut names) = (Vec::new(), Vec::new());
        for item in text.split(',') {
            let (name, source) = item
                .split_once('=')
                .map_or((item, None), |(a, b)| (a, Some(b.trim())));
            ensure!(
                !name.trim().is_empty() && source != Some(""),
                schema,
                "write NAME=ARRAY, as in u=usol"
            );
            names.push(name.trim().to_owned());
            if let Some(source) = source {
                vars.push(Self {
                    names: std::mem::take(&mut names),
                    source: source.into(),
                });
            }
        }
        let own = |source: String| Self {
            names: vec![super::names::base(&source).into()],
            source,
        };
        vars.extend(names.into_iter().map(own));
        Ok(vars)
    }
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        for (i, dim) in self.dims.iter().enumerate() {
            ensure!(
                !self.dims[..i].contains(dim),
                schema,
                "--dims: names {dim} twice"
            );
        }
        for dim in self.ranges.keys().chain(&self.periodic) {
            ensure!(
                dim.axis_name().is_some(),
                schema,
                "{dim} has no coordinates; name time, x, y or z"
            );
        }
        for (dim, &(start, end)) in &self.ranges {
            let span = end - start;
            ensure!(
                span.is_finite() && span != 0.0,
                schema,
                "--range {dim}: give two different finite ends"
            );
        }
        Ok(())
    }

    /// The trajectories to read from a batch of `len`.
    pub(super) fn trajectories_of(&self, len: usize) -> Result<Range<usize>> {
        let Some(wanted) = &self.trajectories else {
            return Ok(0..len);
        };
        let range = wanted.start..wanted.end.min(len);
        if range.is_empty() {
            return Err(Error::shape(format_args!(
                "--trajectories: selects none of the {len} in the file"
            )));
        }
        Ok(range)
    }
}
