//! Products of a sampler's inputs.

use super::Sampler;
use crate::kernel::program::{Input, MAX_OPS, Op, Program, Register, Sum};
use crate::{Result, Trajectory};

impl Sampler {
    /// One plane for each product, given as a list of indices of inputs. An empty list is 1.
    pub fn products(&self, trajectory: &Trajectory, products: &[Vec<usize>]) -> Result<Vec<f64>> {
        let compile = |factors: &Vec<usize>| -> (Vec<Input>, _) {
            let inputs = factors.iter().map(|&factor| self.settings.inputs[factor]);
            (inputs.collect(), product(factors.len()))
        };
        let compiled = Vec::from_iter(products.iter().map(compile));
        let programs = (compiled.iter())
            .map(|(inputs, ops)| Program::new(inputs, ops))
            .collect::<Result<Vec<_>, _>>()?;
        let mut out = Vec::new();
        self.sample(trajectory, products.len(), &mut out, |index, piece, out| {
            piece.evaluate(&programs[index], &products[index], Sum::Residual, out)
        })?;
        Ok(out)
    }
}

/// The instructions that multiply `count` inputs, from left to right.
fn product(count: usize) -> Vec<Op> {
    let mut ops = vec![if count == 0 {
        Op::Const(1.0)
    } else {
        Op::Input(0)
    }];
    // `Program::new` refuses a product that reaches this bound.
    for input in 1..count.min(MAX_OPS) as Register {
        ops.extend([Op::Input(input), Op::Mul(2 * input - 2, 2 * input - 1)]);
    }
    ops.push(Op::Term(ops.len() as Register - 1));
    ops
}
