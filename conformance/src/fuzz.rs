//! Differential testing against the kernel, on seeded random requests.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use rayon::prelude::*;

use crate::draw::{Draw, shrink};
use crate::random::{GENERATORS, Generator};
use crate::run::Trial;
use crate::{Answer, Backend, Case, Grade, Operation, Status};

/// The longest that a mismatch is shrunk.
const SHRINK_TIME: Duration = Duration::from_secs(5);

/// The cases that a thread takes at a time.
const SHARE: u64 = 1000;

/// A seeded, endless sequence of requests.
pub struct Fuzzer {
    seed: u64,
    grade: Grade,
    /// Each generator as often as its weight, taking turns.
    schedule: Vec<&'static Generator>,
}

/// What a search found.
#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// How many cases of each operation agreed.
    pub agreed: BTreeMap<&'static str, u64>,
    /// How many were unsupported, or not part of the grade.
    pub skipped: u64,
    /// The first mismatch, shrunk. The search ends there.
    pub mismatch: Option<Trial>,
}

impl Fuzzer {
    /// The sequence of `seed`, over the operations that are `wanted`. Nothing, if none of them
    /// is an operation of the kernel that takes input.
    pub fn new(seed: u64, grade: Grade, wanted: impl Fn(&Operation) -> bool) -> Option<Self> {
        let chosen = Vec::from_iter(GENERATORS.iter().filter(|generator| wanted(generator.op)));
        let rounds = chosen.iter().map(|generator| generator.weight).max()?;
        let due = |round| {
            chosen
                .iter()
                .copied()
                .filter(move |generator| round < generator.weight)
        };
        let schedule = (0..rounds).flat_map(due).collect();
        Some(Self {
            seed,
            grade,
            schedule,
        })
    }

    /// Compares `ask` with the kernel on the requests numbered `range`.
    pub fn search(
        &self,
        range: Range<u64>,
        mut ask: impl FnMut(&Case) -> Result<Answer, String>,
    ) -> Findings {
        let mut findings = Findings::default();
        for number in range {
            let mut draw = Draw::new(self.seed, number);
            let trial = self.trial(number, &mut draw, &mut ask);
            match trial.status(self.grade) {
                Status::Passed => *findings.agreed.entry(trial.case.op.name).or_default() += 1,
                Status::Unsupported | Status::Ungraded => findings.skipped += 1,
                Status::Failed => {
                    findings.mismatch =
                        Some(self.shrunk(number, trial, draw.into_tape(), &mut ask));
                    break;
                }
            }
        }
        findings
    }

    /// Compares `backend` with the kernel on the first `count` requests, in this process and on
    /// all cores. The findings do not depend on the number of cores.
    pub fn search_in_process(&self, count: u64, backend: Backend) -> Findings {
        let mut all = Findings::default();
        let round = SHARE * 8 * rayon::current_num_threads() as u64;
        for first in (0..count).step_by(round as usize) {
            let starts = Vec::from_iter(
                (first..count.min(first.saturating_add(round))).step_by(SHARE as usize),
            );
            let share = |start: u64| {
                self.search(start..count.min(start + SHARE), |case| {
                    Ok(backend.answer(case.op, &case.input))
                })
            };
            for found in starts.into_par_iter().map(share).collect::<Vec<_>>() {
                for (op, agreed) in found.agreed {
                    *all.agreed.entry(op).or_default() += agreed;
                }
                all.skipped += found.skipped;
                all.mismatch = found.mismatch;
                if all.mismatch.is_some() {
                    return all;
                }
            }
        }
        all
    }

    fn trial(
        &self,
        number: u64,
        draw: &mut Draw,
        ask: &mut impl FnMut(&Case) -> Result<Answer, String>,
    ) -> Trial {
        let Generator { op, input, .. } =
            self.schedule[(number % self.schedule.len() as u64) as usize];
        let input = input(draw);
        let expected = Backend::Kernel.answer(op, &input);
        let mut case = Case::new(
            format!("{}/seed-{}/{number}", op.name, self.seed),
            op,
            input,
            expected,
        );
        if self.grade == Grade::Contract {
            case = case.with_budget();
        }
        Trial {
            reply: ask(&case),
            case,
        }
    }

    fn shrunk(
        &self,
        number: u64,
        trial: Trial,
        tape: Vec<usize>,
        ask: &mut impl FnMut(&Case) -> Result<Answer, String>,
    ) -> Trial {
        let fails = |draw: &mut Draw| {
            Some(self.trial(number, draw, ask))
                .filter(|trial| trial.status(self.grade) == Status::Failed)
        };
        let mut smallest = shrink(tape, trial, SHRINK_TIME, fails);
        if let Answer::Result(_) = smallest.case.expected {
            smallest.case.steps = smallest.case.op.steps_on(&smallest.case.input);
        }
        smallest
    }
}
