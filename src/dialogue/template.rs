//! Expected output: literal bytes, with placeholders where a right program may vary.

use regex::Regex;

use crate::error::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Template {
    /// No two `Bytes` are neighbours and none is empty, so equal templates have equal pieces.
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    Bytes(Vec<u8>),
    Placeholder(Placeholder),
    AnyLines,
}

impl Piece {
    fn size(&self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Placeholder(_) | Self::AnyLines => 0,
        }
    }
}

/// One line of a [`Template`].
#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    /// `text` holds no newline and no `AnyLines`.
    Text {
        text: Template,
        newline: bool,
    },
    AnyLines,
}

impl Template {
    pub fn literal(bytes: &[u8]) -> Self {
        let mut template = Self::default();
        template.push_bytes(bytes);
        template
    }

    pub fn of_lines(lines: impl IntoIterator<Item = Line>) -> Self {
        let mut template = Self::default();
        for line in lines {
            template.push_line(&line);
        }
        template
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The bytes, if there is no placeholder among them.
    pub fn as_literal(&self) -> Option<&[u8]> {
        match &self.pieces[..] {
            [] => Some(&[]),
            [Piece::Bytes(bytes)] => Some(bytes),
            _ => None,
        }
    }

    pub fn size(&self) -> usize {
        self.pieces.iter().map(Piece::size).sum()
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) {
        match self.pieces.last_mut() {
            _ if bytes.is_empty() => {}
            Some(Piece::Bytes(last)) => last.extend(bytes),
            _ => self.pieces.push(Piece::Bytes(bytes.to_vec())),
        }
    }

    pub fn push(&mut self, piece: &Piece) {
        match piece {
            Piece::Bytes(bytes) => self.push_bytes(bytes),
            other => self.pieces.push(other.clone()),
        }
    }

    pub fn push_line(&mut self, line: &Line) {
        match line {
            Line::AnyLines => self.push(&Piece::AnyLines),
            Line::Text { text, newline } => {
                for piece in &text.pieces {
                    self.push(piece);
                }
                if *newline {
                    self.push_bytes(b"\n");
                }
            }
        }
    }

    pub fn ends_mid_line(&self) -> bool {
        match self.pieces.last() {
            None | Some(Piece::AnyLines) => false,
            Some(Piece::Bytes(bytes)) => !bytes.ends_with(b"\n"),
            Some(Piece::Placeholder(_)) => true,
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut text = Self::default();
        for piece in &self.pieces {
            match piece {
                Piece::Placeholder(_) => text.push(piece),
                Piece::AnyLines => {
                    end_line(&mut lines, &mut text, false);
                    lines.push(Line::AnyLines);
                }
                Piece::Bytes(bytes) => {
                    for (index, part) in bytes.split(|&byte| byte == b'\n').enumerate() {
                        if index > 0 {
                            end_line(&mut lines, &mut text, true);
                        }
                        text.push_bytes(part);
                    }
                }
            }
        }
        end_line(&mut lines, &mut text, false);
        lines
    }
}

/// Moves `text` to the end of `lines`, unless there is neither text nor a newline.
fn end_line(lines: &mut Vec<Line>, text: &mut Template, newline: bool) {
    if newline || !text.pieces.is_empty() {
        lines.push(Line::Text { text: std::mem::take(text), newline });
    }
}

/// Stands for text within one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Placeholder {
    /// What was written between the braces.
    source: String,
    kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
enum Kind {
    Any,
    Pattern(String),
    Number { written: String, value: f64, tolerance: f64 },
}

impl Placeholder {
    pub fn parse(source: &str) -> Result<Self> {
        let kind = if source.trim() == "any" {
            Kind::Any
        } else if let Some(pattern) = source.strip_prefix('/').and_then(|s| s.strip_suffix('/')) {
            // It must also work as a part of its line's pattern.
            for form in [pattern.to_owned(), format!("({pattern})")] {
                Regex::new(&form).map_err(|why| Error::input(format!("bad pattern: {why}")))?;
            }
            Kind::Pattern(pattern.to_owned())
        } else {
            parse_number(source).ok_or_else(|| {
                Error::input(format!("`{{{{{source}}}}}` is not a placeholder")).help(
                    "write {{any}}, {{/pattern/}} or {{3.14 +- 0.01}}; for plain braces, write \\{{",
                )
            })?
        };
        Ok(Self { source: source.to_owned(), kind })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A regular expression for the text that this might stand for. See also [`Self::accepts`].
    pub fn pattern(&self) -> &str {
        match &self.kind {
            Kind::Any => ".*?",
            Kind::Pattern(pattern) => pattern,
            Kind::Number { .. } => r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
        }
    }

    /// Whether this stands for `text`, which has matched its pattern.
    pub fn accepts(&self, text: &str) -> bool {
        let Kind::Number { value, tolerance, .. } = self.kind else { return true };
        // In binary, 3.15 - 3.14 can come out a little over 0.01.
        let rounding = 4.0 * f64::EPSILON * (value.abs() + tolerance);
        text.parse::<f64>().is_ok_and(|found| (found - value).abs() <= tolerance + rounding)
    }

    /// This, or for a number the same margin around another one.
    pub fn centred_on(&self, text: &str) -> Option<Self> {
        match &self.kind {
            Kind::Number { written, .. } => {
                Self::parse(&self.source.replacen(written, text, 1)).ok()
            }
            _ => Some(self.clone()),
        }
    }

    /// Text that this stands for, where there is an obvious choice.
    pub fn example(&self) -> Option<&str> {
        match &self.kind {
            Kind::Any => Some("…"),
            Kind::Pattern(_) => None,
            Kind::Number { written, .. } => Some(written),
        }
    }
}

fn parse_number(source: &str) -> Option<Kind> {
    let (written, margin) = source.split_once("+-").or_else(|| source.split_once('±'))?;
    let value = parse_finite(written)?;
    let tolerance = match margin.trim().strip_suffix('%') {
        Some(percent) => value.abs() * parse_finite(percent)? / 100.0,
        None => parse_finite(margin)?,
    };
    if tolerance < 0.0 {
        return None;
    }
    Some(Kind::Number { written: written.trim().into(), value, tolerance })
}

fn parse_finite(text: &str) -> Option<f64> {
    text.trim().parse::<f64>().ok().filter(|number| number.is_finite())
}
