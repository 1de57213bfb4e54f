//! Programs at points, on grids and on streams, and window averages.

use super::{Suite, spaced};
use crate::Fields;
use crate::draw::EDGES;
use crate::operations::programs::{MONITOR, PROGRAM, RESIDUAL};
use crate::operations::weak::WEAK;
use crate::random::grids::{ADD, Assembler, CALL, DIV, MUL, NEG, POW, SUB, TERM, grid, words};

const FUNCTIONS: [&str; 11] = [
    "abs", "sqrt", "exp", "ln", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh",
];

/// The program of one instruction on the inputs 0 and 1.
fn single(code: usize, b: usize) -> Vec<u64> {
    let mut program = Assembler::default();
    let first = program.derivative(0, [0; 4]);
    program.derivative(1, [0; 4]);
    let result = program.push(code, first, b);
    program.push(TERM, result, 0);
    program.words()
}

/// `u_t + u*u_x - u_xx / 10`, whose inputs are `u_t`, `u`, `u_x` and `u_xx`.
fn burgers() -> Vec<u64> {
    let mut program = Assembler::default();
    let [u_t, u, u_x, u_xx] =
        [[1, 0], [0, 0], [0, 1], [0, 2]].map(|[t, x]| program.derivative(0, [t, x, 0, 0]));
    let viscosity = program.constant(-0.1);
    for term in [
        u_t,
        program.push(MUL, u, u_x),
        program.push(MUL, viscosity, u_xx),
    ] {
        program.push(TERM, term, 0);
    }
    program.words()
}

fn at(program: &[u64], points: usize, inputs: Vec<f64>) -> Fields {
    words(program).and(fields! {points: points, inputs: inputs})
}

pub fn add(suite: &mut Suite) {
    points(suite);
    grids(suite);
    windows(suite);
}

fn points(suite: &mut Suite) {
    let mut group = suite.group(
        &PROGRAM,
        "known",
        "residual.evaluator",
        "swapped operands, or a wrong slope",
    );
    for (name, code, b, value, partials) in [
        ("add", ADD, 1, 5.0, [1.0, 1.0]),
        ("sub", SUB, 1, 1.0, [1.0, -1.0]),
        ("mul", MUL, 1, 6.0, [2.0, 3.0]),
        ("div", DIV, 1, 1.5, [0.5, -0.75]),
        ("pow", POW, 1, 9.0, [6.0, 9.0 * libm::log(3.0)]),
        ("neg", NEG, 0, -3.0, [-1.0, 0.0]),
    ] {
        let known = fields! {residual: [value], magnitude: [f64::abs(value)], partials: partials};
        group.expect(name, at(&single(code, b), 1, vec![3.0, 2.0]), known);
        let edges = [EDGES, EDGES.map(|edge| -edge * 0.75)].concat();
        group.add(
            format_args!("{name}-edge"),
            at(&single(code, b), EDGES.len(), edges),
        );
    }
    group.expect(
        "one-to-nan",
        at(&single(POW, 1), 1, vec![1.0, f64::NAN]),
        fields! {residual: [f64::NAN]},
    );
    let mut group = suite.group(
        &PROGRAM,
        "function",
        "kernel.program",
        "another function's number, or the platform's own mathematics library",
    );
    for (number, name) in FUNCTIONS.into_iter().enumerate() {
        for (kind, x) in [("spaced", spaced(16, 0.01, 5.0)), ("edge", EDGES.to_vec())] {
            group.add(
                format_args!("{name}-{kind}"),
                at(&single(CALL, number), 16, [x, vec![0.0; 16]].concat()),
            );
        }
    }
    let mut group = suite.group(
        &PROGRAM,
        "points",
        "kernel.program",
        "a fused multiply-add, terms summed in another order, or a dropped tail",
    );
    let mut draw = group.draw();
    for count in [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 65] {
        group.add(count, at(&burgers(), count, draw.uniforms(4 * count)));
    }
    let mut group = suite.group(
        &PROGRAM,
        "refused",
        "kernel.program",
        "damaged words that load",
    );
    let good = single(ADD, 1);
    let changed = |place: usize, word: u64| [&good[..place], &[word], &good[place + 1..]].concat();
    for (name, program) in [
        ("empty", vec![]),
        ("magic", changed(0, good[0] + 1)),
        ("truncated", good[..7].to_vec()),
        ("left-over", [&good[..], &[0]].concat()),
        ("input-kind", changed(2, 3 << 48)),
        ("no-such-input", changed(4, 1 << 32 | 2 << 16)),
        ("later-register", single(ADD, 2)),
        ("unused-operand", single(NEG, 1)),
        ("code", single(11, 0)),
        ("function", single(CALL, 11)),
        ("no-term", changed(7, 8 << 32)),
    ] {
        group.refuse(name, at(&program, 1, vec![1.0, 2.0]), "Program");
    }
    suite.random(&PROGRAM, "kernel.program", 50);
}

fn grids(suite: &mut Suite) {
    // u = t + x² has the residual 1 + 2xu - 0.2, and every stencil is exact on it.
    let each = |f: fn(f64, f64) -> f64| {
        Vec::from_iter((0..20).map(|i| f(f64::from(i / 5) * 0.5, f64::from(i % 5) - 1.0)))
    };
    let layout = fields! {accuracy: 2, shape: [4, 5], starts: [0.0, -1.0], steps: [0.5, 1.0], periodic: [false; 2]};
    let known = words(&burgers())
        .and(layout)
        .with("fields", each(|t, x| t + x * x));
    let residual = each(|t, x| 0.8 + 2.0 * x * (t + x * x));
    let mut group = suite.group(
        &RESIDUAL,
        "known",
        "residual.evaluator",
        "swapped axes or steps",
    );
    group.expect(
        "parabola",
        known.clone(),
        fields! {residual: residual.clone()},
    );
    group.expect(
        "constant",
        known.clone().with("fields", [2.0; 20]),
        fields! {relative: 0.0},
    );
    group.refuse("short", known.clone().with("accuracy", 4), "TooFewPoints");
    group.refuse("accuracy", known.clone().with("accuracy", 3), "Accuracy");
    let mut group = suite.group(
        &MONITOR,
        "known",
        "kernel.monitor",
        "a reading for the newest row, and not the middle one",
    );
    group.expect(
        "parabola",
        known,
        fields! {rows: [1, 2], residual: residual[5..15].to_vec()},
    );

    for (op, clause) in [(&RESIDUAL, "kernel.program"), (&MONITOR, "kernel.monitor")] {
        let mut group = suite.group(
            op,
            "burgers",
            clause,
            "a wrong stencil at an end, or a missing sample that is counted",
        );
        let mut draw = group.draw();
        for (accuracy, shape) in [(2, [4, 5]), (2, [7, 9]), (4, [6, 8]), (6, [9, 8])] {
            for periodic in [false, true] {
                let mut u = draw.uniforms(shape[0] * shape[1]);
                let input = words(&burgers()).with("accuracy", accuracy).and(grid(
                    &mut draw,
                    &shape,
                    &[false, periodic],
                ));
                let name = format!("a{accuracy}-{}x{}-periodic-{periodic}", shape[0], shape[1]);
                group.add(&name, input.clone().with("fields", u.clone()));
                u[1] = f64::NAN;
                group.add(name + "-missing", input.with("fields", u));
            }
        }
        suite.random(op, clause, 30);
    }
}

fn windows(suite: &mut Suite) {
    let windows = |half_widths: &[usize], strides: &[usize], margin: usize| {
        fields! {half_widths: half_widths.to_vec(), strides: strides.to_vec(), margins: vec![margin; strides.len()]}
    };
    let mut group = suite.group(
        &WEAK,
        "ramp",
        "kernel.weak",
        "weights that do not add up to 1, or windows in other places",
    );
    let mut draw = group.draw();
    let ramp =
        grid(&mut draw, &[12], &[false]).with("fields", Vec::from_iter((0..12).map(f64::from)));
    // The average of a ramp is its value at the window's centre.
    for (half_width, stride, margin, centres) in [
        (6, 1, 0, vec![5.0, 6.0]),
        (3, 3, 0, vec![2.0, 5.0, 8.0]),
        (2, 4, 1, vec![3.0, 7.0]),
        (1, 5, 2, vec![3.0, 8.0]),
    ] {
        let input = windows(&[half_width], &[stride], margin).and(ramp.clone());
        group.expect(
            format_args!("h{half_width}-d{stride}-m{margin}"),
            input,
            fields! {out: centres},
        );
    }
    for (name, half_width, stride, margin, error) in [
        ("no-width", 0, 1, 0, "Window"),
        ("no-stride", 1, 0, 0, "Window"),
        ("wide", 7, 1, 0, "TooFewPoints"),
        ("margin", 6, 1, 1, "TooFewPoints"),
    ] {
        group.refuse(
            name,
            windows(&[half_width], &[stride], margin).and(ramp.clone()),
            error,
        );
    }
    let mut group = suite.group(
        &WEAK,
        "axes",
        "kernel.weak",
        "axes averaged in another order, or a window that does not wrap",
    );
    for shape in [
        &[9][..],
        &[16],
        &[17],
        &[35],
        &[6, 9],
        &[4, 33],
        &[3, 4, 5],
        &[3, 3, 4, 3],
    ] {
        for periodic in [false, true] {
            let (rank, name) = (
                shape.len(),
                Vec::from_iter(shape.iter().map(usize::to_string)).join("x"),
            );
            let half_widths = Vec::from_iter(shape.iter().map(|len| 2 + len / 8));
            let input = windows(&half_widths, &[1, 2, 1, 2][..rank], 0).and(grid(
                &mut draw,
                shape,
                &vec![periodic; rank],
            ));
            group.add(
                format_args!("{name}-periodic-{periodic}"),
                input.with("fields", draw.uniforms(shape.iter().product())),
            );
        }
    }
    suite.random(&WEAK, "kernel.weak", 40);
}
