//! A course's own tests: a file for a framework that we drive, or a command that writes a report.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::manifest::Name;
use super::manifest_text::ManifestText;
use super::{CourseFile, Folder, UnitTest};
use crate::error::Result;
use crate::language::{
    self, Definition, Framework, Gaps, Parsed, Testing, uses_of_words, without_tests,
};
use crate::text::encode;

#[derive(Clone)]
pub struct Suite {
    pub file: CourseFile,
    pub parsed: Arc<Parsed>,
    pub testing: &'static dyn Testing,
    pub framework: Framework,
    /// The files beside it that its framework reads, such as `conftest.py`.
    pub companions: Vec<CourseFile>,
    /// All that the file has, and those of them that its group shows to students.
    pub tests: Vec<UnitTest>,
    pub public: Vec<UnitTest>,
    /// The names of the course's files that only hidden tests read.
    pub hidden_files: Vec<String>,
    /// The `build` of the program that it tests, if that bears on it.
    pub build: Option<String>,
}

#[derive(Clone, Hash)]
pub struct TestCommand {
    pub whole: String,
    /// It runs only the test `$TEST` of the class `$CLASS`.
    pub alone: Option<String>,
    /// The file that they write. With none, there is one test, which the exit status decides.
    pub report: Option<String>,
    pub has_hidden_tests: bool,
}

impl Suite {
    /// If it is among the `provided` files, it keeps its place there.
    pub(super) fn read(
        path: &Name,
        provided: &[CourseFile],
        manifest: &ManifestText,
        folder: &Folder,
    ) -> Result<Self> {
        let file = manifest.course_file(path, folder)?;
        let place = provided.iter().find(|other| other.path == file.path);
        let name = place.map_or(&file.path, |other| &other.name).clone();
        let mut suite = Self::of(CourseFile { name, ..file }).ok_or_else(|| {
            manifest
                .error(path, "a suite must be in Python or Java")
                .help("for another language, give the group a `command` and its `report`")
        })?;
        for companion in suite.testing.companions() {
            let beside =
                |file: &str| Path::new(file).with_file_name(companion).display().to_string();
            let path = beside(&suite.file.path);
            let is_code = language::of_file(companion, b"", None).is_some();
            let name = if is_code { beside(&suite.file.name) } else { (*companion).to_owned() };
            let bytes = folder.read(&path, usize::MAX).ok();
            suite.companions.extend(bytes.map(|bytes| CourseFile {
                name,
                path,
                bytes: bytes.into(),
            }));
        }
        Ok(suite)
    }

    /// `None` if the file's language has no framework that we drive.
    pub fn of(file: CourseFile) -> Option<Self> {
        let language = language::of_file(&file.path, b"", None)?;
        let testing = language.testing()?;
        let parsed = Arc::new(Parsed::new(language, &file.bytes));
        Some(Self {
            framework: testing.framework(&parsed.source),
            file,
            parsed,
            testing,
            companions: Vec::new(),
            tests: Vec::new(),
            public: Vec::new(),
            hidden_files: Vec::new(),
            build: None,
        })
    }

    pub fn definitions(&self) -> Vec<Definition<'_>> {
        self.testing.definitions(&self.parsed.source)
    }

    /// Its text with only these of its tests. What looks like a test, and is neither run nor used, goes too.
    pub fn with_only(&self, kept: &[&UnitTest], gaps: Gaps) -> Vec<u8> {
        if kept.len() >= self.tests.len() {
            return self.file.bytes.clone();
        }
        let definitions = self.definitions();
        let written: BTreeSet<_> =
            definitions.iter().map(|found| (found.class, found.name)).collect();
        // A test that its own class does not define is inherited, from any that does.
        let key = |test: &'_ UnitTest| {
            let is_own = written.contains(&(test.own_class(), &test.name));
            (is_own.then(|| test.own_class().to_owned()), test.name.clone())
        };
        let kept_keys: BTreeSet<_> = kept.iter().map(|test| key(test)).collect();
        let listed: BTreeSet<_> = self.tests.iter().map(|test| test.name.as_str()).collect();
        let uses = uses_of_words(&self.parsed.source);
        let is_kept = |found: &Definition<'_>| {
            [Some(found.class.to_owned()), None]
                .into_iter()
                .any(|class| kept_keys.contains(&(class, found.name.to_owned())))
        };
        let is_test = |found: &Definition<'_>| {
            listed.contains(found.name)
                || (found.looks_like_test
                    && uses.get(found.name).is_none_or(|places| places.len() == 1))
        };
        let (kept_here, left_out): (Vec<_>, Vec<_>) =
            definitions.iter().copied().filter(is_test).partition(is_kept);
        let classes = kept.iter().flat_map(|test| test.class.split('.')).collect();
        self.without([&left_out, &kept_here], &classes, gaps)
    }

    /// The first are left out, and the second are kept with these classes.
    pub fn without(
        &self,
        tests: [&[Definition<'_>]; 2],
        classes: &BTreeSet<&str>,
        gaps: Gaps,
    ) -> Vec<u8> {
        encode(&without_tests(self.testing, &self.parsed.source, tests, classes, gaps))
    }
}

impl TestCommand {
    /// Its arguments, if it has any, are a test's class and name.
    pub(super) fn words(&self) -> Vec<String> {
        let alone = self.alone.as_deref().unwrap_or(":");
        let script = format!(
            "if [ $# = 0 ]; then\n{}\nelse export CLASS=\"$1\" TEST=\"$2\";\n{alone}\nfi",
            self.whole
        );
        ["sh", "-c", &script, "sh"].map(String::from).into()
    }
}
