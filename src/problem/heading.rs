//! A few words for a failure, which fit every row that is like it.

use crate::diagnose::heading_of;
use crate::judge::{Cause, CauseKind, Difference, Fault, Nature, Place, Side, Wording};
use crate::results::{Likeness, Mistake, Row};
use crate::text::{quote, visible};

pub fn heading(likeness: &Likeness, example: &Row) -> String {
    match likeness {
        Likeness::Cause(cause) => of_cause(cause, example),
        Likeness::Question(_) => example.unsure().first().map(of_wording).unwrap_or_default(),
        Likeness::NeedsALook => "Has code that a rule cannot be sure of".to_owned(),
        Likeness::Refused => "Is refused something by the sandbox".to_owned(),
        Likeness::MissingPackage(name) => format!("Needs {}, which is not installed", quote(name)),
        Likeness::Bug => "Has an error that can crash it".to_owned(),
        Likeness::Mistake(mistake) => heading_of(mistake),
        Likeness::Remark(remark) => visible(remark),
    }
}

pub fn of_wording(wording: &Wording) -> String {
    format!("Prints {wording}")
}

fn of_cause(Cause { kind, detail }: &Cause, example: &Row) -> String {
    let heading = match kind {
        CauseKind::WrongOutput => return of_wrong_output(detail, example),
        CauseKind::Rule => &format!("Breaks the rule {}", quote(detail)),
        CauseKind::Crash if detail.is_empty() => "Crashes",
        CauseKind::Crash => &format!("Crashes with {}", quote(detail)),
        CauseKind::Build if example.is_extra() => "The program for extra credit could not be built",
        CauseKind::Build => "Does not compile",
        CauseKind::MissingFile => "A file is missing",
        CauseKind::WantsInput => "Waits for more input than it is given",
        CauseKind::EndedEarly if detail.is_empty() => "Ends before it has read all of its input",
        CauseKind::EndedEarly => "Accepts input that it should refuse",
        CauseKind::ExitStatus => "Exits with the wrong status",
        CauseKind::MemoryError => "Has an error that can crash it",
        CauseKind::UnsetVariable => &heading_of(&Mistake::RestsOnUnset),
        CauseKind::Leak => "Leaks memory",
        CauseKind::Time => "Runs out of time",
        CauseKind::Memory => "Uses too much memory",
        CauseKind::Disk => "Writes too much to files",
        CauseKind::Processes => "Starts too many processes",
        CauseKind::TooMuchOutput => "Prints far too much",
    };
    heading.to_owned()
}

fn of_wrong_output(detail: &str, example: &Row) -> String {
    let fault = example.played().and_then(|played| played.judgement.fault.as_ref());
    let Some(difference) = fault.and_then(Fault::difference) else {
        let is_test = matches!(fault, Some(Fault::Test));
        return if is_test { format!("Fails the test {}", quote(detail)) } else { visible(detail) };
    };
    match (&difference.nature, &difference.place) {
        (Nature::Reply, _) => format!("Gets a call of {} wrong", quote(detail)),
        (Nature::Fact { expected, actual }, _) => of_lines(difference, expected == actual),
        (Nature::OtherMarks(_), _) => "Uses other marks throughout".to_owned(),
        (Nature::BoardTwice, _) => "Prints a board twice".to_owned(),
        (Nature::Slip(kind), _) => format!("Has a slip in {kind}, which must be exact"),
        (Nature::NoFile, Place::File(name)) => format!("Does not write {}", quote(name)),
        _ if difference.lacking_line().is_some() && difference.actual.line().is_some() => {
            format!("Gets the line {} wrong", quote(detail))
        }
        _ if difference.lacking_line().is_some() => format!("Does not print {}", quote(detail)),
        _ => "Prints more than is expected".to_owned(),
    }
}

/// A fact's name means nothing to a reader, so the example's own lines stand for it.
fn of_lines(difference: &Difference, is_same_fact: bool) -> String {
    let lines = [&difference.expected, &difference.actual].map(Side::line);
    match lines.map(|line| line.map(str::trim).filter(|line| !line.is_empty()).map(quote)) {
        [Some(wanted), Some(_)] if is_same_fact => format!("Gets a line such as {wanted} wrong"),
        [Some(wanted), Some(printed)] => format!("Prints {printed} where {wanted} belongs"),
        [Some(wanted), None] => format!("Leaves out {wanted}"),
        [None, Some(printed)] => format!("Prints a line such as {printed} where none belongs"),
        [None, None] => "Prints something wrong".to_owned(),
    }
}
