//! One line of a picture, with invisible characters shown.

use std::ops::Range;

use serde::Serialize;

use crate::text::{shorten, visible};

/// The most characters of a line that are shown.
const WIDTH: usize = 100;
/// How many of those come before the part that differs, where the line is cut.
const LEAD: usize = 60;

#[derive(Clone, Serialize)]
pub struct Line {
    pub role: Role,
    pub label: &'static str,
    /// The text before the part that differs, that part, and the rest. Most lines have only the first.
    pub pieces: [String; 3],
    /// Whether this is the difference that the sentence is about.
    pub is_focus: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Printed,
    Typed,
    Arguments,
    Given,
    Piped,
    Expected,
    Yours,
    Stderr,
    Test,
    /// The report's own words.
    Aside,
}

impl Role {
    fn label(self) -> &'static str {
        match self {
            Self::Printed | Self::Aside => "",
            Self::Typed => "typed",
            Self::Arguments => "run with",
            Self::Given => "given",
            Self::Piped => "input",
            Self::Expected => "expected",
            Self::Yours => "yours",
            Self::Stderr => "stderr",
            Self::Test => "test",
        }
    }

    /// Whether it is one side of a comparison, in which space at the end may be what differs.
    pub fn is_side(self) -> bool {
        matches!(self, Self::Expected | Self::Yours)
    }
}

impl Line {
    pub fn new(role: Role, raw: &str) -> Self {
        let raw = raw.strip_suffix('\n').unwrap_or(raw);
        let pieces = [shorten(raw, 0, WIDTH), String::new(), String::new()];
        Self { role, label: role.label(), pieces: shown(role, pieces), is_focus: false }
    }

    /// However long the line is, the `part` that differs is in view.
    pub fn in_focus(role: Role, raw: &str, part: Range<usize>) -> Self {
        let raw = raw.strip_suffix('\n').unwrap_or(raw);
        let [before, part, after] = [&raw[..part.start], &raw[part.clone()], &raw[part.end..]];
        let width = |text: &str| text.chars().count();
        let lead = WIDTH.saturating_sub(width(part) + width(after)).max(LEAD);
        let before = shorten(before, before.len(), lead);
        let room = WIDTH.saturating_sub(width(&before).min(lead));
        let after = match room.checked_sub(width(part)) {
            Some(left) => shorten(after, 0, left),
            None => String::new(),
        };
        let pieces = shown(role, [before, shorten(part, 0, room), after]);
        Self { role, label: role.label(), pieces, is_focus: true }
    }

    pub fn is_blank(&self) -> bool {
        self.pieces.iter().all(String::is_empty)
    }
}

/// Spaces at the end of a side become dots, and other lines lose them.
fn shown(role: Role, mut pieces: [String; 3]) -> [String; 3] {
    let mut is_at_end = true;
    for piece in pieces.iter_mut().rev() {
        let solid = if is_at_end { piece.trim_end_matches(' ') } else { piece.as_str() };
        let dots = if role.is_side() { piece.len() - solid.len() } else { 0 };
        is_at_end &= solid.is_empty();
        *piece = visible(solid) + &"·".repeat(dots);
    }
    pieces
}
