//! One failure, for a person to read.

use crate::budget::ulps;
use crate::case::compare;
use crate::run::Trial;
use crate::{Answer, Case, Difference, Fields, Grade, Value};

/// How many entries of a list, characters of a text and differences are shown.
const ENTRIES: usize = 12;
const CHARACTERS: usize = 900;
const DIFFERENCES: usize = 4;

/// The case, its input, and how the answer is wrong. It holds no control character but line feeds.
pub fn explain(trial: &Trial, grade: Grade) -> String {
    let case = &trial.case;
    let mut parts = vec![
        ("clause", case.clause.clone()),
        ("catches", case.catches.clone()),
        ("input", listing(&case.input)),
        ("expected", outcome(case, &case.expected)),
    ];
    match &trial.reply {
        Err(what) => parts.push(("actual", what.clone())),
        Ok(answer) => {
            parts.push(("actual", outcome(case, answer)));
            if let (Answer::Result(_), Answer::Result(actual)) = (&case.expected, answer) {
                let budgeted = case.uses_budget(grade).then_some(case);
                parts.push((
                    "wrong",
                    differences(&case.differences(answer, grade), budgeted),
                ));
                parts.push(("steps", listing(&case.steps)));
                parts.push((
                    "diverges",
                    differences(&diverging_steps(case, actual), None),
                ));
            }
        }
    }
    let mut text = format!("FAILED {}\n", case.id);
    for (label, part) in parts {
        for (number, line) in part.lines().enumerate() {
            let line = line.replace(
                |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
                "\u{fffd}",
            );
            text += &format!("  {:9} {line}\n", if number == 0 { label } else { "" });
        }
    }
    text
}

fn diverging_steps(case: &Case, actual: &Fields) -> Vec<Difference> {
    let mut found = Vec::new();
    for (key, expected) in case.steps.iter() {
        actual
            .get(key)
            .inspect(|actual| compare(key, expected, actual, None, &mut found));
    }
    found
}

fn outcome(case: &Case, answer: &Answer) -> String {
    match answer {
        Answer::Result(fields) => {
            let outputs = fields
                .0
                .iter()
                .filter(|field| case.steps.get(field.0).is_none());
            listing(&Fields(outputs.cloned().collect()))
        }
        Answer::Error(name) => format!("the error {}", clipped(name)),
        Answer::Unsupported(why) => format!("unsupported: {}", clipped(why)),
    }
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Short fields share a line.
fn listing(fields: &Fields) -> String {
    fn list<T>(entries: &[T], show: impl Fn(&T) -> String) -> String {
        let shown = Vec::from_iter(entries.iter().take(ENTRIES).map(show)).join(", ");
        match entries.len() > ENTRIES {
            true => format!("[{shown}, … {} in all]", entries.len()),
            false => format!("[{shown}]"),
        }
    }
    let mut lines: Vec<String> = Vec::new();
    for (key, value) in fields.iter() {
        let shown = match value {
            Value::Int(n) => n.to_string(),
            Value::Float(x) => format!("{x:?}"),
            Value::Text(text) => clipped(text),
            Value::Ints(entries) => list(entries, i64::to_string),
            Value::Floats(entries) => list(entries, |x| format!("{x:?}")),
            Value::Texts(entries) => list(entries, |text| clipped(text)),
        };
        match lines.last_mut() {
            Some(line) if line.len() + shown.len() < 70 => *line += &format!("  {key}={shown}"),
            _ => lines.push(format!("{key}={shown}")),
        }
    }
    lines.join("\n")
}

/// `budgeted` is the case, if it was held to its budget.
fn differences(all: &[Difference], budgeted: Option<&Case>) -> String {
    let describe = |difference: &Difference| match difference {
        &Difference::Number {
            field,
            index,
            expected,
            actual,
        } => {
            let mut distance = match ulps(expected, actual) {
                None if expected.is_nan() && actual.is_nan() => "another NaN".into(),
                None => "only one is NaN".into(),
                Some(0) => "the other zero".into(),
                Some(1) => "1 ulp apart".into(),
                Some(ulps) => format!("{ulps} ulps apart"),
            };
            if let Some(case) = budgeted.filter(|_| (actual - expected).is_finite()) {
                let (gap, allowed) = (
                    (actual - expected).abs(),
                    case.tolerance(field).around(expected),
                );
                distance += &format!(", off by {gap:.1e} where the budget is {allowed:.1e}");
            }
            let show = |x: f64| format!("{:016x}  {x:?}", x.to_bits());
            format!(
                "{field}[{index}]: {distance}\n  expected {}\n  actual   {}",
                show(expected),
                show(actual)
            )
        }
        Difference::Other {
            place,
            expected,
            actual,
        } => {
            format!(
                "{}: expected {}, actual {}",
                clipped(place),
                clipped(expected),
                clipped(actual)
            )
        }
    };
    let mut lines = Vec::from_iter(all.iter().take(DIFFERENCES).map(describe));
    if all.len() > DIFFERENCES {
        lines.push(format!("and {} more", all.len() - DIFFERENCES));
    }
    lines.join("\n")
}
