//! The kernel's own residual paths, against the host's.

use liegauge::derivatives::Scheme;
use liegauge::equation::{Equation, Parameters};
use liegauge::kernel::grid::{Axis, Grid};
use liegauge::kernel::monitor::{self, Monitor};
use liegauge::kernel::program::{Loaded, Size, Sum};
use liegauge::kernel::residual::{self, Balance, Residual};
use liegauge::kernel::{Error, Isa, NAN};
use liegauge::objects::{Backend, Dim};
use liegauge::residual::{EquationResidual, ResidualEvaluator, equation_for};

use crate::sampled::{bits, circle, interval, sample};
use crate::support::Scratch;

/// Every instruction, more stencils than are kept, and more terms than one pass adds.
const EVERYTHING: &str = "u_ttt + t*u_t*v - u_txy/(2 + v^2) + abs(v_x)^1.5 + sqrt(x + y + 1)*u_xxx \
    = exp(u - v_yy) - 0.3*sin(u)*v_t + 2 - u";

#[test]
fn the_host_the_kernel_and_the_monitor_agree_to_the_bit() {
    let axes = [
        (Dim::Time, interval(23, 0.3, 1.0)),
        (Dim::X, interval(19, 0.0, 1.0)),
        (Dim::Y, circle(13)),
    ];
    let field = sample(&axes, |p| {
        let is_gap = p[0] == 0.3 && p[1] > 0.9;
        [
            libm::sin(7.0 * p[0] * p[1] + p[2]),
            if is_gap {
                -NAN
            } else {
                libm::cos(p[0] - p[2]) * p[1]
            },
        ]
    });
    let trajectory = field.trajectory(0).unwrap();
    let (grid, fields, points) = (trajectory.grid, trajectory.planes.concat(), 19 * 13);
    let row_grid = Grid::new(&[
        Axis {
            len: 1,
            ..grid.axes()[0]
        },
        grid.axes()[1],
        grid.axes()[2],
    ])
    .unwrap();

    for (text, accuracy, reach) in [(EVERYTHING, 2, 2), (EVERYTHING, 8, 5), ("u_xx = v", 4, 0)] {
        let equation = equation_for(&field, Some(text), &Parameters::new()).unwrap();
        let words: Vec<u64> = equation.programs().next().unwrap().words().collect();
        let scheme = Scheme {
            backend: Some(Backend::Finite),
            accuracy: Some(accuracy),
        };
        let evaluator = EquationResidual::new(equation, scheme);
        let (plan, mut host) = (evaluator.plan(&field).unwrap(), Vec::new());
        plan.evaluate(&trajectory, &mut host).unwrap();
        let sizes = plan.term_sizes(&trajectory).unwrap().unwrap();

        let (loaded, size) = (Loaded::<64>::new(&words).unwrap(), Size::of(&words));
        assert_eq!(size, loaded.program().size());
        for (isa, spare) in [
            (Isa::SCALAR, 0),
            (Isa::detect(), 0),
            (Isa::detect(), 50_000),
        ] {
            let mut scratch = vec![NAN; residual::scratch_len(size, points) + spare];
            let mut batch = vec![0.0; grid.points()];
            let residual = Residual::new(loaded.program(), &grid, accuracy).unwrap();
            residual
                .evaluate(isa, &fields, Sum::Residual, &mut batch, &mut scratch)
                .unwrap();
            assert_eq!(bits(&batch), bits(&host));

            let mut memory = vec![NAN; monitor::memory_len(size, points, 2, accuracy) + spare];
            let mut monitor =
                Monitor::new(loaded.program(), &row_grid, 2, accuracy, &mut memory).unwrap();
            for pushed in 0..23 {
                let row = |index: usize| index * points..(index + 1) * points;
                let samples = [&fields[row(pushed)], &fields[row(23 + pushed)]].concat();
                let reading = monitor.push(isa, &samples).unwrap();
                assert_eq!(reading.is_some(), pushed >= 2 * reach);
                let Some(reading) = reading else { continue };
                assert_eq!(reading.row as usize, pushed - reach);
                assert_eq!(bits(reading.residual), bits(&host[row(pushed - reach)]));
                let (so_far, mut whole) = (reach * points..row(pushed - reach).end, Balance::new());
                whole.add(isa, &host[so_far.clone()], &sizes[so_far]);
                assert_eq!(reading.running.to_bits(), whole.relative().to_bits());
            }
        }
    }
}

#[test]
fn blocks_give_the_bits_of_single_points() {
    let equation = Equation::parse(EVERYTHING, &Parameters::new()).unwrap();
    let program = equation.programs().next().unwrap();
    let (count, len) = (program.inputs().len(), 1100);
    let mut columns: Vec<f64> = (0..count * len).map(|i| libm::sin(i as f64)).collect();
    for (i, special) in [-NAN, f64::INFINITY, -0.0, 0.0, 5e-324, -1e300]
        .repeat(30)
        .into_iter()
        .enumerate()
    {
        columns[i * 67] = special;
    }
    let mut scratch = vec![0.0; program.size().block_scratch_len(len)];
    let expected: Vec<f64> = (0..len)
        .map(|at| {
            let point: Vec<f64> = columns[at..].iter().step_by(len).copied().collect();
            program
                .gradient(&point, &mut vec![0.0; count], &mut scratch)
                .unwrap()
        })
        .collect();
    for isa in Isa::available() {
        let (input, mut out) = (|i: usize| &columns[i * len..][..len], vec![0.0; len]);
        program
            .evaluate(isa, Sum::Residual, &input, &mut out, &mut scratch)
            .unwrap();
        assert_eq!(bits(&out), bits(&expected));
    }
}

#[test]
fn the_monitor_notices_a_fault_and_can_start_afresh() {
    let equation = Equation::parse("u_t = u_xx", &Parameters::new()).unwrap();
    let program = equation.programs().next().unwrap();
    let row = Grid::new(&[Axis::bounded(1, 0.0, 0.5), interval(5, 0.0, 4.0)]).unwrap();
    let mut memory = vec![0.0; monitor::memory_len(program.size(), 5, 1, 2)];
    assert_eq!(
        Monitor::new(program, &row, 1, 2, &mut memory[1..]).err(),
        Some(Error::Scratch)
    );
    assert_eq!(
        Monitor::new(program, &row, 0, 2, &mut memory).err(),
        Some(Error::Length)
    );
    let mut monitor = Monitor::new(program, &row, 1, 2, &mut memory).unwrap();
    assert_eq!(monitor.push(Isa::SCALAR, &[0.0; 4]), Err(Error::Length));

    let push = |monitor: &mut Monitor, level: f64| {
        let reading = monitor.push(
            Isa::SCALAR,
            &[0.0, 1.0, 4.0, 9.0, 16.0].map(|x2| x2 + level),
        );
        reading
            .unwrap()
            .map(|reading| [reading.latest, reading.running])
    };
    let readings = [0.0, 1.0, 2.0, 7.0, 8.0, 9.0].map(|level| push(&mut monitor, level));
    assert_eq!(readings[..3], [None, None, Some([0.0, 0.0])]);
    assert_eq!(readings[3].unwrap()[0], 0.5); // u_t = 6 and u_xx = 2
    assert!(matches!(readings[5], Some([0.0, running]) if running > 0.4));
    monitor.restart();
    assert_eq!(push(&mut monitor, 10.0), Some([0.0, 0.0]));
}

#[test]
fn compiled_source_loads_and_damaged_words_do_not() {
    let (scratch, text) = (Scratch::new(), "u_t + u*u_x =\n nu*u_xx");
    let equation = Equation::parse(text, &[("nu".into(), 0.1)].into()).unwrap();
    let expected: Vec<u64> = equation.programs().next().unwrap().words().collect();
    for (language, start) in [
        ("rust", "pub const FLOW: [u64; "),
        ("c", "static const uint64_t flow["),
    ] {
        let source = scratch.ok(&[
            "compile", "--pde", text, "--param", "nu=0.1", "--lang", language, "--name", "flow",
        ]);
        assert!(
            source.contains(start) && source.lines().next().unwrap().ends_with("0.1*u_xx"),
            "{source}"
        );
        let word = |text: &str| u64::from_str_radix(&text[..16], 16).unwrap();
        assert_eq!(
            source.split("0x").skip(1).map(word).collect::<Vec<_>>(),
            expected
        );
    }
    assert!(
        scratch
            .refused(&["compile", "--pde", "u_t = u_xx", "--name", "a b"])
            .contains("name")
    );
    assert!(
        scratch
            .refused(&["compile", "--pde", "u_t = u_xx", "--param", "mu=1"])
            .contains("mu")
    );

    assert_eq!(
        Loaded::<16>::new(&expected).unwrap().program(),
        equation.programs().next().unwrap()
    );
    assert_eq!(Loaded::<4>::new(&expected), Err(Error::Capacity));
    assert_eq!(
        Loaded::<16>::new(&[&expected[..], &[0]].concat()),
        Err(Error::Program)
    );
    for len in 0..expected.len() {
        assert_eq!(Loaded::<16>::new(&expected[..len]), Err(Error::Program));
    }
    // Whatever loads after a flipped bit encodes to the same words: no bit is ignored.
    for bit in 0..64 * expected.len() {
        let mut words = expected.clone();
        words[bit / 64] ^= 1 << (bit % 64);
        if let Ok(loaded) = Loaded::<16>::new(&words) {
            assert!(loaded.program().words().eq(words));
        }
    }
}
