//! The makers of the stored cases. Where a case states its answer, that comes from the
//! specifications or from mathematics, and the kernel and the host must agree with it.

mod algebra;
mod arrays;
mod decode;
mod flows;
mod fourier;
mod gauge;
mod lines;
mod norms;
mod objects;
mod policy;
mod programs;
mod verify;

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::fmt::Display;

use liegauge::kernel::Isa;

use crate::case::differences;
use crate::draw::Draw;
use crate::operations::Method;
use crate::random::GENERATORS;
use crate::report::explain;
use crate::run::Trial;
use crate::{Answer, Backend, Case, Fields, Grade, Operation, Status};

/// Every NaN in an input. Arithmetic gives a NaN's bits differently from build to build, and
/// these bits also show a port that hands its input's NaN back.
const INPUT_NAN: f64 = f64::from_bits(0xfff8_0000_0000_0123);

/// Every case, or every disagreement.
pub fn all() -> Result<Vec<Case>, String> {
    let mut suite = Suite::default();
    let makers = [
        norms::add,
        lines::add,
        fourier::add,
        gauge::add,
        decode::add,
        policy::add,
        arrays::add,
        programs::add,
        flows::add,
        objects::add,
        algebra::add,
        verify::add,
    ];
    makers.iter().for_each(|add| add(&mut suite));
    match suite.faults.is_empty() {
        true => Ok(suite.cases),
        false => Err(suite.faults.join("\n")),
    }
}

#[derive(Default)]
struct Suite {
    cases: Vec<Case>,
    ids: HashSet<String>,
    faults: Vec<String>,
}

/// Cases of one operation that test one clause and catch one mistake.
struct Group<'a> {
    suite: &'a mut Suite,
    op: &'static Operation,
    name: &'static str,
    clause: &'static str,
    catches: &'static str,
}

impl Suite {
    fn group(
        &mut self,
        op: &'static Operation,
        name: &'static str,
        clause: &'static str,
        catches: &'static str,
    ) -> Group<'_> {
        Group {
            suite: self,
            op,
            name,
            clause,
            catches,
        }
    }

    /// A group of `count` small requests from the fuzzer's generator.
    fn random(&mut self, op: &'static Operation, clause: &'static str, count: usize) {
        let generator = GENERATORS
            .iter()
            .find(|generator| generator.op.name == op.name);
        let input = generator.expect("the operation has a generator").input;
        let mut group = self.group(
            op,
            "random",
            clause,
            "a mistake that only a mix of sizes and odd values shows",
        );
        let mut draw = group.draw();
        let is_small = |input: &Fields| {
            input
                .iter()
                .map(|field| field.1.floats().len())
                .sum::<usize>()
                <= 100
        };
        let inputs = std::iter::repeat_with(|| input(&mut draw)).filter(is_small);
        for (number, input) in inputs.take(count).enumerate() {
            group.add(format_args!("{number:03}"), input);
        }
    }
}

impl Group<'_> {
    /// Choices that follow from the group's name, so that no other group changes them.
    fn draw(&self) -> Draw {
        let bytes = self.op.name.bytes().chain(self.name.bytes());
        Draw::new(
            bytes.fold(0, |seed: u64, byte| {
                seed.wrapping_mul(31).wrapping_add(byte.into())
            }),
            0,
        )
    }

    /// Adds a case whose answer the kernel and the reference agree on.
    fn add(&mut self, name: impl Display, input: Fields) {
        self.expect(name, input, Fields::default());
    }

    /// The same, where some of the outputs are known beforehand, to within their budget.
    fn expect(&mut self, name: impl Display, input: Fields, known: Fields) {
        self.push(name, input, Answer::Result(known));
    }

    /// Adds a case that must be refused.
    fn refuse(&mut self, name: impl Display, input: Fields, error: &str) {
        self.push(name, input, Answer::Error(error.into()));
    }

    fn push(&mut self, name: impl Display, input: Fields, stated: Answer) {
        let (op, id) = (self.op, format!("{}/{}/{name}", self.op.name, self.name));
        let input = input.map_floats(|x| if x.is_nan() { INPUT_NAN } else { x });
        let ours = Backend::Kernel.answer(op, &input);
        let mut case = Case::new(id, op, input, ours.clone()).with_budget();
        (case.clause, case.catches) = (self.clause.into(), self.catches.into());
        if let Answer::Result(_) = ours {
            case.steps = op.steps_on(&case.input);
        }

        let faults = &mut self.suite.faults;
        let states_nothing = matches!(&stated, Answer::Result(known) if known.0.is_empty());
        let wrong = differences(&stated, &ours, &|key| Some(case.tolerance(key)));
        // Only a random case may be refused without saying so.
        let is_excused = states_nothing && self.name == "random";
        if !wrong.is_empty() && !is_excused {
            faults.push(format!("{} is not as stated: {wrong:?}", case.id));
        }
        if let (Method::Open, Answer::Result(known), Answer::Result(outputs)) =
            (op.method, stated, ours)
        {
            case.expected = Answer::Result(outputs.and(known));
        }
        for backend in Isa::available()
            .skip(1)
            .map(Backend::On)
            .chain([Backend::Reference])
        {
            let answer = backend.answer(op, &case.input);
            if case.judge(&answer, Grade::BitExact) == Status::Failed {
                let trial = Trial {
                    case: case.clone(),
                    reply: Ok(answer),
                };
                faults.push(format!("{backend:?} {}", explain(&trial, Grade::BitExact)));
            }
        }
        if !self.suite.ids.insert(case.id.clone()) {
            faults.push(format!("{} is taken", case.id));
        }
        self.suite.cases.push(case);
    }
}

/// `count` values from `low` to `high`, evenly spaced in their logarithm, of alternating sign.
fn spaced(count: usize, low: f64, high: f64) -> Vec<f64> {
    let (low, high) = (libm::log2(low), libm::log2(high));
    let value = |i: usize| libm::exp2(low + (high - low) * i as f64 / (count - 1) as f64);
    (0..count)
        .map(|i| if i % 2 == 0 { value(i) } else { -value(i) })
        .collect()
}

/// `len` samples over one period of `cos(mode * x + phase)`.
fn wave(len: usize, mode: usize, phase: f64) -> Vec<f64> {
    let angle = |i| TAU * (mode * i % len) as f64 / len as f64 + phase;
    (0..len).map(|i| libm::cos(angle(i))).collect()
}

fn times(values: &[f64], factor: f64) -> Vec<f64> {
    values.iter().map(|x| x * factor).collect()
}
