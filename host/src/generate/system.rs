//! An equation as ordinary differential equations for Fourier coefficients.

use num_complex::Complex64;

use super::fourier::{Fourier, Series};
use crate::Result;
use crate::equation::Equation;
use crate::kernel::program::{Input, Sum};

/// `state' = linear * state + rest(state, t)`, on a grid of `points` an axis.
///
/// The state is one series for each [unknown](unknowns), one after another.
pub struct System<'a> {
    pub series: Series,
    pub points: usize,
    /// The diagonal of the equation, linearised about the mean of each field.
    pub linear: Vec<Complex64>,
    equation: &'a Equation,
    unknowns: Vec<(u8, u8)>,
    fourier: Fourier,
    scratch: Vec<f64>,
}

/// Each field with each order of time derivative below its highest.
pub fn unknowns(equation: &Equation) -> Vec<(u8, u8)> {
    let highest = |input| match input {
        Input::Jet { field, orders } => (0..orders[0]).map(|order| (field, order)).collect(),
        Input::Axis(_) => Vec::new(),
    };
    equation.inputs().into_iter().flat_map(highest).collect()
}

impl<'a> System<'a> {
    /// The system and its state, from the samples of each unknown.
    pub fn new(
        equation: &'a Equation,
        length: f64,
        points: usize,
        samples: Vec<Vec<f64>>,
    ) -> Result<(Self, Vec<Complex64>)> {
        // Keeping a third of the modes leaves quadratic terms free of aliasing.
        let rank = equation.variables().axes().len() - 1;
        let series = Series {
            rank,
            modes: points.div_ceil(3),
            length,
        };
        let mut fourier = Fourier::new(points)?;
        let mut state = Vec::new();
        for samples in samples {
            state.extend(fourier.expand(series, samples)?);
        }
        let scratch = equation
            .programs()
            .map(|program| program.size().block_scratch_len(usize::MAX))
            .max();
        let mut system = Self {
            series,
            points,
            linear: vec![Complex64::ZERO; state.len()],
            equation,
            unknowns: unknowns(equation),
            fourier,
            scratch: vec![0.0; scratch.unwrap_or(0)],
        };
        system.linearise(&state)?;
        Ok((system, state))
    }

    /// The same on a grid twice as fine.
    pub fn refined(&self, state: &[Complex64]) -> Result<(Self, Vec<Complex64>)> {
        let points = 2 * self.points;
        let mut fourier = Fourier::new(points)?;
        let sample = |series| fourier.sample(self.series, series, &[0; 3], points);
        let samples = state
            .chunks(self.series.len())
            .map(sample)
            .collect::<Result<_>>()?;
        Self::new(self.equation, self.series.length, points, samples)
    }

    /// Where the series of a field's time derivative lies in the state.
    pub fn place(&self, field: u8, order: u8) -> Option<std::ops::Range<usize>> {
        let unknown = self
            .unknowns
            .iter()
            .position(|&unknown| unknown == (field, order))?;
        Some(unknown * self.series.len()..(unknown + 1) * self.series.len())
    }

    fn linearise(&mut self, state: &[Complex64]) -> Result<()> {
        for (own, program) in (0..).zip(self.equation.programs()) {
            let mean = |&input| match input {
                Input::Jet {
                    field,
                    orders: [0, 0, 0, 0],
                } => self
                    .place(field, 0)
                    .map_or(0.0, |place| state[place.start].re),
                _ => 0.0,
            };
            let point: Vec<f64> = program.inputs().iter().map(mean).collect();
            let mut slopes = point.clone();
            program.gradient(
                &point,
                &mut slopes,
                &mut vec![0.0; program.gradient_scratch_len()],
            )?;
            for (&input, slope) in program.inputs().iter().zip(slopes) {
                let Input::Jet {
                    field,
                    orders: [time, ref space @ ..],
                } = input
                else {
                    continue;
                };
                let multiplies = space[..self.series.rank - 1]
                    .iter()
                    .all(|order| order % 2 == 0);
                let diagonal = field == own && multiplies && self.place(field, time + 1).is_none();
                let Some(place) = self.place(field, time).filter(|_| diagonal) else {
                    continue;
                };
                for (index, linear) in self.linear[place].iter_mut().enumerate() {
                    let symbols = self
                        .series
                        .mode(index)
                        .zip(space)
                        .map(|(mode, &order)| self.series.symbol(mode, order));
                    *linear -= symbols.product::<Complex64>() * slope;
                }
            }
        }
        Ok(())
    }

    /// The rate of change of `state`, less its linear part.
    pub fn rest(&mut self, state: &[Complex64], time: f64) -> Result<Vec<Complex64>> {
        let mut rates = Vec::with_capacity(state.len());
        for unknown in 0..self.unknowns.len() {
            let (field, order) = self.unknowns[unknown];
            match self.place(field, order + 1) {
                Some(next) => rates.extend(&state[next]),
                None => rates.extend(self.residual(field, state, time)?.iter().map(|c| -c)),
            }
        }
        for ((rate, linear), c) in rates.iter_mut().zip(&self.linear).zip(state) {
            *rate -= linear * c;
        }
        Ok(rates)
    }

    /// The residual of a field's equation, with 0 for the derivative that it is solved for.
    fn residual(&mut self, field: u8, state: &[Complex64], time: f64) -> Result<Vec<Complex64>> {
        let program = self
            .equation
            .programs()
            .nth(field.into())
            .expect("one equation a field");
        let (series, points) = (self.series, self.points);
        let mut residual = vec![0.0; points.pow(series.rank as u32)];
        let sample = |&input| match input {
            Input::Axis(0) => Ok(vec![time; residual.len()]),
            Input::Axis(axis) => {
                let stride = points.pow(series.rank as u32 - u32::from(axis));
                let coordinate = |i| (i / stride % points) as f64 * series.length / points as f64;
                Ok((0..residual.len()).map(coordinate).collect())
            }
            Input::Jet { field, orders } => match self.place(field, orders[0]) {
                Some(place) => self
                    .fourier
                    .sample(series, &state[place], &orders[1..], points),
                None => Ok(residual.clone()),
            },
        };
        let inputs = program
            .inputs()
            .iter()
            .map(sample)
            .collect::<Result<Vec<_>>>()?;
        program.evaluate(
            crate::isa(),
            Sum::Residual,
            &|i| &inputs[i],
            &mut residual,
            &mut self.scratch,
        )?;
        self.fourier.expand(series, residual)
    }
}
