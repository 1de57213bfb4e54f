//! Taylor's method for a polynomial vector field, in a time that runs from 0 to 1.
//!
//! The series of the field with all signs made positive, at the corner of the data's box, bounds
//! the series of every point. It gives the order that one step needs. If no order up to
//! [`ORDER`] is enough, each point takes steps of its own length.

use core::num::NonZero;

use super::block::{BLOCK, Block, add_product, add_scaled, each};
use super::{Flow, MAX_VARIABLES, Points, Set, Term, only};
use crate::lanes::{Lanes, dispatch};
use crate::{Isa, NAN};

/// A step is four square roots of an error ratio, which needs this order.
const ORDER: usize = 16;
const TOLERANCE: f64 = f64::EPSILON;
/// A path that needs a shorter step counts as blown up.
const SHORTEST_STEP: f64 = 1.0 / 4096.0;

/// The Taylor coefficients of one variable or product.
pub(crate) type Series = [Block; ORDER + 1];

/// exp(εX) for points whose variables are at most `sizes` in magnitude.
pub(crate) struct Taylor<'a> {
    isa: Isa,
    flow: &'a Flow<'a>,
    epsilon: f64,
    pub sizes: [f64; MAX_VARIABLES],
    /// For each variable, its last coefficient that matters.
    orders: [u8; MAX_VARIABLES],
    /// Bounds on the magnitudes after the flow, where one step gives them; else `sizes`.
    pub reach: [f64; MAX_VARIABLES],
}

impl<'a> Taylor<'a> {
    pub fn new(
        isa: Isa,
        flow: &'a Flow<'a>,
        epsilon: f64,
        mut sizes: [f64; MAX_VARIABLES],
        series: &mut [Series],
    ) -> Option<Self> {
        let count = flow.axes + flow.fields;
        for (size, [start, ..]) in sizes.iter_mut().zip(&mut *series).take(count) {
            // A size of zero would leave gaps in the series that look like its end.
            *size = if *size > 0.0 { *size } else { 1.0 };
            *start = [*size; BLOCK];
        }
        let mut taylor = Self {
            isa,
            flow,
            epsilon,
            sizes,
            orders: [0; MAX_VARIABLES],
            reach: sizes,
        };
        taylor.expand([flow.moving; 2], ORDER, true, series)?;
        let results = taylor.orders.iter_mut().zip(&mut taylor.reach);
        for (variable, ((order, reach), series)) in results.zip(&*series).enumerate() {
            if !flow.moves(variable) {
                continue;
            }
            let mut sum = 0.0;
            for (k, &[bound, ..]) in series.iter().enumerate() {
                sum += bound;
                if bound > TOLERANCE * sum || !sum.is_finite() {
                    *order = k as u8;
                }
            }
            if usize::from(*order) < ORDER {
                *reach = sum;
            }
        }
        Some(taylor)
    }

    /// Carries the variables in `closed`, which must hold all that they depend on.
    pub fn advance(&self, closed: Set, points: &mut Points, series: &mut [Series]) -> Option<()> {
        self.advance_again(closed, 0, points, series)
    }

    /// [`advance`](Self::advance), where the `known` variables start as they did in the call just
    /// before, and depend on no others. Their series may be kept, and their points not carried.
    pub fn advance_again(
        &self,
        closed: Set,
        known: Set,
        points: &mut Points,
        series: &mut [Series],
    ) -> Option<()> {
        let moving = closed & self.flow.moving;
        let mut order = 0;
        for variable in members(moving) {
            order = order.max(usize::from(*self.orders.get(variable)?));
        }
        // Steps of their own length are chosen from all the variables.
        let fresh = if order < ORDER { !known } else { Set::MAX };
        dispatch!(self.isa, |_zero| {
            for variable in members(closed & fresh) {
                series.get_mut(variable)?[0] = *points.get(variable)?;
            }
            Some(())
        })?;
        if order < ORDER {
            self.expand([moving, moving & fresh], order, false, series)?;
        } else {
            self.take_steps(moving, series)?;
        }
        dispatch!(self.isa, |_zero| {
            let last = if order < ORDER { order } else { 0 };
            for variable in members(moving & fresh) {
                let mut sum = [0.0; BLOCK];
                for coefficient in series.get(variable)?.get(..=last)?.iter().rev() {
                    sum = each(|lane| sum[lane] + coefficient[lane]);
                }
                *points.get_mut(variable)? = sum;
            }
            Some(())
        })
    }

    /// Carries the first coefficients to the end of their paths, or to NaN.
    fn take_steps(&self, moving: Set, series: &mut [Series]) -> Option<()> {
        // A term of degree d can leave d - 1 zeros between the coefficients that matter.
        let degrees = self.flow.terms.iter().map(|term| term.degree);
        let watched = usize::from(degrees.fold(2, u8::max));
        let mut left = [1.0; BLOCK];
        while left.iter().any(|&left| left > 0.0) {
            self.expand([moving; 2], ORDER, false, series)?;
            dispatch!(self.isa, |zero| {
                let mut error = [0.0; BLOCK];
                for variable in members(moving) {
                    let (size, series) = (self.sizes.get(variable)?, series.get(variable)?);
                    let mut tail = [0.0; BLOCK];
                    for coefficient in series.iter().rev().take(watched) {
                        tail = each(|lane| tail[lane] + coefficient[lane].abs());
                    }
                    error = each(|lane| error[lane] + tail[lane] / (size + series[0][lane].abs()));
                }
                let mut safe: Block = each(|lane| TOLERANCE / error[lane]);
                for _ in 0..ORDER.ilog2() {
                    square_roots(zero, &mut safe);
                }
                let step: Block = each(|lane| match (safe[lane], left[lane]) {
                    (safe, left) if safe >= left => left,
                    (safe, _) if safe >= SHORTEST_STEP => safe,
                    _ => NAN,
                });
                for variable in members(moving) {
                    let series = series.get_mut(variable)?;
                    let mut sum = [0.0; BLOCK];
                    for coefficient in series.iter().rev() {
                        sum = each(|lane| sum[lane] * step[lane] + coefficient[lane]);
                    }
                    let old = series[0];
                    series[0] = each(|l| if left[l] > 0.0 { sum[l] } else { old[l] });
                }
                left = each(|lane| left[lane] - step[lane]);
                Some(())
            })?;
        }
        Some(())
    }

    /// Fills coefficients `1..=order` of the `wanted` variables from their first ones. The other
    /// `moving` ones have theirs.
    fn expand(
        &self,
        [moving, wanted]: [Set; 2],
        order: usize,
        bound: bool,
        series: &mut [Series],
    ) -> Option<()> {
        dispatch!(self.isa, |_zero| {
            for k in 0..order {
                for variable in members(wanted) {
                    *series.get_mut(variable)?.get_mut(k + 1)? = [0.0; BLOCK];
                }
                let time = self.epsilon / (k + 1) as f64;
                let mut free = self.flow.axes + self.flow.fields;
                let mut previous: Option<&Term> = None;
                let mut monomial = [1.0; BLOCK];
                for term in self.flow.terms {
                    let products = free;
                    free += term.products();
                    let constant = Set::from(term.reads) & moving == 0;
                    if wanted & only(term.component.into()) == 0 || (constant && k > 0) {
                        continue;
                    }
                    if previous.is_none_or(|p| (p.degree, p.factors) != (term.degree, term.factors))
                    {
                        monomial = multiply(term, k, moving, products, series)?;
                        previous = Some(term);
                    }
                    let weight = term.coefficient * time;
                    let weight = if bound { weight.abs() } else { weight };
                    let sum = series.get_mut(usize::from(term.component))?;
                    add_scaled(sum.get_mut(k + 1)?, weight, &monomial);
                }
            }
            Some(())
        })
    }
}

/// Coefficient `k` of a term's monomial. Its partial products are kept from `series[next]` on.
#[inline(always)]
fn multiply(
    term: &Term,
    k: usize,
    moving: Set,
    mut next: usize,
    series: &mut [Series],
) -> Option<Block> {
    let Some((&first, factors)) = term.factors().split_first() else {
        return Some([1.0; BLOCK]);
    };
    let mut left = usize::from(first);
    let mut left_moves = moving & only(left) != 0;
    for &factor in factors {
        let right = usize::from(factor);
        let right_moves = moving & only(right) != 0;
        // What does not move has only its first coefficient.
        let from = if right_moves { 0 } else { k };
        let to = if left_moves { k } else { 0 };
        let mut sum = [0.0; BLOCK];
        if from <= to {
            let lefts = series.get(left)?.get(from..=to)?;
            let rights = series.get(right)?.get(..=k - from)?;
            for (a, b) in lefts.iter().zip(rights.iter().rev()) {
                add_product(&mut sum, a, b);
            }
        }
        *series.get_mut(next)?.get_mut(k)? = sum;
        (left, left_moves) = (next, left_moves || right_moves);
        next += 1;
    }
    series.get(left)?.get(k).copied()
}

#[inline(always)]
fn square_roots<L: Lanes>(zero: L, values: &mut Block) {
    for values in L::chunks_mut(values).0 {
        zero.load(values).sqrt().store(values);
    }
}

/// The variables in `set`, in order.
#[inline(always)]
fn members(mut set: Set) -> impl Iterator<Item = usize> {
    core::iter::from_fn(
        #[inline(always)]
        move || {
            let first = NonZero::new(set)?.trailing_zeros();
            set &= set - 1;
            Some(first as usize)
        },
    )
}
