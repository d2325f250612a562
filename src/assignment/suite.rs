//! A course's own file of unit tests, as the cases of a group.

use std::sync::Arc;

use super::manifest::{Manifest, Name};
use super::manifest_text::ManifestText;
use super::{CourseFile, Folder, Marks};
use crate::error::{Error, Result};
use crate::files::file_name;
use crate::language::{self, Framework, Gaps, Parsed, Test, Testing, line, with_only};
use crate::text::encode;

#[derive(Clone)]
pub struct Suite {
    pub file: CourseFile,
    pub parsed: Arc<Parsed>,
    pub testing: &'static dyn Testing,
    /// The files beside it that its framework reads, such as `conftest.py`.
    pub companions: Vec<CourseFile>,
    /// The ids of the tests that its group shows to students.
    pub public: Vec<String>,
    /// The index of the program whose sources it tests.
    pub tested: usize,
}

pub struct UnitTest {
    /// How its driver knows it, such as `TestBank.test_deposit`.
    pub id: String,
    /// Its name within its group.
    pub name: String,
    pub description: String,
    pub weight: Option<Marks>,
    /// Gradescope's word for when students see it, if the suite gives one.
    pub visibility: Option<String>,
}

impl UnitTest {
    /// Without any class.
    pub fn own_name(&self) -> &str {
        self.id.rsplit('.').next().unwrap_or(&self.id)
    }

    pub fn is_marked_hidden(&self) -> bool {
        self.visibility.as_ref().is_some_and(|word| word != "visible")
    }
}

impl Suite {
    pub(super) fn read(path: &Name, manifest: &ManifestText, folder: &Folder) -> Result<Self> {
        let file = manifest.course_file(path, folder)?;
        let mut suite =
            Self::of(CourseFile { name: file.path.clone(), ..file }).ok_or_else(|| {
                manifest
                    .error(path, "a suite must be in Python or Java")
                    .help("name a .py or a .java file")
            })?;
        let beside =
            suite.file.path.strip_suffix(&file_name(suite.file.path.as_ref())).unwrap_or_default();
        for name in suite.testing.companions() {
            let path = format!("{beside}{name}");
            let bytes = folder.read(&path, usize::MAX).ok();
            suite.companions.extend(bytes.map(|it| CourseFile {
                name: path.clone(),
                path,
                bytes: it.into(),
            }));
        }
        Ok(suite)
    }

    /// `None` if the file's language has no framework that we know.
    pub fn of(file: CourseFile) -> Option<Self> {
        let language = language::of_file(&file.path, b"", None)?;
        let testing = language.testing()?;
        let parsed = Arc::new(Parsed::new(language, &file.bytes));
        Some(Self { file, parsed, testing, companions: Vec::new(), public: Vec::new(), tested: 0 })
    }

    pub fn framework(&self) -> Framework {
        self.testing.framework(&self.parsed.source)
    }

    pub fn tests(&self) -> Vec<Test<'_>> {
        self.testing.tests(&self.parsed.source)
    }

    /// Its text with only the tests that it `keeps`.
    pub fn with_only(&self, keeps: impl Fn(&Test<'_>) -> bool, gaps: Gaps) -> Vec<u8> {
        if self.tests().iter().all(&keeps) {
            return self.file.bytes.clone();
        }
        encode(&with_only(self.testing, &self.parsed.source, keeps, gaps))
    }

    /// A test goes by its own name, unless another shares that or the manifest names it with its class.
    pub(super) fn unit_tests(
        &self,
        group: &str,
        manifest: &Manifest,
        folder: &Folder,
    ) -> Result<Vec<UnitTest>> {
        let shown = folder.show(&self.file.path);
        let tests = self.tests();
        let mut unit_tests = Vec::new();
        for test in &tests {
            let id = test.id();
            let needs_class = tests.iter().filter(|other| other.name == test.name).count() > 1
                || manifest.cases.contains_key(&*format!("{group}/{id}"));
            let weight = test.weight.map(|written| {
                weight_of(written).ok_or_else(|| {
                    Error::input(format!(
                        "cannot tell the weight `{written}` without running the suite"
                    ))
                    .help("write it as a number")
                    .at(&shown, line(test.node))
                })
            });
            unit_tests.push(UnitTest {
                name: if needs_class { id.clone() } else { test.name.to_owned() },
                id,
                description: test.description.clone(),
                weight: weight.transpose()?,
                visibility: test.visibility.map(String::from),
            });
        }
        Ok(unit_tests)
    }
}

/// A number, or one divided by another.
fn weight_of(written: &str) -> Option<Marks> {
    let (above, below) = written.split_once('/').unwrap_or((written, "1"));
    let weight = above.trim().parse::<f64>().ok()? / below.trim().parse::<f64>().ok()?;
    Marks::from_cell(&weight.to_string())
}
