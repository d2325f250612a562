//! What one student is sent. It holds nothing about anyone else.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::reason::explain_unmarked;
use super::sums::sums;
use crate::assignment::{Assignment, Marks};
use crate::class::{MarkedStudent, Status, StudentTotal};
use crate::diagnose::{Reader, message};
use crate::report::page::plain;
use crate::report::words::{full_message, notes, plain_marks_of, word};
use crate::report::{compiler, failures, slips};
use crate::results::{self, Failure, Results, Row, Verdict, tally_slips};
use crate::text::{count, visible, visible_lines, widest};

const MOST_EXPLAINED: usize = 8;
const MOST_SLIPS: usize = 20;

/// Both forms show the same, and all of it is safe to print.
#[derive(Serialize)]
pub struct Feedback {
    title: String,
    student: String,
    /// What the total is made of, each part with its marks. The total is last.
    sums: Vec<(String, String)>,
    /// Each row's verdict, name and marks.
    rows: Vec<(&'static str, String, String)>,
    /// Each with a heading, and text whose spacing matters.
    sections: Vec<(&'static str, String)>,
    footer: String,
}

impl Feedback {
    /// With `withhold`, the hidden cases get one total and no details.
    pub fn new(
        assignment: &Assignment,
        marked: &MarkedStudent,
        tools: &[String],
        withhold: bool,
    ) -> Self {
        let total = &marked.total;
        let nothing = Results::default();
        let results = marked.results.as_ref().unwrap_or(&nothing);
        let reader = if withhold { Reader::StudentWithoutHidden } else { Reader::Student };
        let (shown, hidden): (Vec<&Row>, Vec<&Row>) =
            results.rows.iter().partition(|row| row.public || !withhold);
        let warnings = results.warnings.iter().flat_map(|text| compiler::first_warnings(text));
        let sections = [
            ("Not marked", why_not_marked(total)),
            ("From your TA", visible_lines(&total.comments.join("\n"))),
            ("What to mend", what_to_mend(&shown)),
            ("Slips in formatting", list_slips(&shown)),
            ("Compiler warnings, which cost nothing", warnings.collect::<Vec<_>>().join("\n")),
            ("Notes", all_notes(results, &shown, reader)),
        ];
        let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
        let tools: String = tools.iter().flat_map(|tool| [" and ", tool]).collect();
        Self {
            title: visible(&assignment.title),
            student: visible(&total.student.to_string()),
            sums: sums(assignment, total),
            rows: list_rows(&shown, &hidden),
            sections: sections
                .map(|(heading, text)| (heading, text.trim_end().to_owned()))
                .collect(),
            footer: format!("Marked with exerciser {}{tools}.", env!("CARGO_PKG_VERSION")),
        }
    }

    pub fn text(&self) -> String {
        let part_width = widest(self.sums.iter().map(|(part, _)| part));
        let name_width = widest(self.rows.iter().map(|(_, name, _)| name));
        let sums = self.sums.iter().map(|(part, marks)| format!("{part:part_width$}  {marks}\n"));
        let rows = self
            .rows
            .iter()
            .map(|(verdict, name, marks)| format!("{verdict:>7}  {name:name_width$}  {marks}\n"));
        let mut parts = vec![format!("{}\n{}\n", self.title, self.student), sums.collect()];
        for (heading, text) in &self.sections {
            parts.push(format!("{heading}\n{}\n{text}\n", "-".repeat(heading.len())));
        }
        parts.extend([rows.collect(), format!("{}\n", self.footer)]);
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    pub fn html(&self) -> String {
        let page = Environment::new().render_named_str(
            "feedback.html",
            include_str!("feedback.html"),
            context!(it => Serde(self)),
        );
        page.expect("the template is valid")
    }
}

fn list_rows(shown: &[&Row], hidden: &[&Row]) -> Vec<(&'static str, String, String)> {
    let mut rows: Vec<_> = shown
        .iter()
        .map(|row| (word(row.verdict()), visible(&row.name), plain_marks_of(row)))
        .collect();
    if !hidden.is_empty() {
        let earned: Marks = hidden.iter().map(|row| row.earned()).sum();
        let possible: Marks = hidden.iter().map(|row| row.possible()).sum();
        rows.push((
            "",
            count(hidden.len(), "hidden case"),
            format!("{} / {possible}", earned.rounded(possible)),
        ));
    }
    rows
}

fn why_not_marked(total: &StudentTotal) -> String {
    let Some(why) = &total.unmarked else { return String::new() };
    match total.status {
        Status::Ungraded => {
            "The marking failed, through no fault of yours. This is not a zero.".to_owned()
        }
        // The reason may name other students.
        Status::Ambiguous => {
            "It is not clear which files are to be marked. Please ask your TA.".to_owned()
        }
        _ => visible_lines(&explain_unmarked(why)),
    }
}

fn what_to_mend(rows: &[&Row]) -> String {
    let all = results::failures(rows.iter().copied());
    let explained =
        all.iter().enumerate().map(|(index, failure)| explain(failure, index < MOST_EXPLAINED));
    explained.collect::<Vec<_>>().join("\n")
}

/// Without `with_dialogue`, a case gets only its message.
fn explain(failure: &Failure<'_>, with_dialogue: bool) -> String {
    let example = failure.example();
    let mut text = if with_dialogue || example.played().is_none() {
        failures::plain_explanation(example)
    } else {
        format!(
            "{}\n  {}\n",
            visible(&example.name),
            visible(&full_message(example, Reader::Student))
        )
    };
    let others: Vec<_> = failure.others().map(|row| visible(&row.name)).collect();
    if !others.is_empty() {
        text += &format!("  {} more like this: {}\n", others.len(), others.join(", "));
    }
    text
}

fn list_slips(rows: &[&Row]) -> String {
    plain(|page| {
        for tally in tally_slips(rows.iter().copied()).iter().take(MOST_SLIPS) {
            page.line(format_args!(
                "{} (in {})",
                slips::summary(tally.slip),
                count(tally.rows, "case")
            ));
            slips::show_example(page, tally);
        }
    })
}

/// The notes on the marking, and then why any rows were not run.
fn all_notes(results: &Results, shown: &[&Row], reader: Reader) -> String {
    let not_run =
        shown.iter().filter(|row| matches!(row.verdict(), Verdict::Blocked | Verdict::Skipped));
    let mut notes = notes(results);
    notes.extend(not_run.map(|row| visible(&message(row, reader))));
    notes.dedup();
    notes.join("\n")
}
