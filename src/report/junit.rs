//! JUnit XML, which GitLab, Jenkins and most other CI systems read.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::ci::{State, Suite, Test};

type Xml = Writer<Vec<u8>>;

pub fn report(suite: &Suite) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
    write_report(&mut xml, suite).expect("writing to memory cannot fail");
    String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n"
}

fn write_report(xml: &mut Xml, suite: &Suite) -> io::Result<()> {
    let count = |state| suite.tests.iter().filter(|test| test.state == state).count().to_string();
    let totals = [
        ("name", text(&suite.name)),
        ("tests", suite.tests.len().to_string()),
        ("skipped", count(State::Skipped)),
        ("failures", count(State::Failed)),
        ("errors", count(State::Error)),
    ];
    let totals = totals.each_ref().map(|(key, value)| (*key, value.as_str()));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        xml.create_element("testsuite").with_attributes(totals).write_inner_content(|xml| {
            for test in &suite.tests {
                write_case(xml, &suite.name, test)?;
            }
            write_output(xml, &suite.summary)
        })?;
        Ok(())
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml, suite: &str, test: &Test) -> io::Result<()> {
    let (name, class) = (text(&test.name), text(&format!("{suite}.{}", test.group)));
    let case = xml.create_element("testcase");
    case.with_attributes([("name", &*name), ("classname", &*class)]).write_inner_content(
        |xml| {
            xml.create_element("properties").write_inner_content(|xml| {
                let result = [("name", "result"), ("value", &text(&test.result))];
                xml.create_element("property").with_attributes(result).write_empty().map(drop)
            })?;
            write_state(xml, test)
        },
    )?;
    Ok(())
}

fn write_state(xml: &mut Xml, test: &Test) -> io::Result<()> {
    // GitLab shows only an element's text, and Jenkins its message too.
    let detail = if test.detail.is_empty() { &test.message } else { &test.detail };
    let element = match test.state {
        State::Passed => return Ok(()),
        State::Advised => return write_output(xml, detail),
        State::Failed => "failure",
        State::Error => "error",
        State::Skipped => "skipped",
    };
    xml.create_element(element)
        .with_attribute(("message", &*text(&test.message)))
        .write_text_content(BytesText::new(&text(detail)))?;
    Ok(())
}

fn write_output(xml: &mut Xml, output: &str) -> io::Result<()> {
    xml.create_element("system-out").write_text_content(BytesText::new(&text(output))).map(drop)
}

/// XML cannot hold most control characters, nor the last two of the first plane.
fn text(text: &str) -> String {
    let mut held = String::new();
    for character in text.chars() {
        match character {
            '\t' | '\n' => held.push(character),
            ..' ' | '\u{fffe}' | '\u{ffff}' => held.extend(character.escape_unicode()),
            _ => held.push(character),
        }
    }
    held
}
