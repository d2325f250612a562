//! Why a row was not assessed, and what else a student should know about the marking.

use serde::{Deserialize, Serialize};

use super::Spot;
use crate::build::Unsanitized;
use crate::dialogue::Refusal;

/// The row earns nothing, because of the submission's own failure elsewhere.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Blocked {
    DoesNotBuild,
    MissingFile(String),
    /// With the name of the rule's row.
    BrokenRule(String),
    FailedGroup(String),
    /// The case itself was right.
    AllOrNothing {
        group: String,
        failed: String,
        is_failed_public: bool,
    },
    /// It got through under the sanitizers.
    CrashesWhenPlain,
    AlwaysHangs,
}

/// The row could not be assessed, and is not counted.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Skipped {
    /// A binary or a command was handed in.
    NoSource,
    /// This file, which is for extra credit, was not handed in.
    NotAttempted(String),
    Unpinned,
    CannotBeSanitized,
    /// The rule is about a program that another has stood in for.
    StandIn,
    CannotBeParsed,
    /// With its referee's reason.
    Untested(String),
    /// The rule has no meaning in this language, or the source is in none that we know.
    NotInLanguage(Option<String>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Misnamed {
        own: String,
        wanted: String,
        is_stand_in: bool,
    },
    /// `marked` was, and these files, which are named like other versions of it, were not.
    OtherVersions {
        marked: String,
        others: Vec<String>,
    },
    /// The linker lacks something, and these files were not built.
    LeftOut(Vec<String>),
    /// A file of functions reads input as it is loaded, from this line on.
    InputSetAside(Spot),
    Unpinned,
    SanitizersFoundNothing,
    NotSanitized(Unsanitized),
    NoSandbox,
    /// An import left out this many parts of the suite.
    Unconverted(usize),
}

impl Note {
    pub fn is_about_unmarked_files(&self) -> bool {
        matches!(self, Self::OtherVersions { .. } | Self::LeftOut(_))
    }
}

/// Why a case's marks may say more of the machine, or of chance, than of the student.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    Refused(Refusal),
    /// With the name of what is not installed.
    MissingPackage(String),
    /// The disk had less room than the program may use.
    LittleDisk,
    /// The same input earned other marks in another run.
    Unrepeatable,
    /// It was cut short or left out, since other cases hang.
    NotRunInFull,
    /// A framework's own timeout kept ending a test that needed less processor time.
    BusyMachine,
}

impl Doubt {
    /// The others are the student's fault as things stand, since the reference got by.
    pub fn leaves_total_open(&self) -> bool {
        matches!(
            self,
            Self::Refused(_) | Self::Unrepeatable | Self::NotRunInFull | Self::BusyMachine
        )
    }

    /// The others are about the program as a whole, and are said once.
    pub fn is_about_machine(&self) -> bool {
        !matches!(self, Self::Unrepeatable | Self::NotRunInFull)
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}
