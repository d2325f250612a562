//! Each student's recordings and results, kept between runs. A file that is missing, damaged or
//! from another setting is only made again.

use std::fs;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::marks_folder::MarksFolder;
use crate::assignment::{Assignment, Script};
use crate::error::Result;
use crate::files::{self, Files};
use crate::fingerprint::Fingerprint;
use crate::judge::Decision;
use crate::results::Results;
use crate::run::Saved;

/// A hash of this program's own source and of its libraries' versions, which `build.rs` works out.
pub const HARNESS: &str = env!("EXERCISER_SOURCE_HASH");

/// What a class's results depend on, besides the students' files and the TAs' decisions.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub assignment: Fingerprint,
    /// The version of each compiler or interpreter.
    pub tools: Vec<String>,
    pub is_sandboxed: bool,
}

/// Of all that can change a mark.
pub fn fingerprint_of(assignment: &Assignment) -> Result<Fingerprint> {
    let scripts = assignment.cases().map(|(_, case)| match &case.script {
        Script::Snapshot(transcript) => Fingerprint::of(&(&case.name, transcript.to_string())),
        Script::Refereed(_) => Fingerprint::of(&case.name),
        Script::Test(test) => Fingerprint::of(&(
            &case.name,
            test.id(),
            test.skips,
            case.public,
            case.marks.to_string(),
        )),
    });
    let scripts: Vec<_> = scripts.collect();
    let course_files: Vec<_> = assignment.course_files().collect();
    let literals: Vec<_> =
        (0..assignment.programs.len()).map(|at| assignment.literals(at)).collect();
    Ok(Fingerprint::of(&(assignment.manifest()?.to_string(), course_files, scripts, literals)))
}

pub struct Cache {
    folder: PathBuf,
    /// The harness, the tools and the sandbox, which every file here depends on.
    setting: Fingerprint,
    /// All of the assignment, which results depend on too.
    assignment: Fingerprint,
}

impl Cache {
    pub fn new(folder: &MarksFolder, setting: &Setting, decisions: &[Decision]) -> Self {
        Self {
            folder: folder.cache_folder(),
            setting: Fingerprint::of(&(HARNESS, &setting.tools, setting.is_sandboxed)),
            assignment: Fingerprint::of(&(setting.assignment, decisions)),
        }
    }

    pub fn recordings(&self, id: &str) -> Saved {
        self.load(&format!("{id}.recordings")).unwrap_or_default()
    }

    pub fn save_recordings(&self, id: &str, recordings: &Saved) -> Result<()> {
        self.save(&format!("{id}.recordings"), recordings)
    }

    /// The stored results, if they are for these very files under today's assignment, and no change
    /// to the machine could mend them.
    pub fn results(&self, id: &str, files: &Files) -> Option<Results> {
        let (key, results): (Fingerprint, Results) = self.load(&format!("{id}.results"))?;
        (key == self.key(files) && !results.may_be_due_to_machine()).then_some(results)
    }

    /// The results of a student whom this run has marked.
    pub fn latest_results(&self, id: &str) -> Option<Results> {
        self.load::<(Fingerprint, Results)>(&format!("{id}.results")).map(|(_, results)| results)
    }

    pub fn save_results(&self, id: &str, files: &Files, results: &Results) -> Result<()> {
        self.save(&format!("{id}.results"), &(self.key(files), results))
    }

    /// In place of the stored results, whose marks they have.
    pub fn save_hints(&self, id: &str, results: &Results) -> Result<()> {
        let name = format!("{id}.results");
        let stored = self.load::<(Fingerprint, Results)>(&name);
        stored.map_or(Ok(()), |(key, _)| self.save(&name, &(key, results)))
    }

    /// They serve the reports, and the next `grade` judges the work again.
    pub fn save_rescored(&self, id: &str, results: &Results) -> Result<()> {
        self.save(&format!("{id}.results"), &(Fingerprint::of(&"rescored"), results))
    }

    fn key(&self, files: &Files) -> Fingerprint {
        Fingerprint::of(&(self.assignment, files))
    }

    /// The setting comes first, since another harness may lay the rest out otherwise. Gzip's checksum
    /// shows any damage.
    fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let mut bytes = Vec::new();
        GzDecoder::new(&fs::read(self.folder.join(name)).ok()?[..]).read_to_end(&mut bytes).ok()?;
        let (setting, rest) = postcard::take_from_bytes::<Fingerprint>(&bytes).ok()?;
        if setting == self.setting { postcard::from_bytes(rest).ok() } else { None }
    }

    fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        files::replace_with(&self.folder.join(name), |file| {
            let mut packed = GzEncoder::new(file, Compression::fast());
            packed.write_all(
                &postcard::to_stdvec(&(self.setting, value)).map_err(io::Error::other)?,
            )?;
            packed.finish().map(drop)
        })
    }
}
