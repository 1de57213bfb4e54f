//! The gauge and the decoder on arrays as a user passes them.

use liegauge::Array;
use liegauge::decode::{Tuples, decode, normalize_projective, parse_policy};
use liegauge::files::Samples;

use super::decode::{DECODED, encode_ours};
use super::gauge::unit_budget;
use super::input::{exactly, require, sizes};
use super::{Operation, Reply, Stop};
use crate::Fields;

const ARRAYS: &str = "p_shape:I q_shape:I p:F q:F";

/// P and Q, as if read from arrays of `dtype`.
fn arrays(input: &Fields, dtype: &str) -> Reply<(Array, Array)> {
    require(
        ["float64", "float32", "complex128"].contains(&dtype),
        "dtype",
    )?;
    let array = |shape_key, key| -> Reply<Array> {
        let shape = sizes(input, shape_key)?;
        let values = exactly(input, key, Array::checked_len(&shape)?)?;
        let narrow = |&x: &f64| {
            if dtype == "float32" {
                f64::from(x as f32)
            } else {
                x
            }
        };
        let samples = Samples {
            strides: (1..=shape.len())
                .map(|axis| shape[axis..].iter().product())
                .collect(),
            shape,
            real: values.iter().map(narrow).collect(),
            imaginary: (dtype == "complex128").then(|| vec![0.0; values.len()]),
        };
        Ok(samples.into_real()?)
    };
    Ok((array("p_shape", "p")?, array("q_shape", "q")?))
}

pub static NORMALIZE_PROJECTIVE: Operation = operation! {
    "normalize_projective",
    inputs: &[ARRAYS, "axis:I dtype:s"],
    outputs: &["unit_p:F scores:F"],
    ours: |_, input| {
        let (p, q) = arrays(input, input.text("dtype"))?;
        let axis = input.ints("axis").first().map(|&axis| i8::try_from(axis));
        let unit = normalize_projective(&p, &q, axis.transpose().map_err(|_| Stop::Malformed("axis"))?)?;
        Ok(values![unit.p.into_data(), unit.q.into_data()])
    },
    budget: |input, _, _| Some(unit_budget(input)),
};

pub static DECODE_ARRAYS: Operation = operation! {
    "decode_arrays",
    inputs: &[ARRAYS, "text:s"],
    outputs: &[DECODED],
    ours: |_, input| {
        let ((p, q), policy) = (arrays(input, "float64")?, parse_policy(input.text("text").as_bytes())?);
        let results = decode(&Tuples::new(&p, &q, policy.coordinate_axis())?, &policy)?;
        let [scores, cores] = [results.scores(), results.cores_despite_rejection()].map(|array| array.data().to_vec());
        Ok(encode_ours(results.outcomes(), scores, cores))
    },
    budget: |input, _, _| Some(unit_budget(input)),
};
