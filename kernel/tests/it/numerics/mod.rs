//! Grids, norms, stencils, transforms and sweeps.

pub mod fft;
mod grid;
mod norm;
pub mod spectral;
pub mod stencil;
mod sweep;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// White noise between -1 and 1.
pub fn noise(seed: usize, len: usize) -> Vec<f64> {
    let mut state = (seed as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let next = || {
        state = state
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (state as i64) as f64 / i64::MAX as f64
    };
    std::iter::repeat_with(next).take(len).collect()
}

fn isas() -> impl Strategy<Value = liegauge_kernel::Isa> {
    prop::sample::select(liegauge_kernel::Isa::available().collect::<Vec<_>>())
}

/// Values that break careless code, and where to plant them.
fn oddities() -> impl Strategy<Value = Vec<(usize, f64)>> {
    let values = [
        -f64::NAN,
        f64::from_bits(0x7ff0_0000_0000_0123),
        f64::INFINITY,
        f64::MIN,
        1e150,
        5e-324,
        -0.0,
    ];
    prop::collection::vec(
        (0..1_usize << 20, prop::sample::select(values.to_vec())),
        0..4,
    )
}

fn plant(mut values: Vec<f64>, oddities: &[(usize, f64)]) -> Vec<f64> {
    for &(at, value) in oddities {
        if let Some(at) = at.checked_rem(values.len()) {
            values[at] = value;
        }
    }
    values
}

/// The bits of `values`, whose NaNs must be canonical.
fn bits(values: &[f64]) -> Vec<u64> {
    let bits: Vec<_> = values.iter().map(|value| value.to_bits()).collect();
    assert!(
        values
            .iter()
            .zip(&bits)
            .all(|(value, &bits)| !value.is_nan() || bits == 0x7ff8 << 48)
    );
    bits
}

/// The lines of an array of shape `[outer, len, inner]`.
pub fn lines<T: Copy>(values: &[T], len: usize, inner: usize) -> Vec<Vec<T>> {
    let columns = |block: &[T]| -> Vec<_> {
        (0..inner)
            .map(|i| block[i..].iter().step_by(inner).copied().collect())
            .collect()
    };
    values.chunks(len * inner).flat_map(columns).collect()
}
