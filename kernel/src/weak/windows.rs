//! Windows along one axis.

use crate::grid::Axis;
use crate::lanes::{Lanes, MAX_WIDTH, dispatch};
use crate::{Error, Isa, Result};

/// Vectors summed side by side, to hide the latency of an addition.
const CHAINS: usize = 4;

/// Lines of the last axis that are averaged together. A multiple of this is the fastest to pass.
pub const STRIP: usize = CHAINS * MAX_WIDTH;

/// Equal windows `(1 - s²)^10` along an axis, evenly spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Windows {
    len: usize,
    half_width: usize,
    stride: usize,
    first: usize,
    count: usize,
}

impl Windows {
    /// Windows of `2 * half_width - 1` samples, one every `stride` samples.
    ///
    /// They wrap around a periodic axis. On another they keep `margin` samples clear of each end.
    /// Fails with [`Error::Window`] for a zero size, and [`Error::TooFewPoints`] if none fits.
    pub fn new(axis: &Axis, half_width: usize, stride: usize, margin: usize) -> Result<Self> {
        if half_width == 0 || stride == 0 {
            return Err(Error::Window);
        }
        let margin = if axis.periodic { 0 } else { margin };
        let needed = half_width.saturating_add(margin).saturating_mul(2) - 1;
        let room = axis.len.checked_sub(needed).ok_or(Error::TooFewPoints)?;
        let (first, count) = if axis.periodic {
            (0, axis.len.div_ceil(stride))
        } else {
            (margin + room % stride / 2, room / stride + 1)
        };
        Ok(Self {
            len: axis.len,
            half_width,
            stride,
            first,
            count,
        })
    }

    /// The number of windows.
    pub const fn count(&self) -> usize {
        self.count
    }

    /// The distance from a window's centre to its first zero, in samples.
    pub const fn half_width(&self) -> usize {
        self.half_width
    }

    /// The number of samples from one window to the next.
    pub const fn stride(&self) -> usize {
        self.stride
    }

    /// The number of samples under a window.
    pub const fn width(&self) -> usize {
        2 * self.half_width - 1
    }

    /// The index of the first sample under `window`.
    pub const fn start(&self, window: usize) -> usize {
        self.first.wrapping_add(window.wrapping_mul(self.stride))
    }

    pub(super) const fn axis_len(&self) -> usize {
        self.len
    }

    pub(super) const fn scratch_len(&self) -> usize {
        let strips = self.len.saturating_add(self.count).saturating_mul(STRIP);
        strips.saturating_add(self.width())
    }

    /// Averages `[outer, len, inner]` to `[outer, count, inner]`. The caller checks the lengths.
    pub(super) fn average(
        &self,
        isa: Isa,
        input: &[f64],
        inner: usize,
        out: &mut [f64],
        scratch: &mut [f64],
    ) -> Option<()> {
        let (weights, scratch) = scratch.split_at_mut_checked(self.width())?;
        self.fill_weights(weights);
        if inner > 1 {
            for (input, out) in blocks(input, self.len * inner, out, self.count * inner)? {
                self.average_rows(isa, weights, input, inner, out)?;
            }
            return Some(());
        }
        // Along the last axis, a strip of lines is turned so that each line has a lane.
        for (input, out) in blocks(input, self.len * STRIP, out, self.count * STRIP)? {
            let lines = input.len().checked_div(self.len)?;
            let (turned, rest) = scratch.split_at_mut_checked(input.len())?;
            let averages = rest.get_mut(..out.len())?;
            transpose(isa, input, [lines, self.len], turned)?;
            self.average_rows(isa, weights, turned, lines, averages)?;
            transpose(isa, averages, [self.count, lines], out)?;
        }
        Some(())
    }

    fn fill_weights(&self, weights: &mut [f64]) {
        let half_width = self.half_width as f64;
        let (mut offset, mut total) = (-half_width, 0.0);
        for weight in weights.iter_mut() {
            offset += 1.0;
            let s = offset / half_width;
            let base = 1.0 - s * s;
            let square = base * base;
            let fourth = square * square;
            *weight = fourth * fourth * square;
            total += *weight;
        }
        for weight in weights {
            *weight /= total;
        }
    }

    /// Averages `[len, inner]` to `[count, inner]`.
    fn average_rows(
        &self,
        isa: Isa,
        weights: &[f64],
        input: &[f64],
        inner: usize,
        out: &mut [f64],
    ) -> Option<()> {
        dispatch!(isa, |zero| {
            for index in 0..self.count {
                let window = Window {
                    weights,
                    input,
                    inner,
                    start: self.start(index) * inner,
                };
                let out = out.get_mut(index * inner..)?.get_mut(..inner)?;
                let done = window.sum::<_, CHAINS>(zero, 0, out)?;
                let done = window.sum::<_, 1>(zero, done, out)?;
                window.sum::<_, 1>(0.0, done, out)?;
            }
            Some(())
        })
    }
}

/// One window over rows of `inner` values, from `input[start]` on and wrapping at the end.
struct Window<'a> {
    weights: &'a [f64],
    input: &'a [f64],
    inner: usize,
    start: usize,
}

impl Window<'_> {
    /// Fills `out` from `column` on, `N` vectors at a time, and returns the first column left.
    #[inline(always)]
    fn sum<L: Lanes, const N: usize>(
        &self,
        zero: L,
        mut column: usize,
        out: &mut [f64],
    ) -> Option<usize> {
        let span = N * L::WIDTH;
        while let Some(out) = out.get_mut(column..column + span) {
            let mut sums = [zero; N];
            let mut at = self.start + column;
            for &weight in self.weights {
                if at >= self.input.len() {
                    at = column;
                }
                let row: [L; N] = zero.load_many(self.input, at)?;
                for i in 0..N {
                    sums[i] = sums[i] + zero.splat(weight) * row[i];
                }
                at += self.inner;
            }
            for (sum, out) in sums.iter().zip(L::chunks_mut(out).0) {
                sum.canonical().store(out);
            }
            column += span;
        }
        Some(column)
    }
}

fn blocks<'a>(
    input: &'a [f64],
    input_len: usize,
    out: &'a mut [f64],
    out_len: usize,
) -> Option<impl Iterator<Item = (&'a [f64], &'a mut [f64])>> {
    if input_len == 0 || out_len == 0 {
        return None;
    }
    let (mut inputs, mut outs) = (input.chunks(input_len), out.chunks_mut(out_len));
    // `zip` would divide by the chunk lengths, which leaves a panic path.
    Some(core::iter::from_fn(move || inputs.next().zip(outs.next())))
}

fn transpose(isa: Isa, input: &[f64], shape: [usize; 2], out: &mut [f64]) -> Option<()> {
    let [rows, columns] = shape;
    let [whole_rows, whole_columns] =
        dispatch!(isa, |zero| transpose_squares(zero, input, shape, out))?;
    for row in 0..rows {
        let first = if row < whole_rows { whole_columns } else { 0 };
        for column in first..columns {
            *out.get_mut(column * rows + row)? = *input.get(row * columns + column)?;
        }
    }
    Some(())
}

/// Transposes the corner that whole squares of lanes cover, and returns its shape.
#[inline(always)]
fn transpose_squares<L: Lanes>(
    zero: L,
    input: &[f64],
    [rows, columns]: [usize; 2],
    out: &mut [f64],
) -> Option<[usize; 2]> {
    let (down, across) = (rows / L::WIDTH, columns / L::WIDTH);
    for row in 0..down {
        for column in 0..across {
            let (row, column) = (row * L::WIDTH, column * L::WIDTH);
            let mut square = zero.square();
            for (i, vector) in square.as_mut().iter_mut().enumerate() {
                *vector = zero.load_at(input, (row + i) * columns + column)?;
            }
            for (i, vector) in L::transpose(square).as_ref().iter().enumerate() {
                vector.store_at(out, (column + i) * rows + row)?;
            }
        }
    }
    Some([down * L::WIDTH, across * L::WIDTH])
}
