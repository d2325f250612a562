//! One student's total: the automatic marks, a TA's, the penalties, and what they come to.

use std::fmt::{self, Display};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::decisions::{PATCH_PENALTY, TaDecisions};
use super::{Flag, Moment, Student, StudentWork, Unmarked};
use crate::assignment::{Assignment, LatePolicy, Marks, Total};
use crate::error::Blame;
use crate::judge::Subject;
use crate::results::{Results, Row, Unassessed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Graded,
    /// A mark that a TA gives has not been given yet, or some marks are unassessed or in doubt.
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
    /// Each distinct wording and cause of failure that staff could decide about.
    pub undecided: Vec<Subject>,
}

impl Automatic {
    fn of(results: &Results) -> Self {
        let groups = results.rows.chunk_by(|a, b| a.group == b.group);
        Self {
            groups: groups
                .map(|rows| (rows[0].group.clone(), rows.iter().map(Row::earned).sum()))
                .collect(),
            deducted: results.rows.iter().map(Row::deducted).sum(),
            earned: results.earned(Total::Main),
            possible: results.possible(Total::Main),
            extra: results.earned(Total::Extra),
            undecided: results.undecided(),
        }
    }
}

impl StudentTotal {
    pub fn new(
        assignment: &Assignment,
        work: &StudentWork,
        marked: Result<&Results, &Unmarked>,
        decisions: TaDecisions,
    ) -> Self {
        let automatic = marked.ok().map(Automatic::of);
        let ta_marks: Vec<_> =
            assignment.ta_marks.iter().map(|ta| decisions.number(&ta.name)).collect();
        let patch_penalty = decisions.number(PATCH_PENALTY);
        let total_override = decisions.total_override();
        let unassessed =
            marked.ok().and_then(Results::unassessed).filter(|_| total_override.is_none());
        let is_in_doubt = marked.is_ok_and(Results::is_in_doubt) && total_override.is_none();
        let days_late =
            decisions.days_late().or_else(|| days_late(assignment.late.as_ref()?, work));
        let mut flags = work.flags.clone();
        let is_penalised = days_late > Some(0) && decisions.days_late().is_none();
        let due = assignment
            .late
            .as_ref()
            .and_then(|late| late.due.as_ref())
            .map(ZonedDateTime::datetime);
        flags.retain(|flag| match flag {
            Flag::MayHaveOwnDeadline(date) => is_penalised && Some(*date) > due,
            _ => true,
        });
        flags.extend(marked.into_iter().flat_map(Flag::all_in));

        // A TA's marks may be given in the lab, on time, so lateness takes only from the others.
        let for_work = automatic.as_ref().map(|marks| {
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

        let status = match marked {
            Err(why) => Status::of(why),
            Ok(_) if total_override.is_some() => Status::Graded,
            Ok(_) if has_all_ta_marks && unassessed.is_none() && !is_in_doubt => Status::Graded,
            Ok(_) => Status::Incomplete,
        };
        let has_only_lab_marks =
            status == Status::NoSubmission && !ta_marks.is_empty() && has_all_ta_marks;
        let total = total_override
            .or(for_work.map(|marks| marks.saturating_sub(late_penalty) + by_ta))
            .or(has_only_lab_marks.then_some(by_ta));
        Self {
            student: work.student.clone(),
            is_matched: work.is_matched,
            is_late: days_late.map_or(work.is_flagged_late, |days| days > 0),
            comments: decisions.comments,
            unmarked: marked.err().cloned(),
            status,
            automatic,
            unassessed,
            is_in_doubt,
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
        self.total.filter(|_| self.status != Status::Incomplete)
    }

    pub fn awaits_override(&self) -> bool {
        self.unassessed.is_some() || self.is_in_doubt
    }

    pub fn awaits_ta_mark(&self) -> bool {
        self.status == Status::Incomplete && self.ta_marks.contains(&None)
    }
}

fn days_late(policy: &LatePolicy, work: &StudentWork) -> Option<u32> {
    let zone = work.zone.as_ref().or(policy.due.as_ref().map(ZonedDateTime::time_zone));
    // In the hour that comes twice, the student has the benefit of the doubt.
    let own_due = work.due.and_then(|due| Some(readings(due, zone)?[1]));
    let due = own_due.or(policy.due.as_ref().map(ZonedDateTime::timestamp))?;
    let handed_in = readings(work.handed_in?, zone)?[0];
    Some(policy.days_late(handed_in, due, zone.unwrap_or(&TimeZone::UTC)))
}

/// The earliest and the latest time that `moment` can mean.
fn readings(moment: Moment, zone: Option<&TimeZone>) -> Option<[Timestamp; 2]> {
    match moment {
        Moment::Exact(time) => Some([time; 2]),
        Moment::Local(clock) => {
            let time = zone?.to_ambiguous_timestamp(clock);
            Some([time.earlier().ok()?, time.later().ok()?])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{Finding, Skipped};
    use crate::testing::{assignment, marks, played_row, row};

    const TABLES: &str = "programs = [{ name = 'p', sources = ['p.c'] }]\n\
        groups = [{ name = 'all', marks = 10 }]\n\
        ta_marks = [{ name = 'style', marks = 4 }]\n\
        late = { due = '2031-03-04 17:00[America/Toronto]', penalty_per_day = 0.1 }";

    fn ten_marks() -> Results {
        Results {
            rows: vec![Row { worth: marks(10.0), ..played_row("all/a", "", "") }],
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
        let total =
            StudentTotal::new(&assignment(TABLES, &[]), &work, marked, TaDecisions::of(sheet));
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
        results.rows.push(row("all/b", Finding::Skipped(Skipped::Unpinned)));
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
