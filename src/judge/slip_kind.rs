//! The kinds of slip, and what exactly one consists of.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::wording::ChangedWords;
use crate::text::{quote, shorten, without_digits};

/// A way to get the formatting wrong while the behaviour is right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlipKind {
    LineEnd,
    Spacing,
    Case,
    Punctuation,
    Wording,
    Timing,
    Reads,
    Headers,
}

impl SlipKind {
    pub const NAMES: [(&str, Self); 8] = [
        ("line-end", Self::LineEnd),
        ("spacing", Self::Spacing),
        ("case", Self::Case),
        ("punctuation", Self::Punctuation),
        ("wording", Self::Wording),
        ("timing", Self::Timing),
        ("reads", Self::Reads),
        ("headers", Self::Headers),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Whether it is about when the program reads or prints, and not about what.
    pub fn is_of_time(self) -> bool {
        matches!(self, Self::Timing | Self::Reads)
    }

    /// By its name in a manifest.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|(_, kind)| *kind)
    }
}

impl Display for SlipKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LineEnd => "line-end space",
            Self::Spacing => "spacing",
            Self::Case => "letter case",
            Self::Punctuation => "punctuation",
            Self::Wording => "wording",
            Self::Timing => "timing",
            Self::Reads => "reading",
            Self::Headers => "headers",
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SlipDetail {
    /// Either text may be empty.
    Replaced {
        wanted: String,
        printed: String,
    },
    /// Whole lines, by the first of them and how many more there are.
    Lines {
        change: Change,
        first: String,
        more: usize,
    },
    /// The right number, such as `12.50` for `12.5`.
    NumberForm {
        wanted: String,
        printed: String,
    },
    ExtraSymbols(String),
    TerminalCodes,
    CarriageReturn(Change),
    SpaceAtLineEnd(Change),
    LineBreak(Change),
    BlankLine(Change),
    /// With no change, there is as much space as expected, and it is of another kind or elsewhere.
    Space {
        change: Option<Change>,
        starts_line: bool,
    },
    PrintedLate,
    PrintedEarly,
    ExtraRead,
    MissingPause,
    UnreadInput,
    /// With the lines that would include them.
    MissingHeaders(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Change {
    Missing,
    Extra,
}

/// Of a student's text, no more is kept than a report shows.
const LONGEST: usize = 100;

impl SlipDetail {
    pub(super) fn replaced(wanted: &str, printed: &str) -> Self {
        Self::Replaced {
            wanted: shorten(wanted, 0, LONGEST),
            printed: shorten(printed, 0, LONGEST),
        }
    }

    pub(super) fn lines(change: Change, text: &str) -> Self {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = shorten(lines.next().unwrap_or_default(), 0, LONGEST);
        Self::Lines { change, first, more: lines.count() }
    }

    /// Without what one `printf` may be given: its numbers, and any text that both sides have.
    pub(super) fn without_values(&self, kind: SlipKind) -> Self {
        match self {
            Self::Replaced { wanted, printed } if kind == SlipKind::Wording => {
                let mut changed = ChangedWords::between(wanted, printed);
                changed.mask_numbers();
                let [wanted, printed] = [changed.lacking, changed.extra].map(|mut words| {
                    words.retain(|word| word != "#");
                    words.join(" ")
                });
                Self::Replaced { wanted, printed }
            }
            Self::Replaced { wanted, printed } => {
                Self::Replaced { wanted: without_digits(wanted), printed: without_digits(printed) }
            }
            Self::NumberForm { .. } => {
                Self::NumberForm { wanted: String::new(), printed: String::new() }
            }
            Self::Lines { change, first, more } => {
                Self::Lines { change: *change, first: without_digits(first), more: (*more).min(1) }
            }
            other => other.clone(),
        }
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "a missing",
            Self::Extra => "an extra",
        })
    }
}

/// It completes "your output has ...".
impl Display for SlipDetail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Replaced { wanted, printed } => match (wanted.as_str(), printed.as_str()) {
                ("", _) => write!(f, "an extra {}", quote(printed)),
                (_, "") => write!(f, "a missing {}", quote(wanted)),
                _ => write!(f, "{} for {}", quote(printed), quote(wanted)),
            },
            Self::Lines { change, first, more: 0 } => write!(f, "{change} line, {}", quote(first)),
            Self::Lines { change, first, more } => {
                write!(f, "{change} line, {}, and {more} more", quote(first))
            }
            Self::NumberForm { wanted, printed } => write!(f, "{printed} for {wanted}"),
            Self::ExtraSymbols(symbols) => write!(f, "the extra symbols {}", quote(symbols)),
            Self::TerminalCodes => f.write_str("colours or other terminal codes"),
            Self::CarriageReturn(Change::Extra) => {
                f.write_str(r"a carriage return (\r) at the end of a line")
            }
            Self::CarriageReturn(Change::Missing) => {
                f.write_str(r"a line that ends in \n where \r\n is expected")
            }
            Self::SpaceAtLineEnd(Change::Extra) => f.write_str("a space at the end of a line"),
            Self::SpaceAtLineEnd(Change::Missing) => {
                f.write_str("a missing space at the end of a line")
            }
            Self::LineBreak(change) => write!(f, "{change} line break"),
            Self::BlankLine(change) => write!(f, "{change} blank line"),
            Self::Space { change, starts_line } => {
                let place = if *starts_line { " at the start of a line" } else { "" };
                match change {
                    Some(change) => write!(f, "{change} space{place}"),
                    None => write!(f, "different spacing{place}"),
                }
            }
            Self::PrintedLate => f.write_str(
                "text that appears only after the next input, such as an unflushed prompt",
            ),
            Self::ExtraRead => f.write_str("a wait for more input than the handout gives"),
            Self::MissingHeaders(lines) => write!(f, "no {lines}, which this compiler needs"),
            Self::MissingPause => f.write_str("no wait for Enter where the handout has one"),
            Self::UnreadInput => f.write_str("an end before all of the input has been read"),
            Self::PrintedEarly => f.write_str("text that appears before the input that it answers"),
        }
    }
}
