//! One function a row of the table: it prepares, then hands one call to the meter.
//!
//! Each has a section of its own, `.text.cost_NAME`. Its flash is what the linker keeps of the
//! program when it is told to keep only that section.

use core::hint::black_box;
use core::mem::MaybeUninit;

use liegauge_kernel::decode::{Decoder, Evidence};
use liegauge_kernel::fft::RealFft;
use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::monitor::{Monitor, memory_len};
use liegauge_kernel::policy::StrictDecodePolicy;
use liegauge_kernel::program::{Function, Loaded, Size};
use liegauge_kernel::spectral::Spectral;
use liegauge_kernel::stencil::Stencil;
use liegauge_kernel::{Isa, Result, norm};
use micromath::F32;

use crate::{Input, LEN, Meter};

include!("../../../../../kernel/examples/firmware/src/heat.rs");
const POLICY: &[u8] = include_bytes!("../../../../../kernel/examples/firmware/policy.json");
const AXIS: Axis = Axis::periodic(LEN, 0.0, 0.1);

macro_rules! rows {
    ($($name:ident { $($prepare:tt)* } |$input:pat_param| $call:expr;)*) => {
        pub const ALL: &[(&str, fn(Meter) -> Result<()>)] = &[$((stringify!($name), $name)),*];
        $(
            #[unsafe(export_name = concat!("cost_", stringify!($name)))]
            #[inline(never)]
            fn $name(meter: Meter) -> Result<()> {
                $($prepare)*
                let mut result = MaybeUninit::uninit();
                let result = black_box(&mut result);
                meter(&mut |$input: &Input| {
                    result.write($call);
                });
                Ok(())
            }
        )*
    };
}

fn decoder() -> Decoder {
    let policy = StrictDecodePolicy::new(black_box(1e-6), black_box(None), black_box(None));
    Decoder::new(policy.as_ref().unwrap_or(&StrictDecodePolicy::DEFAULT))
}

pub fn rough_score(input: &Input) -> f32 {
    let [p, q, ..] = input.narrow;
    q.abs() / F32(p * p + q * q).sqrt().0
}

pub fn rough_l2(input: &Input) -> f32 {
    F32(input.narrow.iter().map(|value| value * value).sum())
        .sqrt()
        .0
}

pub fn exact_sine(input: &Input) -> f64 {
    Function::Sin.apply(input.row[0])
}

rows! {
    division {} |input| input.row[0] / input.row[1];
    decide {
        let (decoder, evidence) = (decoder(), black_box(Evidence::Unproven));
    } |input| decoder.decide(input.row[0], input.row[1], evidence);
    decode {
        let (decoder, evidence) = (decoder(), black_box(Evidence::Unproven));
    } |input| decoder.decode(input.row[0], input.row[1], evidence);
    tuple {
        let (decoder, evidence) = (decoder(), black_box(Evidence::Unproven));
        let mut p = [1.0; 3];
        let p: &mut [f64] = black_box(&mut p);
    } |input| {
        p.iter_mut().zip(&input.row).for_each(|(p, &given)| *p = given);
        let decoded = decoder.decode_tuple(p, input.row[3], evidence);
        (decoded.decision.outcome(), decoded.score)
    };
    l2 {} |input| black_box(norm::Norm::L2).of(Isa::SCALAR, black_box(&input.row));
    stencil {
        let stencil = Stencil::new(black_box(&AXIS), black_box(2), black_box(4))?;
        let mut out = [0.0; LEN];
    } |input| stencil.apply(Isa::SCALAR, black_box(&input.row), black_box(1), black_box(&mut out));
    fft {
        let mut storage = [0.0; RealFft::storage_len(LEN)];
        let plan = RealFft::new(black_box(LEN), &mut storage[..])?;
        let (mut modes, mut scratch) = ([[0.0; 2]; LEN / 2 + 1], [0.0; RealFft::scratch_len(LEN)]);
    } |input| plan.forward(Isa::SCALAR, black_box(&input.row), black_box(&mut modes), &mut scratch);
    inverse_fft {
        let mut storage = [0.0; RealFft::storage_len(LEN)];
        let plan = RealFft::new(black_box(LEN), &mut storage[..])?;
        let (mut modes, mut scratch) = ([[0.0; 2]; LEN / 2 + 1], [0.0; RealFft::scratch_len(LEN)]);
        let mut out = [0.0; LEN];
    } |input| {
        modes.iter_mut().zip(input.row.as_chunks().0).for_each(|(mode, &given)| *mode = given);
        plan.inverse(Isa::SCALAR, black_box(&modes), black_box(&mut out), &mut scratch)
    };
    spectral {
        let mut storage = [0.0; Spectral::storage_len(LEN)];
        let mut table = [0.0; Spectral::filter_len(LEN)];
        let plan = Spectral::new(black_box(&AXIS), &mut storage[..])?;
        let (mut out, mut scratch) = ([0.0; LEN], [0.0; Spectral::scratch_len(LEN)]);
        let slope = plan.derivative(black_box(1), &mut table[..], &mut scratch)?;
    } |input| {
        let outputs = &mut [slope.to(black_box(&mut out))];
        plan.apply(Isa::SCALAR, black_box(&input.row), black_box(1), outputs, &mut scratch)
    };
    monitor {
        const SIZE: Size = Size::of(&HEAT);
        let heat = Loaded::<{ SIZE.ops }>::new(black_box(&HEAT))?;
        let row = Grid::new(black_box(&[Axis::bounded(1, 0.0, 0.01), AXIS]))?;
        let mut memory = [0.0; memory_len(SIZE, LEN, 1, 2)];
        let mut monitor = Monitor::new(heat.program(), &row, 1, black_box(2), &mut memory)?;
    } |input| monitor.push(Isa::SCALAR, black_box(&input.row)).map(|reading| reading.map(|r| r.running));
    sine {} |input| exact_sine(input);
    policy {} |_| StrictDecodePolicy::from_json(black_box(POLICY)).map(|policy| policy.hash());
    self_test {} |_| liegauge_kernel::self_test();
    f32_score {} |input| rough_score(input);
    f32_l2 {} |input| rough_l2(input);
    f32_sine {} |input| F32(input.narrow[0]).sin();
}
