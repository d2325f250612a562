//! What `grade` prints: the class in a few lines, and everyone who needs a person's attention.

use std::collections::{BTreeMap, BTreeSet};

use crate::assignment::{Assignment, Marks};
use crate::class::{GradedClass, Intake, Status, StudentTotal};
use crate::report::page::{BAD, BOLD, MIXED, Page, paint};
use crate::text::{count, shorten, visible};

/// marks.csv has the rest.
const MOST_LISTED: usize = 25;

pub struct Summary<'a> {
    pub assignment: &'a Assignment,
    pub intake: &'a Intake,
    pub outcome: &'a GradedClass,
    /// Each total as of the run before.
    pub earlier: &'a BTreeMap<String, Option<Marks>>,
    pub warnings: &'a [String],
    /// The folder of TAs' sheets, and the files that are worth opening.
    pub sheets: String,
    pub written: Vec<String>,
}

impl Summary<'_> {
    pub fn report(&self) -> String {
        let (mut page, all) = (Page::default(), &self.outcome.totals);
        page.line(paint(BOLD, visible(&self.assignment.title)));
        let mut totals: Vec<Marks> =
            all.iter().filter(|it| it.automatic.is_some()).filter_map(|it| it.total).collect();
        totals.sort();
        let cases = count(self.outcome.cases_run, "case");
        page.line(format_args!(
            "Marked {} of {} from {}, and ran {cases}.",
            totals.len(),
            count(all.len(), "student"),
            self.intake.kind
        ));
        if let (Some(lowest), Some(highest)) = (totals.first(), totals.last()) {
            let median = totals[(totals.len() - 1) / 2].midpoint(totals[totals.len() / 2]);
            let most = self.assignment.out_of();
            page.line(format_args!(
                "Totals run from {lowest} to {highest} out of {most}, and the median is {median}."
            ));
        }
        let with_reason = |status| {
            all.iter()
                .filter(move |it| it.status == status)
                .map(|it| format!("{}: {}", it.student, it.reason.as_deref().unwrap_or_default()))
        };
        let named = |test: fn(&StudentTotal) -> bool| {
            all.iter().filter(move |it| test(it)).map(|it| it.student.to_string()).collect()
        };
        let is_untimed = |it: &StudentTotal| it.is_late && it.days_late.is_none();
        let penalised = |it: &StudentTotal| {
            format!(
                "{}: {}, -{}",
                it.student,
                count(it.days_late.unwrap_or(0) as usize, "day"),
                it.late_penalty
            )
        };
        let lists: [(String, Vec<String>); 9] = [
            (
                paint(BAD, "Ungraded, since the harness failed"),
                with_reason(Status::Ungraded).collect(),
            ),
            ("Unreadable".into(), with_reason(Status::Unreadable).collect()),
            ("Ambiguous".into(), with_reason(Status::Ambiguous).collect()),
            ("No submission".into(), named(|it| it.status == Status::NoSubmission)),
            ("Not on the roster, and in marks.csv all the same".into(), named(|it| !it.is_matched)),
            ("Given to nobody, and not marked".into(), self.intake.ignored.clone()),
            (
                "Late by an unknown time, with no penalty until a sheet gives `days late`".into(),
                named(is_untimed),
            ),
            (
                "Late, with a penalty".into(),
                all.iter().filter(|it| it.late_penalty > Marks::ZERO).map(penalised).collect(),
            ),
            ("Marks that moved".into(), self.moved()),
        ];
        for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
            page.gap();
            page.line(paint(BOLD, format_args!("{heading} ({})", lines.len())));
            // A mark that moves is in no other place, so all of those are shown.
            let most = if heading.starts_with("Marks") { lines.len() } else { MOST_LISTED };
            lines
                .iter()
                .take(most)
                .for_each(|line| page.line(format_args!("  {}", visible(&shorten(line, 0, 300)))));
            if lines.len() > most {
                page.line(format_args!("  ... and {} more", lines.len() - most));
            }
        }
        page.gap();
        let incomplete = all.iter().filter(|it| it.status == Status::Incomplete).count();
        let lacking = (incomplete > 0).then(|| {
            format!(
                "A TA's mark is missing for {}. Enter it in {}, and run this again.",
                count(incomplete, "student"),
                self.sheets
            )
        });
        let is_free = self.assignment.late.is_none() && all.iter().any(|it| it.days_late > Some(0));
        let free = is_free
            .then(|| "`days late` costs nothing, since the manifest has no [late].".to_owned());
        for warning in lacking.iter().chain(&free).chain(self.warnings) {
            page.line(format_args!("{} {}", paint(MIXED.bold(), "warning:"), visible(warning)));
        }
        page.line(format_args!("Wrote {}.", visible(&self.written.join(", "))));
        page.finish()
    }

    fn moved(&self) -> Vec<String> {
        let show =
            |total: Option<Marks>| total.map_or("none".to_owned(), |total| total.to_string());
        let all = &self.outcome.totals;
        let changed = all.iter().filter(|_| !self.earlier.is_empty()).filter_map(|it| {
            let before = self.earlier.get(&it.student.id).copied().flatten();
            (before != it.total)
                .then(|| format!("{}: {} to {}", it.student, show(before), show(it.total)))
        });
        let present: BTreeSet<_> = all.iter().map(|it| &it.student.id).collect();
        let gone = self.earlier.iter().filter(|(id, _)| !present.contains(id));
        changed
            .chain(
                gone.map(|(id, total)| format!("{id}: {}, and now not in the class", show(*total))),
            )
            .collect()
    }
}
