//! A check that this device's f64 arithmetic is IEEE 754's.

use core::hint::black_box;

use crate::lanes::Lanes;
use crate::{Error, Result};

/// Two operands, and their [`results`] as the compiler's own exact arithmetic gives them.
struct Probe([f64; 2], [u64; 5]);

const fn results([a, b]: [f64; 2]) -> [u64; 5] {
    [
        (a + b).to_bits(),
        (a - b).to_bits(),
        (a * b).to_bits(),
        (a / b).to_bits(),
        (a * b - 1.0).to_bits(),
    ]
}

const fn probe(a: f64, b: f64) -> Probe {
    Probe([a, b], results([a, b]))
}

const ULP: f64 = f64::EPSILON;

const ROUNDING: [Probe; 8] = [
    // A sum that loses a leading bit. libgcc 12 for ARM misrounds it.
    probe(1.0, f64::from_bits(0xbde7_c885_120d_4f36)),
    // Ties, which go down and up to the even neighbour.
    probe(1.0, ULP / 2.0),
    probe(1.0 + ULP, ULP / 2.0),
    // Just past a tie: rounding first to extended precision loses the excess.
    probe(1.0, ULP / 2.0 * (1.0 + ULP)),
    // A product that only a fused multiply-add tells from 1.
    probe(1.0 + ULP, 1.0 - ULP),
    // Inexact results of either sign, for the directed modes; and an overflow.
    probe(0.1, 3.0),
    probe(-0.1, 3.0),
    probe(f64::MAX, f64::MAX),
];

/// Subnormal results of normal operands, and the reverse.
const SUBNORMAL: [Probe; 2] = [
    probe(f64::MIN_POSITIVE, 0.5),
    probe(f64::from_bits(2), f64::from_bits(1)),
];

/// Checks that the arithmetic underneath gives the kernel's bits. Call it once at start-up, in
/// the floating-point mode that later calls will run in.
///
/// Fails with [`Error::Rounding`] for another rounding mode, extended precision, fused
/// multiply-adds or libgcc's faulty ARM addition, and with [`Error::FlushToZero`].
pub fn self_test() -> Result<()> {
    let passes = |probes: &[Probe]| {
        probes
            .iter()
            .all(|Probe(operands, expected)| results(black_box(*operands)) == *expected)
    };
    let root = Lanes::sqrt(black_box(2.0));
    if !passes(&ROUNDING) || root.to_bits() != core::f64::consts::SQRT_2.to_bits() {
        Err(Error::Rounding)
    } else if !passes(&SUBNORMAL) {
        Err(Error::FlushToZero)
    } else {
        Ok(())
    }
}
