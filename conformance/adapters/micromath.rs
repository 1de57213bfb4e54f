//! A port that does not conform: norms and the gauge in `f32`, with micromath's fast square root.
//! It follows the specification otherwise, so its report shows what the shortcut costs.

use std::error::Error;

use micromath::F32Ext;
use serde_json::{Value, json};

fn floats(list: &Value) -> Option<Vec<f32>> {
    let float = |hex: &Value| {
        let bits = u64::from_str_radix(hex.as_str()?, 16).ok()?;
        Some(f64::from_bits(bits) as f32)
    };
    list.as_array()?.iter().map(float).collect()
}

fn hex(value: f32) -> String {
    format!("{:016x}", f64::from(value).to_bits())
}

/// The largest magnitude, and the L2 norm after dividing by it.
fn largest_and_length(values: &[f32]) -> (f32, f32) {
    let magnitudes = values.iter().map(|x| x.abs());
    let largest = magnitudes.max_by(f32::total_cmp).unwrap_or(0.0);
    let squares = values.iter().map(|x| (x / largest) * (x / largest));
    (largest, F32Ext::sqrt(squares.sum::<f32>()))
}

fn l2(values: &[f32]) -> f32 {
    match largest_and_length(values) {
        (0.0, _) => 0.0,
        (largest, length) => largest * length,
    }
}

fn unit_pair(p: f32, q: f32) -> (String, String) {
    let (largest, length) = largest_and_length(&[p, q]);
    let length = length.copysign(if q == 0.0 { p } else { q });
    [p, q].map(|c| hex(c / largest / length + 0.0)).into()
}

/// `None` for what this port leaves out.
fn answer(request: &Value) -> Option<Value> {
    let field = |key| floats(&request[key]);
    Some(match request["op"].as_str()? {
        "norm" if request["kind"] == "l2" => json!({"norm": hex(l2(&field("values")?))}),
        "relative_l2" => {
            let ratio = l2(&field("difference")?) / (l2(&field("reference")?) + 1e-12);
            json!({"ratio": hex(ratio)})
        }
        "gauge" if request["width"] == 1 => {
            let pairs = field("p")?.into_iter().zip(field("q")?);
            let (unit_p, scores): (Vec<_>, Vec<_>) = pairs.map(|(p, q)| unit_pair(p, q)).unzip();
            json!({"unit_p": unit_p, "scores": scores})
        }
        _ => return None,
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut answer = answer(&request).unwrap_or_else(|| json!({"unsupported": "not ported"}));
        answer["id"] = request["id"].clone();
        println!("{answer}");
    }
    Ok(())
}
