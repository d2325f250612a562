//! A submission's problems, in the order in which to fix them.

use std::cmp::Reverse;

use serde::Serialize;

use super::heading::heading;
use super::slips::{SlipAccount, place_hints};
use super::{Account, Remark};
use crate::assignment::Marks;
use crate::diagnose::Reader;
use crate::judge::CauseKind;
use crate::results::{
    Blocked, Failure, Finding, Likeness, Row, SlipTally, Verdict, failures, tally_slips,
};
use crate::text::{count, visible};

#[derive(Serialize)]
pub struct Problem<'a> {
    pub sort: Sort,
    /// What another student's must have, to be the same problem. Only a failure has it.
    #[serde(skip)]
    pub likeness: Option<Likeness>,
    pub heading: String,
    /// Those of one total add up to what it lacks.
    pub cost: Marks,
    /// Whether it is about extra credit, which is no loss.
    pub is_extra: bool,
    /// The first is the example's.
    pub cases: Vec<String>,
    /// The cases that it kept from being marked.
    pub stopped: Vec<String>,
    /// Slips and hidden cases have none.
    pub example: Option<Account<'a>>,
    pub slips: Vec<SlipAccount>,
    /// What is known of the cause of its slips.
    pub remarks: Vec<Remark>,
}

/// Within one total, they are to be fixed in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sort {
    /// It stops everything else.
    Unbuilt,
    Failure,
    /// A question for a TA, so it may be harmless.
    Unsure,
    Slips,
    /// No failure that is shown explains why these cases earned nothing.
    Blocked,
    /// It costs nothing.
    Advice,
    Skipped,
}

/// Extra credit comes after all that costs marks, and within one sort the costliest is first.
pub fn problems(rows: &[Row], reader: Reader) -> Vec<Problem<'_>> {
    let (hidden, shown): (Vec<&Row>, Vec<&Row>) =
        rows.iter().partition(|row| !row.public && reader == Reader::StudentWithoutHidden);
    let mut problems = Vec::new();
    for is_extra in [false, true] {
        let [shown, hidden] = [&shown, &hidden].map(|rows| {
            rows.iter().copied().filter(|row| row.is_extra() == is_extra).collect::<Vec<_>>()
        });
        problems.extend(in_one_total(&shown, reader));
        problems.extend(Problem::of_hidden(&hidden));
    }
    problems.sort_by_key(|problem| {
        (problem.sort >= Sort::Advice, problem.is_extra, problem.sort, Reverse(problem.cost))
    });
    problems
}

fn in_one_total<'a>(rows: &[&'a Row], reader: Reader) -> Vec<Problem<'a>> {
    let having = |verdict| -> Vec<&'a Row> {
        rows.iter().copied().filter(|row| row.verdict() == verdict).collect()
    };
    let mut blocked = having(Verdict::Blocked);
    let mut problems = Vec::new();
    for failure in failures(having(Verdict::Fail)).iter().chain(&failures(having(Verdict::Advice)))
    {
        let is_stopped = |row: &mut &Row| failure.rows.iter().any(|failed| stops(failed, row));
        let stopped: Vec<&Row> = blocked.extract_if(.., is_stopped).collect();
        problems.push(Problem::of_failure(failure, &stopped, reader));
    }
    problems.extend(Problem::of_slips(&having(Verdict::Slip), &tally_slips(rows.iter().copied())));
    problems.extend(free_bug(&having(Verdict::Slip), reader));
    // Checks that are only advice are blocked too, and at no cost.
    blocked.retain(|row| row.lost() > Marks::ZERO);
    for (sort, heading, alike) in [
        (Sort::Blocked, "Not marked, because of another failure", blocked),
        (Sort::Skipped, "Not assessed, and not counted", having(Verdict::Skipped)),
    ] {
        let example = alike.first().map(|row| Account::of(row, reader));
        problems.extend(example.map(|example| Problem::new(sort, heading, &alike).with(example)));
    }
    problems
}

/// A bug that has cost nothing here may cost everything on another machine.
fn free_bug<'a>(slipped: &[&'a Row], reader: Reader) -> Option<Problem<'a>> {
    let row = *slipped.iter().find(|row| row.bug().is_some())?;
    let problem = Problem::new(Sort::Advice, &heading(&Likeness::Bug, row), &[row]);
    Some(Problem { cost: Marks::ZERO, ..problem.with(Account::of(row, reader)) })
}

/// Whether the blocked `row` earned nothing because of `failed`.
fn stops(failed: &Row, row: &Row) -> bool {
    let Some(why) = &row.mark().blocked else { return false };
    let is_same_program = failed.program == row.program;
    match why {
        Blocked::DoesNotBuild | Blocked::MissingFile(_) => {
            is_same_program && matches!(failed.finding, Finding::NotBuilt(_))
        }
        Blocked::BrokenRule(name) | Blocked::AllOrNothing { failed: name, .. } => {
            failed.name == *name
        }
        Blocked::FailedGroup(group) => failed.group == *group,
        Blocked::AlwaysHangs => {
            is_same_program && failed.played().is_some_and(|played| played.run.outcome.is_hang())
        }
        Blocked::CrashesWhenPlain => false,
    }
}

impl<'a> Problem<'a> {
    pub fn all_remarks(&self) -> impl Iterator<Item = &Remark> {
        let of_example = self.example.iter().flat_map(|example| &example.remarks);
        of_example.chain(&self.remarks).chain(self.slips.iter().flat_map(|slip| &slip.remarks))
    }

    fn new(sort: Sort, heading: &str, rows: &[&Row]) -> Self {
        Self {
            sort,
            likeness: None,
            heading: heading.to_owned(),
            cost: cost_of(rows),
            is_extra: rows.iter().any(|row| row.is_extra()),
            cases: names_of(rows),
            stopped: Vec::new(),
            example: None,
            slips: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn with(self, example: Account<'a>) -> Self {
        Self { example: Some(example), ..self }
    }

    fn of_failure(failure: &Failure<'a>, stopped: &[&Row], reader: Reader) -> Self {
        let example = failure.example();
        let mut rows = failure.rows.clone();
        rows.sort_by_key(|row| row.name != example.name);
        let sort = match &failure.likeness {
            _ if example.verdict() == Verdict::Advice => Sort::Advice,
            Likeness::Cause(cause) if cause.kind == CauseKind::Build => Sort::Unbuilt,
            _ if !example.unsure().is_empty() => Sort::Unsure,
            _ => Sort::Failure,
        };
        Self {
            likeness: Some(failure.likeness.clone()),
            cost: cost_of(&rows) + cost_of(stopped),
            stopped: names_of(stopped),
            ..Self::new(sort, &heading(&failure.likeness, example), &rows)
                .with(Account::of(example, reader))
        }
    }

    /// `tallies` have the slips of failed cases too, which are worth mending though they cost no more.
    fn of_slips(slipped: &[&Row], tallies: &[SlipTally<'_>]) -> Option<Self> {
        let mut slips: Vec<_> = tallies.iter().map(SlipAccount::of).collect();
        Some(Self {
            is_extra: tallies.first()?.first.is_extra(),
            remarks: place_hints(slipped, &mut slips),
            slips,
            ..Self::new(Sort::Slips, "Slips in formatting", slipped)
        })
    }

    /// It names no case, and says nothing of why.
    fn of_hidden(hidden: &[&Row]) -> Option<Self> {
        let lost: Vec<&Row> =
            hidden.iter().copied().filter(|row| row.lost() > Marks::ZERO).collect();
        let heading =
            format!("Loses marks in {}, which staff do not show", count(lost.len(), "hidden case"));
        (!lost.is_empty())
            .then(|| Self { cases: Vec::new(), ..Self::new(Sort::Failure, &heading, &lost) })
    }
}

fn cost_of(rows: &[&Row]) -> Marks {
    rows.iter().map(|row| row.lost()).sum()
}

fn names_of(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| visible(&row.name)).collect()
}
