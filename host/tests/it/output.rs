#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};

use liegauge::json::{ToJson, json};
use liegauge::output;

use crate::objects::field;
use crate::support::Scratch;

fn with_field() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("field.json", field().to_json());
    scratch
}

#[test]
fn an_unfinished_write_leaves_no_trace() {
    let scratch = Scratch::new();
    scratch.write("old", "precious");
    let untouched =
        || fs::read(scratch.path("old")).unwrap() == b"precious" && !scratch.path("new").exists();
    for name in ["old", "new"] {
        let failure = output::write(scratch.path(name), |out| {
            out.write_all(&[b'x'; 1 << 20])?;
            // This is what a kill would leave.
            assert!(untouched());
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(
            failure
                .unwrap_err()
                .to_string()
                .starts_with("IOError: cannot write ")
        );
        assert!(untouched());
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
    }
}

#[test]
fn links_and_permissions_stay() {
    let scratch = with_field();
    scratch.write("private", "old");
    fs::set_permissions(scratch.path("private"), Permissions::from_mode(0o640)).unwrap();
    for (target, link) in [("private", "link"), ("absent", "dangling")] {
        symlink(target, scratch.path(link)).unwrap();
        scratch.ok(&["validate", "field.json", "-o", link]);
        assert!(scratch.path(link).is_symlink());
        assert_eq!(liegauge::json::read(scratch.path(target)).unwrap(), field());
    }
    let mode = |name| {
        fs::metadata(scratch.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        (mode("private"), mode("absent")),
        (0o640, mode("field.json"))
    );
    for path in [".", "no/such/folder", "folder/"] {
        assert!(
            scratch
                .refused(&["validate", "field.json", "-o", path])
                .starts_with("IOError")
        );
    }
}

#[test]
fn standard_output_gets_the_result_alone() {
    let (scratch, text) = (with_field(), field().to_json() + "\n");
    for path in ["-", "/dev/stdout"] {
        let args = ["validate", "field.json", "-o", path];
        assert_eq!(scratch.ok(&args), text);
        scratch.write("log", "earlier\n");
        let log = fs::File::options()
            .append(true)
            .open(scratch.path("log"))
            .unwrap();
        assert!(
            scratch
                .command(&args)
                .stdout(log)
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(
            fs::read_to_string(scratch.path("log")).unwrap(),
            format!("earlier\n{text}")
        );
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let scratch = with_field();
    for args in [
        &["validate", "field.json"][..],
        &["validate", "field.json", "--json"],
        &["completions", "bash"],
    ] {
        let (_, writer) = io::pipe().unwrap();
        let output = scratch.command(args).stdout(writer).output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{args:?}"
        );
    }
}

#[test]
fn names_from_a_file_cannot_steer_the_terminal() {
    let (scratch, mut dict) = (Scratch::new(), field());
    dict["var_names"] = json!(["u\u{1b}[2J", "v\nvalid"]);
    scratch.write("field.json", dict.to_json());
    assert!(
        scratch
            .ok(&["validate", "field.json"])
            .contains(r"u\u{1b}[2J, v\nvalid")
    );
    scratch.write("field.json", r#"{"\u001b[2J": 1, "\u001b[2J": 2}"#);
    assert!(
        !scratch
            .refused(&["validate", "field.json"])
            .contains('\u{1b}')
    );
}
