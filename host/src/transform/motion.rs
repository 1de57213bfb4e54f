//! A generator, prepared to move the trajectories of one grid.

use std::cell::OnceCell;
use std::sync::OnceLock;

use crate::algebra::{Frame, Generator};
use crate::error::ensure;
use crate::kernel::flow::{self, Flow, Term};
use crate::kernel::grid::{Axis, Grid};
use crate::kernel::spectral::{Filter, Spectral};
use crate::kernel::{self, norm, resample};
use crate::objects::FieldBatch;
use crate::{Result, Trajectory, isa};

/// The one-parameter group of a generator, on one grid.
pub(crate) struct Motion {
    terms: Vec<Term>,
    fields: usize,
    /// The grid, with a distant origin moved to the data as it is in `terms`.
    grid: Grid,
    image: Grid,
    /// Empty unless the generator is a translation along periodic axes.
    shifts: Vec<Shift>,
}

struct Shift {
    speed: f64,
    stride: usize,
    len: usize,
    plan: Spectral<Vec<f64>>,
}

/// One element of the group, for any number of trajectories.
pub(crate) struct Element<'a> {
    pub motion: &'a Motion,
    pub epsilon: f64,
    /// One for each of the motion's shifts, made when a trajectory first needs them.
    filters: OnceLock<kernel::Result<Vec<Filter<Vec<f64>>>>>,
}

/// A trajectory to be moved, any number of times.
pub(crate) struct Source<'a> {
    pub trajectory: Trajectory<'a>,
    is_finite: OnceCell<bool>,
}

impl<'a> From<Trajectory<'a>> for Source<'a> {
    fn from(trajectory: Trajectory<'a>) -> Self {
        Self {
            trajectory,
            is_finite: OnceCell::new(),
        }
    }
}

impl Source<'_> {
    fn is_finite(&self) -> bool {
        let mut planes = self.trajectory.planes.iter();
        *(self.is_finite).get_or_init(|| planes.all(|plane| norm::max(isa(), plane).is_finite()))
    }
}

/// Memory that one thread reuses from one trajectory to the next.
#[derive(Default)]
pub(crate) struct Buffers {
    planes: Vec<f64>,
    scratch: Vec<f64>,
}

impl Motion {
    pub fn new(generator: &Generator, field: &FieldBatch) -> Result<Self> {
        let variables = field.variables()?;
        // Far from the origin, a polynomial's terms cancel and leave rounding noise in the flow.
        let mut frame = Frame::identity(&variables);
        for (axis, centre) in field.grid()?.axes().iter().zip(&mut frame.centre) {
            if axis.start.abs() > 2.0 * axis.period().abs() {
                *centre = axis.start;
            }
        }
        Self::centred(
            &generator.over(&variables)?.in_frame(&frame),
            field,
            &frame.centre,
        )
    }

    /// For a generator over the field's variables, with each axis measured from its `centres` entry.
    pub fn centred(generator: &Generator, field: &FieldBatch, centres: &[f64]) -> Result<Self> {
        ensure!(
            generator.degree() <= flow::MAX_DEGREE,
            scope,
            "generator: its degree is {}, and a flow takes at most {}",
            generator.degree(),
            flow::MAX_DEGREE
        );
        let original = field.grid()?;
        let mut axes: Vec<Axis> = original.axes().to_vec();
        axes.iter_mut()
            .zip(centres)
            .for_each(|(axis, centre)| axis.start -= centre);
        let mut centred: Vec<_> = generator.terms().collect();
        centred.sort_by_key(|&(component, monomial, _)| (monomial, component));
        let terms = (centred.iter())
            .map(|(component, monomial, c)| Term::new(*component, *c, &monomial.powers))
            .collect::<Result<Vec<_>, _>>()?;

        let fields = field.var_names.len();
        let image = resample::image_grid(&Flow::new(axes.len(), fields, &terms)?, &original);
        let is_periodic = |component: usize| axes.get(component).is_some_and(|axis| axis.periodic);
        let mut shifts = Vec::new();
        if generator.degree() == 0 && centred.iter().all(|term| is_periodic(term.0)) {
            for &(component, _, speed) in &centred {
                let lines = original.lines(component)?;
                let storage = vec![0.0; Spectral::storage_len(lines.axis.len)];
                shifts.push(Shift {
                    speed,
                    stride: lines.inner,
                    len: lines.axis.len,
                    plan: Spectral::new(&lines.axis, storage)?,
                });
            }
        }
        Ok(Self {
            terms,
            fields,
            grid: Grid::new(&axes)?,
            image,
            shifts,
        })
    }

    /// The grid of the results: periodic only where the flow respects the period.
    pub fn image_grid(&self) -> &Grid {
        &self.image
    }

    /// Whether this is a translation along periodic axes, which loses nothing.
    pub fn is_uniform_translation(&self) -> bool {
        !self.shifts.is_empty()
    }

    /// The flow over `epsilon`.
    pub fn element(&self, epsilon: f64) -> Element<'_> {
        Element {
            motion: self,
            epsilon,
            filters: OnceLock::new(),
        }
    }

    /// The most values that one of its elements comes to hold.
    pub fn element_len(&self) -> usize {
        let lens = self.shifts.iter().map(|shift| shift.len);
        lens.map(Spectral::filter_len).sum()
    }
}

impl Element<'_> {
    /// The image of `source`.
    pub fn apply<'a>(
        &self,
        source: &'a Source,
        buffers: &'a mut Buffers,
    ) -> Result<Trajectory<'a>> {
        let (Buffers { planes, scratch }, trajectory) = (buffers, &source.trajectory);
        let Motion {
            terms,
            fields,
            grid,
            image,
            ..
        } = self.motion;
        planes.resize(grid.points() * fields, 0.0);
        let inputs: Vec<&[f64]> = trajectory.planes.iter().map(AsRef::as_ref).collect();
        // One missing sample would take its whole line out of an FFT.
        if self.motion.is_uniform_translation() && source.is_finite() {
            for (input, out) in inputs.iter().zip(planes.chunks_mut(grid.points())) {
                self.shift(input, out, scratch)?;
            }
        } else {
            let flow = Flow::new(grid.axes().len(), *fields, terms)?;
            grow(scratch, resample::scratch_len(&flow, grid));
            resample::transform(isa(), &flow, self.epsilon, grid, &inputs, planes, scratch)?;
        }
        Ok(Trajectory {
            grid: *image,
            axes: trajectory.axes.clone(),
            fields: trajectory.fields,
            planes: planes.chunks(grid.points()).map(Into::into).collect(),
        })
    }

    fn shift(&self, input: &[f64], out: &mut [f64], scratch: &mut Vec<f64>) -> Result<()> {
        let shifts = &self.motion.shifts;
        let longest = shifts.iter().map(|shift| Spectral::scratch_len(shift.len));
        grow(scratch, longest.max().unwrap_or(0));
        let design = |shift: &Shift| {
            let storage = vec![0.0; Spectral::filter_len(shift.len)];
            (shift.plan).shift(shift.speed * self.epsilon, storage, scratch)
        };
        let filters = self
            .filters
            .get_or_init(|| shifts.iter().map(design).collect());
        let filters = filters.as_ref().map_err(|&error| error)?;
        for (index, (shift, filter)) in shifts.iter().zip(filters).enumerate() {
            let shifted = (index > 0).then(|| out.to_vec());
            let input = shifted.as_deref().unwrap_or(input);
            (shift.plan).apply(isa(), input, shift.stride, &mut [filter.to(out)], scratch)?;
        }
        Ok(())
    }
}

fn grow(buffer: &mut Vec<f64>, len: usize) {
    if buffer.len() < len {
        buffer.resize(len, 0.0);
    }
}
