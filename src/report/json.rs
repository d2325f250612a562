//! The JSON report. Other people's scripts read it, so keys are only ever added.

use serde::Serialize;
use serde_json::Number;

use super::describe::describe;
use super::{cause, word};
use crate::assignment::{Assignment, Hidden, Marks, TaMarks, Total};
use crate::class::{Diagnosis, Entry, Record, StudentTotal};
use crate::error::Error;
use crate::mark::{Scored, Sheet, score};
use crate::text::visible_lines;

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
    warnings: &'a [String],
    hidden: HiddenV1,
    ta_marks: Vec<TaMarksV1<'a>>,
    /// Only from `grade`.
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<StudentV1<'a>>,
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
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<FindingV1<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnoses: Vec<FindingV1<'a>>,
}

#[derive(Serialize)]
struct ExtraV1 {
    earned: Number,
    possible: Number,
    deducted: Number,
}

#[derive(Serialize)]
struct FindingV1<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    message: &'a str,
}

#[derive(Serialize)]
struct HiddenV1 {
    cases: u32,
    marks: Number,
}

#[derive(Serialize)]
struct TaMarksV1<'a> {
    name: &'a str,
    marks: Number,
}

#[derive(Serialize)]
struct StudentV1<'a> {
    id: &'a str,
    name: &'a str,
    status: String,
    ta_marks: Vec<GivenV1<'a>>,
    patch_penalty: Option<Number>,
    days_late: Option<u32>,
    late_penalty: Number,
    #[serde(rename = "override")]
    total_override: Option<Number>,
    comments: &'a [String],
    total: Option<Number>,
    tools: &'a [String],
}

#[derive(Serialize)]
struct GivenV1<'a> {
    name: &'a str,
    given: Option<Number>,
}

pub fn graded(sheet: &Sheet) -> String {
    let Hidden { cases, marks } = sheet.hidden.and(sheet.withheld);
    let hidden = HiddenV1 { cases, marks: number(marks) };
    to_text(&SheetV1 { hidden, ..of_record(&sheet.assignment, &describe(sheet), &sheet.ta_marks) })
}

/// Nothing is possible, so that no script can take this for a zero.
pub fn ungraded(assignment: &str, error: &Error) -> String {
    to_text(&without_marks(assignment, &error.message, &Record::default()))
}

/// One student of a class.
pub fn student(
    assignment: &Assignment,
    standing: &StudentTotal,
    record: Option<&Record>,
    tools: &[String],
) -> String {
    let given = assignment.ta_marks.iter().zip(&standing.ta_marks);
    let student = StudentV1 {
        id: &standing.student.id,
        name: &standing.student.name,
        status: standing.status.to_string(),
        ta_marks: given
            .map(|(ta, marks)| GivenV1 { name: &ta.name, given: marks.map(number) })
            .collect(),
        patch_penalty: standing.patch_penalty.map(number),
        days_late: standing.days_late,
        late_penalty: number(standing.late_penalty),
        total_override: standing.total_override.map(number),
        comments: &standing.comments,
        total: standing.total.map(number),
        tools,
    };
    let nothing = Record::default();
    let sheet = match record {
        Some(record) => of_record(&assignment.name, record, &assignment.ta_marks),
        None => without_marks(
            &assignment.name,
            standing.reason.as_deref().unwrap_or_default(),
            &nothing,
        ),
    };
    to_text(&SheetV1 { student: Some(student), ..sheet })
}

fn without_marks<'a>(assignment: &'a str, why: &str, nothing: &'a Record) -> SheetV1<'a> {
    SheetV1 {
        status: "ungraded",
        error: Some(visible_lines(why)),
        ..of_record(assignment, nothing, &[])
    }
}

fn of_record<'a>(assignment: &'a str, record: &'a Record, ta_marks: &'a [TaMarks]) -> SheetV1<'a> {
    SheetV1 {
        format: FORMAT,
        assignment,
        status: "graded",
        error: None,
        earned: number(score::earned(&record.entries, Total::Main)),
        possible: number(score::possible(&record.entries, Total::Main)),
        extra: number(score::earned(&record.entries, Total::Extra)),
        cases: record.entries.iter().map(row).collect(),
        notes: &record.notes,
        warnings: &record.warnings,
        hidden: HiddenV1 { cases: 0, marks: 0.into() },
        ta_marks: ta_marks
            .iter()
            .map(|ta| TaMarksV1 { name: &ta.name, marks: number(ta.marks) })
            .collect(),
        student: None,
    }
}

fn row(entry: &Entry) -> RowV1<'_> {
    let is_extra = entry.is_extra();
    let main = |marks: Marks| if is_extra { Marks::ZERO } else { marks };
    let (findings, diagnoses) =
        entry.diagnoses.iter().map(finding).partition(|it| it.kind.is_none());
    RowV1 {
        name: &entry.name,
        group: &entry.group,
        verdict: word(entry.verdict),
        cause: entry.cause.map(cause),
        earned: number(main(entry.earned())),
        possible: number(main(entry.possible())),
        deducted: Some(main(entry.deducted())).filter(|&marks| marks > Marks::ZERO).map(number),
        extra: is_extra.then(|| ExtraV1 {
            earned: number(entry.earned()),
            possible: number(entry.possible()),
            deducted: number(entry.deducted()),
        }),
        message: &entry.message,
        hint: entry.hint.as_deref(),
        findings,
        diagnoses,
    }
}

fn finding(Diagnosis { kind, place, message }: &Diagnosis) -> FindingV1<'_> {
    let (file, line) = place.as_ref().map(|(file, line)| (file.as_str(), *line)).unzip();
    FindingV1 { kind: Some(kind.as_str()).filter(|&kind| kind != "rule"), file, line, message }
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
