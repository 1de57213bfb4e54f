//! Norms, the median and the classes.

use liegauge::kernel::{norm, sweep};
use liegauge_reference::norm as reference;

use super::{Operation, Reply, Stop};
use crate::budget::top;
use crate::{Fields, Tolerance};

fn kind(input: &Fields) -> Reply<(norm::Norm, reference::Norm)> {
    match input.text("kind") {
        "l1" => Ok((norm::Norm::L1, reference::Norm::L1)),
        "l2" => Ok((norm::Norm::L2, reference::Norm::L2)),
        "max" => Ok((norm::Norm::Max, reference::Norm::Max)),
        "rms" => Ok((norm::Norm::Rms, reference::Norm::Rms)),
        _ => Err(Stop::Malformed("kind")),
    }
}

fn is_ordinary(values: &[f64]) -> bool {
    !values.is_empty() && !values.iter().any(|x| x.is_infinite())
}

pub static NORM: Operation = operation! {
    "norm",
    inputs: &["kind:s values:F"],
    outputs: &["norm:f"],
    steps: &["scale:f scaled:f"],
    ours: |isa, input| Ok(values![kind(input)?.0.of(isa, input.floats("values"))]),
    reference: Some(|input| Ok(values![reference::norm(kind(input)?.1, input.floats("values"))])),
    intermediate: |input| {
        let (scaled, scale) = reference::scaled(kind(input)?.1, input.floats("values"));
        Ok(values![scale, liegauge::kernel::canonical(scaled)])
    },
    budget: |input, _, _| {
        let values = input.floats("values");
        is_ordinary(values).then(|| Tolerance::roundings(values.len() + 8))
    },
};

fn both_norms(input: &Fields) -> [f64; 2] {
    ["difference", "reference"].map(|key| reference::norm(reference::Norm::L2, input.floats(key)))
}

pub static RELATIVE_L2: Operation = operation! {
    "relative_l2",
    inputs: &["difference:F reference:F"],
    outputs: &["ratio:f"],
    steps: &["norms:F"],
    ours: |isa, input| {
        Ok(values![norm::relative_l2(isa, input.floats("difference"), input.floats("reference"))])
    },
    reference: Some(|input| {
        Ok(values![reference::relative_l2(input.floats("difference"), input.floats("reference"))])
    }),
    intermediate: |input| Ok(values![both_norms(input)]),
    budget: |input, _, _| {
        let lists = ["difference", "reference"].map(|key| input.floats(key));
        let rounds = both_norms(input).iter().any(|norm| norm.is_infinite() || norm.is_subnormal());
        (lists.into_iter().all(is_ordinary) && !rounds)
            .then(|| Tolerance::roundings(lists[0].len() + lists[1].len() + 8))
    },
};

pub static MEDIAN: Operation = operation! {
    "median",
    inputs: &["values:F"],
    outputs: &["median:f"],
    ours: |_, input| Ok(values![sweep::median(input.floats("values"))]),
    reference: Some(|input| Ok(values![reference::median(input.floats("values"))])),
    budget: |input, _, _| {
        let values = input.floats("values");
        (is_ordinary(values) && top(values) <= f64::MAX / 2.0).then(|| Tolerance::roundings(4))
    },
};

pub static CLASSIFY: Operation = operation! {
    "classify",
    inputs: &["errors:F"],
    outputs: &["class:s"],
    ours: |_, input| Ok(values![sweep::classify(input.floats("errors"))?.name()]),
    reference: Some(|input| Ok(values![reference::classify(input.floats("errors"))?])),
};

pub static EPSILONS: Operation = operation! {
    "epsilons",
    outputs: &["epsilons:F"],
    ours: |_, _| Ok(values![sweep::EPSILONS]),
    reference: Some(|_| Ok(values![reference::EPSILONS])),
    budget: |_, _, _| Some(Tolerance::roundings(4)),
};
