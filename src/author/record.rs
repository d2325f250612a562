//! Recording cases from the reference.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use super::pending;
use super::typist::{Keyboard, Typist};
use crate::assignment::{Assignment, LARGEST_TRANSCRIPT, transcript_file};
use crate::build::{Executable, Plan, Reference};
use crate::diagnose::{Reader, explain, explain_ending};
use crate::dialogue::{
    self, Input, Recording, Start, Transcript, bare_object, nearly_zero, refused_call, transcribe,
};
use crate::dialogue::{LONGEST_WITH_TOLERANCES, Outcome, Stderr, exact_long_floats};
use crate::error::{Error, Result};
use crate::files::{self, read_limited};
use crate::judge::{BadEnding, Comparison};
use crate::mark::{Examiner, Standard};
use crate::run::Scripted;
use crate::sys::Launcher;
use crate::text::{count, pattern, quote, shorten, thousands};

/// What all the cases of one command have in common.
pub struct Take {
    pub description: String,
    pub start: Start,
    /// Stop where the input runs out, and do not end it.
    pub stops: bool,
    /// Expect the exit status even if it is 0.
    pub names_status: bool,
}

pub struct Recorded {
    pub case: String,
    pub fate: Fate,
    pub notes: Vec<String>,
    /// What would make the case unfair, each with its remedy.
    pub warnings: Vec<String>,
}

pub enum Fate {
    /// With the file's text. A case that was there already is left pending, and not replaced.
    Saved {
        path: PathBuf,
        text: String,
        is_pending: bool,
    },
    Unchanged,
    /// The reference ended in a way that no case should expect.
    Refused(String),
}

pub struct Recorder<'a> {
    /// Its assignment is a draft, and its policy forgives nothing.
    examiner: &'a Examiner<'a>,
    folder: &'a Path,
    launcher: &'a Launcher,
    reference: Reference,
    /// By the program's index.
    built: BTreeMap<usize, Executable>,
    /// Whether a second has yet to be let pass between two runs.
    must_wait: bool,
}

impl<'a> Recorder<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        folder: &'a Path,
        launcher: &'a Launcher,
    ) -> Result<Self> {
        let reference = Reference::require(examiner.assignment, launcher)?;
        let must_wait = reads_a_clock(&reference, examiner.assignment)?;
        Ok(Self { examiner, folder, launcher, reference, built: BTreeMap::new(), must_wait })
    }

    pub fn record(&mut self, name: &str, keyboard: &Keyboard<'_>, take: &Take) -> Result<Recorded> {
        let examiner = self.examiner;
        let assignment = examiner.assignment;
        let place = assignment.cases().find(|(_, case)| case.name == name);
        let (program, seed) = place.map_or((0, 1), |(group, case)| (group.program, case.seed));
        let comparison = place.and_then(|(group, _)| group.comparison);
        if matches!(comparison, Some(Comparison::Pattern | Comparison::Check50)) {
            return Err(Error::input(format!(
                "the group of `{name}` compares by pattern, which cannot be recorded"
            ))
            .help("write the case by hand, or give it a name that puts it in another group"));
        }
        if place.is_some_and(|(_, case)| case.script.test().is_some()) {
            return Err(Error::input(format!("`{name}` is a unit test, which cannot be recorded"))
                .help("give the case another name"));
        }
        let executable = match self.built.entry(program) {
            Entry::Occupied(built) => &*built.into_mut(),
            Entry::Vacant(place) => {
                place.insert(self.reference.build(assignment, program, self.launcher)?)
            }
        };
        let takes_calls = assignment.programs[program].takes_calls();
        let is_tolerant = comparison.is_none();
        let mut typist = Typist::new(keyboard, take.start.clone(), !take.stops);
        let launch = examiner.launch(executable, &typist, seed);
        let stderr = launch.config.stderr;
        let mut run = launch.play(&typist, self.launcher)?;
        if chokes_on_end(&run) {
            typist.repeat_without_end();
            run = launch.play(&typist, self.launcher)?;
        }
        typist.catch_up(&run.exchanges);

        let mut recorded = Recorded {
            case: name.to_owned(),
            fate: Fate::Unchanged,
            notes: notes(&run, &typist, keyboard, take, takes_calls),
            warnings: Vec::new(),
        };
        if let Some(why) = refused_call(&run).filter(|_| takes_calls) {
            return Ok(Recorded { fate: Fate::Refused(why), notes: Vec::new(), ..recorded });
        }
        let Some(mut new) = transcribe(&run, take.names_status, stderr, is_tolerant) else {
            return Ok(Recorded {
                fate: Fate::Refused(explain_ending(
                    BadEnding::Abnormal(run.outcome),
                    &run,
                    Reader::Author,
                )),
                notes: Vec::new(),
                ..recorded
            });
        };
        new.description.clone_from(&take.description);
        if takes_calls {
            recorded.warnings.extend(bare_object(&run).into_iter().chain(nearly_zero(&run)));
        } else {
            recorded.notes.extend(note_on_floats(&new, &run, is_tolerant));
        }
        if std::mem::take(&mut self.must_wait) {
            wait_for_next_second();
        }
        let again = examiner.test(
            executable,
            &Scripted::from(&new),
            seed,
            Standard::Dialogue(program),
            self.launcher,
        )?;
        if again.judgement.fault.is_some() {
            let remedy = if assignment.pin_rand {
                ""
            } else {
                "For random numbers, set pin_rand = true in the manifest. "
            };
            recorded.warnings.push(format!(
                "A second run was different, so a right program would fail this case. {} {remedy}Put a placeholder such as {{{{any}}}} where the text varies, or let a referee play the case.",
                explain(&again, Reader::Author)
            ));
        }
        if run.exception.is_some() {
            recorded.warnings.push(
                "The reference ended with an uncaught error. Mend it, and record the case again."
                    .to_owned(),
            );
        }
        if place.is_none() {
            recorded.warnings.push(format!(
                "No group has this case, so it is never run. Add {} to a group's `cases`.",
                quote(name)
            ));
        }
        recorded.fate = self.save(name, new, &run, stderr)?;
        Ok(recorded)
    }

    fn save(
        &self,
        name: &str,
        mut new: Transcript,
        run: &Recording,
        stderr: Stderr,
    ) -> Result<Fate> {
        let mut path = self.folder.join(transcript_file(name));
        let is_pending = path.exists();
        let stored = read_limited(&path, LARGEST_TRANSCRIPT).ok();
        if let Some(old) = stored.and_then(|bytes| dialogue::parse(name, &bytes).ok()) {
            if new.description.is_empty() {
                new.description.clone_from(&old.description);
            }
            let has_same_files =
                old.files.iter().map(|it| &it.0).eq(new.files.iter().map(|it| &it.0));
            if old.has_input_of(&new) && has_same_files {
                let kept = pending::updated(
                    &Transcript { ending: new.ending, ..old.clone() },
                    run,
                    stderr == Stderr::Compared,
                );
                new = Transcript { description: new.description.clone(), ..kept.unwrap_or(new) };
            }
            if old == new {
                return Ok(Fate::Unchanged);
            }
        }
        if is_pending {
            path.as_mut_os_string().push(pending::SUFFIX);
        }
        let text = new.to_string();
        if text.len() > LARGEST_TRANSCRIPT {
            return Ok(Fate::Refused(format!(
                "The transcript would be over the limit of {LARGEST_TRANSCRIPT} bytes."
            )));
        }
        files::write(&path, text.as_bytes())?;
        Ok(Fate::Saved { path, text, is_pending })
    }
}

fn notes(
    run: &Recording,
    typist: &Typist<'_>,
    keyboard: &Keyboard<'_>,
    take: &Take,
    takes_calls: bool,
) -> Vec<String> {
    let unread = typist
        .inputs
        .borrow()
        .iter()
        .skip(run.exchanges.len() - 1)
        .filter(|input| **input != Input::End)
        .count();
    let mut notes = Vec::new();
    if unread > 0 {
        notes.push(format!(
            "The reference ended with {} of the input unread, which the case leaves out.",
            count(unread, "line")
        ));
    }
    if matches!(keyboard, Keyboard::Script(_)) && run.start.piped.is_some() {
        notes.push("This input is too long to type, so the case pipes it.".to_owned());
    }
    match run.outcome {
        Outcome::StillAsking if !take.stops => notes.push("The reference wanted more input, so the case stops at its last prompt.".to_owned()),
        Outcome::Exited(status @ 1..) => notes.push(format!("The case expects exit status {status}. To allow any, make its last line `= exit`.")),
        _ if run.inputs().last() == Some(&Input::End) && !takes_calls => notes.push(
            "The case ends the input (^D), which students must then handle. --stop leaves that out.".to_owned()),
        _ => {}
    }
    notes
}

fn note_on_floats(case: &Transcript, run: &Recording, is_tolerant: bool) -> Option<String> {
    let exact = exact_long_floats(case);
    let first = shorten(exact.first()?, 0, 40);
    let outputs =
        run.exchanges.iter().map(|it| &it.stdout).chain(run.files.iter().map(|(_, it)| it));
    let remedy = if !is_tolerant {
        "Only `compare = \"words\"` with a tolerance allows for that in its group.".to_owned()
    } else if outputs.map(Vec::len).any(|size| size > LONGEST_WITH_TOLERANCES) {
        format!(
            "Output over {} bytes gets no tolerance, so give its group `compare = \"words\"` with one.",
            thousands(LONGEST_WITH_TOLERANCES)
        )
    } else {
        format!("To allow for that, write {{{{{first} +- 1e-4%}}}} in its place.")
    };
    Some(format!(
        "{} must match exactly, such as {first}, and a right program may round otherwise. {remedy}",
        count(exact.len(), "long number")
    ))
}

/// Most programs that talk to a person were never meant to meet the end of their input.
fn chokes_on_end(run: &Recording) -> bool {
    run.inputs().last() == Some(&Input::End)
        && (!matches!(run.outcome, Outcome::Exited(_)) || run.exception.is_some())
}

/// Whether the reference's code, or a command in one of its strings, names the time or the date.
fn reads_a_clock(reference: &Reference, assignment: &Assignment) -> Result<bool> {
    let clock = pattern!(r"(?i)time|date|clock");
    for program in 0..assignment.programs.len() {
        let plan = Plan::new(assignment, program, &reference.submission)?;
        let files = plan.sources().into_iter().flat_map(|sources| &sources.files);
        for parsed in files.filter_map(|file| file.parsed.as_ref()) {
            if clock.is_match(&parsed.source.without_comments()) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Two runs within one second get the same numbers from `srand(time(0))`. `time` may lag a tick.
fn wait_for_next_second() {
    let into_second = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |now| now.subsec_millis());
    thread::sleep(Duration::from_millis((1020 - into_second).into()));
}
