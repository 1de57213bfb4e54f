//! Moving lines of an array into and out of a work buffer, one line a lane.

use crate::lanes::{CACHE_LINE, Lanes, MAX_WIDTH, Mask, dispatch, skew};
use crate::{Error, Isa, Result, canonical};

/// Work buffers start on a cache line, which takes up to this many spare values.
const ALIGNMENT: usize = if MAX_WIDTH > 1 { CACHE_LINE } else { 0 };

/// The scratch that holds two work buffers of `first` and `second` complex vectors.
pub(crate) const fn scratch_len(first: usize, second: usize) -> usize {
    2 * MAX_WIDTH * (first + second) + ALIGNMENT
}

/// Cuts the buffers that [`scratch_len`] counts.
pub(crate) fn buffers(
    isa: Isa,
    scratch: &mut [f64],
    first: usize,
    second: usize,
) -> Result<(&mut [f64], &mut [f64])> {
    let scratch = scratch
        .get_mut(..scratch_len(first, second))
        .ok_or(Error::Scratch)?;
    let skip = ALIGNMENT - skew(scratch, ALIGNMENT);
    let aligned = scratch.get_mut(skip..skip + 2 * isa.width() * (first + second));
    aligned
        .and_then(|all| all.split_at_mut_checked(2 * isa.width() * first))
        .ok_or(Error::Scratch)
}

/// What the lanes of a transform hold.
#[derive(Clone, Copy)]
pub(crate) struct Vectors {
    /// A work buffer holds one line for each lane of this.
    pub lines: Isa,
    /// Where it holds one line alone, this takes several points at once.
    pub points: Isa,
}

impl Vectors {
    pub const SCALAR: Self = Self {
        lines: Isa::SCALAR,
        points: Isa::SCALAR,
    };

    /// Whether the lanes hold points of one line.
    #[inline(always)]
    pub fn takes_points(self) -> bool {
        self.lines.width() == 1 && self.points.width() > 1
    }
}

/// An array of shape `[outer, len, inner, parts]`, whose lines run along the second axis.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub lines: usize,
    len: usize,
    inner: usize,
    /// 1 for real numbers, 2 for complex ones.
    parts: usize,
}

impl Layout {
    pub fn new(values: &[f64], len: usize, inner: usize, parts: usize) -> Result<Self> {
        let block = (len * parts).saturating_mul(inner);
        match values.len().checked_div(block) {
            Some(outer) if outer * block == values.len() => Ok(Self {
                lines: outer * inner,
                len,
                inner,
                parts,
            }),
            _ => Err(Error::Length),
        }
    }

    /// Few lines are quicker without idle lanes.
    pub fn vectors(&self, isa: Isa) -> Vectors {
        let lanes = match self.lines {
            ..=1 => 1,
            2..=4 => 4,
            _ => MAX_WIDTH,
        };
        Vectors {
            lines: isa.at_most(lanes),
            points: isa,
        }
    }

    /// The first line of each batch.
    pub fn batches(&self, isa: Isa) -> impl Iterator<Item = usize> + use<> {
        (0..self.lines.div_ceil(isa.width())).map(move |batch| batch * isa.width())
    }

    /// Copies the batch from line `first` on to the start of `work`. Idle lanes get any values.
    pub fn gather(&self, vectors: Vectors, first: usize, values: &[f64], work: &mut [f64]) {
        if vectors.takes_points()
            && let Some(work) = work.get_mut(..values.len())
        {
            return work.copy_from_slice(values);
        }
        let isa = vectors.lines;
        if dispatch!(isa, |zero| self.gather_vectors(zero, first, values, work)).is_some() {
            return;
        }
        for lane in 0..isa.width() {
            let slots = work.iter_mut().skip(lane).step_by(isa.width());
            for (slot, at) in slots.zip(self.indices(first + lane)) {
                *slot = values.get(at).copied().unwrap_or(0.0);
            }
        }
    }

    /// Copies the start of `work` to the batch from line `first` on, with NaNs made canonical.
    pub fn scatter(&self, vectors: Vectors, first: usize, work: &[f64], values: &mut [f64]) {
        if vectors.takes_points() {
            return dispatch!(vectors.points, |_zero| {
                for i in 0..values.len().min(work.len()) {
                    values[i] = canonical(work[i]);
                }
            });
        }
        let isa = vectors.lines;
        if dispatch!(isa, |zero| self.scatter_vectors(zero, first, work, values)).is_some() {
            return;
        }
        for lane in 0..isa.width() {
            let slots = work.iter().skip(lane).step_by(isa.width());
            for (&slot, at) in slots.zip(self.indices(first + lane)) {
                let Some(value) = values.get_mut(at) else {
                    break;
                };
                *value = canonical(slot);
            }
        }
    }

    /// Where a line begins. For a line past the last, that is past the end of the array.
    fn start(&self, line: usize) -> usize {
        let inner = self.inner.max(1);
        (line / inner * self.len * inner + line % inner) * self.parts
    }

    /// Where each number of a line is.
    fn indices(&self, line: usize) -> impl Iterator<Item = usize> + use<> {
        let (start, inner, complex) = (self.start(line), self.inner, self.parts - 1);
        (0..self.len * self.parts).map(move |i| start + (i & !complex) * inner + (i & complex))
    }

    /// Where the batch begins, if its lines are real and lie side by side.
    fn columns(&self, first: usize, width: usize) -> Option<usize> {
        (self.parts == 1 && first.checked_rem(self.inner)? + width <= self.inner)
            .then(|| self.start(first))
    }

    /// `gather` for contiguous lines, or a full batch of adjacent ones.
    #[inline(always)]
    fn gather_vectors<L: Lanes>(
        &self,
        zero: L,
        first: usize,
        values: &[f64],
        work: &mut [f64],
    ) -> Option<()> {
        let size = self.len * self.parts;
        let work = L::chunks_mut(work).0.get_mut(..size).filter(|_| L::TUNED)?;
        if self.inner > 1 {
            let start = self.columns(first, L::WIDTH)?;
            for (i, slot) in work.iter_mut().enumerate() {
                zero.load_at(values, start + i * self.inner)?.store(slot);
            }
            return Some(());
        }
        let mut rest = values.get(first * size..)?;
        let mut rows: [&[f64]; MAX_WIDTH] = Default::default();
        let idle = rest.get(..size)?;
        for row in rows.iter_mut().take(L::WIDTH) {
            *row = rest.split_off(..size).unwrap_or(idle).get(..size)?;
        }
        each_square::<L>(
            size,
            skew(rows[0], L::WIDTH),
            #[inline(always)]
            |at| {
                let mut square = zero.square();
                for (i, vector) in square.as_mut().iter_mut().enumerate() {
                    *vector = zero.load_at(rows.get(i)?, at)?;
                }
                let slots = work.get_mut(at..at + L::WIDTH)?;
                for (i, vector) in L::transpose(square).as_ref().iter().enumerate() {
                    vector.store(slots.get_mut(i)?);
                }
                Some(())
            },
        )
    }

    /// `scatter` for contiguous lines with no NaN, or a full batch of adjacent ones.
    #[inline(always)]
    fn scatter_vectors<L: Lanes>(
        &self,
        zero: L,
        first: usize,
        work: &[f64],
        values: &mut [f64],
    ) -> Option<()> {
        let size = self.len * self.parts;
        let work = L::chunks(work).0.get(..size).filter(|_| L::TUNED)?;
        let mut nan = zero.nan_mask();
        if self.inner > 1 {
            let start = self.columns(first, L::WIDTH)?;
            for (i, slot) in work.iter().enumerate() {
                zero.load(slot)
                    .canonical()
                    .store_at(values, start + i * self.inner)?;
            }
            return Some(());
        }
        let mut rest = values.get_mut(first * size..)?;
        let mut rows: [&mut [f64]; MAX_WIDTH] = Default::default();
        for row in rows.iter_mut().take(L::WIDTH) {
            *row = rest.split_off_mut(..size).unwrap_or_default();
        }
        each_square::<L>(
            size,
            skew(rows[0], L::WIDTH),
            #[inline(always)]
            |at| {
                let mut square = zero.square();
                let slots = work.get(at..at + L::WIDTH)?;
                for (i, vector) in square.as_mut().iter_mut().enumerate() {
                    *vector = zero.load(slots.get(i)?);
                }
                for pair in square.as_ref().chunks(2) {
                    nan = nan | pair.first()?.unordered(*pair.last()?);
                }
                for (i, vector) in L::transpose(square).as_ref().iter().enumerate() {
                    // An idle lane has an empty row.
                    vector.store_at(rows.get_mut(i)?, at);
                }
                Some(())
            },
        )?;
        (!nan.any()).then_some(())
    }
}

/// Visits `0..size` a vector at a time. The first and last visits may overlap their neighbours,
/// so that the others are aligned in a row that starts `skew` values into a vector.
#[inline(always)]
fn each_square<L: Lanes>(
    size: usize,
    skew: usize,
    mut visit: impl FnMut(usize) -> Option<()>,
) -> Option<()> {
    let last = size.checked_sub(L::WIDTH)?;
    visit(0)?;
    let mut at = L::WIDTH - skew;
    while at < last {
        visit(at)?;
        at += L::WIDTH;
    }
    visit(last)
}
