//! What each failure costs, counting the cases that it kept from being marked.

use super::{Blocked, Cause, Failure, Finding, Row, Verdict, failures};
use crate::assignment::Marks;

pub struct Loss<'a> {
    pub failure: Failure<'a>,
    /// The blocked rows that it is to blame for.
    pub stopped: Vec<&'a Row>,
}

/// A blocked row is charged to the first failure that explains it, if any does.
pub fn losses<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> Vec<Loss<'a>> {
    let all = failures(rows.clone()).into_iter();
    let mut losses: Vec<_> = all.map(|failure| Loss { failure, stopped: Vec::new() }).collect();
    for row in rows {
        if let Some(loss) =
            losses.iter_mut().find(|it| it.failure.rows.iter().any(|it| stops(it, row)))
        {
            loss.stopped.push(row);
        }
    }
    losses
}

impl Loss<'_> {
    pub fn cost(&self) -> Marks {
        self.failure.rows.iter().chain(&self.stopped).map(|row| row.lost()).sum()
    }
}

fn stops(failed: &Row, row: &Row) -> bool {
    let Finding::Blocked(why) = &row.finding else { return false };
    let is_same_program = failed.program == row.program;
    match why {
        _ if failed.verdict() != Verdict::Fail || row.verdict() != Verdict::Blocked => false,
        Blocked::DoesNotBuild | Blocked::MissingFile(_) => {
            is_same_program && matches!(failed.finding, Finding::NotBuilt(_))
        }
        Blocked::BrokenRule(name) | Blocked::AllOrNothing { failed: name, .. } => {
            failed.name == *name
        }
        Blocked::FailedGroup(group) => failed.group == *group,
        Blocked::AlwaysHangs => is_same_program && Cause::of(failed) == Some(Cause::Time),
        Blocked::CrashesWhenPlain => false,
    }
}
