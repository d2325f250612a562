//! Marks that hang on something else: groups that require a rule or another group, and all-or-nothing
//! groups.

use super::standing::Standing;
use crate::assignment::Group;
use crate::judge::CauseKind;
use crate::mark::selection::rule_row;
use crate::results::{Blocked, Finding, Verdict};

/// Groups require only earlier ones, so one pass does.
pub fn applied(mut all: Vec<Standing>, groups: &[Group]) -> Vec<Standing> {
    for group in groups {
        block_repeats_of_crashes(group, &mut all);
        if let Some(why) = unmet_requirement(group, &all) {
            played_in(group, &mut all).for_each(|standing| standing.block(why.clone()));
        } else if group.all_or_nothing {
            give_nothing_unless_all_pass(group, &mut all);
        }
    }
    all
}

fn unmet_requirement(group: &Group, all: &[Standing]) -> Option<Blocked> {
    let mut rules = group.requires.iter().map(|name| rule_row(name));
    let broken =
        rules.find(|row| named(row, all).is_some_and(|rule| rule.verdict == Verdict::Fail));
    broken.map(Blocked::BrokenRule).or_else(|| {
        let failed = group.requires.iter().find(|name| first_failure(name, all).is_some())?;
        Some(Blocked::FailedGroup(failed.clone()))
    })
}

fn named<'a>(name: &str, all: &'a [Standing]) -> Option<&'a Standing> {
    all.iter().find(|standing| standing.judged.name == name)
}

fn first_failure<'a>(group: &str, all: &'a [Standing]) -> Option<&'a Standing> {
    let mut of_group = all.iter().filter(|standing| standing.judged.group == group);
    of_group.find(|standing| standing.verdict.went_wrong() || standing.verdict == Verdict::Blocked)
}

fn played_in<'a>(group: &Group, all: &'a mut [Standing]) -> impl Iterator<Item = &'a mut Standing> {
    all.iter_mut().filter(|Standing { judged, blocked, .. }| {
        judged.group == group.name
            && matches!(judged.finding, Finding::Played(_))
            && blocked.is_none()
    })
}

fn give_nothing_unless_all_pass(group: &Group, all: &mut [Standing]) {
    let Some(Standing { judged: failed, .. }) = first_failure(&group.name, all) else { return };
    let why = Blocked::AllOrNothing {
        group: group.name.clone(),
        failed: failed.name.clone(),
        is_failed_public: failed.public,
    };
    for standing in played_in(group, all) {
        if standing.verdict.went_wrong() {
            standing.keep_nothing();
        } else {
            standing.block(why.clone());
        }
    }
}

/// A sanitized build lays memory out otherwise, and may get through what the plain one crashed on.
fn block_repeats_of_crashes(group: &Group, all: &mut [Standing]) {
    for case in &group.cases {
        let plain = case.repeats.as_ref().and_then(|first| named(first, all));
        if plain.is_some_and(has_crashed)
            && let Some(repeat) = played_in(group, all).find(|other| other.judged.name == case.name)
            && repeat.judged.finding.cause().is_none()
        {
            repeat.block(Blocked::CrashesWhenPlain);
        }
    }
}

fn has_crashed(standing: &Standing) -> bool {
    let cause = standing.judged.finding.cause();
    standing.verdict == Verdict::Fail && cause.is_some_and(|cause| cause.kind == CauseKind::Crash)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Policy;
    use crate::mark::score;
    use crate::results::Row;
    use crate::testing::{assignment, played_case};

    /// The verdicts of `a/1`, `a/2` and `b/1`, which should each print "Hi", and print these.
    fn verdicts(key_of_a: &str, key_of_b: &str, printed: [&str; 3]) -> Vec<Verdict> {
        let names = ["a/1", "a/2", "b/1"];
        let tables = format!(
            "programs = [{{ name = 'p', sources = ['p.c'] }}]\n\
             [[groups]]\nname = 'a'\nmarks = 2\n{key_of_a}\n[[groups]]\nname = 'b'\nmarks = 1\n{key_of_b}"
        );
        let findings = names.iter().zip(printed).map(|(name, text)| played_case(name, "Hi", text));
        let groups = assignment(&tables, &names).groups;
        score(findings.collect(), &Policy::default(), &groups).iter().map(Row::verdict).collect()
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
