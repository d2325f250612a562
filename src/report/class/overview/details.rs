//! One student's panel: what the total is made of, and why marks were lost.

use std::cmp::Reverse;

use serde::Serialize;

use super::side_by_side::SideBySide;
use super::sources::Sources;
use crate::assignment::{Assignment, Marks};
use crate::class::StudentTotal;
use crate::diagnose::Reader;
use crate::files::Files;
use crate::judge::{SlipDetail, SlipKind};
use crate::report::class::reason::explain_flag;
use crate::report::class::sums::sums;
use crate::report::page::plain;
use crate::report::words::{full_message, heading, notes, word};
use crate::report::{compiler, slips};
use crate::results::{
    Failure, FailureKind, Results, Row, SlipTally, Verdict, failures, tally_slips,
};
use crate::text::{shorten, visible, visible_lines};

pub const MOST_DIALOGUES: usize = 5;
pub const MOST_SLIPS: usize = 20;
const LONGEST_MESSAGE: usize = 1500;

#[derive(Serialize)]
pub struct Details {
    /// Each part of the total, with its marks.
    sums: Vec<(String, String)>,
    comments: Vec<String>,
    notes: Vec<String>,
    warnings: Vec<String>,
    /// The costliest is first.
    pub problems: Vec<Problem>,
    pub slips: Vec<ShownSlip>,
    #[serde(flatten)]
    sources: Sources,
}

/// The rows that went the same way for the same reason.
#[derive(Serialize)]
pub struct Problem {
    /// `None` unless they failed, and that was more than advice.
    #[serde(skip)]
    pub kind: Option<FailureKind>,
    #[serde(skip)]
    is_advice: bool,
    verdict: &'static str,
    pub heading: String,
    /// The first is the one that the message and the dialogue are from.
    pub cases: Vec<String>,
    lost: Marks,
    /// Whether it is about extra credit, which is no loss.
    pub is_extra: bool,
    pub message: String,
    hint: Option<String>,
    pub dialogue: Option<SideBySide>,
}

#[derive(Serialize)]
pub struct ShownSlip {
    #[serde(skip)]
    pub identity: (SlipKind, SlipDetail),
    pub summary: String,
    example: String,
}

impl Details {
    pub fn new(
        assignment: &Assignment,
        total: &StudentTotal,
        results: &Results,
        files: &Files,
    ) -> Self {
        let warnings = results.warnings.iter().flat_map(|text| compiler::first_warnings(text));
        let mut notes = notes(results);
        for flag in total.flags.iter().map(|flag| visible(&explain_flag(flag))) {
            if !notes.contains(&flag) {
                notes.push(flag);
            }
        }
        Self {
            sums: sums(assignment, total),
            comments: total.comments.iter().map(|comment| visible_lines(comment)).collect(),
            notes,
            warnings: warnings.collect(),
            problems: problems(&results.rows),
            slips: tally_slips(&results.rows).iter().take(MOST_SLIPS).map(ShownSlip::of).collect(),
            sources: Sources::new(assignment, &results.rows, files),
        }
    }

    /// The summary of causes may want any dialogue as its example, so this comes after that.
    pub fn drop_later_dialogues(&mut self) {
        for problem in
            self.problems.iter_mut().filter(|it| it.dialogue.is_some()).skip(MOST_DIALOGUES)
        {
            problem.dialogue = None;
        }
    }
}

impl ShownSlip {
    fn of(tally: &SlipTally<'_>) -> Self {
        Self {
            identity: tally.slip.identity(),
            summary: slips::summary(tally.slip),
            example: plain(|page| slips::show_example(page, tally)),
        }
    }
}

/// Each shows what it cost, so rows of another verdict or of extra credit are kept apart.
fn problems(rows: &[Row]) -> Vec<Problem> {
    let mut rows: Vec<&Row> = rows.iter().collect();
    rows.sort_by_key(|row| (row.verdict(), row.is_extra()));
    let mut problems = Vec::new();
    for alike in rows.chunk_by(|a, b| a.verdict() == b.verdict() && a.is_extra() == b.is_extra()) {
        let heading = match alike[0].verdict() {
            Verdict::Pass => continue,
            Verdict::Fail | Verdict::Advice => {
                problems.extend(failures(alike.iter().copied()).iter().map(Problem::of_failure));
                continue;
            }
            Verdict::Slip => "Slips in formatting",
            Verdict::Blocked => "Not run, because of another failure",
            Verdict::Skipped => "Not assessed, and not counted",
        };
        problems.push(Problem::new(heading.to_owned(), alike));
    }
    problems.sort_by_key(|it| (it.is_advice, it.is_extra, Reverse(it.lost)));
    problems
}

impl Problem {
    fn new(heading: String, rows: &[&Row]) -> Self {
        let first = rows[0];
        let message = if first.verdict() == Verdict::Slip {
            String::new()
        } else {
            full_message(first, Reader::Student)
        };
        Self {
            kind: None,
            is_advice: first.verdict() == Verdict::Advice,
            verdict: word(first.verdict()),
            heading,
            cases: rows.iter().map(|row| visible(&row.name)).collect(),
            lost: rows
                .iter()
                .map(|row| row.possible().saturating_sub(row.earned()) + row.deducted())
                .sum(),
            is_extra: first.is_extra(),
            message: visible_lines(&shorten(&message, 0, LONGEST_MESSAGE)),
            hint: None,
            dialogue: None,
        }
    }

    fn of_failure(failure: &Failure<'_>) -> Self {
        let example = failure.example();
        let rows: Vec<_> = [example].into_iter().chain(failure.others()).collect();
        Self {
            kind: (example.verdict() == Verdict::Fail).then(|| failure.kind.clone()),
            hint: example.hint.as_deref().map(visible_lines),
            dialogue: example.played().map(SideBySide::of),
            ..Self::new(heading(&failure.kind), &rows)
        }
    }
}
