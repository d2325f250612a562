//! The manifest's keys that say what a difference costs.

use super::manifest::{self, Charge, Manifest};
use super::manifest_text::ManifestText;
use crate::error::{Error, Result, suggest};
use crate::judge::{CauseKind, Charges, Decision, Fact, Policy, Share, SlipKind, Subject, Wording};
use crate::text::quote;

pub fn policy(manifest: &Manifest, file: &ManifestText) -> Result<Policy> {
    let mut policy = Policy::default();
    manifest.slips.iter().for_each(|(&kind, &share)| policy.set_share(kind, share));
    file.check_distinct("fact", manifest.facts.iter().map(|fact| &fact.name))?;
    for stored in &manifest.facts {
        let share = stored.share.unwrap_or(Share::NONE);
        if stored.patterns.get_ref().is_empty() || share == Share::ALL {
            return Err(file
                .error(&stored.name, "this fact could never cost anything")
                .help("give it at least one pattern, and a share below 1"));
        }
        let mut fact = Fact::new(stored.name.get_ref(), share, stored.after_input);
        for pattern in stored.patterns.get_ref() {
            fact.add_pattern(pattern.get_ref()).map_err(|why| {
                let error = file.error(pattern, format!("this is not a valid pattern: {why}"));
                error.help(r"put a \ before each ( ) [ ] . * + ? that stands for itself")
            })?;
        }
        policy.facts.push(fact);
    }
    policy.charges = charges(manifest, file)?;
    for stored in &manifest.decisions {
        let manifest::Decision { expected, printed, cause, share } = stored.get_ref();
        let (path, line) = file.locate(stored);
        let subject =
            subject_of(expected, printed, cause).map_err(|error| error.at(&path, line))?;
        policy.decide(Decision { subject, share: *share });
    }
    Ok(policy)
}

fn charges(manifest: &Manifest, file: &ManifestText) -> Result<Option<Charges>> {
    match (manifest.charge, &manifest.charges) {
        (Charge::Once, charges) => {
            Ok(Some(charges.as_ref().map(|it| *it.get_ref()).unwrap_or_default()))
        }
        (_, None) => Ok(None),
        (_, Some(charges)) => Err(file
            .error(charges, "[charges] has no effect here")
            .help("remove charge = \"per-case\", under which each case pays for itself")),
    }
}

/// What a decision is about, from its three fields. Those that it lacks are empty.
pub fn subject_of(expected: &str, printed: &str, cause: &str) -> Result<Subject> {
    let refusal = |message: &str| {
        Error::input(message)
            .help("give it the `expected` and the `printed` text, or else a `cause`")
    };
    let [expected, printed, cause] = [expected, printed, cause].map(str::trim);
    match (expected.is_empty() && printed.is_empty(), cause.is_empty()) {
        (true, true) => Err(refusal("this decision is about nothing")),
        (false, false) => Err(refusal("this decision has both a quotation and a cause")),
        (true, false) => cause_named(cause),
        _ if expected == printed => Err(refusal("this decision quotes no difference")),
        _ if expected.contains('\n') || printed.contains('\n') => {
            Err(Error::input("this decision quotes more than one line")
                .help("make one for each line"))
        }
        _ => {
            Ok(Subject::Difference(Wording { expected: expected.into(), printed: printed.into() }))
        }
    }
}

fn cause_named(cause: &str) -> Result<Subject> {
    let (name, detail) = cause.split_once(':').unwrap_or((cause, ""));
    let name = name.trim().to_lowercase();
    match (CauseKind::named(&name), SlipKind::named(&name), detail.trim()) {
        (Some(kind), _, detail) => Ok(Subject::Cause(kind.with(detail))),
        (_, Some(kind), "") => Ok(Subject::Slip(kind)),
        (_, Some(_), _) => Err(Error::input("a kind of slip has no detail")
            .help(format!("write `{name}` alone, or quote the difference"))),
        (None, None, _) => {
            let causes = CauseKind::WORDS.map(|(word, _)| word);
            let known = causes.into_iter().chain(SlipKind::NAMES.map(|(word, _)| word));
            Err(Error::input(format!("there is no cause called {}", quote(&name)))
                .help(suggest(&name, known)))
        }
    }
}
