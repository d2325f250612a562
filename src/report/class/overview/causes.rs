//! The failures and slips that students share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};

use super::details::{Details, Problem};
use crate::judge::{SlipDetail, SlipKind};
use crate::results::FailureKind;

const MOST_LISTED: usize = 200;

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

#[derive(Default, Serialize)]
struct Failure {
    heading: String,
    is_extra: bool,
    students: Vec<usize>,
    cases: BTreeSet<String>,
    example: Option<Example>,
}

#[derive(Serialize)]
struct Example {
    student: usize,
    case: String,
    message: String,
    dialogue: Value,
    /// How many different problems this student has. With fewer, the example is clearer.
    #[serde(skip)]
    problems: usize,
}

/// Its example is in its first student's details.
#[derive(Serialize)]
struct Slip {
    summary: String,
    students: Vec<usize>,
}

impl Causes {
    pub fn add(&mut self, student: usize, details: &Details) {
        for problem in &details.problems {
            if let Some(kind) = &problem.kind {
                self.add_failure(student, kind, problem, details.problems.len());
            }
        }
        for slip in &details.slips {
            let new = Slip { summary: slip.summary.clone(), students: Vec::new() };
            self.slips.entry(slip.identity.clone()).or_insert(new).students.push(student);
        }
    }

    fn add_failure(
        &mut self,
        student: usize,
        kind: &FailureKind,
        problem: &Problem,
        problems: usize,
    ) {
        let failure = self.failures.entry((problem.is_extra, kind.clone())).or_insert(Failure {
            heading: problem.heading.clone(),
            is_extra: problem.is_extra,
            ..Failure::default()
        });
        failure.students.push(student);
        // One student may have the same kind of bug at two lines.
        failure.students.dedup();
        failure.cases.extend(problem.cases.iter().cloned());
        if failure.example.as_ref().is_none_or(|example| problems < example.problems) {
            failure.example = Some(Example {
                student,
                case: problem.cases[0].clone(),
                message: problem.message.clone(),
                dialogue: json!(problem.dialogue),
                problems,
            });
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
