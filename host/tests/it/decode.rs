//! Decoding arrays and files, and the policy commands.

use liegauge::decode::*;
use liegauge::files::Input;
use liegauge::json::{self, Value, json};
use liegauge::kernel::gauge::Fault;
use liegauge::{Array, ErrorKind};

use crate::support::Scratch;

fn array(shape: &[usize], data: &[f64]) -> Array {
    Array::new(shape, data.to_vec()).unwrap()
}

fn column(output: &Value, key: &str) -> Value {
    output["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result[key].clone())
        .collect()
}

#[test]
fn arrays_are_pairs_unless_an_axis_is_given() {
    let (p, q) = (
        array(&[2, 2], &[3.0, 0.0, 0.0, 4.0]),
        array(&[2, 2], &[-4.0, 3.0, -4.0, 3.0]),
    );
    let pairs = normalize_projective(&p, &q, None).unwrap();
    assert_eq!(
        (pairs.p.data(), pairs.q.data()),
        (&[-0.6, 0.0, 0.0, 0.8][..], &[0.8, 1.0, 1.0, 0.6][..])
    );
    let (once, flat) = (array(&[1, 2], &[-4.0, 3.0]), array(&[2], &[-4.0, 3.0]));
    for (q, axis) in [(&q, 0), (&once, -2), (&flat, 0)] {
        let unit = normalize_projective(&p, q, Some(axis)).unwrap();
        assert_eq!((&unit.p, unit.q), (&pairs.p, array(&[2], &[0.8, 0.6])));
    }
    let refusal = |q, axis| normalize_projective(&p, q, axis).unwrap_err().kind();
    assert_eq!(
        [
            refusal(&flat, None),
            refusal(&q, Some(2)),
            refusal(&once, Some(1))
        ],
        [ErrorKind::Shape; 3]
    );

    // Denominators that differ stop the eager call, but are only a result of decoding.
    assert_eq!(refusal(&q, Some(-1)), ErrorKind::Validation);
    let tuples = Tuples::new(&p, &q, Some(-1)).unwrap();
    let results = decode(&tuples, &StrictDecodePolicy::DEFAULT.with_axis(Some(1))).unwrap();
    assert_eq!(results.outcomes(), [Outcome::TaskDomainInvalid; 2]);
    assert_eq!(tuples.fault(1), Some(Fault::TaskDomainInvalid));
    assert!(decode(&tuples, &StrictDecodePolicy::DEFAULT).is_err());
    assert_eq!(
        tuples
            .backward(Coordinates {
                p: p.clone(),
                q: flat
            })
            .unwrap()
            .p
            .data(),
        [0.0; 4]
    );
}

#[test]
fn large_arrays_keep_their_order_across_threads() {
    let count = 3 * 50_000;
    let p = Array::new([50_000, 2, 3], (0..2 * count).map(|i| i as f64).collect()).unwrap();
    let q = Array::new([50_000, 3], vec![2.0; count]).unwrap();
    let mut evidence = vec![Evidence::Unproven; count];
    evidence[count - 2] = Evidence::ProvenZero;
    let tuples = Tuples::new(&p, &q, Some(1))
        .unwrap()
        .with_evidence(&evidence)
        .unwrap();
    let policy = StrictDecodePolicy::new(1e-9, None, Some(1)).unwrap();
    for (tuple, result) in decode(&tuples, &policy).unwrap().iter().enumerate() {
        let first = (tuple / 3 * 6 + tuple % 3) as f64;
        assert_eq!(
            result.decision.accepted(),
            (tuple != count - 2).then(|| vec![first / 2.0, first / 2.0 + 1.5])
        );
    }
}

#[test]
fn tables_as_people_save_them_give_the_clean_result() {
    let scratch = Scratch::new();
    scratch.write(
        "clean.csv",
        "p,q,proven_zero\n1.5,-2,0\ninf,1,0\n1,0.25,1\nnan,3,0\n",
    );
    let clean = scratch.json(&["decode", "clean.csv"]);
    assert_eq!(column(&clean, "core"), json!([[-0.75], null, null, null]));
    assert_eq!(
        column(&clean, "causes"),
        json!([
            [],
            ["non_finite_input"],
            ["proven_zero"],
            ["non_finite_input"]
        ])
    );
    let records: Vec<Record<Vec<f64>>> = serde_json::from_value(clean["results"].clone()).unwrap();
    assert_eq!(
        (records[1].state, records[1].score),
        (State::ExecutionFault, None)
    );
    assert_eq!(json!(records), clean["results"]);
    for saved in [
        "\u{feff}Run 7;;\r\n;;\r\nP;Q;Proven Zero\r\n1,5;-2;FALSE\r\nInf;1;\r\n;;\r\n1;0,25;TRUE\r\n;3;no\r\n",
        "note\tq\tproven_zero\tp\na\t-2\t0\t1.5\nb\t1\t0\tInfinity\nc\t.25\t1\t1\nd\t3\t0\tNaN",
    ] {
        scratch.write("saved.csv", saved);
        assert_eq!(scratch.json(&["decode", "saved.csv"]), clean);
    }
}

#[test]
fn numbered_columns_are_one_tuple() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "p1,q0,p0,q1\n4,-12,-3,-12\n1,2,1,3\n");
    let output = scratch.json(&["decode", "t.csv", "-o", "out.csv"]);
    assert_eq!(output["policy"]["coordinate_axis"], -1);
    assert_eq!(column(&output, "core"), json!([[0.25, -1.0 / 3.0], null]));
    let rows = std::fs::read_to_string(scratch.path("out.csv")).unwrap();
    assert!(
        rows.starts_with("state,accepted,gap,cause,score,core0,core1\nFINITE,true,false,,0.92307")
    );
    assert!(rows.ends_with(
        ",0.25,-0.3333333333333333\nREPRESENTATION_FAULT,false,false,task_domain_invalid,,,\n"
    ));
    scratch.ok(&["policy", "new", "-o", "pairs.json"]);
    assert!(
        scratch
            .refused(&["decode", "t.csv", "--policy", "pairs.json"])
            .contains("elementwise pairs")
    );
    assert!(
        scratch
            .refused(&["decode", "t.csv", "--coordinate-axis", "0"])
            .contains("-1 or 1")
    );
}

#[test]
fn numpy_archives_go_in_and_come_out() {
    let scratch = Scratch::new();
    scratch.write("t.npz", include_bytes!("../files/tuples.npz"));
    let output = scratch.json(&["decode", "t.npz", "--coordinate-axis=-1", "-o", "out.npz"]);
    assert_eq!(column(&output, "core"), json!([[-0.75, 0.0], null]));
    assert_eq!(output["results"][0]["normalized"], json!([-0.6, 0.0, 0.8]));
    let Input::Arrays(mut file) = Input::open(scratch.path("out.npz")).unwrap() else {
        panic!("not an archive")
    };
    for (name, expected) in [
        ("state", [0.0, 1.0]),
        ("accepted", [1.0, 0.0]),
        ("causes", [0.0, 3.0]),
    ] {
        assert_eq!(file.read(file.find(name).unwrap()).unwrap().real, expected);
    }
    assert!(
        scratch
            .refused(&["decode", "t.npz"])
            .contains("give the coordinate axis")
    );
    assert!(
        scratch
            .refused(&["decode", "t.npz", "--coordinate-axis=1", "-o", "./t.npz"])
            .contains("another file")
    );
    scratch.write("t.npz", include_bytes!("../files/complex-tuples.npz"));
    assert!(
        scratch
            .refused(&["decode", "t.npz"])
            .starts_with("TypeError")
    );
}

#[test]
fn bad_tables_are_refused_with_the_cause() {
    let scratch = Scratch::new();
    for (text, cause) in [
        (
            "p,q\n1,2\n1+0j,2\n3,4\n",
            "TypeError: t.csv: line 3, column p",
        ),
        ("p,q\n1,2\n1,two\n", "line 3, column q"),
        ("1,2\n3,4\n", "no header"),
        ("p0,p2,q\n1,2,3\n", "no gap"),
        ("p,p0,q\n1,2,3\n", "rename"),
        ("p,q0,q1\n1,2,3\n", "one denominator"),
        ("p,q,proven_zero\n1,2,3\n", "not a flag"),
    ] {
        scratch.write("t.csv", text);
        let message = scratch.refused(&["decode", "t.csv"]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn long_tables_stream_and_a_late_fault_spares_the_old_output() {
    let scratch = Scratch::new();
    let rows = String::from_iter((0..40_000).map(|i| format!("{i},1\n")));
    scratch.write("t.csv", format!("p,q\n{rows}"));
    let output = scratch.json(&["decode", "t.csv", "-o", "out.json"]);
    assert_eq!(
        column(&output, "core"),
        Value::from_iter((0..40_000).map(|i| json!([f64::from(i)])))
    );

    let policy = Policy::Exact(StrictDecodePolicy::new(1e-4, None, None).unwrap());
    let summary = TupleFile::open(scratch.path("t.csv"), policy, None)
        .unwrap()
        .decode(vec![])
        .unwrap();
    assert_eq!(summary.counters.by_cause(Cause::BelowThreshold), 30_000);
    assert_eq!(
        summary.histogram().next(),
        Some((1.0 / 65536.0..1.0 / 32768.0, 40_000 - 32_768))
    );
    assert_eq!(
        summary.histogram().map(|(_, count)| count).sum::<u64>(),
        40_000
    );

    scratch.write("t.csv", format!("p,q\n{rows}x,1\n"));
    assert!(
        scratch
            .refused(&["decode", "t.csv", "-o", "out.json"])
            .starts_with("SchemaValidationError: t.csv: line 40002")
    );
    assert_eq!(json::read(scratch.path("out.json")).unwrap(), output);
}

#[test]
fn policy_files_are_read_as_the_device_reads_them() {
    let scratch = Scratch::new();
    let text = scratch.ok(&["policy", "new"]);
    scratch.write("p.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let hash = StrictDecodePolicy::DEFAULT.hash().to_string();
    assert_eq!(scratch.ok(&["policy", "hash", "p.json"]).trim(), hash);
    for (from, to, cause) in [
        ("\"tau\"", "\"Tau\"", "line 11, near \"Tau\""),
        ("1e-6", "null", "tau must be"),
        ("max_scaled_l2", "l1", "gauge.normalization must be"),
        (
            "canonical_l2_qpositive_v1",
            "canonical_denominator_v0.6",
            "liegauge policy calibrate",
        ),
    ] {
        scratch.write("p.json", text.replace(from, to));
        assert!(
            scratch.refused(&["validate", "p.json"]).contains(cause),
            "{to}"
        );
    }
    scratch.write(
        "old.json",
        text.replace(": 2", ": 1")
            .replace(",\n  \"coordinate_axis\": null", ""),
    );
    scratch.write("t.csv", "p,q\n");
    let output = scratch.json(&["decode", "t.csv", "--policy", "old.json"]);
    assert_eq!(output["policy"], scratch.json(&["validate", "old.json"]));
    assert_eq!(
        (
            &output["policy"]["schema_version"],
            &output["policy_hash"],
            &output["results"]
        ),
        (&json!(2), &json!(hash), &json!([]))
    );
    assert_eq!(
        output["schema_1_policy_hash"],
        scratch.ok(&["policy", "hash", "old.json"]).trim()
    );
}

#[test]
fn calibration_meets_each_goal() {
    let scratch = Scratch::new();
    // Scores rise with i. One label is out of line, and one tuple has no core.
    let rows = String::from_iter((1..=100).map(|i| format!("1e6,{i},{}\n", i <= 10 || i == 50)));
    scratch.write("t.csv", format!("p,q,bad\n{rows}1,0,true\n"));
    let check = |flag: &str, value: &str, below: usize, changes: Value| {
        let found = scratch.json(&["policy", "calibrate", "t.csv", flag, value, "-o", "p.json"]);
        assert_eq!(
            (&found["below_threshold"], &found["changes"]),
            (&json!(below), &changes),
            "{flag} {value}"
        );
        let decoded = scratch.json(&["decode", "t.csv", "--policy", "p.json"]);
        assert_eq!(
            column(&decoded, "accepted"),
            Value::from_iter((0..=100).map(|i| (below..100).contains(&i)))
        );
        found["policy"]["tau"].as_f64().unwrap()
    };
    let changes = |accepted: usize| json!({"total": accepted, "newly_accepted": accepted, "newly_rejected": 0});
    check("--rate", "0", 0, Value::Null);
    check("--rate", "0.29", 29, Value::Null);
    check("--labels", "bad", 10, changes(1));
    check("--legacy-threshold", "20", 19, changes(0));
    check("--legacy-threshold", "1e9", 100, changes(0));
    assert_eq!(check("--legacy-threshold", "1e-3", 0, changes(0)), 1e-9);

    scratch.write("ties.csv", "p,q\n9,1\n18,2\n-9,1\n1,1\n");
    assert_eq!(
        scratch.json(&["policy", "calibrate", "ties.csv", "--rate", "0.5"])["below_threshold"],
        0
    );
    assert!(
        scratch
            .refused(&["policy", "calibrate", "t.csv", "--rate", "5"])
            .contains("0.01 for 1%")
    );
}
