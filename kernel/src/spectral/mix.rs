//! A filter's action on the transform of a real line that was read as complex numbers.
//!
//! Untangling the real line's modes, multiplying them and tangling them again comes to
//! `a * z + b * conj(mirror)`, where `z` is mode `k` and `mirror` is mode `-k`.

use core::cell::Cell;

use super::Filter;
use crate::Isa;
use crate::fft::complex::{Complex, Slot, slots};
use crate::fft::radix::Radix;
use crate::lanes::{Lanes, dispatch};

/// The symmetry of a filter's kernel, which makes half of the coefficients zero.
#[derive(Clone, Copy, Debug)]
pub(super) enum Symmetry {
    Even,
    Odd,
    None,
}

/// Filters `modes` into `target`, or in place without one.
pub(super) fn mix(
    isa: Isa,
    radix: &Radix,
    filter: &Filter<&[f64]>,
    modes: &mut [f64],
    target: Option<&mut [f64]>,
) {
    dispatch!(isa, |zero| mix_lanes(zero, radix, filter, modes, target));
}

#[inline(always)]
fn mix_lanes<L: Lanes>(
    zero: L,
    radix: &Radix,
    filter: &Filter<&[f64]>,
    modes: &mut [f64],
    target: Option<&mut [f64]>,
) -> Option<()> {
    let modes = cells::<L>(modes);
    let buffers = [modes, target.map_or(modes, cells::<L>)];
    let table = filter.storage.as_chunks().0;
    match filter.symmetry {
        symmetry if const { !L::TUNED } => mix_all(zero, symmetry, radix, table, buffers),
        Symmetry::Even => mix_all(zero, Symmetry::Even, radix, table, buffers),
        Symmetry::Odd => mix_all(zero, Symmetry::Odd, radix, table, buffers),
        Symmetry::None => mix_all(zero, Symmetry::None, radix, table, buffers),
    }
}

fn cells<L: Lanes>(work: &mut [f64]) -> &[Cell<Slot<L>>] {
    Cell::from_mut(slots::<L>(work)).as_slice_of_cells()
}

#[inline(always)]
fn mix_all<L: Lanes>(
    zero: L,
    symmetry: Symmetry,
    radix: &Radix,
    table: &[[f64; 4]],
    [modes, target]: [&[Cell<Slot<L>>]; 2],
) -> Option<()> {
    for run in radix.mirrored_runs() {
        let (table, modes, target) = (
            table.get(run.clone())?,
            modes.get(run.clone())?,
            target.get(run)?,
        );
        for low in 0..table.len().div_ceil(2) {
            let high = table.len() - 1 - low;
            let pair = [
                Complex::load(zero, &modes.get(low)?.get()),
                Complex::load(zero, &modes.get(high)?.get()),
            ];
            target
                .get(low)?
                .set(mixed(symmetry, table.get(low)?, pair[0], pair[1]).slot());
            target
                .get(high)?
                .set(mixed(symmetry, table.get(high)?, pair[1], pair[0]).slot());
        }
    }
    Some(())
}

#[cfg_attr(not(target_os = "none"), inline(always))]
fn mixed<L: Lanes>(
    symmetry: Symmetry,
    &[a_re, a_im, b_re, b_im]: &[f64; 4],
    z: Complex<L>,
    mirror: Complex<L>,
) -> Complex<L> {
    let (a, b) = (
        Complex::splat(z.re, &[a_re, a_im]),
        Complex::splat(z.re, &[b_re, b_im]),
    );
    let even = Complex {
        re: a.re * z.re + b.im * mirror.im,
        im: a.re * z.im + b.im * mirror.re,
    };
    let odd = Complex {
        re: b.re * mirror.re - a.im * z.im,
        im: a.im * z.re - b.re * mirror.im,
    };
    match symmetry {
        Symmetry::Even => even,
        Symmetry::Odd => odd,
        Symmetry::None => even + odd,
    }
}
