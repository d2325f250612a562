//! Which of an assignment's cases to run.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use crate::assignment::{Assignment, Case, Group, Hidden, Rule};
use crate::error::{Error, Result, suggest};

/// The group of the rules' rows.
pub const RULES: &str = "rules";

pub fn rule_row(rule: &str) -> String {
    format!("{RULES}/{rule}")
}

#[derive(Default)]
pub struct Selection {
    pub with_hidden: bool,
    /// With none, every case is wanted.
    pub patterns: Vec<String>,
    /// Every run is repeated under sanitizers, as advice.
    pub sanitize: bool,
    /// A student is waiting for hints, which are worth a few seconds of other builds and runs.
    pub investigates: bool,
    /// The marks are to count, so each case gets its whole time, however many others have hung.
    pub is_patient: bool,
    /// It is the reference that is tested, so each case stands by itself, and a failed build is its own.
    pub is_reference: bool,
}

/// What a selection comes to in one assignment.
pub struct Chosen<'a> {
    pub cases: Vec<(&'a Group, &'a Case)>,
    pub rules: Vec<&'a Rule>,
    /// Those that were wanted, and are not run.
    pub hidden: Hidden,
    /// Whether only some of the cases were asked for.
    pub is_partial: bool,
    pub is_patient: bool,
    pub is_reference: bool,
}

impl Chosen<'_> {
    /// The indexes of those that must be built.
    pub fn programs(&self) -> BTreeSet<usize> {
        let of_cases = self.cases.iter().map(|(group, _)| group.program);
        of_cases.chain(self.rules.iter().map(|rule| rule.program)).collect()
    }
}

impl Selection {
    pub fn everything() -> Self {
        Self { with_hidden: true, is_patient: true, ..Self::default() }
    }

    /// A rule that one of the cases requires is checked even if it was not asked for.
    pub(super) fn choose<'a>(&self, assignment: &'a Assignment) -> Result<Chosen<'a>> {
        let (cases, hidden): (Vec<_>, Vec<_>) =
            self.wanted(assignment)?.into_iter().partition(|(_, case)| self.runs(case));
        let rules = assignment.rules.iter().filter(|rule| {
            self.wants_rule(&rule_row(&rule.name))
                || cases.iter().any(|(group, _)| group.requires.contains(&rule.name))
        });
        Ok(Chosen {
            rules: rules.collect(),
            cases,
            hidden: Hidden::of(hidden.into_iter().map(|(_, case)| case)),
            is_partial: !self.patterns.is_empty(),
            is_patient: self.is_patient,
            is_reference: self.is_reference,
        })
    }

    /// Whether the source rule whose row has this name is wanted.
    fn wants_rule(&self, row: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| names_rule(pattern, row))
    }

    /// The cases that are wanted, hidden or not. It refuses a pattern that would run nothing.
    fn wanted<'a>(&self, assignment: &'a Assignment) -> Result<Vec<(&'a Group, &'a Case)>> {
        let everything = ["*".to_owned()];
        let mut wanted = BTreeSet::new();
        for pattern in if self.patterns.is_empty() { &everything[..] } else { &self.patterns } {
            let matches = matching(pattern, assignment);
            if !assignment.rules.iter().any(|rule| names_rule(pattern, &rule_row(&rule.name))) {
                self.check_something_runs(pattern, &matches, assignment)?;
            }
            wanted.extend(matches.into_iter().map(|case| &case.name));
        }
        Ok(assignment.cases().filter(|(_, case)| wanted.contains(&case.name)).collect())
    }

    fn runs(&self, case: &Case) -> bool {
        self.with_hidden || case.public
    }

    fn check_something_runs(
        &self,
        pattern: &str,
        matches: &[&Case],
        assignment: &Assignment,
    ) -> Result<()> {
        if matches.is_empty() {
            let shown = assignment.cases().filter(|(_, case)| self.runs(case));
            let help = suggest(pattern, shown.map(|(_, case)| case.name.as_str()));
            return Err(Error::input(format!("no case matches `{pattern}`")).help(help));
        }
        if !matches.iter().any(|case| self.runs(case)) {
            let error = Error::input(match self.patterns[..] {
                [] => "every case of this assignment is hidden".to_owned(),
                _ => format!("only hidden cases match `{pattern}`"),
            });
            return Err(error.help("add --all to run hidden cases"));
        }
        Ok(())
    }
}

/// A full name means that case alone, so that it can be replayed. A part of one means all the cases
/// that have it.
fn matching<'a>(pattern: &str, assignment: &'a Assignment) -> Vec<&'a Case> {
    let is_exact = pattern.contains(['*', '?'])
        || assignment.cases().any(|(group, case)| case.name == pattern || group.name == pattern);
    let matcher =
        WildMatch::new(&if is_exact { pattern.to_owned() } else { format!("*{pattern}*") });
    let matches = assignment
        .cases()
        .filter(|(group, case)| group.name == pattern || matcher.matches(&case.name));
    matches.map(|(_, case)| case).collect()
}

fn names_rule(pattern: &str, row: &str) -> bool {
    pattern == RULES || WildMatch::new(pattern).matches(row) || row == rule_row(pattern)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assignment;

    #[test]
    fn a_pattern_is_a_name_a_group_a_part_or_a_wildcard() {
        let tables = "programs = [{ name = 'p', sources = ['p.c'] }]\n\
            groups = [{ name = 'sums', marks = 2 }, { name = 'edges', marks = 1, public = [] }]";
        let assignment = assignment(tables, &["sums/one", "sums/one-more", "edges/none"]);
        for (pattern, outcome) in [
            ("sums/one", "sums/one"),
            ("sums", "sums/one sums/one-more"),
            ("one", "sums/one sums/one-more edges/none"),
            ("*more", "sums/one-more"),
            ("edges", "only hidden cases match `edges`"),
            ("two", "no case matches `two`"),
        ] {
            let selection = Selection { patterns: vec![pattern.into()], ..Selection::default() };
            let found = match selection.wanted(&assignment) {
                Ok(cases) => {
                    cases.iter().map(|(_, case)| &*case.name).collect::<Vec<_>>().join(" ")
                }
                Err(error) => error.message,
            };
            assert_eq!(found, outcome);
        }
    }
}
