//! A generator of random requests for each operation of the kernel. Sizes are drawn before
//! samples, so that a shrunk request gets smaller first.

pub(crate) mod grids;
pub(crate) mod lines;
pub(crate) mod tuples;

use crate::draw::Draw;
use crate::operations::{
    decode, flows, fourier, gauge, lines as along, norms, objects, programs, weak,
};
use crate::{Fields, Operation};

pub(crate) struct Generator {
    pub op: &'static Operation,
    /// Its share of the requests, which is lower for costly operations.
    pub weight: usize,
    pub input: fn(&mut Draw) -> Fields,
}

const fn of(op: &'static Operation, weight: usize, input: fn(&mut Draw) -> Fields) -> Generator {
    Generator { op, weight, input }
}

pub(crate) static GENERATORS: [Generator; 22] = [
    of(&norms::NORM, 40, lines::norm),
    of(&norms::RELATIVE_L2, 15, lines::relative_l2),
    of(&norms::MEDIAN, 15, lines::median),
    of(&norms::CLASSIFY, 15, lines::classify),
    of(&along::STENCIL, 20, lines::stencil),
    of(&along::SPECTRAL_DERIVATIVE, 5, lines::spectral_derivative),
    of(&along::SPECTRAL_SHIFT, 5, lines::spectral_shift),
    of(&fourier::FFT, 6, lines::fft),
    of(&fourier::RFFT, 6, lines::rfft),
    of(&fourier::IRFFT, 6, lines::irfft),
    of(&gauge::GAUGE, 25, tuples::tuples),
    of(&gauge::GAUGE_BACKWARD, 10, tuples::backward),
    of(&decode::DECODE, 40, tuples::decode),
    of(&decode::EVIDENCE, 15, tuples::evidence),
    of(&decode::HEAD, 10, tuples::head),
    of(&objects::POLICY, 10, tuples::policy),
    of(&programs::PROGRAM, 15, grids::program),
    of(&programs::RESIDUAL, 2, grids::residual),
    of(&programs::MONITOR, 2, grids::monitor),
    of(&weak::WEAK, 5, grids::weak),
    of(&flows::FLOW, 4, grids::flow),
    of(&flows::RESAMPLE, 1, grids::resample),
];
