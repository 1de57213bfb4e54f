//! Faults reported against other tools, followed from the file to the derivative.

use std::f64::consts::TAU;

use liegauge::objects::DerivativeBatch;

use super::*;

/// `u_x` and `u_xx` of a file.
#[track_caller]
fn derive(scratch: &Scratch, name: &str, flags: &str) -> [Vec<f64>; 2] {
    let args: Vec<_> = ["derive", name, "--wrt", "u_x,u_xx"]
        .into_iter()
        .chain(flags.split_whitespace())
        .collect();
    let batch = DerivativeBatch::from_dict(&scratch.json(&args)).unwrap();
    ["u_x", "u_xx"].map(|name| batch.get(name).unwrap().data().to_vec())
}

#[track_caller]
fn assert_near(found: &[f64], expected: impl Iterator<Item = f64>, tolerance: f64) {
    let expected: Vec<_> = expected.collect();
    assert_eq!(found.len(), expected.len());
    assert!(
        found
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?}\n{expected:?}"
    );
}

fn write_npy(scratch: &Scratch, values: impl Iterator<Item = f64>) {
    let data: Vec<_> = values.flat_map(f64::to_le_bytes).collect();
    scratch.write(
        "u.npy",
        [npy_header("<f8", &format!("{},", data.len() / 8)), data].concat(),
    );
}

#[test]
fn a_repeated_endpoint_is_dropped_and_the_derivative_is_right() {
    let scratch = Scratch::new();
    let x = |i: i32| TAU * f64::from(i) / 16.0;
    scratch.write(
        "u.csv",
        line_table((0..17).map(|i| (x(i), libm::sin(x(i))))),
    );
    write_npy(&scratch, (0..17).map(|i| libm::sin(x(i))));
    scratch.ok(&["import", "u.csv", "-o", "u.json"]);
    let json = std::fs::read_to_string(scratch.path("u.json")).unwrap();
    scratch.write(
        "declared.json",
        json.replace(
            r#""boundary_conditions":{}"#,
            r#""boundary_conditions":{"x":"periodic"}"#,
        ),
    );
    for (name, flags) in [
        ("u.csv", "--periodic x"),
        ("u.npy", "--periodic x --range x=0:2pi"),
        ("declared.json", ""),
    ] {
        assert!(operations(&import(&scratch, name, flags)).contains(&"drop_repeated_endpoint"));
        assert_near(
            &derive(&scratch, name, flags)[0],
            (0..16).map(|i| libm::cos(x(i))),
            1e-13,
        );
    }
    let plain = import(&scratch, "u.csv", "");
    assert!(!plain.is_periodic(Dim::X) && plain.coords[&Dim::X].len() == 17);
}

#[test]
fn the_nyquist_mode_has_no_first_derivative() {
    let scratch = Scratch::new();
    let u = || (0..8).map(|j| f64::from(1 - 2 * (j % 2)));
    write_npy(&scratch, u());
    let [first, second] = derive(&scratch, "u.npy", "--periodic x --range x=0:2pi");
    assert_near(&first, u().map(|_| 0.0), 1e-14);
    assert_near(&second, u().map(|u| -16.0 * u), 1e-13);
}

#[test]
fn a_descending_axis_keeps_its_order_and_the_sign_of_derivatives() {
    let scratch = Scratch::new();
    let x = || (0..32).map(|i| TAU - TAU * f64::from(i) / 32.0);
    write_npy(&scratch, x().map(libm::sin));
    assert_near(
        &derive(&scratch, "u.npy", "--periodic x --range x=2pi:0")[0],
        x().map(libm::cos),
        1e-13,
    );
    write_npy(&scratch, (0..9).map(|i| f64::from((8 - i) * (8 - i))));
    assert_near(
        &derive(&scratch, "u.npy", "--range x=8:0")[0],
        (0..9).map(|i| f64::from(16 - 2 * i)),
        1e-11,
    );
}

#[test]
fn unsigned_samples_do_not_wrap() {
    let scratch = Scratch::new();
    for size in [1, 2, 4, 8] {
        let data = [2_u64, 0, 1]
            .map(|value| value.to_le_bytes()[..size].to_vec())
            .concat();
        scratch.write(
            "u.npy",
            [npy_header(&format!("<u{size}"), "3,"), data].concat(),
        );
        let batch = scratch.json(&["derive", "u.npy", "--range", "x=0:2", "--wrt", "u_x"]);
        assert_eq!(batch["derivatives"]["u_x"][0][1][0], -0.5);
    }
}

#[test]
fn rounded_coordinates_are_uniform_and_uneven_ones_are_not() {
    let scratch = Scratch::new();
    let roundings: [fn(f64) -> f64; 3] = [
        |x| f64::from(x as f32),
        |x| format!("{x:.5}").parse().unwrap(),
        |x| format!("{x:.5e}").parse().unwrap(),
    ];
    for round in roundings {
        for (n, start) in [(17, 0.0), (1000, -3.0), (4096, 7.0)] {
            let x = (0..n).map(|i| round(start + TAU * f64::from(i) / f64::from(n)));
            scratch.write("u.csv", line_table(x.map(|x| (x, 1.0))));
            assert!(import(&scratch, "u.csv", "").is_uniform(), "{n} points");
        }
    }
    for x in [
        [0.0, 1.0, 3.0, 4.0, 7.0],
        [0.0, 10.0, 21.0, 30.0, 40.0],
        [0.0, 0.1, 0.203, 0.3, 0.4],
    ] {
        scratch.write("u.csv", line_table(x.map(|x| (x, 1.0))));
        assert_eq!(import(&scratch, "u.csv", "").coords[&Dim::X], x);
        assert!(
            scratch
                .refused(&["derive", "u.csv", "--wrt", "u_x"])
                .contains("ScopeValidationError")
        );
    }
}

#[test]
fn each_repair_is_logged() {
    for (name, repair) in [
        ("noisy.mat", "drop_imaginary_part"),
        ("complex.npz", "split_complex"),
        ("tensor.h5", "drop_extra_time"),
    ] {
        assert_eq!(
            operations(&import(&Scratch::new(), &fixture(name), "")),
            ["import", repair]
        );
    }
}

#[test]
fn five_decimals_are_even_on_fine_grids_and_in_float32() {
    let scratch = Scratch::new();
    for (last, steps) in [(1.0, 2047), (0.01, 29), (10.0, 3001), (6.1, 4095)] {
        let exact = |i| last * f64::from(i) / f64::from(steps);
        for narrow in [false, true] {
            let typed = |i| {
                let value: f64 = format!("{:.5}", exact(i)).parse().unwrap();
                if narrow {
                    f64::from(value as f32)
                } else {
                    value
                }
            };
            scratch.write("u.csv", line_table((0..=steps).map(|i| (typed(i), 1.0))));
            let field = import(&scratch, "u.csv", "");
            let near = |(x, i): (&f64, i32)| (x - exact(i)).abs() < 2e-7;
            assert!(field.coords[&Dim::X].iter().zip(0..).all(near), "{last}");
        }
    }
}
