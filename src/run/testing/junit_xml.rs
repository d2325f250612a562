//! Reports in JUnit's XML, as many frameworks write it.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::shared_run::Reported;
use crate::dialogue::TestResult;
use crate::text::decode;

/// A report that breaks off gives the tests that it has whole.
pub fn parse(report: &str) -> Vec<Reported> {
    let mut reader = Reader::from_str(report);
    reader.config_mut().expand_empty_elements = true;
    let mut all = Vec::new();
    let mut open: Option<Reported> = None;
    while let Ok(event) = reader.read_event() {
        match (event, &mut open) {
            (Event::Eof, _) => break,
            (Event::Start(tag), _) if is(&tag, "testcase") => {
                let is_left_out = attribute(&tag, "status") == "notrun";
                let result = if is_left_out { TestResult::Skipped } else { TestResult::Passed };
                open = Some(Reported::new(
                    &attribute(&tag, "classname"),
                    &attribute(&tag, "name"),
                    result,
                    "",
                ));
            }
            (Event::Start(tag), Some(reported)) => {
                let start = reader.buffer_position() as usize;
                let Ok(span) = reader.read_to_end(tag.name()) else { break };
                let text = report.get(start..span.end as usize).unwrap_or_default();
                note(&tag, text, reported);
            }
            (Event::End(_), Some(_)) => all.extend(open.take()),
            _ => {}
        }
    }
    all
}

/// Takes in an element within a test. Only its first failure counts.
fn note(tag: &BytesStart<'_>, text: &str, Reported { run, .. }: &mut Reported) {
    let has_failed = run.result == TestResult::Failed;
    // Rust puts its assertion's message with what was printed.
    let explains = has_failed && run.message.is_empty() && is(tag, "system-out");
    let result = if explains || (!has_failed && (is(tag, "failure") || is(tag, "error"))) {
        TestResult::Failed
    } else if !has_failed && is(tag, "skipped") {
        TestResult::Skipped
    } else {
        return;
    };
    *run = Reported::new("", "", result, &message(&attribute(tag, "message"), text)).run;
}

fn is(tag: &BytesStart<'_>, name: &str) -> bool {
    decode(tag.name().as_ref().as_ref()) == name
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> String {
    let found = tag.try_get_attribute(name).ok().flatten();
    found.map(|found| as_text(&decode(found.value.as_ref().as_ref()))).unwrap_or_default()
}

fn as_text(written: &str) -> String {
    let unescaped = |text: &str| unescape(text).map_or_else(|_| text.to_owned(), Into::into);
    let mut parts = written.split("<![CDATA[");
    let mut text = unescaped(parts.next().unwrap_or_default());
    for part in parts {
        let (literal, after) = part.split_once("]]>").unwrap_or((part, ""));
        text += &(literal.to_owned() + &unescaped(after));
    }
    text
}

/// The element's text has the values that were compared, but may go on to a long trace.
fn message(summary: &str, text: &str) -> String {
    let text = as_text(text);
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines
        .take_while(|line| !line.starts_with("at ") && !line.starts_with("note: run with"))
        .collect();
    let is_fuller = lines.len() <= MOST_LINES && !lines.is_empty();
    if is_fuller || summary.is_empty() { lines.join("\n") } else { summary.to_owned() }
}

/// A longer text is a listing of the test, or a diff.
const MOST_LINES: usize = 8;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_whole_test_is_read_with_its_message() {
        let report = r#"<?xml version="1.0"?><testsuites><testsuite name="A">
            <testcase classname="A" name="one &amp; two"/>
            <testcase classname="A" name="wrong"><failure message="no"><![CDATA[1 < 2]]></failure><system-out>x</system-out></testcase>
            <testcase classname="A" name="off" status="notrun"/>
            <testcase name="later"><skipped message="not yet"/></testcase>
            <testcase name="cut">"#;
        let read = parse(report)
            .into_iter()
            .map(|one| format!("{} {:?} {}", one.test.id(), one.run.result, one.run.message));
        assert_eq!(
            read.collect::<Vec<_>>(),
            [
                "A.one & two Passed ",
                "A.wrong Failed 1 < 2",
                "A.off Skipped ",
                "later Skipped not yet"
            ]
        );
    }
}
