//! A run as text, JSON or JUnit XML.

mod failure;
mod junit;

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Map, Value as Json, json};

pub use failure::explain;
pub use junit::junit;

use crate::budget::ulps;
use crate::fields::hex;
use crate::fuzz::Findings;
use crate::protocol::request;
use crate::run::{Tally, Trial, Verdict};
use crate::{Answer, Difference, Grade, Grades, Status, vectors};

fn by_operation(trials: &[Trial]) -> impl Iterator<Item = &[Trial]> {
    trials.chunk_by(|a, b| a.case.op.name == b.case.op.name)
}

/// Writes up to `shown` failures of each operation, a table, and the verdict at both grades.
pub fn text(out: &mut impl Write, trials: &[Trial], grade: Grade, shown: usize) -> io::Result<()> {
    let mut breaks = Vec::new();
    for group in by_operation(trials) {
        let failed = group
            .iter()
            .filter(|trial| trial.was_asked() && trial.status(grade) == Status::Failed);
        // To break in the same way on one more operation is no news.
        let is_news = |trial: &&Trial| {
            !trial
                .reply
                .as_ref()
                .is_err_and(|what| breaks.contains(what))
        };
        for trial in Vec::from_iter(failed.filter(is_news).take(shown)) {
            writeln!(out, "{}", explain(trial, grade))?;
            breaks.extend(trial.reply.clone().err());
        }
    }

    writeln!(
        out,
        "{:22}cases  bit-exact  in budget  failed  unsupported",
        "operation"
    )?;
    for group in by_operation(trials) {
        let [contract, exact] = Grade::ALL.map(|grade| Tally::of(group, grade));
        let has_bits = group[0].case.grades != Grades::Contract;
        let graded = group.len() - contract.count(Status::Ungraded);
        writeln!(
            out,
            "{:22}{:5}  {:>9}  {:>9}  {:6}  {:11}",
            group[0].case.op.name,
            group.len(),
            if has_bits {
                exact.count(Status::Passed).to_string()
            } else {
                "-".into()
            },
            format!("{}/{graded}", contract.count(Status::Passed)),
            Tally::of(group, grade).count(Status::Failed),
            exact.count(Status::Unsupported),
        )?;
    }
    writeln!(out)?;
    if let unasked @ 1.. = trials.iter().filter(|trial| !trial.was_asked()).count() {
        writeln!(
            out,
            "{unasked} cases failed without being asked, since the program kept breaking"
        )?;
    }
    for each in Grade::ALL {
        let tally = Tally::of(trials, each);
        let [passed, failed, unsupported, _] = Status::ALL.map(|status| tally.count(status));
        let verdict = match tally.verdict() {
            Verdict::Conforms => "conforms",
            Verdict::Partial => "conforms in part",
            Verdict::Fails => "does not conform",
        };
        let name = each.name();
        write!(
            out,
            "{name} grade: {verdict} ({passed} passed, {failed} failed, {unsupported} unsupported)"
        )?;
        match failed > Tally::of(trials, grade).count(Status::Failed) {
            true => writeln!(out, "; see --grade {name}")?,
            false => writeln!(out)?,
        }
    }
    Ok(())
}

fn summary(trials: &[Trial]) -> Map<String, Json> {
    let at = |grade: Grade| {
        let tally = Tally::of(trials, grade);
        let mut counts = json!({"verdict": tally.verdict().name()});
        for status in Status::ALL {
            counts[status.name()] = tally.count(status).into();
        }
        (grade.name().into(), counts)
    };
    Grade::ALL.into_iter().map(at).collect()
}

/// The verdicts, each case's status at `grade`, and everything about each failure.
pub fn json(trials: &[Trial], grade: Grade) -> Json {
    let case = |trial: &Trial| {
        let status = trial.status(grade);
        let mut entry = match status {
            Status::Failed => vectors::to_json(&trial.case),
            _ => json!({"id": trial.case.id}),
        };
        entry["status"] = status.name().into();
        match &trial.reply {
            Err(what) => entry["broken"] = json!(what),
            Ok(Answer::Unsupported(why)) => entry["unsupported"] = json!(why),
            Ok(answer) if status == Status::Failed => {
                entry["actual"] = answer.to_json().into();
                entry["differences"] = trial
                    .case
                    .differences(answer, grade)
                    .iter()
                    .map(difference)
                    .collect();
            }
            Ok(_) => {}
        }
        entry
    };
    let operations = by_operation(trials).map(|group| (group[0].case.op.name, summary(group)));
    json!({
        "vectors": vectors::VERSION,
        "grade": grade.name(),
        "verdict": Tally::of(trials, grade).verdict().name(),
        "grades": summary(trials),
        "operations": Json::from_iter(operations),
        "cases": Json::from_iter(trials.iter().map(case)),
    })
}

fn difference(difference: &Difference) -> Json {
    match difference {
        &Difference::Number {
            field,
            index,
            expected,
            actual,
        } => json!({
            "place": format!("{field}[{index}]"),
            "expected": hex(expected.to_bits()),
            "actual": hex(actual.to_bits()),
            "ulps": ulps(expected, actual),
        }),
        Difference::Other {
            place,
            expected,
            actual,
        } => {
            json!({"place": place, "expected": expected, "actual": actual})
        }
    }
}

/// Writes what a search found in `time`: a mismatch with its request, and the counts.
pub fn findings(
    out: &mut impl Write,
    findings: &Findings,
    grade: Grade,
    time: Duration,
) -> io::Result<()> {
    for (op, count) in &findings.agreed {
        writeln!(out, "{op:22}{count:9}")?;
    }
    let agreed: u64 = findings.agreed.values().sum();
    let (name, skipped) = (grade.name(), findings.skipped);
    writeln!(
        out,
        "{agreed} cases agree at the {name} grade, and {skipped} are unsupported or ungraded, in {time:.1?}"
    )?;
    if let Some(trial @ Trial { case, .. }) = &findings.mismatch {
        writeln!(out, "\n{}", explain(trial, grade))?;
        writeln!(
            out,
            "The request, shrunk:\n{}",
            request(&case.id, case.op, &case.input)
        )?;
    }
    Ok(())
}
