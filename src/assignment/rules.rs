//! Source rules: what each checks, and how it counts.

use super::manifest::{self, Manifest, Signature, SimpleCheck};
use super::manifest_text::ManifestText;
use super::{CourseFile, Credit, Folder, Marks, Total};
use crate::error::Result;
use crate::language::Construct;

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
    RequiredConstruct(Construct),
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
    /// Whether it is broken if the program does not build.
    pub fn needs_build(&self) -> bool {
        self.checks.contains(&Check::Simple(SimpleCheck::Compiles))
    }

    pub fn course_files(&self) -> impl Iterator<Item = &CourseFile> {
        self.checks.iter().filter_map(|check| {
            if let Check::Unchanged { given, .. } = check { Some(given) } else { None }
        })
    }
}

pub fn rules(manifest: &Manifest, file: &ManifestText, folder: &Folder) -> Result<Vec<Rule>> {
    file.check_distinct("rule", manifest.rules.iter().map(|rule| &rule.name))?;
    manifest.rules.iter().map(|stored| rule(stored, manifest, file, folder)).collect()
}

fn rule(
    stored: &manifest::Rule,
    manifest: &Manifest,
    file: &ManifestText,
    folder: &Folder,
) -> Result<Rule> {
    let (credit, worth) = credit(stored, manifest).ok_or_else(|| {
        file.error(&stored.name, "a rule must count in exactly one way").help(
            "give it `marks`, `deduction` or `advice = true`, or name it in a group's `requires`",
        )
    })?;
    let checks = checks(stored, file, folder)?;
    if checks.is_empty() {
        let error = file.error(&stored.name, "this rule checks nothing");
        return Err(error.help("give it something to check: banned_constructs = [\"goto\"]"));
    }
    Ok(Rule {
        name: stored.name.get_ref().clone(),
        program: file.program(stored.program.as_ref(), manifest)?,
        hint: stored.hint.clone(),
        credit,
        worth,
        checks,
    })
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

fn checks(rule: &manifest::Rule, file: &ManifestText, folder: &Folder) -> Result<Vec<Check>> {
    let mut checks: Vec<Check> = rule.checks.iter().copied().map(Check::Simple).collect();
    checks.extend(rule.banned_constructs.iter().copied().map(Check::BannedConstruct));
    checks.extend(rule.required_constructs.iter().copied().map(Check::RequiredConstruct));
    checks.extend(rule.banned_calls.iter().cloned().map(Check::BannedCall));
    checks.extend(rule.banned_headers.iter().cloned().map(Check::BannedHeader));
    checks.extend(rule.functions.iter().cloned().map(Check::Function));
    checks.extend(
        rule.defines.clone().into_iter().map(|(name, value)| Check::Define { name, value }),
    );
    if let Some(manifest::Unchanged { file: name, may_call }) = &rule.unchanged {
        let given = file.course_file(name, folder)?;
        checks.push(Check::Unchanged { given, may_call: may_call.clone() });
    }
    Ok(checks)
}
