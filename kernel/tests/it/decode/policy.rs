use liegauge_kernel::decode::Record;
use liegauge_kernel::policy::PolicyError::{self, *};

use super::*;

const POLICY: &str = r#"{"schema_version":2,"decoder":"strict_decode_v1","gauge":{"id":"canonical_l2_qpositive_v1","dtype":"float64","normalization":"max_scaled_l2","orientation":"q_nonnegative_then_first_nonzero_numerator"},"threshold_family":"normalized_denominator_score","tau":1e-6,"tau_gap":null,"coordinate_axis":null}"#;

fn load(json: &str) -> Result<StrictDecodePolicy, PolicyError> {
    StrictDecodePolicy::from_json(json.as_bytes())
}

fn edited(from: &str, to: &str) -> Result<StrictDecodePolicy, PolicyError> {
    assert!(POLICY.contains(from));
    load(&POLICY.replacen(from, to, 1))
}

fn written(policy: StrictDecodePolicy) -> String {
    String::from_utf8(
        policy
            .to_json(&mut [0; StrictDecodePolicy::JSON_LEN])
            .unwrap()
            .to_vec(),
    )
    .unwrap()
}

/// The digests are `sha256sum`'s, on the encoding that docs/spec/policy.md gives.
#[test]
fn the_hash_follows_the_values_and_not_their_spelling() {
    let hash = load(POLICY).unwrap().hash();
    assert_eq!(
        hash.to_string(),
        "f384c38666949197f73b60f0c4f79a83c8f2409a9021051852aecf320114b72d"
    );
    let spaced = format!("\u{feff}{}\r\n", POLICY.replace(',', " ,\r\n\t"));
    let reordered = POLICY
        .replace(r#""tau":1e-6,"#, "")
        .replacen('{', r#"{"tau":0.000001,"#, 1);
    for same in [
        load(&spaced),
        load(&reordered),
        edited("1e-6", "10.0E-07"),
        edited(":2,", ":2.0,"),
    ] {
        assert_eq!(same.unwrap().hash(), hash);
    }
    let others = [
        ("1e-6", "1.0000000000000002e-6"),
        ("gap\":null", "gap\":1e-6"),
        ("null}", "0}"),
        ("null}", "-1}"),
    ];
    let mut hashes = std::collections::HashSet::from([hash]);
    assert!(
        others
            .into_iter()
            .all(|(from, to)| hashes.insert(edited(from, to).unwrap().hash()))
    );
    assert_eq!(
        edited("null}", "-0.0}").unwrap().hash(),
        edited("null}", "0}").unwrap().hash()
    );
}

#[test]
fn schema_1_loads_with_its_own_hash_and_is_never_written() {
    let old = load(
        &POLICY
            .replace(":2,", ":1,")
            .replace(r#","coordinate_axis":null"#, ""),
    )
    .unwrap();
    assert_eq!((old.schema_version(), old.coordinate_axis()), (1, None));
    assert_eq!(
        old.hash().to_string(),
        "52700f95d3575c4810d5a3659af10bd872663bde13fc285469f5c8a9b0ce1521"
    );
    assert_eq!(written(old), POLICY);
    assert_eq!(edited(":2,", ":1,"), Err(SchemaVersion));
}

#[test]
fn every_algorithm_defining_field_is_checked() {
    let values = POLICY
        .split(":\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap());
    assert_eq!(values.clone().count(), 6);
    for value in values {
        for other in [
            r#""raw""#,
            "null",
            "1",
            &format!("\"{}\"", value.to_uppercase()),
        ] {
            let error = edited(&format!("\"{value}\""), other).unwrap_err();
            assert!(
                matches!(error, Relabelled { expected, .. } if expected == value),
                "{error}"
            );
        }
    }
}

#[test]
fn malformed_policies_are_refused_with_their_cause() {
    let at = |text| POLICY.find(text).unwrap();
    let mut cases = vec![
        (
            "canonical_l2_qpositive_v1",
            "canonical_denominator_v0.6",
            Legacy,
        ),
        (
            "{",
            r#"{"tau_infer":1,"x":"canonical_denominator_v0.6","#,
            Legacy,
        ),
        (":2,", ":3,", SchemaVersion),
        ("gap\":null", "gap\":1e-7", TauGap),
        ("gap\":null", "gap\":1.5", TauGap),
        ("null}", "0.5}", CoordinateAxis),
        ("null}", "128}", CoordinateAxis),
        (r#","coordinate_axis":null"#, "", Missing("coordinate_axis")),
        (r#""tau_gap":null,"#, "", Missing("tau_gap")),
        (r#""dtype":"float64","#, "", Missing("gauge.dtype")),
        ("null}", r#"null,"tau":1e-6}"#, Repeated("tau")),
        ("null}", r#"null,"gauge":{}}"#, Repeated("gauge")),
        (
            "null}",
            r#"null,"decoder":"strict_decode_v1"}"#,
            Repeated("decoder"),
        ),
        ("tau\"", "Tau\"", UnknownField(at("tau\""))),
        ("decoder", "gauge.id", UnknownField(at("decoder"))),
        ("dtype", "tau", UnknownField(at("dtype"))),
        ("null}", "null,}", Syntax(at("coordinate_axis"))),
        ("null}", "null}{}", Syntax(at("coordinate_axis"))),
        ("1e-6", "1,5e-6", Syntax(at("tau\""))),
    ];
    cases.extend(
        [
            "0", "-1e-6", "1.1", "1e999", "1e-999", "null", "NaN", "\"0.5\"", "[1]", "1e",
        ]
        .map(|tau| ("1e-6", tau, Tau)),
    );
    cases.extend(
        ["+1", ".5", "-.5", "01", "1.", "1.e-6", "00.5"]
            .map(|tau| ("1e-6", tau, Number(at("1e-6")))),
    );
    for (from, to, error) in cases {
        assert_eq!(edited(from, to), Err(error), "{to}");
    }
    assert!((0..POLICY.len()).all(|len| load(&POLICY[..len]).is_err()));
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_policy_survives_a_round_trip(a in 1..=1f64.to_bits(), b in 1..=1f64.to_bits(), axis in any::<Option<i8>>()) {
        let policy = StrictDecodePolicy::new(f64::from_bits(a.min(b)), Some(f64::from_bits(a.max(b))), axis).unwrap();
        prop_assert_eq!(load(&written(policy)), Ok(policy));
    }

    #[test]
    fn whatever_loads_is_strict_json_with_the_same_values(at in 0..POLICY.len(), cut in 0..5usize, text in r#"[-+.eE01 ,:"{}\[\]\\n]{0,3}"#) {
        let json = format!("{}{text}{}", &POLICY[..at], POLICY.get(at + cut..).unwrap_or(""));
        if let Ok(policy) = load(&json) {
            let value: serde_json::Value = serde_json::from_str(&json).unwrap();
            prop_assert_eq!((value["tau"].as_f64(), value["tau_gap"].as_f64()), (Some(policy.tau()), policy.tau_gap()));
        }
    }
}

#[test]
fn the_record_of_an_infinite_input_reads_back() {
    let mut core = [f64::INFINITY];
    let record = Record::new(
        decoder(1e-6, None).decode_tuple(&mut core, 1.0, Evidence::Unproven),
        &[NAN; 2],
    );
    let mut json = [0; 200];
    let len = serde_json_core::to_slice(&record, &mut json).unwrap();
    let expected = r#"{"state":"EXECUTION_FAULT","accepted":false,"gap":false,"causes":["non_finite_input"],"score":null,"normalized":null,"core":null}"#;
    assert_eq!(str::from_utf8(&json[..len]), Ok(expected));
    let (back, _) = serde_json_core::from_str::<Record<heapless::Vec<f64, 2>>>(expected).unwrap();
    assert_eq!(format!("{back:?}"), format!("{record:?}"));
}
