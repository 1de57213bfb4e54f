//! Tuples in n-dimensional arrays, and the gauge on them.

use crate::error::ensure;
use crate::kernel::decode::Evidence;
use crate::kernel::gauge::{Batch, Fault, Layout};
use crate::{Array, Error, Result, isa};

/// Numerators and denominators whose shapes suit each other.
#[derive(Debug, Clone, Copy)]
pub struct Tuples<'a> {
    pub(super) p: &'a Array,
    pub(super) q: &'a Array,
    pub(super) layout: Layout,
    pub(super) evidence: Option<&'a [Evidence]>,
    axis: Option<usize>,
}

/// The position of an axis that may count from the end.
pub(crate) fn axis_index(axis: i8, rank: usize) -> Result<usize> {
    let index = if axis < 0 {
        rank.checked_add_signed(axis.into())
    } else {
        Some(axis as usize)
    };
    index.filter(|&index| index < rank).ok_or_else(|| {
        Error::shape(format_args!(
            "coordinate axis {axis} does not exist in P of rank {rank}"
        ))
    })
}

/// Whether two axes are the same one in an array of this rank, or both absent.
pub(crate) fn same_axis(a: Option<i8>, b: Option<i8>, rank: usize) -> bool {
    let index = |axis| axis_index(axis, rank).map_err(|_| axis);
    a.map(index) == b.map(index)
}

/// What a coordinate axis means, in a few words.
pub fn describe_axis(axis: Option<i8>) -> String {
    axis.map_or("elementwise pairs".into(), |axis| {
        format!("tuples along axis {axis}")
    })
}

impl<'a> Tuples<'a> {
    /// Without an axis, `p` and `q` are pairs and have one shape. With one, `q`
    /// may also lack that axis or have length 1 along it.
    pub fn new(p: &'a Array, q: &'a Array, coordinate_axis: Option<i8>) -> Result<Self> {
        let (p_shape, q_shape) = (p.shape(), q.shape());
        let pairs = Self {
            p,
            q,
            layout: Layout::pairs(p.data().len()),
            evidence: None,
            axis: None,
        };
        let Some(axis) = coordinate_axis else {
            ensure!(
                p_shape == q_shape,
                shape,
                "P has shape {p_shape:?} and Q has {q_shape:?}, but pairs need one shape; for a shared denominator, give the coordinate axis"
            );
            return Ok(pairs);
        };
        let axis = axis_index(axis, p_shape.len())?;
        let (before, width, after) = (&p_shape[..axis], p_shape[axis], &p_shape[axis + 1..]);
        ensure!(width > 0, shape, "P has no numerators along axis {axis}");
        let layout = Layout {
            outer: Array::checked_len(before)?,
            width,
            inner: Array::checked_len(after)?,
        };
        let tuples = Self {
            layout,
            axis: Some(axis),
            ..pairs
        };
        ensure!(
            q_shape == p_shape || tuples.has_one_each(q_shape),
            shape,
            "P has shape {p_shape:?} with numerators along axis {axis}, so Q needs that shape or {:?}, and has {q_shape:?}",
            tuples.shape()
        );
        Ok(tuples)
    }

    /// Adds one piece of evidence a tuple.
    pub fn with_evidence(self, evidence: &'a [Evidence]) -> Result<Self> {
        let (count, found) = (self.layout.tuples(), evidence.len());
        ensure!(
            found == count,
            shape,
            "{count} tuples need as many pieces of evidence, found {found}"
        );
        Ok(Self {
            evidence: Some(evidence),
            ..self
        })
    }

    /// The shape of one value a tuple: P's, without the coordinate axis.
    pub fn shape(&self) -> Vec<usize> {
        let axes = self.p.shape().iter().enumerate();
        axes.filter(|&(axis, _)| Some(axis) != self.axis)
            .map(|(_, &len)| len)
            .collect()
    }

    /// Whether an array of this shape has one value a tuple, in their order.
    pub(super) fn has_one_each(&self, shape: &[usize]) -> bool {
        let mut kept = self.p.shape().to_vec();
        self.axis.inspect(|&axis| kept[axis] = 1);
        shape == kept || shape == self.shape()
    }

    pub(super) fn has_axis(&self, coordinate_axis: Option<i8>) -> bool {
        coordinate_axis
            .map(|axis| axis_index(axis, self.p.shape().len()))
            .transpose()
            == Ok(self.axis)
    }

    /// A tuple's denominator, or the first copy of it.
    pub(super) fn denominator(&self, tuple: usize) -> f64 {
        let repeated = self.q.data().len() == self.p.data().len();
        self.q.data()[self
            .layout
            .indices(tuple)
            .next()
            .filter(|_| repeated)
            .unwrap_or(tuple)]
    }

    pub(super) fn batch(&self) -> Result<Batch<'a>> {
        Ok(Batch::new(self.p.data(), self.q.data(), self.layout)?)
    }

    /// The unit tuples, with NaN for every fault.
    pub(super) fn unit(&self) -> Result<Coordinates> {
        let (mut p, mut q) = (Array::zeros(self.p.shape())?, Array::zeros(self.shape())?);
        self.batch()?.normalize(isa(), p.data_mut(), q.data_mut())?;
        Ok(Coordinates { p, q })
    }

    /// Why a tuple cannot be normalised, if it cannot.
    pub fn fault(&self, tuple: usize) -> Option<Fault> {
        self.batch().ok()?.fault(tuple)
    }

    /// Carries a gradient in the unit coordinates back to P and Q. It is exactly
    /// zero for a tuple that faults.
    pub fn backward(&self, mut gradient: Coordinates) -> Result<Coordinates> {
        ensure!(
            gradient.p.shape() == self.p.shape() && self.has_one_each(gradient.q.shape()),
            shape,
            "the gradient needs shapes {:?} and {:?}",
            self.p.shape(),
            self.shape()
        );
        self.batch()?
            .backward(gradient.p.data_mut(), gradient.q.data_mut())?;
        Ok(gradient)
    }
}

/// One value a coordinate: unit tuples, or a gradient.
#[derive(Debug, Clone, PartialEq)]
pub struct Coordinates {
    /// In P's shape.
    pub p: Array,
    /// One a tuple. For unit tuples these are the scores.
    pub q: Array,
}

/// The unit tuples of `canonical_l2_qpositive_v1`, for shapes as in [`Tuples::new`].
///
/// A tuple that is all zero or not finite becomes NaN, and [`Tuples::fault`]
/// says which. Denominators that differ along the axis are an error.
pub fn normalize_projective(
    p: &Array,
    q: &Array,
    coordinate_axis: Option<i8>,
) -> Result<Coordinates> {
    let tuples = Tuples::new(p, q, coordinate_axis)?;
    let unit = tuples.unit()?;
    for (tuple, score) in unit.q.data().iter().enumerate() {
        let disagree = score.is_nan() && tuples.fault(tuple) == Some(Fault::TaskDomainInvalid);
        ensure!(
            !disagree,
            validation,
            "tuple {tuple}: {}; a tuple has one denominator, so leave out the axis if these are pairs",
            Fault::TaskDomainInvalid
        );
    }
    Ok(unit)
}
