//! Spectral derivatives and shifts along a periodic axis.
//!
//! A [`Spectral`] plan serves one axis, and makes a [`Filter`] for each derivative or shift. One
//! call applies any number of filters to one forward transform. Plans and filters keep their tables
//! in storage that the caller brings: an array, a slice or a `Vec`. A line with a missing sample
//! comes out all missing, and a line's bits never depend on the others in the call.
//!
//! ```
//! use liegauge_kernel::{Isa, grid::Axis, spectral::Spectral};
//!
//! let axis = Axis::periodic(4, 0.0, core::f64::consts::FRAC_PI_2);
//! let plan = Spectral::new(&axis, [0.0; Spectral::storage_len(4)])?;
//! let mut scratch = [0.0; Spectral::scratch_len(4)];
//! let slope = plan.derivative(1, [0.0; Spectral::filter_len(4)], &mut scratch)?;
//!
//! let (sine, mut cosine) = ([0.0, 1.0, 0.0, -1.0], [0.0; 4]);
//! plan.apply(Isa::detect(), &sine, 1, &mut [slope.to(&mut cosine)], &mut scratch)?;
//! assert_eq!(cosine, [1.0, 0.0, -1.0, 0.0]);
//! # Ok::<(), liegauge_kernel::Error>(())
//! ```

mod design;
mod mix;

use crate::fft::batch::{self, Layout};
use crate::fft::radix::{Radix, is_smooth, padded};
use crate::fft::{bounded, table};
use crate::grid::Axis;
use crate::{Error, Isa, Result};
use design::Response;
use mix::{Symmetry, mix};

/// The transforms for one periodic axis.
#[derive(Clone, Debug)]
pub struct Spectral<S = ()> {
    shape: Shape,
    storage: S,
}

#[derive(Clone, Debug)]
struct Shape {
    axis: Axis,
    radix: Radix,
}

/// A derivative or a shift, for the plan that made it.
#[derive(Clone, Debug)]
pub struct Filter<S> {
    len: usize,
    symmetry: Symmetry,
    storage: S,
}

/// A filter and the place for its result: see [`Filter::to`].
#[derive(Debug)]
pub struct Output<'a> {
    filter: Filter<&'a [f64]>,
    values: &'a mut [f64],
}

impl<S: AsRef<[f64]>> Filter<S> {
    /// Directs this filter's result to `values`, which has the shape of the input.
    pub fn to<'a>(&'a self, values: &'a mut [f64]) -> Output<'a> {
        let Self { len, symmetry, .. } = *self;
        Output {
            filter: Filter {
                len,
                symmetry,
                storage: self.storage.as_ref(),
            },
            values,
        }
    }
}

/// Whether a line is transformed as it is. Any other is padded with zeros to at least twice its
/// length, where the filter is still a convolution and the transform is quick.
const fn is_direct(len: usize) -> bool {
    len.is_multiple_of(2) && is_smooth(len)
}

/// The length of the complex transform, which reads a line two samples at a time.
const fn complex_len(len: usize) -> usize {
    if is_direct(len) { len / 2 } else { padded(len) }
}

impl Spectral {
    /// The storage that a plan of `len` points needs.
    pub const fn storage_len(len: usize) -> usize {
        2 * complex_len(bounded(len))
    }

    /// The storage that each filter needs.
    pub const fn filter_len(len: usize) -> usize {
        4 * complex_len(bounded(len))
    }

    /// The scratch for making filters and for applying them, to any number of lines.
    pub const fn scratch_len(len: usize) -> usize {
        let len = bounded(len);
        let (apply, design) = (
            batch::scratch_len(complex_len(len), complex_len(len)),
            design::scratch_len(len),
        );
        if apply > design { apply } else { design }
    }
}

impl<S: AsRef<[f64]> + AsMut<[f64]>> Spectral<S> {
    /// Plans for `axis`, which must be periodic.
    pub fn new(axis: &Axis, mut storage: S) -> Result<Self> {
        Ok(Self {
            shape: Shape::new(axis, storage.as_mut())?,
            storage,
        })
    }

    /// The derivative of `order` 1 to 6. Odd orders drop the Nyquist mode.
    pub fn derivative<F: AsMut<[f64]>>(
        &self,
        order: usize,
        storage: F,
        scratch: &mut [f64],
    ) -> Result<Filter<F>> {
        self.filter(
            Response::derivative(&self.shape.axis, order)?,
            storage,
            scratch,
        )
    }

    /// The shift from `u(x)` to `u(x - distance)`. The Nyquist mode is a cosine with a crest on
    /// the first point.
    pub fn shift<F: AsMut<[f64]>>(
        &self,
        distance: f64,
        storage: F,
        scratch: &mut [f64],
    ) -> Result<Filter<F>> {
        self.filter(
            Response::shift(&self.shape.axis, distance)?,
            storage,
            scratch,
        )
    }

    /// Filters `input`, of shape `[outer, len, inner]`, along its middle axis, once for each of
    /// `outputs`. [`Grid::lines`](crate::grid::Grid::lines) gives `inner`.
    pub fn apply(
        &self,
        isa: Isa,
        input: &[f64],
        inner: usize,
        outputs: &mut [Output<'_>],
        scratch: &mut [f64],
    ) -> Result<()> {
        self.shape.apply(
            isa,
            self.storage.as_ref().as_chunks().0,
            input,
            inner,
            outputs,
            scratch,
        )
    }

    fn filter<F: AsMut<[f64]>>(
        &self,
        response: Response,
        mut storage: F,
        scratch: &mut [f64],
    ) -> Result<Filter<F>> {
        let twiddles = self.storage.as_ref().as_chunks().0;
        response
            .design(&self.shape, twiddles, storage.as_mut(), scratch)
            .ok_or(Error::Scratch)?;
        Ok(Filter {
            len: self.shape.axis.len,
            symmetry: response.symmetry(),
            storage,
        })
    }
}

impl Shape {
    fn new(axis: &Axis, storage: &mut [f64]) -> Result<Self> {
        axis.check()?;
        if !axis.periodic {
            return Err(Error::NotPeriodic);
        }
        let twiddles = table(axis.len, storage, complex_len(bounded(axis.len)))?;
        let radix = Radix::new(twiddles.len());
        radix.fill(twiddles);
        Ok(Self { axis: *axis, radix })
    }

    fn apply(
        &self,
        isa: Isa,
        twiddles: &[[f64; 2]],
        input: &[f64],
        inner: usize,
        outputs: &mut [Output<'_>],
        scratch: &mut [f64],
    ) -> Result<()> {
        let (len, radix) = (self.axis.len, &self.radix);
        let layout = Layout::new(input, len, inner, 1)?;
        if outputs
            .iter()
            .any(|output| output.filter.len != len || output.values.len() != input.len())
        {
            return Err(Error::Length);
        }
        let vectors = layout.vectors(isa);
        let isa = vectors.lines;
        let (modes, spare) = batch::buffers(isa, scratch, radix.len, radix.len)?;
        let Some((last, others)) = outputs.split_last_mut() else {
            return Ok(());
        };
        for first in layout.batches(isa) {
            layout.gather(vectors, first, input, modes);
            modes
                .get_mut(len * isa.width()..)
                .unwrap_or_default()
                .fill(0.0);
            radix.forward(vectors, twiddles, modes);
            let finish = |work: &mut [f64], output: &mut Output<'_>| {
                radix.backward(vectors, twiddles, work);
                layout.scatter(vectors, first, work, output.values);
            };
            for output in &mut *others {
                mix(isa, radix, &output.filter, modes, Some(spare));
                finish(spare, output);
            }
            mix(isa, radix, &last.filter, modes, None);
            finish(modes, last);
        }
        Ok(())
    }
}
