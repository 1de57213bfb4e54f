//! Tracing each grid point back to its source, where the axes do not follow the fields.

use super::{Job, coordinates, interpolate};
use crate::flow::{Flow, closure, moves};
use crate::{NAN, grid, larger, power_of_two};

/// The doubles nearest to cos(kπ/32), up to a quarter turn.
const COSINES: [f64; 17] = [
    1.0,
    0.9951847266721969,
    0.9807852804032304,
    0.9569403357322088,
    0.9238795325112867,
    0.881921264348355,
    0.8314696123025452,
    0.773010453362737,
    std::f64::consts::FRAC_1_SQRT_2,
    0.6343932841636455,
    0.5555702330196022,
    0.47139673682599764,
    0.3826834323650898,
    0.2902846772544624,
    0.19509032201612828,
    0.0980171403295606,
    0.0,
];

fn cosine(k: usize) -> f64 {
    match k % 64 {
        k @ 0..=16 => COSINES[k],
        k @ 17..=32 => -COSINES[32 - k],
        k => cosine(64 - k),
    }
}

/// The fields' values at each grid point.
pub(super) fn points(job: &Job) -> Vec<Vec<f64>> {
    let Job {
        axes,
        fields,
        terms,
        moving,
        ..
    } = job;
    let back = Flow::new(terms, -job.epsilon, &job.sizes);
    let size = |v: usize| {
        if axes.get(v).is_some_and(|axis| axis.periodic) {
            back.reach[v]
        } else {
            job.sizes[v]
        }
    };
    let forward = Flow::new(
        terms,
        job.epsilon,
        &Vec::from_iter((0..job.sizes.len()).map(size)),
    );
    let pull = Pull { job, back, forward };

    let mut points = Vec::new();
    for row in grid::indices(&grid::shape(axes)).chunks(axes[axes.len() - 1].len) {
        let fit = pull.fit(&row[0]);
        for (i, index) in row.iter().enumerate() {
            let (sources, mut shifts) = pull.trace(&coordinates(axes, index));
            let half = (row.len() - 1) as f64 / 2.0;
            let s = (i as f64 - half) * (1.0 / half);
            for (shift, series) in shifts
                .iter_mut()
                .zip(fit.iter().flat_map(|fit| &fit.shifts))
            {
                *shift = series.as_ref().map_or(*shift, |series| evaluate(series, s));
            }
            let u = Vec::from_iter(
                fields
                    .iter()
                    .map(|field| interpolate(axes, moving, field, index, &shifts)),
            );
            points.push(match &fit {
                None => pull.carry(&sources, &u),
                Some(fit) => (0..u.len())
                    .map(|f| {
                        if moves(terms, axes.len() + f) {
                            fit.field(f, &u, s)
                        } else {
                            u[f]
                        }
                    })
                    .collect(),
            });
        }
    }
    points
}

struct Pull<'a> {
    job: &'a Job<'a>,
    back: Flow<'a>,
    forward: Flow<'a>,
}

/// Chebyshev coefficients.
type Series = Vec<f64>;

/// The series of one row.
#[derive(Default)]
struct Fit {
    /// For each moving axis, if its shift changes along the row.
    shifts: Vec<Option<Series>>,
    offsets: Vec<Series>,
    gains: Vec<Vec<Series>>,
}

impl Fit {
    fn field(&self, f: usize, u: &[f64], s: f64) -> f64 {
        let gains = self.gains[f]
            .iter()
            .enumerate()
            .filter(|&(g, gain)| g == f || !gain.is_empty());
        gains.fold(evaluate(&self.offsets[f], s), |sum, (g, gain)| {
            sum + evaluate(gain, s) * u[g]
        })
    }
}

impl Pull<'_> {
    /// The source on each axis, and the shift on each moving one.
    fn trace(&self, at: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let Job {
            axes,
            fields,
            terms,
            moving,
            ..
        } = self.job;
        let z = [at, &vec![0.0; fields.len()]].concat();
        let sources = Vec::from_iter(
            (0..axes.len()).map(|axis| self.back.advance(&closure(terms, [axis]), &z)[axis]),
        );
        let shifts = moving
            .iter()
            .map(|&axis| (sources[axis] - at[axis]) / axes[axis].step)
            .collect();
        (sources, shifts)
    }

    fn carry(&self, sources: &[f64], values: &[f64]) -> Vec<f64> {
        let (terms, z) = (self.job.terms, [sources, values].concat());
        let moving = (sources.len()..z.len()).filter(|&v| moves(terms, v));
        self.forward
            .advance(&closure(terms, moving), &z)
            .split_off(sources.len())
    }

    /// The series of the row that starts at `index`, if it is fitted.
    fn fit(&self, index: &[usize]) -> Option<Fit> {
        let Job {
            axes,
            fields,
            terms,
            sizes,
            moving,
            ..
        } = self.job;
        let (rank, last) = (axes.len(), axes[axes.len() - 1]);
        if last.len <= 32
            || terms
                .iter()
                .any(|term| term.factors.iter().filter(|&&v| v >= rank).count() > 1)
        {
            return None;
        }
        let half = (last.len - 1) as f64 / 2.0;
        let traces: [_; 16] = std::array::from_fn(|j| {
            let mut at = coordinates(axes, index);
            at[rank - 1] = last.start + (half + half * cosine(2 * j + 1)) * last.step;
            self.trace(&at)
        });

        let mut fit = Fit::default();
        for (place, &axis) in moving.iter().enumerate() {
            let scale = (sizes[axis] + top(traces.each_ref().map(|(sources, _)| sources[axis])))
                / axes[axis].step.abs();
            let varies = closure(terms, [axis]).contains(&(rank - 1));
            fit.shifts.push(if varies {
                Some(series(
                    traces.each_ref().map(|(_, shifts)| shifts[place]),
                    scale,
                )?)
            } else {
                None
            });
        }
        if !(rank..sizes.len()).any(|v| moves(terms, v)) {
            return Some(fit);
        }
        let size = |f: usize| {
            if sizes[rank + f] > 0.0 {
                sizes[rank + f]
            } else {
                1.0
            }
        };
        // Field f at the 16 points, carried from the size of field g there and 0 in the others.
        let carried = |f: usize, g: Option<usize>| {
            let start =
                Vec::from_iter((0..fields.len()).map(|h| if Some(h) == g { size(h) } else { 0.0 }));
            traces
                .each_ref()
                .map(|(sources, _)| self.carry(sources, &start)[f])
        };
        for f in 0..fields.len() {
            let b = carried(f, None);
            fit.offsets.push(series(b, size(f) + top(b))?);
            let gain = |g: usize| {
                let r = carried(f, Some(g));
                series(
                    std::array::from_fn(|j| (r[j] - b[j]) / size(g)),
                    (top(r) + top(b)) / size(g),
                )
            };
            fit.gains
                .push((0..fields.len()).map(gain).collect::<Option<_>>()?);
        }
        Some(fit)
    }
}

fn top(values: [f64; 16]) -> f64 {
    values.into_iter().fold(0.0, |top, v| {
        if v.is_nan() {
            NAN
        } else {
            larger(top, v.abs())
        }
    })
}

/// The series through `values`, unless it needs too many coefficients.
fn series(values: [f64; 16], scale: f64) -> Option<Series> {
    let weight = |j: usize, k: usize| cosine((2 * j + 1) * k) / if k == 0 { 16.0 } else { 8.0 };
    let c: [f64; 16] =
        std::array::from_fn(|k| (0..16).fold(0.0, |sum, j| sum + values[j] * weight(j, k)));
    let last = c
        .iter()
        .rposition(|c| c.is_nan() || c.abs() > power_of_two(-48) * scale);
    let count = last.map_or(usize::from(c[0] != 0.0), |k| k + 1);
    (scale.is_finite() && count <= 14).then(|| c[..count].to_vec())
}

/// Clenshaw's recurrence.
fn evaluate(c: &Series, s: f64) -> f64 {
    let Some((first, rest)) = c.split_first() else {
        return 0.0;
    };
    let (near, far) = rest.iter().rev().fold((0.0, 0.0), |(near, far), c| {
        ((c - far) + (s + s) * near, near)
    });
    (first - far) + s * near
}
