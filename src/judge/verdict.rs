//! What the judge finds, with the evidence that a report needs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Share, SlipDetail, SlipKind, Wording, skeleton};
use crate::dialogue::{Input, Outcome, Recording};
use crate::text::{decode, line_around};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Fault {
    Output(Difference),
    /// The run ended badly, perhaps after its output had already gone wrong.
    Ending(BadEnding, Option<Difference>),
    /// A referee found it wrong, whatever its output is.
    Ruling(Ruling),
    /// A sanitizer stopped it.
    Sanitizer {
        is_leak: bool,
    },
    /// A unit test did not pass, and its run says why.
    Test,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ruling {
    /// For the student.
    pub sentence: String,
    /// What is wrong, in words that are the same for every student who gets this ruling.
    pub heading: String,
}

impl Fault {
    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Output(difference) => Some(difference),
            Self::Ending(_, difference) => difference.as_ref(),
            Self::Ruling(_) | Self::Sanitizer { .. } | Self::Test => None,
        }
    }

    /// Whether its output was wrong before anything else was. Output that a run had no chance to print,
    /// since it stopped or waited first, is not.
    pub fn starts_with_wrong_output(&self, run: &Recording) -> bool {
        match self {
            Self::Ending(_, Some(Difference { nature: Nature::Slip(_), .. })) => false,
            // A flood is wrong output only because it is a flood.
            Self::Ending(BadEnding::Abnormal(Outcome::TooMuchOutput(_)), Some(difference)) => {
                difference.is_before_the_last_exchange(run)
            }
            Self::Output(_) | Self::Ending(BadEnding::Status { .. }, Some(_)) => true,
            Self::Ending(_, Some(difference)) => {
                let stopped_short =
                    difference.is_only_absent_at_the_end(run) && !difference.is_passed_over();
                !stopped_short && !self.is_cut_off(run)
            }
            _ => false,
        }
    }

    /// Whether a crash or a limit ended `run` before its output had gone wrong in any way.
    pub fn is_cut_off(&self, run: &Recording) -> bool {
        let Self::Ending(ending @ (BadEnding::Abnormal(_) | BadEnding::Uncaught), difference) =
            self
        else {
            return false;
        };
        *ending != BadEnding::Abnormal(Outcome::StillAsking)
            && difference.as_ref().is_none_or(|found| found.is_only_absent_at_the_end(run))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BadEnding {
    /// It exited while the case still had input to type.
    Early,
    Status {
        expected: u8,
        actual: u8,
    },
    /// An exception that nothing caught.
    Uncaught,
    /// Anything but an exit.
    Abnormal(Outcome),
    /// It ended where it should have refused the input and asked again.
    NotRefused,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Slip {
    pub kind: SlipKind,
    pub detail: SlipDetail,
    pub share: Share,
    pub example: Difference,
    /// Staff have given it its share, which then holds however slips are charged.
    pub is_decided: bool,
}

impl Slip {
    /// A read too many or too few, after `printed` in an exchange that should print `expected`.
    pub fn of_read(detail: SlipDetail, exchange: usize, expected: &str, printed: &str) -> Self {
        let [expected, actual] = [expected, printed].map(|text| {
            let at = text.trim_end().len().checked_sub(1).map(|last| char_start(text, last));
            Side { text: text.into(), at: at.map(|at| line_around(text, at).start) }
        });
        let (kind, place) = (SlipKind::Reads, Place::Stdout { exchange });
        let example = Difference { place, expected, actual, nature: Nature::Slip(kind) };
        Self { kind, detail, share: Share::ALL, example, is_decided: false }
    }

    /// For a program that was built with these standard headers, which it forgot.
    pub fn of_headers(headers: &[String]) -> Self {
        let lines: Vec<_> = headers.iter().map(|name| format!("#include <{name}>")).collect();
        let lines = lines.join(", ");
        let [expected, actual] = [&*lines, ""]
            .map(|text| Side { text: text.into(), at: (!text.is_empty()).then_some(0) });
        let (kind, place) = (SlipKind::Headers, Place::Stdout { exchange: 0 });
        let example = Difference { place, expected, actual, nature: Nature::Slip(kind) };
        let detail = SlipDetail::MissingHeaders(lines);
        Self { kind, detail, share: Share::ALL, example, is_decided: false }
    }

    /// Joins `slips`, unless the same slip is there already.
    pub fn add_to(self, slips: &mut Vec<Self>) {
        if !self.is_among(slips) {
            slips.push(self);
        }
    }

    pub(super) fn is_among(&self, slips: &[Self]) -> bool {
        let identity = self.identity();
        slips.iter().any(|seen| seen.identity() == identity)
    }

    /// Two slips are the same if these are. One `printf` with different numbers in it is one slip.
    pub fn identity(&self) -> (SlipKind, SlipDetail) {
        (self.kind, self.detail.without_values(self.kind))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Difference {
    pub place: Place,
    pub expected: Side,
    pub actual: Side,
    pub nature: Nature,
}

impl Difference {
    /// The line that was typed before the output that holds it.
    pub fn typed_before(&self, run: &Recording) -> Option<String> {
        let Place::Stdout { exchange } = self.place else { return None };
        let Input::Line(line) = run.exchanges.get(exchange)?.typed.as_ref()? else { return None };
        Some(decode(line).trim().to_owned())
    }

    /// The two lines, either of which may be empty.
    pub fn wording(&self) -> Wording {
        let [expected, printed] = self.lines().map(|line| line.trim().to_owned());
        Wording { expected, printed }
    }

    pub(super) fn lines(&self) -> [&str; 2] {
        [&self.expected, &self.actual].map(|side| side.line().unwrap_or_default())
    }

    /// The expected line, unless all that is wrong is something extra.
    pub fn lacking_line(&self) -> Option<&str> {
        self.expected.line().filter(|line| !skeleton(line).is_empty())
    }

    fn is_only_absent_at_the_end(&self, run: &Recording) -> bool {
        !self.is_before_the_last_exchange(run) && self.actual.at.is_none()
    }

    /// Whether more lines were printed than come before the expected one.
    fn is_passed_over(&self) -> bool {
        let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
        let Side { text, at } = &self.expected;
        lines(&self.actual.text) > lines(&text[..at.map_or(0, |at| line_around(text, at).start)])
    }

    pub fn is_before_the_last_exchange(&self, run: &Recording) -> bool {
        matches!(self.place, Place::Stdout { exchange } if exchange + 1 < run.exchanges.len())
    }

    pub(super) fn abridge(&mut self) {
        const REACH: usize = 100_000;
        let offsets = [self.expected.at, self.actual.at].into_iter().flatten();
        let start = offsets.clone().min().unwrap_or(0).saturating_sub(REACH);
        let end = offsets.max().unwrap_or(0) + REACH;
        for side in [&mut self.expected, &mut self.actual] {
            let start = char_start(&side.text, start);
            let end = char_start(&side.text, end);
            if end - start < side.text.len() {
                *side =
                    Side { text: side.text[start..end].into(), at: side.at.map(|at| at - start) };
            }
        }
    }
}

/// The start of the character that holds this offset, or else the end of the text.
fn char_start(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// In the order in which they are compared.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Place {
    Stdout {
        exchange: usize,
    },
    Stderr {
        exchange: usize,
    },
    /// All of stdout, as one text.
    Output,
    File(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Nature {
    Text,
    /// The names of the facts that stand at this point on each side.
    Fact {
        expected: Option<String>,
        actual: Option<String>,
    },
    Slip(SlipKind),
    /// It may or may not mean the same.
    Unsure,
    /// The program's own other runs show it to be wrong.
    Inconsistent,
    /// Staff have given it a share.
    Decided,
    /// Each mark that is printed throughout, with the one that it stands for.
    OtherMarks(Vec<(char, char)>),
    BoardTwice,
    /// The expected text, or a match for it, had to come somewhere and did not.
    Absent {
        is_pattern: bool,
    },
    NoPrompt,
    NoFile,
    /// What a call came to. A side with no offset had not returned.
    Reply,
}

/// One side of a difference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    /// All of the output at that place.
    pub text: Arc<str>,
    /// The byte offset of the difference, or `None` if it is that this side has nothing there.
    pub at: Option<usize>,
}

impl Side {
    pub fn line(&self) -> Option<&str> {
        Some(&self.text[line_around(&self.text, self.at?)])
    }
}
