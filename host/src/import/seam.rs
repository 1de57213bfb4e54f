//! What happens where the two ends of a periodic axis meet.
//!
//! Both tests compare the seam with the inside of the same data, so they need no scale and make
//! room for whatever noise or shocks the data have.

use crate::files::strided::count;
use crate::objects::FieldParts;

/// The lines of samples along one axis, for all fields or for one.
pub(super) struct Lines<'a> {
    field: &'a FieldParts,
    len: usize,
    stride: usize,
    var: Option<usize>,
}

/// The mean and the largest magnitude of a quantity over the lines that have it.
#[derive(Clone, Copy)]
struct Size {
    mean: f64,
    max: f64,
    lines: f64,
}

impl<'a> Lines<'a> {
    pub fn new(field: &'a FieldParts, axis: usize, var: Option<usize>) -> Self {
        let shape = field.values.shape();
        Self {
            field,
            len: shape[axis],
            stride: count(&shape[axis + 1..]),
            var,
        }
    }

    /// `quantity` gets a line's samples by index. Missing ones are NaN.
    fn size(&self, quantity: impl Fn(&dyn Fn(usize) -> f64) -> f64) -> Size {
        let (values, mask) = (self.field.values.data(), self.field.mask.as_deref());
        let skip = self.var.map_or(1, |_| self.field.var_names.len());
        let (mut sum, mut lines, mut max) = (0.0, 0.0, 0.0);
        for block in (0..values.len()).step_by(self.len * self.stride) {
            for start in (block + self.var.unwrap_or(0)..block + self.stride).step_by(skip) {
                let size = quantity(&|i| {
                    let at = start + i * self.stride;
                    if mask.is_some_and(|mask| mask[at]) {
                        f64::NAN
                    } else {
                        values[at]
                    }
                })
                .abs();
                if size.is_finite() {
                    (sum, lines, max) = (sum + size, lines + 1.0, larger(max, size));
                }
            }
        }
        Size {
            mean: sum / lines,
            max,
            lines,
        }
    }

    /// The mean difference of an order, over windows that start at `starts` and wrap at `period`.
    fn roughness(
        &self,
        order: usize,
        starts: impl Iterator<Item = usize> + Clone,
        period: usize,
    ) -> f64 {
        let difference = |u: &dyn Fn(usize) -> f64, start: usize| {
            let (mut sum, mut weight) = (0.0, 1.0);
            for k in 0..=order {
                sum += weight * u((start + k) % period);
                weight *= -((order - k) as f64) / (k + 1) as f64;
            }
            sum.abs()
        };
        let windows = starts.clone().count() as f64;
        self.size(|u| starts.clone().map(|start| difference(u, start)).sum())
            .mean
            / windows
    }

    /// Whether the last sample is the first one again.
    ///
    /// Equal ends do not prove it: cos x at cell centres has them too, and so has a flat tail.
    pub fn repeats_endpoint(&self) -> bool {
        let n = self.len;
        if n < 4 {
            return false;
        }
        let apart = |a: usize, b: usize| self.size(|u| u(a) - u(b)).mean;
        let (gap, first, last) = (apart(0, n - 1), apart(0, 1), apart(n - 2, n - 1));
        let step = if first < last { first } else { last };
        if !(step > 0.0 && gap <= step / 4.0) {
            return false;
        }
        let equal = gap <= 1e-4 * step;
        if equal && apart(1, n - 2) > step / 100.0 {
            return true;
        }
        // The data mirror about the seam, or are noisy: see which reading joins up better.
        let order = ((n - 1) / 2).min(8);
        let across = |period: usize| self.roughness(order, period - order..period, period);
        let (kept, dropped) = (across(n), across(n - 1));
        let inside = self.roughness(order, (0..order).chain(n - 2 * order..n - order), n);
        if equal {
            (dropped - inside).abs() < (kept - inside).abs()
        } else {
            // Noise on a few lines can mimic a repeat, so those must show it more clearly.
            let clear = kept
                / if self.size(|u| u(0)).lines < 8.0 {
                    6.0
                } else {
                    2.0
                };
            dropped < clear && inside < clear
        }
    }

    /// The size of the jump between the ends, if nothing inside the data comes near it.
    ///
    /// A jump is how far the step across the seam lies outside the steps on either side of it, so
    /// a kink is none.
    pub fn jump(&self) -> Option<f64> {
        let n = self.len;
        if n < 4 {
            return None;
        }
        let seam = self.size(|u| {
            let across = u(0) - u(n - 1);
            let (left, right) = (across - (u(n - 1) - u(n - 2)), across - (u(1) - u(0)));
            match (left < 0.0) == (right < 0.0) {
                _ if (left + right).is_nan() => f64::NAN,
                true if left.abs() < right.abs() => left,
                true => right,
                false => 0.0,
            }
        });
        // A short line says little of its own noise.
        let margin = if n < 10 { 32.0 / (n - 2) as f64 } else { 4.0 };
        let (mut sharpest, mut roughest, mut range) = (0.0, 0.0, 0.0);
        for i in 1..n - 1 {
            let bend = self.size(|u| (u(i + 1) - u(i)) - (u(i) - u(i - 1)));
            (sharpest, roughest) = (larger(sharpest, bend.max), larger(roughest, bend.mean));
            // A jump stands far out on one line, or a little on each of many.
            let persists = seam.max > 1.5 * sharpest && seam.mean > margin * roughest;
            if seam.max <= margin * sharpest && !persists {
                return None;
            }
            range = larger(range, self.size(|u| u(i) - u(0)).max);
        }
        (seam.max > 1e-3 * range).then_some(seam.max)
    }
}

/// `best` unless `other` exceeds it.
fn larger(best: f64, other: f64) -> f64 {
    if other > best { other } else { best }
}
