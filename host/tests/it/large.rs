//! Files that are large enough for threads to share their reading and writing.

use std::fs;
use std::io::{self, Cursor, Read, Write};

use liegauge::derivatives::{Derivation, Scheme, derive};
use liegauge::files::{Input, ToNpz};
use liegauge::json::{self, ToJson};
use liegauge::objects::{Backend, Canonical, Dim, FieldBatch, ResidualBatch};
use liegauge::{Array, Result};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::import::npy_header;
use crate::sampled::{bits, circle, interval, sample};
use crate::support::Scratch;

const ROWS: usize = 700;
const COLUMNS: usize = 501;

fn on_any_threads(test: impl Fn() + Sync) {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(&test);
    }
}

/// Entry `i` is `i + 0.5`.
fn halves() -> Vec<f64> {
    (0..ROWS * COLUMNS).map(|i| i as f64 + 0.5).collect()
}

fn rows() -> Vec<String> {
    let row = |row| Vec::from_iter((0..COLUMNS).map(|i| format!("{}.5", row * COLUMNS + i)));
    (0..ROWS)
        .map(|i| format!("[{}]", row(i).join(",")))
        .collect()
}

/// A residual with one row a line, from the second line on.
fn document(rows: &[String]) -> String {
    let rest = r#""schema_version":"0.1","definition_type":"analytic","normalization":"none","diagnostics":{}"#;
    format!("{{\"residual\":[\n{}],\n{rest}}}", rows.join(",\n"))
}

#[test]
fn json_is_read_in_order() {
    let (scratch, text) = (Scratch::new(), document(&rows()));
    let expected = Array::new([ROWS, COLUMNS], halves()).unwrap();
    // A bracket in the next key hides the array's end.
    let bracket = text.replace(r#""schema"#, r#""a]":0,"schema"#);
    for text in [format!("\u{feff}{text}"), bracket, text] {
        scratch.write("file", &text);
        on_any_threads(|| {
            assert!(json::read_bytes(scratch.path("file")).unwrap() == text.as_bytes());
            assert!(ResidualBatch::read(scratch.path("file")).unwrap().residual == expected);
        });
    }
}

#[test]
fn the_first_fault_in_json_is_reported() {
    let refused = |text: &[u8], start: &str| {
        on_any_threads(|| {
            let error = ResidualBatch::from_json(text).unwrap_err();
            assert!(error.message().starts_with(start), "{error}");
        });
    };
    let good = rows();
    // Row 300 starts with 150300.5.
    for (new, start) in [
        (
            "",
            "residual[300]: has 500 entries where earlier rows have 501",
        ),
        ("[1],", "residual[300][0]: has a list where"),
        ("true,", "residual[300][0]: expected a number, found true"),
        ("1,,", "line 302 column 4: "),
        ("01,", "line 302 column 3: "),
    ] {
        let mut rows = good.clone();
        rows[300] = rows[300].replace("150300.5,", new);
        // This makes up for a lost entry.
        rows[600] = rows[600].replace('[', "[0,");
        refused(document(&rows).as_bytes(), start);
    }
    let text = document(&good);
    let late = text.replace(r#""schema_version":"#, r#""a" "#);
    refused(late.as_bytes(), "line 702 column 5: ");
    refused(
        &text.as_bytes()[..=text.find("],\n[150300.5").unwrap()],
        "line 301 ",
    );
    for word in ["none", "150300.5"] {
        let mut bytes = text.clone().into_bytes();
        bytes[text.find(word).unwrap()] = 0xe9;
        refused(&bytes, "this is not UTF-8");
    }
}

#[test]
fn json_is_written_in_order_until_a_write_fails() {
    let array = Array::new([ROWS, COLUMNS], halves()).unwrap();
    let expected = format!("[{}]", rows().join(","));
    on_any_threads(|| {
        assert!(array.to_json() == expected);
        let mut room = vec![0; expected.len() / 3];
        let error = array.write_json(&mut &mut room[..]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero);
        assert!(expected.as_bytes().starts_with(&room));
    });
}

#[test]
fn binary_arrays_are_read_in_order_and_checked() {
    let scratch = Scratch::new();
    let read = |content: &[u8]| -> Result<Vec<f64>> {
        scratch.write("file", content);
        match Input::open(scratch.path("file"))? {
            Input::Arrays(mut file) => Ok(file.read(0)?.real),
            _ => panic!("the file holds arrays"),
        }
    };
    let values = halves();
    let mut npy = npy_header(">f4", &format!("{ROWS},{COLUMNS}"));
    npy.extend(values.iter().flat_map(|&x| (x as f32).to_be_bytes()));
    let [stored, deflated] =
        [CompressionMethod::Stored, CompressionMethod::Deflated].map(|method| {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            let options = SimpleFileOptions::default().compression_method(method);
            archive.start_file("u.npy", options).unwrap();
            archive.write_all(&npy).unwrap();
            archive.finish().unwrap().into_inner()
        });
    let mut damaged = stored.clone();
    damaged[npy.len() / 2] ^= 1;
    on_any_threads(|| {
        for content in [&npy, &stored, &deflated] {
            assert!(read(content).unwrap() == values);
        }
        for (content, words) in [(&npy[..npy.len() / 2], "too soon"), (&damaged, "checksum")] {
            assert!(read(content).unwrap_err().message().contains(words));
        }
    });
}

/// Seven trajectories on whole numbers, in which field `f` of trajectory `b` is `(b + f) t + x²`.
fn parabolas(fields: usize) -> FieldBatch {
    let axes = [
        (Dim::Time, interval(150, 0.0, 149.0)),
        (Dim::X, interval(200, 0.0, 199.0)),
    ];
    let mut parts = sample(&axes, |_| [0.0, 0.0]).into_parts();
    let value = |i: usize| {
        let point = i / fields;
        ((point / 30_000 + i % fields) * (point / 200 % 150) + (point % 200).pow(2)) as f64
    };
    let values = (0..7 * 30_000 * fields).map(value).collect();
    parts.values = Array::new([7, 150, 200, fields], values).unwrap();
    parts.dims.insert(0, Dim::Batch);
    parts.var_names.truncate(fields);
    FieldBatch::new(parts).unwrap()
}

fn member(archive: &[u8], name: &str) -> Vec<u64> {
    let (mut archive, mut npy) = (ZipArchive::new(Cursor::new(archive)).unwrap(), Vec::new());
    archive
        .by_name(name)
        .unwrap()
        .read_to_end(&mut npy)
        .unwrap();
    let words = npy[10 + usize::from(npy[8])..].as_chunks().0.iter();
    words.copied().map(u64::from_le_bytes).collect()
}

#[test]
fn an_archive_has_one_nan() {
    let (scratch, mut parts) = (Scratch::new(), parabolas(1).into_parts());
    let mut expected = bits(parts.values.data());
    parts.values.data_mut()[100_000] = f64::from_bits(u64::MAX);
    expected[100_000] = 0x7ff8 << 48;
    let path = scratch.path("field.npz");
    FieldBatch::new(parts).unwrap().write_npz(&path).unwrap();
    assert!(member(&fs::read(path).unwrap(), "values.npy") == expected);
}

#[test]
fn derivatives_are_written_as_they_come() {
    let scratch = Scratch::new();
    let [streamed, whole] = ["streamed.npz", "whole.npz"].map(|name| scratch.path(name));
    for (fields, names) in [(1, ["u_xx", "u_t"]), (2, ["u_xx", "v_t"])] {
        let field = parabolas(fields);
        let only = |own: usize, value: fn(usize) -> usize| {
            let entry = |i| {
                if i % fields == own {
                    value(i / fields / 30_000) as f64
                } else {
                    f64::NAN
                }
            };
            Vec::from_iter((0..7 * 30_000 * fields).map(|i| entry(i).to_bits()))
        };
        let expected = [
            only(0, |_| 2),
            only(fields - 1, [|b| b, |b| b + 1][fields - 1]),
        ];
        on_any_threads(|| {
            let plan = Derivation::new(&field, &names, Scheme::default()).unwrap();
            let mut seen = [Vec::new(), Vec::new()];
            plan.write_npz(&streamed, |i, values| seen[i].extend(bits(values)))
                .unwrap();
            plan.to_batch().unwrap().write_npz(&whole).unwrap();
            let archive = fs::read(&streamed).unwrap();
            assert!(seen == expected);
            assert!(names.map(|name| member(&archive, &format!("{name}.npy"))) == expected);
            assert!(archive == fs::read(&whole).unwrap());
        });
    }
}

#[test]
fn derivatives_named_together_share_their_windows() {
    let axes = [(Dim::Time, interval(40, 0.0, 1.0)), (Dim::X, circle(50))];
    let field = sample(&axes, |p| [p[0] * libm::sin(p[1])]);
    let batch = derive(&field, &["u_x", "u_t"], Scheme::of(Backend::Weak)).unwrap();
    let gaps = |name| Vec::from_iter(batch.get(name).unwrap().data().iter().map(|x| x.is_nan()));
    assert_eq!(gaps("u_x"), gaps("u_t"));
}

#[test]
fn derive_gives_one_summary_and_archive_by_either_path() {
    let scratch = Scratch::new();
    parabolas(2).write_npz(&scratch.path("field.npz")).unwrap();
    let run =
        |flags: &[&str]| scratch.ok(&[&["derive", "field.npz", "--wrt=u_xx,v_t"], flags].concat());
    let summary = run(&[]);
    // v_t is 1 to 7, whose mean square is 20.
    let rows = summary
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()));
    assert!(
        Vec::from_iter(rows).contains(&vec!["v_t", "7.000e0", "4.472e0", "0"]),
        "{summary}"
    );
    assert!(run(&["--json", "-o", "whole.npz"]).starts_with('{'));
    for threads in ["--threads=1", "--threads=3"] {
        assert_eq!(
            run(&[threads, "-o", "streamed.npz"]),
            format!("{summary}Wrote streamed.npz\n")
        );
        let [a, b] =
            ["whole.npz", "streamed.npz"].map(|name| fs::read(scratch.path(name)).unwrap());
        assert!(a == b);
    }
}
