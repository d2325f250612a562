//! The words for why something was not run, and for the notes of a report.

use super::Reader;
use super::mistakes::advice_on;
use crate::build::{NotBuilt, Unsanitized};
use crate::dialogue::Refusal;
use crate::results::{Blocked, Doubt, Mistake, Note, Skipped, Stakes, Unassessed};
use crate::submission::Missing;
use crate::text::{count, quote, visible};

pub const NO_SANITIZERS: &str = "this machine's compiler has no working sanitizers";

pub fn explain_not_built(why: &NotBuilt, reader: Reader) -> String {
    match why {
        NotBuilt::Rejected(_) | NotBuilt::CannotStart(_) => {
            format!("{} does not compile.", reader.program_first())
        }
        NotBuilt::NotGiven => explain_skipped(&Skipped::NoSource),
        NotBuilt::Missing(missing) if reader == Reader::Student => explain_missing(missing),
        NotBuilt::Missing(missing) => state_missing(missing),
    }
}

fn explain_missing(missing @ Missing { file, candidates }: &Missing) -> String {
    const MOST_NAMED: usize = 5;
    if let Some([_, ours]) = missing.languages() {
        return format!("{} Write it in {ours}, as {file}.", state_missing(missing));
    }
    let named: Vec<_> = candidates.iter().take(MOST_NAMED).map(|name| quote(name)).collect();
    let more = if candidates.len() > MOST_NAMED { ", ..." } else { "" };
    match &named[..] {
        [] => format!(
            "There is no {file} here. Run this in the folder that holds it, or name the file."
        ),
        [other] => format!(
            "There is no {file}, and {other} is not that kind of file. Name your source file."
        ),
        _ => format!(
            "There is no one {file}: it could be any of {}{more}. Name the file that you mean.",
            named.join(", ")
        ),
    }
}

pub fn state_missing(missing @ Missing { file, candidates }: &Missing) -> String {
    const MOST_NAMED: usize = 5;
    if let Some([theirs, ours]) = missing.languages() {
        return format!("{} is {theirs}, and this assignment is in {ours}.", quote(&candidates[0]));
    }
    let file = visible(file);
    if candidates.is_empty() {
        return format!("It holds no {file}, and no file that could stand for it.");
    }
    let names: Vec<_> =
        candidates.iter().take(MOST_NAMED).map(|name| format!("\"{}\"", visible(name))).collect();
    format!("{file} could be any of {}.", names.join(", "))
}

pub fn explain_blocked(why: &Blocked, reader: Reader) -> String {
    match why {
        Blocked::DoesNotBuild => "Not run: the program does not compile.".to_owned(),
        Blocked::MissingFile(file) => format!("Not run: {file} was not found."),
        Blocked::BrokenRule(rule) => format!("Not marked: it depends on {rule}."),
        Blocked::FailedGroup(group) => {
            format!("Not marked: every case of the group {group} must pass first.")
        }
        Blocked::AllOrNothing { group, failed, is_failed_public } => {
            let may_be_named = *is_failed_public || reader != Reader::StudentWithoutHidden;
            let case = if may_be_named { failed } else { "a hidden case" };
            format!("Right, but the group {group} is all or nothing, and {case} failed.")
        }
        Blocked::CrashesWhenPlain => {
            "Not marked: the same case crashes without the sanitizers.".to_owned()
        }
        Blocked::AlwaysHangs => {
            "Not marked: the program ran out of time in every case that was tried.".to_owned()
        }
    }
}

pub fn explain_skipped(why: &Skipped) -> String {
    let sentence = match why {
        Skipped::NotAttempted(file) => {
            return format!("There is no {file}, which is for extra credit.");
        }
        Skipped::NotInLanguage(language) => {
            let language = language.as_deref().unwrap_or("this program's language");
            return format!("This rule cannot be checked in {language}.");
        }
        Skipped::Untested(why) => why,
        Skipped::NoSource => "This needs source files, and a binary or a command has none.",
        Skipped::Unpinned => "This needs random numbers that can be pinned.",
        Skipped::CannotBeSanitized => {
            "Sanitizers need C or C++ source that builds with their flags."
        }
        Skipped::StandIn => "Another program was marked in this one's place.",
        Skipped::CannotBeParsed => "The rule checker cannot follow the source.",
    };
    sentence.to_owned()
}

/// What happened, and what to do about it before handing in.
pub fn explain_note(note: &Note) -> String {
    let advice = match note {
        Note::Misnamed { is_stand_in: true, .. } => " Hand in both.",
        Note::Misnamed { .. } => " Rename it before you hand in.",
        Note::OtherVersions { .. } => " Hand in only the version that you mean.",
        Note::NoSandbox => {
            " That is fine for your own code. Before you check anyone else's, see `exerciser doctor`."
        }
        _ => "",
    };
    state_note(note) + advice
}

pub fn state_note(note: &Note) -> String {
    match note {
        Note::Misnamed { own, wanted, .. } => {
            format!("There is no {wanted}, so {} was marked in its place.", quote(own))
        }
        Note::OtherVersions { marked, others } => {
            format!("{} was marked, and {} was not.", quote(marked), list(others))
        }
        Note::LeftOut(files) => format!(
            "{} was not built. A file is built if it has no main, and defines something that \
             your other files declare and do not define.",
            list(files)
        ),
        Note::InputSetAside(spot) => format!(
            "{spot} was set aside, and only the definitions were loaded. {}",
            advice_on(&Mistake::UnguardedInput)
        ),
        Note::Unpinned => {
            "This program's random numbers could not be pinned, so its runs will not \
            repeat: a failure may not come again."
                .to_owned()
        }
        Note::SanitizersFoundNothing => {
            "The sanitizers found no memory error and no leak.".to_owned()
        }
        Note::NotSanitized(Unsanitized::NotSuited) => explain_skipped(&Skipped::CannotBeSanitized),
        Note::NotSanitized(Unsanitized::NotAvailable) => {
            format!("Nothing was sanitized: {NO_SANITIZERS}.")
        }
        Note::NoSandbox => "The program ran without the whole sandbox.".to_owned(),
        Note::Unconverted(parts) => format!(
            "The total is not final: {} of the course's tests could not be imported. Staff must \
             replace or drop what the manifest lists as `unconverted`, and delete it from that list.",
            count(*parts, "part")
        ),
    }
}

fn list(files: &[String]) -> String {
    files.iter().map(|file| quote(file)).collect::<Vec<_>>().join(" or ")
}

pub fn explain_doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Refused(refusal) => {
            format!("{} A TA must look before the total is final.", explain_refusal(refusal))
        }
        Doubt::MissingPackage(name) => {
            format!(
                "The program needs {}, which is neither installed on this machine nor among its files. \
                 Check the spelling, and that every file was handed in.",
                quote(name)
            )
        }
        Doubt::LittleDisk => {
            "This machine's disk was nearly full, which may be why a case failed.".to_owned()
        }
        Doubt::BusyMachine => "The total is not final: a test ran out of time while it was not \
            computing, perhaps because this machine was busy. Try again when it is quiet."
            .to_owned(),
        Doubt::Unrepeatable => "The program does not repeat itself: the same input earned different \
            marks in two runs. Look for chance, the clock, threads, the order of a set or a variable \
            that was never set. A TA must look before the total is final."
            .to_owned(),
        Doubt::NotRunInFull => "The total is not final: the program hangs, so some cases were cut \
            short or left out to spare you the wait. When it is marked, each gets its whole time."
            .to_owned(),
    }
}

fn explain_refusal(refusal: &Refusal) -> String {
    let attempt = match refusal {
        Refusal::Read(path) => format!("read {}", quote(path)),
        Refusal::Write(path) => format!("write {} outside its own folder", quote(path)),
        Refusal::Socket => "open a socket".to_owned(),
        Refusal::Call(name) => format!("use {name}"),
        Refusal::Unseen => {
            return "A message says that something was refused, probably by the sandbox."
                .to_owned();
        }
    };
    format!("The sandbox did not let the program {attempt}, which may be why it failed.")
}

/// For the whole submission. What a program names may give away a hidden case, so it is left out.
pub fn summarise_doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Refused(_) => {
            "The total is not final: the sandbox may have caused a failure, and a TA must look."
                .to_owned()
        }
        Doubt::MissingPackage(_) => {
            "A case failed for want of something that is not installed.".to_owned()
        }
        Doubt::LittleDisk | Doubt::BusyMachine | Doubt::Unrepeatable | Doubt::NotRunInFull => {
            explain_doubt(doubt)
        }
    }
}

/// `None` if no question is open.
pub fn explain_stakes(stakes: &Stakes) -> Option<String> {
    let questions = count(stakes.each.len(), "question");
    let marks = stakes.all;
    stakes.is_open().then(|| {
        format!("The total is not final: it may rise by {marks} once a TA answers {questions} about wording.")
    })
}

pub fn explain_unassessed(Unassessed { rows, marks }: Unassessed) -> String {
    format!(
        "The total is not final: it leaves out {}, worth {marks}, which a TA must mark by hand.",
        count(rows, "skipped check")
    )
}
