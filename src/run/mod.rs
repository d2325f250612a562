//! The dialogue: a [`Player`] sits at the keyboard, and all that passes is recorded.

mod external;
mod referee;
mod script;

use std::ffi::OsString;
use std::sync::Arc;

pub use external::External;
pub use referee::{Next, Referee, Referees, Ruling};

use crate::build::Executable;
use crate::dialogue::{Exchange, Input, Recording, Start, Transcript};
use crate::dialogue::{Outcome, Stderr};
use crate::error::{Error, Result};
use crate::files::{read_start, really_lies_in};
use crate::sys::{Event, Job, Keys, Launcher, Limits, Output, Scratch, Session};

/// Says what to type, and what a right program would have printed.
pub trait Player {
    fn start(&self) -> Arc<Start> {
        Arc::default()
    }

    /// What to type now that the program asks, or `None` if there is nothing more. The same
    /// dialogue may be put more than once.
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>>;

    /// The transcript of a right program that made the same choices as this run did.
    /// A player that only types to the reference has none.
    fn expected(&self, _run: &Recording) -> Result<Transcript> {
        Err(Error::harness("exerciser has a bug: this player expects nothing"))
    }

    /// What would help a reader to make sense of that transcript, should the run fail.
    fn remark(&self, _run: &Recording) -> Option<String> {
        None
    }

    /// How many bytes a right program may be expected to print.
    fn output_size(&self) -> usize {
        0
    }

    /// The files to collect from the working folder, each with the size that is expected. `None`
    /// asks for every file that the program makes or changes.
    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(Vec::new())
    }

    /// Why the run fails, whatever its output is.
    fn ruling(&self) -> Option<String> {
        None
    }
}

/// How a program is run.
#[derive(Clone, Copy)]
pub struct RunConfig<'a> {
    pub executable: &'a Executable,
    /// `output` is the allowance beyond what is expected.
    pub limits: Limits,
    pub stderr: Stderr,
}

impl RunConfig<'_> {
    /// Starts the program in `folder`, which is fresh.
    fn open<'a>(
        self,
        start: &Start,
        player_output: usize,
        seed: u32,
        folder: &Scratch,
        launcher: &'a Launcher,
    ) -> Result<Session<'a>> {
        let Self { executable, limits, stderr } = self;
        let arguments = start.arguments.iter().map(OsString::from);
        launcher.run(&Job {
            command: &executable.command.iter().cloned().chain(arguments).collect::<Vec<_>>(),
            name: executable.name.as_deref(),
            piped: start.piped.clone(),
            folder: folder.path(),
            access: &executable.access,
            variables: executable.variables(seed),
            stderr,
            limits: Limits {
                cpu: limits.cpu + executable.start_up,
                output: self.room_for(player_output),
                memory: if executable.is_sanitized { 4 * limits.memory } else { limits.memory },
                disk: limits.disk + folder.usage(),
                ..limits
            },
        })
    }

    fn room_for(self, expected: usize) -> usize {
        self.limits.output + 2 * expected
    }
}

/// Runs the program once, in a fresh folder. `seed` is for a pinned `rand()`.
pub fn play(
    stage: RunConfig<'_>,
    player: &dyn Player,
    seed: u32,
    launcher: &Launcher,
) -> Result<Recording> {
    let (start, wanted, folder) = (player.start(), player.files(), launcher.new_folder()?);
    // A file that the case asks for must be written now, and not handed in.
    let is_wanted = |name: &str| wanted.iter().flatten().any(|(other, _)| *other == name);
    let build_outputs = stage.executable.build_outputs.iter().filter(|(name, _)| !is_wanted(name));
    let before: Vec<_> = build_outputs.chain(&stage.executable.given).chain(&start.given).collect();
    folder.put_all(before.iter().copied())?;

    let session = stage.open(&start, player.output_size(), seed, &folder, launcher)?;
    let mut exchanges = vec![Exchange::default()];
    let outcome = converse(session, player, &mut exchanges)?;
    if wanted.as_ref().is_none_or(|files| !files.is_empty()) && folder.is_on_full_disk() {
        return Err(Error::harness("the disk is full, so the program could not write its files")
            .help("free some space, or set TMPDIR to a folder on another disk"));
    }
    let collect = |(name, size): (&str, usize)| {
        Some((name.to_owned(), read_written(&folder, name, stage.room_for(size))?))
    };
    let files = match &wanted {
        Some(wanted) => wanted.iter().copied().filter_map(collect).collect(),
        None => {
            // The limit on disk bounds these.
            let whole =
                |name: String| read_written(&folder, &name, usize::MAX).map(|bytes| (name, bytes));
            let all = folder.files().into_iter().filter_map(whole);
            all.filter(|file| before.iter().rfind(|(name, _)| *name == file.0) != Some(&file))
                .collect()
        }
    };
    let mut run = Recording { start, seed, exchanges, outcome, files };
    if stage.stderr == Stderr::Merged {
        run.set_trace_apart();
    }
    if stage.stderr != Stderr::Compared {
        run.shorten_trace(folder.path());
    }
    launcher.take_back(folder);
    Ok(run)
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
            player.reply(exchanges)?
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

/// A link to a file elsewhere is not a file that the program wrote. Of one that is far too large,
/// the start is enough to show that it is wrong.
fn read_written(folder: &Scratch, name: &str, limit: usize) -> Option<Vec<u8>> {
    let path = folder.path().join(name);
    really_lies_in(&path, folder.path()).then(|| read_start(&path, limit).ok())?
}
