//! The transform of real rows. An even row is read as a complex one of half the length.

use super::batch::{self, Layout};
use super::complex::{Complex, slots};
use super::plan::{Plan, conjugate};
use super::turn::clockwise;
use super::{bounded, table};
use crate::lanes::{Lanes, dispatch};
use crate::{Error, Isa, Result};

/// The transform of contiguous real rows of one length, each to its modes `0..=len / 2`.
#[derive(Clone, Debug)]
pub struct RealFft<S = ()> {
    shape: Shape,
    storage: S,
}

/// The table holds [`turns`] factors for [`untangle`], then the complex plan's.
#[derive(Clone, Debug)]
struct Shape {
    len: usize,
    plan: Plan,
}

const fn complex_len(len: usize) -> usize {
    if len.is_multiple_of(2) { len / 2 } else { len }
}

const fn turns(len: usize) -> usize {
    if len.is_multiple_of(2) {
        len / 4 + 1
    } else {
        0
    }
}

/// The complex vectors in each work buffer. Both have room for the last mode of an even row.
const fn buffer_lens(len: usize) -> (usize, usize) {
    (Plan::work_len(complex_len(len)) + 1, complex_len(len) + 1)
}

impl RealFft {
    /// The storage that a plan of `len` points needs.
    pub const fn storage_len(len: usize) -> usize {
        2 * (turns(bounded(len)) + Plan::table_len(complex_len(bounded(len))))
    }

    /// The scratch that a transform needs, however many rows it has.
    pub const fn scratch_len(len: usize) -> usize {
        let (work, modes) = buffer_lens(bounded(len));
        batch::scratch_len(work, modes)
    }
}

impl<S: AsRef<[f64]> + AsMut<[f64]>> RealFft<S> {
    /// Plans for rows of `len` points.
    pub fn new(len: usize, mut storage: S) -> Result<Self> {
        Ok(Self {
            shape: Shape::new(len, storage.as_mut())?,
            storage,
        })
    }

    /// Writes `len / 2 + 1` modes for each row of `rows`.
    pub fn forward(
        &self,
        isa: Isa,
        rows: &[f64],
        modes: &mut [[f64; 2]],
        scratch: &mut [f64],
    ) -> Result<()> {
        self.shape.run(
            isa,
            self.storage.as_ref(),
            false,
            rows,
            modes.as_flattened_mut(),
            scratch,
        )
    }

    /// Undoes [`forward`](Self::forward), the division by `len` included. It ignores the imaginary
    /// parts of mode 0 and of the Nyquist mode.
    pub fn inverse(
        &self,
        isa: Isa,
        modes: &[[f64; 2]],
        rows: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        self.shape.run(
            isa,
            self.storage.as_ref(),
            true,
            modes.as_flattened(),
            rows,
            scratch,
        )
    }
}

impl Shape {
    fn new(len: usize, storage: &mut [f64]) -> Result<Self> {
        let table = table(len, storage, RealFft::storage_len(len) / 2)?;
        let (turns, table) = table
            .split_at_mut_checked(turns(len))
            .ok_or(Error::Scratch)?;
        for (k, turn) in turns.iter_mut().enumerate() {
            *turn = clockwise(k as f64, len as f64).pair();
        }
        Ok(Self {
            len,
            plan: Plan::new(complex_len(len), table).ok_or(Error::Scratch)?,
        })
    }

    fn run(
        &self,
        isa: Isa,
        storage: &[f64],
        inverse: bool,
        input: &[f64],
        output: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<()> {
        let layout = |values, real| match real {
            true => Layout::new(values, self.len, 1, 1),
            false => Layout::new(values, self.len / 2 + 1, 1, 2),
        };
        let (from, to) = (layout(input, !inverse)?, layout(output, inverse)?);
        if from.lines != to.lines {
            return Err(Error::Length);
        }
        let vectors = from.vectors(isa);
        let isa = vectors.lines;
        let (work, result) = buffer_lens(self.len);
        let (work, result) = batch::buffers(isa, scratch, work, result)?;
        let (turns, table) = storage
            .as_chunks()
            .0
            .split_at_checked(turns(self.len))
            .ok_or(Error::Scratch)?;
        for first in from.batches(isa) {
            from.gather(vectors, first, input, work);
            dispatch!(isa, |zero| self.before(zero, inverse, turns, work));
            self.plan
                .transform(vectors, table, work, result)
                .ok_or(Error::Scratch)?;
            if inverse {
                conjugate(isa, result, self.plan.len, 1.0 / self.plan.len as f64);
            }
            dispatch!(isa, |zero| self.after(zero, inverse, turns, result));
            to.scatter(vectors, first, result, output);
        }
        Ok(())
    }

    /// Turns a gathered row into the input of the complex transform.
    #[inline(always)]
    fn before<L: Lanes>(
        &self,
        zero: L,
        inverse: bool,
        turns: &[[f64; 2]],
        work: &mut [f64],
    ) -> Option<()> {
        let (half, even) = (self.len / 2, self.len.is_multiple_of(2));
        if inverse {
            let slots = slots::<L>(work);
            for k in 0..half + 1 {
                let mode = Complex::load(zero, slots.get(k)?);
                let real = k == 0 || 2 * k == self.len;
                *slots.get_mut(k)? = if real {
                    Complex { im: zero, ..mode }
                } else {
                    mode.conj()
                }
                .slot();
                if !even && !real {
                    *slots.get_mut(self.len - k)? = mode.slot();
                }
            }
            return untangle(zero, half, turns, work);
        }
        if !even {
            for j in (0..self.len).rev() {
                let value = *L::chunks(work).0.get(j)?;
                *slots::<L>(work).get_mut(j)? = [value, zero.to_array()];
            }
        }
        Some(())
    }

    /// Turns the result of the complex transform into the row to scatter.
    #[inline(always)]
    fn after<L: Lanes>(
        &self,
        zero: L,
        inverse: bool,
        turns: &[[f64; 2]],
        result: &mut [f64],
    ) -> Option<()> {
        let (half, even) = (self.len / 2, self.len.is_multiple_of(2));
        if inverse && !even {
            let values = L::chunks_mut(result).0;
            for j in 0..self.len {
                zero.load(values.get(2 * j)?).store(values.get_mut(j)?);
            }
        } else if !inverse && even {
            let slots = slots::<L>(result);
            *slots.get_mut(half)? = Complex::load(zero, slots.first()?).slot();
            untangle(zero, half, turns, result)?;
        }
        Some(())
    }
}

/// Between the modes `0..=half` of an even row and those of the row read as complex numbers.
/// On conjugates, the same step goes the other way.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn untangle<L: Lanes>(zero: L, half: usize, turns: &[[f64; 2]], work: &mut [f64]) -> Option<()> {
    let slots = slots::<L>(work);
    for (k, turn) in turns.iter().enumerate() {
        let mode = Complex::load(zero, slots.get(k)?);
        let mirror = Complex::load(zero, slots.get(half - k)?).conj();
        let (low, high) = (mode + mirror).cross((mode - mirror) * Complex::splat(zero, turn));
        *slots.get_mut(half - k)? = high.conj().scale(0.5).slot();
        *slots.get_mut(k)? = low.scale(0.5).slot();
    }
    Some(())
}
