//! How quickly data change along an axis.

use crate::kernel::grid::Grid;
use crate::linalg::mean;
use crate::objects::FieldBatch;

/// About this many samples of each field are looked at.
const PROBES: usize = 4096;

/// The first lag below `limit`, in samples along `axis`, at which some field has lost half of its
/// correlation at lag 1. Against that lag, and not 0, noise in the samples does not count.
pub(super) fn halving_lag(
    field: &FieldBatch,
    grid: &Grid,
    axis: usize,
    limit: usize,
) -> Option<usize> {
    let (lines, fields) = (grid.lines(axis).ok()?, field.var_names.len());
    let points = field.values.data().len() / fields;
    // Multiples of the golden ratio cover the points evenly, whatever the grid's shape.
    let place = |k: usize| ((k as f64 * 0.618_033_988_749_895).fract() * points as f64) as usize;
    let lag_of = |variable: usize| {
        let at = |point: usize| {
            let index = point * fields + variable;
            let is_masked = field.mask.as_ref().is_some_and(|mask| mask[index]);
            Some(field.values.data()[index]).filter(|value| value.is_finite() && !is_masked)
        };
        let probes = || {
            (0..PROBES.min(points))
                .map(place)
                .filter_map(|point| Some((point, at(point)?)))
        };
        let centre = mean(probes().map(|(_, value)| value));
        let variance = mean(probes().map(|(_, value)| (value - centre) * (value - centre)));
        let covariance = |lag: usize| {
            let has_partner = |&(point, _): &(usize, f64)| {
                point / lines.inner % lines.axis.len + lag < lines.axis.len
            };
            let changes = probes()
                .filter(has_partner)
                .filter_map(|(point, value)| Some(at(point + lag * lines.inner)? - value));
            variance - mean(changes.map(|change| change * change)) / 2.0
        };
        let threshold = covariance(1) / 2.0;
        let lags = std::iter::successors(Some(2), |lag| Some(lag + 1 + lag / 4));
        lags.take_while(|&lag| lag < limit)
            .find(|&lag| covariance(lag) < threshold)
    };
    (0..fields).filter(|_| limit > 2).filter_map(lag_of).min()
}
