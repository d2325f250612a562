//! check50's way: it takes a case's steps in order, and each uses up some of the output.

use super::python_pattern;
use crate::dialogue::{Ending, Outcome, Recording, Step, Transcript};
use crate::judge::ending::{Progress, bad_ending};
use crate::judge::verdict::{BadEnding, Difference, Fault, Nature, Place, Side};
use crate::text::{decode, quote, stray_byte};

/// What is wrong with `expected`, if it is no case of check50's.
pub fn objection(expected: &Transcript) -> Option<String> {
    let has_output = expected.exchanges.iter().any(|exchange| exchange.stdout.size() > 0);
    if has_output || !expected.files.is_empty() {
        return Some("it expects output by other lines than ? lines".to_owned());
    }
    expected.steps.iter().find_map(|(_, step)| {
        let Step::Pattern { pattern, .. } = step else { return None };
        let error = python_pattern::compile(&on_terminal(pattern)).err()?;
        Some(format!("{} is not a pattern that can be read ({error})", quote(pattern)))
    })
}

pub fn first_fault(expected: &Transcript, actual: &Recording) -> Option<Fault> {
    let mut terminal = Terminal::new(actual);
    for (typed, step) in &expected.steps {
        if let Some(fault) =
            terminal.unreadable_byte(*typed).or_else(|| terminal.take(step, *typed))
        {
            return Some(with_ending(fault, expected, actual));
        }
    }
    let Ending::Exit(status) = expected.ending else { return None };
    let is_allowed = match actual.outcome {
        Outcome::Exited(actual) => status.is_none_or(|status| status == actual),
        Outcome::Crashed { signal } => status.is_none() && signal != libc::SIGSEGV,
        _ => false,
    };
    if is_allowed {
        return terminal.unreadable_byte(usize::MAX);
    }
    bad_ending(expected, actual, LACKS_OUTPUT).map(|ending| Fault::Ending(ending, None))
}

/// check50 does not mind input that is left unread.
const LACKS_OUTPUT: Progress = Progress { took_all_input: true, lacks_output: true };

/// A crash or a limit is often why some output never came.
fn with_ending(fault: Fault, expected: &Transcript, actual: &Recording) -> Fault {
    match (fault, bad_ending(expected, actual, LACKS_OUTPUT)) {
        (Fault::Output(difference), Some(ending)) => Fault::Ending(ending, Some(difference)),
        (Fault::Ending(..), Some(crash @ (BadEnding::Uncaught | BadEnding::Abnormal(_)))) => {
            Fault::Ending(crash, None)
        }
        (fault, _) => fault,
    }
}

/// A terminal turns each newline into two characters, and check50 does the same to what it expects.
fn on_terminal(text: &str) -> String {
    text.replace('\n', "\r\n")
}

/// A run as check50 sees it.
struct Terminal<'a> {
    run: &'a Recording,
    output: String,
    /// Where each exchange's output ends.
    ends: Vec<usize>,
    /// How much of the output earlier steps have used up.
    used: usize,
}

impl<'a> Terminal<'a> {
    fn new(run: &'a Recording) -> Self {
        let mut terminal = Self { run, output: String::new(), ends: Vec::new(), used: 0 };
        for exchange in 0..run.exchanges.len() {
            terminal.output += &on_terminal(&terminal.printed_in(exchange));
            terminal.ends.push(terminal.output.len());
        }
        terminal
    }

    /// A trace was moved to stderr when the run was recorded.
    fn printed_in(&self, exchange: usize) -> String {
        let exchange = &self.run.exchanges[exchange];
        decode(&[&exchange.stdout[..], &exchange.stderr].concat()).into_owned()
    }

    /// The exchange that the run was in once that many lines had been typed.
    fn exchange_after(&self, typed: usize) -> usize {
        typed.min(self.ends.len() - 1)
    }

    /// Takes a step that comes after that many typed lines.
    fn take(&mut self, step: &Step, typed: usize) -> Option<Fault> {
        let exchange = self.exchange_after(typed);
        let unused = &self.output[self.used..self.ends[exchange]];
        let has_ended = exchange + 1 == self.ends.len()
            && matches!(self.run.outcome, Outcome::Exited(_) | Outcome::Crashed { .. });
        let (used, wanted, nature) = match step {
            Step::Reject => return has_ended.then_some(Fault::Ending(BadEnding::NotRefused, None)),
            Step::NothingMore if !unused.is_empty() => {
                return Some(self.unwanted(exchange, unused.replace("\r\n", "\n").len()));
            }
            Step::NothingMore => {
                let ending = BadEnding::Abnormal(self.run.outcome);
                return (!has_ended).then_some(Fault::Ending(ending, None));
            }
            Step::Prompt => {
                (Some(unused.len()).filter(|&length| length > 0), "a prompt", Nature::NoPrompt)
            }
            Step::Text(text) => {
                (end_of_text(text, unused), &**text, Nature::Absent { is_pattern: false })
            }
            Step::Pattern { pattern, shown } => (
                end_of_match(pattern, unused),
                &**shown.as_ref().unwrap_or(pattern),
                Nature::Absent { is_pattern: shown.is_none() },
            ),
        };
        self.used += used.unwrap_or(0);
        used.is_none().then(|| {
            Fault::Output(Difference {
                place: Place::Stdout { exchange },
                expected: Side { text: wanted.into(), at: Some(0) },
                actual: Side { text: self.printed_in(exchange).into(), at: None },
                nature,
            })
        })
    }

    /// check50 fails a program whose output is not UTF-8.
    fn unreadable_byte(&self, typed: usize) -> Option<Fault> {
        let end = self.ends[self.exchange_after(typed)];
        let at = self.used + self.output[self.used..end].find(|c| stray_byte(c).is_some())?;
        let exchange = self.ends.partition_point(|&end| end <= at);
        let rest = self.output[at..self.ends[exchange]].replace("\r\n", "\n");
        Some(self.unwanted(exchange, rest.len()))
    }

    /// The last `length` bytes of this exchange should not be there.
    fn unwanted(&self, exchange: usize, length: usize) -> Fault {
        let printed = self.printed_in(exchange);
        let at = printed.len().saturating_sub(length);
        let wanted = printed.get(..at).unwrap_or_default();
        Fault::Output(Difference {
            place: Place::Stdout { exchange },
            expected: Side { text: wanted.into(), at: None },
            actual: Side { text: printed.as_str().into(), at: Some(wanted.len()) },
            nature: Nature::Text,
        })
    }
}

fn end_of_text(text: &str, output: &str) -> Option<usize> {
    let text = on_terminal(text);
    Some(output.find(&text)? + text.len())
}

fn end_of_match(pattern: &str, output: &str) -> Option<usize> {
    let pattern = python_pattern::compile(&on_terminal(pattern)).ok()?;
    Some(pattern.find(output).ok()??.end())
}
