//! Source rules: what each checks, and how it counts.

use super::manifest::{self, Construct, Manifest, Signature, SimpleCheck};
use super::source::Source;
use super::{CourseFile, Credit, Folder, Marks, Total};
use crate::error::Result;

/// It is kept or broken as a whole, however many findings its checks have.
pub struct Rule {
    pub name: String,
    /// An index into the assignment's programs.
    pub program: usize,
    pub credit: Credit,
    pub worth: Marks,
    pub hint: Option<String>,
    /// Never empty.
    pub checks: Vec<Check>,
}

#[derive(PartialEq)]
pub enum Check {
    Simple(SimpleCheck),
    BannedConstruct(Construct),
    BannedCall(String),
    BannedHeader(String),
    Function(Signature),
    /// An empty value allows any.
    Define {
        name: String,
        value: String,
    },
    /// Each function in `given` must stay as it is there, but for added calls to `may_call`.
    Unchanged {
        given: CourseFile,
        may_call: Vec<String>,
    },
}

impl Rule {
    pub fn course_files(&self) -> impl Iterator<Item = &CourseFile> {
        self.checks.iter().filter_map(|check| {
            if let Check::Unchanged { given, .. } = check { Some(given) } else { None }
        })
    }
}

pub fn rules(manifest: &Manifest, source: &Source, folder: &Folder) -> Result<Vec<Rule>> {
    source.check_distinct("rule", manifest.rules.iter().map(|rule| &rule.name))?;
    let rule = |stored: &manifest::Rule| {
        let (credit, worth) = credit(stored, manifest).ok_or_else(|| {
            source.error(&stored.name, "a rule must count in exactly one way").help(
                "give it `marks`, `deduction` or `advice = true`, or name it in a group's `requires`",
            )
        })?;
        let checks = checks(stored, source, folder)?;
        if checks.is_empty() {
            let error = source.error(&stored.name, "this rule checks nothing");
            return Err(error.help("give it something to check: banned_constructs = [\"goto\"]"));
        }
        Ok(Rule {
            name: stored.name.get_ref().clone(),
            program: source.program(stored.program.as_ref(), manifest)?,
            hint: stored.hint.clone(),
            credit,
            worth,
            checks,
        })
    };
    manifest.rules.iter().map(rule).collect()
}

fn credit(rule: &manifest::Rule, manifest: &Manifest) -> Option<(Credit, Marks)> {
    let total = if rule.extra { Total::Extra } else { Total::Main };
    let is_condition = manifest.groups.iter().any(|group| group.requires.contains(&rule.name));
    match (rule.marks, rule.deduction, rule.advice) {
        (Some(marks), None, false) => Some((Credit::Earns(total), marks)),
        (None, Some(marks), false) => Some((Credit::Deducts(total), marks)),
        (None, None, true) if !is_condition => Some((Credit::Advice, Marks::ZERO)),
        (None, None, false) if is_condition => Some((Credit::Earns(total), Marks::ZERO)),
        _ => None,
    }
}

fn checks(rule: &manifest::Rule, source: &Source, folder: &Folder) -> Result<Vec<Check>> {
    let mut checks: Vec<Check> = rule.checks.iter().copied().map(Check::Simple).collect();
    checks.extend(rule.banned_constructs.iter().copied().map(Check::BannedConstruct));
    checks.extend(rule.banned_calls.iter().cloned().map(Check::BannedCall));
    checks.extend(rule.banned_headers.iter().cloned().map(Check::BannedHeader));
    checks.extend(rule.functions.iter().cloned().map(Check::Function));
    checks.extend(
        rule.defines.clone().into_iter().map(|(name, value)| Check::Define { name, value }),
    );
    if let Some(manifest::Unchanged { file, may_call }) = &rule.unchanged {
        let given = source.course_file(file, folder)?;
        checks.push(Check::Unchanged { given, may_call: may_call.clone() });
    }
    Ok(checks)
}
