//! Requests on projective tuples, and policies.

use liegauge_reference::gauge::normalize;

use crate::Fields;
use crate::draw::Draw;

/// A policy as liegauge writes it.
pub const POLICY: &str = r#"{"schema_version": 2, "decoder": "strict_decode_v1", "gauge": {"id": "canonical_l2_qpositive_v1", "dtype": "float64", "normalization": "max_scaled_l2", "orientation": "q_nonnegative_then_first_nonzero_numerator"}, "threshold_family": "normalized_denominator_score", "tau": 1e-6, "tau_gap": null, "coordinate_axis": null}"#;

/// [`POLICY`] with other text for its three settings.
pub fn policy_with(tau: &str, tau_gap: &str, axis: &str) -> String {
    let head = &POLICY[..POLICY.find("\"tau\"").expect("it has one")];
    format!(r#"{head}"tau": {tau}, "tau_gap": {tau_gap}, "coordinate_axis": {axis}}}"#)
}

pub fn tuples(draw: &mut Draw) -> Fields {
    let width = if draw.one_in(2) { draw.size(4, 20) } else { 1 };
    let (outer, inner) = if draw.one_in(4) {
        (draw.size(2, 3), draw.size(5, 20))
    } else {
        (draw.size(9, 80), 1)
    };
    let (repeated, p) = (draw.one_in(3), draw.samples(outer * width * inner));
    let mut q = draw.samples(outer * inner);
    if repeated {
        q = q
            .chunks(inner)
            .flat_map(|slab| slab.repeat(width))
            .collect();
        if draw.one_in(4) {
            q[draw.below(p.len())] = draw.edge();
        }
    }
    fields! {width: width, inner: inner, p: p, q: q}
}

fn count(tuples: &Fields) -> usize {
    tuples.floats("p").len() / tuples.int("width") as usize
}

pub fn backward(draw: &mut Draw) -> Fields {
    let tuples = tuples(draw);
    let (grad_p, grad_q) = (
        draw.samples(tuples.floats("p").len()),
        draw.samples(count(&tuples)),
    );
    tuples.and(fields! {grad_p: grad_p, grad_q: grad_q})
}

/// Thresholds, which are often at or just beside `score`.
fn limits(draw: &mut Draw, score: f64) -> Fields {
    let mut limit = || {
        let options = [
            0.5,
            1.0,
            1e-6,
            draw.uniform().abs(),
            score,
            score.next_up(),
            score.next_down(),
        ];
        Some(draw.pick(&options)).filter(|&limit| limit > 0.0 && limit <= 1.0)
    };
    let (tau, gap) = (limit().unwrap_or(0.25), limit());
    fields! {tau: tau, tau_gap: Vec::from_iter(gap.filter(|&gap| gap >= tau))}
}

pub fn decode(draw: &mut Draw) -> Fields {
    let tuples = tuples(draw);
    let numerators = tuples
        .floats("p")
        .iter()
        .step_by(tuples.int("inner") as usize);
    let first = Vec::from_iter(numerators.take(tuples.int("width") as usize).copied());
    let score = normalize(&first, &tuples.floats("q")[..1]).map_or(0.5, |unit| unit[first.len()]);
    let proven = draw.list(count(&tuples), |draw| draw.one_in(8));
    tuples.with("proven", proven).and(limits(draw, score))
}

/// Weights, features and a bias, which often cancel exactly or all but exactly.
fn affine(draw: &mut Draw) -> (Vec<f64>, Vec<f64>, f64) {
    let len = draw.size(4, 40);
    let (mut weights, mut x) = (draw.samples(len), draw.samples(len));
    let bias = match draw.below(4) {
        0 => draw.whole(),
        1 => -weights.iter().zip(&x).map(|(w, x)| w * x).sum::<f64>(),
        choice => {
            let mirrored = Vec::from_iter(x.iter().map(|x| -x));
            x.extend(&weights);
            weights.extend(mirrored);
            if choice == 2 { 0.0 } else { draw.edge() }
        }
    };
    (weights, x, bias)
}

pub fn evidence(draw: &mut Draw) -> Fields {
    let (weights, x, bias) = affine(draw);
    fields! {weights: weights, x: x, bias: bias}
}

pub fn head(draw: &mut Draw) -> Fields {
    let (width, (weights, x, bias)) = (draw.size(3, 9), affine(draw));
    let rows = [draw.samples(width * (x.len() + 1)), weights, vec![bias]].concat();
    let finite = rows
        .into_iter()
        .map(|w| if w.is_finite() { w } else { 1.0 });
    fields! {rows: Vec::from_iter(finite), x: x}.and(limits(draw, 0.1))
}

/// A policy with random settings, and often one character changed.
pub fn policy(draw: &mut Draw) -> Fields {
    let mut number = || {
        let x = draw.samples(1)[0].abs();
        match draw.below(4) {
            0 => "null".to_string(),
            1 => format!("{x:e}"),
            2 => format!("{x:?}"),
            _ => format!("{x:.*E}", draw.below(30)),
        }
    };
    let (tau, gap) = (number().replace("null", "0.5"), number());
    let axis = draw.pick(&[
        "null", "0", "-1", "2.0", "-0", "1e1", "127", "-128", "128", "0.5",
    ]);
    let mut text = policy_with(&tau, &gap, axis);
    if draw.one_in(2) {
        let place = text.len() - draw.size(70, text.len());
        let insert = draw.pick(&[
            "", " ", "\n", "0", "1", "-", "+", ".", "e", ",", "\"", "}", "\\", "é",
        ]);
        text.replace_range(place..place + draw.below(2), insert);
    }
    fields! {text: text}
}
