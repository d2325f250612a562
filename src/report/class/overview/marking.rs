//! How far the TAs have got: each student's total, the rubric, and what has been decided.

use serde::Serialize;

use super::queue;
use crate::assignment::Marks;
use crate::class::{Field, GradedClass, Status, StudentTotal};
use crate::report::class::reason::explain_unmarked;
use crate::text::{visible, visible_lines};

/// Text that a TA can edit is as the sheets have it. The rest is safe to print.
#[derive(Serialize)]
pub struct Marking<'a> {
    students: Vec<StudentRow<'a>>,
    rubric: Vec<ShownItem<'a>>,
    decided: Vec<Decided>,
}

#[derive(Serialize)]
struct StudentRow<'a> {
    id: &'a str,
    /// The name and the id.
    label: String,
    section: String,
    total: Option<Marks>,
    /// Whether there are automatic marks.
    is_assessed: bool,
    /// Whether work was handed in, and its total waits for a TA.
    is_unmarked: bool,
    /// Each reason to look at this student.
    flags: Vec<String>,
    /// Why there are no automatic marks.
    reason: Option<String>,
    /// The keys of their items of the rubric.
    items: Vec<&'a str>,
}

#[derive(Serialize)]
struct ShownItem<'a> {
    key: &'a str,
    name: &'a str,
    worth: String,
}

#[derive(Serialize)]
struct Decided {
    heading: String,
    field: Field,
    share: String,
}

impl<'a> Marking<'a> {
    pub fn of(class: &'a GradedClass) -> Self {
        let out_of = class.assignment.out_of();
        let rubric = class.sheets.rubric.iter().map(|(item, _)| ShownItem {
            key: &item.key,
            name: &item.name,
            worth: item.worth.to_string(),
        });
        let decided = class.sheets.shared.described().map(|(decision, about)| Decided {
            heading: visible(&if about.is_empty() {
                queue::in_words(&decision.subject)
            } else {
                about.into()
            }),
            field: queue::field_for(&decision.subject),
            share: f64::from(decision.share).to_string(),
        });
        Self {
            students: class.totals.iter().map(|total| StudentRow::of(total, out_of)).collect(),
            rubric: rubric.collect(),
            decided: decided.collect(),
        }
    }
}

impl<'a> StudentRow<'a> {
    fn of(total: &'a StudentTotal, out_of: Marks) -> Self {
        Self {
            id: &total.student.id,
            label: visible(&total.student.to_string()),
            section: visible(&total.student.section),
            total: total.total.map(|marks| marks.rounded(out_of)),
            is_assessed: total.automatic.is_some(),
            is_unmarked: total.final_total().is_none() && total.status != Status::NoSubmission,
            flags: flags(total),
            reason: total.unmarked.as_ref().map(|why| visible_lines(&explain_unmarked(why))),
            items: total.items.iter().map(|item| &*item.key).collect(),
        }
    }
}

fn flags(total: &StudentTotal) -> Vec<String> {
    let status = (total.status != Status::Graded).then(|| total.status.to_string());
    let others = [
        (!total.is_matched, "unmatched"),
        (total.unassessed.is_some(), "skipped checks"),
        (total.stakes.is_open(), "question"),
        (total.unconfirmed.is_some(), "unconfirmed"),
        (!total.flags.is_empty(), "flagged"),
        (total.is_late, "late"),
        (total.patch_penalty.is_some(), "patched"),
        (total.total_override.is_some(), "overridden"),
    ];
    let others = others.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.to_owned());
    status.into_iter().chain(others).collect()
}
