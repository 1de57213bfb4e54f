//! The gauge on a batch of tuples, forwards and backwards.

use liegauge::kernel::NAN;
use liegauge::kernel::gauge::{Batch, Layout};
use liegauge_reference::gauge as reference;

use super::input::{blocks, exactly, require, size};
use super::{Method, Operation, Reply, dirty};
use crate::budget::{if_tame, top};
use crate::{Fields, Tolerance};

pub(super) const TUPLES: &str = "width:i inner:i p:F q:F";

pub(super) struct Tuples<'a> {
    width: usize,
    inner: usize,
    pub p: &'a [f64],
    q: &'a [f64],
}

impl<'a> Tuples<'a> {
    pub fn of(input: &'a Fields) -> Reply<Self> {
        let (width, inner) = (size(input, "width")?, size(input, "inner")?);
        let (p, q) = (blocks(input, "p", width * inner)?, input.floats("q"));
        require(q.len() == p.len() || q.len() * width == p.len(), "q")?;
        Ok(Self { width, inner, p, q })
    }

    pub fn count(&self) -> usize {
        self.p.len() / self.width
    }

    pub fn batch(&self) -> Reply<Batch<'a>> {
        let Self { width, inner, p, q } = *self;
        let outer = self.count() / inner;
        Ok(Batch::new(
            p,
            q,
            Layout {
                outer,
                width,
                inner,
            },
        )?)
    }

    /// Where a tuple's numerators lie.
    fn places(&self, tuple: usize) -> impl Iterator<Item = usize> + use<> {
        let first = tuple / self.inner * self.width * self.inner + tuple % self.inner;
        (first..).step_by(self.inner).take(self.width)
    }

    fn gather(&self, values: &[f64], tuple: usize) -> Vec<f64> {
        self.places(tuple).map(|place| values[place]).collect()
    }

    /// Each tuple's numerators, and its copies of the denominator.
    pub fn iter(&self) -> impl Iterator<Item = (Vec<f64>, Vec<f64>)> {
        (0..self.count()).map(|tuple| match self.q.len() == self.p.len() {
            true => (self.gather(self.p, tuple), self.gather(self.q, tuple)),
            false => (self.gather(self.p, tuple), vec![self.q[tuple]]),
        })
    }

    /// The first values of each row, laid out as `p` is, and the value after them. What a row
    /// lacks is NaN.
    pub fn scatter(&self, rows: impl Iterator<Item = Vec<f64>>) -> (Vec<f64>, Vec<f64>) {
        let (mut p, mut q) = (vec![NAN; self.p.len()], Vec::new());
        for (tuple, row) in rows.enumerate() {
            self.places(tuple)
                .zip(&row)
                .for_each(|(place, &x)| p[place] = x);
            q.push(row.get(self.width).copied().unwrap_or(NAN));
        }
        (p, q)
    }
}

pub(super) const SCALES: &str = "largest:F length:F";

pub(super) fn scales(input: &Fields) -> Reply {
    let scales = |(p, q): (Vec<f64>, Vec<f64>)| {
        reference::gauge(&p, &q).map_or((NAN, NAN), |(_, m, n)| (m, n))
    };
    let (largest, length): (Vec<f64>, Vec<f64>) = Tuples::of(input)?.iter().map(scales).unzip();
    Ok(values![largest, length])
}

/// The budget of unit coordinates, scores and cores.
pub(super) fn unit_budget(input: &Fields) -> Tolerance {
    Tolerance::roundings(input.floats("p").len() + 8)
}

pub static GAUGE: Operation = operation! {
    "gauge",
    inputs: &[TUPLES],
    outputs: &["unit_p:F scores:F"],
    steps: &[SCALES],
    ours: |isa, input| {
        let tuples = Tuples::of(input)?;
        let (mut unit_p, mut scores) = (dirty(tuples.p.len()), dirty(tuples.count()));
        tuples.batch()?.normalize(isa, &mut unit_p, &mut scores)?;
        Ok(values![unit_p, scores])
    },
    reference: Some(|input| {
        let tuples = Tuples::of(input)?;
        let units = tuples.iter().map(|(p, q)| reference::normalize(&p, &q).unwrap_or_default());
        let (unit_p, scores) = tuples.scatter(units);
        Ok(values![unit_p, scores])
    }),
    intermediate: scales,
    budget: |input, _, _| {
        let witness_underflows = |(p, q): (Vec<f64>, Vec<f64>)| {
            let tuple = [&q[..1], &p].concat();
            tuple.iter().find(|&&c| c != 0.0).is_some_and(|c| c.abs() / top(&tuple) < 1e-320)
        };
        (!Tuples::of(input).ok()?.iter().any(witness_underflows)).then(|| unit_budget(input))
    },
};

fn gradients<'a>(input: &'a Fields, tuples: &Tuples) -> Reply<(&'a [f64], &'a [f64])> {
    Ok((
        exactly(input, "grad_p", tuples.p.len())?,
        exactly(input, "grad_q", tuples.count())?,
    ))
}

pub static GAUGE_BACKWARD: Operation = operation! {
    "gauge_backward",
    inputs: &[TUPLES, "grad_p:F grad_q:F"],
    outputs: &["out_p:F out_q:F"],
    method: Method::Sensitive,
    ours: |_, input| {
        let tuples = Tuples::of(input)?;
        let (grad_p, grad_q) = gradients(input, &tuples)?;
        let (mut out_p, mut out_q) = (grad_p.to_vec(), grad_q.to_vec());
        tuples.batch()?.backward(&mut out_p, &mut out_q)?;
        Ok(values![out_p, out_q])
    },
    reference: Some(|input| {
        let tuples = Tuples::of(input)?;
        let (grad_p, grad_q) = gradients(input, &tuples)?;
        let (out_p, out_q) = tuples.scatter(tuples.iter().enumerate().map(|(tuple, (p, q))| {
            reference::backward(&p, &q, &[tuples.gather(grad_p, tuple), vec![grad_q[tuple]]].concat())
        }));
        Ok(values![out_p, out_q])
    }),
    budget: |input, expected, _| {
        let both = [expected.floats("out_p"), expected.floats("out_q")].concat();
        // An infinite coordinate is a fault, which is no excuse for a gradient that is not zero.
        let finite = input.clone().map_floats(|x| if x.is_infinite() { NAN } else { x });
        if_tame(&finite, 1e-9 * top(&both)).filter(|_| both.iter().all(|x| x.is_finite()))
    },
};
