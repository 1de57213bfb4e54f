//! Putting cases to a program, and the verdict on its answers.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::process::Program;
use crate::{Answer, Case, Grade, Status};

/// The rest of an operation's cases fail unasked once it has wasted this many timeouts.
const TIMEOUTS_AN_OPERATION: u32 = 3;

/// A program that has never answered is given up after this many timeouts, or this many tries.
const TIMEOUTS_WITHOUT_AN_ANSWER: u32 = 3;
const TRIES_WITHOUT_AN_ANSWER: usize = 40;

const NOT_ASKED: &str = "it was not asked";

/// A case, and what came of it.
#[derive(Debug, Clone)]
pub struct Trial {
    /// The case.
    pub case: Case,
    /// The program's answer, or what it did in place of answering.
    pub reply: Result<Answer, String>,
}

impl Trial {
    /// False if the program had been given up before this case.
    pub fn was_asked(&self) -> bool {
        !self
            .reply
            .as_ref()
            .is_err_and(|what| what.starts_with(NOT_ASKED))
    }

    /// Breaking the protocol fails a case at either grade.
    pub fn status(&self, grade: Grade) -> Status {
        let judge = |answer| self.case.judge(answer, grade);
        self.reply.as_ref().map_or(Status::Failed, judge)
    }
}

/// Puts every case to `program`. The trials come back in the order of `cases`.
pub fn run(program: &mut Program, cases: Vec<Case>) -> Vec<Trial> {
    // One case of each operation goes first, so that a program is not given up for one operation.
    let mut order = Vec::from_iter(0..cases.len());
    order.sort_by_key(|&i| i > 0 && cases[i].op.name == cases[i - 1].op.name);

    let (timeout, began) = (program.timeout(), Instant::now());
    let mut replies = vec![Err(String::new()); cases.len()];
    let mut wasted: HashMap<&str, Duration> = HashMap::new();
    let (mut has_answered, mut culprit) = (false, None);
    for (tries, i) in order.into_iter().enumerate() {
        let op = cases[i].op.name;
        let is_hopeless = tries >= TRIES_WITHOUT_AN_ANSWER
            || began.elapsed() >= timeout * TIMEOUTS_WITHOUT_AN_ANSWER;
        if !has_answered && is_hopeless {
            replies[i] = Err(format!("{NOT_ASKED}, since it had never answered"));
        } else if wasted
            .get(op)
            .is_some_and(|&time| time >= timeout * TIMEOUTS_AN_OPERATION)
        {
            replies[i] = Err(format!(
                "{NOT_ASKED}, since it kept breaking on this operation"
            ));
        } else {
            let asked = Instant::now();
            replies[i] = program.ask(&cases[i]);
            has_answered |= program.is_running();
            // The operation that broke the program also pays for starting it again.
            let broke = (!program.is_running()).then_some(op);
            if let Some(op) = broke.or(culprit) {
                *wasted.entry(op).or_default() += asked.elapsed();
            }
            culprit = broke;
        }
    }
    let trials = cases.into_iter().zip(replies);
    trials.map(|(case, reply)| Trial { case, reply }).collect()
}

/// How many trials ended in each way, at one grade.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally([usize; 4]);

impl Tally {
    /// Counts `trials`.
    pub fn of(trials: &[Trial], grade: Grade) -> Self {
        let mut counts = [0; 4];
        trials
            .iter()
            .for_each(|trial| counts[trial.status(grade) as usize] += 1);
        Self(counts)
    }

    /// How many have `status`.
    pub fn count(self, status: Status) -> usize {
        self.0[status as usize]
    }

    /// What the counts come to.
    pub fn verdict(self) -> Verdict {
        if self.count(Status::Failed) > 0 || self.count(Status::Passed) == 0 {
            Verdict::Fails
        } else if self.count(Status::Unsupported) > 0 {
            Verdict::Partial
        } else {
            Verdict::Conforms
        }
    }
}

/// The verdict on a run, at one grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Every case passed.
    Conforms,
    /// Some cases passed, and the rest are unsupported.
    Partial,
    /// A case failed, or none passed.
    Fails,
}

impl Verdict {
    /// Its name in a report.
    pub fn name(self) -> &'static str {
        ["conforms", "partial", "fails"][self as usize]
    }
}
