//! Variables centred and scaled to the data, in which nothing depends on units.

use crate::Result;
use crate::algebra::{Frame, Generator};
use crate::linalg::length;
use crate::objects::FieldBatch;

impl Frame {
    /// The frame in which every axis and field of `field` spans [-1, 1]. One that does not vary
    /// is scaled by its magnitude, or not at all if it is zero.
    pub fn of(field: &FieldBatch) -> Result<Self> {
        let grid = field.grid()?;
        let ends = grid
            .axes()
            .iter()
            .map(|axis| [axis.start, axis.coordinate(axis.len - 1)]);
        let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; field.var_names.len()];
        let masked = |index| {
            field
                .mask
                .as_ref()
                .is_some_and(|mask: &Vec<bool>| mask[index])
        };
        let samples = field.values.data().iter().enumerate();
        for ((index, &sample), variable) in samples.zip((0..ranges.len()).cycle()) {
            let [low, high] = &mut ranges[variable];
            if (sample < *low || sample > *high) && sample.is_finite() && !masked(index) {
                *low = if sample < *low { sample } else { *low };
                *high = if sample > *high { sample } else { *high };
            }
        }
        let centred = |[a, b]: [f64; 2]| {
            let centre = if a.is_finite() {
                a / 2.0 + b / 2.0
            } else {
                0.0
            };
            let scales = [(b / 2.0 - a / 2.0).abs(), centre.abs()];
            (
                centre,
                scales
                    .into_iter()
                    .find(|scale| scale.is_normal())
                    .unwrap_or(1.0),
            )
        };
        let (centre, scale) = ends.chain(ranges).map(centred).unzip();
        Ok(Self { centre, scale })
    }
}

impl Generator {
    /// The positive multiple whose coefficients have unit length in `frame`.
    #[must_use]
    pub fn unit_in(&self, frame: &Frame) -> Self {
        self.scaled(1.0 / length(&Vec::from_iter(self.in_frame(frame).coefficients())))
    }
}
