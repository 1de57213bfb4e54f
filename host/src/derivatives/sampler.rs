//! A plan for the derivatives on one grid.

use std::sync::{Arc, Mutex};

use super::Scheme;
use super::operators::{Method, Operators};
use super::pieces::Buffers;
use super::windows::{self, Spacing};
use crate::error::ensure;
use crate::json::{Map, Value, object};
use crate::kernel::grid::{Axis, Grid};
use crate::kernel::program::Input;
use crate::kernel::stencil::{self, Stencil};
use crate::kernel::weak::{Layout, Windows};
use crate::linalg::dot;
use crate::objects::{Backend, FieldBatch};
use crate::{Result, Trajectory, isa};

/// Windows shrink until they keep this share of what a mask leaves.
const ENOUGH_WINDOWS: f64 = 0.1;

/// Evaluates formulas of coordinates, fields and derivatives, at each point of a grid or, with
/// the weak backend, averaged under each window.
///
/// It works on a few time rows at once, so no derivative is ever stored whole. Stencils, FFT
/// plans, windows and buffers are made once, and threads can share it.
#[derive(Debug)]
pub struct Sampler {
    pub(super) settings: Settings,
    pub(super) operators: Arc<Operators>,
    pub(super) layout: Option<Layout>,
    pub(super) buffers: Mutex<Vec<Buffers>>,
}

/// Everything that a [`Sampler`] is made from.
#[derive(Debug, Clone)]
pub(super) struct Settings {
    pub grid: Grid,
    pub axes: Vec<&'static str>,
    pub inputs: Vec<Input>,
    pub backend: Backend,
    pub accuracy: Option<usize>,
    /// The most accuracy to choose where none is asked for.
    pub best_accuracy: usize,
    /// What the windows start from; empty unless the backend is weak.
    pub half_widths: Vec<usize>,
    /// Whether every stencil is two orders less accurate than it could be.
    pub lowered: bool,
    pub halvings: u32,
    pub spacing: Spacing,
}

impl Sampler {
    /// Plans `inputs` on `field`'s grid. Windows start as large as its missing samples allow.
    pub fn new(field: &FieldBatch, inputs: &[Input], scheme: Scheme) -> Result<Self> {
        let grid = field.grid()?;
        let missing = field.missing_count();
        let axes = field.axis_names();
        let backend = scheme.backend_for(&grid, &axes, inputs, missing > 0)?;
        let half_widths = (backend == Backend::Weak).then(|| windows::half_widths(field, &grid));
        let mut sampler = Self::build(Settings {
            backend,
            grid,
            axes,
            inputs: inputs.to_vec(),
            accuracy: scheme.accuracy,
            best_accuracy: 8,
            half_widths: half_widths.unwrap_or_default(),
            lowered: false,
            halvings: 0,
            spacing: Spacing::Strided(1),
        })?;
        let present = 1.0 - missing as f64 / field.values.data().len() as f64;
        while missing > 0
            && let Some(smaller) = sampler.shrunk()
            && sampler.valid_share(field)? < ENOUGH_WINDOWS * present
        {
            sampler = smaller;
        }
        Ok(sampler)
    }

    /// A weak plan on `trajectory`'s grid with windows of these half-widths, as far as they fit.
    pub(crate) fn weak(
        trajectory: &Trajectory,
        inputs: &[Input],
        half_widths: &[usize],
    ) -> Result<Self> {
        Self::build(Settings {
            grid: trajectory.grid,
            axes: trajectory.axes.clone(),
            inputs: inputs.to_vec(),
            backend: Backend::Weak,
            accuracy: None,
            best_accuracy: 8,
            half_widths: half_widths.to_vec(),
            lowered: false,
            halvings: 0,
            spacing: Spacing::Strided(1),
        })
    }

    fn build(settings: Settings) -> Result<Self> {
        let operators = Arc::new(Operators::new(&settings)?);

        let layout = (settings.backend == Backend::Weak)
            .then(|| windows::layout(&settings, &operators.reaches()))
            .transpose()?;
        Ok(Self {
            settings,
            operators,
            layout,
            buffers: Mutex::default(),
        })
    }

    fn with(&self, change: impl FnOnce(&mut Settings)) -> Result<Self> {
        let mut settings = self.settings.clone();
        change(&mut settings);
        Self::build(settings)
    }

    /// The same plan for another grid, such as this one with an axis no longer periodic.
    pub fn on_grid(&self, grid: &Grid) -> Result<Self> {
        let rank = self.settings.axes.len();
        ensure!(
            grid.axes().len() == rank,
            shape,
            "the plan is for {rank} axes; give a grid with as many"
        );
        self.with(|settings| settings.grid = *grid)
    }

    /// A weak plan that a missing sample spoils less of: its windows are half as wide or, once
    /// they are single samples, its stencils are shorter. `None` if there is no such plan.
    pub fn shrunk(&self) -> Option<Self> {
        if self
            .layout?
            .axes()
            .iter()
            .any(|windows| windows.width() > 1)
        {
            return self.with(|settings| settings.halvings += 1).ok();
        }
        let accuracy = self
            .operators
            .methods()
            .iter()
            .flatten()
            .filter_map(Method::accuracy)
            .max()?;
        let can_shorten = accuracy > 2 && self.settings.accuracy.is_none();
        can_shorten.then(|| {
            self.with(|settings| settings.best_accuracy = accuracy - 2)
                .ok()
        })?
    }

    /// The same windows, far enough apart that there are at most `limit` of them.
    pub fn thinned(self, limit: usize) -> Result<Self> {
        let (mut sampler, mut factor) = (self, 1);
        while sampler.layout.is_some() && sampler.plane_len() > limit.max(1) {
            factor += 1 + factor / 4;
            sampler = sampler.with(|settings| settings.spacing = Spacing::Strided(factor))?;
        }
        Ok(sampler)
    }

    /// The same windows with less accurate stencils. The change bounds this plan's own error.
    pub(crate) fn coarser(&self) -> Result<Self> {
        let layout = self.layout;
        Ok(Self {
            layout,
            ..self.with(|settings| settings.lowered = true)?
        })
    }

    /// The covariance at one point of two derivatives, by stencils, of unit white noise.
    pub(crate) fn covariance(&self, a: Input, b: Input) -> Result<f64> {
        const LEN: usize = 2 * stencil::reach(stencil::MAX_ORDER, 8) + 1;
        let impulse: [f64; LEN] = std::array::from_fn(|index| f64::from(index == 0));
        let mut product = 1.0;
        for (index, (axis, method)) in self
            .grid()
            .axes()
            .iter()
            .zip(self.operators.methods())
            .enumerate()
        {
            let accuracy = method.as_ref().and_then(Method::accuracy).unwrap_or(2);
            let ring = Axis {
                len: LEN,
                periodic: true,
                ..*axis
            };
            let mut weights = [impulse; 2];
            for (input, weights) in [a, b].into_iter().zip(&mut weights) {
                if let order @ 1.. = input.orders()[index].into() {
                    Stencil::new(&ring, order, accuracy)?.apply(isa(), &impulse, 1, weights)?;
                }
            }
            product *= dot(&weights[0], &weights[1]);
        }
        Ok(product)
    }

    /// The same windows, with one on every sample that has room.
    pub(super) fn dense(&self) -> Result<Self> {
        self.with(|settings| settings.spacing = Spacing::Dense)
    }

    /// The stencils and windows of this plan, for one of its inputs alone.
    pub(super) fn only(&self, input: Input) -> Self {
        Self {
            settings: Settings {
                inputs: vec![input],
                ..self.settings.clone()
            },
            operators: Arc::clone(&self.operators),
            layout: self.layout,
            buffers: Mutex::default(),
        }
    }

    /// The grid that it was planned for.
    pub fn grid(&self) -> &Grid {
        &self.settings.grid
    }

    /// The backend, as given or as chosen.
    pub fn backend(&self) -> Backend {
        self.settings.backend
    }

    /// The windows of a weak plan.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// The number of points or windows along each axis.
    pub fn shape(&self) -> Vec<usize> {
        match &self.layout {
            Some(layout) => layout
                .axes()
                .iter()
                .map(|windows| windows.count())
                .collect(),
            None => self.grid().axes().iter().map(|axis| axis.len).collect(),
        }
    }

    /// The number of points or windows.
    pub fn plane_len(&self) -> usize {
        self.layout
            .as_ref()
            .map_or(self.grid().points(), Layout::count)
    }

    /// The share of windows that touch no missing sample.
    fn valid_share(&self, field: &FieldBatch) -> Result<f64> {
        let mut valid = 0;
        for index in 0..field.batch_len() {
            valid += self.whole_windows(&field.trajectory(index)?)?;
        }
        Ok(valid as f64 / (field.batch_len() * self.plane_len()) as f64)
    }

    /// The number of windows that touch no missing sample of `trajectory`.
    pub(crate) fn whole_windows(&self, trajectory: &Trajectory) -> Result<usize> {
        let mut out = Vec::new();
        self.sample(trajectory, 1, &mut out, |_, piece, out| {
            out.fill(0.0);
            for input in 0..self.settings.inputs.len() {
                out.iter_mut()
                    .zip(piece.input(input))
                    .for_each(|(out, value)| *out += value);
            }
            Ok(())
        })?;
        Ok(out.iter().filter(|value| !value.is_nan()).count())
    }

    /// The size of the windows along each axis, in samples; `None` unless the plan is weak.
    pub(crate) fn describe_windows(&self) -> Option<Map> {
        let describe = |(windows, name): (&Windows, &&str)| {
            let sizes = object! {
                "half_width": windows.half_width(),
                "stride": windows.stride(),
                "first_centre": windows.start(0) + windows.half_width() - 1,
                "count": windows.count(),
            };
            (name.to_string(), Value::Object(sizes))
        };
        Some(
            self.layout?
                .axes()
                .iter()
                .zip(&self.settings.axes)
                .map(describe)
                .collect(),
        )
    }
}
