//! Checked views of the fields that several operations share.

use liegauge::kernel::grid as kernel;
use liegauge_reference::flow::Term;
use liegauge_reference::grid::Axis;

use super::{Reply, Stop};
use crate::Fields;

/// No request that fits in a line needs a larger count.
const MAX_SIZE: usize = 1 << 16;

pub fn require(holds: bool, key: &'static str) -> Reply<()> {
    holds.then_some(()).ok_or(Stop::Malformed(key))
}

pub fn sizes(input: &Fields, key: &'static str) -> Reply<Vec<usize>> {
    let size = |&n: &i64| usize::try_from(n).ok().filter(|&n| n <= MAX_SIZE);
    let sizes: Option<_> = input.ints(key).iter().map(size).collect();
    sizes.ok_or(Stop::Malformed(key))
}

pub fn size(input: &Fields, key: &'static str) -> Reply<usize> {
    Ok(sizes(input, key)?[0])
}

/// A list that holds one or more whole blocks of `block` floats.
pub fn blocks<'a>(input: &'a Fields, key: &'static str, block: usize) -> Reply<&'a [f64]> {
    let list = input.floats(key);
    require(!list.is_empty() && list.len().is_multiple_of(block), key)?;
    Ok(list)
}

/// A list of exactly `len` floats.
pub fn exactly<'a>(input: &'a Fields, key: &'static str, len: usize) -> Reply<&'a [f64]> {
    require(input.floats(key).len() == len, key)?;
    Ok(input.floats(key))
}

pub fn kernel_axis(axis: &Axis) -> kernel::Axis {
    let make = [kernel::Axis::bounded, kernel::Axis::periodic][usize::from(axis.periodic)];
    make(axis.len, axis.start, axis.step)
}

pub const GRID: &str = "shape:I starts:F steps:F periodic:I fields:F";

/// Fields on a grid.
pub struct Sampled<'a> {
    pub axes: Vec<Axis>,
    pub points: usize,
    pub samples: &'a [f64],
}

impl<'a> Sampled<'a> {
    pub fn of(input: &'a Fields) -> Reply<Self> {
        let (shape, periodic) = (sizes(input, "shape")?, input.ints("periodic"));
        require((1..=kernel::MAX_AXES).contains(&shape.len()), "shape")?;
        require(periodic.len() == shape.len(), "periodic")?;
        let starts = exactly(input, "starts", shape.len())?;
        let steps = exactly(input, "steps", shape.len())?;
        let axis = |i: usize| Axis {
            len: shape[i],
            start: starts[i],
            step: steps[i],
            periodic: periodic[i] != 0,
        };
        let axes = Vec::from_iter((0..shape.len()).map(axis));
        axes.iter().try_for_each(Axis::check)?;
        let points = shape.iter().fold(1, |all, &len| len.saturating_mul(all));
        Ok(Self {
            axes,
            points,
            samples: blocks(input, "fields", points)?,
        })
    }

    pub fn grid(&self) -> Reply<kernel::Grid> {
        Ok(kernel::Grid::new(&Vec::from_iter(
            self.axes.iter().map(kernel_axis),
        ))?)
    }

    pub fn fields(&self) -> impl ExactSizeIterator<Item = &'a [f64]> + use<'a> {
        self.samples.chunks(self.points)
    }

    pub fn owned_fields(&self) -> Vec<Vec<f64>> {
        self.fields().map(Vec::from).collect()
    }
}

/// The rows of `powers`, each with one entry a variable.
pub fn monomials(input: &Fields, variables: usize) -> Reply<Vec<Vec<u8>>> {
    use liegauge::kernel::flow::{MAX_DEGREE, MAX_VARIABLES};
    let powers = sizes(input, "powers")?;
    let whole = powers.len().is_multiple_of(variables);
    require(whole && (2..=MAX_VARIABLES).contains(&variables), "powers")?;
    let monomial = |row: &[usize]| {
        require(row.iter().sum::<usize>() <= MAX_DEGREE, "powers")?;
        Ok(row.iter().map(|&power| power as u8).collect())
    };
    powers.chunks(variables).map(monomial).collect()
}

pub const TERMS: &str = "components:I coefficients:F powers:I";

/// A generator: the component, coefficient and powers of each term.
pub struct Terms(pub Vec<(usize, f64, Vec<u8>)>);

impl Terms {
    pub fn of(input: &Fields, variables: usize) -> Reply<Self> {
        let (components, monomials) = (sizes(input, "components")?, monomials(input, variables)?);
        let known = components.iter().all(|&component| component < variables);
        require(known && components.len() == monomials.len(), "components")?;
        let coefficients = exactly(input, "coefficients", components.len())?;
        let terms = components.into_iter().zip(coefficients).zip(monomials);
        Ok(Self(
            terms.map(|((v, &a), powers)| (v, a, powers)).collect(),
        ))
    }

    pub fn for_kernel(&self) -> Reply<Vec<liegauge::kernel::flow::Term>> {
        let term =
            |(v, a, powers): &(_, _, Vec<u8>)| liegauge::kernel::flow::Term::new(*v, *a, powers);
        Ok(self.0.iter().map(term).collect::<Result<_, _>>()?)
    }

    pub fn for_reference(&self) -> Vec<Term> {
        let repeat = |(variable, &power): (usize, &u8)| vec![variable; power.into()];
        let term = |(component, coefficient, powers): &(_, _, Vec<u8>)| Term {
            component: *component,
            coefficient: *coefficient,
            factors: powers.iter().enumerate().flat_map(repeat).collect(),
        };
        self.0.iter().map(term).collect()
    }
}
