use std::process::ExitCode;

use liegauge::claims::Controls;
use liegauge::decode::{Evidence, StrictDecodePolicy, Summary, Tuples};
use liegauge::derivatives::Scheme;
use liegauge::discover::{Dataset, Discovery};
use liegauge::generate::Recipe;
use liegauge::verify::EPSILONS;
use liegauge::{Array, Result};

use super::report::ReportArgs;
use super::{Page, decode, discover};

/// Generate Burgers data, discover and verify its symmetries, and decode a few tuples
#[derive(clap::Args)]
#[command(after_help = "Example:\n  liegauge demo --report demo.html")]
pub struct Args {
    #[command(flatten)]
    report: ReportArgs,
}

/// P, Q, and what is known of Q.
const TUPLES: [(f64, f64, Evidence); 6] = [
    (3.0, 2.0, Evidence::Unproven),
    (-3e-200, -2e-200, Evidence::Unproven),
    (1.0, 1e-9, Evidence::Unproven),
    (1.0, 0.0, Evidence::Unproven),
    (1.0, 0.0, Evidence::ProvenZero),
    (0.0, 0.0, Evidence::Unproven),
];

pub fn run(args: Args) -> Result<ExitCode> {
    let recipe = Recipe::new("burgers")?;
    let (field, equation) = (recipe.generate()?, recipe.equation()?);
    let dataset = Dataset {
        field: &field,
        equation: &equation,
        fitted: &[],
    };
    let discovery = Discovery::on_data(&[dataset], Scheme::WEAK, &EPSILONS, &Controls::default())?;

    let p = Array::from(TUPLES.map(|(p, _, _)| p).to_vec());
    let q = Array::from(TUPLES.map(|(_, q, _)| q).to_vec());
    let (evidence, policy) = (
        TUPLES.map(|(_, _, evidence)| evidence),
        StrictDecodePolicy::DEFAULT,
    );
    let tuples = Tuples::new(&p, &q, None)?.with_evidence(&evidence)?;
    let mut summary = Summary::new(policy);
    summary.add(&liegauge::decode::decode(&tuples, &policy)?);

    args.report.write("liegauge demo", &[], |report| {
        Ok(report
            .discovery(&discovery, Some(&field))?
            .decoding(&summary))
    })?;
    let mut page = Page::default();
    let Recipe {
        batch,
        times,
        points,
        ..
    } = recipe;
    page.line(format_args!(
        "Generated {batch} solutions of Burgers' equation, at {times} times and {points} points."
    ));
    page.line("");
    discover::describe(&mut page, &discovery);
    page.line("");
    page.line("Decoding (P, Q) strictly, with tau = 1e-6:");
    page.line("");
    let row = |(index, decoded)| {
        let ((p, q, _), mut row) = (TUPLES[index], decode::row((index, decoded)));
        row[0] = format!("({p:?}, {q:?})");
        row
    };
    page.table(&decode::COLUMNS, summary.first.iter().enumerate().map(row));
    page.print()?;
    Ok(ExitCode::SUCCESS)
}
