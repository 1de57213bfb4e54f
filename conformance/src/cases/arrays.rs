//! The gauge and the decoder on arrays with shapes and axes.

use super::Suite;
use crate::Fields;
use crate::operations::arrays::{DECODE_ARRAYS, NORMALIZE_PROJECTIVE};
use crate::random::tuples::policy_with;

const SHAPE: &str = "ShapeValidationError";

fn arrays(p_shape: &[usize], p: &[f64], q_shape: &[usize], q: &[f64]) -> Fields {
    fields! {p_shape: p_shape.to_vec(), q_shape: q_shape.to_vec(), p: p.to_vec(), q: q.to_vec()}
}

fn to_normalize(arrays: &Fields, axis: Option<i32>) -> Fields {
    arrays
        .clone()
        .and(fields! {axis: Vec::from_iter(axis), dtype: "float64"})
}

fn to_decode(arrays: &Fields, axis: Option<i32>) -> Fields {
    let axis = axis.map_or("null".into(), |axis| axis.to_string());
    arrays
        .clone()
        .with("text", policy_with("0.4", "0.7", &axis))
}

pub fn add(suite: &mut Suite) {
    // As pairs, as rows and as columns, these give three different results.
    let square = arrays(
        &[2, 2],
        &[3.0, -3.0, 0.0, 4.0],
        &[2, 2],
        &[4.0, -4.0, 1.0, 3.0],
    );
    let catches = "a last axis that is taken for a tuple without being asked for";
    let known = fields! {unit_p: [0.6, 0.6, 0.0, 0.8], scores: [0.8, 0.8, 1.0, 0.6]};
    suite
        .group(&NORMALIZE_PROJECTIVE, "pairs", "gauge.pairs", catches)
        .expect("square", to_normalize(&square, None), known);
    let known = fields! {outcomes: ["accepted", "accepted", "accepted", "accepted_in_gap"]};
    suite
        .group(&DECODE_ARRAYS, "pairs", "gauge.pairs", catches)
        .expect("square", to_decode(&square, None), known);

    let mut group = suite.group(
        &NORMALIZE_PROJECTIVE,
        "copies",
        "gauge.shared",
        "denominators that differ along the axis and are accepted",
    );
    for axis in [0, -1] {
        group.refuse(
            axis,
            to_normalize(&square, Some(axis)),
            "PDELieValidationError",
        );
    }
    let rows = arrays(
        &[2, 2],
        &[1.0, 2.0, 1.0, 2.0],
        &[2, 2],
        &[2.0, 2.0, 2.0, 3.0],
    );
    let mut group = suite.group(
        &DECODE_ARRAYS,
        "copies",
        "decode.shared",
        "one tuple's fault that ends the call, or goes unseen",
    );
    group.expect(
        "second-row",
        to_decode(&rows, Some(-1)),
        fields! {outcomes: ["accepted_in_gap", "task_domain_invalid"]},
    );

    let mut group = suite.group(
        &NORMALIZE_PROJECTIVE,
        "witness",
        "gauge.axis",
        "orientation or normalisation per element, where the axis is one tuple",
    );
    let poles = arrays(&[2, 2], &[-3.0, 4.0, 3.0, -4.0], &[2], &[0.0, 0.0]);
    group.expect(
        "poles",
        to_normalize(&poles, Some(1)),
        fields! {unit_p: [0.6, -0.8, 0.6, -0.8]},
    );

    axes(suite);
    types(suite);
}

fn axes(suite: &mut Suite) {
    type Request = fn(&Fields, Option<i32>) -> Fields;
    for (op, clause, request) in [
        (&NORMALIZE_PROJECTIVE, "gauge.axis", to_normalize as Request),
        (&DECODE_ARRAYS, "policy.axis", to_decode),
    ] {
        let mut group = suite.group(
            op,
            "axis",
            clause,
            "the wrong axis, a negative one misread, or Q broadcast along another",
        );
        let mut draw = group.draw();
        for shape in [vec![4], vec![3, 3], vec![2, 3, 4]] {
            let (rank, len) = (shape.len() as i32, shape.iter().product::<usize>());
            for axis in -rank..rank {
                let place = axis.rem_euclid(rank) as usize;
                let (p, q) = (draw.uniforms(len), draw.uniforms(len / shape[place]));
                let slabs = q.chunks(shape[place + 1..].iter().product());
                let repeated = Vec::from_iter(slabs.flat_map(|slab| slab.repeat(shape[place])));
                let [removed, kept] = [&[][..], &[1]]
                    .map(|middle| [&shape[..place], middle, &shape[place + 1..]].concat());
                for (form, q_shape, q) in [
                    ("removed", &removed, &q),
                    ("kept", &kept, &q),
                    ("repeated", &shape, &repeated),
                ] {
                    group.add(
                        format_args!("rank{rank}-axis{axis}-{form}"),
                        request(&arrays(&shape, &p, q_shape, q), Some(axis)),
                    );
                }
            }
        }
        let mut group = suite.group(
            op,
            "shape",
            clause,
            "shapes that are broadcast, or an axis that wraps around",
        );
        for (name, q_shape, axis) in [
            ("no-axis-given", [2, 1], None),
            ("other-axis", [1, 3], Some(1)),
            ("transposed", [3, 2], None),
            ("axis-2", [2, 3], Some(2)),
            ("axis--3", [2, 3], Some(-3)),
        ] {
            let input = arrays(
                &[2, 3],
                &[1.0; 6],
                &q_shape,
                &vec![1.0; q_shape[0] * q_shape[1]],
            );
            group.refuse(name, request(&input, axis), SHAPE);
        }
    }
}

fn types(suite: &mut Suite) {
    let mut group = suite.group(
        &NORMALIZE_PROJECTIVE,
        "float32",
        "gauge.promotion",
        "arithmetic in the input's narrower type",
    );
    let mut draw = group.draw();
    for scale in [1e-38, 1.0, 1e38] {
        let mut narrow = || draw.list(4, |draw| f64::from((draw.uniform() * scale) as f32));
        let input = arrays(&[4], &narrow(), &[4], &narrow());
        group.add(
            format_args!("{scale:e}"),
            to_normalize(&input, None).with("dtype", "float32"),
        );
    }
    let mut group = suite.group(
        &NORMALIZE_PROJECTIVE,
        "complex",
        "gauge.real",
        "an imaginary part that is discarded because it is zero",
    );
    for (name, axis) in [("pairs", None), ("tuple", Some(0))] {
        let input = to_normalize(&arrays(&[2], &[1.0, 2.0], &[2], &[3.0, 3.0]), axis);
        group.refuse(name, input.with("dtype", "complex128"), "TypeError");
    }
}
