//! The terms that a fitted equation may have.

use std::collections::BTreeSet;

use crate::kernel::grid::{Grid, MAX_AXES};
use crate::kernel::program::Input;

/// Families of terms join the library, the plainest first, as long as it stays this small.
const BUDGET: usize = 200;
/// The points that an axis needs for a derivative of each order. High orders cost a wide margin.
const POINTS: [usize; 7] = [5, 5, 6, 12, 12, 48, 48];

/// The fewest points on any axis.
pub(super) const LEAST_POINTS: usize = POINTS[1];

/// A product, sorted: coordinates, then fields and their derivatives. The empty one is 1.
pub(super) type Term = Vec<Input>;

/// Every term, for all the equations of a system.
pub(super) struct Library {
    pub terms: Vec<Term>,
    /// So many of them come first, and are common in the equations of physics.
    common: usize,
    /// The distinct factors, sorted.
    pub inputs: Vec<Input>,
}

impl Library {
    /// The terms that all of `grids` have room for. Time is their first axis.
    pub fn new(grids: &[Grid], fields: usize) -> Self {
        let rank = grids[0].axes().len();
        let has_room = |term: &Term| {
            let mut axes = grids.iter().flat_map(|grid| grid.axes().iter().enumerate());
            axes.all(|(index, axis)| {
                let fits = |input: &Input| match *input {
                    Input::Axis(along) => usize::from(along) != index || !axis.periodic,
                    _ => POINTS[usize::from(input.orders()[index])] <= axis.len,
                };
                term.iter().all(fits)
            })
        };
        let (mut terms, mut common) = (Vec::new(), 0);
        for (index, family) in families(rank, fields).enumerate() {
            let family: BTreeSet<Term> = family.into_iter().filter(has_room).collect();
            if index < ESSENTIAL || terms.len() + family.len() <= BUDGET {
                terms.extend(family);
            }
            if index < COMMON {
                common = terms.len();
            }
        }
        let inputs: BTreeSet<Input> = terms.iter().flatten().copied().collect();
        Self {
            terms,
            common,
            inputs: inputs.into_iter().collect(),
        }
    }

    /// An uncommon term needs as much evidence as two common ones.
    pub fn cost(&self, term: usize) -> usize {
        1 + usize::from(term >= self.common)
    }

    /// What makes a term less plain, the weightiest first: its cost, its further factors and the
    /// derivatives in a product. A constant only moves the field's origin, and is free.
    pub fn intricacy(&self, term: usize) -> [usize; 3] {
        let factors = &self.terms[term];
        let derivatives = factors
            .iter()
            .filter(|&&input| space_order(input) > 0)
            .count();
        match factors.len() {
            0 => [0; 3],
            count => [
                self.cost(term),
                count - 1,
                if count > 1 { derivatives } else { 0 },
            ],
        }
    }

    /// The factor of a term that has only one.
    pub fn linear(&self, term: usize) -> Option<Input> {
        <[Input; 1]>::try_from(&self.terms[term][..])
            .ok()
            .map(|[input]| input)
    }

    pub fn position(&self, term: &[Input]) -> Option<usize> {
        self.terms.iter().position(|known| known == term)
    }

    /// The terms that may stand opposite `target`, a time derivative of one field.
    pub fn candidates(&self, target: Input) -> Vec<usize> {
        let allowed = |input: &Input| match input.orders()[0] {
            0 => true,
            // A first-order equation with u_tx has no counterpart, while u_txx regularises one.
            1 if input.field() == target.field() => {
                target.orders()[0] == 2 || space_order(*input) == 2
            }
            _ => false,
        };
        (0..self.terms.len())
            .filter(|&index| self.terms[index].iter().all(allowed))
            .collect()
    }
}

/// The derivative of `field` of this order in time.
pub(super) fn rate(field: usize, order: u8) -> Input {
    Input::Jet {
        field: field as u8,
        orders: [order, 0, 0, 0],
    }
}

/// How often `input` is differentiated in space.
pub(super) fn space_order(input: Input) -> u8 {
    input.orders()[1..].iter().sum()
}

/// The first so many families are in every library, and the first so many are common.
const ESSENTIAL: usize = 5;
const COMMON: usize = 15;

fn families(rank: usize, fields: usize) -> impl Iterator<Item = Vec<Term>> {
    // The derivatives of every field with these orders in time and space, if `keep` wants them.
    let jets = |time: u8, space: u8, keep: fn(&[u8]) -> bool| -> Vec<Term> {
        let mut all = vec![[time, 0, 0, 0]];
        for _ in 0..space {
            let raised = |orders: [u8; MAX_AXES]| {
                (1..rank).map(move |axis| std::array::from_fn(|i| orders[i] + u8::from(i == axis)))
            };
            all = all
                .into_iter()
                .flat_map(raised)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
        }
        let of_fields =
            |orders| (0..fields as u8).map(move |field| vec![Input::Jet { field, orders }]);
        all.into_iter()
            .filter(|orders| keep(&orders[1..]))
            .flat_map(of_fields)
            .collect()
    };
    let any = |_: &[u8]| true;
    let even = |orders: &[u8]| orders.iter().all(|order| order % 2 == 0);
    let pure = |orders: &[u8]| orders.iter().filter(|&&order| order > 0).count() == 1;
    let (u, slopes, bends) = (jets(0, 0, any), jets(0, 1, any), jets(0, 2, pure));
    let (squares, slope_pairs) = (times(&u, &u), times(&slopes, &slopes));
    let cubes = times(&squares, &u);
    let coordinates: Vec<Term> = (0..rank as u8)
        .map(|axis| vec![Input::Axis(axis)])
        .collect();
    // Rarer terms would cost a system or a plane more than they are likely to give.
    let rare = |family: Vec<Term>| {
        if rank == 2 && fields == 1 {
            family
        } else {
            Vec::new()
        }
    };
    [
        [jets(1, 0, any), jets(2, 0, any)].concat(),
        vec![Vec::new()],
        u.clone(),
        slopes.clone(),
        jets(0, 2, any),
        squares.clone(),
        times(&u, &slopes),
        cubes.clone(),
        jets(0, 3, any),
        jets(0, 4, even),
        times(&u, &bends),
        slope_pairs.clone(),
        times(&squares, &slopes),
        times(&squares, &bends),
        times(&u, &slope_pairs),
        [jets(1, 1, any), jets(1, 2, pure)].concat(),
        times(
            &coordinates,
            &[vec![Vec::new()], u.clone(), slopes.clone(), bends.clone()].concat(),
        ),
        rare([jets(0, 5, any), jets(0, 6, any)].concat()),
        rare([times(&u, &jets(0, 3, any)), times(&slopes, &bends)].concat()),
        rare(times(
            &cubes,
            &[u.clone(), slopes.clone(), squares].concat(),
        )),
        rare(times(
            &coordinates,
            &[times(&u, &slopes), jets(0, 3, any)].concat(),
        )),
    ]
    .into_iter()
}

/// Every product of one of `left` and one of `right`, once.
fn times(left: &[Term], right: &[Term]) -> Vec<Term> {
    let product = |(a, b): (&Term, &Term)| {
        let mut term = [a.as_slice(), b].concat();
        term.sort();
        term
    };
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    pairs
        .map(product)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
