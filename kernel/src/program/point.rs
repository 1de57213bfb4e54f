//! A program's value and exact partial derivatives at one point.

use super::{Op, Program, Register};
use crate::{Error, canonical};

impl Program<'_> {
    /// The scratch length that [`Self::gradient`] needs.
    pub const fn gradient_scratch_len(&self) -> usize {
        2 * self.ops.len()
    }

    /// Returns the residual at `point`, and writes its derivative with respect
    /// to each input. Both slices have one entry an input.
    pub fn gradient(
        &self,
        point: &[f64],
        partials: &mut [f64],
        scratch: &mut [f64],
    ) -> Result<f64, Error> {
        if point.len() != self.inputs.len() || partials.len() != point.len() {
            return Err(Error::Length);
        }
        let (values, adjoints) = scratch
            .get_mut(..self.gradient_scratch_len())
            .and_then(|scratch| scratch.split_at_mut_checked(self.ops.len()))
            .ok_or(Error::Scratch)?;

        // -0 is the identity of addition for either zero.
        let mut residual = -0.0;
        for (index, &op) in self.ops.iter().enumerate() {
            let [a, b] = match op {
                Op::Input(input) => [read(point, Some(input)), 0.0],
                _ => op.operands().map(|register| read(values, register)),
            };
            if let Op::Term(_) = op {
                residual += a;
            }
            if let Some(value) = values.get_mut(index) {
                *value = op.apply(a, b);
            }
        }

        adjoints.fill(0.0);
        partials.fill(0.0);
        for (index, (&op, &result)) in self.ops.iter().zip(values.iter()).enumerate().rev() {
            let mut adjoint = adjoints.get(index).copied().unwrap_or(0.0);
            match op {
                Op::Term(_) => adjoint += 1.0,
                Op::Input(input) => accumulate(partials, Some(input), adjoint),
                _ => {}
            }
            let [a, b] = op.operands().map(|register| read(values, register));
            for (register, slope) in op.operands().into_iter().zip(op.slopes(a, b, result)) {
                accumulate(adjoints, register, adjoint * slope);
            }
        }
        partials.iter_mut().for_each(|p| *p = canonical(*p));
        Ok(canonical(residual))
    }
}

fn read(values: &[f64], at: Option<Register>) -> f64 {
    at.and_then(|at| values.get(usize::from(at)).copied())
        .unwrap_or(0.0)
}

fn accumulate(sums: &mut [f64], at: Option<Register>, amount: f64) {
    if let Some(sum) = at.and_then(|at| sums.get_mut(usize::from(at))) {
        *sum += amount;
    }
}
