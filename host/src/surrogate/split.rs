//! Which samples the fit may see.

use std::borrow::Cow;
use std::ops::Range;

use crate::Result;
use crate::error::ensure;
use crate::json::{Value, json};
use crate::objects::FieldBatch;

/// A claim needs this many trajectories that the fit has not seen.
const HELD_OUT: usize = 3;
/// The fit takes no more trajectories than this, nor another once it has this many samples.
const ENOUGH: (usize, usize) = (8, 1 << 21);
/// A lone trajectory is cut in time if it has this many times, and otherwise along its longest axis.
const LONG: usize = 64;
/// One part in so many of it is held out.
const PARTS: usize = 4;

/// The division of the samples between fitting and verifying.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Split {
    /// For each file, the trajectories that are fitted. The others are held out.
    Trajectories(Vec<Vec<usize>>),
    /// There is one trajectory, and it is cut in two.
    Samples {
        /// The axis of its grid that is cut.
        axis: usize,
        /// The indices before this one are fitted.
        at: usize,
    },
}

impl Split {
    /// Holds out the last three trajectories or, of fewer than four, the last one.
    pub(super) fn of(fields: &[FieldBatch]) -> Result<Self> {
        let first = &fields[0];
        for (index, field) in fields.iter().enumerate().skip(1) {
            ensure!(
                field.axis_names() == first.axis_names() && field.var_names == first.var_names,
                shape,
                "file {}: has other axes or fields than the first; give data of one equation",
                index + 1
            );
            let tags = |field: &FieldBatch| field.metadata["parameter_tags"].clone();
            let differs = |(name, value)| first.parameter(name).is_some_and(|known| known != value);
            ensure!(
                !field.parameters().any(differs),
                validation,
                "file {}: has the parameter_tags {} and the first has {}, so no one equation fits both; \
                 give one setting at a time, or the equation with --pde",
                index + 1,
                tags(field),
                tags(first)
            );
        }
        let total: usize = fields.iter().map(FieldBatch::batch_len).sum();
        if total == 1 {
            let lens: Vec<usize> = first.grid()?.axes().iter().map(|axis| axis.len).collect();
            let longest = (0..lens.len())
                .rev()
                .max_by_key(|&axis| lens[axis])
                .unwrap_or(0);
            let axis = if lens[0] >= LONG { 0 } else { longest };
            return Ok(Self::Samples {
                axis,
                at: lens[axis] - lens[axis] / PARTS,
            });
        }
        let mut left = (total - if total > HELD_OUT { HELD_OUT } else { 1 }).min(ENOUGH.0);
        let mut samples = 0;
        let take = |field: &FieldBatch| {
            let each = field.values.data().len() / field.batch_len();
            let count = left
                .min(field.batch_len())
                .min(ENOUGH.1.saturating_sub(samples).div_ceil(each));
            (left, samples) = (left - count, samples + count * each);
            (0..count).collect()
        };
        Ok(Self::Trajectories(fields.iter().map(take).collect()))
    }

    /// The fitted part of each file that has one.
    pub(super) fn fitted(&self, fields: &[FieldBatch]) -> Result<Vec<FieldBatch>> {
        match self {
            Self::Samples { axis, at } => Ok(vec![part(&fields[0], &[0], *axis, 0..*at)?]),
            Self::Trajectories(lists) => {
                let files = fields
                    .iter()
                    .zip(lists)
                    .filter(|(_, list)| !list.is_empty());
                files
                    .map(|(field, list)| part(field, list, 0, 0..usize::MAX))
                    .collect()
            }
        }
    }

    /// What to verify on: for each file, a field and those of its trajectories that were fitted.
    /// A lone trajectory counts as fitted, and only its unseen samples are returned.
    pub fn evidence<'a>(
        &'a self,
        fields: &'a [FieldBatch],
    ) -> Result<Vec<(Cow<'a, FieldBatch>, &'a [usize])>> {
        Ok(match self {
            Self::Samples { axis, at } => vec![(
                Cow::Owned(part(&fields[0], &[0], *axis, *at..usize::MAX)?),
                &[0],
            )],
            Self::Trajectories(lists) => fields
                .iter()
                .map(Cow::Borrowed)
                .zip(lists.iter().map(Vec::as_slice))
                .collect(),
        })
    }

    pub(super) fn to_dict(&self, axes: &[&str]) -> Value {
        match self {
            Self::Trajectories(fitted) => json!({ "fitted_trajectories": fitted }),
            Self::Samples { axis, at } => json!({ "axis": axes[*axis], "fitted_indices": [0, at] }),
        }
    }
}

/// Some trajectories of `field`, within `range` on one axis.
fn part(
    field: &FieldBatch,
    trajectories: &[usize],
    axis: usize,
    range: Range<usize>,
) -> Result<FieldBatch> {
    let mut ranges: Vec<Range<usize>> = field
        .grid()?
        .axes()
        .iter()
        .map(|axis| 0..axis.len)
        .collect();
    ranges[axis] = range.start..range.end.min(ranges[axis].end);
    field.cut(trajectories, &ranges)
}
