//! What one student is sent. It holds nothing about anyone else.

use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::reason::explain_unmarked;
use super::sums::sums;
use crate::assignment::{Assignment, Marks};
use crate::class::{Status, StudentTotal, Unmarked};
use crate::diagnose::Reader;
use crate::files::Files;
use crate::problem::{Problem, Sort, problems};
use crate::report::page::plain;
use crate::report::problem::{Options, draw_problem};
use crate::report::words::{first_warnings, notes_afterwards, plain_marks_of};
use crate::results::{Results, Row};
use crate::text::{count, visible, visible_lines, widest};

/// Later problems get only their headings and their cases.
const MOST_EXPLAINED: usize = 12;

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    let added = templates.add_template("feedback.html", include_str!("feedback.html"));
    added.map(|()| templates).expect("the template is valid")
});

/// Both forms show the same, and all of it is safe to print.
#[derive(Serialize)]
pub struct Feedback<'a> {
    title: String,
    student: String,
    /// What the total is made of, each part with its marks. The total is last.
    sums: Vec<(String, String)>,
    not_marked: String,
    comments: String,
    line_comments: Vec<ShownComment>,
    /// Each heading with its faults, the costliest first.
    faults: Vec<(&'static str, Vec<Fault<'a>>)>,
    warnings: String,
    notes: Vec<String>,
    /// Each row's verdict, name and marks.
    rows: Vec<(&'static str, String, String)>,
    footer: String,
}

#[derive(Serialize)]
struct Fault<'a> {
    /// Such as "costs 1.5".
    cost: String,
    problem: Problem<'a>,
}

#[derive(PartialEq, Serialize)]
struct ShownComment {
    place: String,
    code: String,
    text: String,
}

impl<'a> Feedback<'a> {
    /// With `withhold`, the hidden cases get one total and no details.
    pub fn new(
        assignment: &Assignment,
        total: &StudentTotal,
        results: &'a Results,
        files: &Files,
        tools: &[String],
        withhold: bool,
    ) -> Self {
        let reader =
            if withhold { Reader::StudentWithoutHidden } else { Reader::StudentAfterwards };
        let (shown, hidden): (Vec<&Row>, Vec<&Row>) =
            results.rows.iter().partition(|row| row.public || !withhold);
        let tools: String = tools.iter().flat_map(|tool| [" and ", tool]).collect();
        Self {
            title: visible(&assignment.title),
            student: visible(&total.student.to_string()),
            sums: sums(assignment, total),
            not_marked: why_not_marked(total),
            comments: visible_lines(&total.comments.join("\n")),
            line_comments: line_comments(total, files),
            faults: faults(problems(&results.rows, reader)),
            warnings: first_warnings(results),
            notes: notes_afterwards(results),
            rows: list_rows(&shown, &hidden),
            footer: format!("Marked with exerciser {}{tools}.", env!("CARGO_PKG_VERSION")),
        }
    }

    /// Leaves only what is the same for another member of the student's group.
    pub fn shared_with(mut self, other: &Self) -> Self {
        self.student = format!("{}, {}", self.student, other.student);
        self.sums.retain(|sum| other.sums.contains(sum));
        self.line_comments.retain(|comment| other.line_comments.contains(comment));
        if self.comments != other.comments {
            self.comments.clear();
        }
        self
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
        for (heading, text) in self.sections().iter().filter(|(_, text)| !text.is_empty()) {
            parts.push(format!("{heading}\n{}\n{}\n", "-".repeat(heading.len()), text.trim_end()));
        }
        parts.extend([rows.collect(), format!("{}\n", self.footer)]);
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    /// Each heading, with its plain text.
    fn sections(&self) -> Vec<(&'static str, String)> {
        let on_lines = self.line_comments.iter().map(ShownComment::text);
        let mut sections = vec![
            ("Not marked", self.not_marked.clone()),
            ("From your TA", self.comments.clone()),
            ("Your TA's comments on your code", on_lines.collect::<Vec<_>>().join("\n")),
        ];
        for (heading, faults) in &self.faults {
            sections.push((heading, faults.iter().map(Fault::text).collect::<Vec<_>>().join("\n")));
        }
        sections.extend([
            ("Compiler warnings, which cost nothing", self.warnings.clone()),
            ("Notes", self.notes.join("\n")),
        ]);
        sections
    }

    pub fn html(&self) -> String {
        let template = TEMPLATES.get_template("feedback.html");
        template
            .and_then(|it| it.render(context!(it => Serde(self))))
            .expect("the template is valid")
    }
}

fn faults(mut problems: Vec<Problem<'_>>) -> Vec<(&'static str, Vec<Fault<'_>>)> {
    problems.iter_mut().skip(MOST_EXPLAINED).for_each(|problem| problem.example = None);
    let mut sections =
        ["What to mend", "Extra credit", "Advice, which costs nothing", "Not counted"]
            .map(|heading| (heading, Vec::new()));
    for problem in problems {
        let section = match problem.sort {
            Sort::Advice => 2,
            Sort::Skipped => 3,
            _ => usize::from(problem.is_extra),
        };
        let cost = match problem.cost {
            Marks::ZERO => String::new(),
            lost if problem.sort == Sort::Unsure => format!("up to {lost} waits for a TA"),
            lost if problem.is_extra => format!("{lost} not earned"),
            lost => format!("costs {lost}"),
        };
        sections[section].1.push(Fault { cost, problem });
    }
    sections.into_iter().filter(|(_, faults)| !faults.is_empty()).collect()
}

impl Fault<'_> {
    fn text(&self) -> String {
        let Problem { heading, cases, stopped, example, slips, .. } = &self.problem;
        let cost = if self.cost.is_empty() { String::new() } else { format!(" ({})", self.cost) };
        let mut text = format!("{heading}{cost}\n");
        text += &plain(|page| draw_problem(page, &self.problem, &Options::without_replay(false)));
        if example.is_none() && slips.is_empty() && !cases.is_empty() {
            text += &format!("  In {}.\n", cases.join(", "));
        }
        if !stopped.is_empty() {
            text +=
                &format!("  Because of this, {} earned nothing.\n", count(stopped.len(), "case"));
        }
        text
    }
}

impl ShownComment {
    fn text(&self) -> String {
        let code =
            if self.code.is_empty() { String::new() } else { format!("  │ {}\n", self.code) };
        format!("{}\n{code}  {}\n", self.place, self.text.replace('\n', "\n  "))
    }
}

fn line_comments(total: &StudentTotal, files: &Files) -> Vec<ShownComment> {
    let shown = total.line_comments.iter().map(|comment| {
        let age =
            if comment.is_outdated(files) { ", in an earlier version of the file" } else { "" };
        ShownComment {
            place: visible(&format!("{}, line {}{age}", comment.line.file, comment.line.number)),
            code: visible(&comment.code.replace('\t', " ")),
            text: visible_lines(&comment.text),
        }
    });
    shown.collect()
}

fn list_rows(shown: &[&Row], hidden: &[&Row]) -> Vec<(&'static str, String, String)> {
    let mut rows: Vec<_> = shown
        .iter()
        .map(|row| (row.verdict().word(), visible(&row.name), plain_marks_of(row)))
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
        Status::Ambiguous if matches!(why, Unmarked::Missing(_)) => {
            format!("{} Please ask your TA.", explain_unmarked(why))
        }
        // The reason may name other students.
        Status::Ambiguous => {
            "It is not clear which files are to be marked. Please ask your TA.".to_owned()
        }
        _ => visible_lines(&explain_unmarked(why)),
    }
}
