//! The names of the axes and fields that an equation or a generator speaks of.

use liegauge_kernel::grid::MAX_AXES;
use liegauge_kernel::program::Input;

use crate::{Error, Result};

/// The axes that exist, in their order.
pub const AXIS_NAMES: [&str; MAX_AXES] = ["t", "x", "y", "z"];

/// The most fields in a system.
pub const MAX_FIELDS: usize = 12;

/// Distinct names: some of `t`, `x`, `y`, `z` in that order, then the fields.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variables {
    names: Vec<String>,
    axis_count: usize,
}

impl Variables {
    /// Checks the names.
    pub fn new(axes: &[impl AsRef<str>], fields: &[impl AsRef<str>]) -> Result<Self> {
        let axes: Vec<&str> = axes.iter().map(AsRef::as_ref).collect();
        let fields: Vec<&str> = fields.iter().map(AsRef::as_ref).collect();
        let refuse = |why: String| Err(Error::scope(why).at("variables"));
        if !AXIS_NAMES.iter().filter(|a| axes.contains(a)).eq(&axes) {
            return refuse(format!(
                "the axes {axes:?} are not among t, x, y, z, in that order"
            ));
        }
        if !(1..=MAX_FIELDS).contains(&fields.len()) {
            return refuse(format!(
                "there are {} fields; use 1 to {MAX_FIELDS}",
                fields.len()
            ));
        }
        for (index, field) in fields.iter().enumerate() {
            if AXIS_NAMES.contains(field) || fields[..index].contains(field) {
                return refuse(format!("the name {field:?} is taken; rename that field"));
            }
        }
        let names = axes
            .iter()
            .chain(&fields)
            .map(|&name| name.into())
            .collect();
        Ok(Self {
            names,
            axis_count: axes.len(),
        })
    }

    /// Sorts a mixed list into axes and fields. The fields keep their order, and repeats are dropped.
    pub fn from_names<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut fields: Vec<&str> = Vec::new();
        for name in names {
            if !fields.contains(&name) {
                fields.push(name);
            }
        }
        let axes: Vec<&str> = AXIS_NAMES
            .into_iter()
            .filter(|a| fields.contains(a))
            .collect();
        fields.retain(|name| !axes.contains(name));
        Self::new(&axes, &fields)
    }

    /// The axes, then the fields.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The axes' names.
    pub fn axes(&self) -> &[String] {
        &self.names[..self.axis_count]
    }

    /// The fields' names.
    pub fn fields(&self) -> &[String] {
        &self.names[self.axis_count..]
    }

    /// Where `name` stands in [`Self::names`].
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    /// The program input for the variable at `position` in [`Self::names`].
    pub fn input(&self, position: usize) -> Input {
        match position.checked_sub(self.axis_count) {
            None => Input::Axis(position as u8),
            Some(field) => Input::Jet {
                field: field as u8,
                orders: [0; MAX_AXES],
            },
        }
    }

    /// An input as an equation spells it: `x`, `u` or `u_txx`.
    pub fn input_name(&self, input: Input) -> String {
        match input {
            Input::Axis(axis) => self.names[usize::from(axis)].clone(),
            Input::Jet { field, orders } => {
                let field = &self.fields()[usize::from(field)];
                let axes = self.axes().iter().zip(orders);
                let suffix: String = axes.map(|(axis, n)| axis.repeat(n.into())).collect();
                if suffix.is_empty() {
                    field.clone()
                } else {
                    format!("{field}_{suffix}")
                }
            }
        }
    }
}
