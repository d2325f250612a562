//! The tests that a framework found when it ran a group on the reference. They are that group's cases.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use toml::Value;

use super::{CASES, CourseFile, Folder, Marks};
use crate::error::{Error, Result};
use crate::text::from_saved;

pub const LIST_EXTENSION: &str = ".tests";
pub const MOST_TESTS: usize = 5000;
const LARGEST: usize = 10_000_000;

/// By their groups' names.
pub type TestLists = BTreeMap<String, TestList>;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct TestList {
    /// The [`digest`] of the files that it was made from.
    pub made_from: String,
    pub tests: Vec<UnitTest>,
    /// The course's files that its public tests read, and its hidden ones.
    pub public_reads: Vec<String>,
    pub hidden_reads: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct UnitTest {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub class: String,
    pub name: String,
    pub weight: Option<Marks>,
    /// Gradescope's word for when students see it, if the suite gives one.
    pub visibility: Option<String>,
    /// How many of its parts or sets of parameters the reference skips.
    #[serde(skip_serializing_if = "is_zero")]
    pub skips: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

/// How a group stands with its list.
pub struct ListState {
    /// What an up-to-date one is made from.
    pub made_from: String,
    pub stored: Option<TestList>,
    /// `None` until the framework has been asked. The group has no cases until then.
    pub in_force: Option<TestList>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl UnitTest {
    /// Such as `TestBank.test_deposit`.
    pub fn id(&self) -> String {
        if self.class.is_empty() {
            self.name.clone()
        } else {
            format!("{}.{}", self.class, self.name)
        }
    }

    /// Without the classes around it.
    pub fn own_class(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.class == other.class && self.name == other.name
    }

    pub fn is_marked_hidden(&self) -> bool {
        self.visibility.as_ref().is_some_and(|word| word != "visible")
    }
}

/// The path of a group's list, within its assignment.
pub fn list_file(group: &str) -> String {
    format!("{CASES}/{group}{LIST_EXTENSION}")
}

/// It is the same on every machine, and however the files' lines end.
pub(super) fn digest<'a>(settings: &[&str], files: impl Iterator<Item = &'a CourseFile>) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(settings.join("\0").as_bytes());
    for file in files {
        hasher.update(file.name.as_bytes());
        for part in file.bytes.split(|&byte| byte == b'\r') {
            hasher.update(part);
        }
    }
    hasher.finalize().to_hex()[..16].to_owned()
}

impl TestList {
    /// `shown` is its file, for errors.
    pub fn parse(shown: &str, bytes: &[u8]) -> Result<Self> {
        toml::from_str(&from_saved(bytes)).map_err(|why: toml::de::Error| {
            Error::input(format!("{shown}: {}", why.message()))
                .help("delete it, and run `exerciser verify`")
        })
    }

    pub(super) fn read(folder: &Folder, group: &str) -> Result<Self> {
        let path = list_file(group);
        Self::parse(&folder.show(&path), &folder.read(&path, LARGEST)?)
    }

    /// Whether the two give the same cases.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let marked = |test: &UnitTest| UnitTest { description: String::new(), ..test.clone() };
        self.tests.iter().map(marked).eq(other.tests.iter().map(marked))
    }
}

/// A test has one line, so that a change reads well.
impl Display for TestList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# What the framework ran on the reference. `exerciser verify` writes this.")?;
        writeln!(f, "tests = [")?;
        for test in &self.tests {
            writeln!(f, "    {},", Value::try_from(test).or(Err(fmt::Error))?)?;
        }
        writeln!(f, "]")?;
        for (key, files) in
            [("public_reads", &self.public_reads), ("hidden_reads", &self.hidden_reads)]
        {
            if !files.is_empty() {
                writeln!(f, "{key} = {}", Value::from(files.clone()))?;
            }
        }
        writeln!(f, "made_from = {}", Value::from(&*self.made_from))
    }
}
