//! The text of a `.snap` file as a transcript.

use std::sync::Arc;

use yaml_rust2::parser::{Event, Parser};

use super::escape::unescape;
use super::{Ending, Exchange, Input, Line, Start, Step, Template, Transcript};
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
    let mut body = Body::default();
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
                if depth == 1 {
                    top_level.push(String::new());
                }
            }
            Event::Scalar(text, ..) if depth == 1 => top_level.push(text),
            Event::Alias(_) if depth == 1 => top_level.push(String::new()),
            _ => {}
        }
    }
    let pair = top_level.chunks_exact(2).find(|pair| pair[0] == "description");
    Ok(pair.map(|pair| pair[1].clone()).unwrap_or_default())
}

/// The lines after the header, as they are read one by one.
pub struct Body {
    start: Start,
    exchanges: Vec<Exchange<Template>>,
    files: Vec<(String, Template)>,
    steps: Vec<(usize, Step)>,
    ending: Option<Ending>,
    comments: Vec<(usize, String)>,
    /// Comments that belong to whatever comes next.
    unplaced_comments: Vec<String>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            start: Start::default(),
            exchanges: vec![Exchange::default()],
            files: Vec::new(),
            steps: Vec::new(),
            ending: None,
            comments: Vec::new(),
            unplaced_comments: Vec::new(),
        }
    }
}

impl Body {
    pub fn read(&mut self, line: &str) -> Result<()> {
        if let Some(comment) = line.strip_prefix('#') {
            self.unplaced_comments.push(comment.to_owned());
            return Ok(());
        }
        let (marker, text) = line.split_once(' ').unwrap_or((line, ""));
        match (marker, text) {
            ("", "") => return Ok(()),
            _ if self.ending.is_some() => {
                return Err(Error::input("nothing may follow the ending")
                    .help("move the line that starts with = to the end of the file"));
            }
            ("$" | "<" | "<|" | "<:" | ">>" | ">>:", _) => self.add_to_start(marker, text),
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
            ("?", _) => Step::parse(text).map(|it| self.steps.push((self.exchanges.len() - 1, it))),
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

    fn add_to_start(&mut self, marker: &str, text: &str) -> Result<()> {
        if !self.files.is_empty() || self.exchanges[..] != [Exchange::default()] {
            return Err(Error::input(format!(
                "a {marker} line cannot follow the dialogue's start"
            ))
            .help("put arguments, given files and piped input first"));
        }
        let Start { arguments, given, piped } = &mut self.start;
        let content = match (marker, given.last_mut()) {
            ("$", _) => return read_arguments(text).map(|more| arguments.extend(more)),
            ("<", _) => return file_name(text, given).map(|name| given.push((name, Vec::new()))),
            (">>" | ">>:", _) => Arc::make_mut(piped.get_or_insert_default()),
            (_, Some((_, content))) => content,
            (_, None) => {
                return Err(Error::input("this line belongs to no given file")
                    .help("name the file above it, as in: < scores.txt"));
            }
        };
        content.extend(literal(text)?);
        if !marker.ends_with(':') {
            content.push(b'\n');
        }
        Ok(())
    }

    /// What has been typed in the exchange that is being read.
    pub fn last_typed(&self) -> Option<&Input> {
        self.exchanges.last()?.typed.as_ref()
    }

    fn place_comments(&mut self) {
        let in_dialogue = self.files.is_empty() && self.ending.is_none();
        let index = self.exchanges.len() - usize::from(in_dialogue);
        self.comments.extend(self.unplaced_comments.drain(..).map(|comment| (index, comment)));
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
        if self.start.piped.is_some() {
            return Err(Error::input("nothing can be typed to a program whose input is piped")
                .help("use either >> lines or > lines"));
        }
        if self.last_typed() == Some(&Input::End) {
            return Err(Error::input("nothing can be typed after the end of input")
                .help("make ^D the last thing typed"));
        }
        self.exchanges.push(Exchange::after(input));
        Ok(())
    }

    fn start_file(&mut self, text: &str) -> Result<()> {
        self.files.push((file_name(text, &self.files)?, Template::default()));
        Ok(())
    }

    pub fn finish(mut self, description: String) -> Result<Transcript> {
        self.place_comments();
        let ending = self.ending.ok_or_else(|| {
            Error::input("the ending is missing").help("add a last line: `= exit` or `= stop`")
        })?;
        let Self { start, exchanges, files, steps, comments, .. } = self;
        Ok(Transcript {
            description,
            start: start.into(),
            exchanges,
            files,
            steps,
            ending,
            comments,
        })
    }
}

fn file_name<Content>(text: &str, others: &[(String, Content)]) -> Result<String> {
    let name = String::from_utf8(literal(text)?).ok().filter(|name| stays_inside(name));
    let name = name.ok_or_else(|| {
        Error::input(format!("{} is not a file in the working folder", quote(text)))
            .help("write a relative path without .., such as scores.txt")
    })?;
    if others.iter().any(|(other, _)| *other == name) {
        return Err(
            Error::input(format!("the file {} is named twice", quote(&name))).help("keep one")
        );
    }
    Ok(name)
}

fn read_arguments(text: &str) -> Result<Vec<String>> {
    let text = String::from_utf8(literal(text)?).ok().filter(|text| !text.contains('\0'));
    text.as_deref().and_then(shlex::split).ok_or_else(|| {
        Error::input("cannot read these arguments")
            .help("write them as for a shell, and close each quote")
    })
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
