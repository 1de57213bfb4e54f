//! Charts with a logarithmic vertical axis.

use maud::{Markup, html};

/// The plot area within the 420 by 270 picture.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 408.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 228.0;

/// The most labels on an axis.
const MAX_TICKS: f64 = 7.0;

/// Maps values to `0..=1`.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// From 0 to this count.
    Count(f64),
    /// Between these powers of ten.
    Decades(f64, f64),
}

impl Scale {
    /// The whole decades that hold every positive value.
    pub fn covering(values: impl IntoIterator<Item = f64>) -> Self {
        let logarithms = Vec::from_iter(
            values
                .into_iter()
                .map(libm::log10)
                .filter(|l| l.is_finite()),
        );
        let low = logarithms
            .iter()
            .copied()
            .min_by(f64::total_cmp)
            .unwrap_or(0.0)
            .floor();
        let high = logarithms
            .iter()
            .copied()
            .max_by(f64::total_cmp)
            .unwrap_or(0.0)
            .ceil();
        Self::Decades(low, if high > low { high } else { low + 1.0 })
    }

    /// Zero, and whatever else is out of range, lies on the edge.
    fn share(self, value: f64) -> f64 {
        let share = match self {
            Self::Count(count) => value / count,
            Self::Decades(low, high) => (libm::log10(value) - low) / (high - low),
        };
        share.clamp(0.0, 1.0)
    }

    fn ticks(self) -> Vec<(f64, String)> {
        let (low, high) = match self {
            Self::Count(count) => (0.0, count),
            Self::Decades(low, high) => (low, high),
        };
        let mut steps = [1.0, 10.0, 100.0, 1000.0]
            .into_iter()
            .flat_map(|size| [size, 2.0 * size, 5.0 * size]);
        let step = steps
            .find(|step| (high - low) / step < MAX_TICKS)
            .unwrap_or(high - low) as i32;
        let label = |tick: i32| match self {
            Self::Count(_) => tick.to_string(),
            Self::Decades(..) if (0..4).contains(&tick) => 10_i32.pow(tick as u32).to_string(),
            Self::Decades(..) => format!("1e{tick}"),
        };
        let ticks = (low as i32..=high as i32).filter(|tick| tick % step == 0);
        ticks
            .map(|tick| ((f64::from(tick) - low) / (high - low), label(tick)))
            .collect()
    }
}

/// Two scales, and the marks that go between them. Each mark takes the style sheet's `class`.
pub(super) struct Chart {
    pub x: Scale,
    pub y: Scale,
}

fn between(start: f64, end: f64, share: f64) -> f64 {
    ((start + (end - start) * share) * 10.0).round() / 10.0
}

impl Chart {
    fn place(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (
            between(LEFT, RIGHT, self.x.share(x)),
            between(BOTTOM, TOP, self.y.share(y)),
        )
    }

    fn places(&self, points: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
        points
            .iter()
            .filter(|(_, y)| !y.is_nan())
            .map(|&point| self.place(point))
    }

    fn outline(&self, points: &[(f64, f64)]) -> String {
        self.places(points)
            .map(|(x, y)| format!("{x},{y} "))
            .collect()
    }

    pub fn dots(&self, class: &str, points: &[(f64, f64)]) -> Markup {
        html! { g class=(class) { @for (x, y) in self.places(points) { circle cx=(x) cy=(y) r="2.6" {} } } }
    }

    pub fn curve(&self, class: &str, points: &[(f64, f64)]) -> Markup {
        html! { polyline class=(class) points=(self.outline(points)) {} (self.dots(class, points)) }
    }

    pub fn area(&self, class: &str, corners: &[(f64, f64)]) -> Markup {
        html! { polygon class=(class) points=(self.outline(corners)) {} }
    }

    /// A labelled horizontal threshold.
    pub fn level(&self, y: f64, label: &str) -> Markup {
        let y = between(BOTTOM, TOP, self.y.share(y));
        html! {
            line.threshold x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
            text.note x=(LEFT + 4.0) y=(y) dy=(if y < TOP + 14.0 { 12 } else { -4 }) { (label) }
        }
    }

    /// A labelled vertical threshold, with its label on text line `line`.
    pub fn mark(&self, x: f64, label: &str, line: u8) -> Markup {
        let x = between(LEFT, RIGHT, self.x.share(x));
        let (dx, anchor) = if x > RIGHT - 110.0 {
            (-4, "end")
        } else {
            (4, "start")
        };
        html! {
            line.threshold x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
            text.note x=(x) dx=(dx) y=(TOP + 13.0 * f64::from(line + 1)) text-anchor=(anchor) { (label) }
        }
    }

    /// The finished picture.
    pub fn figure(&self, [x_label, y_label]: [&str; 2], caption: &str, marks: Markup) -> Markup {
        html! {
            figure {
                svg viewBox="0 0 420 270" role="img" aria-label=(caption) {
                    @for (share, label) in self.x.ticks() {
                        @let x = between(LEFT, RIGHT, share);
                        line.grid x1=(x) x2=(x) y1=(TOP) y2=(BOTTOM) {}
                        text x=(x) y=(BOTTOM + 15.0) text-anchor="middle" { (label) }
                    }
                    @for (share, label) in self.y.ticks() {
                        @let y = between(BOTTOM, TOP, share);
                        line.grid x1=(LEFT) x2=(RIGHT) y1=(y) y2=(y) {}
                        text x=(LEFT - 5.0) y=(y) dy="4" text-anchor="end" { (label) }
                    }
                    (marks)
                    rect.frame x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(BOTTOM - TOP) {}
                    text x=((LEFT + RIGHT) / 2.0) y="263" text-anchor="middle" { (x_label) }
                    text transform={ "translate(10 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" } text-anchor="middle" { (y_label) }
                }
                figcaption { (caption) }
            }
        }
    }
}
