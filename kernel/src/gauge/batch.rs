//! Many tuples in two row-major arrays, and the gauge and its gradient on them.

use super::{Fault, Gauge, check_len, positive_zero, put, vector};
use crate::lanes::dispatch;
use crate::{Error, Isa, NAN, canonical};

/// Where the tuples lie in a row-major array of numerators, seen as
/// `[outer][width][inner]`. Tuples are numbered in `[outer][inner]` order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Layout {
    /// The product of the lengths before the coordinate axis.
    pub outer: usize,
    /// The length of the coordinate axis: the numerators in a tuple.
    pub width: usize,
    /// The product of the lengths after the coordinate axis.
    pub inner: usize,
}

impl Layout {
    /// `count` elementwise pairs.
    pub const fn pairs(count: usize) -> Self {
        Self::rows(count, 1)
    }

    /// `count` tuples, each with `width` adjacent numerators.
    pub const fn rows(count: usize, width: usize) -> Self {
        Self {
            outer: count,
            width,
            inner: 1,
        }
    }

    /// The number of tuples.
    pub const fn tuples(self) -> usize {
        self.outer.saturating_mul(self.inner)
    }

    /// The number of numerators in all tuples.
    pub const fn numerators(self) -> usize {
        self.tuples().saturating_mul(self.width)
    }

    /// The indices of the numerators of a tuple.
    pub fn indices(self, tuple: usize) -> impl Iterator<Item = usize> + Clone {
        let first = self.first(tuple);
        (0..self.width).map(move |i| first + i * self.inner)
    }

    #[inline(always)]
    pub(super) fn first(self, tuple: usize) -> usize {
        match self.inner {
            0 | 1 => tuple * self.width,
            inner => tuple / inner * inner * self.width + tuple % inner,
        }
    }

    /// A tuple's share of an array that is laid out as the numerators are.
    pub fn gather(self, values: &[f64], tuple: usize) -> impl Iterator<Item = f64> + Clone {
        self.indices(tuple).map_while(|i| values.get(i).copied())
    }

    pub(crate) fn scatter(self, out: &mut [f64], tuple: usize, values: impl Iterator<Item = f64>) {
        for (i, value) in self.indices(tuple).zip(values) {
            put(out, i, value);
        }
    }
}

/// Borrowed tuples whose lengths have been checked.
#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Batch<'a> {
    pub(crate) p: &'a [f64],
    pub(crate) q: &'a [f64],
    pub(crate) layout: Layout,
}

impl<'a> Batch<'a> {
    /// `q` holds one denominator a tuple, or one a numerator. In the second
    /// case a tuple faults unless its denominators are all equal.
    pub fn new(p: &'a [f64], q: &'a [f64], layout: Layout) -> Result<Self, Error> {
        if layout.width == 0 {
            return Err(Error::NoNumerator);
        }
        check_len(p, layout.numerators())?;
        if q.len() != p.len() {
            check_len(q, layout.tuples())?;
        }
        Ok(Self { p, q, layout })
    }

    /// The pairs `(p[i], q[i])`.
    pub fn pairs(p: &'a [f64], q: &'a [f64]) -> Result<Self, Error> {
        Self::new(p, q, Layout::pairs(p.len()))
    }

    /// Where the tuples lie.
    pub const fn layout(&self) -> Layout {
        self.layout
    }

    /// Why a tuple cannot be normalised, if it cannot.
    pub fn fault(&self, tuple: usize) -> Option<Fault> {
        self.gauge(tuple).err()
    }

    /// Writes the unit numerators, and one score a tuple. A tuple that faults
    /// gets NaN in both.
    pub fn normalize(&self, isa: Isa, unit_p: &mut [f64], scores: &mut [f64]) -> Result<(), Error> {
        self.check_like(unit_p, scores)?;
        dispatch!(isa, |zero| vector::cover(
            zero,
            self.layout.tuples(),
            &mut (unit_p, scores),
            #[inline(always)]
            |tuple, (unit_p, scores)| vector::normalize(zero, self, tuple, unit_p, scores),
            |tuple, (unit_p, scores)| self.normalize_one(tuple, unit_p, scores),
        ));
        Ok(())
    }

    #[inline(never)]
    fn normalize_one(&self, tuple: usize, unit_p: &mut [f64], scores: &mut [f64]) {
        let gauge = self.gauge(tuple);
        let unit = |c| gauge.map_or(NAN, |(gauge, _)| gauge.unit(c));
        self.layout
            .scatter(unit_p, tuple, self.numerators(tuple).map(unit));
        put(scores, tuple, gauge.map_or(NAN, |(gauge, q)| gauge.unit(q)));
    }

    /// The vector-Jacobian product of [`normalize`](Self::normalize), in place.
    /// `grad_p` and `grad_q` (one a tuple) come in as a loss's gradient in the
    /// unit coordinates, and leave as its gradient in P and Q. A tuple that
    /// faults gets zeros, whatever came in.
    pub fn backward(&self, grad_p: &mut [f64], grad_q: &mut [f64]) -> Result<(), Error> {
        self.check_like(grad_p, grad_q)?;
        for (tuple, grad_q) in grad_q.iter_mut().enumerate() {
            let Ok((gauge, q)) = self.gauge(tuple) else {
                self.layout.scatter(grad_p, tuple, core::iter::repeat(0.0));
                *grad_q = 0.0;
                continue;
            };
            let terms = self
                .numerators(tuple)
                .zip(self.layout.gather(grad_p, tuple));
            let radial = terms
                .chain([(q, *grad_q)])
                .fold(0.0, |sum, (c, g)| sum + gauge.unit(c) * g);
            let pull_back = |c: f64, g: f64| {
                let tangent = g - gauge.unit(c) * radial;
                canonical(positive_zero(tangent / gauge.signed_norm / gauge.largest))
            };
            for (i, p) in self.layout.indices(tuple).zip(self.numerators(tuple)) {
                if let Some(grad) = grad_p.get_mut(i) {
                    *grad = pull_back(p, *grad);
                }
            }
            *grad_q = pull_back(q, *grad_q);
        }
        Ok(())
    }

    pub(crate) fn numerators(&self, tuple: usize) -> impl Iterator<Item = f64> + Clone {
        self.layout.gather(self.p, tuple)
    }

    /// Where the denominators lie.
    pub(crate) fn q_layout(&self) -> Layout {
        let width = if self.q.len() == self.p.len() {
            self.layout.width
        } else {
            1
        };
        Layout {
            width,
            ..self.layout
        }
    }

    /// A tuple's gauge and its one denominator.
    pub(crate) fn gauge(&self, tuple: usize) -> Result<(Gauge, f64), Fault> {
        let copies = self.q_layout().gather(self.q, tuple);
        let q = copies.clone().next().unwrap_or(NAN);
        if copies.clone().all(|copy| copy == q) {
            Gauge::of(self.numerators(tuple), q).map(|gauge| (gauge, q))
        } else if copies.chain(self.numerators(tuple)).all(f64::is_finite) {
            Err(Fault::TaskDomainInvalid)
        } else {
            Err(Fault::NonFiniteInput)
        }
    }

    pub(crate) fn check_like<T>(
        &self,
        per_numerator: &[f64],
        per_tuple: &[T],
    ) -> Result<(), Error> {
        check_len(per_numerator, self.p.len())?;
        check_len(per_tuple, self.layout.tuples())
    }
}
