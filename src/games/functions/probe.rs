//! Typing calls to a student's functions, one after another.
//!
//! A check is written as if it could wait for each answer. It is really run again from its start
//! whenever the program asks for a line, and stops at the first call that has no answer yet.

use crate::dialogue::{Exchange, Reply};
use crate::text::decode;

/// Why a check stops short of saying that its function is right.
pub enum Stop {
    /// This must be typed before it can go on.
    Type(String),
    /// With a sentence for the student.
    Wrong(String),
    /// With the reason why it cannot tell.
    Untested(String),
}

pub type Checked<T = ()> = Result<T, Stop>;

pub struct Probe<'a> {
    /// Those that follow a typed line, and that the check has yet to read.
    unread: std::slice::Iter<'a, Exchange<Vec<u8>>>,
}

pub struct Answer {
    pub printed: String,
    pub ending: Ending,
}

#[derive(PartialEq)]
pub enum Ending {
    Returned {
        value: String,
        changes: String,
    },
    /// The function is not there, or does not take such arguments.
    Refused(String),
    WaitsForInput,
}

impl<'a> Probe<'a> {
    pub fn new(dialogue: &'a [Exchange<Vec<u8>>]) -> Self {
        Self { unread: dialogue[1..].iter() }
    }

    pub fn ask(&mut self, line: impl FnOnce() -> String) -> Checked<Answer> {
        let Some(exchange) = self.unread.next() else { return Err(Stop::Type(line())) };
        let output = decode(&exchange.stdout);
        let (end, ending) = match Reply::ending(&output) {
            Some((at, Reply::Returned { value, changes })) => {
                (at, Ending::Returned { value: value.to_owned(), changes: changes.to_owned() })
            }
            Some((at, Reply::Refused(why) | Reply::Raised(why))) => {
                (at, Ending::Refused(why.to_owned()))
            }
            None => (output.len(), Ending::WaitsForInput),
        };
        Ok(Answer { printed: output[..end].to_owned(), ending })
    }
}

impl Answer {
    /// Its value and what it changed. The rule on signatures speaks of a function that cannot be called.
    pub fn returned(&self) -> Checked<(&str, &str)> {
        match &self.ending {
            Ending::Returned { value, changes } => Ok((value, changes)),
            Ending::Refused(why) => Err(Stop::Untested(format!("Not called: {why}."))),
            Ending::WaitsForInput => {
                Err(Stop::Wrong("It waits for input here, and should not.".to_owned()))
            }
        }
    }

    pub fn is_true(&self) -> Checked<bool> {
        Ok(!["false", "0", r"'\0'", "nothing"].contains(&self.returned()?.0))
    }
}
