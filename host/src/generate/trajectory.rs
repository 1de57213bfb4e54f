//! One trajectory of a recipe, from its random start to its samples.

use num_complex::Complex64;

use super::fourier::{Fourier, Series};
use super::solver::Solver;
use super::system::{self, System};
use super::{Draw, Model, Recipe};
use crate::Result;
use crate::equation::Equation;
use crate::progress::Task;
use crate::random::Random;

/// The solver checks its accuracy at least this often in a model's default duration.
const LEGS: f64 = 100.0;

impl Recipe {
    /// Random low modes about a random mean, for each unknown.
    fn start<'a>(&self, equation: &'a Equation, mut random: Random) -> Result<Solver<'a>> {
        let Model {
            rank,
            length,
            modes,
            fields,
            ..
        } = *self.model;
        let series = Series {
            rank,
            modes: modes + 1,
            length,
        };
        let points = (4 * series.modes).next_power_of_two();
        let mut fourier = Fourier::new(points)?;
        let sample = |(field, _): (u8, u8)| {
            let (_, mean, amplitude) = fields[usize::from(field)];
            let coefficient =
                |index| match series.mode(index).map(|mode| mode * mode).sum::<usize>() {
                    0 => Complex64::ZERO,
                    square => {
                        Complex64::new(random.normal(), random.normal()) / (square as f64).sqrt()
                    }
                };
            let coefficients: Vec<_> = (0..series.len()).map(coefficient).collect();
            let wave = fourier.sample(series, &coefficients, &[0; 3], points)?;
            let scale = amplitude / crate::kernel::norm::max(crate::isa(), &wave);
            let mean = mean * random.uniform(0.6, 1.4);
            Ok(wave.iter().map(|wave| mean + scale * wave).collect())
        };
        let samples = system::unknowns(equation)
            .into_iter()
            .map(sample)
            .collect::<Result<_>>()?;
        System::new(equation, length, points, samples).map(Solver::new)
    }

    /// Writes trajectory `index` to `out`, in the contract's layout.
    pub(super) fn solve(
        &self,
        equation: &Equation,
        index: usize,
        out: &mut [f64],
        task: &Task,
    ) -> Result<()> {
        let mut solver = self.start(equation, self.random(Draw::Start, index))?;
        let mut fourier = Fourier::new(self.period())?;
        let legs = (self.time(1) / self.model.duration * LEGS).round() as usize;
        let (legs, fields) = (legs.max(1), self.model.fields.len());
        let span = self.time(1) / legs as f64;
        for (i, frame) in out.chunks_mut(out.len() / self.times).enumerate() {
            if i > 0 {
                (0..legs).try_for_each(|leg| {
                    solver.advance(self.time(i - 1) + leg as f64 * span, span)
                })?;
            }
            for field in 0..fields {
                let place = solver
                    .system
                    .place(field as u8, 0)
                    .expect("every field is an unknown");
                let plane = fourier.sample(
                    solver.system.series,
                    &solver.state[place],
                    &[0; 3],
                    self.points,
                )?;
                frame
                    .chunks_exact_mut(fields)
                    .zip(plane)
                    .for_each(|(point, sample)| point[field] = sample);
            }
            task.advance(1);
        }
        Ok(())
    }
}
