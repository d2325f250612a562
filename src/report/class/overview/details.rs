//! One student's panel: what the total is made of, and why marks were lost.

use std::cmp::Reverse;

use serde::Serialize;

use super::sources::Sources;
use crate::assignment::{Assignment, Marks};
use crate::class::{Entry, Record, SideBySide, SlipNote, StudentTotal};
use crate::files::Files;
use crate::mark::{Scored, Verdict};
use crate::report::class::sums::sums;
use crate::report::{compiler, word};
use crate::text::{shorten, visible, visible_lines};

pub const MOST_DIALOGUES: usize = 5;
pub const MOST_SLIPS: usize = 20;
const LONGEST_MESSAGE: usize = 1500;

#[derive(Serialize)]
pub struct Details<'a> {
    /// Each part of the total, with its marks.
    sums: Vec<(String, String)>,
    comments: Vec<String>,
    notes: &'a [String],
    warnings: Vec<String>,
    /// The costliest is first.
    pub problems: Vec<Problem<'a>>,
    pub slips: Vec<&'a SlipNote>,
    #[serde(flatten)]
    sources: Sources<'a>,
}

/// The rows that went the same way for the same reason. The first stands for them all.
#[derive(Serialize)]
pub struct Problem<'a> {
    #[serde(skip)]
    pub first: &'a Entry,
    verdict: &'static str,
    heading: &'a str,
    pub cases: Vec<String>,
    lost: Marks,
    /// Whether it is about extra credit, which is no loss.
    pub is_extra: bool,
    pub message: String,
    hint: Option<String>,
    dialogue: Option<&'a SideBySide>,
}

impl<'a> Details<'a> {
    pub fn new(
        assignment: &Assignment,
        standing: &StudentTotal,
        record: &'a Record,
        files: &Files,
    ) -> Self {
        let warnings = record.warnings.iter().flat_map(|text| compiler::first_warnings(text));
        let slips = SlipNote::tally(&record.entries).into_iter();
        Self {
            sums: sums(assignment, standing),
            comments: standing.comments.iter().map(|comment| visible_lines(comment)).collect(),
            notes: &record.notes,
            warnings: warnings.collect(),
            problems: problems(&record.entries),
            slips: slips.map(|(slip, _)| slip).take(MOST_SLIPS).collect(),
            sources: Sources::new(assignment, &record.entries, files),
        }
    }
}

impl<'a> Problem<'a> {
    fn starting_with(first: &'a Entry) -> Self {
        let message = if first.verdict == Verdict::Slip { "" } else { &first.message };
        Self {
            first,
            verdict: word(first.verdict),
            heading: heading(first),
            cases: Vec::new(),
            lost: Marks::ZERO,
            is_extra: first.is_extra(),
            message: visible_lines(&shorten(message, 0, LONGEST_MESSAGE)),
            hint: first.hint.as_deref().map(visible_lines),
            dialogue: first.dialogue.as_ref(),
        }
    }

    fn covers(&self, entry: &Entry) -> bool {
        self.first.verdict == entry.verdict
            && self.heading == heading(entry)
            && self.is_extra == entry.is_extra()
    }
}

fn heading(entry: &Entry) -> &str {
    match entry.verdict {
        Verdict::Slip => "Slips in formatting",
        Verdict::Blocked => "Not run, because of another failure",
        Verdict::Skipped => "Not assessed, and not counted",
        Verdict::Pass | Verdict::Fail | Verdict::Advice => &entry.kind,
    }
}

fn problems(entries: &[Entry]) -> Vec<Problem<'_>> {
    let mut problems: Vec<Problem<'_>> = Vec::new();
    for entry in entries.iter().filter(|entry| entry.verdict != Verdict::Pass) {
        let index = problems.iter().position(|it| it.covers(entry)).unwrap_or_else(|| {
            problems.push(Problem::starting_with(entry));
            problems.len() - 1
        });
        let problem = &mut problems[index];
        problem.cases.push(visible(&entry.name));
        problem.lost =
            problem.lost + entry.possible().saturating_sub(entry.earned()) + entry.deducted();
    }
    problems.sort_by_key(|it| (it.first.verdict == Verdict::Advice, it.is_extra, Reverse(it.lost)));
    for problem in problems.iter_mut().filter(|it| it.dialogue.is_some()).skip(MOST_DIALOGUES) {
        problem.dialogue = None;
    }
    problems
}
