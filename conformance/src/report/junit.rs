//! JUnit XML: one suite an operation.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{by_operation, explain};
use crate::run::{Tally, Trial};
use crate::{Grade, Status};

/// Writes the run at `grade`. Unsupported and ungraded cases are skipped, never passed.
pub fn junit(out: &mut impl Write, trials: &[Trial], grade: Grade) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(&mut *out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let name = format!("liegauge conformance, {} grade", grade.name());
    suite(&mut xml, ("testsuites", &name), trials, grade, |xml| {
        by_operation(trials).try_for_each(|group| {
            suite(
                xml,
                ("testsuite", group[0].case.op.name),
                group,
                grade,
                |xml| group.iter().try_for_each(|trial| case(xml, trial, grade)),
            )
        })
    })?;
    writeln!(out)
}

fn suite<W: Write>(
    xml: &mut Writer<W>,
    (tag, name): (&str, &str),
    trials: &[Trial],
    grade: Grade,
    content: impl FnOnce(&mut Writer<W>) -> io::Result<()>,
) -> io::Result<()> {
    let tally = Tally::of(trials, grade);
    let skipped = tally.count(Status::Unsupported) + tally.count(Status::Ungraded);
    let [tests, failures, skipped] =
        [trials.len(), tally.count(Status::Failed), skipped].map(|n| n.to_string());
    let attributes = [
        ("name", name),
        ("tests", &tests),
        ("failures", &failures),
        ("skipped", &skipped),
    ];
    xml.create_element(tag)
        .with_attributes(attributes)
        .write_inner_content(content)
        .map(drop)
}

fn case(xml: &mut Writer<impl Write>, trial: &Trial, grade: Grade) -> io::Result<()> {
    let names = [("classname", trial.case.op.name), ("name", &trial.case.id)];
    let element = xml.create_element("testcase").with_attributes(names);
    match trial.status(grade) {
        Status::Passed => element.write_empty(),
        Status::Failed => element.write_inner_content(|xml| {
            let failure = xml
                .create_element("failure")
                .with_attribute(("message", &*trial.case.catches));
            failure
                .write_text_content(BytesText::new(&explain(trial, grade)))
                .map(drop)
        }),
        status => element.write_inner_content(|xml| {
            let skipped = xml
                .create_element("skipped")
                .with_attribute(("message", status.name()));
            skipped.write_empty().map(drop)
        }),
    }
    .map(drop)
}
