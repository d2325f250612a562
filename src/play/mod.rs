//! The dialogue: a [`Player`] sits at the keyboard, and all that passes is recorded.

mod referee;
mod script;

use std::path::Path;

pub use referee::{Next, Referee, Referees, Ruling};

use crate::compile::Executable;
use crate::error::{Error, Result};
use crate::files::{read_limited, really_lies_in};
use crate::sys::{Event, Job, Keys, Launcher, Limits, Outcome, Output, Session, Stderr};
use crate::transcript::{Exchange, Input, Recording, Transcript};

/// Says what to type, and what a right program would have printed.
pub trait Player {
    /// What to type now that the program asks, or `None` if there is nothing more. The same
    /// dialogue may be put more than once.
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Option<Input>;

    /// The transcript of a right program that made the same choices as this run did.
    fn expected(&self, run: &Recording) -> Result<Transcript>;

    /// What would help a reader to make sense of that transcript, should the run fail.
    fn remark(&self, _run: &Recording) -> Option<String> {
        None
    }

    /// How many bytes a right program may be expected to print.
    fn output_size(&self) -> usize {
        0
    }

    /// The files to collect from the working folder, each with the size that is expected.
    fn files(&self) -> Vec<(&str, usize)> {
        Vec::new()
    }
}

/// How a program is run.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub executable: &'a Executable,
    /// `output` is the allowance beyond what is expected.
    pub limits: Limits,
    pub stderr: Stderr,
}

/// Runs the program once, in a fresh folder. `seed` is for a pinned `rand()`.
pub fn play(
    stage: Stage<'_>,
    player: &dyn Player,
    seed: u32,
    launcher: &mut Launcher,
) -> Result<Recording> {
    let room_for = |size: usize| stage.limits.output + 2 * size;
    let folder = launcher.new_folder()?;
    let job = Job {
        command: &stage.executable.command,
        folder: folder.path(),
        reach: &stage.executable.reach,
        variables: stage.executable.variables(seed),
        stderr: stage.stderr,
        limits: Limits {
            cpu: stage.limits.cpu + stage.executable.start_up,
            output: room_for(player.output_size()),
            ..stage.limits
        },
    };
    let mut exchanges = vec![Exchange::default()];
    let outcome = converse(launcher.run(&job)?, player, &mut exchanges)?;
    if !player.files().is_empty() && folder.is_on_full_disk() {
        return Err(Error::harness("the disk is full, so the program could not write its files")
            .help("free some space, or set TMPDIR to a folder on another disk"));
    }
    let collect = |(name, size): (&str, usize)| {
        Some((name.to_owned(), read_written(folder.path(), name, room_for(size))?))
    };
    Ok(Recording {
        exchanges,
        outcome,
        files: player.files().into_iter().filter_map(collect).collect(),
    })
}

fn converse(
    mut session: Session<'_>,
    player: &dyn Player,
    exchanges: &mut Vec<Exchange<Vec<u8>>>,
) -> Result<Outcome> {
    // A closed pipe gives its end to every read, so the terminal does too, within reason.
    const MOST_ENDS: usize = 20;
    let mut ends = 0;
    loop {
        let event = session.wait()?;
        record(exchanges, session.take_output());
        if let Event::Ended(outcome) = event {
            return Ok(outcome);
        }
        let input = if ends == 0 {
            player.reply(exchanges)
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
            exchanges.extend(input.filter(|_| ends == 0).map(Exchange::after));
            ends += usize::from(is_end);
        }
    }
}

fn record(exchanges: &mut [Exchange<Vec<u8>>], output: Output) {
    if let Some(current) = exchanges.last_mut() {
        current.stdout.extend(output.stdout);
        current.stderr.extend(output.stderr);
    }
}

/// A link to a file elsewhere is not a file that the program wrote.
fn read_written(folder: &Path, name: &str, limit: usize) -> Option<Vec<u8>> {
    let path = folder.join(name);
    really_lies_in(&path, folder).then(|| read_limited(&path, limit).ok())?
}
