//! One test case, and how an answer to it is judged.

use liegauge::random::Random;
use serde_json::{Map, Value as Json};

use crate::operations::Method;
use crate::{Answer, Backend, Fields, Operation, Tolerance, Value};

/// How closely an implementation must agree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Grade {
    /// The same states, classes and errors, and numbers inside their budgets
    Contract,
    /// The same bits, wherever they are specified
    BitExact,
}

impl Grade {
    /// Both, the easier first.
    pub const ALL: [Self; 2] = [Self::Contract, Self::BitExact];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["contract", "bit-exact"][self as usize]
    }
}

/// The grades that a case is made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grades {
    /// Its bits for one grade, and its budget for the other.
    Both,
    /// Honest implementations may differ on it, so the contract grade passes over it.
    BitExact,
    /// Its bits are not specified, so both grades use its budget.
    Contract,
}

impl Grades {
    pub(crate) const ALL: [Self; 3] = [Self::Both, Self::BitExact, Self::Contract];

    pub(crate) fn name(self) -> &'static str {
        ["both", "bit-exact", "contract"][self as usize]
    }
}

/// How a case ended, at one grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// The answer is right.
    Passed,
    /// It is wrong, or there is none.
    Failed,
    /// The implementation declined.
    Unsupported,
    /// The case is not part of this grade.
    Ungraded,
}

impl Status {
    /// All four.
    pub const ALL: [Self; 4] = [
        Self::Passed,
        Self::Failed,
        Self::Unsupported,
        Self::Ungraded,
    ];

    /// Its name in a report.
    pub fn name(self) -> &'static str {
        ["passed", "failed", "unsupported", "ungraded"][self as usize]
    }
}

/// A request and the answer that it should get.
#[derive(Debug, Clone)]
pub struct Case {
    /// Unique: the operation, a group, and a name.
    pub id: String,
    /// The operation.
    pub op: &'static Operation,
    /// The rule that it tests.
    pub clause: String,
    /// The mistake that it would catch.
    pub catches: String,
    /// The request's fields.
    pub input: Fields,
    /// The right answer.
    pub expected: Answer,
    /// Intermediate values.
    pub steps: Fields,
    /// The grades that it is made for.
    pub grades: Grades,
    /// The tolerance of each field of floats, at the contract grade.
    pub budget: Vec<(&'static str, Tolerance)>,
}

/// One way in which an answer is not the expected one.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs)]
pub enum Difference {
    /// One float.
    Number {
        field: &'static str,
        index: usize,
        expected: f64,
        actual: f64,
    },
    /// Anything else, in words.
    Other {
        place: String,
        expected: String,
        actual: String,
    },
}

impl Case {
    /// A case without a clause, a budget or steps, which only the bit-exact grade can judge.
    pub(crate) fn new(id: String, op: &'static Operation, input: Fields, expected: Answer) -> Self {
        Self {
            id,
            op,
            clause: String::new(),
            catches: String::new(),
            input,
            expected,
            steps: Fields::default(),
            grades: Grades::BitExact,
            budget: Vec::new(),
        }
    }

    /// Adds the budget, unless honest implementations may differ by more.
    pub(crate) fn with_budget(mut self) -> Self {
        let none = Fields::default();
        let outputs = match &self.expected {
            Answer::Result(outputs) => outputs,
            _ => &none,
        };
        let tolerance = |key| (self.op.budget)(&self.input, outputs, key);
        let floats = outputs.iter().filter(|field| !field.1.floats().is_empty());
        let budget = floats
            .map(|(key, _)| Some((key, tolerance(key)?)))
            .collect();
        if let (Some(budget), Some(_)) = (budget, tolerance("")) {
            self.budget = budget;
            self.grades = match self.op.method {
                Method::Open => Grades::Contract,
                Method::Sensitive if !self.is_well_conditioned() => Grades::BitExact,
                _ => Grades::Both,
            };
        }
        if self.grades == Grades::BitExact {
            self.budget.clear();
        }
        self
    }

    /// Whether a few ulps in the input leave the result well inside the budget.
    fn is_well_conditioned(&self) -> bool {
        let tight = |key| Some(self.tolerance(key).scaled(1.0 / 16.0));
        let mut random = Random::new(0);
        (0..3).all(|_| {
            let nudge = |x| x * (1.0 + random.uniform(-16.0, 16.0) * f64::EPSILON);
            let mut input = self.input.clone().map_floats(nudge);
            // Copies of a denominator must stay equal, and thresholds in their range.
            for (key, value) in self.input.iter() {
                if matches!(key, "q" | "tau" | "tau_gap") {
                    input = input.with(key, value.clone());
                }
            }
            let answer = Backend::Kernel.answer(self.op, &input);
            differences(&self.expected, &answer, &tight).is_empty()
        })
    }

    /// The tolerance of one output field.
    pub fn tolerance(&self, field: &str) -> Tolerance {
        let entry = self.budget.iter().find(|entry| entry.0 == field);
        entry.map(|entry| entry.1).unwrap_or_default()
    }

    /// Whether `grade` holds this case to its budget, and not to its bits.
    pub fn uses_budget(&self, grade: Grade) -> bool {
        grade == Grade::Contract || self.grades == Grades::Contract
    }

    /// Everything that is wrong with `answer`.
    pub fn differences(&self, answer: &Answer, grade: Grade) -> Vec<Difference> {
        let tolerance = |key| self.uses_budget(grade).then(|| self.tolerance(key));
        differences(&self.expected, answer, &tolerance)
    }

    /// Grades `answer`.
    pub fn judge(&self, answer: &Answer, grade: Grade) -> Status {
        if grade == Grade::Contract && self.grades == Grades::BitExact {
            Status::Ungraded
        } else if matches!(answer, Answer::Unsupported(_)) {
            Status::Unsupported
        } else if self.differences(answer, grade).is_empty() {
            Status::Passed
        } else {
            Status::Failed
        }
    }
}

/// The tolerance of a field, or nothing if its bits must match.
type Tolerances<'a> = &'a dyn Fn(&'static str) -> Option<Tolerance>;

fn other(place: impl ToString, expected: impl ToString, actual: impl ToString) -> Difference {
    Difference::Other {
        place: place.to_string(),
        expected: expected.to_string(),
        actual: actual.to_string(),
    }
}

pub(crate) fn differences(
    expected: &Answer,
    actual: &Answer,
    within: Tolerances,
) -> Vec<Difference> {
    let form = |answer: &Answer| match answer {
        Answer::Result(_) => "a result".to_string(),
        Answer::Error(name) => format!("the error {name:?}"),
        Answer::Unsupported(_) => "unsupported".to_string(),
    };
    let mut found = Vec::new();
    if let (Answer::Result(expected), Answer::Result(actual)) = (expected, actual) {
        for (field, value) in expected.iter() {
            match actual.get(field) {
                Some(actual) => compare(field, value, actual, within(field), &mut found),
                None => found.push(other(field, "a value", "none")),
            }
        }
    } else if form(expected) != form(actual) {
        found.push(other("answer", form(expected), form(actual)));
    }
    found
}

pub(crate) fn compare(
    field: &'static str,
    expected: &Value,
    actual: &Value,
    tolerance: Option<Tolerance>,
    found: &mut Vec<Difference>,
) {
    let len = |value: &Value| value.floats().len() + value.ints().len() + value.texts().len();
    if len(expected) != len(actual) {
        let place = format!("length of {field}");
        return found.push(other(place, len(expected), len(actual)));
    }
    let place = |index: usize| match len(expected) {
        1 => field.to_string(),
        _ => format!("{field}[{index}]"),
    };
    for (index, (&expected, &actual)) in expected.floats().iter().zip(actual.floats()).enumerate() {
        let same_bits = expected.to_bits() == actual.to_bits();
        if !same_bits && !tolerance.is_some_and(|tolerance| tolerance.allows(expected, actual)) {
            found.push(Difference::Number {
                field,
                index,
                expected,
                actual,
            });
        }
    }
    let ints = expected.ints().iter().zip(actual.ints()).enumerate();
    let unequal = ints.filter(|(_, (a, b))| a != b);
    found.extend(unequal.map(|(index, (a, b))| other(place(index), a, b)));
    for (index, (a, b)) in expected.texts().iter().zip(actual.texts()).enumerate() {
        if field == "written" {
            compare_json(field, &document(a), &document(b), found);
        } else if a != b {
            found.push(other(place(index), format!("{a:?}"), format!("{b:?}")));
        }
    }
}

/// A written object without its null keys, or the text itself if it is no strict JSON object.
fn document(text: &str) -> Json {
    let object = serde_json::from_str::<Map<String, Json>>(text);
    object.map_or(text.into(), |object| {
        object
            .into_iter()
            .filter(|pair| !pair.1.is_null())
            .collect()
    })
}

fn compare_json(place: &str, expected: &Json, actual: &Json, found: &mut Vec<Difference>) {
    match (expected, actual) {
        (Json::Object(a), Json::Object(b)) => {
            for key in a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))) {
                let place = format!("{place}.{key}");
                match (a.get(key), b.get(key)) {
                    (Some(a), Some(b)) => compare_json(&place, a, b, found),
                    (Some(a), None) => found.push(other(place, a, "no such key")),
                    (None, _) => found.push(other(place, "no such key", &b[key])),
                }
            }
        }
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() => {
            for (index, (a, b)) in a.iter().zip(b).enumerate() {
                compare_json(&format!("{place}[{index}]"), a, b, found);
            }
        }
        (Json::Number(a), Json::Number(b)) if a.as_f64() == b.as_f64() => {}
        (a, b) if a == b => {}
        (a, b) => found.push(other(place, a, b)),
    }
}
