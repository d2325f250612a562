//! Filling a template's placeholders from what was printed, so that the rest of the judge sees
//! only plain text.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::align::{Expectation, Fit, align};
use super::sequence::{Part, split};
use super::skeleton::{is_filler, skeleton};
use crate::dialogue::{Line, Piece, Placeholder, Shape, Template, Transcript};
use crate::text::{UNPRINTABLE, decode};

/// Any amount of spacing and punctuation, or none.
static FILLER: LazyLock<Arc<Shape>> = LazyLock::new(|| shape(r#"[\s.,:;!?'"`´‘’“”]*"#));
static SPACE: LazyLock<Arc<Shape>> = LazyLock::new(|| shape(r"\s*"));

fn shape(pattern: &str) -> Arc<Shape> {
    Shape::of(pattern).expect("it is valid")
}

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

/// The template as plain text, with an example for each placeholder.
pub fn example(template: &Template) -> String {
    fill(template, "", false)
}

/// Each output that the case expects, as such an example.
pub fn examples(case: &Transcript) -> impl Iterator<Item = String> {
    let streams = case.exchanges.iter().flat_map(|exchange| [&exchange.stdout, &exchange.stderr]);
    streams.chain(case.files.iter().map(|(_, file)| file)).map(example)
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
    /// The text of each piece, which is empty for a placeholder.
    texts: Vec<String>,
    /// How many numbers it has, each of which takes a byte at least.
    numbers: usize,
}

impl Matcher {
    fn new(line: Line) -> Self {
        let mut whole = Template::default();
        whole.push_line(&line);
        let literal =
            whole.as_literal().map(decode).map(|text| (text.to_string(), skeleton(&text)));
        let pieces = whole.pieces().iter().filter(|_| literal.is_none());
        let texts = pieces.map(|piece| match piece {
            Piece::Bytes(bytes) => decode(bytes).into_owned(),
            _ => String::new(),
        });
        let numbers = whole
            .pieces()
            .iter()
            .filter(|it| matches!(it, Piece::Placeholder(it) if it.is_number()));
        Self { texts: texts.collect(), numbers: numbers.count(), line, literal }
    }

    fn parts(&self) -> (&[Piece], &str) {
        match &self.line {
            Line::Text { text, newline } => (text.pieces(), if *newline { "\n" } else { "" }),
            Line::AnyLines => (&[], ""),
        }
    }

    fn placeholders(&self) -> impl Iterator<Item = &Placeholder> {
        self.parts().0.iter().filter_map(|piece| match piece {
            Piece::Placeholder(placeholder) => Some(placeholder),
            _ => None,
        })
    }

    /// What a line that fits that well is made of, and which of those parts are the placeholders.
    ///
    /// Loosely, `Hi {{any}}` is any space, `H`, `i` and the pattern, with filler after each.
    fn sequence(&self, fit: Fit) -> (Vec<Part<'_>>, Vec<usize>) {
        let filler = Part::Pattern(&FILLER);
        let mut parts = Vec::from_iter((fit == Fit::Loose).then(|| Part::Pattern(&SPACE)));
        let mut holes = Vec::new();
        for (index, text) in self.texts.iter().enumerate() {
            if let Some(Piece::Placeholder(placeholder)) = self.parts().0.get(index) {
                holes.push(parts.len());
                parts.push(Part::Pattern(placeholder.shape()));
            } else if fit == Fit::Exact {
                parts.push(Part::Text(text));
            } else {
                parts.push(filler);
                parts.extend(
                    text.chars().filter(|&c| !is_filler(c)).flat_map(|c| [Part::Letter(c), filler]),
                );
            }
        }
        if fit == Fit::Loose {
            parts.push(filler);
        }
        (parts, holes)
    }

    /// The text that each placeholder stands for, if `line` fits that well.
    ///
    /// `{{any}} has {{3 +- 1}}` against `Ann has 4` gives `Ann` and `4`.
    fn bind<'a>(&self, line: &'a str, fit: Fit) -> Option<Vec<&'a str>> {
        if line.len() < self.numbers {
            return None;
        }
        let (parts, holes) = self.sequence(fit);
        let ranges = split(&parts, line)?;
        let values = holes.into_iter().map(|hole| &line[ranges[hole].clone()]);
        self.placeholders()
            .zip(values)
            .map(|(it, value)| it.accepts(value).then_some(value))
            .collect()
    }

    /// In a line that is worded differently, each placeholder takes the next text that it accepts.
    ///
    /// `Mean: {{3 +- 1}}` against `Of 10, the average is 4` gives `4`.
    fn search(&self, mut line: &str) -> Vec<String> {
        // Each that is absent costs a search of all the rest of the line.
        const MOST_ABSENT: usize = 5;
        let mut absent = 0;
        let mut values = Vec::new();
        for placeholder in self.placeholders() {
            if absent < MOST_ABSENT
                && let Some(found) = find_accepted(placeholder, line)
            {
                values.push(line[found.clone()].to_owned());
                line = &line[found.end..];
            } else {
                values.push(text_when_absent(placeholder));
                absent += 1;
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

fn find_accepted(placeholder: &Placeholder, line: &str) -> Option<Range<usize>> {
    let machine = &placeholder.shape().machine;
    let mut cache = machine.create_cache();
    let mut found = machine.find_iter(&mut cache, line).map(|found| found.range());
    found.find(|range| !range.is_empty() && placeholder.accepts(&line[range.clone()]))
}

/// A pattern has no example, so it is shown as written, in a form that no program can print.
fn text_when_absent(placeholder: &Placeholder) -> String {
    match placeholder.example() {
        Some(example) => example.to_owned(),
        None => format!("{{{{{}{UNPRINTABLE}}}}}", placeholder.source()),
    }
}
