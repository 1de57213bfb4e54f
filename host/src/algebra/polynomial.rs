//! Polynomials in the axes and fields.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use crate::equation::{AXIS_NAMES, MAX_FIELDS};

/// The most axes and fields together.
pub const MAX_VARIABLES: usize = AXIS_NAMES.len() + MAX_FIELDS;

/// A product of powers of the variables. The order is `1, t, x, u, t^2, t*x, ...`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Monomial {
    /// The power of each variable.
    pub powers: [u8; MAX_VARIABLES],
}

impl Monomial {
    /// Every monomial of at most `degree` in the first `variable_count` variables, in order.
    pub fn up_to(degree: usize, variable_count: usize) -> Vec<Self> {
        let mut all = vec![Self::default()];
        for variable in 0..variable_count {
            let raised = |base: Self| {
                (0..=degree - base.degree()).map(move |n| base.with(variable, n as u8))
            };
            all = all.into_iter().flat_map(raised).collect();
        }
        all.sort();
        all
    }

    /// The sum of the powers.
    pub fn degree(self) -> usize {
        self.powers.into_iter().map(usize::from).sum()
    }

    /// The same monomial with another power of one variable.
    #[must_use]
    pub fn with(mut self, variable: usize, power: u8) -> Self {
        self.powers[variable] = power;
        self
    }

    /// The monomial as text, such as `t*x^2` or `1`.
    pub fn label(self, names: &[String]) -> String {
        let factor = |(name, power): (&String, u8)| match power {
            0 => None,
            1 => Some(name.clone()),
            _ => Some(format!("{name}^{power}")),
        };
        let factors: Vec<String> = names.iter().zip(self.powers).filter_map(factor).collect();
        if factors.is_empty() {
            "1".into()
        } else {
            factors.join("*")
        }
    }
}

impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.degree(), Reverse(self.powers)).cmp(&(other.degree(), Reverse(other.powers)))
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A sum of monomials with nonzero coefficients. Collecting terms adds up like ones.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Polynomial(BTreeMap<Monomial, f64>);

impl Polynomial {
    /// A number.
    pub fn constant(value: f64) -> Self {
        Self::from_iter([(Monomial::default(), value)])
    }

    /// The variable with this index.
    pub fn variable(index: usize) -> Self {
        Self::from_iter([(Monomial::default().with(index, 1), 1.0)])
    }

    /// The monomials in order, with their coefficients.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (Monomial, f64)> + Clone + '_ {
        self.0
            .iter()
            .map(|(&monomial, &coefficient)| (monomial, coefficient))
    }

    /// The coefficient of `monomial`.
    pub fn coefficient(&self, monomial: Monomial) -> f64 {
        self.0.get(&monomial).copied().unwrap_or(0.0)
    }

    /// Whether there are no terms.
    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The highest degree of a term.
    pub fn degree(&self) -> usize {
        self.0
            .last_key_value()
            .map_or(0, |(monomial, _)| monomial.degree())
    }

    /// `self + factor · other`.
    #[must_use]
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        self.terms()
            .chain(other.terms().map(|(monomial, c)| (monomial, factor * c)))
            .collect()
    }

    /// The product.
    #[must_use]
    pub fn times(&self, other: &Self) -> Self {
        let product = |(a, c): (Monomial, f64), (b, d): (Monomial, f64)| {
            let powers = std::array::from_fn(|v| a.powers[v].saturating_add(b.powers[v]));
            (Monomial { powers }, c * d)
        };
        self.terms()
            .flat_map(|a| other.terms().map(move |b| product(a, b)))
            .collect()
    }

    /// The partial derivative.
    #[must_use]
    pub fn derivative(&self, variable: usize) -> Self {
        let lowered = |(monomial, coefficient): (Monomial, f64)| {
            let power = monomial.powers[variable];
            Some((
                monomial.with(variable, power.checked_sub(1)?),
                f64::from(power) * coefficient,
            ))
        };
        self.terms().filter_map(lowered).collect()
    }

    /// The polynomial with each variable replaced by its entry of `replacements`.
    #[must_use]
    pub fn substituted(&self, replacements: &[Self]) -> Self {
        let expand = |(monomial, coefficient): (Monomial, f64)| {
            let factors = replacements.iter().zip(monomial.powers);
            let factors =
                factors.flat_map(|(factor, power)| std::iter::repeat_n(factor, power.into()));
            factors
                .fold(Self::constant(coefficient), |product, factor| {
                    product.times(factor)
                })
                .0
        };
        self.terms().flat_map(expand).collect()
    }
}

impl FromIterator<(Monomial, f64)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, f64)>>(terms: I) -> Self {
        let mut sums = BTreeMap::new();
        for (monomial, coefficient) in terms {
            *sums.entry(monomial).or_insert(0.0) += coefficient;
        }
        sums.retain(|_, sum| *sum != 0.0);
        Self(sums)
    }
}
