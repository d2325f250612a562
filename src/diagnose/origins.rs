//! Which line of the source prints the text that is wrong.

use super::Listing;
use crate::judge::{Difference, Nature};
use crate::results::Spot;
use crate::text::line_around;

/// With more than this, the answer is no help.
const MOST: usize = 3;
const LONGEST_LINE: usize = 1000;

/// The lines whose strings hold the longest stretch of the wrong text, if they are few.
pub fn origins(difference: &Difference, listing: &Listing) -> Vec<Spot> {
    let Some(wrong) = WrongLine::of(difference) else { return Vec::new() };
    let mut found = Vec::new();
    for file in &listing.files {
        let culprits = file.printed_pieces().iter().filter(|(_, piece)| wrong.is_due_to(piece));
        found.extend(culprits.map(|(at, piece)| (piece.len(), file, *at)));
    }
    let longest = found.iter().map(|(length, ..)| *length).max();
    found.retain(|(length, ..)| Some(*length) == longest);
    let mut spots: Vec<Spot> = found.iter().map(|(_, file, at)| file.spot(*at)).collect();
    spots.dedup();
    if spots.len() > MOST { Vec::new() } else { spots }
}

struct WrongLine<'a> {
    /// Each has its newline, if it had one.
    printed: &'a str,
    wanted: String,
    /// The offset of a slip in `printed`. A fault may be anywhere in it.
    slip_at: Option<usize>,
}

impl<'a> WrongLine<'a> {
    fn of(difference: &'a Difference) -> Option<Self> {
        let at = difference.actual.at?;
        let text = &difference.actual.text;
        let line = line_around(text, at);
        let printed = &text[line.start..text.len().min(line.end + 1)];
        (printed.len() < LONGEST_LINE).then(|| Self {
            printed,
            wanted: difference.expected.line().map(|line| format!("{line}\n")).unwrap_or_default(),
            slip_at: matches!(difference.nature, Nature::Slip(_)).then_some(at - line.start),
        })
    }

    /// A slip may be that something is missing, just after a piece that is right in itself.
    fn is_due_to(&self, piece: &str) -> bool {
        let mut places = self.printed.match_indices(piece);
        places.any(|(start, _)| Some(start + piece.len()) == self.slip_at)
            || self.printed.contains(piece) && !self.wanted.contains(piece)
    }
}
