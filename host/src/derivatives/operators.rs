//! The stencils and FFT plans of a [`Sampler`](super::Sampler).

use super::pieces::aligned;
use super::sampler::Settings;
use crate::error::{At, ensure};
use crate::kernel::grid::Axis;
use crate::kernel::residual::Step;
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
            .unwrap_or(2);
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

#[derive(Debug)]
pub(super) struct Operators {
    /// `None` for an axis that is not differentiated.
    methods: Vec<Option<Method>>,
    /// With their axis and order.
    stencils: Vec<((usize, usize), Stencil)>,
    /*SPECTRAL*/
}

impl Operators {
    pub fn new(settings: &Settings) -> Result<Self> {
        let mut operators = Self {
            methods: Vec::new(),
            stencils: Vec::new(),
        };
        for (index, (name, axis)) in settings.axes.iter().zip(settings.grid.axes()).enumerate() {
            let orders = settings
                .inputs
                .iter()
                .map(|input| usize::from(input.orders()[index]));
            let orders: std::collections::BTreeSet<usize> =
                orders.filter(|&order| order > 0).collect();
            let place = format_args!("axis {name}");
            let method = orders
                .last()
                .map(|&top| Method::choose(settings, name, axis, top));
            let method = method.transpose().at(place)?;
            match method {
                Some(Method::Stencils { accuracy }) => {
                    for order in orders {
                        let stencil = Stencil::new(axis, order, accuracy).at(place)?;
                        operators.stencils.push(((index, order), stencil));
                    }
                }
                Some(Method::Fft) => {
                    return Err(crate::Error::scope(
                        "the FFT is not built in yet; use --backend finite",
                    ));
                }
                None => {}
            }
            operators.methods.push(method);
        }
        Ok(operators)
    }

    pub fn methods(&self) -> &[Option<Method>] {
        &self.methods
    }

    /// How far the central stencils read along each axis.
    pub fn reaches(&self) -> [usize; MAX_AXES] {
        let mut reaches = [0; MAX_AXES];
        for &((axis, _), ref stencil) in &self.stencils {
            reaches[axis] = reaches[axis].max(stencil.reach());
        }
        reaches
    }

    pub fn needs_whole_first_axis(&self) -> bool {
        self.methods[0] == Some(Method::Fft)
    }

    pub fn apply(
        &self,
        step: &Step,
        input: &[f64],
        out: &mut [f64],
        scratch: &mut Vec<f64>,
    ) -> kernel::Result<()> {
        let key = (step.axis, step.order);
        let _ = aligned(scratch, 0);
        let (_, stencil) = self
            .stencils
            .iter()
            .find(|kept| kept.0 == key)
            .ok_or(kernel::Error::NoSuchAxis)?;
        step.apply(isa(), stencil, input, out)
    }
}
