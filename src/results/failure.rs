//! What it means for two rows to have failed in the same way, for one student and for a class.

use super::{Doubt, Finding, Mistake, Played, Row};
use crate::judge::{Cause, CauseKind, Nature};

/// What rows have in common when one explanation will do for them all. It is their cause, unless
/// something more is known of what lies behind it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Cause(Cause),
    /// The first open question, by its identity.
    Question([String; 2]),
    /// A rule whose breaches are all doubtful.
    NeedsALook,
    Refused,
    MissingPackage(String),
    /// A crash, or what could be one, that a sanitizer has placed.
    Bug,
    Mistake(Mistake),
    /// A wrong fact, with what the referee made of it.
    Remark(String),
}

/// The rows of one submission that are alike.
pub struct Failure<'a> {
    pub likeness: Likeness,
    /// Never empty.
    pub rows: Vec<&'a Row>,
}

/// Those that cost marks come before those that are only advice.
pub fn failures<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<Failure<'a>> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| row.verdict());
    let mut failures: Vec<Failure<'_>> = Vec::new();
    for row in rows {
        let Some(likeness) = Likeness::of(row) else { continue };
        let is_alike = |failure: &&mut Failure<'_>| {
            failure.likeness == likeness && has_same_place(failure.rows[0], row)
        };
        match failures.iter_mut().find(is_alike) {
            Some(failure) => failure.rows.push(row),
            None => failures.push(Failure { likeness, rows: vec![row] }),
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
        _ if is_mended(first) && is_mended(second) => {
            first.diagnosis.hints == second.diagnosis.hints
        }
        _ => first.bug().zip(second.bug()).is_none_or(|(first, second)| first.is_same_as(second)),
    }
}

fn is_mended(row: &Row) -> bool {
    let first = row.diagnosis.hints.first();
    first.is_some_and(|hint| matches!(hint.mistake, Mistake::Classic(_) | Mistake::Possibly(_)))
}

impl<'a> Failure<'a> {
    /// One that costs marks is shown before advice, and the shortest is the easiest to follow.
    pub fn example(&self) -> &'a Row {
        let length = |row: &Row| row.played().map(|played| played.run.exchanges.len());
        let best = self.rows.iter().min_by_key(|row| (row.verdict(), length(row)));
        best.expect("a failure has a row")
    }
}

impl Likeness {
    /// `None` unless the row went wrong.
    pub fn of(row: &Row) -> Option<Self> {
        if !row.went_wrong() {
            return None;
        }
        if let Some(wording) = row.unsure().first() {
            return Some(Self::Question(wording.identity()));
        }
        let of_evidence = match &row.doubt {
            Some(Doubt::Refused(_)) => Some(Self::Refused),
            Some(Doubt::MissingPackage(name)) => Some(Self::MissingPackage(name.clone())),
            _ => row.played().and_then(|played| Self::of_evidence(row, played)),
        };
        of_evidence.or_else(|| Some(row.cause().map_or(Self::NeedsALook, Self::Cause)))
    }

    /// The surest decides: a sanitizer, then a hint, then a referee.
    fn of_evidence(row: &Row, played: &Played) -> Option<Self> {
        let is_wrong_fact = matches!(
            played.wrong_output().map(|difference| &difference.nature),
            Some(Nature::Fact { .. })
        );
        match (row.bug(), row.diagnosis.hints.first()) {
            _ if played.ceiling.is_some() && played.remark.is_some() => {
                played.remark.clone().map(Self::Remark)
            }
            _ if played.run.rests_on_unset => None,
            (Some(bug), _) if bug.is_leak => Some(Self::Cause(CauseKind::Leak.into())),
            (Some(_), _) if !played.has_own_name() && !is_mended(row) => Some(Self::Bug),
            (_, Some(hint)) => Some(Self::Mistake(hint.mistake.clone())),
            (_, None) => played.remark.clone().filter(|_| is_wrong_fact).map(Self::Remark),
        }
    }
}
