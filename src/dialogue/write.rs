//! A transcript as the text of a `.snap` file.

use std::fmt::{self, Display, Formatter};

use super::escape::escape;
use super::{Ending, Input, Line, Start, Template, Transcript};

impl Display for Transcript {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A `source` key would let `cargo insta --unreferenced=delete` remove the case.
        writeln!(f, "---\ndescription: {}\n---", quote_yaml(&self.description))?;
        for (index, exchange) in self.exchanges.iter().enumerate() {
            write_comments(f, self, index)?;
            match &exchange.typed {
                None => write_start(f, &self.start)?,
                Some(Input::Line(line)) => write_line(f, ">", &Template::literal(line))?,
                Some(Input::Unfinished(text)) => write_line(f, ">:", &Template::literal(text))?,
                Some(Input::End) => writeln!(f, "^D")?,
            }
            write_output(f, "", &exchange.stdout)?;
            write_output(f, "!", &exchange.stderr)?;
            let mut steps = self.steps.iter().filter(|(within, _)| *within == index);
            steps.try_for_each(|(_, step)| writeln!(f, "? {step}"))?;
        }
        write_comments(f, self, self.exchanges.len())?;
        for (name, content) in &self.files {
            write_line(f, "@", &Template::literal(name.as_bytes()))?;
            write_output(f, "", content)?;
        }
        match self.ending {
            Ending::Exit(None) => writeln!(f, "= exit"),
            Ending::Exit(Some(status)) => writeln!(f, "= exit {status}"),
            Ending::Stop => writeln!(f, "= stop"),
        }
    }
}

/// Output as the `|` and `:` lines that would expect it.
pub struct Printed<'a>(pub &'a [u8]);

impl Display for Printed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_bytes(f, ["|", ":"], self.0)
    }
}

fn write_start(f: &mut Formatter<'_>, start: &Start) -> fmt::Result {
    if !start.arguments.is_empty() {
        let words = shlex::try_join(start.arguments.iter().map(String::as_str)).unwrap_or_default();
        write_line(f, "$", &Template::literal(words.as_bytes()))?;
    }
    for (name, content) in &start.given {
        write_line(f, "<", &Template::literal(name.as_bytes()))?;
        write_bytes(f, ["<|", "<:"], content)?;
    }
    match &start.piped {
        Some(input) if input.is_empty() => writeln!(f, ">>:"),
        Some(input) => write_bytes(f, [">>", ">>:"], input),
        None => Ok(()),
    }
}

/// The markers are for a whole line and for one with no newline.
fn write_bytes(f: &mut Formatter<'_>, markers: [&str; 2], bytes: &[u8]) -> fmt::Result {
    bytes.split_inclusive(|&byte| byte == b'\n').try_for_each(|line| {
        match line.strip_suffix(b"\n") {
            Some(line) => write_line(f, markers[0], &Template::literal(line)),
            None => write_line(f, markers[1], &Template::literal(line)),
        }
    })
}

fn write_comments(f: &mut Formatter<'_>, transcript: &Transcript, index: usize) -> fmt::Result {
    let mut comments = transcript.comments.iter().filter(|(before, _)| *before == index);
    comments.try_for_each(|(_, comment)| writeln!(f, "#{comment}"))
}

fn write_output(f: &mut Formatter<'_>, stream: &str, output: &Template) -> fmt::Result {
    if let Some(bytes) = output.as_literal() {
        return write_bytes(f, [&format!("{stream}|"), &format!("{stream}:")], bytes);
    }
    output.lines().iter().try_for_each(|line| {
        f.write_str(stream)?;
        match line {
            Line::AnyLines => writeln!(f, "..."),
            Line::Text { text, newline } => write_line(f, if *newline { "|" } else { ":" }, text),
        }
    })
}

fn write_line(f: &mut Formatter<'_>, marker: &str, text: &Template) -> fmt::Result {
    match escape(text).as_str() {
        "" => writeln!(f, "{marker}"),
        text => writeln!(f, "{marker} {text}"),
    }
}

fn quote_yaml(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
