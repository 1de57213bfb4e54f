//! Running the binary as a user does.

use std::path::PathBuf;
use std::process::{Command, Output};

use liegauge::json::{self, Value};

/// A temporary folder in which commands run.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_liegauge"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs a command that must exit with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, args: &[&str]) -> Output {
        let output = self.command(args).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{args:?}\n{stderr}");
        output
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        String::from_utf8(self.expect(0, args).stdout).unwrap()
    }

    /// What a command prints with `--json` added.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        json::parse(self.ok(&[args, &["--json"]].concat()).as_bytes()).unwrap()
    }

    /// Standard error of a command that must refuse its input.
    #[track_caller]
    pub fn refused(&self, args: &[&str]) -> String {
        String::from_utf8(self.expect(2, args).stderr).unwrap()
    }
}
