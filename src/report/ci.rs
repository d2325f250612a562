//! Results as a CI system sees them: a list of tests, each passed, failed or skipped.

use std::path::PathBuf;

use super::page::plain;
use super::problem::draw_account;
use super::words::plain_marks_of;
use super::{Options, terminal, verification};
use crate::assignment::Total;
use crate::author::{Checked, Drift, Verification};
use crate::diagnose::{Reader, message};
use crate::error::{Blame, Error};
use crate::problem::{Account, RemarkKind};
use crate::results::{Results, Row, Verdict};
use crate::submission::SourcePaths;
use crate::text::{visible, visible_lines};

/// A reviewer reads a change here, and not in a terminal.
const MOST_DIFF_LINES: usize = 400;

/// All of its text but its paths is free of control characters but for newlines.
pub struct Suite {
    pub name: String,
    /// One line.
    pub summary: String,
    pub tests: Vec<Test>,
}

#[derive(Default)]
pub struct Test {
    pub group: String,
    pub name: String,
    pub state: State,
    /// Such as `slip, 0.9 of 1`.
    pub result: String,
    pub message: String,
    pub detail: String,
    /// A file by its path on disk, and a line in it.
    pub place: Option<(PathBuf, usize)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    #[default]
    Passed,
    /// Passed, with something to say.
    Advised,
    Failed,
    Skipped,
    /// The harness or the assignment failed.
    Error,
}

impl Suite {
    pub fn of_results(results: &Results, paths: &SourcePaths, options: &Options<'_>) -> Self {
        let tests = results.rows.iter().map(|row| of_row(row, paths, options)).collect();
        let caveat = if results.is_final() { "" } else { ", which is not final" };
        Self {
            name: visible(&results.assignment),
            summary: terminal::total(results) + caveat,
            tests,
        }
    }

    pub fn of_verification(found: &Verification) -> Self {
        let tests = found.checks.iter().map(of_check).collect();
        Self { name: visible(&found.assignment), summary: verification::summary(found), tests }
    }

    pub fn ungraded(assignment: &str, error: &Error) -> Self {
        let (name, summary) = match error.blame {
            Blame::Harness => ("harness", "Not marked: the harness failed, which is not a zero."),
            Blame::Input => ("assignment", "Nothing was run: the assignment must be mended first."),
        };
        let test = Test {
            group: name.to_owned(),
            name: name.to_owned(),
            state: State::Error,
            result: "ungraded".to_owned(),
            message: visible(error.message.lines().next().unwrap_or_default()),
            detail: visible_lines(&error.message),
            place: None,
        };
        Self { name: visible(assignment), summary: summary.to_owned(), tests: vec![test] }
    }
}

fn of_row(row: &Row, paths: &SourcePaths, options: &Options<'_>) -> Test {
    let is_loss = row.credit.total() == Some(Total::Main);
    let state = match row.verdict() {
        Verdict::Pass => State::Passed,
        Verdict::Skipped => State::Skipped,
        Verdict::Slip | Verdict::Fail | Verdict::Blocked if is_loss => State::Failed,
        _ => State::Advised,
    };
    let account = Account::of(row, Reader::Student);
    let detail = row.went_wrong().then(|| plain(|page| draw_account(page, &account, options)));
    // The line that prints some text may itself be right, so it is not marked as an error.
    let placed = account.remarks.iter().filter(|remark| remark.kind != RemarkKind::Origin);
    let place = placed.filter_map(|remark| remark.place.as_ref()).next();
    Test {
        group: visible(&row.group),
        name: visible(&row.name),
        state,
        result: format!("{}, {}", account.verdict, plain_marks_of(row)),
        message: visible(&message(row, Reader::Student)),
        detail: detail.unwrap_or_default(),
        place: place.and_then(|(file, line)| Some((paths.find(row.program, file)?, *line))),
    }
}

fn of_check(checked: &Checked) -> Test {
    let passed = Test {
        group: "verify".to_owned(),
        name: visible(&checked.name),
        result: "pass".to_owned(),
        ..Test::default()
    };
    let (result, message, line) = match &checked.drift {
        None => return passed,
        Some(Drift::Broken(why)) => ("broken", visible(why), 1),
        Some(Drift::Changed { old, new, .. }) => {
            let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
            ("changed", "The reference no longer matches this snapshot.".to_owned(), same + 1)
        }
    };
    Test {
        state: State::Failed,
        result: result.to_owned(),
        message,
        detail: plain(|page| verification::explain(page, checked, MOST_DIFF_LINES)),
        place: Some((PathBuf::from(&checked.file), line)),
        ..passed
    }
}
