//! The gauge on several tuples at once, one a lane.
//!
//! Vectors serve the ordinary tuples. The rest go to the scalar code, which
//! alone knows the faults and their order.

use super::{Batch, Layout};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};

/// Where the tuples of one vector lie in an array.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    firsts: [usize; MAX_WIDTH],
    stride: usize,
    /// Whether the lanes are neighbours in memory.
    adjacent: bool,
}

impl Places {
    #[inline(always)]
    fn new(layout: Layout, tuple: usize) -> Self {
        let mut firsts = [0; MAX_WIDTH];
        for (lane, first) in firsts.iter_mut().enumerate() {
            *first = layout.first(tuple + lane);
        }
        Self {
            firsts,
            stride: layout.inner,
            adjacent: firsts[MAX_WIDTH - 1] - firsts[0] == MAX_WIDTH - 1,
        }
    }

    #[inline(always)]
    pub fn load<L: Lanes>(&self, zero: L, values: &[f64], coordinate: usize) -> Option<L> {
        if self.adjacent {
            return zero.load_at(values, self.firsts[0] + coordinate * self.stride);
        }
        let mut lanes = L::Array::default();
        for (lane, first) in lanes.as_mut().iter_mut().zip(self.firsts) {
            *lane = *values.get(first + coordinate * self.stride)?;
        }
        Some(zero.load(&lanes))
    }

    #[inline(always)]
    pub fn store<L: Lanes>(&self, vector: L, values: &mut [f64], coordinate: usize) -> Option<()> {
        if self.adjacent {
            return vector.store_at(values, self.firsts[0] + coordinate * self.stride);
        }
        for (&lane, first) in vector.to_array().as_ref().iter().zip(self.firsts) {
            *values.get_mut(first + coordinate * self.stride)? = lane;
        }
        Some(())
    }
}

/// The gauges of consecutive tuples.
pub(crate) struct Gauges<L: Lanes> {
    pub places: Places,
    pub q: L,
    pub score: L,
    /// The lanes with no fault and a score above zero. Only they are valid.
    pub ordinary: L::Mask,
    largest: L,
    norm: L,
}

impl<L: Lanes> Gauges<L> {
    /// `None` if too few tuples are left to fill a vector.
    #[inline(always)]
    pub fn at(zero: L, batch: &Batch<'_>, tuple: usize) -> Option<Self> {
        if tuple + L::WIDTH > batch.layout.tuples() {
            return None;
        }
        let places = Places::new(batch.layout, tuple);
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
            largest = largest.larger(places.load(zero, batch.p, i)?.abs());
        }
        let mut sum = zero;
        for i in 0..batch.layout.width {
            let scaled = places.load(zero, batch.p, i)? / largest;
            sum = sum + scaled * scaled;
        }
        let scaled = q.abs() / largest;
        let norm = (sum + scaled * scaled).sqrt();
        // Any other fault has made the score NaN.
        let score = scaled / norm;
        Some(Self {
            places,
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
    let Gauges {
        places,
        q,
        score,
        ordinary,
        largest,
        norm,
    } = Gauges::at(zero, batch, tuple)?;
    let signed_norm = L::select(q.less(zero), -norm, norm);
    for i in 0..batch.layout.width {
        places.store(
            places.load(zero, batch.p, i)? / largest / signed_norm + zero,
            unit_p,
            i,
        )?;
    }
    score.store_at(scores, tuple)?;
    Some((!ordinary).bits())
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
