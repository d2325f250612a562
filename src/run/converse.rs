//! The dialogue with a running program: it asks, the player answers, and a scribe writes it down.

use super::{Player, chatter};
use crate::dialogue::{BEFORE_REPLY, Exchange, Input, Outcome};
use crate::error::Result;
use crate::sys::{Event, Keys, Output, Session};

pub struct Scribe {
    /// Never empty.
    pub exchanges: Vec<Exchange<Vec<u8>>>,
    pub sets_chatter_aside: bool,
    /// Whether the program is the call driver.
    pub has_replies: bool,
}

impl Scribe {
    fn record(&mut self, mut output: Output) {
        if self.sets_chatter_aside {
            chatter::set_aside(&mut output);
        }
        if let Some(current) = self.exchanges.last_mut() {
            if self.has_replies {
                add_with_replies(&mut current.stdout, &output.stdout);
            } else {
                current.stdout.extend(output.stdout);
            }
            current.stderr.extend(output.stderr);
        }
    }
}

/// Each reply starts a line, whatever the call printed.
fn add_with_replies(printed: &mut Vec<u8>, more: &[u8]) {
    for &byte in more {
        if byte != BEFORE_REPLY {
            printed.push(byte);
        } else if printed.last().is_some_and(|&last| last != b'\n') {
            printed.push(b'\n');
        }
    }
}

pub fn converse(
    session: &mut Session<'_>,
    player: &dyn Player,
    scribe: &mut Scribe,
) -> Result<Outcome> {
    // A closed pipe gives its end to every read, so the terminal does too, within reason.
    const MOST_ENDS: usize = 20;
    let mut ends = 0;
    loop {
        let event = session.wait()?;
        scribe.record(session.take_output());
        if let Event::Ended(outcome) = event {
            return Ok(outcome);
        }
        session.stop_echo()?;
        let input = if ends == 0 {
            player.reply(&scribe.exchanges)?
        } else {
            (ends < MOST_ENDS).then_some(Input::End)
        };
        let keys = match &input {
            Some(Input::Line(line)) => Keys::Line(line),
            Some(Input::Unfinished(text)) => Keys::Unfinished(text),
            Some(Input::End) => Keys::EndOfInput,
            None if session.is_really_asking()? => return Ok(Outcome::StillAsking),
            None => continue,
        };
        if session.type_keys(keys)? {
            let is_end = input == Some(Input::End);
            scribe.exchanges.extend(input.filter(|_| ends == 0).map(Exchange::after));
            ends += usize::from(is_end);
        }
    }
}
