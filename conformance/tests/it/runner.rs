//! The command, on programs that behave and programs that do not.

use std::process::Command;

use serde_json::Value;

const RUNNER: &str = env!("CARGO_BIN_EXE_liegauge-conformance");

/// The exit status and output of the runner with `options`, on a shell script in which `$0` is
/// the runner too. It runs outside the checkout.
fn runner(options: &str, script: &str) -> (i32, String) {
    let mut command = Command::new(RUNNER);
    command
        .args(options.split(' '))
        .args(["--", "sh", "-c", script, RUNNER]);
    let output = command.current_dir("/").output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn report(options: &str, script: &str) -> (i32, Value) {
    let (status, text) = runner(&format!("run --format json {options}"), script);
    (status, serde_json::from_str(&text).unwrap())
}

/// A script that does `mischief` on requests that hold `mark`, and serves the others.
fn except(mark: &str, mischief: &str) -> String {
    format!(
        r#"while read -r line; do case $line in *{mark}*) {mischief};; *) printf '%s\n' "$line" | "$0" serve;; esac; done"#
    )
}

#[test]
fn the_kernel_is_bit_exact_on_both_paths() {
    for script in [r#"exec "$0" serve"#, r#"exec "$0" serve --scalar"#] {
        let (status, report) = report("--grade bit-exact --timeout 60", script);
        assert_eq!((status, &report["verdict"]), (0, &"conforms".into()));
        assert_eq!(
            report["grades"]["bit-exact"]["passed"],
            report["cases"].as_array().unwrap().len()
        );
    }
}

#[test]
fn the_reference_is_bit_exact_on_the_kernels_operations_which_is_partial() {
    let script = r#"exec "$0" serve --reference"#;
    let (status, report) = report("--grade bit-exact --timeout 60", script);
    assert_eq!(status, 3);
    let operations = report["operations"].as_object().unwrap().iter();
    let others = operations.filter(|(_, grades)| grades["bit-exact"]["verdict"] != "conforms");
    let host = [
        "normalize_projective",
        "decode_arrays",
        "object",
        "span",
        "closure",
        "verify",
    ];
    assert_eq!(Vec::from_iter(others.map(|(op, _)| op)), host);
    assert_eq!(runner("run --partial --op median,span", script).0, 0);
    assert_eq!(
        runner("run --partial --op span", script).0,
        1,
        "nothing is supported"
    );
}

#[test]
fn programs_that_do_not_speak_the_protocol_pass_nothing() {
    for (script, complaint) in [
        ("exec cat", "`norm` is missing"),
        ("exec true", "ended without an answer"),
        ("exec sleep 1000", "no answer in 1.0s"),
        ("exec yes", "not JSON"),
        ("exec yes {}", "does not repeat the id"),
        ("exec cat /dev/zero", "without a line feed"),
        ("exec yes >&2", "its standard error ends"),
    ] {
        let (status, text) = runner("run --timeout 0.5 --op norm,median,decode", script);
        assert_eq!(status, 1, "{script}");
        assert!(
            text.contains(complaint) && text.contains("does not conform (0 passed"),
            "{script}: {text}"
        );
    }
}

#[test]
fn a_break_fails_only_its_own_case() {
    for mischief in [
        "exit 3",
        "kill -SEGV $$",
        "exec sleep 1000",
        r"printf '\377\033[2J\n'",
        "exec >&-",
    ] {
        for culprit in ["half", "above"] {
            let (status, report) = report(
                "--timeout 1.5 --id classify/exact-first/",
                &except(culprit, mischief),
            );
            let failed = report["cases"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|case| case["status"] != "passed");
            let failed = Vec::from_iter(failed.map(|case| case["id"].as_str().unwrap()));
            assert_eq!(
                (status, failed),
                (1, vec![&*format!("classify/exact-first/{culprit}")]),
                "{mischief}"
            );
        }
    }
}

#[test]
fn a_failure_shows_the_input_both_answers_the_ulps_and_the_step_that_diverges() {
    let answer =
        r#"echo '{"id":"norm/known/l2","norm":"402a000000000002","scale":"4000000000000000"}'"#;
    let (script, only) = (
        except(r#"l2\",\"op"#, answer),
        "--timeout 60 --id norm/known/",
    );
    let (status, text) = runner(&format!("run {only}"), &script);
    assert!(
        status == 0 && text.contains("see --grade bit-exact"),
        "{text}"
    );

    let only = format!("{only} --grade bit-exact");
    let (status, text) = runner(&format!("run {only}"), &script);
    assert_eq!(status, 1);
    for part in [
        "values=[0.0, -5.0, -0.0, -12.0]",
        "norm=13.0\n",
        "13.000000000000004",
        "2 ulps",
        "diverges  scale",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert_eq!(
        report(&only, &script).1["cases"][2]["differences"][0]["ulps"],
        2
    );
    let (_, xml) = runner(&format!("run --format junit {only}"), &script);
    assert!(
        xml.contains(r#"<testsuite name="norm" tests="8" failures="1" skipped="0">"#),
        "{xml}"
    );
    assert!(xml.contains("2 ulps"));
}

#[test]
fn fuzzing_a_command_ends_at_its_first_mismatch() {
    assert_eq!(
        runner(
            "fuzz --cases 600 --timeout 60",
            r#"exec "$0" serve --reference"#
        )
        .0,
        0
    );
    let (status, text) = runner("fuzz --op median --timeout 60", "exec cat");
    assert!(
        status == 1 && text.contains(r#""op":"median","values":[]}"#),
        "{text}"
    );
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    for options in ["run --id nothing", "run --op nothing", "fuzz --op span"] {
        assert_eq!(runner(options, "exec cat").0, 2, "{options}");
    }
}
