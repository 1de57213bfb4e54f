//! The stencils and FFT plans of a [`Sampler`](super::Sampler).

use std::collections::{BTreeMap, BTreeSet};

use super::pieces::aligned;
use super::sampler::Settings;
use crate::error::{At, ensure};
use crate::kernel::grid::Axis;
use crate::kernel::program::Input;
use crate::kernel::residual::{Slices, Step};
use crate::kernel::spectral::{Filter, Spectral};
use crate::kernel::stencil::{self, Stencil};
use crate::kernel::{self, grid::MAX_AXES};
use crate::objects::Backend;
use crate::{Result, isa};

/// How one axis is differentiated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Fft,
    Stencils { accuracy: usize },
}

impl Method {
    pub fn accuracy(&self) -> Option<usize> {
        match *self {
            Self::Fft => None,
            Self::Stencils { accuracy } => Some(accuracy),
        }
    }

    /// The method for derivatives up to `order` along the axis called `name`.
    fn choose(settings: &Settings, name: &str, axis: &Axis, order: usize) -> Result<Self> {
        let most = stencil::MAX_ORDER;
        ensure!(
            order <= most,
            scope,
            "a derivative of order {order} is wanted; the highest on one axis is {most}"
        );
        let wants_fft = match settings.backend {
            Backend::Spectral => true,
            Backend::SpectralFd => name != "t",
            Backend::Finite | Backend::Weak => false,
        };
        if wants_fft && axis.periodic {
            ensure!(
                axis.len > 1,
                shape,
                "has one point; a derivative along it needs more"
            );
            return Ok(Self::Fft);
        }
        // A third of a bounded axis is to have central stencils.
        let room = if axis.periodic {
            (axis.len - 1) / 2
        } else {
            axis.len / 3
        };
        let has_room = |&accuracy: &usize| stencil::reach(order, accuracy) <= room;
        let wants_best = wants_fft || settings.backend == Backend::Weak;
        let best = (4..=settings.best_accuracy)
            .filter(|n| n % 2 == 0)
            .rfind(has_room);
        let accuracy = settings
            .accuracy
            .or(best.filter(|_| wants_best))
            .map_or(2, |accuracy| accuracy - 2 * usize::from(settings.lowered));
        let (len, needed) = (
            axis.len,
            stencil::min_points(order, accuracy, axis.periodic),
        );
        ensure!(
            len >= needed,
            shape,
            "has {len} points, and a derivative of order {order} at accuracy {accuracy} needs {needed}; {}",
            if accuracy > 2 {
                "lower --accuracy"
            } else {
                "give more points"
            }
        );
        Ok(Self::Stencils { accuracy })
    }
}

/// Whether every backend can take a derivative of this order along `axis`.
pub(super) fn fits(axis: &Axis, order: usize) -> bool {
    axis.len >= stencil::min_points(order, 2, axis.periodic)
}

/// Operators by axis and order.
type ByStep<T> = BTreeMap<(usize, usize), T>;

#[derive(Debug, Default)]
pub(super) struct Operators {
    /// `None` for an axis that is not differentiated.
    methods: Vec<Option<Method>>,
    stencils: ByStep<Stencil>,
    plans: BTreeMap<usize, Spectral<Vec<f64>>>,
    filters: ByStep<Filter<Vec<f64>>>,
    scratch_len: usize,
}

impl Operators {
    pub fn new(settings: &Settings) -> Result<Self> {
        let mut operators = Self::default();
        for (index, name) in settings.axes.iter().enumerate() {
            let method = operators
                .add_axis(settings, index)
                .at(format_args!("axis {name}"))?;
            operators.methods.push(method);
        }
        Ok(operators)
    }

    fn add_axis(&mut self, settings: &Settings, index: usize) -> Result<Option<Method>> {
        let axis = settings.grid.lines(index)?.axis;
        let orders = settings
            .inputs
            .iter()
            .map(|input| input.orders()[index].into());
        let orders: BTreeSet<usize> = orders.filter(|&order| order > 0).collect();
        let Some(&highest) = orders.last() else {
            return Ok(None);
        };
        let method = Method::choose(settings, settings.axes[index], &axis, highest)?;
        if let Method::Stencils { accuracy } = method {
            for order in orders {
                self.stencils
                    .insert((index, order), Stencil::new(&axis, order, accuracy)?);
            }
        } else {
            let plan = Spectral::new(&axis, vec![0.0; Spectral::storage_len(axis.len)])?;
            let mut scratch = vec![0.0; Spectral::scratch_len(axis.len)];
            for order in orders {
                let storage = vec![0.0; Spectral::filter_len(axis.len)];
                self.filters.insert(
                    (index, order),
                    plan.derivative(order, storage, &mut scratch)?,
                );
            }
            self.plans.insert(index, plan);
            self.scratch_len = self.scratch_len.max(scratch.len());
        }
        Ok(Some(method))
    }

    pub fn methods(&self) -> &[Option<Method>] {
        &self.methods
    }

    pub fn uses_fft(&self, axis: usize) -> bool {
        self.plans.contains_key(&axis)
    }

    /// How far the central stencils read along each axis.
    pub fn reaches(&self) -> [usize; MAX_AXES] {
        let mut reaches = [0; MAX_AXES];
        for (&(axis, _), stencil) in &self.stencils {
            reaches[axis] = reaches[axis].max(stencil.reach());
        }
        reaches
    }

    /// The values of `inputs` on `slices`: each in its column, or in place among the `planes`.
    pub fn inputs<'a>(
        &self,
        inputs: &[Input],
        slices: &Slices,
        planes: &[&'a [f64]],
        mut columns: Vec<&'a mut [f64]>,
        spare: &mut [f64],
        scratch: &mut Vec<f64>,
    ) -> kernel::Result<Vec<&'a [f64]>> {
        let scratch = aligned(scratch, self.scratch_len);
        // Derivatives of one field along one axis share the forward transform.
        for (&axis, plan) in &self.plans {
            for (field, plane) in planes.iter().enumerate() {
                let mut outputs: Vec<_> = (inputs.iter().zip(&mut columns))
                    .filter(|(input, _)| {
                        input.field() == Some(field) && sole_axis(input) == Some(axis)
                    })
                    .map(|(input, column)| {
                        self.filters[&(axis, input.orders()[axis].into())].to(column)
                    })
                    .collect();
                let inner = slices.grid().lines(axis)?.inner;
                plan.apply(isa(), slices.of(plane)?, inner, &mut outputs, scratch)?;
            }
        }
        let mut differentiate = |step: &Step, input: &[f64], out: &mut [f64]| {
            let key = (step.axis, step.order);
            match self.plans.get(&step.axis) {
                Some(plan) => plan.apply(
                    isa(),
                    input,
                    step.inner,
                    &mut [self.filters[&key].to(out)],
                    scratch,
                ),
                None => step.apply(isa(), &self.stencils[&key], input, out),
            }
        };
        let values = |(input, column): (&Input, &'a mut [f64])| {
            let field = planes
                .get(input.field().unwrap_or(0))
                .copied()
                .unwrap_or_default();
            if input.is_field() {
                return slices.of(field);
            }
            if !sole_axis(input).is_some_and(|axis| self.uses_fft(axis)) {
                slices.compute(*input, field, &mut differentiate, column, spare)?;
            }
            Ok(&*column)
        };
        inputs.iter().zip(columns).map(values).collect()
    }
}

/// The axis of a derivative that is not mixed.
fn sole_axis(input: &Input) -> Option<usize> {
    let mut axes = (0..MAX_AXES).filter(|&axis| input.orders()[axis] > 0);
    axes.next().filter(|_| axes.next().is_none())
}
