//! What one student is sent. It holds nothing about anyone else.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::Serialize;

use super::sums::sums;
use crate::assignment::{Assignment, Marks};
use crate::class::{Entry, Record, SlipNote, Status, StudentTotal};
use crate::mark::{Scored, Verdict};
use crate::report::terminal::plain_marks_of;
use crate::report::{compiler, without_names, word};
use crate::text::{count, visible, visible_lines};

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
    sections: Vec<(String, String)>,
    footer: String,
}

impl Feedback {
    /// With `withhold`, the hidden cases get one total and no details.
    pub fn new(
        assignment: &Assignment,
        standing: &StudentTotal,
        record: Option<&Record>,
        tools: &[String],
        withhold: bool,
    ) -> Self {
        let all = record.map_or(&[][..], |record| &record.entries);
        let (shown, hidden): (Vec<&Entry>, Vec<&Entry>) =
            all.iter().partition(|entry| entry.public || !withhold);
        let hidden_names: Vec<_> = hidden.iter().map(|entry| entry.name.as_str()).collect();
        let mut rows: Vec<_> = shown
            .iter()
            .map(|entry| (word(entry.verdict), visible(&entry.name), plain_marks_of(*entry)))
            .collect();
        if !hidden.is_empty() {
            let [earned, possible] = [Entry::earned, Entry::possible]
                .map(|marks| hidden.iter().copied().map(marks).sum::<Marks>());
            rows.push(("", count(hidden.len(), "hidden case"), format!("{earned} / {possible}")));
        }
        let reason = standing.reason.as_deref().map(|why| match standing.status {
            Status::Ungraded => {
                "The marking failed, through no fault of yours. This is not a zero.".to_owned()
            }
            // The reason may name other students.
            Status::Ambiguous => {
                "It is not clear which files are to be marked. Please ask your TA.".to_owned()
            }
            _ => visible_lines(why),
        });
        let notes = record.iter().flat_map(|record| &record.notes).cloned();
        let not_run = shown
            .iter()
            .filter(|entry| matches!(entry.verdict, Verdict::Blocked | Verdict::Skipped));
        let mut notes: Vec<String> = notes
            .chain(not_run.map(|entry| visible(&without_names(&entry.message, &hidden_names))))
            .collect();
        notes.dedup();
        let warnings = record
            .iter()
            .flat_map(|record| &record.warnings)
            .flat_map(|text| compiler::first_warnings(text));
        let sections = [
            ("Not marked", reason.unwrap_or_default()),
            ("From your TA", visible_lines(&standing.comments.join("\n"))),
            ("What to mend", failures(&shown)),
            ("Slips in formatting", slips(&shown)),
            ("Compiler warnings, which cost nothing", warnings.collect::<Vec<_>>().join("\n")),
            ("Notes", notes.join("\n")),
        ];
        let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
        let tools: String = tools.iter().flat_map(|tool| [" and ", tool]).collect();
        Self {
            title: visible(&assignment.title),
            student: visible(&standing.student.to_string()),
            sums: sums(assignment, standing),
            rows,
            sections: sections
                .map(|(heading, text)| (heading.to_owned(), text.trim_end().to_owned()))
                .collect(),
            footer: format!("Marked with exerciser {}{tools}.", env!("CARGO_PKG_VERSION")),
        }
    }

    pub fn text(&self) -> String {
        let width = |texts: &mut dyn Iterator<Item = &String>| {
            texts.map(|text| text.chars().count()).max().unwrap_or(0)
        };
        let (part_width, name_width) = (
            width(&mut self.sums.iter().map(|it| &it.0)),
            width(&mut self.rows.iter().map(|it| &it.1)),
        );
        let sums = self
            .sums
            .iter()
            .map(|(part, marks)| format!("{part:part_width$}  {marks}\n"))
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|(verdict, name, marks)| format!("{verdict:>7}  {name:name_width$}  {marks}\n"))
            .collect();
        let sections = self
            .sections
            .iter()
            .map(|(heading, text)| format!("{heading}\n{}\n{text}\n", "-".repeat(heading.len())));
        let parts = [format!("{}\n{}\n", self.title, self.student), sums]
            .into_iter()
            .chain(sections)
            .chain([rows, format!("{}\n", self.footer)]);
        parts.filter(|part: &String| !part.is_empty()).collect::<Vec<_>>().join("\n")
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

/// Each kind of failure is explained once.
fn failures(entries: &[&Entry]) -> String {
    let mut kinds: Vec<Vec<&Entry>> = Vec::new();
    for verdict in [Verdict::Fail, Verdict::Advice] {
        for &entry in entries.iter().filter(|entry| entry.verdict == verdict) {
            match kinds
                .iter_mut()
                .find(|alike| alike[0].kind == entry.kind && alike[0].verdict == verdict)
            {
                Some(alike) => alike.push(entry),
                None => kinds.push(vec![entry]),
            }
        }
    }
    let explain = |(index, alike): (usize, &Vec<&Entry>)| {
        let (first, others) =
            (alike[0], alike[1..].iter().map(|entry| visible(&entry.name)).collect::<Vec<_>>());
        let is_brief = index >= MOST_EXPLAINED && first.dialogue.is_some();
        let text = if is_brief {
            format!("{}\n  {}\n", visible(&first.name), first.message)
        } else {
            first.explanation.clone()
        };
        if others.is_empty() {
            text
        } else {
            format!("{text}  {} more like this: {}\n", others.len(), others.join(", "))
        }
    };
    kinds.iter().enumerate().map(explain).collect::<Vec<_>>().join("\n")
}

fn slips(entries: &[&Entry]) -> String {
    let describe = |(slip, cases): (&SlipNote, usize)| {
        format!("{} (in {})\n{}", slip.summary, count(cases, "case"), slip.example)
    };
    SlipNote::tally(entries.iter().copied()).into_iter().take(MOST_SLIPS).map(describe).collect()
}
