//! What the judge learns from each program's cases.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::manifest::{Judge, Manifest, Name};
use super::manifest_text::ManifestText;
use super::programs::LARGEST_SOURCE;
use super::{Case, Folder, Group, Program, Script};
use crate::dialogue::Transcript;
use crate::error::{Cannot, Result};
use crate::judge::{Functions, Lesson, Literal, Overruling, Role};
use crate::language::{Parsed, messages, of_file};

/// Where a student's bundle keeps what was learnt from all of the cases.
pub const LESSON_FILE: &str = "lesson.json";
const FORMAT: u32 = 2;

pub struct Lessons {
    pub is_on: bool,
    pub overrulings: Vec<Overruling>,
    /// For each program. One that the folder does not store is learnt when it is first needed.
    pub(super) learnt: Vec<OnceLock<Lesson>>,
    pub(super) functions: Vec<OnceLock<Functions>>,
    pub(super) literals: Vec<OnceLock<Vec<Literal>>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<Learnt> {
    format: u32,
    programs: BTreeMap<String, Learnt>,
}

impl Lessons {
    pub(super) fn new(
        manifest: &Manifest,
        file: &ManifestText,
        folder: &Folder,
        programs: &[Program],
    ) -> Result<Self> {
        let mut stored = match &manifest.lesson {
            Some(path) => read(path, file, folder)?,
            None => BTreeMap::new(),
        };
        let functions = programs.iter().map(|_| OnceLock::new()).collect();
        let literals = programs.iter().map(|_| OnceLock::new()).collect();
        let programs = programs.iter().map(|program| stored.remove(&program.name));
        Ok(Self {
            is_on: manifest.judge == Judge::Learnt,
            overrulings: overrulings(manifest, file)?,
            learnt: programs.map(|lesson| lesson.map(OnceLock::from).unwrap_or_default()).collect(),
            functions,
            literals,
        })
    }

    /// The content of a [`LESSON_FILE`], for the programs with these names.
    pub fn to_file(programs: BTreeMap<String, Lesson>) -> Result<Vec<u8>> {
        serde_json::to_vec(&Stored { format: FORMAT, programs }).cannot("store what was learnt")
    }
}

/// The transcript, if it is judged by what is learnt and is not one that an earlier group has.
pub fn teaching<'a>(group: &Group, case: &'a Case) -> Option<&'a Transcript> {
    match &case.script {
        Script::Snapshot(transcript) if group.comparison.is_none() && case.repeats.is_none() => {
            Some(transcript)
        }
        _ => None,
    }
}

fn overrulings(manifest: &Manifest, file: &ManifestText) -> Result<Vec<Overruling>> {
    let Some(table) = &manifest.lines else { return Ok(Vec::new()) };
    if manifest.judge != Judge::Learnt {
        return Err(file
            .error(table, "[lines] has no effect here")
            .help("remove judge = \"literal\", under which every word counts"));
    }
    let lines = table.get_ref();
    let lists = [
        (Role::Answer, &lines.answer),
        (Role::Exact, &lines.exact),
        (Role::Wording, &lines.wording),
    ];
    file.check_distinct("quoted line", lists.iter().flat_map(|(_, quotes)| *quotes))?;
    let quotes = lists.iter().flat_map(|(role, quotes)| quotes.iter().map(move |it| (*role, it)));
    Ok(quotes.map(|(role, line)| Overruling { line: line.get_ref().clone(), role }).collect())
}

/// A file of the first format holds only digests of another way of reading lines. Its bundle's own cases
/// teach in its place.
fn read(path: &Name, file: &ManifestText, folder: &Folder) -> Result<BTreeMap<String, Lesson>> {
    let bytes = file.course_file(path, folder)?.bytes;
    let lessons = match serde_json::from_slice::<Stored<IgnoredAny>>(&bytes)
        .map(|stored| stored.format)
    {
        Ok(1) => Some(BTreeMap::new()),
        Ok(FORMAT) => serde_json::from_slice(&bytes).ok().map(|Stored { programs, .. }| programs),
        _ => None,
    };
    lessons.ok_or_else(|| {
        file.error(path, format!("`{}` is damaged, or is from a newer exerciser", path.get_ref()))
            .help("get the assignment again from your course")
    })
}

/// `reference` is its subfolder. It is empty where that is not at hand, and a file that cannot be read is
/// left to the build.
pub(super) fn literals(
    folder: &Folder,
    reference: &str,
    program: &Program,
    all: &[Program],
) -> Vec<Literal> {
    let mut names = folder.list(reference).unwrap_or_default();
    // Another program's own source says nothing of this one.
    let is_anothers = |name: &String| all.iter().any(|other| other.sources.contains(name));
    names.retain(|name| program.sources.contains(name) || !is_anothers(name));
    names.sort();
    let in_file = |name: &str, bytes: &[u8]| {
        let language = of_file(name, bytes, program.language);
        language.map(|language| messages(&Parsed::new(language, bytes))).unwrap_or_default()
    };
    let mut found = Vec::new();
    for name in names {
        let bytes = folder.read(&format!("{reference}/{name}"), LARGEST_SOURCE);
        found.extend(in_file(&name, &bytes.unwrap_or_default()));
    }
    if !found.is_empty() {
        let own = program.provided.iter().chain(&program.driver);
        found.extend(own.flat_map(|file| in_file(&file.name, &file.bytes)));
    }
    found
}
