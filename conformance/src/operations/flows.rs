//! Flows of points, and of sampled fields.

use liegauge::kernel::flow::Flow;
use liegauge::kernel::grid::MAX_AXES;
use liegauge::kernel::resample;
use liegauge_reference as reference;

use super::input::{GRID, Sampled, TERMS, Terms};
use super::{Method, Operation, Reply, dirty};
use crate::budget::{if_tame, top};
use crate::{Fields, Tolerance};

fn budget(input: &Fields, expected: &Fields, key: &str) -> Option<Tolerance> {
    if_tame(input, 1e-7 * top(expected.floats(key)))
}

pub static FLOW: Operation = operation! {
    "flow",
    inputs: &[TERMS, "epsilon:f point:F"],
    outputs: &["out:F"],
    method: Method::Sensitive,
    ours: |isa, input| {
        let mut point = input.floats("point").to_vec();
        let terms = Terms::of(input, point.len())?.for_kernel()?;
        let axes = (point.len() - 1).min(MAX_AXES);
        let flow = Flow::new(axes, point.len() - axes, &terms)?;
        flow.carry(isa, input.float("epsilon"), &mut point, &mut dirty(flow.scratch_len()))?;
        Ok(values![point])
    },
    reference: Some(|input| {
        let point = input.floats("point");
        let terms = Terms::of(input, point.len())?.for_reference();
        Ok(values![reference::flow::carry(&terms, input.float("epsilon"), point)])
    }),
    budget: budget,
};

fn moved(input: &Fields) -> Reply<(Sampled<'_>, Terms)> {
    let data = Sampled::of(input)?;
    let terms = Terms::of(input, data.axes.len() + data.fields().len())?;
    Ok((data, terms))
}

pub static RESAMPLE: Operation = operation! {
    "resample",
    inputs: &[TERMS, "epsilon:f", GRID],
    outputs: &["out:F"],
    method: Method::Sensitive,
    ours: |isa, input| {
        let (data, terms) = moved(input)?;
        let (grid, fields, terms) = (data.grid()?, Vec::from_iter(data.fields()), terms.for_kernel()?);
        let flow = Flow::new(data.axes.len(), fields.len(), &terms)?;
        let (mut out, mut scratch) = (dirty(data.samples.len()), dirty(resample::scratch_len(&flow, &grid)));
        resample::transform(isa, &flow, input.float("epsilon"), &grid, &fields, &mut out, &mut scratch)?;
        Ok(values![out])
    },
    reference: Some(|input| {
        let (data, terms) = moved(input)?;
        let (fields, terms) = (data.owned_fields(), terms.for_reference());
        Ok(values![reference::resample::transform(&data.axes, &fields, &terms, input.float("epsilon")).concat()])
    }),
    budget: budget,
};
