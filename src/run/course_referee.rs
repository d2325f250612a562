//! A referee of the course's own, which is a program. docs/referees.md gives the protocol.
//!
//! The referee has a terminal too. So it never needs to flush, and one that waits when it should
//! answer is found out at once. It is spoken to only while the program is waiting or has ended, so
//! nothing depends on which of the two is quicker.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use super::{Expectation, Launch, Player, RunConfig, Tester};
use crate::build::Executable;
use crate::dialogue::Outcome;
use crate::dialogue::{Body, Exchange, Input, Printed, Recording, Start, Stderr};
use crate::error::{Error, Result};
use crate::judge::Ruling;
use crate::sys::{Event, Keys, Launcher, Limits, MEGABYTE, Scratch, Session, can_type};
use crate::text::{decode, quote, with_numbers_masked};

/// A dialogue that is longer than this is one that the referee forgot to end.
const MOST_TURNS: usize = 100_000;
/// A byte may take four characters, and a typed line holds a thousand.
const LONGEST_PIECE: usize = 240;

const CONFIG: RunConfig = RunConfig {
    limits: Limits {
        cpu: Duration::from_secs(20),
        idle: Duration::from_secs(5),
        output: 20_000_000,
        memory: 1024 * MEGABYTE,
        stack: None,
        disk: 64 * MEGABYTE,
        processes: 256,
    },
    stderr: Stderr::Shown,
};

/// It tests one run, by asking the course's program.
pub struct CourseTester<'a> {
    name: &'a str,
    launch: Launch<'a>,
    start: Arc<Start>,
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

impl<'a> CourseTester<'a> {
    /// `launcher` must not be the one that runs the program.
    pub fn new(
        name: &'a str,
        executable: &'a Executable,
        goal: &str,
        seed: u32,
        launcher: &'a Launcher,
    ) -> Self {
        let start = Start { arguments: vec![goal.to_owned()], ..Start::default() }.into();
        let launch = Launch { executable, config: CONFIG, seed, is_hidden: false, reads: None };
        Self { name, launch, start, launcher, talk: RefCell::default() }
    }

    /// Tells the referee all of the dialogue that it has not heard, with `close` as the last line.
    fn consult(&self, exchanges: &[Exchange<Vec<u8>>], close: &str) -> Result<Option<Input>> {
        let last = exchanges.len() - 1;
        let mut current = self.talk.borrow_mut();
        let talk = match current.take().filter(|talk| talk.is_on_track(exchanges, close)) {
            Some(talk) => current.insert(talk),
            None => current.insert(self.open()?),
        };
        for index in talk.turns.len()..=last {
            let typed = talk
                .hear(message_at(exchanges, index, close))
                .map_err(|error| self.blame(error))?;
            if exchanges.get(index + 1).is_some_and(|next| next.typed != typed) {
                let error = Error::harness("answered one dialogue in two ways");
                return Err(self.blame(error.help("take its random choices from EXERCISER_SEED")));
            }
        }
        Ok(talk.turns[last].1.clone())
    }

    fn open(&self) -> Result<Talk<'a>> {
        let folder = self.launcher.new_folder()?;
        folder.put_all(&self.launch.executable.build_outputs)?;
        Ok(Talk {
            session: self.launch.open(&self.start, 0, false, &folder, self.launcher)?,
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

/// What the referee is told of one exchange. The dialogue's last one ends in `close`.
fn message_at(exchanges: &[Exchange<Vec<u8>>], index: usize, close: &str) -> String {
    message(&exchanges[index].stdout, if index + 1 == exchanges.len() { close } else { "?" })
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
    /// A program that seemed to be asking may have gone on printing, and a stored run may have
    /// been given up for a new one. A new referee must then hear the dialogue as it really is.
    fn is_on_track(&self, exchanges: &[Exchange<Vec<u8>>], close: &str) -> bool {
        let Some((told, _)) = self.turns.last() else { return true };
        let newest = self.turns.len() - 1;
        newest < exchanges.len() && *told == message_at(exchanges, newest, close)
    }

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
        let mut lines = message.lines().peekable();
        let mut said = Vec::new();
        let mut notes = Vec::new();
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
                (Event::Ended(outcome), _) if outcome.is_hang() => {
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

impl Player for CourseTester<'_> {
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        self.consult(so_far, "?")
    }
}

impl Tester for CourseTester<'_> {
    fn expect(&self, run: &Recording) -> Result<Expectation<'_>> {
        let is_past_input = run.inputs().last() == Some(&Input::End);
        let close = match run.outcome {
            Outcome::StillAsking if !is_past_input => "?".to_owned(),
            Outcome::Exited(status) => format!("= exit {status}"),
            _ => "= stop".to_owned(),
        };
        let wanted_more = self.consult(&run.exchanges, &close)?.is_some();
        let (mut body, sentence) =
            self.talk.take().map(|talk| (talk.body, talk.ruling)).unwrap_or_default();
        if wanted_more {
            body.read("...")?;
            body.read("= exit")?;
        }
        let transcript = Cow::Owned(body.finish(self.start.arguments[0].clone())?);
        Ok(Expectation { transcript, ruling: sentence.map(ruling), remark: None, ceiling: None })
    }
}

fn ruling(mut sentence: String) -> Ruling {
    if sentence.is_empty() {
        sentence = "The referee found this dialogue wrong.".to_owned();
    }
    Ruling { heading: with_numbers_masked(sentence.trim_end_matches('.')), sentence }
}
