//! The arrays of a file, as one trajectory's worth and the groups that repeat it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::error::ensure;
use crate::files::{ArrayFile, Entry, Samples};
use crate::{Error, Result};

pub(super) struct Catalog {
    pub file: ArrayFile,
    /// The numbered groups that hold a trajectory each, such as `0000/`; else just `""`.
    pub groups: Vec<String>,
    /// The arrays of the first group and those outside all groups.
    pub items: Vec<Item>,
}

#[derive(Clone)]
pub(super) struct Item {
    /// Named within its group.
    pub entry: Entry,
    /// Whether each group has its own.
    pub repeated: bool,
    /// The shape without its axes of length 1.
    pub shape: Vec<usize>,
}

impl Item {
    /// The names of the axes in `shape`, if the file gives any.
    pub fn axis_names(&self) -> Vec<&str> {
        let axes = self.entry.axis_names.iter().zip(&self.entry.shape);
        axes.filter(|(_, len)| **len != 1)
            .map(|(name, _)| name.as_str())
            .collect()
    }
}

impl Catalog {
    /// With `merge`, numbered groups are taken as a batch.
    pub fn new(file: ArrayFile, merge: bool) -> Self {
        let mut groups = if merge {
            numbered_groups(file.entries())
        } else {
            Vec::new()
        };
        let item = |entry: &Entry| {
            let own = groups
                .first()
                .and_then(|first| entry.name.strip_prefix(first));
            if own.is_none() && !groups.is_empty() && group_of(&entry.name).is_some() {
                return None;
            }
            let mut entry = entry.clone();
            entry.name = own.map_or(entry.name, str::to_owned);
            let shape = entry
                .shape
                .iter()
                .copied()
                .filter(|&len| len != 1)
                .collect();
            Some(Item {
                entry,
                repeated: own.is_some(),
                shape,
            })
        };
        let items = file.entries().iter().filter_map(item).collect();
        if groups.is_empty() {
            groups.push(String::new());
        }
        Self {
            file,
            groups,
            items,
        }
    }

    /// The item with this path, or else the only one with it as its last part, or in another case.
    pub fn find(&self, name: &str) -> Result<&Item> {
        let name = name.trim_start_matches('/');
        let tests: [&dyn Fn(&str) -> bool; 3] = [
            &|own| own == name,
            &|own| super::names::base(own) == name,
            &|own| own.eq_ignore_ascii_case(name),
        ];
        let only = |test: &&dyn Fn(&str) -> bool| {
            let mut found = self.items.iter().filter(|item| test(&item.entry.name));
            found.next().filter(|_| found.next().is_none())
        };
        let absent = || {
            Error::schema(format_args!(
                "no one array is called {name}; {}",
                self.file.contents()
            ))
        };
        tests.iter().find_map(only).ok_or_else(absent)
    }

    /// Reads an item of one group, or a range of one of its long axes, without its axes of length 1.
    pub fn read(
        &mut self,
        item: &Item,
        group: usize,
        part: Option<(usize, Range<usize>)>,
    ) -> Result<Samples> {
        let Entry { name, shape, .. } = &item.entry;
        let path = if item.repeated {
            format!("{}{name}", self.groups[group])
        } else {
            name.clone()
        };
        let index = self
            .file
            .find(&path)
            .filter(|&index| self.file.entries()[index].shape == *shape);
        ensure!(
            index.is_some(),
            shape,
            "{path} is not an array of shape {shape:?} as in the first group; choose groups with --trajectories"
        );
        let long: Vec<_> = (0..shape.len()).filter(|&axis| shape[axis] != 1).collect();
        let mut samples = self.file.read_part(
            index.unwrap_or(0),
            part.map(|(axis, range)| (long[axis], range)),
        )?;
        samples.shape = long.iter().map(|&axis| samples.shape[axis]).collect();
        samples.strides = long.iter().map(|&axis| samples.strides[axis]).collect();
        Ok(samples)
    }
}

/// The top group of a path, with its slash, split into a stem and a number.
pub(super) fn group_of(path: &str) -> Option<(&str, &str, u64)> {
    let (group, _) = path.split_once('/')?;
    let stem = group.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((
        &path[..=group.len()],
        stem,
        group[stem.len()..].parse().ok()?,
    ))
}

/// The top groups that are one stem and a number, in the order of the numbers.
fn numbered_groups(entries: &[Entry]) -> Vec<String> {
    let numbered = entries.iter().filter_map(|entry| group_of(&entry.name));
    let groups: BTreeMap<_, _> = numbered
        .map(|(group, stem, number)| ((number, group), stem))
        .collect();
    let counts_trajectories = |stem: &&str| {
        let stem = stem.trim_end_matches(['_', '-', ' ']);
        stem.is_empty() || super::names::dim_named(stem) == Some(crate::objects::Dim::Batch)
    };
    if !groups.values().all(counts_trajectories) {
        return Vec::new();
    }
    groups
        .into_keys()
        .map(|(_, group)| group.to_owned())
        .collect()
}
