//! Where one student stands: the automatic marks, a TA's, the penalties, and what they come to.

use std::fmt::{self, Display};

use super::ta_sheets::{PATCH_PENALTY, TaDecisions};
use super::{Entry, Moment, Record, Student, StudentWork};
use crate::assignment::{Assignment, Marks, Total};
use crate::mark::{Scored, score};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Graded,
    /// A mark that a TA gives has not been given yet.
    Incomplete,
    NoSubmission,
    /// A damaged archive, or one with no source in it.
    Unreadable,
    Ambiguous,
    /// The harness failed.
    Ungraded,
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Graded => "graded",
            Self::Incomplete => "incomplete",
            Self::NoSubmission => "no-submission",
            Self::Unreadable => "unreadable",
            Self::Ambiguous => "ambiguous",
            Self::Ungraded => "ungraded",
        })
    }
}

pub struct StudentTotal {
    pub student: Student,
    pub is_matched: bool,
    pub status: Status,
    /// Why there are no automatic marks.
    pub reason: Option<String>,
    pub automatic: Option<Automatic>,
    /// For each of the assignment's TA marks, in order.
    pub ta_marks: Vec<Option<Marks>>,
    /// If a TA's patch was marked.
    pub patch_penalty: Option<Marks>,
    /// `None` if nothing says when it was handed in.
    pub days_late: Option<u32>,
    pub is_late: bool,
    pub late_penalty: Marks,
    pub total_override: Option<Marks>,
    pub comments: Vec<String>,
    /// With extra credit. While the status is `Incomplete`, it is the total so far.
    pub total: Option<Marks>,
}

pub struct Automatic {
    /// What was earned in each group, before deductions.
    pub groups: Vec<(String, Marks)>,
    pub deducted: Marks,
    pub earned: Marks,
    pub possible: Marks,
    pub extra: Marks,
}

impl Automatic {
    fn of(record: &Record) -> Self {
        let groups = record.entries.chunk_by(|a, b| a.group == b.group);
        let groups = groups
            .map(|entries| (entries[0].group.clone(), entries.iter().map(Entry::earned).sum()));
        Self {
            groups: groups.collect(),
            deducted: record.entries.iter().map(Entry::deducted).sum(),
            earned: score::earned(&record.entries, Total::Main),
            possible: score::possible(&record.entries, Total::Main),
            extra: score::earned(&record.entries, Total::Extra),
        }
    }
}

impl StudentTotal {
    pub(super) fn new(
        assignment: &Assignment,
        attempt: &StudentWork,
        marked: Result<&Record, (Status, String)>,
        decisions: TaDecisions,
    ) -> Self {
        let automatic = marked.as_ref().ok().map(|record| Automatic::of(record));
        let ta_marks: Vec<_> =
            assignment.ta_marks.iter().map(|ta| decisions.number(&ta.name)).collect();
        let (patch_penalty, total_override) =
            (decisions.number(PATCH_PENALTY), decisions.total_override());
        let days_late = decisions.days_late().or_else(|| days_late(assignment, attempt));

        // A TA's marks may be given in the lab, on time, so lateness takes only from the others.
        let for_work = automatic.as_ref().map(|marks| {
            (marks.earned + marks.extra).saturating_sub(patch_penalty.unwrap_or_default())
        });
        let kept = assignment
            .late
            .as_ref()
            .zip(days_late)
            .zip(for_work)
            .map(|((policy, days), marks)| marks.share(policy.share(days)));
        let late_penalty =
            for_work.zip(kept).map_or(Marks::ZERO, |(before, after)| before.saturating_sub(after));
        let by_ta: Marks = ta_marks.iter().flatten().copied().sum();

        let (status, reason) = match marked {
            Err((status, reason)) => (status, Some(reason)),
            Ok(_) if ta_marks.contains(&None) && total_override.is_none() => {
                (Status::Incomplete, None)
            }
            Ok(_) => (Status::Graded, None),
        };
        let has_only_lab_marks =
            status == Status::NoSubmission && !ta_marks.is_empty() && !ta_marks.contains(&None);
        let total = total_override
            .or(kept.or(for_work).map(|marks| marks + by_ta))
            .or(has_only_lab_marks.then_some(by_ta));
        Self {
            student: attempt.student.clone(),
            is_matched: attempt.is_matched,
            is_late: days_late.map_or(attempt.is_flagged_late, |days| days > 0),
            comments: decisions.comments,
            status,
            reason,
            automatic,
            ta_marks,
            patch_penalty,
            days_late,
            late_penalty,
            total_override,
            total,
        }
    }

    /// The total, once nothing that belongs in it is missing.
    pub fn final_total(&self) -> Option<Marks> {
        self.total.filter(|_| self.status != Status::Incomplete)
    }
}

fn days_late(assignment: &Assignment, attempt: &StudentWork) -> Option<u32> {
    let policy = assignment.late.as_ref()?;
    let exact = |moment| match moment {
        Moment::Exact(time) => Some(time),
        // In the hour that comes twice, this takes the earlier.
        Moment::Local(clock) => {
            policy.due.as_ref()?.time_zone().to_ambiguous_timestamp(clock).earlier().ok()
        }
    };
    let due =
        attempt.due.and_then(exact).or(policy.due.as_ref().map(jiff::ZonedDateTime::timestamp));
    Some(policy.days_late(exact(attempt.handed_in?)?, due?))
}
