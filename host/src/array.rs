//! Dense arrays of any rank.

use crate::error::ensure;
use crate::{Error, Result};

/// A row-major `f64` array whose shape matches its length.
#[derive(Debug, Clone, PartialEq)]
pub struct Array {
    shape: Vec<usize>,
    data: Vec<f64>,
}

impl Array {
    /// The most elements that an array may hold: 8 GiB of them.
    pub const MAX_LEN: usize = 1 << 30;

    /// The number of elements in `shape`, refused past [`Self::MAX_LEN`].
    pub fn checked_len(shape: &[usize]) -> Result<usize> {
        let len = shape.iter().try_fold(1, |len, &n| n.checked_mul(len));
        len.filter(|&len| len <= Self::MAX_LEN).ok_or_else(|| {
            let limit = Self::MAX_LEN;
            Error::scope(format_args!(
                "shape {shape:?} is over the limit of {limit} elements; split or thin the data"
            ))
        })
    }

    /// Gives `data` a shape.
    pub fn new(shape: impl Into<Vec<usize>>, data: Vec<f64>) -> Result<Self> {
        let shape = shape.into();
        let (len, found) = (Self::checked_len(&shape)?, data.len());
        ensure!(
            len == found,
            shape,
            "shape {shape:?} needs {len} elements, found {found}"
        );
        Ok(Self { shape, data })
    }

    /// An array of zeros. Lack of memory is an error, not an abort.
    pub fn zeros(shape: impl Into<Vec<usize>>) -> Result<Self> {
        let shape = shape.into();
        let len = Self::checked_len(&shape)?;
        // Fresh pages are zero already, so the threads that fill them are the first to touch them.
        let data = bytemuck::try_zeroed_vec(len).map_err(|()| too_large(len))?;
        Ok(Self { shape, data })
    }

    /// The contract's layout, with the field last, from one plane a field and
    /// trajectory. The planes of the first trajectory come first.
    pub fn from_planes(shape: impl Into<Vec<usize>>, planes: &[impl AsRef<[f64]>]) -> Result<Self> {
        let mut array = Self::zeros(shape)?;
        let (shape, total) = (&array.shape, array.data.len());
        let fields = shape.last().copied().unwrap_or(1);
        let len = planes.first().map_or(0, |plane| plane.as_ref().len());
        ensure!(
            total > 0
                && planes.len() * len == total
                && planes.len().is_multiple_of(fields)
                && planes.iter().all(|plane| plane.as_ref().len() == len),
            shape,
            "{} planes of {len} samples do not fill shape {shape:?}",
            planes.len()
        );
        for (entry, planes) in array
            .data
            .chunks_mut(len * fields)
            .zip(planes.chunks(fields))
        {
            for (field, plane) in planes.iter().enumerate() {
                for (point, &sample) in entry.chunks_exact_mut(fields).zip(plane.as_ref()) {
                    point[field] = sample;
                }
            }
        }
        Ok(array)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements, with the last axis fastest.
    pub fn data(&self) -> &[f64] {
        &self.data
    }

    /// The elements, to change in place.
    pub fn data_mut(&mut self) -> &mut [f64] {
        &mut self.data
    }

    /// The elements, without a copy.
    pub fn into_data(self) -> Vec<f64> {
        self.data
    }
}

impl From<Vec<f64>> for Array {
    fn from(data: Vec<f64>) -> Self {
        let shape = vec![data.len()];
        Self { shape, data }
    }
}

/// Makes room for `more` elements, or says that memory has run out.
pub(crate) fn reserve(data: &mut Vec<f64>, more: usize) -> Result<()> {
    data.try_reserve_exact(more)
        .map_err(|_| too_large(data.len() + more))
}

fn too_large(len: usize) -> Error {
    Error::scope(format_args!(
        "{len} numbers do not fit in memory; split or thin the data"
    ))
}
