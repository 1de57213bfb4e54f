//! Seeded points of the jet space that satisfy an equation.

use liegauge_kernel::program::Input;
use rayon::prelude::*;

use super::jet::JetSpace;
use crate::algebra::Frame;
use crate::equation::{Compiled, Equation, input_order};
use crate::linalg::{add_multiple, dot, length, scale};
use crate::random::Random;
use crate::{Error, Result};

/// The algebra does not depend on the points, so their seed is not a setting.
const SEED: u64 = 0x11e;
/// Starts for one point. A start fails outside the domain of a function, or far from any solution.
const MAX_STARTS: usize = 600;
/// After each this many failed starts, their sizes spread by another factor of e either way,
/// to reach a domain such as that of `log(u - 1000)`.
const STARTS_A_SPREAD: usize = 50;
const MAX_NEWTON_STEPS: usize = 40;
/// A residual this small, against the size of its terms, is rounding error.
const SOLVED: f64 = 8.0 * f64::EPSILON;
/// How readily a field's value moves, against a derivative. It must move where an equation has no derivative.
const FIELD_MOBILITY: f64 = 1e-3;

/// A source of points on one equation.
pub(super) struct Sampler<'a> {
    equation: &'a Equation,
    space: &'a JetSpace,
    constraints: Vec<Compiled>,
}

impl<'a> Sampler<'a> {
    pub fn new(equation: &'a Equation, space: &'a JetSpace) -> Result<Self> {
        let constraints = equation.consequences().ok_or_else(|| {
            Error::scope("the derivatives of this system's lower-order equations are too large")
                .at("equation")
        })?;
        Ok(Self {
            equation,
            space,
            constraints,
        })
    }

    /// Draws `count` points whose coordinates have about these `sizes`. With a `frame`,
    /// the axes and fields lie within it.
    pub fn draw(
        &self,
        count: usize,
        sizes: &[f64],
        frame: Option<&Frame>,
    ) -> Result<Vec<Vec<f64>>> {
        let start = |random: &mut Random, spread: f64| {
            let value = |size: &f64| {
                let near = size * random.uniform(0.2, 1.8).copysign(random.uniform(-1.0, 1.0));
                if spread == 0.0 {
                    return near;
                }
                near * libm::exp(random.uniform(-spread, spread))
            };
            let mut point: Vec<f64> = sizes.iter().map(value).collect();
            for (variable, (centre, scale)) in frame
                .iter()
                .flat_map(|f| f.centre.iter().zip(&f.scale))
                .enumerate()
            {
                let index = self.space.index(self.equation.variables().input(variable));
                point[index] = centre + scale * random.uniform(-1.0, 1.0);
            }
            point
        };
        let point = |index: usize| {
            let mut random = Random::stream(SEED, index as u64);
            (0..MAX_STARTS).find_map(|failed| {
                self.solve(start(&mut random, (failed / STARTS_A_SPREAD) as f64), sizes)
            })
        };
        (0..count).into_par_iter().map(point).collect::<Option<_>>().ok_or_else(|| {
            Error::scope(
                "equation: found no regular real point that satisfies it; check that the equations \
                 agree with each other, and write each as a derivative = the rest",
            )
        })
    }

    /// Newton's method with the shortest step, measured in `sizes`.
    fn solve(&self, mut point: Vec<f64>, sizes: &[f64]) -> Option<Vec<f64>> {
        let mobility = |(&coordinate, &size): (&Input, &f64)| match coordinate {
            Input::Axis(_) => 0.0,
            _ if input_order(coordinate) == 0 => FIELD_MOBILITY * size,
            _ => size,
        };
        let mobility: Vec<f64> = self
            .space
            .coordinates
            .iter()
            .zip(sizes)
            .map(mobility)
            .collect();
        for _ in 0..MAX_NEWTON_STEPS {
            let mut solved = true;
            let mut step = ShortestStep {
                directions: Vec::new(),
                step: vec![0.0; point.len()],
            };
            for constraint in &self.constraints {
                let (value, partials) = self.space.gradient(constraint.program(), &point);
                let terms: f64 = partials
                    .iter()
                    .map(|&(index, slope)| (slope * point[index]).abs())
                    .sum();
                if !(value + terms).is_finite() || partials.iter().all(|&(_, slope)| slope == 0.0) {
                    return None;
                }
                solved &= value.abs() <= SOLVED * terms;
                let mut normal = vec![0.0; point.len()];
                partials
                    .into_iter()
                    .for_each(|(index, slope)| normal[index] = slope * mobility[index]);
                step.require(normal, -value);
            }
            if solved {
                return Some(point);
            }
            for ((value, step), mobility) in point.iter_mut().zip(step.step).zip(&mobility) {
                let moved = *value + step * mobility;
                // An equation such as u_xt = 0 is solved by an exact zero only.
                *value = if moved.abs() <= SOLVED * value.abs() {
                    0.0
                } else {
                    moved
                };
            }
        }
        None
    }
}

/// The shortest vector that meets linear conditions, which may repeat each other.
struct ShortestStep {
    /// An orthonormal basis of the conditions so far.
    directions: Vec<Vec<f64>>,
    step: Vec<f64>,
}

impl ShortestStep {
    /// Also makes `normal · step` equal to `target`.
    fn require(&mut self, normal: Vec<f64>, target: f64) {
        let mut direction =
            crate::linalg::remainder(self.directions.iter().map(Vec::as_slice), &normal);
        let size = length(&direction);
        if size > 1e-12 * length(&normal) {
            scale(&mut direction, 1.0 / size);
            let distance = (target - dot(&normal, &self.step)) / size;
            add_multiple(&mut self.step, distance, &direction);
            self.directions.push(direction);
        }
    }
}
