//! What `grade` prints: the class in a few lines, and everyone who needs a person's attention.

use std::collections::{BTreeMap, BTreeSet};

use super::reason::reason;
use super::undecided::{self, Undecided};
use crate::assignment::{Assignment, Marks};
use crate::class::{Flag, Intake, Status, StudentTotal, suspect_cases};
use crate::report::page::{BAD, BOLD, MIXED, Page, paint};
use crate::text::{count, shorten, visible};

/// marks.csv has the rest.
const MOST_LISTED: usize = 25;

pub struct Summary<'a> {
    pub assignment: &'a Assignment,
    pub intake: &'a Intake,
    pub totals: &'a [StudentTotal],
    pub undecided: &'a [Undecided<'a>],
    pub cases_run: usize,
    /// Each total as of the run before.
    pub earlier: &'a BTreeMap<String, Option<Marks>>,
    pub warnings: &'a [String],
    pub withholds_hidden: bool,
    /// Where the marks are in the LMS's file, if one was written.
    pub gradebook: Option<&'a str>,
    /// The command that opens the desk.
    pub desk: String,
    /// The folder of TAs' sheets, and the files that are worth opening.
    pub sheets: String,
    pub written: Vec<String>,
}

impl Summary<'_> {
    pub fn report(&self) -> String {
        let mut page = Page::default();
        page.line(paint(BOLD, visible(&self.assignment.title)));
        self.show_spread(&mut page);
        for (heading, lines) in self.lists() {
            show_list(&mut page, &heading, &lines, MOST_LISTED);
        }
        self.show_suspect_cases(&mut page);
        self.show_questions(&mut page);
        // A mark that moves is in no other place, so all of those are shown.
        show_list(&mut page, "Marks that moved", &self.moved(), usize::MAX);
        page.gap();
        for warning in self.own_warnings().iter().chain(self.warnings) {
            page.line(format_args!("{} {}", paint(MIXED.bold(), "warning:"), visible(warning)));
        }
        if self.assignment.cases().any(|(_, case)| !case.public) {
            page.line(match self.withholds_hidden {
                true => "Feedback withholds the hidden cases; --show-hidden shows them.",
                false => "Feedback shows the hidden cases; --withhold-hidden withholds them.",
            });
        }
        if let Some(description) = self.gradebook {
            page.line(visible(description));
        }
        page.line(format_args!("Wrote {}.", visible(&self.written.join(", "))));
        page.finish()
    }

    fn show_spread(&self, page: &mut Page) {
        let marked = self.totals.iter().filter(|it| it.automatic.is_some());
        let mut totals: Vec<Marks> = marked.filter_map(|it| it.total).collect();
        totals.sort();
        page.line(format_args!(
            "Marked {} of {} from {}, and ran {} in all.",
            totals.len(),
            count(self.totals.len(), "student"),
            self.intake.kind,
            count(self.cases_run, "case")
        ));
        if let (Some(lowest), Some(highest)) = (totals.first(), totals.last()) {
            let median = totals[(totals.len() - 1) / 2].midpoint(totals[totals.len() / 2]);
            let most = self.assignment.out_of();
            let [lowest, median, highest] = [*lowest, median, *highest].map(|it| it.rounded(most));
            page.line(format_args!(
                "Totals run from {lowest} to {highest} out of {most}, and the median is {median}."
            ));
        }
    }

    fn show_suspect_cases(&self, page: &mut Page) {
        let marked = self.totals.iter().flat_map(|total| &total.automatic);
        let lines = suspect_cases(marked.flat_map(|marks| &marks.few_failures));
        show_list(page, "Cases that most of the class fails in the same way", &lines, MOST_LISTED);
        if !lines.is_empty() {
            page.line(
                "  Check that the handout says what to do there. If it does not, remove the case.",
            );
        }
    }

    fn show_questions(&self, page: &mut Page) {
        let lines = undecided::questions(self.undecided);
        show_list(page, "Questions: will these wordings do?", &lines, MOST_LISTED);
        if !lines.is_empty() {
            page.line(format_args!(
                "  No final total is given to {} until you answer. Run {}. Or give these rows of {} \
                 a share, 1 to accept or 0 to reject, and run this again. Its other rows can stay empty.",
                count(self.totals.iter().filter(|total| total.stakes.is_open()).count(), "student"),
                visible(&self.desk),
                undecided::FILE
            ));
        }
    }

    /// Each heading, with a line for each student under it.
    fn lists(&self) -> [(String, Vec<String>); 13] {
        [
            (
                paint(BAD, "Ungraded, since the harness failed"),
                self.list(|it| it.status == Status::Ungraded, with_reason),
            ),
            ("Unreadable".into(), self.list(|it| it.status == Status::Unreadable, with_reason)),
            ("Ambiguous".into(), self.list(|it| it.status == Status::Ambiguous, with_reason)),
            (
                "Not final, until a sheet gives an `override`".into(),
                self.list(StudentTotal::awaits_override, with_reason),
            ),
            (
                "Not final, until a TA confirms their marks at the desk or in a sheet".into(),
                self.list(|total| total.unconfirmed.is_some(), with_reason),
            ),
            ("Flagged for a look".into(), self.list(needs_a_look, with_reason)),
            (
                "Handed in more than once, and marked on the newest".into(),
                self.list(|it| it.flags.iter().any(Flag::is_routine), name),
            ),
            (
                "Overridden in a sheet".into(),
                self.list(|it| it.total_override.is_some(), with_total),
            ),
            ("No submission".into(), self.list(|it| it.status == Status::NoSubmission, name)),
            (
                "Not on the roster, and in marks.csv all the same".into(),
                self.list(|it| !it.is_matched, name),
            ),
            ("Given to nobody, and not marked".into(), self.intake.ignored.clone()),
            (
                "Late by an unknown time, with no penalty until a sheet gives `days late`".into(),
                self.list(|it| it.is_late && it.days_late.is_none(), name),
            ),
            (
                "Late, with a penalty".into(),
                self.list(|it| it.late_penalty > Marks::ZERO, with_penalty),
            ),
        ]
    }

    fn list(
        &self,
        is_listed: fn(&StudentTotal) -> bool,
        line: fn(&StudentTotal) -> String,
    ) -> Vec<String> {
        self.totals.iter().filter(|it| is_listed(it)).map(line).collect()
    }

    fn moved(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.earlier.is_empty() {
            return lines;
        }
        let most = self.assignment.out_of();
        for it in self.totals {
            let before = self.earlier.get(&it.student.id).copied().flatten();
            if before != it.total {
                let [before, now] =
                    [before, it.total].map(|it| or_none(it.map(|it| it.rounded(most))));
                lines.push(format!("{}: {before} to {now}", it.student));
            }
        }
        let present: BTreeSet<_> = self.totals.iter().map(|it| &it.student.id).collect();
        for (id, total) in self.earlier.iter().filter(|(id, _)| !present.contains(id)) {
            lines.push(format!("{id}: {}, and now not in the class", or_none(*total)));
        }
        lines
    }

    fn own_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let awaited @ 1.. = self.totals.iter().filter(|it| it.awaits_ta_mark()).count() {
            warnings.push(format!(
                "A TA's mark is missing for {}. Give it with {}, or enter it in {} and run this again.",
                count(awaited, "student"), self.desk,
                self.sheets
            ));
        }
        let is_unmarked =
            |total: &&StudentTotal| matches!(total.status, Status::Unreadable | Status::Ambiguous);
        if let unmarked @ 1.. = self.totals.iter().filter(is_unmarked).count() {
            warnings.push(format!(
                "The work of {} is not marked. Mend it and run this again, or give an `override` in {}.",
                count(unmarked, "student"),
                self.sheets
            ));
        }
        if self.assignment.late.is_none() && self.totals.iter().any(|it| it.days_late > Some(0)) {
            warnings
                .push("`days late` costs nothing, since the manifest has no [late].".to_owned());
        }
        warnings
    }
}

fn show_list(page: &mut Page, heading: &str, lines: &[String], most: usize) {
    if lines.is_empty() {
        return;
    }
    page.gap();
    page.line(paint(BOLD, format_args!("{heading} ({})", lines.len())));
    for line in lines.iter().take(most) {
        page.line(format_args!("  {}", visible(&shorten(line, 0, 400))));
    }
    if lines.len() > most {
        page.line(format_args!("  ... and {} more", lines.len() - most));
    }
}

fn needs_a_look(total: &StudentTotal) -> bool {
    !total.flags.iter().all(Flag::is_routine) && !total.awaits_override()
}

fn name(total: &StudentTotal) -> String {
    total.student.to_string()
}

fn with_total(total: &StudentTotal) -> String {
    format!("{}: {}", total.student, or_none(total.total))
}

fn with_reason(total: &StudentTotal) -> String {
    format!("{}: {}", total.student, reason(total).unwrap_or_default())
}

fn with_penalty(total: &StudentTotal) -> String {
    let days = count(total.days_late.unwrap_or(0) as usize, "day");
    format!("{}: {days}, -{}", total.student, total.late_penalty)
}

fn or_none(total: Option<Marks>) -> String {
    total.map_or("none".to_owned(), |total| total.to_string())
}
