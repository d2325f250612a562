//! Why one student lost marks, the costliest reason first. Their feedback and the TAs' page both show this.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;

use super::reason::explain_missing;
use super::side_by_side::SideBySide;
use crate::assignment::Marks;
use crate::build::NotBuilt;
use crate::diagnose::{Reader, explain_doubt, needs_a_look, sentence};
use crate::judge::{SlipDetail, SlipKind};
use crate::report::page::plain;
use crate::report::pointers::{Pointer, PointerKind, pointers};
use crate::report::words::{heading, word};
use crate::report::{compiler, slips};
use crate::results::{
    self, FailureKind, Loss, Results, Row, SlipTally, Verdict, losses, tally_slips,
};
use crate::text::{shorten, visible, visible_lines};

pub const MOST_SLIPS: usize = 20;
/// For one problem.
pub const MOST_FINDINGS: usize = 30;
const LONGEST_MESSAGE: usize = 1500;

/// The rows that went the same way for the same reason. Its text is safe to print.
#[derive(Serialize)]
pub struct Problem<'a> {
    /// `None` unless they failed, and that was more than advice.
    #[serde(skip)]
    pub kind: Option<FailureKind>,
    #[serde(skip)]
    pub example: &'a Row,
    verdict: &'static str,
    pub heading: String,
    /// The first is the example's.
    pub cases: Vec<String>,
    /// The cases that it kept from being marked.
    pub stopped: Vec<String>,
    pub lost: Marks,
    /// Whether it is about extra credit, which is no loss.
    pub is_extra: bool,
    pub message: String,
    /// The compiler's first errors, whose spacing matters.
    pub errors: Option<String>,
    hint: Option<String>,
    pub findings: Vec<Finding>,
    pub dialogue: Option<SideBySide>,
}

/// Something about the source.
#[derive(Serialize)]
pub struct Finding {
    /// A rule's name, or else `bug`, `error`, `hint` or `origin`.
    label: String,
    message: String,
    pub place: Option<(String, usize)>,
    code: Option<String>,
    /// The student's file that `place` means, once that has been looked for and found.
    pub file: Option<String>,
}

#[derive(Serialize)]
pub struct ShownSlip {
    #[serde(skip)]
    pub identity: (SlipKind, SlipDetail),
    pub summary: String,
    pub cases: usize,
    pub example: String,
}

/// Advice comes last, and extra credit before it.
pub fn problems<'a>(rows: &[&'a Row], reader: Reader) -> Vec<Problem<'a>> {
    let (extra, main): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.is_extra());
    let mut problems = Vec::new();
    for rows in [main, extra] {
        problems.extend(problems_in_one_total(&rows, reader));
    }
    problems.sort_by_key(|it| (it.is_advice(), it.is_extra, Reverse(it.lost)));
    problems
}

fn problems_in_one_total<'a>(rows: &[&'a Row], reader: Reader) -> Vec<Problem<'a>> {
    let having = |verdict| rows.iter().copied().filter(move |row| row.verdict() == verdict);
    let mut all = losses(having(Verdict::Fail).chain(having(Verdict::Blocked)));
    all.extend(losses(having(Verdict::Advice)));
    let mut problems: Vec<_> = all.iter().map(|loss| Problem::of_loss(loss, reader)).collect();
    let explained: HashSet<_> = all.iter().flat_map(|it| &it.stopped).map(|it| &it.name).collect();
    for (verdict, heading) in [
        (Verdict::Slip, "Slips in formatting"),
        (Verdict::Blocked, "Not marked, because of another failure"),
        (Verdict::Skipped, "Not assessed, and not counted"),
    ] {
        let alike: Vec<_> = having(verdict).filter(|row| !explained.contains(&row.name)).collect();
        // Checks that are only advice are blocked too, and at no cost.
        let is_free =
            verdict == Verdict::Blocked && alike.iter().all(|row| row.lost() == Marks::ZERO);
        if !alike.is_empty() && !is_free {
            problems.push(Problem::new(heading.to_owned(), &alike, reader));
        }
    }
    problems
}

impl<'a> Problem<'a> {
    pub fn is_advice(&self) -> bool {
        self.example.verdict() == Verdict::Advice
    }

    fn new(heading: String, rows: &[&'a Row], reader: Reader) -> Self {
        let example = rows[0];
        Self {
            kind: None,
            example,
            verdict: word(example.verdict()),
            heading,
            cases: names(rows),
            stopped: Vec::new(),
            lost: rows.iter().map(|row| row.lost()).sum(),
            is_extra: example.is_extra(),
            message: message_of(example, reader),
            errors: errors_of(example),
            hint: None,
            findings: findings(rows),
            dialogue: None,
        }
    }

    fn of_loss(loss: &Loss<'a>, reader: Reader) -> Self {
        let failure = &loss.failure;
        let example = failure.example();
        let rows: Vec<_> = [example].into_iter().chain(failure.others()).collect();
        let heading = match &failure.kind {
            FailureKind::DoesNotBuild if example.is_extra() => {
                "The program for extra credit could not be built".to_owned()
            }
            kind => heading(kind, example),
        };
        let remark = example.played().and_then(|played| played.remark.as_deref());
        // What the evidence shows is more use than what the author guessed beforehand.
        let hint = remark.or(example.hint.as_deref()).map(|hint| visible_lines(hint.trim()));
        let has_evidence = !example.diagnosis.hints.is_empty() || example.doubt.is_some();
        Self {
            kind: (example.verdict() == Verdict::Fail).then(|| failure.kind.clone()),
            stopped: names(&loss.stopped),
            lost: loss.cost(),
            hint: hint.filter(|hint| !has_evidence && *hint != heading),
            dialogue: example.played().map(SideBySide::of),
            ..Self::new(heading, &rows, reader)
        }
    }
}

fn names(rows: &[&Row]) -> Vec<String> {
    rows.iter().map(|row| visible(&row.name)).collect()
}

/// What the heading and the findings do not say.
pub fn message_of(row: &Row, reader: Reader) -> String {
    let sentence = match &row.finding {
        _ if row.verdict() == Verdict::Slip => String::new(),
        results::Finding::NotBuilt(NotBuilt::Rejected(_)) if row.decided.is_none() => String::new(),
        results::Finding::NotBuilt(NotBuilt::Missing(missing)) => explain_missing(missing),
        results::Finding::Rule { breaches, .. } if row.decided.is_none() => {
            needs_a_look(breaches, row.credit).map(String::from).unwrap_or_default()
        }
        _ => sentence(row, reader),
    };
    let doubt = row.doubt.as_ref().map(explain_doubt).unwrap_or_default();
    visible_lines(&shorten(format!("{sentence} {doubt}").trim(), 0, LONGEST_MESSAGE))
}

pub fn errors_of(row: &Row) -> Option<String> {
    compiler_output(row).map(|errors| compiler::first_errors(errors).join("\n"))
}

fn compiler_output(row: &Row) -> Option<&str> {
    match &row.finding {
        results::Finding::NotBuilt(NotBuilt::Rejected(errors)) => Some(errors),
        _ => None,
    }
}

/// Many cases find the same thing, and it is given once.
fn findings(rows: &[&Row]) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let all = rows.iter().flat_map(|row| findings_in(row));
    all.filter(|it| seen.insert((it.place.clone(), it.message.clone())))
        .take(MOST_FINDINGS)
        .collect()
}

fn findings_in(row: &Row) -> Vec<Finding> {
    let mut all = pointers(row);
    if row.verdict() == Verdict::Slip {
        for (slip, spots) in row.slips().iter().zip(&row.diagnosis.slip_origins) {
            let summary = slips::summary(slip);
            all.extend(
                spots.iter().map(|it| Pointer::new(PointerKind::Origin, Some(it), &summary)),
            );
        }
    }
    let found = all.into_iter().map(|Pointer { kind, place, code, message }| Finding {
        label: visible(if kind == PointerKind::Rule { &row.name } else { kind.word() }),
        message,
        place,
        code,
        file: None,
    });
    let errors = compiler::placed_errors(compiler_output(row).unwrap_or_default());
    let errors = errors.map(|(file, line, words)| Finding {
        label: "error".to_owned(),
        message: visible(&shorten(words, 0, 200)),
        place: Some((visible(file), line)),
        code: None,
        file: None,
    });
    found.chain(errors).collect()
}

pub fn shown_slips<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<ShownSlip> {
    tally_slips(rows).iter().take(MOST_SLIPS).map(ShownSlip::of).collect()
}

impl ShownSlip {
    fn of(tally: &SlipTally<'_>) -> Self {
        Self {
            identity: tally.slip.identity(),
            summary: slips::summary(tally.slip),
            cases: tally.rows,
            example: plain(|page| slips::show_example(page, tally)).trim_end().to_owned(),
        }
    }
}

/// The first few of each program's.
pub fn warnings(results: &Results) -> String {
    let lines = results.warnings.iter().flat_map(|text| compiler::first_warnings(text, ""));
    lines.collect::<Vec<_>>().join("\n")
}
