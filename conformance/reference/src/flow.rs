//! The flow of a polynomial generator, by Taylor's method.

use std::collections::BTreeSet;

use crate::{NAN, canonical, power_of_two};

const MAX_ORDER: usize = 16;

/// One term of a generator. The variables are the axes, then the fields.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    /// The variable that it moves.
    pub component: usize,
    /// Its coefficient.
    pub coefficient: f64,
    /// The variables of its monomial in ascending order, each as often as its power.
    pub factors: Vec<usize>,
}

pub(crate) fn moves(terms: &[Term], variable: usize) -> bool {
    terms.iter().any(|term| term.component == variable)
}

pub(crate) fn closure(
    terms: &[Term],
    variables: impl IntoIterator<Item = usize>,
) -> BTreeSet<usize> {
    let set = BTreeSet::from_iter(variables);
    let factors = terms
        .iter()
        .filter(|term| set.contains(&term.component))
        .flat_map(|term| &term.factors);
    let grown = BTreeSet::from_iter(factors.chain(&set).copied());
    if grown == set {
        set
    } else {
        closure(terms, grown)
    }
}

/// exp(εX), with the order of each variable's series.
pub(crate) struct Flow<'a> {
    terms: &'a [Term],
    epsilon: f64,
    size: Vec<f64>,
    order: Vec<usize>,
    pub reach: Vec<f64>,
}

impl<'a> Flow<'a> {
    pub fn new(terms: &'a [Term], epsilon: f64, sizes: &[f64]) -> Self {
        let size = Vec::from_iter(
            sizes
                .iter()
                .map(|&size| if size > 0.0 { size } else { 1.0 }),
        );
        let mut flow = Self {
            terms,
            epsilon,
            order: vec![0; size.len()],
            reach: size.clone(),
            size,
        };
        let c = flow.expand(&(0..sizes.len()).collect(), &flow.size, MAX_ORDER, f64::abs);
        for v in (0..sizes.len()).filter(|&v| moves(terms, v)) {
            let mut sum = 0.0;
            for k in 0..=MAX_ORDER {
                sum += c[v][k];
                if c[v][k] > f64::EPSILON * sum || !sum.is_finite() {
                    flow.order[v] = k;
                }
            }
            if flow.order[v] < MAX_ORDER {
                flow.reach[v] = sum;
            }
        }
        flow
    }

    fn expand(
        &self,
        set: &BTreeSet<usize>,
        z: &[f64],
        order: usize,
        factor: fn(f64) -> f64,
    ) -> Vec<Vec<f64>> {
        let mut c = Vec::from_iter(z.iter().map(|&z| [vec![z], vec![0.0; order]].concat()));
        for k in 0..order {
            let time = self.epsilon / (k + 1) as f64;
            for term in self
                .terms
                .iter()
                .filter(|term| set.contains(&term.component))
            {
                // A series that does not move is only its coefficient 0.
                let series =
                    |&v: &usize| c[v][..=if moves(self.terms, v) { k } else { 0 }].to_vec();
                let monomial = term
                    .factors
                    .iter()
                    .map(series)
                    .reduce(|a, b| product(&a, &b, k))
                    .unwrap_or(vec![1.0]);
                if let Some(m) = monomial.get(k) {
                    c[term.component][k + 1] += factor(term.coefficient * time) * m;
                }
            }
        }
        c
    }

    /// `z` with the variables of a closed `set` advanced.
    pub fn advance(&self, set: &BTreeSet<usize>, z: &[f64]) -> Vec<f64> {
        let moving = Vec::from_iter(set.iter().copied().filter(|&v| moves(self.terms, v)));
        let order = moving.iter().map(|&v| self.order[v]).max().unwrap_or(0);
        let mut z = z.to_vec();
        if order < MAX_ORDER {
            let c = self.expand(set, &z, order, |a| a);
            moving
                .iter()
                .for_each(|&v| z[v] = c[v].iter().rev().fold(0.0, |sum, c| sum + c));
            return z;
        }
        let width = self
            .terms
            .iter()
            .map(|term| term.factors.len())
            .fold(2, usize::max);
        let mut left = 1.0;
        while left > 0.0 {
            let c = self.expand(set, &z, MAX_ORDER, |a| a);
            let tail = |v: usize| {
                c[v].iter()
                    .rev()
                    .take(width)
                    .fold(0.0, |sum, c| sum + c.abs())
            };
            let error = moving.iter().fold(0.0, |error, &v| {
                error + tail(v) / (self.size[v] + z[v].abs())
            });
            let h = match (f64::EPSILON / error).sqrt().sqrt().sqrt().sqrt() {
                safe if safe >= left => left,
                safe if safe >= power_of_two(-12) => safe,
                _ => NAN,
            };
            moving
                .iter()
                .for_each(|&v| z[v] = c[v].iter().rev().fold(0.0, |s, c| s * h + c));
            left -= h;
        }
        moving.iter().for_each(|&v| z[v] += 0.0);
        z
    }
}

/// The product of two series, up to coefficient `order`.
fn product(a: &[f64], b: &[f64], order: usize) -> Vec<f64> {
    let coefficient = |k: usize| {
        (0..=k)
            .filter_map(|j| Some(a.get(j)? * b.get(k - j)?))
            .fold(0.0, |sum, p| sum + p)
    };
    (0..=order.min(a.len() + b.len() - 2))
        .map(coefficient)
        .collect()
}

/// The point that exp(εX) carries `z` to.
pub fn carry(terms: &[Term], epsilon: f64, z: &[f64]) -> Vec<f64> {
    let flow = Flow::new(terms, epsilon, &Vec::from_iter(z.iter().map(|z| z.abs())));
    flow.advance(&(0..z.len()).collect(), z)
        .into_iter()
        .map(canonical)
        .collect()
}
