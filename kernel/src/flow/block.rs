//! Independent points in fixed arrays.
//!
//! The loops here have constant bounds, so inside `dispatch!` they compile to vector
//! instructions. No point's result depends on another's, so the block's size changes no bit.

pub(crate) const BLOCK: usize = 16;

/// One value for each of [`BLOCK`] points.
pub(crate) type Block = [f64; BLOCK];

/// Like `core::array::from_fn`, but always inlined, so that it keeps the caller's instruction set.
#[inline(always)]
pub(crate) fn each<const N: usize>(value: impl Fn(usize) -> f64) -> [f64; N] {
    let mut values = [0.0; N];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// `sum += weight * values`.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sum: &mut [f64; N], weight: f64, values: &[f64; N]) {
    *sum = each(|lane| sum[lane] + weight * values[lane]);
}

/// `sum += a * b`.
#[inline(always)]
pub(crate) fn add_product(sum: &mut Block, a: &Block, b: &Block) {
    *sum = each(|lane| sum[lane] + a[lane] * b[lane]);
}

/// Whether `holds` in every lane. It does not stop early, so that it vectorises.
#[inline(always)]
pub(crate) fn all(holds: impl Fn(usize) -> bool) -> bool {
    let mut failures = 0_u64;
    for lane in 0..BLOCK {
        failures += u64::from(!holds(lane));
    }
    failures == 0
}

/// The largest magnitude, or NaN if a value is NaN.
#[inline(always)]
pub(crate) fn largest(values: &Block) -> f64 {
    let magnitudes = values.iter().map(|value| value.abs().to_bits());
    f64::from_bits(magnitudes.fold(0, u64::max))
}

/// `0, 1, 2, ...`
pub(crate) const LANES: Block = {
    let (mut lanes, mut lane) = ([0.0; BLOCK], 0);
    while lane < BLOCK {
        lanes[lane] = lane as f64;
        lane += 1;
    }
    lanes
};
