//! Why a row was not assessed, and what else a student should know about the marking.

use serde::{Deserialize, Serialize};

use crate::build::Unsanitized;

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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Note {
    Misnamed { own: String, wanted: String, is_stand_in: bool },
    Unpinned,
    SanitizersFoundNothing,
    NotSanitized(Unsanitized),
    NoSandbox,
}
