//! One student's total: the automatic marks, a TA's, the penalties, and what they come to.

use std::fmt::{self, Display};

use jiff::ZonedDateTime;

use super::assessment::{Assessment, Automatic, Receipt};
use super::basis::{Basis, Unconfirmed};
use super::decisions::{PATCH_PENALTY, TaDecisions};
use super::line_comments::LineComment;
use super::rubric::{Item, Worth};
use super::{Flag, Student, Unmarked};
use crate::assignment::{Assignment, Marks};
use crate::error::Blame;
use crate::results::{Stakes, Unassessed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Graded,
    /// A mark that a TA gives has not been given or confirmed yet, or some marks are unassessed, in doubt or in question.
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

impl Status {
    fn of(why: &Unmarked) -> Self {
        match why {
            Unmarked::NothingHandedIn => Self::NoSubmission,
            Unmarked::Refused(_) => Self::Unreadable,
            Unmarked::Missing(missing) if missing.candidates.is_empty() => Self::Unreadable,
            Unmarked::Missing(_) | Unmarked::UnclearOwner(_) | Unmarked::OutdatedPatch => {
                Self::Ambiguous
            }
            Unmarked::Failed(error) if error.blame == Blame::Input => Self::Unreadable,
            Unmarked::Failed(_) => Self::Ungraded,
        }
    }
}

pub struct StudentTotal {
    pub student: Student,
    pub is_matched: bool,
    pub status: Status,
    /// Why there are no automatic marks.
    pub unmarked: Option<Unmarked>,
    pub automatic: Option<Automatic>,
    /// What the automatic marks lack, until a TA settles the total.
    pub unassessed: Option<Unassessed>,
    /// Whether a lost mark may not be the student's fault, until a TA settles the total.
    pub is_in_doubt: bool,
    /// Its open questions, unless a TA has settled the total.
    pub stakes: Stakes,
    /// If a TA's marks were given for other work.
    pub unconfirmed: Option<Unconfirmed>,
    pub flags: Vec<Flag>,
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
    /// The items of the rubric that the student has been given.
    pub items: Vec<Item>,
    pub line_comments: Vec<LineComment>,
    /// With extra credit. While the status is `Incomplete`, it is the total so far.
    pub total: Option<Marks>,
}

impl StudentTotal {
    pub fn new(assignment: &Assignment, assessment: &Assessment, decisions: &TaDecisions) -> Self {
        let receipt = &assessment.receipt;
        let marked = assessment.automatic.as_ref();
        let automatic = marked.ok();
        let ta_marks: Vec<_> =
            assignment.ta_marks.iter().map(|ta| decisions.number(&ta.name)).collect();
        let patch_penalty = decisions.number(PATCH_PENALTY);
        let total_override = decisions.total_override();
        let unsettled = automatic.filter(|_| total_override.is_none());
        let unassessed = unsettled.and_then(|marks| marks.unassessed);
        let is_in_doubt = unsettled.is_some_and(|marks| marks.is_in_doubt);
        let stakes = unsettled.map(|marks| marks.stakes.clone()).unwrap_or_default();
        let is_settled = unassessed.is_none() && !is_in_doubt && !stakes.is_open();
        let days_late = decisions.days_late().or(receipt.days_late);
        let mut flags = flags_of(receipt, assignment, decisions);
        flags.extend(automatic.iter().flat_map(|marks| marks.flags.iter().cloned()));

        // A TA's marks may be given in the lab, on time, so lateness takes only from the others.
        let for_work = automatic.map(|marks| {
            (marks.earned + marks.extra).saturating_sub(patch_penalty.unwrap_or_default())
        });
        let late_penalty = match (for_work, &assignment.late, days_late) {
            (Some(marks), Some(policy), Some(days)) => {
                marks.saturating_sub(marks.share(policy.share(days)))
            }
            _ => Marks::ZERO,
        };
        let by_ta: Marks = ta_marks.iter().flatten().copied().sum();
        let has_all_ta_marks = !ta_marks.contains(&None);

        let has_only_lab_marks = matches!(marked, Err(Unmarked::NothingHandedIn))
            && !ta_marks.is_empty()
            && has_all_ta_marks;
        let by_rubric = Worth::sum(decisions.items.iter().map(|item| item.worth));
        let sum = for_work
            .map(|marks| marks.saturating_sub(late_penalty) + by_ta)
            .or(has_only_lab_marks.then_some(by_ta))
            .map(|sum| by_rubric.applied_to(sum));
        let total = total_override.or(sum);

        let earned = automatic.map(|marks| marks.earned + marks.extra).unwrap_or_default();
        let now = Basis { files: receipt.version.clone(), earned };
        let unconfirmed =
            decisions.change_since(&now, sum).map(|change| Unconfirmed { change, now });
        let status = match marked {
            Err(why) => Status::of(why),
            Ok(_) if is_for_other_work(unconfirmed.as_ref(), &flags) => Status::Incomplete,
            Ok(_) if total_override.is_some() => Status::Graded,
            Ok(_) if has_all_ta_marks && is_settled => Status::Graded,
            Ok(_) => Status::Incomplete,
        };
        Self {
            student: receipt.student.clone(),
            is_matched: receipt.is_matched,
            is_late: days_late.map_or(receipt.is_flagged_late, |days| days > 0),
            comments: decisions.comments.clone(),
            items: decisions.items.clone(),
            line_comments: decisions.line_comments.clone(),
            unmarked: marked.err().cloned(),
            status,
            automatic: automatic.cloned(),
            unassessed,
            is_in_doubt,
            stakes,
            unconfirmed,
            flags,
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
        let is_held = is_for_other_work(self.unconfirmed.as_ref(), &self.flags);
        self.total.filter(|_| self.status != Status::Incomplete && !is_held)
    }

    pub fn awaits_override(&self) -> bool {
        self.unassessed.is_some() || self.is_in_doubt
    }

    pub fn awaits_ta_mark(&self) -> bool {
        self.status == Status::Incomplete && self.ta_marks.contains(&None)
    }
}

fn is_for_other_work(unconfirmed: Option<&Unconfirmed>, flags: &[Flag]) -> bool {
    unconfirmed.is_some() || flags.contains(&Flag::NotCollected)
}

/// A date in the roster matters only if it could spare the student a penalty.
fn flags_of(receipt: &Receipt, assignment: &Assignment, decisions: &TaDecisions) -> Vec<Flag> {
    let is_penalised = receipt.days_late > Some(0) && decisions.days_late().is_none();
    let due = assignment.late.as_ref().and_then(|late| late.due.as_ref());
    let due = due.map(ZonedDateTime::datetime);
    let mut flags = receipt.flags.clone();
    flags.retain(|flag| match flag {
        Flag::MayHaveOwnDeadline(date) => is_penalised && Some(*date) > due,
        _ => true,
    });
    flags
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::{Moment, StudentWork};
    use crate::results::{Finding, Judged, Results, Skipped};
    use crate::testing::{assignment, judged, marks, played_case, scored};

    const TABLES: &str = "programs = [{ name = 'p', sources = ['p.c'] }]\n\
        groups = [{ name = 'all', marks = 10 }]\n\
        ta_marks = [{ name = 'style', marks = 4 }]\n\
        late = { due = '2031-03-04 17:00[America/Toronto]', penalty_per_day = 0.1 }";

    fn ten_marks() -> Results {
        Results {
            rows: scored([Judged { worth: marks(10.0), ..played_case("all/a", "", "") }]),
            ..Results::default()
        }
    }

    /// The status, and the total if it is final.
    fn total(
        marked: Result<&Results, &Unmarked>,
        handed_in: &str,
        sheet: &[(&str, f64)],
    ) -> String {
        let handed_in = handed_in.parse().ok().map(Moment::Local);
        let work = StudentWork { handed_in, ..StudentWork::default() };
        let assignment = assignment(TABLES, &[]);
        let automatic = marked.map(Automatic::of).map_err(Unmarked::clone);
        let assessment = Assessment { receipt: Receipt::of(&work, &assignment), automatic };
        let total = StudentTotal::new(&assignment, &assessment, &TaDecisions::of(sheet));
        format!("{} {}", total.status, total.final_total().map_or("-".into(), |it| it.to_string()))
    }

    #[test]
    fn lateness_takes_from_the_work_after_its_patch_and_not_from_a_tas_marks() {
        let results = ten_marks();
        let sheet = [("style", 4.0), ("patch penalty", 2.0)];
        assert_eq!(total(Ok(&results), "2031-03-04T17:00", &sheet), "graded 12");
        assert_eq!(total(Ok(&results), "2031-03-05T17:01", &sheet), "graded 10.4");
        assert_eq!(
            total(Ok(&results), "2031-03-05T17:01", &[("style", 4.0), ("days late", 0.0)]),
            "graded 14"
        );
    }

    #[test]
    fn a_total_that_lacks_something_is_not_final_until_it_is_overridden() {
        let mut results = ten_marks();
        assert_eq!(total(Ok(&results), "", &[]), "incomplete -");
        results.rows.extend(scored([judged("all/b", Finding::Skipped(Skipped::Unpinned))]));
        assert_eq!(total(Ok(&results), "", &[("style", 4.0)]), "incomplete -");
        assert_eq!(total(Ok(&results), "", &[("override", 13.0)]), "graded 13");
    }

    #[test]
    fn work_that_was_not_marked_is_never_a_zero() {
        let failed = Unmarked::Failed(crate::error::Error::harness("no compiler"));
        assert_eq!(total(Err(&failed), "", &[("style", 4.0)]), "ungraded -");
        assert_eq!(total(Err(&Unmarked::NothingHandedIn), "", &[]), "no-submission -");
        assert_eq!(
            total(Err(&Unmarked::NothingHandedIn), "", &[("style", 3.0)]),
            "no-submission 3"
        );
    }
}
