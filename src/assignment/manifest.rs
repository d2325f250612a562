//! `assignment.toml` as it is stored. Users keep these files, so a key is never removed or given
//! a new meaning within a format version.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::Marks;
use crate::dialogue::Stderr;
use crate::judge::{Charges, Share, SlipKind};
use crate::language::Construct;

pub const MANIFEST: &str = "assignment.toml";
pub const FORMAT: i64 = 1;

/// Text that remembers where it was written.
pub type Name = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[expect(dead_code, reason = "it is read before the rest")]
    pub format: i64,
    pub name: Name,
    pub title: Option<String>,
    pub reference: Option<Name>,
    #[serde(default)]
    pub handout: Vec<Name>,
    pub total: Option<Marks>,
    pub submit_folder: Option<Name>,
    pub late: Option<Late>,
    #[serde(default)]
    pub withheld: Hidden,
    #[serde(default)]
    pub unconverted: Vec<String>,
    pub hang_seconds: Option<Spanned<f64>>,
    pub stderr: Option<Stderr>,
    #[serde(default)]
    pub pin_rand: bool,
    #[serde(default)]
    pub build: Build,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub sandbox: Sandbox,
    #[serde(default)]
    pub packages: Packages,
    #[serde(default)]
    pub slips: BTreeMap<SlipKind, Share>,
    #[serde(default)]
    pub facts: Vec<Fact>,
    #[serde(default)]
    pub judge: Judge,
    pub lines: Option<Spanned<Lines>>,
    pub lesson: Option<Name>,
    #[serde(default)]
    pub charge: Charge,
    pub charges: Option<Spanned<Charges>>,
    #[serde(default)]
    pub decisions: Vec<Spanned<Decision>>,
    #[serde(default)]
    pub programs: Vec<Program>,
    #[serde(default)]
    pub groups: Vec<Group>,
    #[serde(default)]
    pub cases: BTreeMap<Name, Case>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub ta_marks: Vec<TaMarks>,
    #[serde(default)]
    pub referees: Vec<Referee>,
    #[serde(default)]
    pub samples: Vec<Sample>,
    #[serde(default)]
    pub inputs: Vec<Spanned<Inputs>>,
}

#[derive(Clone, Hash, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Build {
    pub compiler: String,
    pub flags: Vec<String>,
    /// These follow the source files, as libraries must.
    pub link_flags: Vec<String>,
    /// Added for a second try when a build fails.
    pub retry_flags: Vec<String>,
    /// What the harness lets one build read besides.
    #[serde(skip)]
    pub readable: Vec<PathBuf>,
}

impl Default for Build {
    fn default() -> Self {
        Self {
            compiler: "cc".into(),
            flags: vec![],
            link_flags: vec![],
            retry_flags: vec![],
            readable: vec![],
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub cpu_seconds: Option<Spanned<f64>>,
    pub idle_seconds: Option<Spanned<f64>>,
    pub output_bytes: Option<Spanned<f64>>,
    pub memory_megabytes: Option<Spanned<f64>>,
    pub stack_megabytes: Option<Spanned<f64>>,
    pub disk_megabytes: Option<Spanned<f64>>,
    pub processes: Option<Spanned<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sandbox {
    #[serde(default)]
    pub read: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Packages {
    pub pip: Vec<Name>,
    pub jars: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fact {
    pub name: Name,
    pub patterns: Spanned<Vec<Name>>,
    pub share: Option<Share>,
    #[serde(default)]
    pub after_input: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judge {
    #[default]
    Learnt,
    Literal,
}

/// Quotations that overrule what is learnt.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Lines {
    pub answer: Vec<Name>,
    pub exact: Vec<Name>,
    pub wording: Vec<Name>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Charge {
    #[default]
    Once,
    PerCase,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    #[serde(default)]
    pub expected: String,
    #[serde(default)]
    pub printed: String,
    #[serde(default)]
    pub cause: String,
    pub share: Share,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub name: Name,
    #[serde(default)]
    pub sources: Vec<Name>,
    pub language: Option<Name>,
    pub build: Option<Name>,
    pub run: Option<Name>,
    #[serde(default)]
    pub provided: Vec<Name>,
    #[serde(default)]
    pub given: Vec<Name>,
    pub driver: Option<Name>,
    #[serde(default)]
    pub calls: bool,
    #[serde(default)]
    pub keeps_arguments: Vec<String>,
    pub functions: Option<Vec<String>>,
    pub explore: Option<String>,
    pub clue: Option<String>,
    pub stand_in: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Name,
    pub marks: Option<Spanned<Marks>>,
    #[serde(default)]
    pub advice: bool,
    #[serde(default)]
    pub extra: bool,
    pub program: Option<Name>,
    #[serde(default)]
    pub requires: Vec<Name>,
    pub referee: Option<Name>,
    #[serde(default)]
    pub goals: BTreeMap<Name, Name>,
    pub cases: Option<Vec<Name>>,
    pub suite: Option<Name>,
    pub framework: Option<TestFramework>,
    pub command: Option<String>,
    pub alone: Option<String>,
    pub report: Option<Name>,
    pub public: Option<Vec<Name>>,
    pub hint: Option<String>,
    #[serde(default)]
    pub all_or_nothing: bool,
    #[serde(default)]
    pub sanitize: bool,
    pub compare: Option<Compare>,
    pub words: Option<Words>,
    pub autotest: Option<Autotest>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestFramework {
    Pytest,
    Unittest,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compare {
    Exact,
    Trimmed,
    Contains,
    Pattern,
    Words,
    Autotest,
    Check50,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Autotest {
    pub ignore_case: bool,
    pub ignore_blank_lines: bool,
    pub ignore_trailing_whitespace: Option<bool>,
    pub ignore_characters: String,
    pub allow_unexpected_stderr: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Words {
    pub match_case: bool,
    pub match_spaces: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Referee {
    pub name: Name,
    pub files: Vec<Name>,
    pub build: Option<Name>,
    pub run: Name,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    pub path: Name,
    pub marks: Marks,
    pub extra: Option<Marks>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub marks: Option<Marks>,
    pub hint: Option<String>,
    pub seed: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub name: Name,
    pub program: Option<Name>,
    pub marks: Option<Marks>,
    pub deduction: Option<Marks>,
    #[serde(default)]
    pub advice: bool,
    #[serde(default)]
    pub extra: bool,
    pub hint: Option<String>,
    #[serde(default)]
    pub checks: Vec<SimpleCheck>,
    #[serde(default)]
    pub banned_constructs: Vec<Construct>,
    #[serde(default)]
    pub required_constructs: Vec<Construct>,
    #[serde(default)]
    pub banned_calls: Vec<String>,
    #[serde(default)]
    pub banned_headers: Vec<String>,
    #[serde(default)]
    pub functions: Vec<Signature>,
    #[serde(default)]
    pub defines: BTreeMap<String, String>,
    pub unchanged: Option<Unchanged>,
}

/// The checks that need no settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SimpleCheck {
    FileName,
    Compiles,
    HeaderComment,
    FunctionComments,
    NoGlobals,
    CamelCase,
    Indentation,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signature {
    pub name: String,
    pub parameters: Option<usize>,
    pub returns: Option<Returns>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Returns {
    Nothing,
    Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unchanged {
    pub file: Name,
    #[serde(default)]
    pub may_call: Vec<String>,
}

/// Marks that a person gives. Reports state them, and they are in no automatic total.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaMarks {
    pub name: String,
    pub marks: Marks,
    pub description: Option<String>,
}

/// Cases that are not run, and what they are worth.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    pub cases: u32,
    pub marks: Marks,
}

/// What `explore` may type at a prompt, beside the lines that the cases type there.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inputs {
    /// Text that the prompt holds. Every prompt holds the empty text.
    #[serde(default)]
    pub prompt: String,
    #[serde(default)]
    pub choices: Vec<String>,
    pub range: Option<[f64; 2]>,
    #[serde(default)]
    pub decimals: usize,
    /// How many numbers go on the line.
    pub count: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Late {
    /// A string, or one of TOML's own times.
    pub due: Option<Spanned<toml::Value>>,
    pub penalty_per_day: Share,
    pub most_days: Option<u32>,
    #[serde(default)]
    pub grace_minutes: u32,
}
