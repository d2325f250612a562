//! What staff have decided about a difference or a cause of failure, for everyone who has it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::offsets::Offsets;
use super::skeleton::{changed_lines, lines_at};
use super::wording::Wording;
use super::{Cause, Share, SlipKind};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Decision {
    pub subject: Subject,
    pub share: Share,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    Difference(Wording),
    /// With no detail, it covers every cause of its kind.
    Cause(Cause),
    Slip(SlipKind),
}

impl Subject {
    /// Whether the two cover the same failures.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Difference(one), Self::Difference(other)) => one.is_like(other),
            // A spreadsheet may have changed the spaces.
            (Self::Cause(one), Self::Cause(other)) => {
                one.kind == other.kind
                    && one.detail.split_whitespace().eq(other.detail.split_whitespace())
            }
            _ => self == other,
        }
    }
}

/// The expected text, changed to agree with each printed line that a decision covers.
pub struct Decided {
    pub expected: String,
    /// The least share among those decisions, and the lines that it is for.
    pub share: Share,
    pub at: Offsets,
    pub subjects: Vec<Subject>,
}

/// `None` if no decision covers any difference between the two.
pub fn apply(decisions: &[Decision], expected: &str, actual: &str) -> Option<Decided> {
    let quoted = decisions.iter().rev().filter_map(|decision| match &decision.subject {
        Subject::Difference(wording) => Some((wording, decision.share)),
        Subject::Cause(_) | Subject::Slip(_) => None,
    });
    let quoted: Vec<_> = quoted.collect();
    if quoted.is_empty() {
        return None;
    }
    let old: Vec<_> = lines_at(expected).collect();
    let new: Vec<_> = lines_at(actual).collect();
    let mut editor = Editor { quoted, text: String::new(), least: None, subjects: Vec::new() };
    let mut done = 0;
    for (removed, added) in changes(&old, &new) {
        editor.text.extend(old[done..removed.start].iter().map(|(_, line)| *line));
        editor.settle(&old[removed.clone()], &new[added]);
        done = removed.end;
    }
    editor.text.extend(old[done..].iter().map(|(_, line)| *line));
    let Editor { text, least, subjects, .. } = editor;
    least.map(|(share, at)| Decided { expected: text, share, at, subjects })
}

/// A line, and its offset.
type Placed<'a> = (usize, &'a str);

fn changes(old: &[Placed<'_>], new: &[Placed<'_>]) -> Vec<(Range<usize>, Range<usize>)> {
    const MOST_TO_DIFF: usize = 2000;
    if old.len().max(new.len()) > MOST_TO_DIFF {
        return vec![(0..old.len(), 0..new.len())];
    }
    let [old, new] =
        [old, new].map(|side| side.iter().map(|(_, it)| it.trim().to_owned()).collect::<Vec<_>>());
    changed_lines(&old, &new)
}

struct Editor<'a> {
    /// The latest first.
    quoted: Vec<(&'a Wording, Share)>,
    text: String,
    least: Option<(Share, Offsets)>,
    subjects: Vec<Subject>,
}

impl Editor<'_> {
    /// Writes the `old` lines, with each decided difference from the `new` ones taken in.
    fn settle(&mut self, mut old: &[Placed<'_>], mut new: &[Placed<'_>]) {
        while !old.is_empty() || !new.is_empty() {
            let wanted = old.first().copied();
            let printed = new.first().copied();
            let (old_step, new_step) =
                if wanted.is_some() && printed.is_some() && self.adopt(wanted, printed) {
                    (1, 1)
                } else if printed.is_some() && self.adopt(None, printed) {
                    (0, 1)
                } else if new.len() < old.len() && self.adopt(wanted, None) {
                    (1, 0)
                } else {
                    self.pass_over(old, new)
                };
            old = &old[old_step..];
            new = &new[new_step..];
        }
    }

    /// Moves on where nothing is decided, and gives how many lines that takes on each side.
    fn pass_over(&mut self, old: &[Placed<'_>], new: &[Placed<'_>]) -> (usize, usize) {
        const NEAR: usize = 8;
        let Some(&(_, wanted)) = old.first() else { return (0, 1) };
        if new.iter().skip(1).take(NEAR).any(|(_, later)| self.covers(wanted, later))
            && new.len() > old.len()
        {
            return (0, 1);
        }
        self.text += wanted;
        let waits = |(_, printed): &Placed<'_>| {
            old.len() > new.len()
                && old.iter().skip(1).take(NEAR).any(|(_, later)| self.covers(later, printed))
        };
        (1, usize::from(new.first().is_some_and(|printed| !waits(printed))))
    }

    fn covers(&self, expected: &str, printed: &str) -> bool {
        self.quoted.iter().any(|(wording, _)| wording.adopted(expected, printed).is_some())
    }

    fn adopt(&mut self, wanted: Option<Placed<'_>>, printed: Option<Placed<'_>>) -> bool {
        let [expected, actual] = [wanted, printed].map(|side| side.map_or("", |(_, line)| line));
        let mut quotes = self.quoted.iter().filter(|_| expected != actual);
        let found = quotes
            .find_map(|&(quote, share)| Some((quote, quote.adopted(expected, actual)?, share)));
        let Some((quote, line, share)) = found else { return false };
        let subject = Subject::Difference(quote.clone());
        if !self.subjects.contains(&subject) {
            self.subjects.push(subject);
        }
        if printed.is_some() {
            let needs_break = !self.text.is_empty() && !self.text.ends_with('\n');
            self.text += &format!("{}{line}", if needs_break { "\n" } else { "" });
        }
        if self.least.is_none_or(|(least, _)| share < least) {
            let at =
                Offsets { expected: wanted.map(|(at, _)| at), actual: printed.map(|(at, _)| at) };
            self.least = Some((share, at));
        }
        true
    }
}
