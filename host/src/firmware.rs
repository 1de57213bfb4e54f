//! Equations as source code for firmware.

use crate::Result;
use crate::equation::Equation;
use crate::error::ensure;
use crate::objects::keywords;

keywords! {
    /// A language to write constant data in.
    Language {
        /// A `const` array.
        Rust = "rust",
        /// A header with a `static const` array.
        C = "c",
        /// A module that exports a `BigUint64Array`.
        JavaScript = "js",
    }
}

/// Source code that holds `equation` as an array of 64-bit words called `name`, which
/// [`Loaded::new`](crate::kernel::program::Loaded::new) checks and reads.
///
/// A system gets one array an equation: `name_0`, `name_1` and so on.
pub fn source(equation: &Equation, language: Language, name: &str) -> Result<String> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    ensure!(
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(is_part),
        schema,
        "name: found {name:?}; give a letter, then letters, digits and underscores"
    );
    let variables = equation.variables();
    // A line break would end the comment, and in C a backslash would continue it.
    let comment = |text: String| {
        format!(
            "// {}\n",
            text.replace(|c: char| c.is_control() || c == '\\', " ")
        )
    };
    let mut source = comment(format!("Written by liegauge compile: {equation}"));
    source += &comment(format!("Axes, in order: {}", variables.axes().join(", ")));
    source += &comment(format!(
        "Fields, in order: {}",
        variables.fields().join(", ")
    ));
    if language == Language::C {
        source += "\n#pragma once\n#include <stdint.h>\n";
    }
    for (index, program) in equation.programs().enumerate() {
        let suffix = if equation.programs().len() > 1 {
            format!("_{index}")
        } else {
            String::new()
        };
        let big = if language == Language::JavaScript {
            "n"
        } else {
            ""
        };
        let words: Vec<String> = program
            .words()
            .map(|word| format!("{word:#018x}{big},"))
            .collect();
        let lines: Vec<String> = words.chunks(4).map(|line| line.join(" ")).collect();
        let (len, body) = (words.len(), lines.join("\n    "));
        source += &match language {
            Language::Rust => {
                let name = name.to_ascii_uppercase();
                format!(
                    "\n#[rustfmt::skip]\npub const {name}{suffix}: [u64; {len}] = [\n    {body}\n];\n"
                )
            }
            Language::C => {
                format!("\nstatic const uint64_t {name}{suffix}[{len}] = {{\n    {body}\n}};\n")
            }
            Language::JavaScript => {
                format!("\nexport const {name}{suffix} = BigUint64Array.of(\n    {body}\n);\n")
            }
        };
    }
    Ok(source)
}
