//! What a run of the decoder came to.

use maud::{Markup, html};

use super::chart::{Chart, Scale};
use crate::decode::{Cause, State, Summary};

pub(super) fn section(summary: &Summary) -> Markup {
    let Summary {
        policy, counters, ..
    } = summary;
    let (total, accepted) = (counters.total(), counters.accepted());
    let states = State::ALL.map(|state| (state.name(), counters.by_state(state)));
    let causes = Cause::ALL.map(|cause| (cause.name(), counters.by_cause(cause)));
    html! {
        h2 { "Decoding" }
        p {
            "Of " (total) " tuples, " span.badge.valid { (accepted) " accepted" } " and "
            span.badge.rejected { (total - accepted) " rejected" } "."
            @if policy.tau_gap().is_some() { " " (counters.in_gap()) " of the accepted lie in the gap." }
        }
        .figures {
            (histogram(summary))
            .counts {
                @for (title, counts) in [("State", &states[..]), ("Cause", &causes[..])] {
                    table {
                        tr { th { (title) } th.number { "Tuples" } }
                        @for (name, count) in counts { tr { td { code { (name) } } td.number { (count) } } }
                    }
                }
            }
        }
        p { "Policy hash: " code { (policy.hash()) } }
    }
}

fn histogram(summary: &Summary) -> Markup {
    let (tau, bins) = (summary.policy.tau(), Vec::from_iter(summary.histogram()));
    // Scores far under tau share the left edge, so that they do not squeeze the rest.
    let lowest = tau * 1e-12;
    let starts = bins.iter().map(|(range, _)| range.start.clamp(lowest, 1.0));
    let chart = Chart {
        x: Scale::covering(starts.chain([tau / 10.0, 1.0])),
        y: Scale::covering(
            bins.iter()
                .map(|&(_, count)| 2.0 * count as f64)
                .chain([0.5]),
        ),
    };
    let mut bars: Vec<(f64, u64)> = Vec::new();
    for (range, count) in bins {
        let start = range.start.clamp(lowest, 0.5);
        match bars.last_mut() {
            Some(last) if last.0 == start => last.1 += count,
            _ => bars.push((start, count)),
        }
    }
    let marks = html! {
        @for (start, count) in bars {
            @let (end, top) = (2.0 * start, count as f64);
            (chart.area(if end <= tau { "bar under" } else { "bar" }, &[(start, 0.0), (start, top), (end, top), (end, 0.0)]))
        }
        (chart.mark(tau, &format!("tau = {tau:e}"), 0))
        @if let Some(gap) = summary.policy.tau_gap() { (chart.mark(gap, &format!("tau_gap = {gap:e}"), 1)) }
    };
    chart.figure(
        ["score", "tuples"],
        "Scores by octave. A tuple that faults has none.",
        marks,
    )
}
