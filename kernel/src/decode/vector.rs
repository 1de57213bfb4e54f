//! Decoding one vector of tuples that have a core.
//!
//! Each function starts at `tuple`, and returns the lanes that the scalar code
//! must redo, or `None` if too few tuples are left. Adding `zero` to a quotient
//! turns −0 into +0.

use super::{Decoder, Outcome, Outputs};
use crate::gauge::vector::{Gauges, Room};
use crate::gauge::{Batch, pair_score};
use crate::lanes::{Lanes, MAX_WIDTH, Mask};

/// The lanes whose outcomes one look-up gives.
const GROUP: usize = if MAX_WIDTH < 4 { MAX_WIDTH } else { 4 };

/// The outcomes of a group, by the lanes below `tau_gap` (low bits) and those
/// below `tau` (high bits).
static OUTCOMES: [[Outcome; GROUP]; 1 << (2 * GROUP)] = {
    let mut table = [[Outcome::Accepted; _]; _];
    let mut entry = 0;
    while entry < GROUP << (2 * GROUP) {
        #[allow(clippy::modulo_one, reason = "targets without vectors")]
        let (bits, lane) = (entry / GROUP, entry % GROUP);
        if bits >> (GROUP + lane) & 1 == 1 {
            table[bits][lane] = Outcome::BelowThreshold;
        } else if bits >> lane & 1 == 1 {
            table[bits][lane] = Outcome::AcceptedInGap;
        }
        entry += 1;
    }
    table
};

#[inline(always)]
fn store_outcomes<L: Lanes>(
    below_gap: L::Mask,
    below_tau: L::Mask,
    tuple: usize,
    out: &mut Outputs<'_>,
) -> Option<()> {
    let outcomes = out.outcomes.get_mut(tuple..)?.get_mut(..L::WIDTH)?;
    for (index, group) in outcomes.chunks_mut(GROUP).enumerate() {
        let lanes = |mask: L::Mask| (mask.bits() as usize >> (index * GROUP)) % (1 << GROUP);
        let row = OUTCOMES.get(lanes(below_gap) | lanes(below_tau) << GROUP)?;
        group.copy_from_slice(row.get(..group.len())?);
    }
    Some(())
}

impl Decoder {
    /// Pairs without scores: [`decide`](Self::decide) on every lane.
    #[inline(always)]
    pub(super) fn decide_pairs<L: Lanes>(
        &self,
        zero: L,
        batch: &Batch<'_>,
        tuple: usize,
        out: &mut Outputs<'_>,
    ) -> Option<u32> {
        let q = zero.load_at(batch.q, tuple)?;
        let core = zero.load_at(batch.p, tuple)? / q + zero;
        core.store_at(out.cores, tuple)?;
        let size = core.abs();
        // The usual case. Only a finite P and Q give a quotient that is finite and not zero.
        if (zero.less(size) & size.less(zero.splat(self.tau_gap.passes_below))).all() {
            out.outcomes
                .get_mut(tuple..)?
                .get_mut(..L::WIDTH)?
                .fill(Outcome::Accepted);
            return Some(0);
        }
        let below_gap = zero.splat(self.tau_gap.fails_above).less(size);
        let below_tau = zero.splat(self.tau.fails_above).less(size);
        store_outcomes::<L>(below_gap, below_tau, tuple, out)?;
        let clear_of_gap = below_gap | size.less(zero.splat(self.tau_gap.passes_below));
        let clear_of_tau = below_tau | size.less(zero.splat(self.tau.passes_below));
        // A sum that merely overflows costs a second look, and nothing else.
        Some((!(clear_of_gap & clear_of_tau & (size + q).finite_mask())).bits())
    }

    /// Pairs with scores.
    #[inline(always)]
    pub(super) fn decode_pairs<L: Lanes>(
        &self,
        zero: L,
        batch: &Batch<'_>,
        tuple: usize,
        out: &mut Outputs<'_>,
    ) -> Option<u32> {
        let (p, q) = (zero.load_at(batch.p, tuple)?, zero.load_at(batch.q, tuple)?);
        let core = p / q + zero;
        core.store_at(out.cores, tuple)?;
        self.store_scores(pair_score(p, q), tuple, out)?;
        Some((!(core.finite_mask() & q.finite_mask())).bits())
    }

    /// Tuples of any width.
    #[inline(always)]
    pub(super) fn decode_tuples<L: Lanes>(
        &self,
        zero: L,
        batch: &Batch<'_>,
        tuple: usize,
        out: &mut Outputs<'_>,
    ) -> Option<u32> {
        let room = &mut Room::new(zero);
        let gauges = Gauges::at(zero, batch, tuple, room)?;
        let mut ordinary = gauges.ordinary;
        for i in 0..batch.layout.width {
            let core = gauges.numerators.get(i)? / gauges.q + zero;
            gauges.numerators.places.store(core, out.cores, i)?;
            ordinary = ordinary & core.finite_mask();
        }
        self.store_scores(gauges.score, tuple, out)?;
        Some((!ordinary).bits())
    }

    #[inline(always)]
    fn store_scores<L: Lanes>(&self, score: L, tuple: usize, out: &mut Outputs<'_>) -> Option<()> {
        if let Some(scores) = &mut out.scores {
            score.store_at(scores, tuple)?;
        }
        let below_gap = score.less(score.splat(self.tau_gap.score));
        store_outcomes::<L>(
            below_gap,
            score.less(score.splat(self.tau.score)),
            tuple,
            out,
        )
    }
}
