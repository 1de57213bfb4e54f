//! Seeded solutions of well-known equations.
//!
//! ```
//! let mut recipe = liegauge::generate::Recipe::new("heat")?;
//! (recipe.batch, recipe.points) = (3, 64);
//! recipe.parameters.insert("nu".into(), 0.05);
//! assert_eq!(recipe.generate()?.values.shape(), [3, 101, 64, 1]);
//! # Ok::<(), liegauge::Error>(())
//! ```

mod degrade;
mod fourier;
mod models;
mod solver;
mod system;
mod trajectory;

use rayon::prelude::*;

pub use models::{MODELS, Model};

use crate::equation::{AXIS_NAMES, Equation, Parameters, Variables};
use crate::error::{At, ensure};
use crate::json::json;
use crate::objects::{Dim, FieldBatch, FieldParts};
use crate::progress::Task;
use crate::random::Random;
use crate::{Array, Error, Result};

/// The longest duration, in units of the model's default.
const MAX_DURATIONS: f64 = 1000.0;

/// What to generate. The same recipe gives the same bits on every machine.
#[derive(Debug, Clone)]
pub struct Recipe {
    model: &'static Model,
    /// The number of trajectories. A larger batch begins with the smaller one.
    pub batch: usize,
    /// The number of times, from 0 to `duration`.
    pub times: usize,
    /// The number of points on each space axis.
    pub points: usize,
    /// The last time.
    pub duration: f64,
    /// Chooses the initial data, the noise and the gaps.
    pub seed: u64,
    /// Values for the equation's parameters, where not the defaults.
    pub parameters: Parameters,
    /// The standard deviation of added Gaussian noise, relative to each field's.
    pub noise: f64,
    /// Whether to show only half of each period, as a domain that is not periodic.
    pub bounded: bool,
    /// The share of each trajectory to mask, as one box in space and time.
    pub missing: f64,
}

/// The independent uses of one seed.
enum Draw {
    Start,
    Noise,
    Gap,
}

impl Recipe {
    /// Enough to fit on two trajectories and hold three out.
    pub const DEFAULT_BATCH: usize = 5;

    /// The defaults for one of the [`MODELS`].
    pub fn new(name: &str) -> Result<Self> {
        let model = MODELS
            .iter()
            .find(|model| model.name == name)
            .ok_or_else(|| {
                let names: Vec<&str> = MODELS.iter().map(|model| model.name).collect();
                Error::schema(format_args!(
                    "no equation is called {name:?}; give one of {}",
                    names.join(", ")
                ))
            })?;
        Ok(Self {
            model,
            batch: Self::DEFAULT_BATCH,
            times: model.times,
            points: model.points,
            duration: model.duration,
            seed: 0,
            parameters: Parameters::new(),
            noise: 0.0,
            bounded: false,
            missing: 0.0,
        })
    }

    /// The equation that the data solve.
    pub fn equation(&self) -> Result<Equation> {
        let Model {
            name: model,
            equation,
            parameters,
            ..
        } = *self.model;
        let mut values: Parameters = parameters
            .iter()
            .map(|&(name, value, _)| (name.into(), value))
            .collect();
        for (name, &value) in &self.parameters {
            let unknown = || {
                Error::schema(format_args!(
                    "{model} has no parameter {name:?}; give one from {equation}"
                ))
            };
            let least = parameters
                .iter()
                .find(|known| known.0 == name)
                .ok_or_else(unknown)?
                .2;
            ensure!(
                value.is_finite(),
                validation,
                "{name}: found {value}; give a finite number"
            );
            ensure!(
                value >= least,
                scope,
                "{name}: {model} is ill-posed at {value}; give {least} or more"
            );
            values.insert(name.clone(), value);
        }
        let fields: Vec<&str> = self.model.fields.iter().map(|field| field.0).collect();
        Equation::parse_over(
            equation,
            &Variables::new(&AXIS_NAMES[..=self.model.rank], &fields)?,
            &values,
        )
    }

    /// Solves the equation. `metadata.equation` of the result holds it as text.
    pub fn generate(&self) -> Result<FieldBatch> {
        self.check()?;
        let (model, equation) = (self.model, self.equation()?);
        let space = &[Dim::X, Dim::Y, Dim::Z][..model.rank];
        let dims = [&[Dim::Batch, Dim::Time], space, &[Dim::Var]].concat();
        let shape = [
            vec![self.batch, self.times],
            vec![self.points; model.rank],
            vec![model.fields.len()],
        ];
        let mut values = Array::zeros(shape.concat())?;

        let task = Task::new("solving", self.batch * self.times);
        let len = values.data().len() / self.batch;
        let solve = |(index, out)| self.solve(&equation, index, out, &task).err();
        if let Some(error) = values
            .data_mut()
            .par_chunks_mut(len)
            .enumerate()
            .find_map_first(solve)
        {
            return Err(error).at(model.name);
        }

        let x: Vec<f64> = (0..self.points)
            .map(|i| i as f64 * model.length / self.period() as f64)
            .collect();
        let time = (Dim::Time, (0..self.times).map(|i| self.time(i)).collect());
        let coords = space
            .iter()
            .map(|&dim| (dim, x.clone()))
            .chain([time])
            .collect();
        let mut parts =
            FieldParts::new(values, dims, coords, equation.variables().fields().to_vec());
        for &dim in space {
            parts.set_boundary(
                dim,
                if self.bounded {
                    "open_unknown"
                } else {
                    "periodic"
                },
            );
        }
        parts.metadata.extend([
            ("parameter_tags".into(), json!(equation.parameters())),
            ("equation".into(), equation.to_string().into()),
            (
                "source".into(),
                json!({"model": model.name, "seed": self.seed, "random": Random::NAME}),
            ),
        ]);
        self.add_noise(&mut parts);
        self.add_gaps(&mut parts);
        FieldBatch::new(parts)
    }

    fn check(&self) -> Result<()> {
        let Self {
            batch,
            times,
            points,
            duration,
            noise,
            missing,
            ..
        } = *self;
        for (name, count, least) in [
            ("batch", batch, 1),
            ("times", times, 2),
            ("points", points, 2),
        ] {
            ensure!(
                count >= least,
                shape,
                "{name}: found {count}; give at least {least}"
            );
        }
        let longest = MAX_DURATIONS * self.model.duration;
        ensure!(
            duration > 0.0 && duration <= longest,
            scope,
            "duration: found {duration}; give more than 0, up to {longest}"
        );
        ensure!(
            (0.0..=1e6).contains(&noise),
            validation,
            "noise: found {noise}; give a share such as 0.01 for 1%"
        );
        ensure!(
            (0.0..1.0).contains(&missing),
            validation,
            "missing: found {missing}; give a share from 0 to under 1"
        );
        Ok(())
    }

    fn random(&self, draw: Draw, trajectory: usize) -> Random {
        Random::stream(self.seed, 3 * trajectory as u64 + draw as u64)
    }

    fn time(&self, index: usize) -> f64 {
        self.duration * index as f64 / (self.times - 1) as f64
    }

    /// The number of output steps in a period.
    fn period(&self) -> usize {
        if self.bounded {
            2 * self.points
        } else {
            self.points
        }
    }
}
