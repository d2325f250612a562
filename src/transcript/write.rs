//! A transcript as the text of a `.snap` file.

use std::fmt::{self, Display, Formatter};

use super::escape::escape;
use super::{Ending, Input, Line, Template, Transcript};

impl Display for Transcript {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // A `source` key would let `cargo insta --unreferenced=delete` remove the case.
        writeln!(f, "---\ndescription: {}\n---", quote_yaml(&self.description))?;
        for (index, exchange) in self.exchanges.iter().enumerate() {
            write_comments(f, self, index)?;
            match &exchange.typed {
                None => {}
                Some(Input::Line(line)) => write_line(f, ">", &Template::literal(line))?,
                Some(Input::Unfinished(text)) => write_line(f, ">:", &Template::literal(text))?,
                Some(Input::End) => writeln!(f, "^D")?,
            }
            write_output(f, "", &exchange.stdout)?;
            write_output(f, "!", &exchange.stderr)?;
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

fn write_comments(f: &mut Formatter<'_>, transcript: &Transcript, index: usize) -> fmt::Result {
    let mut comments = transcript.comments.iter().filter(|(before, _)| *before == index);
    comments.try_for_each(|(_, comment)| writeln!(f, "#{comment}"))
}

fn write_output(f: &mut Formatter<'_>, stream: &str, output: &Template) -> fmt::Result {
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
