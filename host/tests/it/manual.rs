//! Runs the examples of the README and the manual, each page in its own folder.
//!
//! In a `console` block, each `$ liegauge ...` line must succeed, or exit with
//! the status in a trailing `# exit N`. The lines shown under it must appear in
//! its output, in order; `...` stands for any text. `$ cat FILE` followed by
//! lines supplies that file, or checks it if an earlier command wrote it.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::support::Scratch;

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| {
        if path.is_dir() {
            pages(&path)
        } else {
            vec![path]
        }
    });
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

/// Each command of a page, with the lines shown under it.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut examples: Vec<(String, Vec<&str>)> = Vec::new();
    let blocks = page
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    for line in blocks.flat_map(str::lines) {
        match (line.strip_prefix("$ "), examples.last_mut()) {
            (Some(command), _) => examples.push((command.into(), Vec::new())),
            (None, Some((command, _))) if command.ends_with('\\') => {
                *command += &format!("\n{line}")
            }
            (None, Some((_, shown))) => shown.push(line),
            (None, None) => panic!("a console block starts with `$ `, not {line:?}"),
        }
    }
    examples
}

fn run(scratch: &Scratch, command: &str, shown: &[&str]) -> Result<(), String> {
    let words = shlex::split(command).ok_or("its quotes do not match")?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let printed = match words[..] {
        ["cat", name] => fs::read_to_string(scratch.path(name)).unwrap_or_else(|_| {
            scratch.write(name, shown.join("\n") + "\n");
            shown.join("\n")
        }),
        ["liegauge", ref args @ ..] => {
            let status = command
                .rsplit_once("# exit ")
                .map_or(0, |(_, n)| n.trim().parse().unwrap());
            let output = scratch.command(args).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            if output.status.code() != Some(status) {
                return Err(format!("{}\n{printed}", output.status));
            }
            printed
        }
        _ => return Err("only liegauge and cat can be run; use an sh block".into()),
    };
    // Columns move when a skipped cell changes width.
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = &*squeeze(&printed);
    for piece in shown.iter().flat_map(|line| line.split("...")).map(squeeze) {
        rest = rest
            .split_once(&piece)
            .ok_or(format!("{piece:?} is not in\n{printed}"))?
            .1;
    }
    Ok(())
}

#[test]
fn console_examples_do_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut pages = pages(&root.join("docs"));
    pages.extend(Some(root.join("README.md")).filter(|path| path.exists()));
    let failure = |path: &PathBuf| {
        let (scratch, page) = (Scratch::new(), fs::read_to_string(path).unwrap());
        examples(&page).iter().find_map(|(command, shown)| {
            let fault = run(&scratch, command, shown).err()?;
            Some(format!("{}: $ {command}\n{fault}", path.display()))
        })
    };
    let failures: Vec<String> = pages.par_iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
