//! What the judge learns from each program's cases.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::manifest::{Judge, Manifest, Name};
use super::manifest_text::ManifestText;
use super::{Case, Folder, Group, Program, Script};
use crate::dialogue::Transcript;
use crate::error::{Cannot, Result};
use crate::judge::{Lesson, Overruling, Role};

/// Where a student's bundle keeps what was learnt from all of the cases.
pub const LESSON_FILE: &str = "lesson.json";
const FORMAT: u32 = 1;

pub struct Lessons {
    pub is_on: bool,
    pub overrulings: Vec<Overruling>,
    /// For each program. One that the folder does not store is learnt when it is first needed.
    pub(super) learnt: Vec<OnceLock<Lesson>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredV1 {
    format: u32,
    programs: BTreeMap<String, Lesson>,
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
        let programs = programs.iter().map(|program| stored.remove(&program.name));
        Ok(Self {
            is_on: manifest.judge == Judge::Learnt,
            overrulings: overrulings(manifest, file)?,
            learnt: programs.map(|lesson| lesson.map(OnceLock::from).unwrap_or_default()).collect(),
        })
    }

    /// The content of a [`LESSON_FILE`], for the programs with these names.
    pub fn to_file(programs: BTreeMap<String, Lesson>) -> Result<Vec<u8>> {
        serde_json::to_vec(&StoredV1 { format: FORMAT, programs }).cannot("store what was learnt")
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

fn read(path: &Name, file: &ManifestText, folder: &Folder) -> Result<BTreeMap<String, Lesson>> {
    let stored = serde_json::from_slice::<StoredV1>(&file.course_file(path, folder)?.bytes).ok();
    match stored.filter(|it| it.format == FORMAT && it.programs.values().all(Lesson::is_whole)) {
        Some(stored) => Ok(stored.programs),
        None => Err(file
            .error(path, format!("`{}` is damaged, or is from a newer exerciser", path.get_ref()))
            .help("get the assignment again from your course")),
    }
}
