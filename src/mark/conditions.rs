//! Marks that hang on other cases: groups that require another, and all-or-nothing groups.

use super::{Cause, Finding, Row, Verdict};
use crate::assignment::Group;
use crate::judge::Share;

/// `rows` are those of the cases that were run. Groups require only earlier ones, so one pass does.
pub fn apply(groups: &[Group], rows: &mut [Row]) {
    for group in groups {
        block_repeats_of_crashes(group, rows);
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

/// A sanitized build lays memory out otherwise, and may get through what the plain one crashed on.
fn block_repeats_of_crashes(group: &Group, rows: &mut [Row]) {
    for (case, first) in
        group.cases.iter().filter_map(|case| Some((&case.name, case.repeats.as_ref()?)))
    {
        let has_crashed =
            rows.iter().any(|row| row.name == *first && row.cause() == Some(Cause::Crash));
        let is_lucky = |row: &&mut Row| {
            has_crashed
                && row.name == *case
                && row.played().is_some_and(|it| it.judgement.fault.is_none())
        };
        if let Some(row) = rows.iter_mut().find(is_lucky) {
            row.finding = Finding::Blocked(
                "Not marked: the same case crashes without the sanitizers.".to_owned(),
            );
        }
    }
}
