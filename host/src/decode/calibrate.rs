//! Choosing `tau` from sample tuples.

use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::{Policy, TupleFile, Tuples, decode};
use crate::Result;
use crate::error::{At, ensure};
use crate::json::{self, ToJson};
use crate::kernel::decode::State;
use crate::kernel::policy::StrictDecodePolicy;

/// What `tau` should achieve on the sample.
#[derive(Debug, Clone, PartialEq)]
pub enum Goal {
    /// Reject as near this share of the tuples with a core as can be, and no more.
    Rate(f64),
    /// Disagree least with this column or array, where true means "reject".
    Labels(String),
    /// Disagree least with `canonical_denominator_v0.6`, which rejects a raw `|Q|` below this.
    LegacyThreshold(f64),
}

/// A policy, and what it does to the sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Calibration {
    /// The policy found.
    pub policy: StrictDecodePolicy,
    /// The tuples in the sample.
    pub tuples: usize,
    /// Those with no core, which every `tau` rejects.
    pub without_core: usize,
    /// Those that `tau` rejects.
    pub below_threshold: usize,
    /// The differences from the labels or the legacy threshold.
    pub changes: Option<Changes>,
}

/// The decisions that differ from those wanted, or those made before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Changes {
    /// Accepted by the policy alone.
    pub newly_accepted: usize,
    /// Rejected by the policy alone.
    pub newly_rejected: usize,
}

/// A tuple with a core.
struct Point {
    score: f64,
    /// Whether the labels or the legacy threshold reject it.
    unwanted: bool,
}

#[derive(Default)]
struct Sample {
    points: Vec<Point>,
    /// The lengths of those tuples, for a legacy threshold.
    lengths: Vec<f64>,
    without_core: usize,
    wanted_without_core: usize,
}

/// Finds `tau` for the tuples in a file. The other fields of the policy are given.
pub fn calibrate(
    path: impl AsRef<Path>,
    goal: &Goal,
    tau_gap: Option<f64>,
    coordinate_axis: Option<i8>,
) -> Result<Calibration> {
    let mut labels = None;
    match *goal {
        Goal::Rate(rate) => {
            ensure!(
                (0.0..1.0).contains(&rate),
                validation,
                "the rejection rate is a share from 0 to below 1, such as 0.01 for 1%; found {rate}"
            );
        }
        Goal::LegacyThreshold(raw) => {
            ensure!(
                raw > 0.0 && raw.is_finite(),
                validation,
                "the legacy threshold must be positive and finite, found {raw}"
            );
        }
        Goal::Labels(ref name) => labels = Some(&**name),
    }
    let base = Policy::Thresholds(StrictDecodePolicy::DEFAULT);
    let file = TupleFile::open_labelled(path.as_ref(), base, coordinate_axis, labels)?;
    let (base, mut sample) = (file.policy(), Sample::default());
    file.for_each(|tuples, labels| sample.add(tuples, labels, goal, &base))?;

    let tau = sample.choose(goal).at(path.as_ref().display())?;
    let policy = StrictDecodePolicy::new(tau, tau_gap, base.coordinate_axis())
        .at(format_args!("tau came to {tau:e}"))?;
    let (rejected, accepted) = sample.points.split_at(sample.below(tau));
    let changes = Changes {
        newly_accepted: accepted.iter().filter(|point| point.unwanted).count(),
        newly_rejected: rejected.iter().filter(|point| !point.unwanted).count()
            + sample.wanted_without_core,
    };
    Ok(Calibration {
        policy,
        tuples: sample.points.len() + sample.without_core,
        without_core: sample.without_core,
        below_threshold: rejected.len(),
        changes: (!matches!(goal, Goal::Rate(_))).then_some(changes),
    })
}

impl Sample {
    fn add(
        &mut self,
        tuples: &Tuples<'_>,
        labels: &[bool],
        goal: &Goal,
        policy: &StrictDecodePolicy,
    ) -> Result<()> {
        let results = decode(tuples, policy)?;
        for (tuple, (outcome, &score)) in results
            .outcomes()
            .iter()
            .zip(results.scores().data())
            .enumerate()
        {
            let (size, has_core) = (
                tuples.denominator(tuple).abs(),
                outcome.state() == State::Finite,
            );
            let unwanted = match *goal {
                Goal::Rate(_) => false,
                Goal::Labels(_) => labels[tuple],
                Goal::LegacyThreshold(raw) => {
                    self.lengths.extend(has_core.then_some(size / score));
                    size < raw || outcome.state() == State::ExactBottom || score.is_nan()
                }
            };
            if has_core {
                self.points.push(Point { score, unwanted });
            } else {
                self.without_core += 1;
                self.wanted_without_core += usize::from(!unwanted);
            }
        }
        Ok(())
    }

    /// How many of the sorted points `tau` rejects.
    fn below(&self, tau: f64) -> usize {
        self.points.partition_point(|point| point.score < tau)
    }

    fn choose(&mut self, goal: &Goal) -> Result<f64> {
        let count = self.points.len();
        ensure!(
            count > 0,
            validation,
            "no tuple has a core, so none says anything of tau"
        );
        self.points
            .par_sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
        match *goal {
            Goal::Rate(rate) => {
                // The nudge makes 0.29 of 100 come to 29.
                let most = (rate * count as f64 * (1.0 + 1e-14)) as usize;
                Ok(self.tau_at(self.below(self.points[most.min(count - 1)].score)))
            }
            Goal::Labels(ref name) => {
                let unwanted = self.points.iter().filter(|point| point.unwanted).count();
                ensure!(
                    0 < unwanted && unwanted < count,
                    validation,
                    "{name:?} marks {unwanted} of the {count} tuples with a core for rejection; calibration needs both kinds"
                );
                Ok(self.tau_at(self.best_cut()))
            }
            Goal::LegacyThreshold(raw) => {
                // A sample may leave a wide choice, as when it has no small Q at
                // all. The old threshold on a tuple of median length settles it.
                let median = *self
                    .lengths
                    .select_nth_unstable_by(count / 2, f64::total_cmp)
                    .1;
                let (natural, cut) = (rounded(raw / median, 3), self.best_cut());
                let serves = natural > 0.0 && natural <= 1.0 && self.below(natural) == cut;
                Ok(if serves { natural } else { self.tau_at(cut) })
            }
        }
    }

    /// The lowest score that is accepted when `cut` points are rejected, or 1.
    fn score_at(&self, cut: usize) -> f64 {
        self.points.get(cut).map_or(1.0, |point| point.score)
    }

    /// The number of points to reject for the fewest disagreements. Of equally
    /// good ones it is the largest, since rejecting is the safe mistake.
    fn best_cut(&self) -> usize {
        let (mut gain, mut best) = (0i64, (0, 0));
        for (cut, point) in (1..).zip(&self.points) {
            gain += if point.unwanted { 1 } else { -1 };
            if point.score < self.score_at(cut) {
                best = best.max((gain, cut));
            }
        }
        best.1
    }

    /// A short decimal that rejects `cut` points, midway between the scores on
    /// either side.
    fn tau_at(&self, cut: usize) -> f64 {
        let high = self.score_at(cut);
        let low = cut
            .checked_sub(1)
            .map_or(high / 2.0, |last| self.score_at(last));
        let mut decimals = (1..=17).map(|digits| rounded(low.sqrt() * high.sqrt(), digits));
        decimals
            .find(|&tau| low < tau && tau < high)
            .unwrap_or(high)
    }
}

/// `x` to this many significant digits.
fn rounded(x: f64, digits: usize) -> f64 {
    format!("{x:.*e}", digits - 1).parse().unwrap_or(x)
}

impl ToJson for Calibration {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let changes = self.changes.map(|Changes { newly_accepted, newly_rejected }| {
            json::object! {"total": newly_accepted + newly_rejected, "newly_accepted": newly_accepted, "newly_rejected": newly_rejected}
        });
        let report = json::object! {
            "policy": self.policy,
            "policy_hash": self.policy.hash().to_string(),
            "tuples": self.tuples,
            "without_core": self.without_core,
            "below_threshold": self.below_threshold,
            "changes": changes,
        };
        report.write_json(out)
    }
}
