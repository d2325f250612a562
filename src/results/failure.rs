//! What it means for two rows to have failed in the same way, for one student and for a class.

use super::{Doubt, Finding, Mistake, Played, Row};
use crate::build::NotBuilt;
use crate::dialogue::{Outcome, called_in};
use crate::judge::{
    BadEnding, ChangedWords, Difference, Fault, Nature, Place, Side, SlipKind, skeleton,
};
use crate::text::with_numbers_masked;

/// It holds nothing that is particular to a student or a case, so equal kinds are the same failure
/// whoever had them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum FailureKind {
    DoesNotBuild,
    MissingFile,
    Rule(String),
    /// A rule whose breaches are all doubtful.
    NeedsALook,
    Refused,
    MissingPackage(String),
    /// A crash, or what could be one, that a sanitizer has placed.
    Bug,
    Leak,
    Mistake(Mistake),
    /// The names of the facts on each side.
    Fact {
        expected: Option<String>,
        actual: Option<String>,
    },
    /// A wrong fact, with what the referee made of it.
    Remark(String),
    /// The line that was expected, with its numbers masked.
    Lacks(String),
    PrintsTooMuch,
    Unsure(ChangedWords),
    OtherMarks,
    BoardTwice,
    UnforgivenSlip(SlipKind),
    FileNotWritten(String),
    /// With the exception's name, if one was not caught.
    Ending(BadEnding, Option<String>),
    /// With the ruling's heading.
    Ruling(String),
    /// With the name of the function that was called.
    Call(String),
    /// With the test's id.
    Test(String),
}

/// The rows of one submission that one explanation will do for.
pub struct Failure<'a> {
    pub kind: FailureKind,
    /// Never empty.
    pub rows: Vec<&'a Row>,
}

/// Those that cost marks come before those that are only advice.
pub fn failures<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Failure<'a>> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| row.verdict());
    let mut failures: Vec<Failure<'_>> = Vec::new();
    for row in rows {
        let Some(kind) = FailureKind::of(row) else { continue };
        match failures.iter_mut().find(|it| it.kind == kind && has_same_place(it.rows[0], row)) {
            Some(failure) => failure.rows.push(row),
            None => failures.push(Failure { kind, rows: vec![row] }),
        }
    }
    failures
}

/// Bugs at two lines, or errors in two programs, are each worth showing.
fn has_same_place(first: &Row, second: &Row) -> bool {
    match (&first.finding, &second.finding) {
        (Finding::Rule { breaches, .. }, Finding::Rule { breaches: others, .. }) => {
            breaches == others
        }
        (Finding::NotBuilt(_), _) => first.program == second.program,
        _ => first.bug().zip(second.bug()).is_none_or(|(first, second)| first.is_same_as(second)),
    }
}

impl<'a> Failure<'a> {
    /// One that costs marks is shown before advice, and the shortest is the easiest to follow.
    pub fn example(&self) -> &'a Row {
        let rows = self.rows.iter().copied();
        let best =
            rows.min_by_key(|row| (row.verdict(), row.played().map(|it| it.run.exchanges.len())));
        best.expect("a failure has a row")
    }

    pub fn others(&self) -> impl Iterator<Item = &'a Row> {
        let example = self.example();
        self.rows.iter().copied().filter(move |row| !std::ptr::eq(*row, example))
    }
}

impl FailureKind {
    /// `None` unless the row went wrong.
    pub fn of(row: &Row) -> Option<Self> {
        match &row.doubt {
            _ if !row.went_wrong() => return None,
            Some(Doubt::Refused(_)) => return Some(Self::Refused),
            Some(Doubt::MissingPackage(name)) => return Some(Self::MissingPackage(name.clone())),
            _ => {}
        }
        Some(match &row.finding {
            Finding::NotBuilt(NotBuilt::Rejected(_)) => Self::DoesNotBuild,
            Finding::NotBuilt(_) => Self::MissingFile,
            Finding::Rule { breaches, .. } if breaches.iter().all(|it| it.doubtful) => {
                Self::NeedsALook
            }
            Finding::Rule { name, .. } => Self::Rule(name.clone()),
            // The surest evidence decides: a sanitizer, then a hint, then the dialogue.
            Finding::Played(played) => match (&played.bug, row.diagnosis.hints.first()) {
                (Some(bug), _) if bug.is_leak => Self::Leak,
                (Some(_), _) if !played.has_own_name() => Self::Bug,
                (_, Some(hint)) => Self::Mistake(hint.mistake.clone()),
                (_, None) => match (Self::of_dialogue(played)?, &played.remark) {
                    (Self::Fact { .. }, Some(remark)) => Self::Remark(remark.clone()),
                    (kind, _) => kind,
                },
            },
            Finding::Blocked(_) | Finding::Skipped(_) => return None,
        })
    }

    pub(super) fn of_dialogue(played: &Played) -> Option<Self> {
        if let Some(line) = played.wrong_reply().and_then(|it| played.typed_at(it)) {
            return Some(Self::Call(called_in(&line).unwrap_or(&line).to_owned()));
        }
        if let Some(difference) = played.wrong_output() {
            return Some(Self::of_difference(difference));
        }
        Some(match played.judgement.fault.as_ref()? {
            Fault::Output(difference) => Self::of_difference(difference),
            Fault::Ending(ending, _) => Self::Ending(
                without_numbers(*ending),
                played.run.exception.as_ref().map(|it| it.name.clone()),
            ),
            Fault::Ruling(ruling) => Self::Ruling(ruling.heading.clone()),
            Fault::Sanitizer => Self::Bug,
            Fault::Test => Self::Test(played.run.start.arguments.first()?.clone()),
        })
    }

    fn of_difference(difference: &Difference) -> Self {
        match (&difference.nature, &difference.place) {
            (Nature::Fact { expected, actual }, _) => {
                Self::Fact { expected: expected.clone(), actual: actual.clone() }
            }
            (Nature::Unsure, _) => {
                let [expected, printed] =
                    [&difference.expected, &difference.actual].map(Side::line);
                Self::Unsure(ChangedWords::between(expected.unwrap_or(""), printed.unwrap_or("")))
            }
            (Nature::OtherMarks(_), _) => Self::OtherMarks,
            (Nature::BoardTwice, _) => Self::BoardTwice,
            (Nature::Slip(kind), _) => Self::UnforgivenSlip(*kind),
            (Nature::NoFile, Place::File(name)) => Self::FileNotWritten(name.clone()),
            _ => match difference.expected.line().filter(|line| !skeleton(line).is_empty()) {
                Some(line) => Self::Lacks(with_numbers_masked(line)),
                None => Self::PrintsTooMuch,
            },
        }
    }
}

/// The limits on output and on disk differ from case to case.
fn without_numbers(ending: BadEnding) -> BadEnding {
    match ending {
        BadEnding::Status { .. } => BadEnding::Status { expected: 0, actual: 0 },
        BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => {
            BadEnding::Abnormal(Outcome::TooMuchOutput(0))
        }
        BadEnding::Abnormal(Outcome::TooMuchDisk(_)) => {
            BadEnding::Abnormal(Outcome::TooMuchDisk(0))
        }
        other => other,
    }
}
