//! Flows and resampling against closed forms.

use core::f64::consts::TAU;

use libm::{cos, exp, sin, tan};
use liegauge_kernel::flow::{Flow, Term};
use liegauge_kernel::grid::{Axis, Grid};
use liegauge_kernel::{Error, Isa, NAN, resample};

pub type Spec<'a> = &'a [(usize, f64, &'a [u8])];

fn terms(spec: Spec) -> Vec<Term> {
    let term = |&(component, coefficient, powers)| Term::new(component, coefficient, powers);
    spec.iter().map(term).collect::<Result<_, _>>().unwrap()
}

pub fn carry(spec: Spec, epsilon: f64, point: &[f64]) -> Vec<f64> {
    let terms = terms(spec);
    let flow = Flow::new(1, point.len() - 1, &terms).unwrap();
    let (mut point, mut scratch) = (point.to_vec(), vec![0.0; flow.scratch_len()]);
    flow.carry(Isa::detect(), epsilon, &mut point, &mut scratch)
        .unwrap();
    point
}

pub fn points(axes: &[Axis]) -> Vec<Vec<f64>> {
    axes.iter().fold(vec![vec![]], |points, axis| {
        let extend = |point: Vec<f64>| {
            (0..axis.len).map(move |i| [point.as_slice(), &[axis.coordinate(i)]].concat())
        };
        points.into_iter().flat_map(extend).collect()
    })
}

fn sample(axes: &[Axis], u: impl Fn(&[f64]) -> f64) -> Vec<f64> {
    points(axes).iter().map(|point| u(point)).collect()
}

/// Also checks that the vector path gives the scalar path's bits, and one NaN.
pub fn transform(spec: Spec, epsilon: f64, axes: &[Axis], fields: &[&[f64]]) -> Vec<f64> {
    let (terms, grid) = (terms(spec), Grid::new(axes).unwrap());
    let flow = Flow::new(axes.len(), fields.len(), &terms).unwrap();
    let on = |isa| {
        let mut out = vec![7.0; grid.points() * fields.len()];
        let mut scratch = vec![f64::NAN; resample::scratch_len(&flow, &grid)];
        resample::transform(isa, &flow, epsilon, &grid, fields, &mut out, &mut scratch).unwrap();
        out
    };
    let scalar = on(Isa::SCALAR);
    let vectors = Isa::available().filter(|isa| *isa != Isa::SCALAR);
    for (a, b) in scalar.iter().cycle().zip(vectors.flat_map(on)) {
        assert_eq!(a.to_bits(), b.to_bits());
        assert!(a.is_finite() || a.to_bits() == NAN.to_bits());
    }
    scalar
}

#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert!(expected.iter().any(|value| value.is_finite()));
    for (place, (a, e)) in actual.iter().zip(expected).enumerate() {
        let agree = (a - e).abs() <= tolerance || (a.is_nan() && e.is_nan());
        assert!(agree, "{a} is not {e} at {place}");
    }
}

/// `u` at `source`, or NaN outside the bounded axes.
fn inside(axes: &[Axis], source: &[f64], u: impl Fn(&[f64]) -> f64) -> f64 {
    let within = |(axis, z): (&Axis, &f64)| {
        let position = (z - axis.start) / axis.step;
        axis.periodic || (-1e-9..=axis.len as f64 - 1.0 + 1e-9).contains(&position)
    };
    match axes.iter().zip(source).all(within) {
        true => u(source),
        false => f64::NAN,
    }
}

#[test]
fn a_path_is_missing_only_past_its_blow_up_in_any_units() {
    for unit in [1e-9, 1.0, 1e12] {
        let steep: Spec = &[(1, 1.0 / unit, &[0, 2])];
        assert!(carry(steep, 0.99, &[0.0, unit])[1].is_finite());
        assert!(carry(steep, 1.01, &[0.0, unit])[1].is_nan());
    }
}

#[test]
fn zeros_in_a_series_do_not_end_it() {
    let tangent = carry(&[(1, 1.0, &[]), (1, 1.0, &[0, 2])], 1.2, &[0.0, 0.0]);
    assert_close(&tangent, &[0.0, tan(1.2)], 1e-14);
    let chain: Spec = &[(0, 1.0, &[]), (1, 1.0, &[1]), (2, 1.0, &[0, 2])];
    assert_close(&carry(chain, 2.0, &[0.0; 3]), &[2.0, 2.0, 1.6], 1e-15);
}

#[test]
fn projective_flow_of_burgers() {
    let axes = [
        Axis::bounded(41, 0.0, 0.025),
        Axis::periodic(70, -3.0, TAU / 70.0),
    ];
    let u = |z: &[f64]| exp(-z[0]) * sin(z[1] + z[0]);
    let spec: Spec = &[
        (0, 1.0, &[2]),
        (1, 1.0, &[1, 1]),
        (2, 1.0, &[0, 1]),
        (2, -1.0, &[1, 0, 1]),
    ];
    for epsilon in [1e-4, 0.1, -0.4, 3.0] {
        let expected = sample(&axes, |z| {
            let scale = 1.0 + epsilon * z[0];
            (inside(&axes, &[z[0] / scale, z[1] / scale], u) + epsilon * z[1]) / scale
        });
        let actual = transform(spec, epsilon, &axes, &[&sample(&axes, u)]);
        assert_close(&actual, &expected, 1e-12);
    }
}

#[test]
fn linear_maps_of_every_pair_of_axes() {
    let axes = [
        Axis::bounded(11, -0.2, 0.04),
        Axis::bounded(12, 0.31, -0.05),
        Axis::bounded(10, -0.22, 0.05),
        Axis::bounded(19, -0.4, 0.045),
    ];
    let u = |z: &[f64]| sin(z[0] + 0.5 * z[1] - z[2] + 0.8 * z[3] + 0.3);
    let (field, epsilon) = (sample(&axes, u), 0.23);
    let power = |axis: usize| core::array::from_fn::<u8, 4, _>(|i| u8::from(i == axis));
    for (a, b) in (0..16)
        .map(|pair| (pair / 4, pair % 4))
        .filter(|(a, b)| a != b)
    {
        let moved = |to_a: [f64; 2], to_b: [f64; 2]| {
            sample(&axes, |z| {
                let mut source = z.to_vec();
                source[a] = to_a[0] * z[a] + to_a[1] * z[b];
                source[b] = to_b[0] * z[a] + to_b[1] * z[b];
                inside(&axes, &source, u)
            })
        };
        let shear = transform(&[(a, 1.0, &power(b))], epsilon, &axes, &[&field]);
        assert_close(&shear, &moved([1.0, -epsilon], [0.0, 1.0]), 1e-12);
        let rotation: Spec = &[(a, -1.0, &power(b)), (b, 1.0, &power(a))];
        let (cos, sin) = (cos(epsilon), sin(epsilon));
        let turned = transform(rotation, epsilon, &axes, &[&field]);
        assert_close(&turned, &moved([cos, sin], [-sin, cos]), 1e-12);
    }
}

#[test]
fn conformal_flow_of_the_wave_equation() {
    let space = Axis::periodic(40, -3.0, TAU / 40.0);
    let axes = [Axis::bounded(14, 0.0, 0.1), space, space];
    let u = |z: &[f64]| cos(z[1] - z[0]) + sin(z[2] + z[0]);
    let spec: Spec = &[
        (0, 1.0, &[2]),
        (0, 1.0, &[0, 2]),
        (0, 1.0, &[0, 0, 2]),
        (1, 2.0, &[1, 1]),
        (2, 2.0, &[1, 0, 1]),
        (3, -1.0, &[1, 0, 0, 1]),
    ];
    for epsilon in [0.001, -0.04] {
        let expected = sample(&axes, |z| {
            let interval = z[0] * z[0] - z[1] * z[1] - z[2] * z[2];
            let scale = 1.0 + 2.0 * epsilon * z[0] + epsilon * epsilon * interval;
            let source = [z[0] + epsilon * interval, z[1], z[2]].map(|z| z / scale);
            inside(&axes, &source, u) / scale.sqrt()
        });
        let actual = transform(spec, epsilon, &axes, &[&sample(&axes, u)]);
        assert_close(&actual, &expected, 1e-10);
    }
}

#[test]
fn fields_turn_into_each_other() {
    let axes = [Axis::bounded(21, 0.0, 0.1)];
    let (u, v) = (sample(&axes, |z| cos(z[0])), sample(&axes, |z| sin(z[0])));
    let spec: Spec = &[(1, -1.0, &[1, 0, 1]), (2, 1.0, &[1, 1])];
    let expected = [cos, sin].map(|f| sample(&axes, |z| f(2.5 * z[0])));
    assert_close(
        &transform(spec, 1.5, &axes, &[&u, &v]),
        &expected.concat(),
        1e-14,
    );
}

#[test]
fn a_wave_steepens_and_then_folds() {
    let axes = [
        Axis::bounded(2, 0.0, 1.0),
        Axis::periodic(256, 0.0, TAU / 256.0),
    ];
    let field = sample(&axes, |z| sin(z[1]));
    for epsilon in [0.01, 0.7, 1.5] {
        let actual = transform(&[(1, 1.0, &[0, 0, 1])], epsilon, &axes, &[&field]);
        // The graph is triple valued within this distance of π, once ε passes 1.
        let fold = (epsilon * epsilon - 1.0).sqrt() - libm::acos(1.0 / epsilon);
        for (z, u) in points(&axes).iter().zip(actual) {
            let distance = (z[1] - TAU / 2.0).abs();
            if distance < fold - 1e-3 {
                assert!(u.is_nan());
            } else if epsilon < 1.0 || distance > fold + 0.03 {
                assert!((u - sin(z[1] - epsilon * u)).abs() < 1e-11, "{u} at {z:?}");
            }
        }
    }
}

#[test]
fn both_axes_follow_the_fields() {
    let axes = [
        Axis::bounded(33, 0.0, 1.0 / 32.0),
        Axis::periodic(50, 0.0, TAU / 50.0),
    ];
    let h = |z: &[f64]| 1.0 + 0.2 * cos(z[1] - z[0]);
    let v = |z: &[f64]| 0.3 * sin(z[1] + z[0]);
    let spec: Spec = &[
        (0, 1.0, &[0, 0, 0, 1]),
        (1, -1.0, &[0, 0, 1]),
        (1, 0.5, &[0, 0, 0, 2]),
    ];
    let actual = transform(spec, 0.3, &axes, &[&sample(&axes, h), &sample(&axes, v)]);
    let expected = [&h as &dyn Fn(&[f64]) -> f64, &v].map(|field| {
        sample(&axes, |z| {
            let source = (0..60).fold([z[0], z[1]], |s, _| {
                [
                    z[0] - 0.3 * v(&s),
                    z[1] - 0.3 * (0.5 * v(&s) * v(&s) - h(&s)),
                ]
            });
            inside(&axes, &source, field)
        })
    });
    // A source on the very edge of the data may fall between the cells' bounding boxes.
    let lost = |(a, e): (&f64, f64)| if a.is_nan() && !e.is_nan() { NAN } else { e };
    let found: Vec<f64> = actual.iter().zip(expected.concat()).map(lost).collect();
    assert_close(&actual, &found, 1e-10);
    let count = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
    assert!(count(&expected.concat()) - count(&found) <= 4);
}

#[test]
fn a_missing_sample_reaches_only_what_reads_it() {
    let axes = [Axis::periodic(40, 0.0, 1.0)];
    let mut field = vec![1.0; 40];
    field[20] = f64::NAN;
    let missing = |spec: Spec, epsilon| {
        let out = transform(spec, epsilon, &axes, &[&field]);
        (0..40).filter(|&i| out[i].is_nan()).collect::<Vec<_>>()
    };
    assert_eq!(missing(&[(0, 1.0, &[])], 2.5), (18..28).collect::<Vec<_>>());
    assert_eq!(missing(&[(0, 1.0, &[])], 0.0), [20]);
    assert_eq!(missing(&[(1, 1.0, &[0, 2])], 0.9), [20]);
}

#[test]
fn short_axes_interpolate_through_all_their_points() {
    for len in 1..12 {
        let axes = [Axis::bounded(len, 0.0, 1.0)];
        let u = |z: &[f64]| libm::pow(z[0] / 4.0, (len.min(10) - 1) as f64);
        let actual = transform(&[(0, 1.0, &[1])], 0.2, &axes, &[&sample(&axes, u)]);
        assert_close(&actual, &sample(&axes, |z| u(&[z[0] * exp(-0.2)])), 1e-10);
        let ring = [Axis::periodic(len, 0.0, 1.0)];
        let field = sample(&ring, |z| z[0]);
        let expected = sample(&ring, |z| (z[0] + 3.0) % len as f64);
        assert_close(
            &transform(&[(0, 1.0, &[])], -3.0, &ring, &[&field]),
            &expected,
            1e-14,
        );
    }
}

#[test]
fn only_an_unread_axis_stays_periodic() {
    let ring = Axis::periodic(8, 0.0, 1.0);
    let terms = terms(&[(0, 1.0, &[]), (2, 1.0, &[0, 1])]);
    let image = resample::image_grid(
        &Flow::new(2, 1, &terms).unwrap(),
        &Grid::new(&[ring; 2]).unwrap(),
    );
    assert_eq!(image.axes(), [ring, Axis::bounded(8, 0.0, 1.0)]);
}

#[test]
fn bad_calls_are_refused() {
    assert_eq!(Term::new(0, 1.0, &[6, 7]), Err(Error::FlowSize));
    assert_eq!(Term::new(0, f64::NAN, &[]), Err(Error::NotFinite));
    let terms = terms(&[(1, 1.0, &[1])]);
    assert_eq!(Flow::new(1, 0, &terms).unwrap_err(), Error::FlowVariable);
    let flow = Flow::new(1, 1, &terms).unwrap();
    let grid = Grid::new(&[Axis::bounded(2, 0.0, 1.0)]).unwrap();
    let call = |epsilon, out: usize, short: usize| {
        let mut scratch = vec![0.0; resample::scratch_len(&flow, &grid) - short];
        let out = &mut vec![0.0; out];
        resample::transform(
            Isa::SCALAR,
            &flow,
            epsilon,
            &grid,
            &[&[0.0; 2]],
            out,
            &mut scratch,
        )
    };
    assert_eq!(call(1.0, 3, 0), Err(Error::Length));
    assert_eq!(call(1.0, 2, 1), Err(Error::Scratch));
    assert_eq!(call(f64::INFINITY, 2, 0), Err(Error::NotFinite));
}
