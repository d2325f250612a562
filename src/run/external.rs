//! A referee of the course's own, as a player. docs/referees.md gives the protocol.
//!
//! The referee has a terminal too. So it never needs to flush, and one that waits when it should
//! answer is found out at once. It is spoken to only while the program is waiting or has ended, so
//! nothing depends on which of the two is quicker.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Player, RunConfig};
use crate::dialogue::Outcome;
use crate::dialogue::{Body, Exchange, Input, Printed, Recording, Start, Transcript};
use crate::error::{Error, Result};
use crate::sys::{Event, Keys, Launcher, Scratch, Session, can_type};
use crate::text::{decode, quote};

/// A dialogue that is longer than this is one that the referee forgot to end.
const MOST_TURNS: usize = 100_000;
/// A byte may take four characters, and a typed line holds a thousand.
const LONGEST_PIECE: usize = 240;

pub struct External<'a> {
    name: &'a str,
    stage: RunConfig<'a>,
    start: Arc<Start>,
    seed: u32,
    launcher: &'a Launcher,
    talk: RefCell<Option<Talk<'a>>>,
}

/// One run of the referee.
struct Talk<'a> {
    // The session is dropped first, so nothing is still writing when the folder goes.
    session: Session<'a>,
    _folder: Scratch,
    /// Whether the referee is waiting to be told more.
    is_asking: bool,
    /// What it has been told, a message for each exchange, and what it said to type after each.
    turns: Vec<(String, Option<Input>)>,
    /// Its answers, which add up to a transcript.
    body: Body,
    is_over: bool,
    ruling: Option<String>,
}

impl<'a> External<'a> {
    /// `launcher` must not be the one that runs the program.
    pub fn new(
        name: &'a str,
        stage: RunConfig<'a>,
        goal: &str,
        seed: u32,
        launcher: &'a Launcher,
    ) -> Self {
        let start = Start { arguments: vec![goal.to_owned()], ..Start::default() }.into();
        Self { name, stage, start, seed, launcher, talk: RefCell::default() }
    }

    /// Tells the referee all of the dialogue that it has not heard, with `close` as the last line.
    fn consult(&self, exchanges: &[Exchange<Vec<u8>>], close: &str) -> Result<Option<Input>> {
        let last = exchanges.len() - 1;
        let message = |index: usize| {
            message(&exchanges[index].stdout, if index == last { close } else { "?" })
        };
        let mut current = self.talk.borrow_mut();
        // A program that seemed to be asking may have gone on printing. A new referee then hears
        // the dialogue as it really was.
        let is_current = |talk: &Talk<'_>| {
            let newest = talk.turns.len().saturating_sub(1);
            talk.turns.last().is_none_or(|(told, _)| *told == message(newest))
        };
        let talk = match current.take().filter(is_current) {
            Some(talk) => current.insert(talk),
            None => current.insert(self.open()?),
        };
        for index in talk.turns.len()..=last {
            let typed = talk.hear(message(index)).map_err(|error| self.blame(error))?;
            if exchanges.get(index + 1).is_some_and(|next| next.typed != typed) {
                let error = Error::harness("answered one dialogue in two ways");
                return Err(self.blame(error.help("take its random choices from EXERCISER_SEED")));
            }
        }
        Ok(talk.turns[last].1.clone())
    }

    fn open(&self) -> Result<Talk<'a>> {
        let folder = self.launcher.new_folder()?;
        folder.put_all(&self.stage.executable.build_outputs)?;
        Ok(Talk {
            session: self.stage.open(&self.start, 0, self.seed, &folder, self.launcher)?,
            _folder: folder,
            is_asking: false,
            turns: Vec::new(),
            body: Body::default(),
            is_over: false,
            ruling: None,
        })
    }

    fn blame(&self, error: Error) -> Error {
        let goal = quote(&self.start.arguments[0]);
        let message =
            format!("the referee `{}`, with the goal {goal}, {}", self.name, error.message);
        Error::harness(message).help(
            error.help.unwrap_or_else(|| "mend the referee; this costs the student nothing".into()),
        )
    }
}

fn message(output: &[u8], close: &str) -> String {
    let lines = output.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let whole = Printed(line).to_string();
        if can_type(whole.trim_end().as_bytes()) {
            return whole;
        }
        line.chunks(LONGEST_PIECE).map(|piece| Printed(piece).to_string()).collect()
    });
    lines.collect::<String>() + close
}

impl Talk<'_> {
    /// Gives the referee one message, and takes in its answer.
    fn hear(&mut self, message: String) -> Result<Option<Input>> {
        if self.turns.len() == MOST_TURNS {
            return Err(Error::harness(format!("did not end the case within {MOST_TURNS} turns")));
        }
        let answer = self.ask(&message)?;
        let mut lines: Vec<&str> =
            answer.lines().map(str::trim_ascii_end).filter(|line| !line.is_empty()).collect();
        let last = lines.pop().unwrap_or_default();
        self.ruling = last.strip_prefix("= fail").map(|sentence| sentence.trim().to_owned());
        self.is_over = last.starts_with('=');
        if lines.is_empty() {
            lines.push("...");
        }
        if let Some(line) =
            lines.iter().find(|line| !["|", ":", "...", "#"].iter().any(|it| line.starts_with(it)))
        {
            return Err(Error::harness(format!("said {} in the middle of an answer", quote(line)))
                .help(
                    "only expected output may come before the last line; print notes to stderr",
                ));
        }
        for line in lines.into_iter().chain([if self.ruling.is_some() { "= stop" } else { last }]) {
            self.body.read(line).map_err(|error| Error {
                message: format!("gave a bad answer: {}", error.message),
                ..error
            })?;
        }
        let typed = self.body.last_typed().filter(|_| !self.is_over).cloned();
        if matches!(&typed, Some(Input::Line(text) | Input::Unfinished(text)) if !can_type(text)) {
            return Err(Error::harness("gave a line that a terminal cannot type"));
        }
        self.turns.push((message, typed.clone()));
        Ok(typed)
    }

    /// All that the referee says before it next waits or ends. That must close with a decision.
    fn ask(&mut self, message: &str) -> Result<String> {
        let (mut lines, mut said, mut notes) = (message.lines().peekable(), Vec::new(), Vec::new());
        loop {
            let event = if std::mem::take(&mut self.is_asking) {
                Event::Asks
            } else {
                self.session.wait()?
            };
            let output = self.session.take_output();
            said.extend(output.stdout);
            notes.extend(output.stderr);
            let trouble = match (event, lines.peek()) {
                (Event::Asks, Some(line)) => {
                    if self.session.type_keys(Keys::Line(line.as_bytes()))? {
                        lines.next();
                    }
                    continue;
                }
                (Event::Asks, None) if closes_with(&said, &[">", "^D", "="]) => {
                    self.is_asking = true;
                    return Ok(decode(&said).into_owned());
                }
                (Event::Ended(Outcome::Exited(0)), _) if closes_with(&said, &["="]) => {
                    return Ok(decode(&said).into_owned());
                }
                (Event::Asks, None) if !self.session.is_really_asking()? => continue,
                (Event::Asks, None) => format!(
                    "waited for more when it should have answered {}",
                    quote(message.lines().last().unwrap_or_default())
                ),
                (Event::Ended(Outcome::Exited(status)), _) => {
                    format!("exited with status {status} before the case was decided")
                }
                (Event::Ended(Outcome::Crashed { signal }), _) => {
                    format!("crashed on signal {signal}")
                }
                (Event::Ended(Outcome::OutOfTime(_) | Outcome::Slept(_)), _) => {
                    "did not answer in time".to_owned()
                }
                (Event::Ended(_), _) => "passed a limit".to_owned(),
            };
            let notes = decode(&notes);
            let ending: String = notes
                .lines()
                .skip(notes.lines().count().saturating_sub(8))
                .flat_map(|line| ["\n  ", line])
                .collect();
            return Err(Error::harness(trouble + &ending));
        }
    }
}

fn closes_with(said: &[u8], markers: &[&str]) -> bool {
    decode(said)
        .trim_end()
        .lines()
        .last()
        .is_some_and(|last| markers.iter().any(|marker| last.starts_with(marker)))
}

impl Player for External<'_> {
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        self.consult(so_far, "?")
    }

    fn expected(&self, run: &Recording) -> Result<Transcript> {
        let is_past_input = run.inputs().last() == Some(&Input::End);
        let close = match run.outcome {
            Outcome::StillAsking if !is_past_input => "?".to_owned(),
            Outcome::Exited(status) => format!("= exit {status}"),
            _ => "= stop".to_owned(),
        };
        let wanted_more = self.consult(&run.exchanges, &close)?.is_some();
        let mut body = self
            .talk
            .borrow_mut()
            .as_mut()
            .map(|talk| std::mem::take(&mut talk.body))
            .unwrap_or_default();
        if wanted_more {
            ["...", "= exit"].iter().try_for_each(|line| body.read(line))?;
        }
        body.finish(self.start.arguments[0].clone())
    }

    fn ruling(&self) -> Option<String> {
        let sentence = self.talk.borrow().as_ref()?.ruling.clone()?;
        Some(if sentence.is_empty() {
            "The referee found this dialogue wrong.".to_owned()
        } else {
            sentence
        })
    }
}
