//! Source rules as rows.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::builds::Builds;
use super::{Finding, Row, Verdict};
use crate::assignment::{Check, Credit, Group, Rule, SimpleCheck};
use crate::build::{Built, NotBuilt, SourceFile, is_c, is_header};
use crate::diagnose::explain_not_built;
use crate::error::Result;
use crate::rules::{Breach, Code, breaches, needs_parse};

pub const GROUP: &str = "rules";

pub fn row_name(rule: &str) -> String {
    format!("{GROUP}/{rule}")
}

pub fn check(rules: &[&Rule], builds: &Builds<'_>) -> Result<Vec<Row>> {
    let mut parsed = BTreeMap::new();
    let mut row = |rule: &&Rule| {
        let built = builds.get(rule.program);
        let needs_build = rule.checks.contains(&Check::Simple(SimpleCheck::Compiles));
        let finding = match (&built.sources, builds.executable(rule.program), &built.result) {
            (_, Err(Finding::Blocked(_)), Err(why)) if needs_build => {
                Finding::NotBuilt(why.clone())
            }
            (None, Ok(_), _) => Finding::Skipped(explain_not_built(&NotBuilt::NotGiven)),
            (None, Err(not_run), _) => not_run,
            (Some(sources), ..) => {
                let code = match parsed.entry(rule.program) {
                    Entry::Occupied(code) => code.into_mut(),
                    Entry::Vacant(place) => {
                        place.insert(Code::parse(&checked_files(&sources.files))?)
                    }
                };
                assess(rule, code, built)?
            }
        };
        let row = builds.row(rule.program, GROUP, &rule.name, finding);
        Ok(Row { credit: rule.credit, worth: rule.worth, hint: rule.hint.clone(), ..row })
    };
    rules.iter().map(&mut row).collect()
}

/// A Makefile beside them is not held to the rules for C files.
fn checked_files(files: &[SourceFile]) -> Vec<SourceFile> {
    let is_code = |file: &&SourceFile| is_c(&file.name) || is_header(&file.name);
    let has_code = files.iter().any(|file| is_code(&file));
    files.iter().filter(|file| !has_code || is_code(file)).cloned().collect()
}

fn assess(rule: &Rule, code: &Code, built: &Built) -> Result<Finding> {
    // A stand-in was written to another program's terms, and has already lost its name's marks.
    let applies = |check: &&Check| !(built.is_stand_in && matches!(check, Check::Unchanged { .. }));
    if !rule.checks.iter().any(|check| applies(&check)) {
        return Ok(Finding::Skipped("Another program was marked in this one's place.".to_owned()));
    }
    // Code that does not compile is expected to puzzle the parser, and may still earn its marks.
    let is_excused = built.result.is_ok() || !matches!(rule.credit, Credit::Earns(_));
    let mut puzzle =
        code.first_puzzle().filter(|_| is_excused && rule.checks.iter().any(needs_parse));
    let mut found: Vec<Breach> = Vec::new();
    for check in rule.checks.iter().filter(applies) {
        let doubtful = puzzle.is_some() && needs_parse(check);
        let more = breaches(check, code)?.into_iter();
        found.extend(more.map(|breach| Breach { doubtful: doubtful || breach.doubtful, ..breach }));
    }
    if puzzle.is_some() && (built.result.is_err() || rule.credit == Credit::Advice) {
        // There is no doubt worth a TA's time here, and the compiler has said what is wrong.
        found.retain(|breach| !breach.doubtful);
        if found.is_empty() {
            return Ok(Finding::Skipped("The rule checker cannot follow the source.".to_owned()));
        }
        puzzle = None;
    }
    found.sort_by_key(|breach| breach.doubtful);
    Ok(Finding::Breaches(puzzle.into_iter().chain(found).collect()))
}

/// The name of a rule that `group` requires and that is broken.
pub fn unmet_condition<'a>(group: &Group, rules: &'a [Row]) -> Option<&'a str> {
    let is_required = |row: &&Row| group.requires.iter().any(|name| row.name == row_name(name));
    rules
        .iter()
        .filter(is_required)
        .find(|row| row.verdict() == Verdict::Fail)
        .map(|row| row.name.as_str())
}
