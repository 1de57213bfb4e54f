//! Requests with programs, windows and flows.

use liegauge::kernel::stencil::min_points;

use crate::Fields;
use crate::draw::Draw;
use crate::fields::hex;

/// A program's words, written as its specification lays them out.
#[derive(Default)]
pub struct Assembler {
    inputs: Vec<u64>,
    words: Vec<u64>,
    registers: usize,
}

pub const ADD: usize = 3;
pub const SUB: usize = 4;
pub const MUL: usize = 5;
pub const DIV: usize = 6;
pub const POW: usize = 7;
pub const NEG: usize = 8;
pub const CALL: usize = 9;
pub const TERM: usize = 10;

impl Assembler {
    /// Adds an instruction, and gives its register.
    pub fn push(&mut self, code: usize, a: usize, b: usize) -> usize {
        self.words
            .push((code as u64) << 32 | (a as u64) << 16 | b as u64);
        self.registers += 1;
        self.registers - 1
    }

    fn input(&mut self, bytes: [u8; 8]) -> usize {
        self.inputs.push(u64::from_be_bytes(bytes));
        self.push(1, self.inputs.len() - 1, 0)
    }

    pub fn coordinate(&mut self, axis: usize) -> usize {
        self.input([0, 1, 0, axis as u8, 0, 0, 0, 0])
    }

    pub fn derivative(&mut self, field: usize, [n0, n1, n2, n3]: [u8; 4]) -> usize {
        self.input([0, 2, 0, field as u8, n0, n1, n2, n3])
    }

    pub fn constant(&mut self, value: f64) -> usize {
        let register = self.push(2, 0, 0);
        self.words.push(value.to_bits());
        register
    }

    pub fn words(&self) -> Vec<u64> {
        let counts = (self.inputs.len() as u64) << 32 | self.registers as u64;
        [
            &[0x4c47_5052_4f47_0001, counts][..],
            &self.inputs,
            &self.words,
        ]
        .concat()
    }

    /// Adds random instructions, of which the last is a term.
    fn finish(mut self, draw: &mut Draw) -> Vec<u64> {
        for _ in 1..draw.size(8, 60) {
            let [a, b] = [(); 2].map(|()| self.registers - 1 - draw.below(self.registers));
            match draw.pick(&[ADD, SUB, MUL, MUL, TERM, TERM, 0, DIV, NEG, CALL, POW]) {
                0 => self.constant(draw.samples(1)[0]),
                CALL => self.push(CALL, a, draw.below(11)),
                code @ (NEG | TERM) => self.push(code, a, 0),
                code => self.push(code, a, b),
            };
        }
        self.push(TERM, self.registers - 1, 0);
        self.words()
    }
}

pub fn words(words: &[u64]) -> Fields {
    fields! {words: Vec::from_iter(words.iter().copied().map(hex))}
}

pub fn program(draw: &mut Draw) -> Fields {
    let (points, inputs) = (draw.size(6, 150), draw.size(3, 8));
    let mut code = Assembler::default();
    for field in 0..inputs {
        code.derivative(field, [0; 4]);
    }
    let mut code = code.finish(draw);
    if draw.one_in(16) {
        let place = draw.below(code.len());
        code[place] ^= 1 << draw.below(64);
    }
    words(&code).and(fields! {points: points, inputs: draw.samples(points * inputs)})
}

/// A grid with random starts and steps, but no fields yet.
pub fn grid(draw: &mut Draw, shape: &[usize], periodic: &[bool]) -> Fields {
    let (starts, steps) = (
        draw.uniforms(shape.len()),
        draw.list(shape.len(), Draw::step),
    );
    fields! {shape: shape.to_vec(), starts: starts, steps: steps, periodic: periodic.to_vec()}
}

/// One or two axes, and now and then up to four.
fn rank(draw: &mut Draw) -> usize {
    draw.size(2, 4)
}

fn equation_on_grid(draw: &mut Draw, streams: bool) -> Fields {
    let (rank, fields) = (rank(draw), draw.size(2, 3));
    let (accuracy, highest) = if rank > 2 {
        (2, 2)
    } else {
        (2 * draw.size(2, 4), draw.size(2, 4))
    };
    let mut periodic = draw.list(rank, |draw| draw.one_in(2));
    periodic[0] &= !streams;
    let room = |&periodic: &bool| {
        min_points(highest, accuracy, periodic) + draw.size(3, 40 / (rank * rank))
    };
    let shape = Vec::from_iter(periodic.iter().map(room));
    let mut code = Assembler::default();
    for _ in 0..draw.size(3, 8) {
        let order = |axis| {
            if axis < rank && draw.one_in(2) {
                draw.size(highest, highest) as u8
            } else {
                0
            }
        };
        let orders = std::array::from_fn(order);
        match draw.one_in(5) {
            true => code.coordinate(draw.below(rank)),
            false => code.derivative(draw.below(fields), orders),
        };
    }
    let input = words(&code.finish(draw))
        .with("accuracy", accuracy)
        .and(grid(draw, &shape, &periodic));
    input.with(
        "fields",
        draw.samples(fields * shape.iter().product::<usize>()),
    )
}

pub fn residual(draw: &mut Draw) -> Fields {
    equation_on_grid(draw, false)
}

pub fn monitor(draw: &mut Draw) -> Fields {
    equation_on_grid(draw, true)
}

pub fn weak(draw: &mut Draw) -> Fields {
    let rank = rank(draw);
    let mut sizes = |usual, rare: usize| {
        draw.list(rank, |draw| {
            draw.size(usual, usual.max(rare / (rank * rank)))
        })
    };
    let (half_widths, strides, margins, room) =
        (sizes(3, 12), sizes(3, 9), sizes(2, 4), sizes(4, 150));
    let margins = Vec::from_iter(margins.iter().map(|margin| margin - 1));
    let shape = Vec::from_iter((0..rank).map(|a| 2 * (half_widths[a] + margins[a]) + room[a] - 2));
    let periodic = draw.list(rank, |draw| draw.one_in(2));
    let input = fields! {half_widths: half_widths, strides: strides, margins: margins}
        .and(grid(draw, &shape, &periodic));
    input.with("fields", draw.samples(shape.iter().product()))
}

/// The fields of a generator whose terms are a component, a coefficient and powers.
pub fn terms<P: AsRef<[usize]>>(terms: &[(usize, f64, P)]) -> Fields {
    fields! {
        components: Vec::from_iter(terms.iter().map(|term| term.0)),
        coefficients: Vec::from_iter(terms.iter().map(|term| term.1)),
        powers: Vec::from_iter(terms.iter().flat_map(|term| term.2.as_ref()).copied()),
    }
}

fn generator(draw: &mut Draw, variables: usize, degree: usize) -> Fields {
    let count = draw.size(3, 6);
    terms(&draw.list(count, |draw| {
        let mut powers = vec![0; variables];
        for _ in 1..draw.size(degree + 1, degree + 3) {
            powers[draw.below(variables)] += 1;
        }
        let coefficient = if draw.one_in(2) {
            draw.uniform()
        } else {
            draw.pick(&[1.0, -1.0, 2.0, 0.0])
        };
        (draw.below(variables), coefficient, powers)
    }))
}

pub fn flow(draw: &mut Draw) -> Fields {
    let variables = 1 + draw.size(3, 15);
    let epsilon = draw.uniform() / draw.pick(&[1.0, 10.0, 1000.0]);
    generator(draw, variables, 2).and(fields! {epsilon: epsilon, point: draw.samples(variables)})
}

pub fn resample(draw: &mut Draw) -> Fields {
    let (rank, fields) = (draw.size(2, 3), draw.size(1, 3));
    // Rows of more than 32 points are fitted.
    let mut shape = draw.list(rank, |draw| draw.size(4, 12 / rank));
    shape[rank - 1] = if draw.one_in(8) {
        30 + draw.size(12, 60)
    } else {
        draw.size(13, 13)
    };
    let periodic = draw.list(rank, |draw| draw.one_in(2));
    let input = grid(draw, &shape, &periodic);
    let steps = Vec::from_iter(
        input
            .floats("steps")
            .iter()
            .zip(&shape)
            .map(|(step, &len)| step / (8 * len) as f64),
    );
    let epsilon = draw.uniform() / draw.pick(&[8.0, 100.0, 10_000.0]);
    let input = generator(draw, rank + fields, 2)
        .with("epsilon", epsilon)
        .and(input)
        .with("steps", steps);
    let samples = draw.samples(fields * shape.iter().product::<usize>());
    input.with("fields", samples)
}
