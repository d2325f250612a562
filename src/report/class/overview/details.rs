//! One student's page: what the total is made of, why marks were lost, and what TAs have written.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sources::{Room, Sources};
use crate::class::{Field, GradedClass, SourceLine, StudentTotal};
use crate::diagnose::Reader;
use crate::problem::{Account, Problem, problems};
use crate::report::class::reason::{explain_change, explain_flag};
use crate::report::class::sums::sums;
use crate::report::words::{first_warnings, notes_afterwards};
use crate::results::Results;
use crate::text::visible;

/// Text that a TA can edit is as the sheets have it. The rest is safe to print.
#[derive(Serialize)]
pub struct Details<'a> {
    /// Each part of the total, with its marks.
    sums: Vec<(String, String)>,
    /// What the sheets give, by each column's heading.
    numbers: BTreeMap<&'a str, String>,
    comment: String,
    confirmation: Option<Confirmation>,
    line_comments: Vec<ShownComment<'a>>,
    notes: Vec<String>,
    warnings: String,
    pub(super) problems: Vec<Problem<'a>>,
    /// Each failed case that is not its problem's example. Only the desk has room for them.
    other_cases: Vec<Account<'a>>,
    #[serde(flatten)]
    sources: Sources,
}

/// What a TA must confirm, and the values of the edit that does so.
#[derive(Serialize)]
struct Confirmation {
    why: String,
    from: String,
    to: String,
}

#[derive(Serialize)]
struct ShownComment<'a> {
    line: &'a SourceLine,
    text: String,
    code: &'a str,
    is_outdated: bool,
}

impl<'a> Details<'a> {
    pub fn new(
        class: &'a GradedClass,
        total: &'a StudentTotal,
        results: &'a Results,
        room: Room,
    ) -> Self {
        let student = &total.student.id;
        let files = class.files_of(total);
        let problems = problems(&results.rows, Reader::StudentAfterwards);
        let places =
            problems.iter().flat_map(Problem::all_remarks).flat_map(|remark| &remark.place);
        let numbers = class.sheets.of(student).numbers();
        let line_comments = total.line_comments.iter().map(|comment| ShownComment {
            line: &comment.line,
            text: Field::LineComment { student: student.clone(), line: comment.line.clone() }
                .value_in(&class.sheets),
            code: &comment.code,
            is_outdated: comment.is_outdated(&files),
        });
        Self {
            sums: sums(&class.assignment, total),
            numbers: numbers.map(|(heading, marks)| (heading, marks.to_string())).collect(),
            comment: Field::Comment { student: student.clone() }.value_in(&class.sheets),
            confirmation: total.unconfirmed.as_ref().map(|unconfirmed| Confirmation {
                why: explain_change(unconfirmed.change),
                from: Field::Confirmation { student: student.clone() }.value_in(&class.sheets),
                to: unconfirmed.now.to_string(),
            }),
            line_comments: line_comments.collect(),
            notes: notes(total, results),
            warnings: first_warnings(results),
            other_cases: Vec::new(),
            sources: Sources::new(
                &class.assignment,
                &files,
                places.map(|(file, _)| file.as_str()),
                room,
            ),
            problems,
        }
    }

    /// So that a click on any case can show its own dialogue.
    pub fn with_every_case(self, results: &'a Results) -> Self {
        let examples = self.problems.iter().flat_map(|problem| &problem.example);
        let examples: Vec<&String> = examples.map(|example| &example.row.name).collect();
        let others =
            results.rows.iter().filter(|row| row.went_wrong() && !examples.contains(&&row.name));
        Self {
            other_cases: others.map(|row| Account::of(row, Reader::StudentAfterwards)).collect(),
            ..self
        }
    }

    pub(super) fn keep_examples(&mut self, most: usize) {
        let has_dialogue = |problem: &&mut Problem<'_>| {
            problem.example.as_ref().is_some_and(|example| example.row.played().is_some())
        };
        for problem in self.problems.iter_mut().filter(has_dialogue).skip(most) {
            problem.example = None;
        }
    }
}

fn notes(total: &StudentTotal, results: &Results) -> Vec<String> {
    let mut notes = notes_afterwards(results);
    for flag in total.flags.iter().map(|flag| visible(&explain_flag(flag))) {
        if !notes.contains(&flag) {
            notes.push(flag);
        }
    }
    notes
}
