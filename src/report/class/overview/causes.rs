//! The failures and slips that students share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::diagnose::Reader;
use crate::judge::{SlipDetail, SlipKind};
use crate::report::class::problems::{Problem, ShownSlip, errors_of, message_of};
use crate::report::class::side_by_side::SideBySide;
use crate::results::{FailureKind, Row};
use crate::text::visible;

pub const MOST_LISTED: usize = 200;

/// A student is an index into the grid's rows.
#[derive(Default)]
pub struct Causes {
    /// By whether they are about extra credit, and their kind.
    failures: BTreeMap<(bool, FailureKind), Failure>,
    slips: BTreeMap<(SlipKind, SlipDetail), Slip>,
}

#[derive(Serialize)]
pub struct Ranked {
    failures: Listing<Failure>,
    slips: Listing<Slip>,
}

/// The commonest first.
#[derive(Serialize)]
struct Listing<T> {
    listed: Vec<T>,
    left_out: usize,
}

#[derive(Serialize)]
struct Failure {
    heading: String,
    is_extra: bool,
    students: Vec<usize>,
    cases: BTreeSet<String>,
    example: Example,
    /// How many different problems the example's student has. With fewer, it is clearer.
    #[serde(skip)]
    problems: usize,
}

#[derive(Serialize)]
pub struct Example {
    student: usize,
    case: String,
    message: String,
    errors: Option<String>,
    dialogue: Option<SideBySide>,
}

#[derive(Serialize)]
struct Slip {
    summary: String,
    students: Vec<usize>,
    example: String,
}

impl Example {
    pub fn of(student: usize, row: &Row) -> Self {
        Self {
            student,
            case: visible(&row.name),
            message: message_of(row, Reader::Student),
            errors: errors_of(row),
            dialogue: row.played().map(SideBySide::of),
        }
    }
}

impl Causes {
    pub fn add(&mut self, student: usize, problems: &[Problem<'_>], slips: &[ShownSlip]) {
        for problem in problems {
            self.add_failure(student, problem, problems.len());
        }
        for ShownSlip { identity, summary, example, .. } in slips {
            let new =
                Slip { summary: summary.clone(), students: Vec::new(), example: example.clone() };
            self.slips.entry(identity.clone()).or_insert(new).students.push(student);
        }
    }

    fn add_failure(&mut self, student: usize, problem: &Problem<'_>, problems: usize) {
        let Some(kind) = problem.kind.clone() else { return };
        let failure = self.failures.entry((problem.is_extra, kind)).or_insert_with(|| Failure {
            heading: problem.heading.clone(),
            is_extra: problem.is_extra,
            students: Vec::new(),
            cases: BTreeSet::new(),
            example: Example::of(student, problem.example),
            problems,
        });
        failure.students.push(student);
        // One student may have the same kind of bug at two lines.
        failure.students.dedup();
        failure.cases.extend(problem.cases.iter().cloned());
        if problems < failure.problems {
            failure.heading.clone_from(&problem.heading);
            failure.example = Example::of(student, problem.example);
            failure.problems = problems;
        }
    }

    /// Ranking by students, not by cases, keeps one student who fails everything from the top.
    pub fn ranked(self) -> Ranked {
        Ranked {
            failures: rank(self.failures.into_values(), |it| it.students.len()),
            slips: rank(self.slips.into_values(), |it| it.students.len()),
        }
    }
}

fn rank<T>(all: impl Iterator<Item = T>, students: fn(&T) -> usize) -> Listing<T> {
    let mut listed: Vec<T> = all.collect();
    listed.sort_by_key(|it| Reverse(students(it)));
    let left_out = listed.len().saturating_sub(MOST_LISTED);
    listed.truncate(MOST_LISTED);
    Listing { listed, left_out }
}
