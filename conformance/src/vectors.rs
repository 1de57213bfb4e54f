//! The stored cases: one file an operation, and one case a line.

use serde_json::{Map, Value as Json, json};

use crate::fields::declared;
use crate::{Answer, Case, Fields, Grades, OPERATIONS, Operation, Tolerance, Value, cases};

/// The version of the vectors. Their folder is `vectors/v1`.
pub const VERSION: u32 = 1;

/// The cases that are built into this crate.
pub fn stored() -> Vec<Case> {
    let of = |op: &'static Operation| {
        let read = move |line| parse(op, line).expect("a test reads every stored case");
        op.stored.lines().map(read)
    };
    OPERATIONS.into_iter().flat_map(of).collect()
}

/// The name and text of each file that is built into this crate.
pub fn stored_files() -> Vec<(String, String)> {
    Vec::from(OPERATIONS.map(|op| (file_name(op), op.stored.into())))
}

/// The name and text of each file, made afresh.
///
/// # Errors
/// Every case on which the kernel, the reference and the stated answer do not all agree.
pub fn generated_files() -> Result<Vec<(String, String)>, String> {
    let all = cases::all()?;
    let file = |op: &Operation| {
        let own = all.iter().filter(|case| case.op.name == op.name);
        let lines = own.map(|case| to_json(case).to_string() + "\n");
        (file_name(op), lines.collect())
    };
    Ok(OPERATIONS.map(file).into())
}

fn file_name(op: &Operation) -> String {
    format!("{}.jsonl", op.name)
}

pub(crate) fn to_json(case: &Case) -> Json {
    let pair = |(key, tolerance): &(&str, Tolerance)| {
        let pair = Value::from([tolerance.relative, tolerance.absolute]);
        (key.to_string(), pair.to_json())
    };
    json!({
        "id": case.id,
        "clause": case.clause,
        "catches": case.catches,
        "input": case.input.to_json(),
        "expected": case.expected.to_json(),
        "steps": case.steps.to_json(),
        "grades": case.grades.name(),
        "budget": Map::from_iter(case.budget.iter().map(pair)),
    })
}

fn parse(op: &'static Operation, line: &str) -> Option<Case> {
    let json: Json = serde_json::from_str(line).ok()?;
    let text = |key| json[key].as_str().map(String::from);
    let tolerance = |(key, _)| match *Value::from_json("F", &json["budget"][key])?.floats() {
        [relative, absolute] => Some((key, Tolerance { relative, absolute })),
        _ => None,
    };
    Some(Case {
        id: text("id")?,
        op,
        clause: text("clause")?,
        catches: text("catches")?,
        input: Fields::from_json(op.inputs, &json["input"]).ok()?,
        expected: Answer::from_json(op, &json["expected"]).ok()?,
        steps: Fields::present_in(op.steps, &json["steps"]),
        grades: (Grades::ALL.into_iter()).find(|grades| json["grades"] == grades.name())?,
        budget: declared(op.outputs).filter_map(tolerance).collect(),
    })
}
