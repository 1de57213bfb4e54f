//! `discovery [NAME ...]` finds the algebra of each generated equation from its data alone, at
//! three levels of noise, and prints a Markdown table.

use std::time::Instant;

use liegauge::Result;
use liegauge::algebra::SpanComparison;
use liegauge::claims::{Claim, Controls, Verdict};
use liegauge::derivatives::Scheme;
use liegauge::discover::{DEFAULT_DEGREE, Discovery, Inference};
use liegauge::generate::{MODELS, Recipe};
use liegauge::kernel::sweep::EPSILONS;

const NOISES: [f64; 3] = [0.0, 0.01, 0.1];

fn main() -> Result<()> {
    let names: Vec<String> = std::env::args().skip(1).collect();
    let all = || MODELS.iter().map(|model| model.name.to_string()).collect();
    let names = if names.is_empty() { all() } else { names };
    let recipes = names
        .iter()
        .map(|name| Recipe::new(name))
        .collect::<Result<Vec<_>>>()?;
    println!(
        "| Equation | Noise | Dimension | Distance | Valid, inconclusive, rejected | Sweep error | Nuisance | Seconds |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, mut recipe) in names.iter().zip(recipes) {
        let exact = Discovery::of_equation(&recipe.equation()?, DEFAULT_DEGREE)?;
        for noise in NOISES {
            recipe.noise = noise;
            let fields = [recipe.generate()?];
            let start = Instant::now();
            let inference = Inference::new(&fields, Scheme::WEAK, &EPSILONS, &Controls::default())?;
            let seconds = start.elapsed().as_secs_f64();
            let cells = match &inference.discovery {
                Some(found) => compare(found, &exact)?,
                None => "no fit | | | |".into(),
            };
            println!("| {name} | {}% | {cells} | {seconds:.2} |", 100.0 * noise);
        }
    }
    Ok(())
}

/// The cells from the dimension to the nuisance baseline.
fn compare(found: &Discovery, exact: &Discovery) -> Result<String> {
    let dimensions = format!(
        "{} of {}",
        found.algebra.generators.len(),
        exact.algebra.generators.len()
    );
    let (Some(family), Some(reference)) = (&found.family, &exact.family) else {
        return Ok(format!("{dimensions} | | | |"));
    };
    let angles = SpanComparison::new(reference, family)?.principal_angles;
    let distance = angles.iter().map(|angle| angle * angle).sum::<f64>().sqrt();
    let claims = &found.verification.claims;
    let count = |verdict| {
        claims
            .iter()
            .filter(|claim| claim.verdict == verdict)
            .count()
    };
    let [valid, inconclusive, rejected] =
        [Verdict::Valid, Verdict::Inconclusive, Verdict::Rejected].map(count);
    // Both at the largest step of the claims' sweep.
    let last = |claim: &Claim| {
        claim
            .curve
            .last()
            .copied()
            .filter(|error| error.is_finite())
    };
    let worst = claims
        .iter()
        .filter_map(last)
        .max_by(f64::total_cmp)
        .unwrap_or(f64::NAN);
    let nuisance = claims[0].nuisance.median[1];
    Ok(format!(
        "{dimensions} | {distance:.0e} | {valid}, {inconclusive}, {rejected} | {worst:.0e} | {nuisance:.0e}"
    ))
}
