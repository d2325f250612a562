//! Filling a template's placeholders from what was printed, so that the rest of the judge sees
//! only plain text.

use std::cell::OnceCell;

use regex::Regex;

use super::align::{Expectation, Fit, align};
use super::skeleton::{is_filler, skeleton};
use crate::dialogue::{Line, Piece, Placeholder, Template};
use crate::text::{UNPRINTABLE, decode};

/// Any amount of spacing and punctuation, or none.
const FILLER: &str = r#"[\s.,:;!?'"`´‘’“”]*"#;

/// What a right program that made the same choices as `actual` would have printed.
///
/// `Hello, {{any}}!` against `hello Ann` gives `Hello, Ann!`.
pub fn fill(template: &Template, actual: &str, open_end: bool) -> String {
    if let Some(bytes) = template.as_literal() {
        return decode(bytes).into_owned();
    }
    let lines: Vec<Matcher> = template.lines().into_iter().map(Matcher::new).collect();
    let printed: Vec<&str> = actual.split_inclusive('\n').collect();
    let pairs = lines.iter().zip(align(&lines, &printed, open_end));
    pairs.map(|(line, range)| line.fill(&printed[range].concat())).collect()
}

/// `actual` as a template, keeping each line of `old` that still matches it exactly. With
/// `open_end`, the new template stops where the old one did.
///
/// The lines `Hi {{any}}`, `Total: 5` against `Hi Ann`, `Total: 6` give `Hi {{any}}`, `Total: 6`.
pub fn refresh(old: &Template, actual: &[u8], open_end: bool) -> Template {
    if old.as_literal().is_some() && !open_end {
        return Template::literal(actual);
    }
    let lines: Vec<Matcher> = old.lines().into_iter().map(Matcher::new).collect();
    let text = decode(actual);
    let printed: Vec<&str> = text.split_inclusive('\n').collect();
    let raw: Vec<&[u8]> = actual.split_inclusive(|&byte| byte == b'\n').collect();
    let ranges = align(&lines, &printed, open_end);
    let end = if open_end { ranges.last().map_or(0, |last| last.end) } else { raw.len() };
    let mut new = Template::default();
    let mut done = 0;
    for (line, range) in lines.iter().zip(ranges) {
        new.push_bytes(&raw[done..range.start].concat());
        done = range.start;
        let kept = if line.is_any_lines() {
            !new.ends_mid_line()
        } else {
            printed[range.clone()].first().is_some_and(|text| line.fit(text) == Fit::Exact)
        };
        if kept {
            new.push_line(&line.line);
            done = range.end;
        }
    }
    new.push_bytes(&raw[done..end].concat());
    new
}

/// One line of a template, ready to be tried on printed lines.
struct Matcher {
    line: Line,
    /// The line's text and its skeleton, if it has no placeholder.
    literal: Option<(String, String)>,
    exact: OnceCell<Option<Regex>>,
    loose: OnceCell<Option<Regex>>,
}

impl Matcher {
    fn new(line: Line) -> Self {
        let mut whole = Template::default();
        whole.push_line(&line);
        let literal =
            whole.as_literal().map(decode).map(|text| (text.to_string(), skeleton(&text)));
        Self { line, literal, exact: OnceCell::new(), loose: OnceCell::new() }
    }

    fn parts(&self) -> (&[Piece], &str) {
        match &self.line {
            Line::Text { text, newline } => (text.pieces(), if *newline { "\n" } else { "" }),
            Line::AnyLines => (&[], ""),
        }
    }

    fn placeholders(&self) -> impl Iterator<Item = (usize, &Placeholder)> {
        self.parts().0.iter().enumerate().filter_map(|(index, piece)| match piece {
            Piece::Placeholder(placeholder) => Some((index, placeholder)),
            _ => None,
        })
    }

    fn regex(&self, fit: Fit) -> Option<&Regex> {
        let cell = if fit == Fit::Exact { &self.exact } else { &self.loose };
        cell.get_or_init(|| Regex::new(&self.pattern(fit)).ok()).as_ref()
    }

    /// Matches the lines that fit that well: exactly, `Hi {{any}}` is `^Hi (?<p1>.*?)$`.
    fn pattern(&self, fit: Fit) -> String {
        let (pieces, newline) = self.parts();
        let body: String = pieces
            .iter()
            .enumerate()
            .map(|(index, piece)| piece_pattern(index, piece, fit))
            .collect();
        if fit == Fit::Exact {
            format!("^{body}{newline}$")
        } else {
            format!(r"^\s*{body}{FILLER}$")
        }
    }

    /// The text that each placeholder stands for, if `line` fits that well.
    ///
    /// `{{any}} has {{3 +- 1}}` against `Ann has 4` gives `Ann` and `4`.
    fn bind<'a>(&self, line: &'a str, fit: Fit) -> Option<Vec<&'a str>> {
        let captures = self.regex(fit)?.captures(line)?;
        let mut values = Vec::new();
        for (index, placeholder) in self.placeholders() {
            let value = captures.name(&format!("p{index}"))?.as_str();
            if !placeholder.accepts(value) {
                return None;
            }
            values.push(value);
        }
        Some(values)
    }

    /// In a line that is worded differently, each placeholder takes the next text that it accepts.
    ///
    /// `Mean: {{3 +- 1}}` against `Of 10, the average is 4` gives `4`.
    fn search(&self, mut line: &str) -> Vec<String> {
        let mut values = Vec::new();
        for (_, placeholder) in self.placeholders() {
            match find_accepted(placeholder, line) {
                Some(found) => {
                    values.push(found.as_str().to_owned());
                    line = &line[found.end()..];
                }
                None => values.push(text_when_absent(placeholder)),
            }
        }
        values
    }

    /// This line as plain text: `Mean: {{3 +- 1}}` against `mean 4` gives `Mean: 4`.
    fn fill(&self, printed: &str) -> String {
        if self.is_any_lines() {
            return printed.to_owned();
        }
        if let Some((text, _)) = &self.literal {
            return text.clone();
        }
        let bound = self.bind(printed, Fit::Exact).or_else(|| self.bind(printed, Fit::Loose));
        let values = match bound {
            Some(values) => values.into_iter().map(str::to_owned).collect(),
            None => self.search(printed),
        };
        let (pieces, newline) = self.parts();
        let mut values = values.into_iter();
        let text = pieces.iter().map(|piece| match piece {
            Piece::Bytes(bytes) => decode(bytes).into_owned(),
            _ => values.next().unwrap_or_default(),
        });
        text.collect::<String>() + newline
    }
}

impl Expectation for Matcher {
    fn is_any_lines(&self) -> bool {
        self.line == Line::AnyLines
    }

    fn is_blank(&self) -> bool {
        self.literal.as_ref().is_some_and(|(text, _)| text.trim().is_empty())
    }

    fn fit(&self, line: &str) -> Fit {
        match &self.literal {
            Some((text, _)) if text == line => Fit::Exact,
            Some((_, own_skeleton)) if *own_skeleton == skeleton(line) => Fit::Loose,
            None if self.bind(line, Fit::Exact).is_some() => Fit::Exact,
            None if self.bind(line, Fit::Loose).is_some() => Fit::Loose,
            _ => Fit::None,
        }
    }
}

/// A placeholder is captured under a name that holds its `index`.
fn piece_pattern(index: usize, piece: &Piece, fit: Fit) -> String {
    match piece {
        Piece::Placeholder(placeholder) => format!("(?<p{index}>{})", placeholder.pattern()),
        Piece::Bytes(bytes) if fit == Fit::Exact => regex::escape(&decode(bytes)),
        Piece::Bytes(bytes) => {
            let kept = decode(bytes).replace(is_filler, "");
            let each = kept.chars().map(|c| regex::escape(&c.to_string()) + FILLER);
            format!("(?i:{FILLER}{})", each.collect::<String>())
        }
        Piece::AnyLines => String::new(),
    }
}

fn find_accepted<'a>(placeholder: &Placeholder, line: &'a str) -> Option<regex::Match<'a>> {
    let pattern = Regex::new(placeholder.pattern()).ok()?;
    pattern.find_iter(line).find(|found| !found.is_empty() && placeholder.accepts(found.as_str()))
}

/// A pattern has no example, so it is shown as written, in a form that no program can print.
fn text_when_absent(placeholder: &Placeholder) -> String {
    match placeholder.example() {
        Some(example) => example.to_owned(),
        None => format!("{{{{{}{UNPRINTABLE}}}}}", placeholder.source()),
    }
}
