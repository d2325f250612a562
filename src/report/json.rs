//! The JSON report. Other people's scripts read it, so keys are only ever added.

use serde::Serialize;
use serde_json::Number;

use super::word;
use crate::assignment::{Marks, Total};
use crate::compile::NotBuilt;
use crate::diagnose::Spot;
use crate::error::Error;
use crate::judge::Fault;
use crate::mark::{Cause, Finding, Played, Row, Sheet, Verdict};
use crate::text::{visible, visible_lines};

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct SheetV1<'a> {
    format: u32,
    assignment: &'a str,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    earned: Number,
    possible: Number,
    extra: Number,
    cases: Vec<RowV1<'a>>,
    notes: &'a [String],
    warnings: Vec<String>,
    hidden: HiddenV1,
    ta_marks: Vec<TaMarksV1<'a>>,
}

#[derive(Serialize)]
struct RowV1<'a> {
    name: &'a str,
    group: &'a str,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<&'static str>,
    earned: Number,
    possible: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    deducted: Option<Number>,
    /// Only on a row of extra credit, whose marks above are then all zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<ExtraV1>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<FindingV1<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnoses: Vec<DiagnosisV1>,
}

#[derive(Serialize)]
struct ExtraV1 {
    earned: Number,
    possible: Number,
    deducted: Number,
}

#[derive(Serialize)]
struct FindingV1<'a> {
    file: &'a str,
    line: usize,
    message: &'a str,
}

#[derive(Serialize)]
struct DiagnosisV1 {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    message: String,
}

#[derive(Serialize)]
struct HiddenV1 {
    cases: usize,
    marks: Number,
}

#[derive(Serialize)]
struct TaMarksV1<'a> {
    name: &'a str,
    marks: Number,
}

pub fn graded(sheet: &Sheet) -> String {
    let ta_marks =
        sheet.ta_marks.iter().map(|ta| TaMarksV1 { name: &ta.name, marks: number(ta.marks) });
    to_text(&SheetV1 {
        earned: number(sheet.earned(Total::Main)),
        possible: number(sheet.possible(Total::Main)),
        extra: number(sheet.earned(Total::Extra)),
        cases: sheet.rows.iter().map(row).collect(),
        notes: &sheet.notes,
        warnings: sheet.warnings.iter().map(|text| visible_lines(text)).collect(),
        hidden: HiddenV1 {
            cases: sheet.hidden.len(),
            marks: number(sheet.hidden.iter().copied().sum()),
        },
        ta_marks: ta_marks.collect(),
        ..empty(&sheet.assignment, "graded")
    })
}

/// Nothing is possible, so that no script can take this for a zero.
pub fn ungraded(assignment: &str, error: &Error) -> String {
    to_text(&SheetV1 {
        error: Some(visible_lines(&error.message)),
        ..empty(assignment, "ungraded")
    })
}

fn empty<'a>(assignment: &'a str, status: &'static str) -> SheetV1<'a> {
    SheetV1 {
        format: FORMAT,
        assignment,
        status,
        error: None,
        earned: 0.into(),
        possible: 0.into(),
        extra: 0.into(),
        cases: Vec::new(),
        notes: &[],
        warnings: Vec::new(),
        hidden: HiddenV1 { cases: 0, marks: 0.into() },
        ta_marks: Vec::new(),
    }
}

fn row(row: &Row) -> RowV1<'_> {
    let went_wrong = matches!(row.verdict(), Verdict::Fail | Verdict::Advice);
    let mut message = row.message();
    if let Finding::NotBuilt(NotBuilt::Rejected(errors)) = &row.finding {
        message = format!("{message}\n{}", super::compiler::first_errors(errors).join("\n"));
    }
    let is_extra = row.credit.total() == Some(Total::Extra);
    let main = |marks: Marks| if is_extra { Marks::ZERO } else { marks };
    let breaches = if let Finding::Breaches(breaches) = &row.finding { &breaches[..] } else { &[] };
    RowV1 {
        name: &row.name,
        group: &row.group,
        verdict: word(row.verdict()),
        cause: row.cause().map(cause),
        earned: number(main(row.earned())),
        possible: number(main(row.possible())),
        deducted: Some(main(row.deducted())).filter(|&marks| marks > Marks::ZERO).map(number),
        extra: is_extra.then(|| ExtraV1 {
            earned: number(row.earned()),
            possible: number(row.possible()),
            deducted: number(row.deducted()),
        }),
        message,
        diagnoses: diagnoses(row),
        hint: row.hint.as_deref().filter(|_| went_wrong),
        findings: breaches
            .iter()
            .map(|b| FindingV1 { file: &b.file, line: b.line, message: &b.problem })
            .collect(),
    }
}

fn diagnoses(row: &Row) -> Vec<DiagnosisV1> {
    let diagnosis = |kind, spot: Option<&Spot>, message: &str| DiagnosisV1 {
        kind,
        file: spot.map(|spot| visible(&spot.file)),
        line: spot.map(|spot| spot.line),
        message: visible(message),
    };
    let mut all: Vec<_> = row
        .hints()
        .iter()
        .map(|hint| diagnosis("hint", hint.spot.as_ref(), &hint.message))
        .collect();
    if let Some(Played { bug, judgement, .. }) = row.played() {
        all.extend(
            bug.iter().map(|bug| {
                diagnosis("bug", bug.place.as_ref().map(|(spot, _)| spot), &bug.problem)
            }),
        );
        let wrong = judgement.fault.as_ref().and_then(Fault::difference);
        let origins = wrong.into_iter().flat_map(|difference| row.source.origins(difference));
        all.extend(
            origins.map(|spot| diagnosis("origin", Some(&spot), "The wrong text is printed here.")),
        );
    }
    all
}

fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::WrongOutput => "wrong-output",
        Cause::WantsInput => "wants-input",
        Cause::EndedEarly => "ended-early",
        Cause::ExitStatus => "exit-status",
        Cause::Crash => "crash",
        Cause::MemoryError => "memory-error",
        Cause::Leak => "leak",
        Cause::Time => "time",
        Cause::Memory => "memory",
        Cause::Disk => "disk",
        Cause::Processes => "processes",
        Cause::TooMuchOutput => "too-much-output",
        Cause::Rule => "rule",
        Cause::Build => "build",
        Cause::MissingFile => "missing-file",
    }
}

/// `6`, and not `6.0`.
fn number(marks: Marks) -> Number {
    let value = marks.to_f64();
    Number::from_f64(value)
        .filter(|_| value.fract() != 0.0)
        .unwrap_or_else(|| (value as u64).into())
}

fn to_text(sheet: &SheetV1<'_>) -> String {
    serde_json::to_string_pretty(sheet).expect("strings and numbers always serialise") + "\n"
}
