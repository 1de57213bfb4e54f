//! Where the rows of a long table lie along one axis.

use std::collections::{BTreeMap, HashMap};

use super::Log;
use crate::Result;
use crate::files::parse_number;
use crate::json::json;
use crate::objects::Dim;

/// Coordinates closer than this share of their axis's extent differ only by rounding.
const SAME_POINT: f64 = 1e-9;

/// One coordinate column, as its distinct values and each row's index among them.
#[derive(Clone, Default)]
pub(super) struct Positions {
    values: Vec<f64>,
    index: HashMap<u64, u32>,
    pub rows: Vec<u32>,
}

impl Positions {
    pub fn push(&mut self, value: f64) -> Result<()> {
        // Adding zero makes -0 the same point as 0.
        let value = value + 0.0;
        // Rows in order repeat the last value or take the next, which spares the lookup.
        let last = self.rows.last().copied().unwrap_or(0);
        let near = [last, last + 1]
            .into_iter()
            .find(|&i| self.values.get(i as usize) == Some(&value));
        let index = match near.or_else(|| self.index.get(&value.to_bits()).copied()) {
            Some(index) => index,
            None => {
                self.index.try_reserve(1).map_err(std::io::Error::from)?;
                self.index.insert(value.to_bits(), self.values.len() as u32);
                super::push(&mut self.values, value)?;
                self.values.len() as u32 - 1
            }
        };
        super::push(&mut self.rows, index)
    }

    /// The points in ascending order, and the place among them of each distinct value.
    pub fn sort(&self, dim: Dim, log: &mut Log) -> (Vec<f64>, Vec<usize>) {
        let mut order: Vec<_> = (0..self.values.len()).collect();
        order.sort_by(|&a, &b| self.values[a].total_cmp(&self.values[b]));
        let extent = self.values[order[order.len() - 1]] - self.values[order[0]];
        let (mut points, mut rank) = (Vec::<f64>::new(), vec![0; order.len()]);
        for index in order {
            let value = self.values[index];
            if points
                .last()
                .is_none_or(|last| value - last > SAME_POINT * extent)
            {
                points.push(value);
            }
            rank[index] = points.len() - 1;
        }
        if points.len() < rank.len() {
            log.add(
                "merge_rounded_coordinates",
                json!({"axis": dim, "count": rank.len() - points.len()}),
            );
        }
        (points, rank)
    }
}

/// The place of each trajectory, by its order of appearance: numbers by value, then text.
pub(super) fn rank_labels(labels: &BTreeMap<String, f64>) -> Vec<usize> {
    let mut order: Vec<_> = labels
        .iter()
        .map(|(label, &seen)| (parse_number(label).unwrap_or(f64::INFINITY), seen))
        .collect();
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rank = vec![0; order.len()];
    order
        .iter()
        .enumerate()
        .for_each(|(place, &(_, seen))| rank[seen as usize] = place);
    rank
}
