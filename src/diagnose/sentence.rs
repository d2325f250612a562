//! The plain sentence that says what went wrong.

use super::crash;
use crate::build::NotBuilt;
use crate::dialogue::Outcome;
use crate::dialogue::{Input, Recording};
use crate::judge::{BadEnding, Difference, Fault, Judgement, Nature, Place, Share, Side};
use crate::sys::MEGABYTE;
use crate::text::{decode, line_around, quote, shorten, visible};

/// Empty for a clean pass.
pub fn explain(judgement: &Judgement, run: &Recording) -> String {
    let Some(fault) = &judgement.fault else {
        let slips = judgement.slips.iter().map(|slip| format!("{} ({})", slip.detail, slip.kind));
        return match slips.collect::<Vec<_>>().join("; ") {
            none if none.is_empty() => none,
            slips => format!("The behaviour is right, but the formatting has {slips}."),
        };
    };
    let last = run.exchanges.len() - 1;
    match fault {
        Fault::Ruling(sentence) => sentence.clone(),
        Fault::Output(difference) if judgement.share > Share::NONE => {
            let (what, kept) = (describe(difference, judgement, run), judgement.share.percent());
            format!("{what} That is a small part of the case, which keeps {kept}%.")
        }
        Fault::Output(difference) => describe(difference, judgement, run),
        Fault::Ending(ending, Some(difference)) if !fault.is_cut_off(run) => {
            let soon =
                [Place::Stdout { exchange: last }, Place::Output].contains(&difference.place);
            let link = if soon { "It then" } else { "Later it" };
            format!(
                "{} {link} {}.",
                describe(difference, judgement, run),
                what_happened(*ending, run)
            )
        }
        Fault::Ending(ending, _) => {
            format!("{}, your program {}.", moment(run, last), what_happened(*ending, run))
        }
    }
}

/// For a run that is wrong only in how it ended.
pub fn explain_ending(run: &Recording) -> String {
    format!(
        "{}, your program {}.",
        moment(run, run.exchanges.len() - 1),
        what_happened(BadEnding::Abnormal(run.outcome), run)
    )
}

fn describe(difference: &Difference, judgement: &Judgement, run: &Recording) -> String {
    let (moment, verb, past, stream) = match &difference.place {
        Place::Stdout { exchange } => (moment(run, *exchange), "print", "printed", ""),
        Place::Stderr { exchange } => (moment(run, *exchange), "print", "printed", " to stderr"),
        Place::Output => ("Over the whole run".to_owned(), "print", "printed", ""),
        Place::File(name) if difference.nature == Nature::NoFile => {
            return format!("Your program did not write the file {}.", quote(name));
        }
        Place::File(name) => (format!("In the file {}", quote(name)), "write", "wrote", ""),
    };
    let (wanted, printed) = (&difference.expected, &difference.actual);
    if let Nature::Absent { is_pattern } = difference.nature {
        let (what, text) =
            (if is_pattern { "anything that matches " } else { "" }, quote(&wanted.text));
        return format!("{moment}, your program did not {verb} {what}{text}.");
    }
    if difference.nature == Nature::Text
        && wanted.at.is_some()
        && excerpt(wanted) == excerpt(printed)
    {
        let line = excerpt(wanted).unwrap_or_default();
        return format!(
            "{moment}, your program {past} {line} with other spaces or line breaks than expected, and here they must be exact."
        );
    }
    if let (Some(Fault::Output(_)), Nature::Slip(kind)) = (&judgement.fault, &difference.nature)
        && let Some(slip) = judgement.slips.iter().find(|slip| slip.kind == *kind)
    {
        let detail = &slip.detail;
        return format!("{moment}, your output has {detail}, and here the {kind} must be exact.");
    }
    match (excerpt(&difference.expected), excerpt(&difference.actual)) {
        (Some(wanted), Some(printed)) => {
            format!("{moment}, your program {past} {printed}{stream} where {wanted} was expected.")
        }
        (Some(wanted), None) if went_to_stderr(difference, run) => {
            format!("{moment}, your program printed {wanted} to stderr, and only stdout is marked.")
        }
        (Some(_), None) if difference.actual.text.trim().is_empty() => {
            let first = quote(difference.expected.text.trim().lines().next().unwrap_or_default());
            format!("{moment}, your program {past} nothing{stream} where {first} was expected.")
        }
        (Some(wanted), None) => format!("{moment}, your program did not {verb} {wanted}{stream}."),
        (None, printed) => {
            let printed = printed.unwrap_or_default();
            let times = |side: &Side| {
                side.text.lines().filter(|&line| Some(line) == difference.actual.line()).count()
            };
            let is_repeat = (1..times(&difference.actual)).contains(&times(&difference.expected));
            let complaint = if is_repeat {
                " more often than expected"
            } else {
                ", which was not expected there"
            };
            format!("{moment}, your program {past} {printed}{stream}{complaint}.")
        }
    }
}

fn went_to_stderr(difference: &Difference, run: &Recording) -> bool {
    let Place::Stdout { exchange } = difference.place else { return false };
    let stderr = decode(&run.exchanges[exchange].stderr);
    difference
        .expected
        .line()
        .is_some_and(|line| stderr.lines().any(|other| other.trim() == line.trim()))
}

/// The line in question, in quotes. A picture keeps its indentation, which may be what is wrong.
fn excerpt(side: &Side) -> Option<String> {
    let (at, line) = (side.at?, side.line()?);
    let text = if line.contains(char::is_alphanumeric) { line.trim() } else { line.trim_end() };
    let column = at - line_around(&side.text, at).start;
    Some(format!("\"{}\"", visible(&shorten(text, column, 100))))
}

fn moment(run: &Recording, exchange: usize) -> String {
    match run.exchanges.get(exchange).and_then(|exchange| exchange.typed.as_ref()) {
        None if run.start.piped.is_some() => "With this input".to_owned(),
        None if !run.start.arguments.is_empty() => "With these arguments".to_owned(),
        None => "At the start".to_owned(),
        Some(Input::End) => "After the input ended".to_owned(),
        Some(Input::Line(line)) if line.is_empty() => "After you pressed Enter".to_owned(),
        Some(input) => format!("After you typed {}", typed_text(input)),
    }
}

/// In quotes only where it would be unclear without them.
pub fn typed_text(input: &Input) -> String {
    let (Input::Line(bytes) | Input::Unfinished(bytes)) = input else { return "Ctrl-D".to_owned() };
    let text = decode(bytes);
    let plain = (1..20).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-,.".contains(c));
    if plain { text.into_owned() } else { quote(&text) }
}

/// Completes "your program ...".
fn what_happened(ending: BadEnding, run: &Recording) -> String {
    let outcome = match ending {
        BadEnding::Early => return "ended, although there was more to type".to_owned(),
        BadEnding::Status { expected, actual } => {
            return format!("ended with exit status {actual} where {expected} was expected");
        }
        BadEnding::Uncaught => {
            return format!(
                "crashed with an uncaught error, {}",
                quote(&run.exception().unwrap_or_default())
            );
        }
        BadEnding::Abnormal(outcome) => outcome,
    };
    match outcome {
        Outcome::Exited(_) => "ended".to_owned(),
        Outcome::StillAsking => "waited for more input when it should have ended".to_owned(),
        Outcome::Crashed { signal } => format!("crashed {}", crash::in_plain_words(signal)),
        Outcome::OutOfTime(limit) => format!(
            "was still running after {} s and was stopped: look for a loop that never ends",
            limit.as_secs_f64()
        ),
        Outcome::Slept(limit) => format!(
            "paused for {} s without asking for input or ending, and was stopped",
            limit.as_secs_f64()
        ),
        Outcome::TooMuchMemory(limit) => format!(
            "used more than {} MB of memory and was stopped: look for a loop that keeps allocating",
            limit / MEGABYTE
        ),
        Outcome::TooMuchDisk(limit) => format!(
            "filled the {} MB that it has for files and was stopped: look for a loop that keeps writing",
            limit / MEGABYTE
        ),
        Outcome::TooManyProcesses(limit) => format!(
            "wanted more than {limit} processes and threads at once and was stopped: \
             look for a fork in a loop"
        ),
        Outcome::TooMuchOutput(_) => {
            "kept on printing and was stopped: look for a loop that never ends".to_owned()
        }
    }
}

pub fn explain_not_built(why: &NotBuilt) -> String {
    const MOST_NAMED: usize = 5;
    match why {
        NotBuilt::Rejected(_) => "Your program does not compile.".to_owned(),
        NotBuilt::NotGiven => {
            "This needs source files, and a binary or a command has none.".to_owned()
        }
        NotBuilt::Missing { file, candidates } => {
            let named: Vec<_> =
                candidates.iter().take(MOST_NAMED).map(|name| quote(name)).collect();
            let more = if candidates.len() > MOST_NAMED { ", ..." } else { "" };
            match &named[..] {
                [] => format!(
                    "There is no {file} here. Run this in the folder that holds it, or name the file."
                ),
                [other] => format!(
                    "There is no {file}, and {other} is not that kind of file. \
                     To check a program in another language, put its command after --."
                ),
                _ => format!(
                    "There is no one {file}: it could be any of {}{more}. Name the file that you mean.",
                    named.join(", ")
                ),
            }
        }
    }
}
