//! Smooth functions on [-1, 1], from their values at sixteen Chebyshev points.

use crate::flow::block::{BLOCK, Block, add_scaled, each};

/// Relative to a function's scale, the coefficients that are dropped as rounding.
const NEGLIGIBLE: f64 = 16.0 * f64::EPSILON;

/// The doubles nearest to cos(kπ/32).
const COSINES: [f64; BLOCK + 1] = [
    1.0,
    0.9951847266721969,
    0.9807852804032304,
    0.9569403357322088,
    0.9238795325112867,
    0.881921264348355,
    0.8314696123025452,
    0.773010453362737,
    core::f64::consts::FRAC_1_SQRT_2,
    0.6343932841636455,
    0.5555702330196022,
    0.47139673682599764,
    0.3826834323650898,
    0.2902846772544624,
    0.19509032201612828,
    0.0980171403295606,
    0.0,
];

const fn cosine(k: usize) -> f64 {
    let k = k % (4 * BLOCK);
    let k = if k > 2 * BLOCK { 4 * BLOCK - k } else { k };
    if k > BLOCK {
        -COSINES[2 * BLOCK - k]
    } else {
        COSINES[k]
    }
}

/// The points, and what each one's value adds to every coefficient.
const TABLES: (Block, [Block; BLOCK]) = {
    let (mut points, mut shares) = ([0.0; BLOCK], [[0.0; BLOCK]; BLOCK]);
    let mut cell = 0;
    while cell < BLOCK * BLOCK {
        let (j, k) = (cell / BLOCK, cell % BLOCK);
        points[j] = cosine(2 * j + 1);
        shares[j][k] = cosine((2 * j + 1) * k) / if k == 0 { 16.0 } else { 8.0 };
        cell += 1;
    }
    (points, shares)
};

pub(super) const POINTS: Block = TABLES.0;

/// Chebyshev coefficients, then how many of them count. A plain array, so that it can live in a
/// caller's scratch buffer.
pub(super) type Fit = [f64; BLOCK + 1];

/// The series through `values`, unless it has not fallen to rounding level by its last two terms.
#[inline(always)]
pub(super) fn fit(values: &Block, scale: f64) -> Option<Fit> {
    let mut coefficients = [0.0; BLOCK];
    for (&value, shares) in values.iter().zip(&TABLES.1) {
        add_scaled(&mut coefficients, value, shares);
    }
    let kept = (coefficients.iter()).rposition(|c| c.is_nan() || c.abs() > NEGLIGIBLE * scale);
    let count = kept.map_or(usize::from(coefficients[0] != 0.0), |last| last + 1);
    let fit = each(|k| coefficients.get(k).copied().unwrap_or(count as f64));
    (count <= BLOCK - 2 && scale.is_finite()).then_some(fit)
}

/// The series at `places`, by Clenshaw's recurrence. `None` if it is zero everywhere.
#[inline(always)]
pub(super) fn evaluate([coefficients @ .., count]: &Fit, places: &Block) -> Option<Block> {
    let (first, rest) = coefficients.get(..*count as i32 as usize)?.split_first()?;
    let (mut near, mut far) = ([0.0; BLOCK], [0.0; BLOCK]);
    for c in rest.iter().rev() {
        (near, far) = (
            each(|l| (c - far[l]) + (places[l] + places[l]) * near[l]),
            near,
        );
    }
    Some(each(|l| (first - far[l]) + places[l] * near[l]))
}
