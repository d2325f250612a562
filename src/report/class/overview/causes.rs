//! The failures and slips that students share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::judge::{SlipDetail, SlipKind};
use crate::problem::{Account, Problem, SlipAccount, Sort};
use crate::results::Likeness;

pub const MOST_LISTED: usize = 200;

/// A student is an index into the grid's rows.
#[derive(Default)]
pub struct Causes {
    /// By whether they are about extra credit, and what they have in common.
    failures: BTreeMap<(bool, Likeness), Failure>,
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
    /// For each of them, a case that shows it.
    own_cases: Vec<String>,
    cases: BTreeSet<String>,
    example: Example,
    /// How many different problems the example's student has. With fewer, it is clearer.
    #[serde(skip)]
    problems: usize,
}

#[derive(Serialize)]
pub struct Example {
    student: usize,
    /// An [`Account`], which outlives its student's results.
    account: serde_json::Value,
}

#[derive(Serialize)]
struct Slip {
    students: Vec<usize>,
    example: SlipAccount,
}

impl Example {
    pub fn new(student: usize, account: &Account<'_>) -> Self {
        Self { student, account: serde_json::to_value(account).unwrap_or_default() }
    }
}

impl Causes {
    pub fn add(&mut self, student: usize, problems: &[Problem<'_>]) {
        for problem in problems.iter().filter(|problem| problem.sort != Sort::Advice) {
            self.add_failure(student, problem, problems.len());
            for slip in &problem.slips {
                let new = || Slip { students: Vec::new(), example: slip.clone() };
                let students =
                    &mut self.slips.entry(slip.identity.clone()).or_insert_with(new).students;
                students.push(student);
                students.dedup();
            }
        }
    }

    fn add_failure(&mut self, student: usize, problem: &Problem<'_>, problems: usize) {
        let (Some(likeness), Some(account)) = (&problem.likeness, &problem.example) else { return };
        let key = (problem.is_extra, likeness.clone());
        let failure = self.failures.entry(key).or_insert_with(|| Failure {
            heading: problem.heading.clone(),
            is_extra: problem.is_extra,
            students: Vec::new(),
            own_cases: Vec::new(),
            cases: BTreeSet::new(),
            example: Example::new(student, account),
            problems,
        });
        // One student may have the same kind of bug at two lines.
        if failure.students.last() != Some(&student) {
            failure.students.push(student);
            failure.own_cases.push(problem.cases[0].clone());
        }
        failure.cases.extend(problem.cases.iter().cloned());
        if problems < failure.problems {
            failure.heading.clone_from(&problem.heading);
            failure.example = Example::new(student, account);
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
