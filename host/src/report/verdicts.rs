//! The verdicts, and what each rests on.

use maud::{Markup, html};

use super::chart::{Chart, Scale};
use super::{badge, short};
use crate::claims::{Claim, Verdict};
use crate::equation::Equation;
use crate::kernel::sweep::{APPROXIMATE, EXACT};
use crate::objects::VerificationReport;
use crate::verify::{EPSILONS, Verification};

pub(super) fn overview(
    verification: &Verification,
    names: &[String],
    equation: &Equation,
) -> Markup {
    let Verification { reports, claims } = verification;
    let count = |verdict| {
        claims
            .iter()
            .filter(|claim| claim.verdict == verdict)
            .count()
    };
    html! {
        h2 { "Verdicts" }
        p.equation { code { (equation) } }
        p {
            @if let Some(uncertainty) = equation.uncertainty() {
                "The equation was fitted to the data, with a relative uncertainty of " (short(uncertainty)) ". "
            }
            (count(Verdict::Valid)) " valid, " (count(Verdict::Rejected)) " rejected, "
            (count(Verdict::Inconclusive)) " inconclusive."
        }
        table.verdicts {
            tr { th {} th { "Generator" } th { "Verdict" } th { "Class" } th { "Reason" } }
            @for (k, ((name, claim), report)) in (1..).zip(names.iter().zip(claims).zip(reports)) {
                tr {
                    td { a href={ "#X" (k) } { "X" (k) } }
                    td { code { (name) } }
                    td { (badge(claim.verdict.name())) }
                    td { (badge(report.classification.name())) }
                    td.reason { (claim.reason) }
                }
            }
        }
    }
}

pub(super) fn details(verification: &Verification, names: &[String]) -> Markup {
    let Verification { reports, claims } = verification;
    html! {
        h2 { "The generators" }
        @for (k, ((name, claim), report)) in (1..).zip(names.iter().zip(claims).zip(reports)) {
            article id={ "X" (k) } {
                h3 { "X" (k) " = " code { (name) } " " (badge(claim.verdict.name())) }
                @if let Some(nearest) = &claim.nearest {
                    p { "The nearest symmetry is " code { (format!("{nearest:.6}")) } "." }
                }
                .figures { (contract_curve(report)) (claim_curve(claim)) }
                table {
                    @for check in &claim.checks {
                        tr { th { (check.kind.name().replace('_', " ")) } td { (badge(check.status.name())) } td { (check.reason) } }
                    }
                }
            }
        }
        @if let Some(claim) = claims.first() {
            details {
                summary { "Controls, to reproduce these claims" }
                table { @for (name, value) in &claim.controls { tr { th { (name) } td { code { (value) } } } } }
            }
        }
    }
}

fn points(epsilons: &[f64], errors: &[f64]) -> Vec<(f64, f64)> {
    epsilons
        .iter()
        .copied()
        .zip(errors.iter().copied())
        .collect()
}

fn contract_curve(report: &VerificationReport) -> Markup {
    let levels = [
        (EXACT.first, "exact: at the first step"),
        (EXACT.largest, "exact: at every step"),
        (APPROXIMATE.first, "approximate: at the first step"),
        (APPROXIMATE.largest, "approximate: at every step"),
    ];
    let chart = Chart {
        x: Scale::covering(report.epsilon_values.iter().copied()),
        y: Scale::covering(
            report
                .error_curve
                .iter()
                .copied()
                .chain([EXACT.first / 10.0, 1.0]),
        ),
    };
    let marks = html! {
        @for (level, label) in levels { (chart.level(level, label)) }
        (chart.curve("data", &points(&report.epsilon_values, &report.error_curve)))
    };
    chart.figure(
        ["ε", "error"],
        "The contract's sweep and its thresholds, in the data's units",
        marks,
    )
}

fn claim_curve(claim: &Claim) -> Markup {
    let band = &claim.nuisance;
    let chart = Chart {
        x: Scale::covering(EPSILONS),
        y: Scale::covering(
            claim
                .curve
                .iter()
                .chain(&band.low)
                .chain(&band.high)
                .copied(),
        ),
    };
    let mut corners = points(&band.epsilons, &band.low);
    corners.extend(points(&band.epsilons, &band.high).into_iter().rev());
    let marks = html! {
        (chart.area("band", &corners))
        (chart.curve("data", &points(&EPSILONS, &claim.curve)))
    };
    chart.figure(
        ["ε", "change against the terms"],
        "The claim's sweep in scaled variables. Random generators fall in the band.",
        marks,
    )
}
