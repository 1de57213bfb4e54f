//! The algebra: its generators, the gap that fixed its dimension, and its brackets.

use maud::{Markup, html};

use super::chart::{Chart, Scale};
use crate::algebra::Closure;
use crate::discover::{Algebra, Discovery};

/// Smaller singular values are rounding error, and are drawn here.
const ROUNDING: f64 = 1e-18;
/// A bracket with a larger share outside the span is marked.
const OPEN: f64 = 1e-6;

pub(super) fn generators(discovery: &Discovery, names: &[String]) -> Markup {
    html! {
        h2 { "Symmetries" }
        p.equation { code { (discovery.equation) } }
        table { @for (k, name) in (1..).zip(names) { tr { th { "X" (k) } td { code { (name) } } } } }
    }
}

pub(super) fn structure(discovery: &Discovery) -> Markup {
    let algebra = &discovery.algebra;
    html! {
        h2 { "The algebra" }
        p { "Its dimension up to degree " (algebra.degree) " is " (algebra.generators.len()) "." }
        .figures { (gap(algebra)) }
        @if let Some(closure) = &discovery.closure { (commutators(closure)) }
    }
}

fn gap(algebra: &Algebra) -> Markup {
    let values = &algebra.singular_values;
    let chart = Chart {
        x: Scale::Count(values.len() as f64 + 1.0),
        y: Scale::covering([ROUNDING, values[0], 1.0]),
    };
    let points = (1..).map(f64::from).zip(values.iter().copied());
    let (null, rest): (Vec<_>, Vec<_>) = points.partition(|&(_, value)| value <= algebra.threshold);
    let marks = html! { (chart.level(algebra.threshold, "threshold")) (chart.dots("other", &rest)) (chart.dots("data", &null)) };
    chart.figure(
        ["index", "singular value"],
        "Singular values of the determining equations. Symmetries lie under the threshold.",
        marks,
    )
}

fn commutators(closure: &Closure) -> Markup {
    let count = closure.residuals.len();
    html! {
        h3 { "Commutators" }
        p {
            "Each entry is [row, column]. The closure residual is "
            (format!("{:.1e}", closure.residual())) "."
            @if closure.residual() > OPEN { " A bracket with … leaves the span." }
        }
        .scrolls {
            table.commutators {
                tr { th {} @for k in 1..=count { th { "X" (k) } } }
                @for i in 0..count {
                    tr {
                        th { "X" (i + 1) }
                        @for j in 0..count {
                            td { code { (closure.bracket_text(i, j)) @if closure.residuals[i][j] > OPEN { " + …" } } }
                        }
                    }
                }
            }
        }
    }
}
