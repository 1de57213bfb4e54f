//! Requests on lists and lines.

use liegauge::kernel::stencil::min_points;

use crate::Fields;
use crate::draw::Draw;

pub const NORMS: [&str; 4] = ["l2", "l1", "max", "rms"];

fn values(draw: &mut Draw) -> Vec<f64> {
    let len = draw.size(40, 1200) - 1;
    draw.samples(len)
}

pub fn norm(draw: &mut Draw) -> Fields {
    fields! {kind: draw.pick(&NORMS), values: values(draw)}
}

pub fn relative_l2(draw: &mut Draw) -> Fields {
    let len = draw.size(36, 300);
    fields! {difference: draw.samples(len), reference: draw.samples(len)}
}

pub fn median(draw: &mut Draw) -> Fields {
    let len = draw.size(12, 200) - 1;
    fields! {values: draw.samples(len)}
}

/// Mostly a rising curve, with entries at and beside the thresholds.
pub fn classify(draw: &mut Draw) -> Fields {
    let (len, reach) = (3 + draw.size(6, 20), 3 + draw.below(6));
    let mut errors = draw.list(len, |draw| {
        let level: f64 = draw.pick(&[0.0, 1e-12, 1e-6, 1e-5, 1e-4, 1e-2, 1e-1, 1.0][..reach]);
        draw.pick(&[level, level.next_up(), level.next_down().abs(), level * 0.5])
    });
    errors.sort_by(f64::total_cmp);
    let (place, odd) = (draw.below(len), draw.edge());
    match draw.below(6) {
        4 => errors.swap(place, place.saturating_sub(1)),
        5 => errors[place] = odd,
        _ => {}
    }
    fields! {errors: errors}
}

/// The samples of one or more lines of `len` entries, and their `inner`.
fn block(draw: &mut Draw, len: usize) -> (usize, Vec<f64>) {
    let most = (4000 / len).clamp(1, 40);
    let (outer, inner) = match draw.below(8) {
        0..=4 => (1, 1),
        5 => (draw.size(5.min(most), most), 1),
        6 => (1, draw.size(5.min(most), most)),
        _ => (2, draw.size(2, most)),
    };
    (inner, draw.samples(outer * len * inner))
}

fn lines(draw: &mut Draw, len: usize, periodic: bool) -> Fields {
    let step = draw.step()
        * if draw.one_in(32) {
            draw.scale(1000)
        } else {
            1.0
        };
    let (inner, u) = block(draw, len);
    fields! {len: len, step: step, periodic: periodic, inner: inner, u: u}
}

pub fn stencil(draw: &mut Draw) -> Fields {
    let (order, accuracy, periodic) = (draw.size(4, 6), 2 * draw.size(4, 4), draw.one_in(2));
    let len = min_points(order, accuracy, periodic) + draw.size(16, 150) - 2;
    fields! {order: order, accuracy: accuracy}.and(lines(draw, len, periodic))
}

fn fourier_len(draw: &mut Draw) -> usize {
    draw.size(18, 400)
}

pub fn spectral_derivative(draw: &mut Draw) -> Fields {
    let len = fourier_len(draw);
    fields! {order: draw.size(6, 6)}.and(lines(draw, len, true))
}

pub fn spectral_shift(draw: &mut Draw) -> Fields {
    let len = fourier_len(draw);
    fields! {distance: draw.samples(1)[0] * draw.scale(6)}.and(lines(draw, len, true))
}

pub fn fft(draw: &mut Draw) -> Fields {
    let (len, inverse) = (fourier_len(draw), draw.one_in(2));
    let (inner, z) = block(draw, 2 * len);
    fields! {inverse: inverse, len: len, inner: inner, z: z}
}

pub fn rfft(draw: &mut Draw) -> Fields {
    let len = fourier_len(draw);
    fields! {len: len, u: block(draw, len).1}
}

pub fn irfft(draw: &mut Draw) -> Fields {
    let len = fourier_len(draw);
    fields! {len: len, modes: block(draw, 2 * (len / 2 + 1)).1}
}
