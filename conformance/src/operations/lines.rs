//! Derivatives and shifts along one axis.

use std::f64::consts::PI;

use liegauge::kernel::spectral::{Filter, Spectral};
use liegauge::kernel::stencil::Stencil;
use liegauge::kernel::{self, Isa};
use liegauge_reference::grid::{Axis, along};
use liegauge_reference::norm::{Norm, of_present};
use liegauge_reference::{self as reference, spectral, stencil};

use super::input::{blocks, kernel_axis, size};
use super::{Operation, Reply, dirty};
use crate::budget::{ROUNDING, if_tame, top};
use crate::{Fields, Tolerance};

const LINES: &str = "len:i step:f periodic:i inner:i u:F";

struct Lines<'a> {
    axis: Axis,
    inner: usize,
    u: &'a [f64],
}

impl<'a> Lines<'a> {
    fn of(input: &'a Fields) -> Reply<Self> {
        let (len, inner) = (size(input, "len")?, size(input, "inner")?);
        Ok(Self {
            axis: Axis {
                len,
                start: 0.0,
                step: input.float("step"),
                periodic: input.int("periodic") != 0,
            },
            inner,
            u: if len == 0 {
                &[]
            } else {
                blocks(input, "u", len * inner)?
            },
        })
    }

    fn each(&self, work: impl Fn(&Axis, &[f64]) -> reference::Result<Vec<f64>>) -> Reply {
        Ok(values![match self.axis.len {
            0 => work(&self.axis, &[])?,
            len => along(&[len, self.inner], 0, self.u, |u| work(&self.axis, u))?,
        }])
    }

    fn filtered(
        &self,
        isa: Isa,
        design: impl Fn(&Spectral<Vec<f64>>, Vec<f64>, &mut [f64]) -> kernel::Result<Filter<Vec<f64>>>,
    ) -> Reply {
        let len = self.axis.len;
        let plan = Spectral::new(&kernel_axis(&self.axis), dirty(Spectral::storage_len(len)))?;
        let (mut out, mut scratch) = (dirty(self.u.len()), dirty(Spectral::scratch_len(len)));
        let filter = design(&plan, dirty(Spectral::filter_len(len)), &mut scratch)?;
        plan.apply(
            isa,
            self.u,
            self.inner,
            &mut [filter.to(&mut out)],
            &mut scratch,
        )?;
        Ok(values![out])
    }
}

fn orders(input: &Fields) -> Reply<(usize, usize)> {
    Ok((size(input, "order")?, size(input, "accuracy")?))
}

/// `base / |step|`, to the power of the derivative's order.
fn per_step(input: &Fields, base: f64) -> f64 {
    libm::pow(base / input.float("step").abs(), input.int("order") as f64)
}

/// The budget of a result whose terms have this size. A refusal has no terms.
fn rounding_of(input: &Fields, expected: &Fields, size: impl Fn() -> f64) -> Option<Tolerance> {
    if_tame(
        input,
        expected.get("out").map_or(0.0, |_| ROUNDING * size()),
    )
}

pub static STENCIL: Operation = operation! {
    "stencil",
    inputs: &["order:i accuracy:i", LINES],
    outputs: &["out:F"],
    steps: &["weights:F"],
    ours: |isa, input| {
        let (lines, (order, accuracy)) = (Lines::of(input)?, orders(input)?);
        let mut out = dirty(lines.u.len());
        let stencil = Stencil::new(&kernel_axis(&lines.axis), order, accuracy)?;
        stencil.apply(isa, lines.u, lines.inner, &mut out)?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (order, accuracy) = orders(input)?;
        Lines::of(input)?.each(|axis, u| stencil::derivative(axis, order, accuracy, u))
    }),
    intermediate: |input| {
        let (order, accuracy) = orders(input)?;
        let r = stencil::reach(order, accuracy);
        Ok(values![Vec::from_iter((0..=r).map(|k| stencil::weight(order, 2 * r + 1, r, r + k)))])
    },
    budget: |input, expected, _| {
        let (order, accuracy) = orders(input).ok()?;
        rounding_of(input, expected, || {
            let r = stencil::reach(order, accuracy);
            let (m, c) = [(order + accuracy, 0), (2 * r + 1, r)][usize::from(input.int("periodic") != 0)];
            let weights: f64 = (0..m).map(|k| stencil::weight(order, m, c, k).abs()).sum();
            top(input.floats("u")) * weights * per_step(input, 1.0)
        })
    },
};

pub static SPECTRAL_DERIVATIVE: Operation = operation! {
    "spectral_derivative",
    inputs: &["order:i", LINES],
    outputs: &["out:F"],
    ours: |isa, input| {
        let order = size(input, "order")?;
        Lines::of(input)?.filtered(isa, |plan, storage, scratch| plan.derivative(order, storage, scratch))
    },
    reference: Some(|input| {
        let order = size(input, "order")?;
        Lines::of(input)?.each(|axis, u| spectral::derivative(axis, order, u))
    }),
    budget: |input, expected, _| {
        rounding_of(input, expected, || of_present(Norm::L2, input.floats("u")) * per_step(input, PI))
    },
};

pub static SPECTRAL_SHIFT: Operation = operation! {
    "spectral_shift",
    inputs: &["distance:f", LINES],
    outputs: &["out:F"],
    ours: |isa, input| {
        let distance = input.float("distance");
        Lines::of(input)?.filtered(isa, |plan, storage, scratch| plan.shift(distance, storage, scratch))
    },
    reference: Some(|input| {
        Lines::of(input)?.each(|axis, u| spectral::shift(axis, input.float("distance"), u))
    }),
    budget: |input, expected, _| {
        let steps = (input.float("distance") / input.float("step")).abs();
        rounding_of(input, expected, || of_present(Norm::L2, input.floats("u")) * (1.0 + steps))
    },
};
