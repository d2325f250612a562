//! The names for why a row failed, as the JSON report gives them and as a decision names them.

use super::{Blocked, FailureKind, Finding, Row, Verdict};
use crate::build::NotBuilt;
use crate::dialogue::Outcome;
use crate::judge::{BadEnding, Fault};

/// These are coarser than the kinds of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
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
}

impl Cause {
    /// Only a row that fails, and is more than advice, has one.
    pub fn of(row: &Row) -> Option<Self> {
        Some(match &row.finding {
            _ if row.verdict() != Verdict::Fail => return None,
            Finding::Blocked(_) | Finding::Skipped(_) => return None,
            Finding::Rule { .. } => Self::Rule,
            Finding::NotBuilt(NotBuilt::Rejected(_)) => Self::Build,
            Finding::NotBuilt(_) => Self::MissingFile,
            Finding::Played(played) => match played.judgement.fault.as_ref()? {
                Fault::Sanitizer if row.bug().is_some_and(|bug| bug.is_leak) => Self::Leak,
                Fault::Sanitizer => Self::MemoryError,
                Fault::Output(_) | Fault::Ruling(_) | Fault::Test => Self::WrongOutput,
                Fault::Ending(ending, _) => Self::of_ending(*ending),
            },
        })
    }

    fn of_ending(ending: BadEnding) -> Self {
        match ending {
            BadEnding::Early | BadEnding::NotRefused | BadEnding::Abnormal(Outcome::Exited(_)) => {
                Self::EndedEarly
            }
            BadEnding::Status { .. } => Self::ExitStatus,
            BadEnding::Abnormal(Outcome::StillAsking) => Self::WantsInput,
            BadEnding::Abnormal(Outcome::Crashed { .. }) | BadEnding::Uncaught => Self::Crash,
            BadEnding::Abnormal(Outcome::OutOfTime(_) | Outcome::Slept(_)) => Self::Time,
            BadEnding::Abnormal(Outcome::TooMuchMemory(_)) => Self::Memory,
            BadEnding::Abnormal(Outcome::TooMuchDisk(_)) => Self::Disk,
            BadEnding::Abnormal(Outcome::TooManyProcesses(_)) => Self::Processes,
            BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => Self::TooMuchOutput,
        }
    }

    /// Scripts and stored decisions hold these, so they never change.
    pub fn word(self) -> &'static str {
        match self {
            Self::WrongOutput => "wrong-output",
            Self::WantsInput => "wants-input",
            Self::EndedEarly => "ended-early",
            Self::ExitStatus => "exit-status",
            Self::Crash => "crash",
            Self::MemoryError => "memory-error",
            Self::Leak => "leak",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Disk => "disk",
            Self::Processes => "processes",
            Self::TooMuchOutput => "too-much-output",
            Self::Rule => "rule",
            Self::Build => "build",
            Self::MissingFile => "missing-file",
        }
    }
}

/// What a decision calls this row's failure: its cause, and a detail if there is one, such as
/// `crash: IndexError`. Output that went wrong first is the cause, however the run then ended.
/// A case that was not run has the cause of the failure that stopped it.
pub fn cause_and_detail(row: &Row) -> Option<(&'static str, Option<String>)> {
    match row.finding {
        Finding::Blocked(Blocked::DoesNotBuild) => return Some((Cause::Build.word(), None)),
        Finding::Blocked(Blocked::MissingFile(_)) => {
            return Some((Cause::MissingFile.word(), None));
        }
        Finding::Blocked(Blocked::AlwaysHangs) => return Some((Cause::Time.word(), None)),
        _ => {}
    }
    let played = row.played().filter(|it| it.bug.is_none() || it.has_own_name());
    let has_wrong_output = played.is_some_and(|played| played.wrong_output().is_some());
    let cause = Cause::of(row).map(|it| if has_wrong_output { Cause::WrongOutput } else { it })?;
    let kind = played.map_or_else(|| FailureKind::of(row), FailureKind::of_dialogue)?;
    Some((cause.word(), detail(kind)))
}

fn detail(kind: FailureKind) -> Option<String> {
    Some(match kind {
        FailureKind::Rule(text)
        | FailureKind::Lacks(text)
        | FailureKind::Ruling(text)
        | FailureKind::Call(text)
        | FailureKind::Test(text)
        | FailureKind::Ending(_, Some(text)) => text,
        FailureKind::FileNotWritten(name) => format!("no {name}"),
        FailureKind::Fact { expected, actual } => {
            let [expected, actual] = [expected, actual].map(|it| it.unwrap_or("nothing".into()));
            format!("{actual} for {expected}")
        }
        FailureKind::PrintsTooMuch => "an extra line".to_owned(),
        FailureKind::Unsure(_) => "unsure".to_owned(),
        FailureKind::OtherMarks => "other marks".to_owned(),
        FailureKind::BoardTwice => "a board twice".to_owned(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Cause::*;
    use crate::assignment::CAUSES;

    #[test]
    fn a_decision_can_name_each_cause() {
        let all = [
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
        ];
        assert_eq!(all.map(|cause| cause.word()), CAUSES);
    }
}
