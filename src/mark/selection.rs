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
    /// If given, exactly these cases are run, with every rule.
    pub only: Option<BTreeSet<String>>,
    /// Every run is repeated under sanitizers, as advice.
    pub sanitize: bool,
    /// The reference is on trial, so each case stands by itself, and a failed build is its own.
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
        if let Some(only) = &self.only {
            return Ok(assignment.cases().filter(|(_, case)| only.contains(&case.name)).collect());
        }
        let names: Vec<&str> = assignment.cases().map(|(_, case)| case.name.as_str()).collect();
        let matching = |pattern: &str| -> Vec<(&Group, &Case)> {
            // A full name means that case alone, so that it can be replayed. A part of one means all
            // the cases that have it.
            let is_whole =
                names.contains(&pattern) || assignment.groups.iter().any(|g| g.name == pattern);
            let exact = is_whole || pattern.contains(['*', '?']);
            let matcher =
                WildMatch::new(&if exact { pattern.to_owned() } else { format!("*{pattern}*") });
            assignment
                .cases()
                .filter(|(group, case)| group.name == pattern || matcher.matches(&case.name))
                .collect()
        };
        let everything = ["*".to_owned()];
        let mut wanted = Vec::new();
        for pattern in if self.patterns.is_empty() { &everything[..] } else { &self.patterns } {
            let matches = matching(pattern);
            let is_rule =
                assignment.rules.iter().any(|rule| names_rule(pattern, &row_name(&rule.name)));
            if matches.is_empty() && !is_rule {
                let shown = assignment.cases().filter(|(_, case)| self.runs(case));
                let help = suggest(pattern, shown.map(|(_, case)| case.name.as_str()));
                return Err(Error::input(format!("no case matches `{pattern}`")).help(help));
            }
            if !is_rule && !matches.iter().any(|(_, case)| self.runs(case)) {
                let error = Error::input(match self.patterns[..] {
                    [] => "every case of this assignment is hidden".to_owned(),
                    _ => format!("only hidden cases match `{pattern}`"),
                });
                return Err(error.help("add --all to run hidden cases"));
            }
            wanted.extend(matches.into_iter().map(|(_, case)| &case.name));
        }
        Ok(assignment.cases().filter(|(_, case)| wanted.contains(&&case.name)).collect())
    }

    pub fn runs(&self, case: &Case) -> bool {
        self.with_hidden || case.public
    }
}

fn names_rule(pattern: &str, row: &str) -> bool {
    pattern == GROUP || WildMatch::new(pattern).matches(row) || row == row_name(pattern)
}
