//! Fourier transforms of any length in O(n log n), with NumPy's signs and scaling.
//!
//! A plan keeps its tables in storage that the caller brings: an array, a slice or a `Vec`. It is
//! not changed by use, so threads can share it. A complex number is `[re, im]`. Lines are
//! transformed independently, so a line's bits never depend on the others in the call. The error,
//! in the L2 norm and relative to the result's, is below `2^-53 * (4 + log2 n)`.
//!
//! ```
//! use liegauge_kernel::{Isa, fft::RealFft};
//!
//! let plan = RealFft::new(4, [0.0; RealFft::storage_len(4)])?;
//! let mut scratch = [0.0; RealFft::scratch_len(4)];
//! let mut modes = [[0.0; 2]; 3];
//! plan.forward(Isa::detect(), &[1.0, 2.0, 3.0, 4.0], &mut modes, &mut scratch)?;
//! assert_eq!(modes, [[10.0, 0.0], [-2.0, 2.0], [-2.0, 0.0]]);
//! # Ok::<(), liegauge_kernel::Error>(())
//! ```

mod alone;
pub(crate) mod batch;
mod butterfly;
pub(crate) mod complex;
mod passes;
pub(crate) mod plan;
pub(crate) mod radix;
mod real;
pub(crate) mod turn;

pub use real::RealFft;

use crate::{Error, Isa, Result};
use batch::Layout;
use plan::{Plan, conjugate};

/// The longest line. Plans refuse a longer one, and sizing functions count it as empty.
pub const MAX_LEN: usize = if usize::BITS > 32 { 1 << 27 } else { 1 << 24 };

/// `len`, or 0 if no plan could have it: keeps the sizing functions from overflowing.
pub(crate) const fn bounded(len: usize) -> usize {
    if len > MAX_LEN { 0 } else { len }
}

/// The first `pairs` complex numbers of the storage for a plan of `len` points.
pub(crate) fn table(len: usize, storage: &mut [f64], pairs: usize) -> Result<&mut [[f64; 2]]> {
    match len {
        0 => Err(Error::TooFewPoints),
        1..=MAX_LEN => storage
            .as_chunks_mut()
            .0
            .get_mut(..pairs)
            .ok_or(Error::Scratch),
        _ => Err(Error::Capacity),
    }
}

/// The transform of complex lines of one length, along any axis.
#[derive(Clone, Debug)]
pub struct Fft<S = ()> {
    plan: Plan,
    storage: S,
}

impl Fft {
    /// The storage that a plan of `len` points needs.
    pub const fn storage_len(len: usize) -> usize {
        2 * Plan::table_len(bounded(len))
    }

    /// The scratch that a transform needs, however many lines it has.
    pub const fn scratch_len(len: usize) -> usize {
        batch::scratch_len(Plan::work_len(bounded(len)), bounded(len))
    }
}

impl<S: AsRef<[f64]> + AsMut<[f64]>> Fft<S> {
    /// Plans for lines of `len` points.
    pub fn new(len: usize, mut storage: S) -> Result<Self> {
        let table = table(len, storage.as_mut(), Fft::storage_len(len) / 2)?;
        Ok(Self {
            plan: Plan::new(len, table).ok_or(Error::Scratch)?,
            storage,
        })
    }

    /// Transforms `values`, of shape `[outer, len, inner]`, in place along its middle axis.
    pub fn forward(
        &self,
        isa: Isa,
        values: &mut [[f64; 2]],
        inner: usize,
        scratch: &mut [f64],
    ) -> Result<()> {
        run(
            isa,
            &self.plan,
            self.storage.as_ref(),
            false,
            values.as_flattened_mut(),
            inner,
            scratch,
        )
    }

    /// Undoes [`forward`](Self::forward), the division by `len` included.
    pub fn inverse(
        &self,
        isa: Isa,
        values: &mut [[f64; 2]],
        inner: usize,
        scratch: &mut [f64],
    ) -> Result<()> {
        run(
            isa,
            &self.plan,
            self.storage.as_ref(),
            true,
            values.as_flattened_mut(),
            inner,
            scratch,
        )
    }
}

fn run(
    isa: Isa,
    plan: &Plan,
    storage: &[f64],
    inverse: bool,
    values: &mut [f64],
    inner: usize,
    scratch: &mut [f64],
) -> Result<()> {
    let layout = Layout::new(values, plan.len, inner, 2)?;
    let vectors = layout.vectors(isa);
    let isa = vectors.lines;
    let (work, modes) = batch::buffers(isa, scratch, Plan::work_len(plan.len), plan.len)?;
    for first in layout.batches(isa) {
        layout.gather(vectors, first, values, work);
        if inverse {
            conjugate(isa, work, plan.len, 1.0);
        }
        plan.transform(vectors, storage.as_chunks().0, work, modes)
            .ok_or(Error::Scratch)?;
        if inverse {
            conjugate(isa, modes, plan.len, 1.0 / plan.len as f64);
        }
        layout.scatter(vectors, first, modes, values);
    }
    Ok(())
}
