//! Holds every operation to its row of `docs/accuracy.md`, the only place where a budget stands.

mod flows;
mod fourier;
mod gauge;
mod programs;
mod stencils;
mod sums;
mod wide;

use std::collections::BTreeMap;

use wide::{Wide, wide};

/// The unit roundoff, 2^-53.
const U: f64 = f64::EPSILON / 2.0;

/// The largest error of each row so far, in the row's unit.
#[derive(Default)]
struct Errors(BTreeMap<&'static str, f64>);

impl Errors {
    fn record(&mut self, row: &'static str, error: f64) {
        assert!(error.is_finite(), "{row}: an error of {error}");
        let largest = self.0.entry(row).or_default();
        if error.abs() > *largest {
            *largest = error.abs();
        }
    }

    fn absolute(&mut self, row: &'static str, value: f64, exact: Wide, unit: f64) {
        self.record(row, (wide(value) - exact).0 / unit);
    }

    fn relative(&mut self, row: &'static str, value: f64, exact: Wide, unit: f64) {
        self.absolute(row, value, exact, unit * exact.0);
    }

    fn ulps(&mut self, row: &'static str, value: f64, exact: Wide) {
        self.absolute(row, value, exact, exact.0.abs().next_up() - exact.0.abs());
    }
}

fn top(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .map(f64::abs)
        .max_by(f64::total_cmp)
        .unwrap()
}

#[test]
fn every_operation_keeps_its_budget() {
    let mut errors = Errors::default();
    for measure in [
        flows::points,
        flows::resampling,
        fourier::filters,
        fourier::transforms,
        gauge::cores,
        gauge::heads,
        gauge::tuples,
        programs::functions,
        programs::operators,
        stencils::derivatives,
        stencils::residuals,
        sums::norms,
        sums::windows,
    ] {
        measure(&mut errors);
    }

    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/accuracy.md");
    let page = std::fs::read_to_string(page).unwrap();
    let mut faults = Vec::new();
    for line in page.lines().filter(|line| line.starts_with('|')).skip(2) {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        let ["", row, _, _, budget, stated, ""] = cells[..] else {
            panic!("not five cells: {line}");
        };
        match errors.0.remove(row) {
            None => faults.push(format!("{row}: nothing measures it")),
            Some(error) if error > budget.parse().unwrap() => {
                faults.push(format!("{row}: {error} is over the budget of {budget}"));
            }
            Some(error) if format!("{error:.2}") != stated => {
                faults.push(format!("{row}: found {error:.2}, not {stated}"));
            }
            Some(_) => {}
        }
    }
    faults.extend(errors.0.keys().map(|row| format!("{row}: has no row")));
    assert!(
        faults.is_empty(),
        "docs/accuracy.md:\n{}",
        faults.join("\n")
    );
}
