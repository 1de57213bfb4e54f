//! A polynomial vector field on the axes and fields.

use liegauge_kernel::gauge;

use super::{Monomial, Polynomial};
use crate::equation::Variables;
use crate::error::ensure;
use crate::{Error, Result};

/// The highest degree of a generator.
pub const MAX_DEGREE: usize = 16;

/// A term of a bracket this small, against the products that cancel in it, is rounding error.
pub(super) const CANCELLED: f64 = 1e-13;

/// The infinitesimal generator of a point transformation, such as `t*dx + du`.
#[derive(Debug, Clone, PartialEq)]
pub struct Generator {
    variables: Variables,
    components: Vec<Polynomial>,
}

/// Other coordinates for the axes and fields: each becomes `(value - centre) / scale`.
#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    /// One entry a variable.
    pub centre: Vec<f64>,
    /// One positive entry a variable.
    pub scale: Vec<f64>,
}

impl Frame {
    /// The frame that changes nothing.
    pub fn identity(variables: &Variables) -> Self {
        let count = variables.names().len();
        Self {
            centre: vec![0.0; count],
            scale: vec![1.0; count],
        }
    }

    /// The frame that leads back.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self {
            centre: self
                .centre
                .iter()
                .zip(&self.scale)
                .map(|(centre, scale)| -centre / scale)
                .collect(),
            scale: self.scale.iter().map(|scale| 1.0 / scale).collect(),
        }
    }
}

impl Generator {
    /// The generator with one component for each variable.
    pub fn new(variables: Variables, components: Vec<Polynomial>) -> Result<Self> {
        let count = variables.names().len();
        let generator = Self {
            variables,
            components,
        };
        let in_variables =
            |(_, monomial, _): (_, Monomial, _)| monomial.powers[count..].iter().all(|&p| p == 0);
        ensure!(
            generator.components.len() == count && generator.terms().all(in_variables),
            shape,
            "generator: give {count} components, each a polynomial in the {count} variables"
        );
        ensure!(
            generator.coefficients().all(f64::is_finite),
            validation,
            "generator: a coefficient is not finite"
        );
        ensure!(
            generator.degree() <= MAX_DEGREE,
            scope,
            "generator: the degree is above {MAX_DEGREE}"
        );
        Ok(generator)
    }

    /// The sum of terms, each given as its component's index, its monomial and its coefficient.
    pub fn from_terms(
        variables: Variables,
        terms: impl IntoIterator<Item = (usize, Monomial, f64)>,
    ) -> Result<Self> {
        let mut components = vec![Vec::new(); variables.names().len()];
        for (component, monomial, coefficient) in terms {
            ensure!(
                component < components.len(),
                shape,
                "generator: there is no component {component}"
            );
            components[component].push((monomial, coefficient));
        }
        Self::new(
            variables,
            components.into_iter().map(Polynomial::from_iter).collect(),
        )
    }

    /// The axes and fields.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// How fast each variable moves: the axes, then the fields.
    pub fn components(&self) -> &[Polynomial] {
        &self.components
    }

    /// The nonzero terms, as [`Self::from_terms`] takes them.
    pub fn terms(&self) -> impl Iterator<Item = (usize, Monomial, f64)> + Clone + '_ {
        let components = self.components.iter().enumerate();
        components.flat_map(|(index, component)| {
            component
                .terms()
                .map(move |(monomial, c)| (index, monomial, c))
        })
    }

    /// The coefficients of [`Self::terms`].
    pub fn coefficients(&self) -> impl Iterator<Item = f64> + '_ {
        self.terms().map(|(_, _, coefficient)| coefficient)
    }

    /// The highest degree of a component.
    pub fn degree(&self) -> usize {
        self.components
            .iter()
            .map(Polynomial::degree)
            .max()
            .unwrap_or(0)
    }

    /// `factor · self`.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        self.map(|_, component| Polynomial::default().plus(factor, component))
    }

    /// `self + factor · other`, which must have the same variables.
    #[must_use]
    pub fn plus(&self, factor: f64, other: &Self) -> Self {
        self.map(|index, component| component.plus(factor, &other.components[index]))
    }

    /// The multiple whose coefficients have unit length, with the first one positive.
    pub fn oriented(&self) -> Result<Self> {
        let mut units: Vec<f64> = self.coefficients().collect();
        gauge::normalize(&mut units, 0.0)
            .map_err(|fault| Error::validation(fault).at("generator"))?;
        let terms = self
            .terms()
            .zip(units)
            .map(|((component, monomial, _), unit)| (component, monomial, unit));
        Self::from_terms(self.variables.clone(), terms)
    }

    /// The positive multiple whose coefficients have unit length.
    pub fn normalized(&self) -> Result<Self> {
        let sign = self.coefficients().next().map_or(1.0, f64::signum);
        Ok(self.oriented()?.scaled(sign))
    }

    /// The same vector field in the coordinates of `frame`.
    #[must_use]
    pub fn in_frame(&self, frame: &Frame) -> Self {
        let original = |index: usize| {
            Polynomial::constant(frame.centre[index])
                .plus(frame.scale[index], &Polynomial::variable(index))
        };
        let originals: Vec<Polynomial> = (0..self.components.len()).map(original).collect();
        self.map(|index, component| {
            Polynomial::default().plus(1.0 / frame.scale[index], &component.substituted(&originals))
        })
    }

    /// The same generator among other `variables`, which must include all that it uses.
    pub fn over(&self, variables: &Variables) -> Result<Self> {
        let place = |index: usize| {
            let name = &self.variables.names()[index];
            variables.position(name).ok_or_else(|| {
                let known = variables.names().join(", ");
                Error::schema(format_args!(
                    "generator: it uses {name}, which is not among {known}"
                ))
            })
        };
        let mut terms = Vec::new();
        for (component, monomial, coefficient) in self.terms() {
            let mut moved = Monomial::default();
            for (index, &power) in monomial
                .powers
                .iter()
                .enumerate()
                .filter(|&(_, &power)| power > 0)
            {
                moved = moved.with(place(index)?, power);
            }
            terms.push((place(component)?, moved, coefficient));
        }
        Self::from_terms(variables.clone(), terms)
    }

    /// The Lie bracket `[self, other]`. Terms that cancel to rounding error are dropped.
    #[must_use]
    pub fn bracket(&self, other: &Self) -> Self {
        let magnitudes =
            |generator: &Self| generator.map(|_, c| c.terms().map(|(m, c)| (m, c.abs())).collect());
        let (a, b) = (magnitudes(self), magnitudes(other));
        let sizes = a.acting_on(&b).plus(1.0, &b.acting_on(&a));
        self.acting_on(other)
            .plus(-1.0, &other.acting_on(self))
            .map(|index, component| {
                let size = |monomial| sizes.components[index].coefficient(monomial);
                component
                    .terms()
                    .filter(|&(monomial, c)| c.abs() > CANCELLED * size(monomial))
                    .collect()
            })
    }

    /// The derivative of each component of `other` along `self`.
    fn acting_on(&self, other: &Self) -> Self {
        other.map(|_, component| {
            let speeds = self.components.iter().enumerate();
            let parts =
                speeds.map(|(variable, speed)| speed.times(&component.derivative(variable)));
            parts.fold(Polynomial::default(), |sum, part| sum.plus(1.0, &part))
        })
    }

    fn map(&self, change: impl Fn(usize, &Polynomial) -> Polynomial) -> Self {
        let components = self
            .components
            .iter()
            .enumerate()
            .map(|(index, component)| change(index, component));
        Self {
            variables: self.variables.clone(),
            components: components.collect(),
        }
    }
}

/// The generators of all `lists`, over the variables of them all.
pub(super) fn aligned<const N: usize>(lists: [&[Generator]; N]) -> Result<[Vec<Generator>; N]> {
    ensure!(
        lists.iter().all(|list| !list.is_empty()),
        shape,
        "family: give at least one generator"
    );
    let names = lists
        .iter()
        .flat_map(|list| *list)
        .flat_map(|generator| generator.variables.names());
    let variables = Variables::from_names(names.map(String::as_str))?;
    let mut aligned = [const { Vec::new() }; N];
    for (aligned, list) in aligned.iter_mut().zip(lists) {
        *aligned = list
            .iter()
            .map(|generator| generator.over(&variables))
            .collect::<Result<_>>()?;
    }
    Ok(aligned)
}
