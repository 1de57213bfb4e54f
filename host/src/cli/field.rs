//! The options of every command that takes a field.

use std::ops::Range;
use std::path::Path;

use liegauge::import::{self, Options, Var};
use liegauge::objects::{Dim, FieldBatch};
use liegauge::{Error, Result};

/// An alias, since clap would take a `Vec` of `Vec`s for values grouped by occurrence.
type VarList = Vec<Var>;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading a field")]
pub struct FieldArgs {
    /// A field and its array or column, as in u=usol; repeat it for more fields
    #[arg(long = "var", value_name = "NAME=ARRAY", value_parser = Var::parse_list)]
    vars: Vec<VarList>,
    /// The order of the array's axes, from batch, time, x, y, z and var
    #[arg(long, value_name = "time,x", value_delimiter = ',', value_parser = dim)]
    dims: Vec<Dim>,
    /// The array or column with an axis's coordinates; in a CSV with no header, a column's number, first-row or first-column
    #[arg(long = "coord", value_name = "AXIS=ARRAY", value_delimiter = ',', value_parser = coord)]
    coords: Vec<(Dim, String)>,
    /// An axis's first and last coordinate or, if it is periodic, one period, as in x=0:2pi
    #[arg(long = "range", value_name = "AXIS=A:B", value_delimiter = ',', value_parser = range)]
    ranges: Vec<(Dim, (f64, f64))>,
    /// An axis that wraps around; no other does
    #[arg(long, value_name = "AXIS", value_delimiter = ',', value_parser = dim)]
    periodic: Vec<Dim>,
    /// The array or column that is nonzero where samples are missing
    #[arg(long, value_name = "ARRAY")]
    mask: Option<String>,
    /// Read only trajectories A to B - 1 of the batch, counted from 0
    #[arg(long, value_name = "A:B", value_parser = trajectories)]
    trajectories: Option<Range<usize>>,
}

impl FieldArgs {
    pub fn options(&self) -> Options {
        Options {
            vars: self.vars.concat(),
            dims: self.dims.clone(),
            coords: self.coords.iter().cloned().collect(),
            ranges: self.ranges.iter().copied().collect(),
            periodic: self.periodic.clone(),
            mask: self.mask.clone(),
            trajectories: self.trajectories.clone(),
        }
    }

    pub fn read(&self, path: &Path) -> Result<FieldBatch> {
        import::field(path, &self.options())
    }
}

fn dim(text: &str) -> Result<Dim> {
    match &*text.trim().to_lowercase() {
        "t" => Ok(Dim::Time),
        word => word.parse(),
    }
}

fn coord(text: &str) -> Result<(Dim, String)> {
    let (axis, source) = text
        .split_once('=')
        .ok_or_else(|| Error::schema("write AXIS=ARRAY, as in time=tt"))?;
    Ok((dim(axis)?, source.trim().into()))
}

fn range(text: &str) -> Result<(Dim, (f64, f64))> {
    let end = |text: &str| match text
        .trim()
        .strip_suffix("pi")
        .map(|factor| factor.trim_end_matches('*'))
    {
        None => text.trim().parse().ok(),
        Some("") => Some(std::f64::consts::PI),
        Some("-") => Some(-std::f64::consts::PI),
        Some(factor) => Some(factor.parse::<f64>().ok()? * std::f64::consts::PI),
    };
    let parts = || {
        let (axis, ends) = text.split_once('=')?;
        let (a, b) = ends.split_once(':')?;
        Some((axis, (end(a)?, end(b)?)))
    };
    let (axis, ends) =
        parts().ok_or_else(|| Error::schema("write AXIS=A:B, as in x=-1:1 or x=0:2pi"))?;
    Ok((dim(axis)?, ends))
}

fn trajectories(text: &str) -> Result<Range<usize>> {
    let end = |text: &str, default| {
        if text.is_empty() {
            Some(default)
        } else {
            text.parse().ok()
        }
    };
    let range = text
        .split_once(':')
        .and_then(|(a, b)| Some(end(a, 0)?..end(b, usize::MAX)?));
    range.ok_or_else(|| Error::schema("write A:B, as in 0:8"))
}
