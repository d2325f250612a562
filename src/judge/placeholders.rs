//! Filling a template's placeholders from what was printed, so that the rest of the judge sees
//! only plain text.

use std::cell::OnceCell;

use regex::Regex;

use super::align::{Expectation, Fit, align};
use super::skeleton::{is_filler, skeleton};
use crate::dialogue::{Line, Piece, Placeholder, Template};
use crate::text::{UNPRINTABLE, decode};

/// What a right program that made the same choices as `actual` would have printed.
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
    let (mut new, mut done) = (Template::default(), 0);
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
        const FILLER: &str = r#"[\s.,:;!?'"`´‘’“”]*"#;
        let (pieces, newline) = self.parts();
        let part = |(index, piece): (usize, &Piece)| match piece {
            Piece::Placeholder(placeholder) => format!("(?<p{index}>{})", placeholder.pattern()),
            Piece::Bytes(bytes) if fit == Fit::Exact => regex::escape(&decode(bytes)),
            Piece::Bytes(bytes) => {
                let solid = decode(bytes).replace(is_filler, "");
                let each = solid.chars().map(|c| regex::escape(&c.to_string()) + FILLER);
                format!("(?i:{FILLER}{})", each.collect::<String>())
            }
            Piece::AnyLines => String::new(),
        };
        let (cell, end) =
            if fit == Fit::Exact { (&self.exact, newline) } else { (&self.loose, FILLER) };
        let compile = || {
            let body: String = pieces.iter().enumerate().map(part).collect();
            Regex::new(&format!("^{}{body}{end}$", if fit == Fit::Exact { "" } else { r"\s*" }))
                .ok()
        };
        cell.get_or_init(compile).as_ref()
    }

    /// The text that each placeholder stands for, if `line` fits that well.
    fn bind<'a>(&self, line: &'a str, fit: Fit) -> Option<Vec<&'a str>> {
        let captures = self.regex(fit)?.captures(line)?;
        let value = |(index, placeholder): (usize, &Placeholder)| {
            Some(captures.name(&format!("p{index}"))?.as_str()).filter(|v| placeholder.accepts(v))
        };
        self.placeholders().map(value).collect()
    }

    /// In a line that is worded differently, each placeholder takes the next text that it accepts.
    fn search(&self, mut line: &str) -> Vec<String> {
        let find = |(_, placeholder): (usize, &Placeholder)| {
            let pattern = Regex::new(placeholder.pattern()).ok();
            let mut matches = pattern.iter().flat_map(|pattern| pattern.find_iter(line));
            match matches.find(|found| !found.is_empty() && placeholder.accepts(found.as_str())) {
                Some(found) => {
                    line = &line[found.end()..];
                    found.as_str().to_owned()
                }
                None => placeholder.example().map_or_else(
                    || format!("{{{{{}{UNPRINTABLE}}}}}", placeholder.source()),
                    str::to_owned,
                ),
            }
        };
        self.placeholders().map(find).collect()
    }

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
        let fits = |&fit: &Fit| match &self.literal {
            Some((text, _)) if fit == Fit::Exact => text == line,
            Some((_, bones)) => *bones == skeleton(line),
            None => self.bind(line, fit).is_some(),
        };
        [Fit::Exact, Fit::Loose].into_iter().find(fits).unwrap_or(Fit::None)
    }
}
