//! Which of an assignment's cases to run.

use wildmatch::WildMatch;

use crate::assignment::{Assignment, Case, Group};
use crate::error::{Error, Result, suggest};

#[derive(Default)]
pub struct Selection {
    pub with_hidden: bool,
    /// With none, every case is wanted.
    pub patterns: Vec<String>,
}

impl Selection {
    pub fn everything() -> Self {
        Self { with_hidden: true, patterns: Vec::new() }
    }

    /// The cases that are wanted, hidden or not. It refuses a pattern that would run nothing.
    pub fn wanted<'a>(&self, assignment: &'a Assignment) -> Result<Vec<(&'a Group, &'a Case)>> {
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
            if matches.is_empty() {
                let shown = assignment.cases().filter(|(_, case)| self.runs(case));
                let help = suggest(pattern, shown.map(|(_, case)| case.name.as_str()));
                return Err(Error::input(format!("no case matches `{pattern}`")).help(help));
            }
            if !matches.iter().any(|(_, case)| self.runs(case)) {
                let error = Error::input(format!("only hidden cases match `{pattern}`"));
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
