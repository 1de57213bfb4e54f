//! Norms, the median, and the class of an error curve.

use liegauge_kernel::residual::Balance;
use liegauge_kernel::{Isa, norm, sweep};

use crate::call::Call;
use crate::status::{Status, status};

/// A measure of the size of many samples.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Norm {
    /// The sum of the magnitudes.
    L1 = 0,
    /// The root of the sum of the squares.
    L2 = 1,
    /// The largest magnitude.
    Max = 2,
    /// The root of the mean of the squares.
    Rms = 3,
}

/// The class of an error curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Class {
    /// It starts at 1e-6 or below, does not fall, and never passes 1e-4.
    Exact = 0,
    /// It starts at 1e-2 or below, and never passes 1e-1.
    Approximate = 1,
    /// Any other curve, and one that holds a NaN.
    Failed = 2,
}

/// The norm of values, or NaN if one is missing. kind is a liegauge_norm.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_norm_of(
    kind: u32,
    values: *const f64,
    len: usize,
    result: *mut f64,
) -> Status {
    status(|| unsafe {
        use norm::Norm::*;
        let kinds = [L1, L2, Max, Rms];
        let kind = kinds.get(kind as usize).ok_or(Status::Argument)?;
        let mut call = Call::<2>::new();
        let values = call.input(values, len)?;
        call.set(result, kind.of(Isa::detect(), values))
    })
}

/// |error| / (|reference| + 1e-12) in the L2 norm, or NaN if a sample is missing.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_relative_l2(
    error: *const f64,
    error_len: usize,
    reference: *const f64,
    reference_len: usize,
    result: *mut f64,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<3>::new();
        let error = call.input(error, error_len)?;
        let reference = call.input(reference, reference_len)?;
        call.set(result, norm::relative_l2(Isa::detect(), error, reference))
    })
}

/// The RMS of a residual over the RMS of its magnitude, without the missing points: 0 for a
/// solution, and 1 if nothing cancels. liegauge_residual_evaluate gives both arrays.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_relative_residual(
    residual: *const f64,
    magnitude: *const f64,
    len: usize,
    result: *mut f64,
) -> Status {
    status(|| unsafe {
        let (mut call, mut balance) = (Call::<3>::new(), Balance::new());
        let (residual, magnitude) = (call.input(residual, len)?, call.input(magnitude, len)?);
        balance.add(Isa::detect(), residual, magnitude);
        call.set(result, balance.relative())
    })
}

/// The middle value, or the mean of the middle two. NaN if there is none, or one is missing.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_median(
    values: *const f64,
    len: usize,
    result: *mut f64,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let values = call.input(values, len)?;
        call.set(result, sweep::median(values))
    })
}

/// Classifies the five or more errors of a sweep, given from the smallest step to the largest.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn liegauge_classify(
    errors: *const f64,
    len: usize,
    result: *mut Class,
) -> Status {
    status(|| unsafe {
        let mut call = Call::<2>::new();
        let class = match sweep::classify(call.input(errors, len)?)? {
            sweep::Class::Exact => Class::Exact,
            sweep::Class::Approximate => Class::Approximate,
            sweep::Class::Failed => Class::Failed,
        };
        call.set(result, class)
    })
}
