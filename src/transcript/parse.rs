//! The text of a `.snap` file as a transcript.

use yaml_rust2::parser::{Event, Parser};

use super::escape::unescape;
use super::{Ending, Exchange, Input, Line, Template, Transcript};
use crate::error::{Error, Result};
use crate::files::stays_inside;
use crate::text::{line_number, quote};

/// Errors name `file` and the line.
pub fn parse(file: &str, bytes: &[u8]) -> Result<Transcript> {
    let text = str::from_utf8(bytes).map_err(|error| {
        Error::input("this file is not UTF-8")
            .help(r"save it as UTF-8, and write any other byte as \xNN")
            .at(file, line_number(bytes, error.valid_up_to()))
    })?;
    // Spaces at the end of a line never count, so an editor that trims them changes nothing.
    let lines: Vec<&str> =
        text.trim_start_matches('\u{feff}').lines().map(str::trim_ascii_end).collect();
    let (description, body_start) = read_header(&lines).map_err(|error| error.at(file, 1))?;
    let mut body = Body { exchanges: vec![Exchange::default()], ..Body::default() };
    for (index, line) in lines.iter().enumerate().skip(body_start) {
        body.read(line).map_err(|error| error.at(file, index + 1))?;
    }
    body.finish(description).map_err(|error| error.at(file, lines.len()))
}

/// Gives the description, and the index of the first line after the header.
fn read_header(lines: &[&str]) -> Result<(String, usize)> {
    let help = "start the file with three lines: ---, description: \"what it tests\", and ---";
    let length = match lines {
        ["---", rest @ ..] => rest.iter().position(|&line| line == "---"),
        _ => None,
    };
    let length = length.ok_or_else(|| Error::input("the header is missing").help(help))?;
    let description = read_description(&lines[1..=length].join("\n"))
        .map_err(|why| Error::input(format!("the header is not valid YAML: {why}")).help(help))?;
    Ok((description, length + 2))
}

/// insta rewrites the header in its own style, so any YAML must do. Reading it as events, and
/// not as a tree, keeps aliases and deep nesting from costing anything.
fn read_description(header: &str) -> std::result::Result<String, yaml_rust2::ScanError> {
    let mut parser = Parser::new_from_str(header);
    let mut depth = 0;
    let mut top_level = Vec::new();
    loop {
        let (event, _) = parser.next_token()?;
        match event {
            Event::StreamEnd => break,
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => {
                depth -= 1;
                top_level.extend((depth == 1).then(String::new));
            }
            Event::Scalar(text, ..) if depth == 1 => top_level.push(text),
            Event::Alias(_) if depth == 1 => top_level.push(String::new()),
            _ => {}
        }
    }
    let pair = top_level.chunks_exact(2).find(|pair| pair[0] == "description");
    Ok(pair.map(|pair| pair[1].clone()).unwrap_or_default())
}

#[derive(Default)]
struct Body {
    exchanges: Vec<Exchange<Template>>,
    files: Vec<(String, Template)>,
    ending: Option<Ending>,
    comments: Vec<(usize, String)>,
    /// Comments that belong to whatever comes next.
    loose_comments: Vec<String>,
}

impl Body {
    fn read(&mut self, line: &str) -> Result<()> {
        if let Some(comment) = line.strip_prefix('#') {
            self.loose_comments.push(comment.to_owned());
            return Ok(());
        }
        let (marker, text) = line.split_once(' ').unwrap_or((line, ""));
        match (marker, text) {
            ("", "") => return Ok(()),
            _ if self.ending.is_some() => {
                return Err(Error::input("nothing may follow the ending")
                    .help("move the line that starts with = to the end of the file"));
            }
            ("|" | "!|", _) => {
                self.print(marker, Line::Text { text: unescape(text)?, newline: true })
            }
            (":" | "!:", _) => {
                self.print(marker, Line::Text { text: unescape(text)?, newline: false })
            }
            ("..." | "!...", "") => self.print(marker, Line::AnyLines),
            (">", _) => self.type_in(Input::Line(literal(text)?)),
            (">:", _) if !text.is_empty() => self.type_in(Input::Unfinished(literal(text)?)),
            ("^D", "") => self.type_in(Input::End),
            ("@", _) => self.start_file(text),
            ("=", _) => read_ending(text).map(|ending| self.ending = Some(ending)),
            _ => Err(Error::input(format!("cannot read the line {}", quote(line))).help(
                "start it with a marker and a space: | for a printed line, : for a prompt, \
                 > for a typed line or = for the ending",
            )),
        }?;
        self.place_comments();
        Ok(())
    }

    fn place_comments(&mut self) {
        let in_dialogue = self.files.is_empty() && self.ending.is_none();
        let index = self.exchanges.len() - usize::from(in_dialogue);
        self.comments.extend(self.loose_comments.drain(..).map(|comment| (index, comment)));
    }

    fn print(&mut self, marker: &str, line: Line) -> Result<()> {
        let output =
            match (marker.starts_with('!'), self.files.last_mut(), self.exchanges.last_mut()) {
                (false, Some((_, file)), _) => file,
                (false, None, Some(exchange)) => &mut exchange.stdout,
                (true, None, Some(exchange)) => &mut exchange.stderr,
                _ => return Err(files_come_last()),
            };
        if line == Line::AnyLines && output.ends_mid_line() {
            return Err(Error::input("`...` cannot follow a line that has not ended")
                .help("start the line above with | and end it with {{any}}"));
        }
        output.push_line(&line);
        Ok(())
    }

    fn type_in(&mut self, input: Input) -> Result<()> {
        if !self.files.is_empty() {
            return Err(files_come_last());
        }
        if self.exchanges.last().is_some_and(|last| last.typed == Some(Input::End)) {
            return Err(Error::input("nothing can be typed after the end of input")
                .help("make ^D the last thing typed"));
        }
        self.exchanges.push(Exchange::after(input));
        Ok(())
    }

    fn start_file(&mut self, text: &str) -> Result<()> {
        let name = String::from_utf8(literal(text)?)
            .ok()
            .filter(|name| stays_inside(name))
            .ok_or_else(|| {
                Error::input(format!("{} is not a file in the working folder", quote(text)))
                    .help("write a relative path without .., such as: @ scores.txt")
            })?;
        if self.files.iter().any(|(other, _)| *other == name) {
            return Err(Error::input(format!("the file {} is given twice", quote(&name)))
                .help("keep the one that the program should leave behind"));
        }
        self.files.push((name, Template::default()));
        Ok(())
    }

    fn finish(mut self, description: String) -> Result<Transcript> {
        self.place_comments();
        let ending = self.ending.ok_or_else(|| {
            Error::input("the ending is missing").help("add a last line: `= exit` or `= stop`")
        })?;
        let Self { exchanges, files, comments, .. } = self;
        Ok(Transcript { description, exchanges, files, ending, comments })
    }
}

fn files_come_last() -> Error {
    Error::input("the dialogue cannot go on after a file")
        .help("put each @ file after the dialogue, just before the ending")
}

fn literal(text: &str) -> Result<Vec<u8>> {
    unescape(text)?.as_literal().map(<[u8]>::to_vec).ok_or_else(|| {
        Error::input("only output can hold a placeholder").help(r"for plain braces, write \{{")
    })
}

fn read_ending(text: &str) -> Result<Ending> {
    let ending = match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["stop"] => Some(Ending::Stop),
        ["exit"] => Some(Ending::Exit(None)),
        ["exit", status] => status.parse().ok().map(|status| Ending::Exit(Some(status))),
        _ => None,
    };
    ending.ok_or_else(|| {
        Error::input(format!("{} is not an ending", quote(text)))
            .help("write `= stop`, `= exit`, or `= exit` with a status from 0 to 255")
    })
}
