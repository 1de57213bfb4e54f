//! Least squares for one time derivative, aware of the noise in its own columns.

use super::subsets::{DEPENDENT, inverse_rows};
use super::table::Table;
use crate::linalg::{Matrix, add_multiple, dot, largest, length};

/// If noise makes up more than this of some combination of the terms, they cannot be told apart.
const DROWNED: f64 = 0.5;
/// A window is an outlier if its residual is this many times the typical one.
const OUTLIER: f64 = 6.0;
/// The noise is tried in so many positions against the windows.
const SHIFTS: usize = 48;
/// A pattern that hardly changes as it slides gives few trials, so they may divide or multiply the
/// count of independent rows by no more than this.
const GAIN: (f64, f64) = (4.0, 16.0);
/// The standard errors, and the multiple of an unexplained misfit, that an uncertainty spans.
const COVERAGE: (f64, f64) = (3.5, 2.0);
/// No coefficient is said to be known better than this.
const LEAST_UNCERTAINTY: f64 = 1e-9;

/// The table's weighted columns at unit length, in as few rows as keep their inner products.
/// The target is the last.
pub(super) struct Regression<'a> {
    table: &'a Table,
    /// The table's column for each of these, and its length there.
    pub columns: Vec<usize>,
    lengths: Vec<f64>,
    weights: Vec<f64>,
    pub triangle: Matrix,
    /// The inner products of the columns' noise, and of their errors.
    noise: Matrix,
    error: Matrix,
    independent: f64,
}

/// The fit of some columns. Sizes are relative to the target's.
#[derive(Debug, Clone)]
pub(super) struct Model {
    pub subset: Vec<usize>,
    /// For unit columns, so each is its term's share of the target.
    pub coefficients: Vec<f64>,
    /// The rows of the inverse of the columns' triangle.
    inverse: Matrix,
    /// The least residual that these columns can give.
    pub least: f64,
    pub residual: f64,
    /// The residual to expect from noise, and a bound on that from the stencils.
    pub noise: f64,
    pub error: f64,
    /// The part of the residual that is more than noise could be.
    pub unexplained: f64,
}

impl<'a> Regression<'a> {
    /// `columns` ends with the target.
    pub fn new(table: &'a Table, columns: Vec<usize>, weights: Vec<f64>) -> Self {
        let weighted = |all: &[Vec<f64>], lengths: &[f64]| {
            Matrix::from_fn(weights.len(), columns.len(), |row, index| {
                all[columns[index]][row] * weights[row] / lengths[index]
            })
        };
        let plain = weighted(&table.values, &vec![1.0; columns.len()]);
        let lengths: Vec<f64> = plain
            .columns()
            .map(|column| largest([length(column), f64::MIN_POSITIVE]))
            .collect();
        let products = |all| {
            let matrix: Matrix = weighted(all, &lengths);
            let upper = Matrix::from_fn(columns.len(), columns.len(), |i, j| {
                if i <= j {
                    dot(matrix.column(i), matrix.column(j))
                } else {
                    0.0
                }
            });
            Matrix::from_fn(columns.len(), columns.len(), |i, j| {
                upper[(i.min(j), i.max(j))]
            })
        };
        Self {
            table,
            triangle: weighted(&table.values, &lengths).triangle(),
            noise: products(&table.noise),
            error: products(&table.error),
            independent: table.independent * dot(&weights, &weights) / weights.len() as f64,
            lengths,
            weights,
            columns,
        }
    }

    /// `None` if the data cannot determine the coefficients.
    pub fn fit(&self, subset: &[usize]) -> Option<Model> {
        let size = subset.len();
        let all = [subset, &[self.columns.len() - 1]].concat();
        let triangle = self.triangle.select(&all).triangle();
        if !(0..size).all(|index| triangle[(index, index)].abs() > DEPENDENT) {
            return None;
        }
        let part = |products: &Matrix| {
            Matrix::from_fn(size + 1, size + 1, |i, j| products[(all[i], all[j])])
        };
        let (noise, error, inverse) = (
            part(&self.noise),
            part(&self.error),
            inverse_rows(&triangle, size),
        );
        let signed = |coefficients: &[f64]| [coefficients, &[-1.0]].concat();
        let size_in = |products: &Matrix, signed: &[f64]| {
            largest([dot(signed, &products.times(signed))]).sqrt()
        };

        // The noise of the orthonormal combinations of the columns, and its overlap with the target's.
        let whiten = |column: &[f64]| inverse.times(&column[..size]);
        let half: Vec<Vec<f64>> = noise.columns().map(whiten).collect();
        let shares: Vec<Vec<f64>> = (0..size)
            .map(|row| whiten(&Vec::from_iter(half.iter().map(|column| column[row]))))
            .collect();
        let shares = Matrix::from_columns(size, &shares);
        let trace: f64 = (0..size).map(|index| shares[(index, index)]).sum();
        if !trace.is_finite() || trace > DROWNED && shares.clone().svd().values[0] > DROWNED {
            return None;
        }

        // Noise in a column shrinks its coefficient, so its part of the normal equations comes off,
        // but never more than the residual shows there is.
        let least = triangle[(size, size)].abs();
        let mut explained = triangle.column(size)[..size].to_vec();
        let seen = least / size_in(&noise, &signed(&triangle.solve_upper(explained.clone())));
        let trust = if seen < 0.7 { 2.0 * seen * seen } else { 1.0 };
        add_multiple(&mut explained, -trust, &half[size]);
        let corrected = Matrix::from_fn(size, size, |i, j| {
            f64::from(i == j) - trust * shares[(i, j)]
        });
        let coefficients = triangle.solve_upper(corrected.least_squares(&explained).0);

        let signed = signed(&coefficients);
        let (residual, noise) = (length(&triangle.times(&signed)), size_in(&noise, &signed));
        // Both are sums of about `independent` squares, and the noise level is itself an estimate.
        let slack = 1.1 * libm::exp(6.0 / self.independent.sqrt());
        Some(Model {
            subset: subset.to_vec(),
            coefficients,
            inverse,
            least,
            residual,
            noise,
            error: size_in(&error, &signed),
            unexplained: largest([residual * residual - slack * noise * noise]).sqrt(),
        })
    }

    /// The table's column and the coefficient of each term, in the data's units.
    pub fn terms<'b>(
        &'b self,
        model: &'b Model,
    ) -> impl Iterator<Item = (usize, f64)> + Clone + 'b {
        let target = self.lengths[self.columns.len() - 1];
        (model.subset.iter().zip(&model.coefficients))
            .map(move |(&index, value)| (self.columns[index], value * target / self.lengths[index]))
    }

    /// How much of the squared residual of `worse` is not in that of `better`, in units of the
    /// variance that chance would give it. What only cancels noise does not count.
    pub fn advantage(&self, better: &Model, worse: &Model) -> f64 {
        let excess = |model: &Model| model.residual * model.residual - model.noise * model.noise;
        let plain = worse.least * worse.least - better.least * better.least;
        let net = excess(worse) - excess(better);
        let share = if net < plain { net } else { plain } / (better.least * better.least);
        // A rich model has fitted some of its own noise.
        let freedom = largest([1.0 - better.subset.len() as f64 / self.independent, 0.25]);
        if better.unexplained > 0.0 || share * self.independent > 1e3 {
            return share * freedom * self.independent;
        }
        let mut change = self.misses(&self.table.values, worse);
        add_multiple(&mut change, -1.0, &self.misses(&self.table.values, better));
        share * freedom * self.independent_along(&change, &self.misses(&self.table.noise, better))
    }

    /// A bound on the relative error of each coefficient. Noise averages out over the rows, but an
    /// error of the stencils or of the data's own solver may all push one way.
    pub fn uncertainties(&self, model: &Model) -> Vec<f64> {
        let noise = self.misses(&self.table.noise, model);
        let systematic = COVERAGE.1 * model.unexplained + 0.5 * model.error;
        let relative = |(row, value): (&[f64], &f64)| {
            let influence = self.combine(
                &self.table.values,
                &model.subset,
                &model.inverse.transposed_times(row),
            );
            let random =
                COVERAGE.0 * model.residual / self.independent_along(&influence, &noise).sqrt();
            largest([
                (random + systematic) * length(row) / value.abs(),
                LEAST_UNCERTAINTY,
            ])
        };
        model
            .inverse
            .columns()
            .zip(&model.coefficients)
            .map(relative)
            .collect()
    }

    /// The number of independent rows that would make the sum of `noise` against `pattern` vary as
    /// it does when the two slide past each other. Differentiated noise cancels between windows,
    /// so against a smooth pattern this is far more than their count.
    fn independent_along(&self, pattern: &[f64], noise: &[f64]) -> f64 {
        let len = noise.len();
        let square = |shift: usize| {
            let at = shift * len / SHIFTS;
            let sum =
                dot(&pattern[..len - at], &noise[at..]) + dot(&pattern[len - at..], &noise[..at]);
            sum * sum
        };
        let variance = (0..SHIFTS).map(square).sum::<f64>() / SHIFTS as f64;
        let even = dot(pattern, pattern) * dot(noise, noise);
        // Sliding hides that the noise may be loudest just where the pattern is.
        let local = pattern
            .iter()
            .zip(noise)
            .map(|(a, b)| a * a * b * b)
            .sum::<f64>()
            * len as f64;
        let count = even / (variance * largest([local / even, 1.0]));
        largest([count]).clamp(self.independent / GAIN.0, self.independent * GAIN.1)
    }

    /// A sum of weighted unit columns from one part of the table.
    fn combine(&self, part: &[Vec<f64>], subset: &[usize], coefficients: &[f64]) -> Vec<f64> {
        let mut sum = vec![0.0; self.weights.len()];
        for (&index, value) in subset.iter().zip(coefficients) {
            add_multiple(
                &mut sum,
                value / self.lengths[index],
                &part[self.columns[index]],
            );
        }
        sum.iter()
            .zip(&self.weights)
            .map(|(sum, weight)| sum * weight)
            .collect()
    }

    /// The right-hand side of `model` less its left, on one part of the table.
    fn misses(&self, part: &[Vec<f64>], model: &Model) -> Vec<f64> {
        let all = [&model.subset[..], &[self.columns.len() - 1]].concat();
        self.combine(part, &all, &[&model.coefficients[..], &[-1.0]].concat())
    }

    /// The same with the windows muted where the grid does not resolve the data, as at a shock, or
    /// where `model` fails far more than elsewhere. `None` if that would change little.
    pub fn muted(&self, model: &Model) -> Option<Self> {
        let (residuals, errors) = (
            self.misses(&self.table.values, model),
            self.misses(&self.table.error, model),
        );
        let faults = (0..residuals.len())
            .map(|row| largest([residuals[row].abs(), errors[row].abs()]) / self.weights[row]);
        // The median is over where things happen, not over the empty space around a pulse.
        let activity = self.table.values[self.columns[self.columns.len() - 1]]
            .iter()
            .map(|value| value.abs());
        let mut sorted: Vec<(f64, f64)> = faults.clone().zip(activity.clone()).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut left = activity.sum::<f64>() / 2.0;
        let (typical, _) = sorted.into_iter().find(|(_, activity)| {
            left -= activity;
            left <= 0.0
        })?;
        let weights: Vec<f64> = faults
            .map(|fault| 1.0 / largest([1.0, fault / (OUTLIER * typical)]))
            .collect();
        let changes = weights
            .iter()
            .zip(&self.weights)
            .any(|(new, old)| 2.0 * new < *old);
        (changes && typical > 0.0).then(|| Self::new(self.table, self.columns.clone(), weights))
    }
}
