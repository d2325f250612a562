//! All that is known of one student before any TA's sheet is read.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::suspect_cases::LoneFailure;
use super::{Flag, Moment, Student, StudentWork, Unmarked};
use crate::assignment::{Assignment, LatePolicy, Marks, Total};
use crate::judge::Subject;
use crate::results::{Results, Row, Stakes, Unassessed};

#[derive(Clone, Serialize, Deserialize)]
pub struct Assessment {
    pub receipt: Receipt,
    pub automatic: Result<Automatic, Unmarked>,
}

/// What the download says. With the student's folder in `sources`, it is enough to mark them again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Receipt {
    pub student: Student,
    pub is_matched: bool,
    /// `None` if nothing says when it was handed in.
    pub days_late: Option<u32>,
    pub is_flagged_late: bool,
    pub flags: Vec<Flag>,
    /// What their feedback must be called for the LMS to bring it to them.
    pub feedback_name: Option<String>,
    /// Why there are no files, if there are none.
    pub no_files: Option<Unmarked>,
    /// The version of all the files together.
    pub version: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Automatic {
    /// What was earned in each group, before deductions.
    pub groups: Vec<(String, Marks)>,
    pub deducted: Marks,
    pub earned: Marks,
    pub possible: Marks,
    pub extra: Marks,
    /// Each distinct wording and cause of failure that staff could decide about.
    pub undecided: Vec<Subject>,
    /// What each decision is about that bears on them.
    pub used: Vec<Subject>,
    pub stakes: Stakes,
    /// `None` if too many cases fail for the program to be otherwise right.
    pub few_failures: Option<Vec<LoneFailure>>,
    pub(super) unassessed: Option<Unassessed>,
    pub(super) is_in_doubt: bool,
    pub(super) flags: Vec<Flag>,
}

impl Receipt {
    pub fn of(work: &StudentWork, assignment: &Assignment) -> Self {
        Self {
            student: work.student.clone(),
            is_matched: work.is_matched,
            days_late: assignment.late.as_ref().and_then(|policy| days_late(policy, work)),
            is_flagged_late: work.is_flagged_late,
            flags: work.flags.clone(),
            feedback_name: work.feedback_name.clone(),
            no_files: None,
            version: String::new(),
        }
    }
}

impl Automatic {
    pub fn of(results: &Results) -> Self {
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
            used: results.used(),
            stakes: results.stakes.clone(),
            few_failures: LoneFailure::all_in(results),
            unassessed: results.unassessed(),
            is_in_doubt: results.is_in_doubt(),
            flags: Flag::all_in(results).collect(),
        }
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
