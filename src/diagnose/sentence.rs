//! The plain sentence that says what went wrong.

use std::ops::Range;

use super::reply::explain_reply;
use super::unit_test::explain_test;
use super::{Reader, crash};
use crate::dialogue::{Input, Outcome, Recording};
use crate::judge::{BadEnding, Difference, Fault, Nature, Place, Share, Side, Slip, SlipKind};
use crate::results::{Bug, Played};
use crate::sys::MEGABYTE;
use crate::text::{decode, quote, shorten, visible};

/// For a run that has no mark. It is empty for a clean pass.
pub fn explain(played: &Played, reader: Reader) -> String {
    Story { played, bug: played.reported.as_ref(), kept: played.judgement.share, reader }.tell()
}

/// What the sentence about a run is made from.
pub(super) struct Story<'a> {
    pub played: &'a Played,
    pub bug: Option<&'a Bug>,
    /// The share that the case keeps, as far as this sentence should speak of it.
    pub kept: Share,
    pub reader: Reader,
}

impl Story<'_> {
    pub fn tell(&self) -> String {
        let Self { played: played @ Played { judgement, run, .. }, kept, reader, .. } = *self;
        let Some(fault) = &judgement.fault else { return explain_slips(&judgement.slips) };
        match fault {
            Fault::Ruling(ruling) => ruling.sentence.clone(),
            Fault::Test => {
                run.test.as_ref().map(|test| explain_test(test, kept)).unwrap_or_default()
            }
            Fault::Sanitizer { is_leak: true } => {
                format!("{} leaks memory.", reader.program_first())
            }
            Fault::Sanitizer { is_leak: false } => {
                format!("{} has an error that can crash it.", reader.program_first())
            }
            Fault::Output(difference) => {
                describe(difference, played, reader)
                    + why_it_is_no_habit(difference)
                    + &what_it_costs(
                        if judgement.unsure.is_empty() {
                            &difference.nature
                        } else {
                            &Nature::Unsure
                        },
                        kept,
                    )
            }
            Fault::Ending(BadEnding::Early, Some(Difference { nature: Nature::Reply, .. })) => {
                at_the_end("ended where it should have returned: look for exit()", run, reader)
            }
            Fault::Ending(ending, Some(difference)) if !fault.is_cut_off(run) => {
                let last = Place::Stdout { exchange: run.exchanges.len() - 1 };
                let is_at_once = [last, Place::Output].contains(&difference.place);
                let link = if is_at_once { "It then" } else { "Later it" };
                let first = describe(difference, played, reader);
                format!("{first} {link} {}.", self.how_it_ended(*ending))
            }
            Fault::Ending(ending, _) => {
                let sentence = at_the_end(&self.how_it_ended(*ending), run, reader);
                if kept == Share::NONE || run.test.is_some() {
                    return sentence;
                }
                let percent = kept.percent();
                format!("{sentence} All of its output was right, so the case keeps {percent}%.")
            }
        }
    }

    /// Completes "your program ...". A full stack gives the same signal as a bad index.
    fn how_it_ended(&self, ending: BadEnding) -> String {
        match (ending, self.bug) {
            (BadEnding::Abnormal(Outcome::Crashed { signal }), Some(bug)) if bug.is_stack_full => {
                format!("crashed {}: it ran out of stack", crash::name_of_crash(signal))
            }
            _ => what_happened(ending, &self.played.run),
        }
    }
}

/// Empty, or a sentence with a space before it.
fn why_it_is_no_habit(difference: &Difference) -> &'static str {
    match (&difference.nature, difference.actual.at) {
        (Nature::Inconsistent, Some(_)) => {
            " Other words might do, if they came in just the cases that call for this line."
        }
        _ => "",
    }
}

/// Empty, or a sentence with a space before it.
fn what_it_costs(nature: &Nature, share: Share) -> String {
    let percent = share.percent();
    match nature {
        Nature::Unsure => {
            " Only a TA can say whether that will do, and these marks wait for the answer. \
            A program that does just what the handout says raises no question."
                .to_owned()
        }
        Nature::Decided => format!(" Your course has decided that such a case keeps {percent}%."),
        _ if share == Share::NONE => String::new(),
        Nature::OtherMarks(_) | Nature::BoardTwice => {
            format!(" The rest is right, so the case keeps {percent}%.")
        }
        _ => format!(" That is a small part of the case, which keeps {percent}%."),
    }
}

fn explain_slips(slips: &[Slip]) -> String {
    if slips.is_empty() {
        return String::new();
    }
    let has = |kind| slips.iter().any(|slip| slip.kind == kind);
    let subject = match (has(SlipKind::Headers), has(SlipKind::Reads)) {
        (true, _) => "the program",
        (_, true) => "the dialogue",
        _ => "the formatting",
    };
    let slips: Vec<_> =
        slips.iter().map(|slip| format!("{} ({})", slip.detail, slip.kind)).collect();
    format!("The behaviour is right, but {subject} has {}.", slips.join("; "))
}

/// For a run that is wrong only in how it ended.
pub fn explain_ending(ending: BadEnding, run: &Recording, reader: Reader) -> String {
    at_the_end(&what_happened(ending, run), run, reader)
}

fn at_the_end(what_happened: &str, run: &Recording, reader: Reader) -> String {
    format!("{}, {} {what_happened}.", moment(run, run.exchanges.len() - 1), reader.program())
}

fn describe(difference: &Difference, played: &Played, reader: Reader) -> String {
    if let Some(call) =
        difference.typed_before(&played.run).filter(|_| difference.nature == Nature::Reply)
    {
        return explain_reply(difference, &call, reader);
    }
    let moment = match &difference.place {
        Place::Stdout { exchange } | Place::Stderr { exchange } => moment(&played.run, *exchange),
        Place::Output => "Over the whole run".to_owned(),
        Place::File(name) if difference.nature == Nature::NoFile => {
            return format!("{} did not write the file {}.", reader.program_first(), quote(name));
        }
        Place::File(name) => format!("In the file {}", quote(name)),
    };
    if let (Some(Fault::Output(_)), Nature::Slip(kind)) =
        (&played.judgement.fault, &difference.nature)
        && let Some(Slip { detail, .. }) =
            played.judgement.slips.iter().find(|slip| slip.kind == *kind)
    {
        return format!("{moment}, your output has {detail}, and here the {kind} must be exact.");
    }
    format!("{moment}, {} {}.", reader.program(), what_it_printed(difference, &played.run))
}

/// Completes "your program ...".
fn what_it_printed(difference: &Difference, run: &Recording) -> String {
    let (verb, past) = match difference.place {
        Place::File(_) => ("write", "wrote"),
        _ => ("print", "printed"),
    };
    let stream = if matches!(difference.place, Place::Stderr { .. }) { " to stderr" } else { "" };
    if let Nature::OtherMarks(pairs) = &difference.nature {
        let pairs = pairs.iter().map(|(printed, wanted)| {
            format!("{} for {}", quote(&printed.to_string()), quote(&wanted.to_string()))
        });
        return format!(
            "printed {}, and did so throughout",
            pairs.collect::<Vec<_>>().join(" and ")
        );
    }
    if difference.nature == Nature::BoardTwice {
        return format!("{past} the same board or table twice");
    }
    if difference.nature == Nature::NoPrompt {
        return "printed no prompt for its next input".to_owned();
    }
    if let Nature::Absent { is_pattern } = difference.nature {
        let what = if is_pattern { "anything that matches " } else { "" };
        return format!("did not {verb} {what}{}", quote(&difference.expected.text));
    }
    let [wanted, printed] = difference.parting();
    match (excerpt(&difference.expected, wanted), excerpt(&difference.actual, printed)) {
        (Some(wanted), Some(printed)) if wanted == printed && difference.nature == Nature::Text => {
            format!(
                "{past} {wanted} with other spaces or line breaks than expected, and here they must be exact"
            )
        }
        (Some(wanted), Some(printed)) => {
            format!("{past} {printed}{stream} where {wanted} was expected")
        }
        (Some(wanted), None) if went_to_stderr(difference, run) => {
            format!("printed {wanted} to stderr, and only stdout is marked")
        }
        (Some(_), None) if difference.actual.text.trim().is_empty() => {
            let first = quote(difference.expected.text.trim().lines().next().unwrap_or_default());
            format!("{past} nothing{stream} where {first} was expected")
        }
        (Some(wanted), None) => format!("did not {verb} {wanted}{stream}"),
        (None, printed) if is_repeat(difference) => {
            format!("{past} {}{stream} more often than expected", printed.unwrap_or_default())
        }
        (None, printed) => {
            format!("{past} {}{stream}, which was not expected there", printed.unwrap_or_default())
        }
    }
}

/// Whether the extra line is one that was expected, but less often.
fn is_repeat(difference: &Difference) -> bool {
    let extra = difference.actual.line();
    let times = |side: &Side| side.text.lines().filter(|&line| Some(line) == extra).count();
    (1..times(&difference.actual)).contains(&times(&difference.expected))
}

fn went_to_stderr(difference: &Difference, run: &Recording) -> bool {
    let Place::Stdout { exchange } = difference.place else { return false };
    let stderr = decode(&run.exchanges[exchange].stderr);
    difference
        .expected
        .line()
        .is_some_and(|line| stderr.lines().any(|other| other.trim() == line.trim()))
}

/// The line in question, in quotes, or as much as fits around the `part` that differs. A picture keeps its
/// indentation, which may be what is wrong.
fn excerpt(side: &Side, part: Range<usize>) -> Option<String> {
    let line = side.line()?.trim_end();
    let text = if line.contains(char::is_alphanumeric) { line.trim_start() } else { line };
    let column = part.start.saturating_sub(line.len() - text.len());
    Some(format!("\"{}\"", visible(&shorten(text, column, 100))))
}

fn moment(run: &Recording, exchange: usize) -> String {
    match run.exchanges.get(exchange).and_then(|exchange| exchange.typed.as_ref()) {
        None if run.test.is_some() => "In this test".to_owned(),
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
pub fn what_happened(ending: BadEnding, run: &Recording) -> String {
    let outcome = match ending {
        BadEnding::Early if run.test.is_some() => {
            return "ended before the test did: look for exit()".to_owned();
        }
        BadEnding::Early => return "ended, although there was more to type".to_owned(),
        BadEnding::NotRefused => {
            return "ended, where it should have refused that and asked again".to_owned();
        }
        BadEnding::Status { expected, actual } => {
            return format!("ended with exit status {actual} where {expected} was expected");
        }
        BadEnding::Uncaught => {
            return format!(
                "crashed with an uncaught error, {}",
                quote(run.exception.as_ref().map_or("", |exception| &exception.line))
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
        Outcome::TooMuchOutput(_) if run.floods_stderr() => {
            "wrote far too much to stderr and was stopped: remove or cut down what it prints there"
                .to_owned()
        }
        Outcome::TooMuchOutput(_) => {
            "kept on printing and was stopped: look for a loop that never ends".to_owned()
        }
    }
}
