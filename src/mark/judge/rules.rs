//! What the source rules find.

use crate::assignment::{Check, Credit, Rule};
use crate::error::Result;
use crate::mark::builds::{Builds, BuiltProgram};
use crate::mark::selection::RULES;
use crate::results::{Breach, Finding, Judged, Skipped};
use crate::rules::{Code, Coverage, breaches, coverage, needs_parse};

pub fn check(rules: &[&Rule], builds: &Builds<'_>) -> Result<Vec<Judged>> {
    let mut findings = Vec::new();
    for rule in rules {
        let judged =
            Judged::new(RULES, &rule.name, rule.program, rule.credit, assess(rule, builds)?);
        findings.push(Judged { worth: rule.worth, hint: rule.hint.clone(), ..judged });
    }
    Ok(findings)
}

fn assess(rule: &Rule, builds: &Builds<'_>) -> Result<Finding> {
    let program = builds.get(rule.program);
    if let Err(why) = &program.outcome {
        match builds.not_run(rule.program, why) {
            Finding::Blocked(_) if rule.needs_build() => return Ok(Finding::NotBuilt(why.clone())),
            not_run if program.sources().is_none() => return Ok(not_run),
            _ => {}
        }
    }
    match program.sources() {
        Some(sources) => {
            let is_library = program.runner.plan.program().is_library();
            assess_source(rule, &Code::new(sources, is_library), program)
        }
        None => Ok(Finding::Skipped(Skipped::NoSource)),
    }
}

fn assess_source(rule: &Rule, code: &Code, program: &BuiltProgram<'_>) -> Result<Finding> {
    let mut checks: Vec<&Check> = rule.checks.iter().collect();
    if program.sources().is_some_and(|sources| sources.is_stand_in) {
        // It was written to another program's terms, and has already lost its name's marks.
        checks.retain(|check| !matches!(check, Check::Unchanged { .. }));
    }
    if checks.is_empty() {
        return Ok(Finding::Skipped(Skipped::StandIn));
    }
    let is_all_covered = checks.iter().all(|check| coverage(check, code) != Coverage::Unchecked);
    checks.retain(|check| coverage(check, code) == Coverage::Checked);
    let can_be_kept = is_all_covered && !checks.is_empty();
    // Code that does not compile is expected to defeat the parser, and may still earn its marks.
    let is_built = program.outcome.is_ok();
    let heeds_errors = (is_built || !matches!(rule.credit, Credit::Earns(_)))
        && checks.iter().copied().any(needs_parse);
    let mut parse_error = if heeds_errors { code.first_parse_error() } else { None };
    let mut found: Vec<Breach> = Vec::new();
    for check in checks {
        let doubtful = parse_error.is_some() && needs_parse(check);
        let more = breaches(check, code)?.into_iter();
        found.extend(more.map(|breach| Breach { doubtful: doubtful || breach.doubtful, ..breach }));
    }
    if parse_error.is_some() && (!is_built || rule.credit == Credit::Advice) {
        // There is no doubt worth a TA's time here, and the compiler has said what is wrong.
        found.retain(|breach| !breach.doubtful);
        if found.is_empty() {
            return Ok(Finding::Skipped(Skipped::CannotBeParsed));
        }
        parse_error = None;
    }
    if !can_be_kept && found.iter().all(|breach| breach.doubtful) {
        let language = code.language().map(|language| language.title().to_owned());
        return Ok(Finding::Skipped(Skipped::NotInLanguage(language)));
    }
    found.sort_by_key(|breach| breach.doubtful);
    Ok(Finding::Rule {
        name: rule.name.clone(),
        breaches: parse_error.into_iter().chain(found).collect(),
    })
}
