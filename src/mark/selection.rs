//! Which of an assignment's cases to run.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use super::rules::{GROUP, row_name};
use crate::assignment::{Assignment, Case, Group};
use crate::error::{Error, Result, suggest};

#[derive(Default)]
pub struct Selection {
    pub with_hidden: bool,
    /// With none, every case is wanted.
    pub patterns: Vec<String>,
    /// Every run is repeated under sanitizers, as advice.
    pub sanitize: bool,
    /// A student is waiting for hints, which are worth a few seconds of other builds and runs.
    pub investigates: bool,
    /// It is the reference that is tested, so each case stands by itself, and a failed build is its own.
    pub is_reference: bool,
}

impl Selection {
    pub fn everything() -> Self {
        Self { with_hidden: true, ..Self::default() }
    }

    /// Whether the source rule whose row has this name is wanted.
    pub fn wants_rule(&self, row: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| names_rule(pattern, row))
    }

    /// The cases that are wanted, hidden or not. It refuses a pattern that would run nothing.
    pub fn wanted<'a>(&self, assignment: &'a Assignment) -> Result<Vec<(&'a Group, &'a Case)>> {
        let everything = ["*".to_owned()];
        let mut wanted = BTreeSet::new();
        for pattern in if self.patterns.is_empty() { &everything[..] } else { &self.patterns } {
            let matches = matching(pattern, assignment);
            if !assignment.rules.iter().any(|rule| names_rule(pattern, &row_name(&rule.name))) {
                self.check_something_runs(pattern, &matches, assignment)?;
            }
            wanted.extend(matches.into_iter().map(|case| &case.name));
        }
        Ok(assignment.cases().filter(|(_, case)| wanted.contains(&case.name)).collect())
    }

    pub fn runs(&self, case: &Case) -> bool {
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
    pattern == GROUP || WildMatch::new(pattern).matches(row) || row == row_name(pattern)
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
