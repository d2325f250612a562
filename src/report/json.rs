//! The JSON report. Other people's scripts read it, so keys are only ever added.

use serde::Serialize;
use serde_json::Number;

use super::class::reason::{explain_flag, explain_unmarked};
use super::words::{full_message, notes};
use crate::assignment::{Assignment, Hidden, Marks, Total};
use crate::class::StudentTotal;
use crate::diagnose::Reader;
use crate::error::Error;
use crate::problem::{Account, Remark, RemarkKind};
use crate::results::{Results, Row, Verdict};
use crate::text::visible_lines;

const FORMAT: u32 = 1;

#[derive(Serialize)]
struct ReportV1<'a> {
    format: u32,
    assignment: &'a str,
    status: &'static str,
    #[serde(rename = "final")]
    is_final: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    earned: Number,
    possible: Number,
    extra: Number,
    cases: Vec<RowV1<'a>>,
    notes: Vec<String>,
    warnings: Vec<String>,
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
    /// How its run ended, if badly, whatever went wrong first.
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsure: bool,
    earned: Number,
    possible: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    deducted: Option<Number>,
    /// Only on a row of extra credit, whose marks above are then all zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    extra: Option<ExtraV1>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<FindingV1>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    diagnoses: Vec<FindingV1>,
}

#[derive(Serialize)]
struct ExtraV1 {
    earned: Number,
    possible: Number,
    deducted: Number,
}

#[derive(Serialize)]
struct FindingV1 {
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    message: String,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rubric: Vec<ItemV1<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line_comments: Vec<LineCommentV1<'a>>,
    flags: Vec<String>,
    total: Option<Number>,
    tools: &'a [String],
}

#[derive(Serialize)]
struct ItemV1<'a> {
    item: &'a str,
    worth: f64,
}

#[derive(Serialize)]
struct LineCommentV1<'a> {
    file: &'a str,
    line: usize,
    comment: &'a str,
}

#[derive(Serialize)]
struct GivenV1<'a> {
    name: &'a str,
    given: Option<Number>,
}

pub fn graded(results: &Results) -> String {
    to_text(&of_results(results))
}

/// Nothing is possible, so that no script can take this for a zero.
pub fn ungraded(assignment: &str, error: &Error) -> String {
    to_text(&without_marks(assignment, &error.message, &Results::default()))
}

/// One student of a class.
pub fn student(
    assignment: &Assignment,
    total: &StudentTotal,
    results: Option<&Results>,
    tools: &[String],
) -> String {
    let given = assignment.ta_marks.iter().zip(&total.ta_marks);
    let student = StudentV1 {
        id: &total.student.id,
        name: &total.student.name,
        status: total.status.to_string(),
        ta_marks: given
            .map(|(ta, marks)| GivenV1 { name: &ta.name, given: marks.map(number) })
            .collect(),
        patch_penalty: total.patch_penalty.map(number),
        days_late: total.days_late,
        late_penalty: number(total.late_penalty),
        total_override: total.total_override.map(number),
        comments: &total.comments,
        rubric: total
            .items
            .iter()
            .map(|it| ItemV1 { item: &it.name, worth: it.worth.to_f64() })
            .collect(),
        line_comments: total
            .line_comments
            .iter()
            .map(|it| LineCommentV1 {
                file: &it.line.file,
                line: it.line.number,
                comment: &it.text,
            })
            .collect(),
        flags: total.flags.iter().map(explain_flag).collect(),
        total: total.total.map(number),
        tools,
    };
    let nothing = Results::default();
    let report = match results {
        Some(results) => of_results(results),
        None => {
            let why = total.unmarked.as_ref().map(explain_unmarked);
            without_marks(&assignment.name, &why.unwrap_or_default(), &nothing)
        }
    };
    to_text(&ReportV1 { student: Some(student), ..report })
}

fn without_marks<'a>(assignment: &'a str, why: &str, nothing: &'a Results) -> ReportV1<'a> {
    ReportV1 {
        assignment,
        status: "ungraded",
        is_final: false,
        error: Some(visible_lines(why)),
        ..of_results(nothing)
    }
}

fn of_results(results: &Results) -> ReportV1<'_> {
    let Hidden { cases, marks } = results.hidden.and(results.withheld);
    ReportV1 {
        format: FORMAT,
        assignment: &results.assignment,
        status: "graded",
        is_final: results.is_final(),
        error: None,
        earned: number(results.earned(Total::Main)),
        possible: number(results.possible(Total::Main)),
        extra: number(results.earned(Total::Extra)),
        cases: results.rows.iter().map(of_row).collect(),
        notes: notes(results),
        warnings: results.warnings.iter().map(|text| visible_lines(text)).collect(),
        hidden: HiddenV1 { cases, marks: number(marks) },
        ta_marks: results
            .ta_marks
            .iter()
            .map(|ta| TaMarksV1 { name: &ta.name, marks: number(ta.marks) })
            .collect(),
        student: None,
    }
}

fn of_row(row: &Row) -> RowV1<'_> {
    let in_main_total = |marks: Marks| if row.is_extra() { Marks::ZERO } else { marks };
    let Account { verdict, mut remarks, .. } = Account::of(row, Reader::Student);
    remarks.sort_by_key(|remark| remark.kind != RemarkKind::Hint);
    let hint = remarks.iter().find(|remark| remark.kind == RemarkKind::CourseHint);
    let (findings, diagnoses) =
        remarks.iter().filter_map(of_remark).partition(|finding| finding.kind.is_none());
    RowV1 {
        name: &row.name,
        group: &row.group,
        verdict,
        cause: row
            .cause()
            .filter(|_| row.verdict() == Verdict::Fail)
            .map(|cause| cause.kind.word()),
        ending: bad_ending(row),
        unsure: !row.unsure().is_empty(),
        earned: number(in_main_total(row.earned())),
        possible: number(in_main_total(row.possible())),
        deducted: Some(in_main_total(row.deducted()))
            .filter(|&marks| marks > Marks::ZERO)
            .map(number),
        extra: row.is_extra().then(|| ExtraV1 {
            earned: number(row.earned()),
            possible: number(row.possible()),
            deducted: number(row.deducted()),
        }),
        message: full_message(row, Reader::Student),
        hint: hint.map(|remark| remark.message.clone()),
        findings,
        diagnoses,
    }
}

fn bad_ending(row: &Row) -> Option<&'static str> {
    Some(row.played().filter(|_| row.verdict() == Verdict::Fail)?.bad_ending()?.kind.word())
}

/// `None` unless it is about the source, and is not the compiler's.
fn of_remark(remark: &Remark) -> Option<FindingV1> {
    let kind = match remark.kind {
        RemarkKind::Rule => None,
        RemarkKind::Bug | RemarkKind::Stray => Some("bug"),
        RemarkKind::Hint => Some("hint"),
        RemarkKind::Origin | RemarkKind::Called => Some("origin"),
        _ => return None,
    };
    let (file, line) = remark.place.clone().unzip();
    Some(FindingV1 { kind, file, line, message: remark.message.clone() })
}

/// `6`, and not `6.0`.
fn number(marks: Marks) -> Number {
    let value = marks.to_f64();
    Number::from_f64(value)
        .filter(|_| value.fract() != 0.0)
        .unwrap_or_else(|| (value as u64).into())
}

fn to_text(report: &ReportV1<'_>) -> String {
    serde_json::to_string_pretty(report).expect("strings and numbers always serialise") + "\n"
}
