//! Transforms of 2, 3, 4, 5 and 8 points.

use core::f64::consts::FRAC_1_SQRT_2;

use super::complex::Complex;
use crate::lanes::Lanes;

const SIN_60: f64 = 0.8660254037844386;
const SIN_72: f64 = 0.9510565162951535;
const SIN_36: f64 = 0.5877852522924731;
/// `(cos 72° - cos 144°) / 2`, which is `√5 / 4`.
const HALF_COS_GAP: f64 = 0.5590169943749475;

/// Replaces `points` with their discrete Fourier transform.
// Inlined into firmware, it would make the optimiser copy the pass around it for each radix.
#[cfg_attr(all(target_os = "none", target_pointer_width = "32"), inline(never))]
#[cfg_attr(
    not(all(target_os = "none", target_pointer_width = "32")),
    inline(always)
)]
pub(super) fn butterfly<L: Lanes>(points: &mut [Complex<L>]) {
    match points {
        [a, b] => (*a, *b) = (*a + *b, *a - *b),
        [a, b, c] => {
            let sum = *b + *c;
            (*b, *c) = (*a - sum.scale(0.5)).cross((*b - *c).scale(SIN_60));
            *a = *a + sum;
        }
        [a, b, c, d] => [*a, *b, *c, *d] = four([*a, *b, *c, *d]),
        [a, b, c, d, e] => {
            let (outer, inner) = (*b + *e, *c + *d);
            let (outer_gap, inner_gap) = (*b - *e, *c - *d);
            let sum = outer + inner;
            let (middle, spread) = (*a - sum.scale(0.25), (outer - inner).scale(HALF_COS_GAP));
            (*b, *e) = (middle + spread).cross(outer_gap.scale(SIN_72) + inner_gap.scale(SIN_36));
            (*c, *d) = (middle - spread).cross(outer_gap.scale(SIN_36) - inner_gap.scale(SIN_72));
            *a = *a + sum;
        }
        [a, b, c, d, e, f, g, h] => {
            let (even, odd) = (four([*a, *c, *e, *g]), four([*b, *d, *f, *h]));
            let (first, third) = (eighth_turn(odd[1]), eighth_turn(odd[3]));
            (*a, *e) = (even[0] + odd[0], even[0] - odd[0]);
            (*b, *f) = (even[1] + first, even[1] - first);
            (*c, *g) = even[2].cross(odd[2]);
            (*d, *h) = even[3].cross(third);
        }
        _ => {}
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn four<L: Lanes>([a, b, c, d]: [Complex<L>; 4]) -> [Complex<L>; 4] {
    let (even, odd) = (a + c, b + d);
    let (first, third) = (a - c).cross(b - d);
    [even + odd, first, even - odd, third]
}

/// Multiplies by `exp(-πi / 4)`.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn eighth_turn<L: Lanes>(z: Complex<L>) -> Complex<L> {
    Complex {
        re: z.re + z.im,
        im: z.im - z.re,
    }
    .scale(FRAC_1_SQRT_2)
}
