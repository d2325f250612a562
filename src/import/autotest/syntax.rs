//! The text of `tests.txt`: on each line an optional label, and then `name=value` pairs.

use std::rc::Rc;

use regex::Regex;

use super::value::{Value, Values};
use crate::import::python_string::unescape;
use crate::import::suite::MOST_CASES;
use crate::text::{pattern, quote};

const DEEPEST: usize = 32;
/// How much text all of a file's f-strings may come to.
const LARGEST_EXPANDED: usize = 50_000_000;
const MOST_PARAMETERS: usize = 500;

/// A message, and the offset in the file that it is about.
type Parsed<T> = Result<T, (String, usize)>;

/// Each test's label and parameters, in order.
pub fn parse(text: &str) -> Parsed<Vec<(String, Values)>> {
    let mut reader = Reader { text, at: 0, expanded: 0 };
    let mut defaults = Values::new();
    let mut tests: Vec<(String, Values)> = Vec::new();
    while reader.skip_to_content() {
        let Some(label) = reader.label()? else {
            reader.parameters(&mut defaults)?;
            continue;
        };
        let known = tests.iter().rposition(|(other, _)| other == label);
        if known.is_none() {
            tests.push((label.to_owned(), defaults.clone()));
        }
        if tests.len() > MOST_CASES {
            return reader.error(format!("there are over {MOST_CASES} tests"));
        }
        let index = known.unwrap_or(tests.len() - 1);
        reader.parameters(&mut tests[index].1)?;
    }
    Ok(tests)
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    expanded: usize,
}

impl<'a> Reader<'a> {
    /// Moves past a match for `pattern`, if the rest starts with one.
    fn take(&mut self, pattern: &Regex) -> Option<&'a str> {
        let found = pattern.find(&self.text[self.at..])?.as_str();
        self.at += found.len();
        Some(found)
    }

    fn take_mark(&mut self, mark: char) -> bool {
        let is_next = self.text[self.at..].starts_with(mark);
        self.at += usize::from(is_next);
        is_next
    }

    fn error<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err((message.into(), self.at))
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let rest = self.text[self.at..].lines().next().unwrap_or_default();
        self.error(format!("expected {wanted}, and found {}", quote(rest)))
    }

    /// Skips spaces, newlines and comments. It is `false` at the end of the file.
    fn skip_to_content(&mut self) -> bool {
        self.take(pattern!(r"^(?:\s|#.*)*"));
        self.at < self.text.len()
    }

    /// Skips spaces and a comment.
    fn is_at_line_end(&mut self) -> bool {
        self.take(pattern!(r"^(?:[^\S\n]|\\\n)*(?:#.*)?"));
        self.text[self.at..].chars().next().is_none_or(|next| next == '\n')
    }

    fn is_at_parameter(&self) -> bool {
        pattern!(r"^\w+[ \t]*=").is_match(&self.text[self.at..])
    }

    fn label(&mut self) -> Parsed<Option<&'a str>> {
        if self.is_at_parameter() {
            return Ok(None);
        }
        self.take(pattern!(r"^\w+")).map_or_else(|| self.unexpected("a label"), |it| Ok(Some(it)))
    }

    /// Reads the rest of the line.
    fn parameters(&mut self, values: &mut Values) -> Parsed<()> {
        while !self.is_at_line_end() {
            let Some(name) = self.take(pattern!(r"^\w+[ \t]*=")) else {
                return self.unexpected("name=value");
            };
            let mut items = Vec::new();
            while !self.is_at_line_end() && !self.is_at_parameter() {
                items.push(self.value(pattern!(r#"^[^\s\\=\[\]{}"']+"#), values, 0)?);
            }
            let value = match items.len() {
                0 => Value::Text(String::new()),
                1 => items.remove(0),
                _ => Value::List(items),
            };
            values.insert(name.trim_end_matches(['=', ' ', '\t']).to_owned(), Rc::new(value));
            if values.len() > MOST_PARAMETERS {
                return self.error(format!("there are over {MOST_PARAMETERS} parameters"));
            }
        }
        Ok(())
    }

    /// `bare` matches a word that needs no quotes here.
    fn value(&mut self, bare: &Regex, known: &Values, depth: usize) -> Parsed<Value> {
        if depth > DEEPEST {
            return self.error(format!("this is nested over {DEEPEST} deep"));
        }
        if let Some(opening) = self.take(pattern!(r#"^(?i:r?f?|fr)(?:"""|'''|"|')"#)) {
            self.string(opening, known)
        } else if self.take_mark('[') {
            Ok(Value::List(self.items(']', known, depth)?))
        } else if self.take_mark('{') {
            let mut items = self.items('}', known, depth)?.into_iter();
            let entries =
                std::iter::from_fn(|| Some((items.next()?.text()?.into(), items.next()?)));
            Ok(Value::Table(entries.collect()))
        } else {
            self.take(bare)
                .map_or_else(|| self.unexpected("a value"), |it| Ok(Value::Text(it.into())))
        }
    }

    /// A table's keys and values come in turn.
    fn items(&mut self, closing: char, known: &Values, depth: usize) -> Parsed<Vec<Value>> {
        let mut items = Vec::new();
        loop {
            self.skip_to_content();
            if self.take_mark(closing) {
                return Ok(items);
            }
            items.push(self.value(pattern!(r"^[-\w.]+"), known, depth + 1)?);
            self.skip_to_content();
            if self.take(pattern!("^[,:]")).is_none() && !self.text[self.at..].starts_with(closing)
            {
                return self.unexpected(&format!("a comma or {closing}"));
            }
        }
    }

    /// `opening` is its prefix and its quote, which have been read.
    fn string(&mut self, opening: &str, known: &Values) -> Parsed<Value> {
        let quote = opening.trim_start_matches(char::is_alphabetic);
        let rest = match quote {
            "\"" => pattern!(r#"^(?s:\\.|[^\\"\n])*""#),
            "'" => pattern!(r"^(?s:\\.|[^\\'\n])*'"),
            "\"\"\"" => pattern!(r#"^(?s:\\.|[^\\])*?""""#),
            _ => pattern!(r"^(?s:\\.|[^\\])*?'''"),
        };
        let Some(rest) = self.take(rest) else { return self.error("this string is never closed") };
        let written = &rest[..rest.len() - quote.len()];
        let text =
            if opening.contains(['r', 'R']) { written.to_owned() } else { unescape(written) };
        if opening.contains(['f', 'F']) { self.filled(&text, known) } else { Ok(Value::Text(text)) }
    }

    /// An f-string with each `{name}` filled in.
    fn filled(&mut self, text: &str, known: &Values) -> Parsed<Value> {
        let mut filled = String::new();
        for piece in pattern!(r"\{\{|\}\}|\{[^}]*\}?|[^{}]+|\}").find_iter(text) {
            let piece = match piece.as_str() {
                "{{" => Some("{"),
                "}}" => Some("}"),
                field if field.starts_with('{') => {
                    known.get(field.trim_matches(['{', '}', ' '])).and_then(|value| value.text())
                }
                plain => Some(plain),
            };
            let Some(piece) = piece else { return Ok(Value::Expression) };
            self.expanded += piece.len();
            if self.expanded > LARGEST_EXPANDED {
                return self.error(format!("the f-strings come to over {LARGEST_EXPANDED} bytes"));
            }
            filled += piece;
        }
        Ok(Value::Text(filled))
    }
}
