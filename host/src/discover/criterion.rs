//! The infinitesimal criterion: a prolonged generator applied to an equation's terms.
//!
//! For a monomial m in the component of a field u, the prolongation moves u_J by D_J m.
//! In the component of an axis i, it moves each u_J by -Σ C(J, K) D_K m · u_(J-K+i), over
//! 0 < K ≤ J. That is the general prolongation formula, expanded by Leibniz's rule.
//! Either way the result is a weighted sum of the total derivatives D_K m.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Add, Mul};

use liegauge_kernel::program::Input;
use rayon::prelude::*;

use super::jet::{JetSpace, Orders, orders_within};
use crate::algebra::{Frame, Monomial};
use crate::equation::{Compiled, Equation};

/// A sum, with the size of the terms that went into it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Tally {
    pub value: f64,
    pub size: f64,
}

impl Tally {
    /// The sum of `tallies`, each times its weight.
    pub fn combine(tallies: &[Self], weights: impl IntoIterator<Item = f64>) -> Self {
        tallies
            .iter()
            .zip(weights)
            .fold(Self::default(), |sum, (&tally, weight)| {
                sum + tally * weight.into()
            })
    }
}

impl From<f64> for Tally {
    fn from(value: f64) -> Self {
        Self {
            value,
            size: value.abs(),
        }
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            size: self.size + other.size,
        }
    }
}

impl Mul for Tally {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self {
            value: self.value * other.value,
            size: self.size * other.size,
        }
    }
}

/// One unknown coefficient: a monomial in the component with this index.
pub(super) type Unknown = (usize, Monomial);

/// The total derivatives of one function, in the order of [`Criterion::orders`].
type Derivatives = Vec<Tally>;

/// One way to write J as K + (J - K).
struct Split {
    binomial: f64,
    /// The index of K.
    part: usize,
    /// The index of J - K.
    rest: usize,
}

/// The criterion for some unknowns, whose monomials are in the variables of a frame.
pub(super) struct Criterion<'a> {
    equation: &'a Equation,
    space: &'a JetSpace,
    frame: &'a Frame,
    unknowns: &'a [Unknown],
    /// Every K that is at most some J of the equation, sorted.
    orders: Vec<Orders>,
    splits: Vec<Vec<Split>>,
}

impl<'a> Criterion<'a> {
    pub fn new(
        equation: &'a Equation,
        space: &'a JetSpace,
        frame: &'a Frame,
        unknowns: &'a [Unknown],
    ) -> Self {
        let mut orders = BTreeSet::new();
        for input in equation.inputs() {
            if let Input::Jet { orders: corner, .. } = input {
                orders.extend(orders_within(corner));
            }
        }
        let orders: Vec<Orders> = orders.into_iter().collect();
        let split = |whole: Orders, part: Orders| Split {
            binomial: whole
                .into_iter()
                .zip(part)
                .map(|(n, k)| binomial(n, k))
                .product(),
            part: position(&orders, part),
            rest: position(
                &orders,
                std::array::from_fn(|axis| whole[axis] - part[axis]),
            ),
        };
        let splits_of = |&whole: &Orders| {
            orders_within(whole)
                .map(|part| split(whole, part))
                .collect()
        };
        let splits = orders.iter().map(splits_of).collect();
        Self {
            equation,
            space,
            frame,
            unknowns,
            orders,
            splits,
        }
    }

    /// For each group of terms, what each unknown adds to the change of their sum at `point`.
    pub fn rows(&self, point: &[f64], groups: &[&[Compiled]]) -> Vec<Vec<Tally>> {
        let mut monomials = BTreeMap::new();
        for &(_, monomial) in self.unknowns {
            self.differentiate(monomial, point, &mut monomials);
        }
        let row = |terms: &&[Compiled]| {
            let weights = self.weights(point, terms);
            let entry = |(component, monomial): &Unknown| {
                let products = weights[*component]
                    .iter()
                    .zip(&monomials[monomial])
                    .map(|(&w, &d)| w * d);
                products.fold(Tally::default(), Add::add) * self.frame.scale[*component].into()
            };
            self.unknowns.iter().map(entry).collect()
        };
        groups.iter().map(row).collect()
    }

    /// The [`Self::rows`] of all `points`, one point after another.
    pub fn all_rows(&self, points: &[Vec<f64>], groups: &[&[Compiled]]) -> Vec<Vec<Tally>> {
        points
            .par_iter()
            .flat_map_iter(|point| self.rows(point, groups))
            .collect()
    }

    /// For each component, the weight of each D_K m.
    fn weights(&self, point: &[f64], terms: &[Compiled]) -> Vec<Derivatives> {
        let variables = self.equation.variables();
        let axis_count = variables.axes().len();
        let mut weights = vec![vec![Tally::default(); self.orders.len()]; variables.names().len()];
        let mut add = |component: usize, order: usize, amount: f64| {
            weights[component][order] = weights[component][order] + amount.into();
        };
        for (index, slope) in terms
            .iter()
            .flat_map(|term| self.space.gradient(term.program(), point).1)
        {
            let (field, whole) = match self.space.coordinates[index] {
                Input::Axis(axis) => {
                    add(axis.into(), 0, slope);
                    continue;
                }
                Input::Jet { field, orders } => (field, position(&self.orders, orders)),
            };
            add(axis_count + usize::from(field), whole, slope);
            for split in &self.splits[whole][1..] {
                for axis in 0..axis_count {
                    let mut orders = self.orders[split.rest];
                    orders[axis] += 1;
                    let carried = point[self.space.index(Input::Jet { field, orders })];
                    add(axis, split.part, -slope * split.binomial * carried);
                }
            }
        }
        weights
    }

    /// Puts the total derivatives of `monomial` into `known`, by Leibniz's rule.
    fn differentiate(
        &self,
        monomial: Monomial,
        point: &[f64],
        known: &mut BTreeMap<Monomial, Derivatives>,
    ) {
        if known.contains_key(&monomial) {
            return;
        }
        let derivatives = match monomial.powers.iter().position(|&power| power > 0) {
            None => (0..self.orders.len())
                .map(|order| f64::from(order == 0).into())
                .collect(),
            Some(variable) if monomial.degree() == 1 => self.variable_derivatives(variable, point),
            Some(variable) => {
                let first = Monomial::default().with(variable, 1);
                let others = monomial.with(variable, monomial.powers[variable] - 1);
                self.differentiate(first, point, known);
                self.differentiate(others, point, known);
                let (first, others) = (&known[&first], &known[&others]);
                let part = |split: &Split| {
                    Tally::from(split.binomial) * first[split.part] * others[split.rest]
                };
                self.splits
                    .iter()
                    .map(|splits| splits.iter().map(part).fold(Tally::default(), Add::add))
                    .collect()
            }
        };
        known.insert(monomial, derivatives);
    }

    fn variable_derivatives(&self, variable: usize, point: &[f64]) -> Derivatives {
        let input = self.equation.variables().input(variable);
        let derivative = |&orders: &Orders| {
            let order: u8 = orders.iter().sum();
            let value = match input {
                _ if order == 0 => point[self.space.index(input)] - self.frame.centre[variable],
                Input::Axis(_) => f64::from(order == 1 && orders[variable] == 1),
                Input::Jet { field, .. } => point[self.space.index(Input::Jet { field, orders })],
            };
            Tally::from(value / self.frame.scale[variable])
        };
        self.orders.iter().map(derivative).collect()
    }
}

fn position(sorted: &[Orders], orders: Orders) -> usize {
    sorted.partition_point(|&other| other < orders)
}

fn binomial(n: u8, k: u8) -> f64 {
    (0..k).fold(1.0, |product, j| {
        product * f64::from(n - j) / f64::from(j + 1)
    })
}
