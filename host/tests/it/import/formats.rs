//! Each binary format and layout.

use liegauge::ErrorKind;
use liegauge::files::Input;

use super::*;

#[test]
fn every_layout_puts_each_sample_in_its_place() {
    let cases: [(&str, &str, &[usize], &str); 16] = [
        (
            "bare.npy",
            "--dims t,x --range time=0:1.5 --range x=-1:0",
            &[1, 4, 5, 1],
            "u",
        ),
        ("batch.npz", "", &[3, 4, 5, 1], "u"),
        ("square.npz", "--dims time,x", &[1, 4, 4, 2], "Ca Cb"),
        (
            "square.npz",
            "--dims time,x --var a=Ca --var b=Cb",
            &[1, 4, 4, 2],
            "a b",
        ),
        ("mesh.npz", "", &[1, 4, 4, 1], "u"),
        ("cube.npz", "", &[1, 4, 5, 3, 2, 1], "u"),
        ("complex.npz", "--var psi", &[1, 4, 5, 2], "psi_re psi_im"),
        (
            "stray.npz",
            "--dims time,x,var --var a,b,c=u",
            &[1, 4, 5, 3],
            "a b c",
        ),
        ("plain.mat", "", &[1, 4, 5, 1], "u"),
        (
            "noisy.mat",
            "--var h=uu --coord time=tt",
            &[1, 4, 5, 1],
            "h",
        ),
        ("struct.mat", "", &[1, 4, 5, 1], "u"),
        ("v73.mat", "--dims x,time", &[1, 4, 5, 2], "u v"),
        ("tensor.h5", "", &[3, 4, 5, 1], "u"),
        ("flow.h5", "", &[2, 4, 5, 5, 2], "Vx density"),
        ("groups.h5", "", &[2, 4, 5, 5, 2], "u v"),
        ("named.nc", "--dims time,batch,x", &[2, 4, 5, 1], "u"),
    ];
    for (name, flags, shape, names) in cases {
        let field = import(&Scratch::new(), &fixture(name), flags);
        assert_eq!(field.var_names.join(" "), names, "{name}");
        assert_pattern(&field, shape, 0);
    }
}

#[test]
fn every_number_type_reads_in_either_byte_order_and_layout() {
    let Input::Arrays(mut file) = Input::open(fixture("types.npz")).unwrap() else {
        panic!("not arrays")
    };
    let expected: Vec<_> = (0..20).map(|i| f64::from(i / 5 * 10 + i % 5)).collect();
    assert_eq!(file.entries().len(), 26);
    for index in 2..26 {
        let name = file.entries()[index].name.clone();
        match file.read(index).unwrap().into_real() {
            Ok(array) if !name.contains("c8") => assert_eq!(array.data(), expected, "{name}"),
            // Complex with no imaginary part is still complex.
            other => assert!(name.contains("c8") && other.unwrap_err().kind() == ErrorKind::Type),
        }
    }
}

#[test]
fn packed_and_masked_samples_are_missing() {
    for (name, flags, points, repair) in [
        ("packed.nc", "", 4, "unpack"),
        ("masked.npz", "--mask mask", 5, "apply_mask"),
    ] {
        let field = import(&Scratch::new(), &fixture(name), flags);
        assert_pattern(&field, &[1, 4, points, 1], 1);
        assert!(field.values.data()[points + 2].is_nan());
        assert_eq!(operations(&field), ["import", repair]);
    }
}

#[test]
fn scalars_and_attributes_become_parameters() {
    for (name, tag, value) in [
        ("batch.npz", "nu", 0.1),
        ("plain.mat", "nu", 0.1),
        ("tensor.h5", "Nu", 0.01),
    ] {
        let field = import(&Scratch::new(), &fixture(name), "");
        assert_eq!(field.parameters().collect::<Vec<_>>(), [(tag, value)]);
    }
}

#[test]
fn part_of_a_batch_is_that_part_of_the_whole() {
    let scratch = Scratch::new();
    scratch.ok(&["import", &fixture("batch.npz"), "-o", "batch.json"]);
    let files = ["batch.npz", "tensor.h5", "flow.h5", "groups.h5"].map(|name| (fixture(name), ""));
    let more = [
        (fixture("named.nc"), "--dims time,batch,x"),
        ("batch.json".into(), ""),
    ];
    for (path, flags) in files.into_iter().chain(more) {
        let whole = import(&scratch, &path, flags);
        let part = import(&scratch, &path, &format!("{flags} --trajectories 1:2"));
        let len = whole.values.data().len() / whole.batch_len();
        assert_eq!(
            part.values.data(),
            &whole.values.data()[len..2 * len],
            "{path}"
        );
        refused(
            &scratch,
            &path,
            &format!("{flags} --trajectories 3:"),
            &["selects none"],
        );
    }
}

#[test]
fn doubt_asks_for_the_option_and_lists_the_file() {
    let cases: [(&str, &str, &[&str]); 12] = [
        (
            "square.npz",
            "",
            &[
                "ShapeValidationError",
                "--dims time,x",
                "Ca [4, 4], Cb [4, 4]",
            ],
        ),
        ("bare.npy", "", &["--dims", "--range"]),
        ("bare.npy", "--range t=0:1,x=0:1", &["--dims time,x"]),
        ("bare.npy", "--dims t,x --range t=0:1", &["--range x="]),
        ("named.nc", "", &["--dims", "over (step, member, depth)"]),
        ("masked.npz", "", &["--mask mask"]),
        (
            "stray.npz",
            "",
            &["ShapeValidationError", "axis 2, of length 3"],
        ),
        (
            "batch.npz",
            "--coord y=nu",
            &["ShapeValidationError", "nu []"],
        ),
        (
            "plain.mat",
            "--dims time,x",
            &["ShapeValidationError", "t has 4 entries"],
        ),
        (
            "plain.mat",
            "--var u=solution",
            &["solution", "usol [5, 4]"],
        ),
        (
            "plain.mat",
            "--var u=note",
            &["note", "not a full numeric matrix"],
        ),
        ("plain.mat", "--periodic y", &["no axis y"]),
    ];
    for (name, flags, words) in cases {
        refused(&Scratch::new(), &fixture(name), flags, words);
    }
}

#[test]
fn options_apply_to_canonical_files() {
    let scratch = Scratch::new();
    scratch.ok(&["import", &fixture("complex.npz"), "-o", "field.json"]);
    let field = import(
        &scratch,
        "field.json",
        "--var w=v --dims time,x --range x=0:8",
    );
    assert_eq!(field.var_names, ["w"]);
    assert_eq!(field.values.data()[..2], [1000.0, 1001.0]);
    assert_eq!(field.coords[&Dim::X], [0.0, 2.0, 4.0, 6.0, 8.0]);
    refused(
        &scratch,
        "field.json",
        "--dims x,time",
        &["names its own axes"],
    );
    refused(&scratch, "field.json", "--periodic x", &["jumps"]);
}

#[test]
fn a_field_saved_as_npz_comes_back_whole() {
    let scratch = Scratch::new();
    let mut parts = import(&scratch, &fixture("flow.h5"), "").into_parts();
    parts.values.data_mut()[..4].copy_from_slice(&[
        117.633_311_394_000_17,
        f64::NAN,
        f64::NEG_INFINITY,
        -0.0,
    ]);
    parts.mask = Some((0..400).map(|i| i % 7 == 0).collect());
    parts.metadata.insert("author".into(), "Ō <b>".into());
    let json = liegauge::json::ToJson::to_json(&FieldBatch::new(parts).unwrap());
    assert!(json.contains("117.63331139400017,null"));
    scratch.write("field.json", &json);
    scratch.ok(&["import", "field.json", "-o", "a.npz"]);
    scratch.ok(&["validate", "a.npz", "-o", "b.npz"]);
    assert_eq!(scratch.ok(&["import", "b.npz", "--json"]).trim(), json);
    let [a, b] = ["a.npz", "b.npz"].map(|name| std::fs::read(scratch.path(name)).unwrap());
    assert_eq!(a, b);
    assert!(
        scratch
            .refused(&["import", "a.npz", "-o", "a.mat"])
            .contains(".npz")
    );
}

#[test]
fn derivatives_and_residuals_saved_as_npz_come_back_whole() {
    let (scratch, file) = (Scratch::new(), fixture("batch.npz"));
    for command in [
        &["derive", &file, "--wrt", "u_t,u_x"][..],
        &[
            "residual",
            &file,
            "--pde",
            "u_t = nu*u_x",
            "--backend",
            "finite",
        ],
    ] {
        let result = scratch.json(&[command, &["-o", "result.npz"]].concat());
        assert_eq!(scratch.json(&["validate", "result.npz"]), result);
    }
}

#[test]
fn validate_takes_any_field_file() {
    let scratch = Scratch::new();
    assert!(
        scratch
            .ok(&["validate", &fixture("plain.mat")])
            .contains("valid FieldBatch")
    );
    scratch.ok(&["validate", &fixture("square.npz"), "--dims", "time,x"]);
    scratch.refused(&["validate", &fixture("plain.mat"), "--kind", "report"]);
}

#[test]
fn vectors_that_list_points_are_put_on_their_grid() {
    let field = import(&Scratch::new(), &fixture("points.mat"), "");
    assert_pattern(&field, &[1, 4, 5, 1], 1);
    refused(
        &Scratch::new(),
        &fixture("points.mat"),
        "--dims x",
        &["repeated points"],
    );
}

#[test]
fn cell_bounds_are_no_field() {
    let field = import(&Scratch::new(), &fixture("bounds.nc"), "--dims time,x");
    assert_pattern(&field, &[1, 4, 5, 1], 0);
}
