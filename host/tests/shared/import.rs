//! The public data files.

use liegauge::objects::{Canonical, Dim, FieldBatch};

use crate::shared;
use crate::support::Scratch;

fn import(name: &str, flags: &[&str]) -> FieldBatch {
    let path = shared(&format!("data/{name}"));
    FieldBatch::from_dict(&Scratch::new().json(&[&["import", &path], flags].concat())).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_imports_with_its_documented_shape() {
    for (name, times, points, period) in [
        ("pysindy/burgers.mat", 101, 256, 256),
        ("pysindy/kdv.mat", 201, 512, 512),
        ("pysindy/kuramoto_sivishinky.mat", 251, 1024, 1024),
        ("deephpms/KS.mat", 251, 512, 511),
        ("pinns/burgers_shock.mat", 100, 256, 255),
    ] {
        let field = import(name, &[]);
        assert_eq!(field.values.shape(), [1, times, points, 1]);
        assert!(field.is_uniform() && !field.is_periodic(Dim::X) && field.var_names == ["u"]);
        assert_eq!(
            import(name, &["--periodic", "x"]).values.shape(),
            [1, times, period, 1]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_square_file_needs_its_axis_order() {
    let path = shared("data/deepxde/reaction.npz");
    assert!(
        Scratch::new()
            .refused(&["import", &path])
            .contains("--dims")
    );
    let field = import(
        "deepxde/reaction.npz",
        &["--dims", "time,x", "--var", "a=Ca,b=Cb"],
    );
    assert_eq!(field.values.shape(), [1, 201, 201, 2]);
}

#[test]
#[ignore = "needs ../shared"]
fn the_same_numbers_in_two_formats_give_the_same_bytes() {
    let print = |name| Scratch::new().ok(&["import", &shared(name), "--json"]);
    assert!(print("data/deepxde/Burgers.npz") == print("data/pinns/burgers_shock.mat"));
}
