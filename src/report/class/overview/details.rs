//! One student's page: what the total is made of, why marks were lost, and what TAs have written.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sources::{Room, Sources};
use crate::class::{Field, GradedClass, SourceLine, StudentTotal};
use crate::diagnose::Reader;
use crate::report::class::problems::{self, Problem, ShownSlip, problems, shown_slips};
use crate::report::class::reason::explain_flag;
use crate::report::class::sums::sums;
use crate::report::words::notes_afterwards;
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
    line_comments: Vec<ShownComment<'a>>,
    notes: Vec<String>,
    warnings: String,
    pub(super) problems: Vec<Problem<'a>>,
    pub(super) slips: Vec<ShownSlip>,
    #[serde(flatten)]
    sources: Sources,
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
        let mut problems = problems(&Vec::from_iter(&results.rows), Reader::Student);
        let findings = problems.iter_mut().flat_map(|problem| &mut problem.findings);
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
            line_comments: line_comments.collect(),
            notes: notes(total, results),
            warnings: problems::warnings(results),
            slips: shown_slips(&results.rows),
            sources: Sources::new(&class.assignment, &files, findings, room),
            problems,
        }
    }

    pub(super) fn keep_dialogues(&mut self, most: usize) {
        for problem in self.problems.iter_mut().filter(|it| it.dialogue.is_some()).skip(most) {
            problem.dialogue = None;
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
