//! The manual says what the vectors hold.

use std::collections::BTreeSet;
use std::path::Path;

use liegauge_conformance::{OPERATIONS, vectors};

fn read(path: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    std::fs::read_to_string(root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

#[test]
fn the_table_of_rules_lists_exactly_the_cases_and_only_tests_that_exist() {
    let (page, cases) = (read("docs/rules.md"), vectors::stored());
    let mut listed = BTreeSet::new();
    for row in page.lines().filter(|line| line.starts_with("| `")) {
        let cells = Vec::from_iter(row.split('|'));
        let clause = code_spans(cells[1]).next().unwrap();
        assert!(code_spans(cells[3]).count() > 0, "nothing tests {clause}");
        for entry in code_spans(cells[3]) {
            if let Some((file, name)) = entry.split_once("::") {
                let defined = |keyword| read(file).contains(&format!("\n{keyword} {name}("));
                assert!(
                    defined("fn") || defined("def"),
                    "{clause}: there is no {entry}"
                );
            } else {
                listed.insert((clause, entry));
            }
        }
    }
    let actual = BTreeSet::from_iter(
        cases
            .iter()
            .map(|case| (&*case.clause, case.id.rsplit_once('/').unwrap().0)),
    );
    let wrong = Vec::from_iter(listed.symmetric_difference(&actual));
    assert!(
        wrong.is_empty(),
        "add to docs/rules.md, or remove from it: {wrong:?}"
    );
}

#[test]
fn the_protocol_names_every_operation_and_field() {
    let page = read("docs/protocol.md");
    let named = BTreeSet::from_iter(page.lines().flat_map(code_spans));
    for op in OPERATIONS {
        assert!(page.contains(&format!("\n| `{}` |", op.name)), "{op:?}");
        for field in op.field_names() {
            assert!(named.contains(field), "{op:?}: {field}");
        }
    }
}
