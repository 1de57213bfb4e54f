//! One array of a file: what is known before it is read, and after.

use std::fmt::{self, Display};

use super::strided::{self, Step};
use crate::error::ensure;
use crate::{Array, Result};

/// How NetCDF's attributes turn stored numbers into values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packing {
    /// Stored numbers that mean "missing".
    pub missing: Vec<f64>,
    /// What to add to a negative number, where signed storage holds unsigned data.
    pub unsigned: Option<f64>,
    /// `scale_factor`.
    pub scale: Option<f64>,
    /// `add_offset`.
    pub offset: Option<f64>,
}

impl Packing {
    pub(super) fn unpack(&self, values: &mut [f64]) {
        if *self == Self::default() {
            return;
        }
        for value in values {
            if self.missing.contains(value) {
                *value = f64::NAN;
                continue;
            }
            *value = self
                .unsigned
                .filter(|_| *value < 0.0)
                .map_or(*value, |wrap| *value + wrap);
            *value = self.scale.map_or(*value, |scale| *value * scale);
            *value = self.offset.map_or(*value, |offset| *value + offset);
        }
    }
}

/// What a file says of one array.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// Its path, with `/` after each group or struct. The array of an NPY file is `values`.
    pub name: String,
    /// Its shape, as the program that wrote it shows it.
    pub shape: Vec<usize>,
    /// The name of each axis, or none.
    pub axis_names: Vec<String>,
    /// The axis that it gives the coordinates of, if an attribute says so.
    pub axis: Option<String>,
    /// Applied when the array is read.
    pub packing: Packing,
    /// Why it cannot be read as numbers.
    pub unreadable: Option<String>,
    pub(super) column_major: bool,
}

impl Entry {
    pub(super) fn new(name: &str, shape: Vec<usize>) -> Self {
        Self {
            name: name.to_owned(),
            shape,
            ..Self::default()
        }
    }

    /// The number of values, saturated.
    pub(crate) fn len(&self) -> usize {
        strided::count(&self.shape)
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:?}", self.name, self.shape)?;
        if self.axis_names.len() > 1 {
            write!(f, " over ({})", self.axis_names.join(", "))?;
        }
        Ok(())
    }
}

/// An array's values, in the order that they were stored.
#[derive(Clone, Debug)]
pub struct Samples {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The distance between neighbours along each axis.
    pub strides: Vec<usize>,
    /// The values, or their real parts.
    pub real: Vec<f64>,
    /// Present whenever the stored type is complex.
    pub imaginary: Option<Vec<f64>>,
}

impl Samples {
    /// The values in row-major order. A complex type is a `TypeError`, whatever its values.
    pub fn into_real(self) -> Result<Array> {
        ensure!(
            self.imaginary.is_none(),
            wrong_type,
            "the array is complex; give real numbers"
        );
        let steps: Vec<_> = (self
            .shape
            .iter()
            .zip(&self.strides)
            .zip(strided::strides(&self.shape)))
        .map(|((&len, &from), to)| Step { len, from, to })
        .collect();
        if steps.iter().all(Step::is_in_place) {
            return Array::new(self.shape, self.real);
        }
        let mut array = Array::zeros(self.shape)?;
        strided::copy(&self.real, array.data_mut(), &steps);
        Ok(array)
    }
}
