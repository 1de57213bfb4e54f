//! Finite flows of polynomial vector fields.
//!
//! The variables are a grid's axes, then the fields. A [`Flow`] borrows the [`Term`]s of a
//! generator X, and carries points along exp(εX) by Taylor's method, to rounding level in any
//! units. [`resample`](crate::resample) applies it to a whole grid of samples.

pub(crate) mod block;
mod taylor;

pub(crate) use taylor::{Series, Taylor};

use crate::grid::MAX_AXES;
use crate::{Error, Isa, Result, canonical};
use block::{BLOCK, Block};

/// The most variables of a flow: axes and fields together.
pub const MAX_VARIABLES: usize = 16;
/// The highest degree of a term.
pub const MAX_DEGREE: usize = 12;

/// A set of variables, with variable `v` in bit `v`.
pub(crate) type Set = u32;

pub(crate) const fn only(variable: usize) -> Set {
    1 << (variable % MAX_VARIABLES)
}

/// The variables `0..count`.
pub(crate) const fn below(count: usize) -> Set {
    (1 << (count % 32)) - 1
}

/// One monomial in one component of a generator.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Term {
    coefficient: f64,
    component: u8,
    degree: u8,
    /// The variables multiplied together, in ascending order.
    factors: [u8; MAX_DEGREE],
    reads: u16,
}

impl Term {
    /// `coefficient * z0^powers[0] * z1^powers[1] * ...` in the direction of variable `component`.
    ///
    /// Fails with [`Error::NotFinite`], or [`Error::FlowSize`] past [`MAX_VARIABLES`] or
    /// [`MAX_DEGREE`].
    pub const fn new(component: usize, coefficient: f64, powers: &[u8]) -> Result<Self> {
        if !coefficient.is_finite() {
            return Err(Error::NotFinite);
        }
        if component >= MAX_VARIABLES || powers.len() > MAX_VARIABLES {
            return Err(Error::FlowSize);
        }
        let (mut factors, mut degree, mut reads) = ([0; MAX_DEGREE], 0, 0);
        let mut variable = 0;
        while variable < powers.len() {
            let end = degree + powers[variable] as usize;
            while degree < end {
                if degree >= MAX_DEGREE {
                    return Err(Error::FlowSize);
                }
                factors[degree] = variable as u8;
                reads |= only(variable) as u16;
                degree += 1;
            }
            variable += 1;
        }
        Ok(Self {
            coefficient,
            component: component as u8,
            degree: degree as u8,
            factors,
            reads,
        })
    }

    fn factors(&self) -> &[u8] {
        self.factors.get(..self.degree.into()).unwrap_or_default()
    }

    const fn products(&self) -> usize {
        self.degree.saturating_sub(1) as usize
    }
}

/// A polynomial vector field on `axes` coordinates and `fields` field values.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Flow<'a> {
    terms: &'a [Term],
    axes: usize,
    fields: usize,
    moving: Set,
    read: Set,
    products: usize,
}

impl<'a> Flow<'a> {
    /// The sum of `terms`. Neighbours in the list that have the same monomial share its cost.
    ///
    /// Fails with [`Error::FlowSize`], or [`Error::FlowVariable`] if a term names a variable
    /// past the last field.
    pub const fn new(axes: usize, fields: usize, terms: &'a [Term]) -> Result<Self> {
        if axes > MAX_AXES || fields > MAX_VARIABLES - axes {
            return Err(Error::FlowSize);
        }
        let (mut moving, mut read, mut products) = (0, 0, 0);
        let mut rest = terms;
        while let [term, tail @ ..] = rest {
            moving |= only(term.component as usize);
            read |= term.reads as Set;
            products += term.products();
            rest = tail;
        }
        if (moving | read) & !below(axes + fields) != 0 {
            return Err(Error::FlowVariable);
        }
        Ok(Self {
            terms,
            axes,
            fields,
            moving,
            read,
            products,
        })
    }

    /// The number of axes.
    pub const fn axes(&self) -> usize {
        self.axes
    }

    /// The number of fields.
    pub const fn fields(&self) -> usize {
        self.fields
    }

    /// Whether the generator has a component along `variable`.
    pub const fn moves(&self, variable: usize) -> bool {
        self.moving & only(variable) != 0
    }

    /// Whether any term depends on `variable`. Data that are periodic along an axis stay so
    /// only under a flow that does not read it.
    pub const fn reads(&self, variable: usize) -> bool {
        self.read & only(variable) != 0
    }

    /// The length of the scratch buffer of [`carry`](Self::carry).
    pub const fn scratch_len(&self) -> usize {
        let series = (self.axes + self.fields).saturating_add(self.products);
        let len = series.saturating_mul(size_of::<Series>() / size_of::<f64>());
        len.saturating_add(BLOCK)
    }

    /// Replaces `point` with its image under exp(εX). If the flow blows up on the way, the
    /// variables that move become NaN.
    pub fn carry(
        &self,
        isa: Isa,
        epsilon: f64,
        point: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        if point.len() != self.axes + self.fields {
            return Err(Error::Length);
        }
        if !epsilon.is_finite() {
            return Err(Error::NotFinite);
        }
        let (series, _) = self.split_series(scratch).ok_or(Error::Scratch)?;
        let mut sizes = [0.0; MAX_VARIABLES];
        let mut points: Points = [[0.0; BLOCK]; MAX_VARIABLES];
        for ((size, block), value) in sizes.iter_mut().zip(&mut points).zip(&*point) {
            (*size, *block) = (value.abs(), [*value; BLOCK]);
        }
        Taylor::new(isa, self, epsilon, sizes, series)
            .and_then(|taylor| taylor.advance(below(point.len()), &mut points, series))
            .ok_or(Error::Scratch)?;
        for (value, [image, ..]) in point.iter_mut().zip(points) {
            *value = canonical(image);
        }
        Ok(())
    }

    pub(crate) const fn moving(&self) -> Set {
        self.moving
    }

    /// Whether no term has more than one field among its factors.
    pub(crate) fn is_affine_in_fields(&self) -> bool {
        let is_field = |factor: &&u8| usize::from(**factor) >= self.axes;
        let fields = |term: &Term| term.factors().iter().filter(is_field).count();
        self.terms.iter().all(|term| fields(term) <= 1)
    }

    /// `variables` with all that their paths depend on.
    pub(crate) fn closure(&self, mut variables: Set) -> Set {
        loop {
            let before = variables;
            for term in self.terms {
                if variables & only(term.component.into()) != 0 {
                    variables |= Set::from(term.reads);
                }
            }
            if variables == before {
                return variables;
            }
        }
    }

    /// The Taylor series' part of `scratch`, on a cache line's boundary, and the rest.
    pub(crate) fn split_series<'s>(
        &self,
        scratch: &'s mut [f64],
    ) -> Option<(&'s mut [Series], &'s mut [f64])> {
        let (series, rest) = scratch.split_at_mut_checked(self.scratch_len())?;
        let skip = series.as_ptr().addr().wrapping_neg() % 64 / size_of::<f64>();
        let blocks = series.get_mut(skip..)?.as_chunks_mut().0;
        Some((blocks.as_chunks_mut().0, rest))
    }
}

/// Every variable of a block of points.
pub(crate) type Points = [Block; MAX_VARIABLES];
