//! Why something failed. The JSON report, the TAs' queue and decisions all use this one name for it.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::{BadEnding, Difference, Fault, Nature, Place};
use crate::dialogue::{Outcome, Recording, called_in};
use crate::text::with_numbers_masked;

/// It holds nothing that is particular to a student or a case. Stored decisions hold its text, so the
/// words of a kind or of a detail never change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cause {
    pub kind: CauseKind,
    /// Such as the exception's name. It may be empty.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CauseKind {
    WrongOutput,
    WantsInput,
    EndedEarly,
    ExitStatus,
    Crash,
    MemoryError,
    Leak,
    Time,
    Memory,
    Disk,
    Processes,
    TooMuchOutput,
    Build,
    MissingFile,
    Rule,
    UnsetVariable,
}

impl CauseKind {
    pub const WORDS: [(&str, Self); 16] = [
        ("wrong-output", Self::WrongOutput),
        ("wants-input", Self::WantsInput),
        ("ended-early", Self::EndedEarly),
        ("exit-status", Self::ExitStatus),
        ("crash", Self::Crash),
        ("memory-error", Self::MemoryError),
        ("leak", Self::Leak),
        ("time", Self::Time),
        ("memory", Self::Memory),
        ("disk", Self::Disk),
        ("processes", Self::Processes),
        ("too-much-output", Self::TooMuchOutput),
        ("build", Self::Build),
        ("missing-file", Self::MissingFile),
        ("rule", Self::Rule),
        ("unset-variable", Self::UnsetVariable),
    ];

    pub fn named(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|(known, _)| *known == word).map(|(_, kind)| kind)
    }

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    pub fn with(self, detail: impl Into<String>) -> Cause {
        Cause { kind: self, detail: detail.into() }
    }
}

impl From<CauseKind> for Cause {
    fn from(kind: CauseKind) -> Self {
        kind.with("")
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.detail.as_str() {
            "" => f.write_str(self.kind.word()),
            detail => write!(f, "{}: {detail}", self.kind.word()),
        }
    }
}

impl Cause {
    /// The detail of wrong output that is only a question.
    pub(super) const UNSURE: &str = "unsure";

    pub fn of_fault(fault: &Fault, run: &Recording) -> Option<Self> {
        if run.rests_on_unset {
            Some(CauseKind::UnsetVariable.into())
        } else {
            Self::of_symptom(fault, run)
        }
    }

    /// The first thing that went wrong in `run`. So a program that prints a wrong sum and then crashes
    /// has `wrong-output`, and one that crashes before it prints the sum has `crash`.
    pub(super) fn of_symptom(fault: &Fault, run: &Recording) -> Option<Self> {
        Some(match fault {
            Fault::Ending(_, Some(difference)) if fault.starts_with_wrong_output(run) => {
                Self::of_difference(difference, run)
            }
            Fault::Ending(ending, _) => Self::of_ending(*ending, run),
            Fault::Output(difference) => Self::of_difference(difference, run),
            Fault::Ruling(ruling) => CauseKind::WrongOutput.with(&ruling.heading),
            Fault::Sanitizer { is_leak: true } => CauseKind::Leak.into(),
            Fault::Sanitizer { is_leak: false } => CauseKind::MemoryError.into(),
            Fault::Test => CauseKind::WrongOutput.with(run.start.arguments.first()?),
        })
    }

    fn of_difference(difference: &Difference, run: &Recording) -> Self {
        let name_of = |fact: &Option<String>| fact.clone().unwrap_or("nothing".into());
        CauseKind::WrongOutput.with(match (&difference.nature, &difference.place) {
            (Nature::Reply, _) => {
                let call = difference.typed_before(run).unwrap_or_default();
                called_in(&call).unwrap_or(&call).to_owned()
            }
            (Nature::Fact { expected, actual }, _) => {
                format!("{} for {}", name_of(actual), name_of(expected))
            }
            (Nature::Unsure, _) => Self::UNSURE.to_owned(),
            (Nature::OtherMarks(_), _) => "other marks".to_owned(),
            (Nature::BoardTwice, _) => "a board twice".to_owned(),
            (Nature::Slip(kind), _) => kind.to_string(),
            (Nature::NoFile, Place::File(name)) => format!("no {name}"),
            _ => match difference.lacking_line() {
                Some(line) => with_numbers_masked(line),
                None => "an extra line".to_owned(),
            },
        })
    }

    pub fn of_ending(ending: BadEnding, run: &Recording) -> Self {
        let kind = match ending {
            BadEnding::NotRefused => return CauseKind::EndedEarly.with("not refused"),
            BadEnding::Early | BadEnding::Abnormal(Outcome::Exited(_)) => CauseKind::EndedEarly,
            BadEnding::Status { .. } => CauseKind::ExitStatus,
            BadEnding::Uncaught | BadEnding::Abnormal(Outcome::Crashed { .. }) => CauseKind::Crash,
            BadEnding::Abnormal(Outcome::StillAsking) => CauseKind::WantsInput,
            BadEnding::Abnormal(Outcome::OutOfTime(_) | Outcome::Slept(_)) => CauseKind::Time,
            BadEnding::Abnormal(Outcome::TooMuchMemory(_)) => CauseKind::Memory,
            BadEnding::Abnormal(Outcome::TooMuchDisk(_)) => CauseKind::Disk,
            BadEnding::Abnormal(Outcome::TooManyProcesses(_)) => CauseKind::Processes,
            BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => CauseKind::TooMuchOutput,
        };
        kind.with(run.exception.as_ref().map_or("", |exception| &exception.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{played, transcript};

    #[test]
    fn each_kind_has_its_own_word() {
        for (word, kind) in CauseKind::WORDS {
            assert_eq!(kind.word(), word);
        }
    }

    #[test]
    fn the_cause_is_what_went_wrong_first() {
        let case = transcript("> 1\n| Sum: 3\n| Mean: 2\n= exit");
        let crash = Outcome::Crashed { signal: libc::SIGSEGV };
        for (printed, outcome, cause) in [
            ("Sum: 3\n", crash, "crash"),
            ("Sum: 4\n", crash, "wrong-output: Sum: N"),
            ("", Outcome::StillAsking, "wants-input"),
            ("Sum: 4\nMean: 2\n", Outcome::StillAsking, "wrong-output: Sum: N"),
            ("Sum: 3\n", Outcome::Exited(0), "wrong-output: Mean: N"),
        ] {
            let played = played(&case, &["", printed], outcome);
            assert_eq!(played.cause().unwrap().to_string(), cause);
        }
    }
}
