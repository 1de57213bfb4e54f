use liegauge::json::{self, ToJson, json, object};
use liegauge::objects::{Canonical, DefinitionType, FieldBatch, ResidualBatch, ResidualParts};
use liegauge::random::Random;
use liegauge::{Array, ErrorKind};

use crate::objects::field;

fn round_trip(residual: Array) -> Array {
    let (definition_type, normalization) = (DefinitionType::Analytic, "none".into());
    let parts = ResidualParts {
        residual,
        definition_type,
        normalization,
        diagnostics: object! {},
    };
    let text = ResidualBatch::new(parts).unwrap().to_json();
    serde_json::from_str::<serde::de::IgnoredAny>(&text).expect("strict JSON");
    ResidualBatch::from_json(text)
        .unwrap()
        .into_parts()
        .residual
}

#[test]
fn every_bit_of_every_shape_survives() {
    let mut random = Random::new(1);
    let edges = [
        117.63331139400017,
        -0.0,
        5e-324,
        f64::MAX,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    // The last two cross the writer's blocks.
    let shapes: [&[usize]; 8] = [
        &[],
        &[0],
        &[2, 0],
        &[7],
        &[1, 1, 1],
        &[2, 1, 3, 1],
        &[8193, 1],
        &[3, 331, 67, 2],
    ];
    for shape in shapes {
        let any = || Some(f64::from_bits(random.below(usize::MAX) as u64)).filter(|x| !x.is_nan());
        let data = edges
            .into_iter()
            .chain(std::iter::repeat_with(any).flatten());
        let array = Array::new(shape, data.take(shape.iter().product()).collect()).unwrap();
        let bits = |array: &Array| array.data().iter().map(|x| x.to_bits()).collect::<Vec<_>>();
        let back = round_trip(array.clone());
        assert!(
            back.shape() == shape && bits(&back) == bits(&array),
            "{shape:?}"
        );
    }
}

#[test]
fn pythons_extensions_are_read_and_written_strictly() {
    let extra = r#""big":123456789012345678901234567890,"deep":[{"a":NaN,"b":-Infinity}],"nu""#;
    let text = field()
        .to_json()
        .replace(r#""nu""#, extra)
        .replace("[1.0,7.0]", "[NaN,Infinity]");
    let strict = text
        .replace("NaN", "null")
        .replace(":-Infinity", r#":"-Infinity""#)
        .replace(",Infinity", r#","Infinity""#);
    for text in [&text, &strict] {
        assert_eq!(FieldBatch::from_json(text).unwrap().to_json(), strict);
    }
}

#[test]
fn byte_order_marks_are_honoured() {
    let text = format!("\u{feff}{:#}", json!({"name": "θ"})).replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(json::parse(bytes).unwrap(), json!({"name": "θ"}));
    }
}

#[test]
fn bad_documents_say_where() {
    let message = |text: &str| {
        FieldBatch::from_json(text)
            .unwrap_err()
            .message()
            .to_owned()
    };
    assert!(
        message(r#"{"a": [0, {"b": 1, "b": 2}]}"#).starts_with("a[1].b: this key appears twice")
    );
    assert!(message("{\n\"values\": [1,,2]}").starts_with("line 2 column 14: "));
    assert!(message(" \n").contains("empty"));
    assert!(message("[1]").contains("expected an object"));
    for (start, level) in [
        ("", "["),
        ("", r#"{"a":"#),
        (r#"{"values":"#, "["),
        (r#"{"values":"#, r#"[{"values":"#),
    ] {
        let error = FieldBatch::from_json(start.to_owned() + &level.repeat(100_000)).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Scope | ErrorKind::Schema));
        assert!(error.message().len() < 200, "{error}");
    }
}

#[test]
fn damaged_documents_never_panic_and_what_loads_is_stable() {
    let (text, alphabet) = (field().to_json().into_bytes(), br#"[]{}",:-.0159eENnItf\ "#);
    let mut random = Random::new(2);
    for _ in 0..20_000 {
        let mut damaged = text.clone();
        for _ in 0..=random.below(3) {
            let start = random.below(damaged.len() - 4);
            damaged.splice(
                start..start + random.below(4),
                [alphabet[random.below(alphabet.len())]],
            );
        }
        if let Ok(text) = FieldBatch::from_json(&damaged).map(|field| field.to_json()) {
            assert_eq!(FieldBatch::from_json(&text).unwrap().to_json(), text);
        }
    }
}
