//! Marks that hang on other cases: groups that require another, and all-or-nothing groups.

use super::{Finding, Row, Verdict};
use crate::assignment::Group;
use crate::judge::Share;

/// `rows` are those of the cases that were run. Groups require only earlier ones, so one pass does.
pub fn apply(groups: &[Group], rows: &mut [Row]) {
    for group in groups {
        let first_failure = |rows: &[Row], group: &str| {
            let failed = |row: &&Row| {
                matches!(row.verdict(), Verdict::Fail | Verdict::Blocked | Verdict::Advice)
            };
            rows.iter().filter(|row| row.group == group).find(failed).map(|row| row.name.clone())
        };
        let unmet = group.requires.iter().find(|name| first_failure(rows, name).is_some());
        let spoiler = first_failure(rows, &group.name).filter(|_| group.all_or_nothing);
        for row in rows.iter_mut().filter(|row| row.group == group.name) {
            let Finding::Played(played) = &mut row.finding else { continue };
            match (unmet, &spoiler) {
                (Some(name), _) => {
                    row.finding = Finding::Blocked(format!(
                        "Not marked: every case of the group {name} must pass first."
                    ));
                }
                (None, Some(_)) if played.judgement.fault.is_some() => {
                    played.judgement.share = Share::NONE
                }
                (None, Some(case)) => {
                    let group = &group.name;
                    row.finding = Finding::Blocked(format!(
                        "Right, but the group {group} is all or nothing, and {case} failed."
                    ));
                }
                (None, None) => {}
            }
        }
    }
}
