//! Marks that hang on other cases: groups that require another, and all-or-nothing groups.

use crate::assignment::Group;
use crate::judge::Share;
use crate::results::{Blocked, Cause, Finding, Row, Verdict};

/// `rows` are those of the cases that were run. Groups require only earlier ones, so one pass does.
pub fn apply(groups: &[Group], rows: &mut [Row]) {
    for group in groups {
        block_repeats_of_crashes(group, rows);
        let unmet = group.requires.iter().find(|name| first_failure(rows, name).is_some());
        if let Some(required) = unmet {
            for row in played_in(group, rows) {
                row.finding = Finding::Blocked(Blocked::FailedGroup(required.clone()));
                row.decided = None;
            }
        } else if group.all_or_nothing {
            give_nothing_unless_all_pass(group, rows);
        }
    }
}

fn first_failure<'a>(rows: &'a [Row], group: &str) -> Option<&'a Row> {
    rows.iter()
        .find(|row| row.group == group && (row.went_wrong() || row.verdict() == Verdict::Blocked))
}

fn played_in<'a>(group: &Group, rows: &'a mut [Row]) -> impl Iterator<Item = &'a mut Row> {
    rows.iter_mut().filter(|row| row.group == group.name && row.played().is_some())
}

fn give_nothing_unless_all_pass(group: &Group, rows: &mut [Row]) {
    let Some(failed) = first_failure(rows, &group.name) else { return };
    let why = Blocked::AllOrNothing {
        group: group.name.clone(),
        failed: failed.name.clone(),
        is_failed_public: failed.public,
    };
    for row in played_in(group, rows) {
        let has_failed = row.went_wrong();
        row.decided = None;
        match &mut row.finding {
            Finding::Played(played) if has_failed => played.judgement.share = Share::NONE,
            right => *right = Finding::Blocked(why.clone()),
        }
    }
}

/// A sanitized build lays memory out otherwise, and may get through what the plain one crashed on.
fn block_repeats_of_crashes(group: &Group, rows: &mut [Row]) {
    for case in &group.cases {
        let Some(first) = &case.repeats else { continue };
        let has_crashed =
            rows.iter().any(|row| row.name == *first && Cause::of(row) == Some(Cause::Crash));
        if has_crashed
            && let Some(row) = rows.iter_mut().find(|row| row.name == case.name)
            && row.played().is_some_and(|played| played.judgement.fault.is_none())
        {
            row.finding = Finding::Blocked(Blocked::CrashesWhenPlain);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assignment, played_row};

    /// The verdicts of `a/1`, `a/2` and `b/1`, which should each print "Hi", and print these.
    fn verdicts(key_of_a: &str, key_of_b: &str, printed: [&str; 3]) -> Vec<Verdict> {
        let names = ["a/1", "a/2", "b/1"];
        let tables = format!(
            "programs = [{{ name = 'p', sources = ['p.c'] }}]\n\
             [[groups]]\nname = 'a'\nmarks = 2\n{key_of_a}\n[[groups]]\nname = 'b'\nmarks = 1\n{key_of_b}"
        );
        let mut rows: Vec<_> =
            names.iter().zip(printed).map(|(name, text)| played_row(name, "Hi", text)).collect();
        apply(&assignment(&tables, &names).groups, &mut rows);
        rows.iter().map(Row::verdict).collect()
    }

    #[test]
    fn a_failure_blocks_the_groups_that_require_its_own_and_a_slip_does_not() {
        use Verdict::*;
        assert_eq!(verdicts("", "requires = ['a']", ["Hi", "No", "Hi"]), [Pass, Fail, Blocked]);
        assert_eq!(verdicts("", "requires = ['a']", ["Hi", "hi", "Hi"]), [Pass, Slip, Pass]);
    }

    #[test]
    fn all_or_nothing_reaches_only_its_own_group() {
        use Verdict::*;
        assert_eq!(
            verdicts("all_or_nothing = true", "", ["Hi", "No", "Hi"]),
            [Blocked, Fail, Pass]
        );
        assert_eq!(verdicts("all_or_nothing = true", "", ["Hi", "hi", "No"]), [Pass, Slip, Fail]);
    }
}
