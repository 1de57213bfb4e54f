//! Files that are damaged, or made to do harm.

use std::io::{self, Cursor, Write as _};
use std::{fs, iter};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use liegauge::files::{Input, Table};
use liegauge::import::Options;
use liegauge::random::Random;
use zip::write::SimpleFileOptions;

use super::*;

#[test]
fn pickles_are_refused() {
    let scratch = Scratch::new();
    scratch.write("data.pkl", b"\x80\x04\x95\x02\0\0\0\0\0\0\0N.");
    for path in [&fixture("pickled.npy"), &fixture("pickled.npz"), "data.pkl"] {
        refused(&scratch, path, "", &["SchemaValidationError", "pickle"]);
    }
    refused(&scratch, &fixture("pickled.npz"), "--var u", &["pickle"]);
}

fn npz(content: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file("u.npy", SimpleFileOptions::default())
        .unwrap();
    archive.write_all(content).unwrap();
    archive.finish().unwrap().into_inner()
}

/// A compressed MAT file with a row of `len` bytes, of which `stored` are there.
fn mat(len: u32, stored: usize) -> Vec<u8> {
    let words = [
        14,
        len + 48,
        6,
        8,
        9,
        0,
        5,
        8,
        1,
        len,
        0x1_0001,
        u32::from(b'u'),
        2,
        len,
    ];
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder
        .write_all(&[words.map(u32::to_le_bytes).as_flattened(), &vec![0; stored]].concat())
        .unwrap();
    let body = encoder.finish().unwrap();
    [
        &[b' '; 124][..],
        b"\0\x01IM\x0f\0\0\0",
        &(body.len() as u32).to_le_bytes(),
        &body,
    ]
    .concat()
}

#[test]
fn huge_shapes_and_endless_archives_are_refused() {
    let zeros = |descr, shape, count| [npy_header(descr, shape), vec![0; count]].concat();
    // `tensor` is stored with its shape and its largest shape.
    let mut hdf5 = fs::read(fixture("tensor.h5")).unwrap();
    let shape = [3_u64, 4, 5].map(u64::to_le_bytes).concat();
    while let Some(at) = hdf5.windows(24).position(|window| window == shape) {
        hdf5[at + 3] = 2;
    }
    let cases = [
        (zeros("<f8", "1000000000000,", 8), "over the limit"),
        (zeros("<f8", "99999999999999999999999,", 8), "malformed"),
        (zeros("<f8", "1000000000,", 8), "far more"),
        (zeros("<f8", "1000000,", 8), "ends too soon"),
        (
            b"\x93NUMPY\x02\0\xff\xff\xff\xff{".to_vec(),
            "header is longer",
        ),
        (npz(&zeros("|u1", "40000000,", 1 << 20)), "far more"),
        (
            npz(&zeros("<f8", "4,", 1 << 20)),
            "more data than its header",
        ),
        (mat(1_000_000_000, 8), "far more"),
        (mat(8, 1 << 20), "more data than its header"),
        (hdf5, "far more"),
    ];
    let scratch = Scratch::new();
    scratch.write("file", mat(8, 8));
    assert_eq!(
        import(&scratch, "file", "--range x=0:1").values.data(),
        [0.0; 8]
    );
    for (content, words) in cases {
        scratch.write("file", content);
        refused(&scratch, "file", "--range x=0:1", &[words]);
    }
}

#[test]
fn a_large_array_of_zeros_opens() {
    let (scratch, count) = (Scratch::new(), (1 << 25) + 1);
    let content = [npy_header("|u1", &format!("{count},")), vec![0; count]].concat();
    scratch.write("file", npz(&content));
    let Ok(Input::Arrays(mut file)) = Input::open(scratch.path("file")) else {
        panic!("an archive holds arrays");
    };
    assert_eq!(file.read(0).unwrap().real.len(), count);
}

#[test]
fn an_endless_row_is_refused() {
    let endless = io::Read::chain(&b"x,u\n0,1\n1,\""[..], io::repeat(b'7'));
    let mut table = Table::new(endless).unwrap();
    assert!(table.next_row().unwrap().is_some());
    assert!(table.next_row().err().unwrap().message().contains("16 MiB"));
}

#[test]
fn a_damaged_archive_fails_its_checksum() {
    let (scratch, mut bytes) = (Scratch::new(), fs::read(fixture("batch.npz")).unwrap());
    let at = bytes
        .windows(8)
        .position(|window| window == 123_f64.to_le_bytes())
        .unwrap();
    bytes[at] ^= 1;
    scratch.write("file", bytes);
    refused(&scratch, "file", "", &["checksum"]);
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Random) {
    const TOKENS: [&[u8]; 12] = [
        b"\xff\xff\xff\xff",
        b"\xff\xff\xff\x7f",
        b"\0\0\0\0",
        b"\0",
        b"\x01",
        b"\x40",
        b",",
        b"\n",
        b"\"",
        b"9e999",
        b"x",
        b"0,",
    ];
    let at = random.below(bytes.len());
    let token = TOKENS[random.below(TOKENS.len())];
    let end = |len: usize| bytes.len().min(at + len);
    match random.below(12) {
        0 => bytes.truncate(at + 1),
        1 => drop(bytes.splice(at..at, token.iter().copied())),
        2 => drop(bytes.splice(at..end(9), *b" ")),
        3..6 => drop(bytes.splice(at..end(token.len()), token.iter().copied())),
        6..9 => bytes[at] ^= 1 << random.below(8),
        _ => bytes[at] = random.below(256) as u8,
    }
}

/// Set `LIEGAUGE_FUZZ` to the number of cases a file for a longer run.
#[test]
fn mutated_files_give_a_field_or_an_error() {
    let cases = std::env::var("LIEGAUGE_FUZZ").map_or(80, |count| count.parse().unwrap());
    let scratch = Scratch::new();
    scratch.ok(&[
        "import",
        &fixture("masked.npz"),
        "--mask",
        "mask",
        "-o",
        "own.npz",
    ]);
    scratch.ok(&["import", "own.npz", "-o", "own.json"]);
    scratch.write(
        "long.csv",
        "run,t,x,u\na,0,0,1\na,0,1,2\na,1,0,3\nb,1,1,4\n",
    );
    scratch.write(
        "matrix.csv",
        "Title\nt/x;0;0,5;1;1,5\n0;1;2;3;1\n1;4;5;6;4\n",
    );
    let mut paths: Vec<_> = fs::read_dir(fixture(""))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths.extend(["own.npz", "own.json", "long.csv", "matrix.csv"].map(|name| scratch.path(name)));
    let options = [
        Options::default(),
        Options {
            periodic: vec![Dim::X],
            trajectories: Some(0..2),
            ..Options::default()
        },
        Options {
            dims: vec![Dim::Time, Dim::X],
            ranges: [(Dim::Time, (0.0, 1.0)), (Dim::X, (0.0, 1.0))].into(),
            ..Options::default()
        },
    ];
    let (mut read, mut panics) = (0, Vec::new());
    for (path, seed) in iter::zip(paths, 0..) {
        let original = fs::read(&path).unwrap();
        for case in 0..cases {
            let (mut bytes, mut random) = (original.clone(), Random::stream(seed, case));
            (0..=random.below(4)).for_each(|_| mutate(&mut bytes, &mut random));
            scratch.write("case", bytes);
            let (file, options) = (scratch.path("case"), &options[random.below(3)]);
            match std::panic::catch_unwind(|| liegauge::import::field(file, options)) {
                Ok(result) => read += u64::from(result.is_ok()),
                Err(_) => panics.push((path.clone(), case)),
            }
        }
    }
    assert_eq!(panics, []);
    assert!(read > cases, "the mutations must leave some files readable");
}
