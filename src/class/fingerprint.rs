//! Knowing whether a stored result still holds.

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use blake3::Hasher;

use super::Record;
use crate::assignment::{Assignment, Group, Script};
use crate::error::Result;
use crate::files::Files;

/// What no run depends on, and what each case's own fingerprint covers.
const LEFT_OUT: [&str; 9] =
    ["groups", "cases", "ta_marks", "late", "samples", "total", "inputs", "title", "reference"];

pub struct Fingerprints {
    /// The harness, the tools, and the assignment but for its cases.
    shared: String,
    pub cases: BTreeMap<String, String>,
}

impl Fingerprints {
    pub fn new(assignment: &Assignment, tools: &[String], is_sandboxed: bool) -> Result<Self> {
        let mut manifest = assignment.manifest()?;
        manifest.retain(|key, _| !LEFT_OUT.contains(&key));
        // Two builds of one version may judge differently, and are unlikely to have one size.
        let size = env::current_exe().and_then(|path| path.metadata()).map_or(0, |file| file.len());
        let settings =
            format!("{:?}", (env!("CARGO_PKG_VERSION"), size, tools, is_sandboxed, manifest));
        let files = assignment.course_files().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let shared = hash([settings.as_bytes()].into_iter().chain(files));

        let case_prints = assignment.cases().map(|(group, case)| {
            let script = match &case.script {
                Script::Snapshot(transcript) => transcript.to_string(),
                Script::Refereed(brief) => format!("{} {}", brief.referee, brief.goal),
            };
            // Marks are left out: a stored share holds whatever the case is worth.
            let fellows = is_linked(group, assignment).then_some(group.cases.len());
            let place = (&group.name, group.program, group.credit, &group.requires, fellows);
            let judging = (group.all_or_nothing, group.sanitize, group.comparison);
            let settings = format!("{:?}", (place, judging, case.seed, &case.hint));
            (case.name.clone(), hash([script.as_bytes(), settings.as_bytes()].into_iter()))
        });
        Ok(Self { shared, cases: case_prints.collect() })
    }

    pub fn of_submission(&self, files: &Files) -> String {
        hash_files(&self.shared, files)
    }

    /// The cases that must be run for `stored` to be whole and true.
    pub fn stale_cases(&self, stored: &Record, assignment: &Assignment) -> BTreeSet<String> {
        let kept: BTreeMap<_, _> =
            stored.entries.iter().map(|entry| (&entry.name, &entry.fingerprint)).collect();
        let is_stale = |name: &String| kept.get(name).copied() != self.cases.get(name);
        let linked = || assignment.cases().filter(|(group, _)| is_linked(group, assignment));
        let any_linked = linked().any(|(_, case)| is_stale(&case.name));
        let stale = assignment
            .cases()
            .filter(|(_, case)| is_stale(&case.name))
            .chain(linked().filter(|_| any_linked));
        stale.map(|(_, case)| case.name.clone()).collect()
    }
}

/// Whether its cases' marks hang on other cases, or theirs on these.
fn is_linked(group: &Group, assignment: &Assignment) -> bool {
    let links = |other: &Group| {
        other.requires.contains(&group.name) || group.requires.contains(&other.name)
    };
    // A group that sanitizes may repeat any case.
    let has_repeats = assignment.groups.iter().any(|other| other.sanitize);
    has_repeats || group.all_or_nothing || assignment.groups.iter().any(links)
}

pub fn hash_files(salt: &str, files: &Files) -> String {
    hash(
        [salt.as_bytes()]
            .into_iter()
            .chain(files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes])),
    )
}

fn hash<'a>(parts: impl Iterator<Item = &'a [u8]>) -> String {
    let mut hasher = Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().to_hex()[..32].to_owned()
}
