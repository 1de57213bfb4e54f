//! Stencils, spectral derivatives and spectral shifts.

use liegauge_kernel::spectral::{Filter, Spectral};
use liegauge_kernel::stencil::Stencil;
use liegauge_kernel::{Isa, grid};

use crate::call::Call;
use crate::plan::{Planned, plan_words};
use crate::status::{Status, status};

/// The points start + i * step, for i below len.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Axis {
    /// The number of points.
    pub len: usize,
    /// The first coordinate.
    pub start: f64,
    /// Negative on a descending axis.
    pub step: f64,
    /// Whether point len is point 0 again.
    pub periodic: bool,
}

impl From<Axis> for grid::Axis {
    fn from(axis: Axis) -> Self {
        Self {
            periodic: axis.periodic,
            ..Self::bounded(axis.len, axis.start, axis.step)
        }
    }
}

/// The words of a stencil's plan.
pub const LIEGAUGE_STENCIL_WORDS: usize = 128;
const _: () = assert!(plan_words::<Stencil>(&[]) <= LIEGAUGE_STENCIL_WORDS);

impl Planned for Stencil {
    const KIND: u8 = 1;
}

/// Plans the finite difference of order 1 to 6 and accuracy 2, 4, 6 or 8.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_stencil_init(
    plan: *mut u64,
    words: usize,
    axis: *const Axis,
    order: usize,
    accuracy: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let axis = call.value(axis)?.into();
        call.make_plan(plan, words, |_| Ok(Stencil::new(&axis, order, accuracy)?))
    })
}

/// Differentiates input, of shape (outer, axis len, inner), along its middle axis.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_stencil_apply(
    plan: *const u64,
    input: *const f64,
    input_len: usize,
    inner: usize,
    output: *mut f64,
    output_len: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<3>::new();
        let stencil: &Stencil = call.plan(plan)?;
        let input = call.input(input, input_len)?;
        let output = call.output(output, output_len)?;
        Ok(stencil.apply(Isa::detect(), input, inner, output)?)
    })
}

type Table = &'static mut [f64];

struct SpectralPlan {
    transforms: Spectral<Table>,
    filter: Filter<Table>,
    scratch: Table,
}

impl Planned for SpectralPlan {
    const KIND: u8 = 2;
}

/// The words of a spectral plan for an axis of len points.
#[unsafe(no_mangle)]
pub extern "C" fn liegauge_spectral_words(len: usize) -> usize {
    plan_words::<SpectralPlan>(&[
        Spectral::storage_len(len),
        Spectral::filter_len(len),
        Spectral::scratch_len(len),
    ])
}

unsafe fn spectral_init(
    plan: *mut u64,
    words: usize,
    axis: *const Axis,
    design: impl FnOnce(&Spectral<Table>, Table, &mut [f64]) -> liegauge_kernel::Result<Filter<Table>>,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let axis: grid::Axis = call.value(axis)?.into();
        call.make_plan(plan, words, |mut tables| {
            let storage = tables.take(Spectral::storage_len(axis.len), 0.0)?;
            let coefficients = tables.take(Spectral::filter_len(axis.len), 0.0)?;
            let scratch = tables.take(Spectral::scratch_len(axis.len), 0.0)?;
            let transforms = Spectral::new(&axis, storage)?;
            Ok(SpectralPlan {
                filter: design(&transforms, coefficients, scratch)?,
                transforms,
                scratch,
            })
        })
    })
}

/// Plans the spectral derivative of order 1 to 6, along a periodic axis of any length.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_spectral_derivative_init(
    plan: *mut u64,
    words: usize,
    axis: *const Axis,
    order: usize,
) -> Status {
    unsafe {
        spectral_init(plan, words, axis, |transforms, table, scratch| {
            transforms.derivative(order, table, scratch)
        })
    }
}

/// Plans the shift from u(x) to u(x - distance), along a periodic axis of any length.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_spectral_shift_init(
    plan: *mut u64,
    words: usize,
    axis: *const Axis,
    distance: f64,
) -> Status {
    unsafe {
        spectral_init(plan, words, axis, |transforms, table, scratch| {
            transforms.shift(distance, table, scratch)
        })
    }
}

/// Differentiates or shifts input, of shape (outer, axis len, inner), along its middle axis.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_spectral_apply(
    plan: *mut u64,
    input: *const f64,
    input_len: usize,
    inner: usize,
    output: *mut f64,
    output_len: usize,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<3>::new();
        let plan: &mut SpectralPlan = call.plan_mut(plan)?;
        let input = call.input(input, input_len)?;
        let outputs = &mut [plan.filter.to(call.output(output, output_len)?)];
        let transforms = &plan.transforms;
        Ok(transforms.apply(Isa::detect(), input, inner, outputs, plan.scratch)?)
    })
}
