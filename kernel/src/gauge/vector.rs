//! The gauge on several tuples at once, one a lane.
//!
//! Vectors serve the ordinary tuples. The rest go to the scalar code, which
//! alone knows the faults and their order.

use super::{Batch, Layout};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};

/// Where the tuples of one vector lie in an array.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a> {
    /// Where the first lane's tuple starts, and the distance between its coordinates.
    first: usize,
    stride: usize,
    spacing: Spacing<'a>,
}

/// Where the other lanes' tuples start.
#[derive(Clone, Copy)]
enum Spacing<'a> {
    /// This far after the one before.
    Even(usize),
    /// This far after the first.
    Uneven(&'a [usize; MAX_WIDTH]),
}

impl<'a> Places<'a> {
    #[inline(always)]
    fn new(
        layout: Layout,
        tuple: usize,
        lanes: usize,
        offsets: &'a mut [usize; MAX_WIDTH],
    ) -> Self {
        let first = layout.first(tuple);
        let spacing = if layout.inner == 1 {
            Spacing::Even(layout.width)
        } else if layout.first(tuple + lanes - 1) - first == lanes - 1 {
            Spacing::Even(1)
        } else {
            for (lane, offset) in offsets.iter_mut().enumerate().take(lanes) {
                *offset = layout.first(tuple + lane) - first;
            }
            Spacing::Uneven(offsets)
        };
        Self {
            first,
            stride: layout.inner,
            spacing,
        }
    }

    #[inline(always)]
    fn load<L: Lanes>(&self, zero: L, values: &[f64], coordinate: usize) -> Option<L> {
        let values = values.get(self.first + coordinate * self.stride..)?;
        match self.spacing {
            Spacing::Even(1) => zero.load_at(values, 0),
            Spacing::Even(spacing) => zero.load_strided(values, spacing),
            Spacing::Uneven(offsets) => {
                let mut lanes = L::Array::default();
                for (lane, slot) in lanes.as_mut().iter_mut().enumerate() {
                    *slot = *values.get(*offsets.get(lane)?)?;
                }
                Some(zero.load(&lanes))
            }
        }
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&self, vector: L, values: &mut [f64], coordinate: usize) -> Option<()> {
        let values = values.get_mut(self.first + coordinate * self.stride..)?;
        match self.spacing {
            Spacing::Even(1) => vector.store_at(values, 0),
            Spacing::Even(spacing) => vector.store_strided(values, spacing),
            Spacing::Uneven(offsets) => {
                for (lane, &value) in vector.to_array().as_ref().iter().enumerate() {
                    *values.get_mut(*offsets.get(lane)?)? = value;
                }
                Some(())
            }
        }
    }
}

/// The numerators of a tuple that are gathered once, and not at each use.
const KEPT: usize = 4;

/// The arrays that [`Gauges`] borrows. As its own fields, they would be copied with it.
pub(crate) struct Room<L> {
    kept: [L; KEPT],
    offsets: [usize; MAX_WIDTH],
}

impl<L: Lanes> Room<L> {
    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self {
            kept: [zero; _],
            offsets: [0; _],
        }
    }
}

/// The numerators of consecutive tuples.
pub(crate) struct Numerators<'a, L> {
    pub places: Places<'a>,
    values: &'a [f64],
    kept: &'a [L; KEPT],
}

impl<L: Lanes> Numerators<'_, L> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<L> {
        match self.kept.get(index) {
            Some(&kept) => Some(kept),
            None => self.places.load(self.kept[0], self.values, index),
        }
    }
}

/// The gauges of consecutive tuples.
pub(crate) struct Gauges<'a, L: Lanes> {
    pub numerators: Numerators<'a, L>,
    pub q: L,
    pub score: L,
    /// The lanes with no fault and a score above zero. Only they are valid.
    pub ordinary: L::Mask,
    largest: L,
    norm: L,
}

impl<'a, L: Lanes> Gauges<'a, L> {
    /// `None` if too few tuples are left to fill a vector.
    #[inline(always)]
    pub fn at(zero: L, batch: &Batch<'a>, tuple: usize, room: &'a mut Room<L>) -> Option<Self> {
        let Room { kept, offsets } = room;
        if tuple + L::WIDTH > batch.layout.tuples() {
            return None;
        }
        let places = Places::new(batch.layout, tuple, L::WIDTH, offsets);
        let copies = batch.q_layout().width;
        let q = if copies == 1 {
            zero.load_at(batch.q, tuple)?
        } else {
            places.load(zero, batch.q, 0)?
        };
        let mut shared = q.equal(q);
        for i in 1..copies {
            shared = shared & places.load(zero, batch.q, i)?.equal(q);
        }
        let mut largest = q.abs();
        for i in 0..batch.layout.width {
            let numerator = places.load(zero, batch.p, i)?;
            largest = largest.larger(numerator.abs());
            if let Some(kept) = kept.get_mut(i) {
                *kept = numerator;
            }
        }
        let numerators = Numerators {
            places,
            values: batch.p,
            kept,
        };
        let mut sum = zero;
        for i in 0..batch.layout.width {
            let scaled = numerators.get(i)? / largest;
            sum = sum + scaled * scaled;
        }
        let scaled = q.abs() / largest;
        let norm = (sum + scaled * scaled).sqrt();
        // Any other fault has made the score NaN.
        let score = scaled / norm;
        Some(Self {
            numerators,
            q,
            score,
            ordinary: shared & zero.less(score),
            largest,
            norm,
        })
    }
}

/// Normalises one vector of tuples, and returns the lanes that it got wrong.
#[inline(always)]
pub(super) fn normalize<L: Lanes>(
    zero: L,
    batch: &Batch<'_>,
    tuple: usize,
    unit_p: &mut [f64],
    scores: &mut [f64],
) -> Option<u32> {
    let room = &mut Room::new(zero);
    let gauges = Gauges::at(zero, batch, tuple, room)?;
    let signed_norm = L::select(gauges.q.less(zero), -gauges.norm, gauges.norm);
    for i in 0..batch.layout.width {
        let unit = gauges.numerators.get(i)? / gauges.largest / signed_norm + zero;
        gauges.numerators.places.store(unit, unit_p, i)?;
    }
    gauges.score.store_at(scores, tuple)?;
    Some((!gauges.ordinary).bits())
}

/// Covers `count` tuples. `vector` does one vector's worth from the given tuple
/// on, and names the lanes to redo. `scalar` does those, and the last few.
#[inline(always)]
pub(crate) fn cover<L: Lanes, Out>(
    _zero: L,
    count: usize,
    out: &mut Out,
    vector: impl Fn(usize, &mut Out) -> Option<u32>,
    scalar: impl Fn(usize, &mut Out),
) {
    let mut tuple = 0;
    while L::TUNED
        && let Some(mut redo) = vector(tuple, out)
    {
        while redo != 0 {
            core::hint::cold_path();
            scalar(tuple + redo.trailing_zeros() as usize, out);
            redo &= redo - 1;
        }
        tuple += L::WIDTH;
    }
    for tuple in tuple..count {
        scalar(tuple, out);
    }
}
