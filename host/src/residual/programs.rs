//! An equation's programs, joined to the sampler that feeds them.

use super::tally::Tally;
use crate::derivatives::Sampler;
use crate::kernel::program::{Program, Sum};
use crate::{Result, Trajectory};

/// Bounds the memory that an equation of very many terms takes.
const TERMS_AT_ONCE: usize = 8;

pub(super) struct Programs<'a> {
    pub sampler: Sampler,
    /// Each program, and where its inputs stand among the sampler's.
    pub members: Vec<(Program<'a>, Vec<usize>)>,
}

impl Programs<'_> {
    pub fn with(&self, sampler: Sampler) -> Self {
        Self {
            sampler,
            members: self.members.clone(),
        }
    }

    pub fn tally(&self) -> Tally {
        Tally::new(self.members.len())
    }

    pub fn residuals(&self, trajectory: &Trajectory, out: &mut Vec<f64>) -> Result<()> {
        self.sample(trajectory, self.members.len(), out, |member| {
            (member, Sum::Residual)
        })
    }

    pub fn term_sizes(&self, trajectory: &Trajectory) -> Result<Vec<f64>> {
        let (mut out, count) = (Vec::new(), self.members.len());
        if self.sampler.layout().is_none() {
            self.sample(trajectory, count, &mut out, |member| {
                (member, Sum::Magnitude)
            })?;
            return Ok(out);
        }
        // Noise would not cancel in an average of absolute values, so each term is averaged first.
        let len = self.sampler.plane_len();
        out.resize(count * len, 0.0);
        self.each_term(trajectory, |member, plane| {
            let sizes = out[member * len..].iter_mut().zip(plane);
            sizes.for_each(|(size, term)| *size += term.abs());
        })?;
        Ok(out)
    }

    /// Gives each term's plane to `take`, in order, with the index of its equation.
    pub fn each_term(
        &self,
        trajectory: &Trajectory,
        mut take: impl FnMut(usize, &[f64]),
    ) -> Result<()> {
        let terms: Vec<(usize, Sum)> = (self.members.iter().enumerate())
            .flat_map(|(member, (program, _))| {
                (0..program.term_count()).map(move |term| (member, Sum::Term(term)))
            })
            .collect();
        let (len, mut planes) = (self.sampler.plane_len(), Vec::new());
        for terms in terms.chunks(TERMS_AT_ONCE) {
            self.sample(trajectory, terms.len(), &mut planes, |index| terms[index])?;
            for (&(member, _), plane) in terms.iter().zip(planes.chunks(len)) {
                take(member, plane);
            }
        }
        Ok(())
    }

    fn sample(
        &self,
        trajectory: &Trajectory,
        outputs: usize,
        out: &mut Vec<f64>,
        choose: impl Fn(usize) -> (usize, Sum) + Sync,
    ) -> Result<()> {
        self.sampler
            .sample(trajectory, outputs, out, |index, piece, out| {
                let (member, sum) = choose(index);
                let (program, positions) = &self.members[member];
                piece.evaluate(program, positions, sum, out)
            })
    }
}
