//! `exerciser submit`, `viewsubmitted` and `marker`: the students' side of handing in.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use jiff::{SignedDuration, Timestamp};

use super::finish::Finish;
use super::output::{print_error, print_report, width};
use super::running::Running;
use crate::assignment::Assignment;
use crate::error::{Error, Result};
use crate::files::{Files, write_all_new};
use crate::handin::{HandIn, Published, Timing, files_to_hand_in};
use crate::history::Changes;
use crate::mark::Selection;
use crate::report::{Options, brief, handin as report, terminal};
use crate::results::{Results, Row};
use crate::submission::Submission;
use crate::text::{count, for_shell, visible, visible_lines};

/// Check the work in this folder, and hand it in
#[derive(Args)]
#[command(after_help = "Example:\n  /srv/cs101/lab6/submit")]
pub struct Submit {
    /// A published assignment's folder, which its own `submit` supplies
    published: PathBuf,
    /// Hand in whatever the cases say, without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    running: Running,
}

/// With less time than this left, running the cases first could make the work late.
const TIME_TO_CHECK: SignedDuration = SignedDuration::from_secs(60);

impl Submit {
    pub(super) fn run(&self) -> Result<Finish> {
        let published = Published::at(&self.published)?;
        let student = published.current_student()?;
        let timing = published.timing(student, Timestamp::now());
        if timing == Timing::TooLate {
            return Err(too_late(&published, student));
        }
        let files = files_to_hand_in(&published.assignment, Path::new("."), false)?;
        let is_urgent = timing == Timing::OnTime
            && published.timing(student, Timestamp::now() + TIME_TO_CHECK) != timing;
        let stored = if self.yes {
            let stored = published.hand_in(student, &files, None)?;
            self.check(&published.assignment, &files)?;
            stored
        } else {
            let held = is_urgent.then(|| published.hold(student, &files)).transpose()?;
            let is_right = self.check(&published.assignment, &files)?;
            let time = held.as_ref().map_or_else(Timestamp::now, |held| held.time);
            let concern = concern(&published, published.timing(student, time), is_right);
            if concern.is_some_and(|concern| !agrees(&concern)) {
                held.inspect(|held| published.discard(held));
                return print_report("Nothing was handed in.\n").map(|()| Finish::Loss);
            }
            hand_in_as_agreed(&published, student, &files, held)?
        };
        print_report(&report::receipt(&published, &stored, &files))?;
        if published.timing_of(&stored) == Timing::TooLate {
            Err(too_late(&published, student))
        } else {
            Ok(Finish::Clean)
        }
    }

    /// Says whether all is well. A fault of the harness never stands between a student and handing in.
    fn check(&self, assignment: &Assignment, files: &Files) -> Result<bool> {
        let Ok(results) =
            mark(assignment, files, &Selection::default(), &self.running).inspect_err(print_error)
        else {
            return Ok(false);
        };
        let options = Options::without_replay(false);
        print_report(&(brief::report(&results, &Changes::default(), &options, width()) + "\n"))?;
        Ok(!results.has_loss())
    }
}

fn hand_in_as_agreed(
    published: &Published,
    student: &str,
    files: &Files,
    held: Option<HandIn>,
) -> Result<HandIn> {
    match held {
        Some(held) if published.confirm(&held)? => Ok(held),
        Some(_) => Err(Error::input("that answer came too long after the deadline")
            .help("nothing was handed in now; what you handed in before still counts")),
        None if published.timing(student, Timestamp::now()) == Timing::TooLate => {
            Err(too_late(published, student))
        }
        None => published.hand_in(student, files, None),
    }
}

fn too_late(published: &Published, student: &str) -> Error {
    let due = published.show(published.due(student));
    Error::input(format!("it is too late to hand in {}: your deadline was {due}", published.name))
        .help("what you handed in before then still counts; if that is wrong, ask your TA")
}

/// Why a student might not want to hand this in after all.
fn concern(published: &Published, timing: Timing, is_right: bool) -> Option<String> {
    match timing {
        Timing::Late(days) => Some(format!(
            "This is {}. It would replace any earlier submission.",
            report::lateness(published, days)
        )),
        _ if is_right => None,
        _ => Some("Not everything is right.".to_owned()),
    }
}

fn agrees(concern: &str) -> bool {
    eprint!("{concern} Hand it in anyway? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && ["y", "yes"].contains(&&*answer.trim().to_lowercase())
}

/// It is the stored files that are marked, and not the folder that they came from.
fn mark(
    assignment: &Assignment,
    files: &Files,
    selection: &Selection,
    running: &Running,
) -> Result<Results> {
    running.with_marker(assignment, &[], |marker| {
        let copy = marker.workers[0].launcher()?.new_folder()?;
        copy.put_all(files)?;
        let mut results = marker.mark(&Submission::folder(copy.path())?, selection)?;
        results.name_files_within(copy.path());
        Ok(results)
    })
}

/// See what you have handed in, and whether this folder differs from it
#[derive(Args)]
#[command(after_help = "\
Examples:
  /srv/cs101/lab6/viewsubmitted --show
  /srv/cs101/lab6/viewsubmitted --number 1 --restore first-try/")]
pub struct ViewSubmitted {
    /// A published assignment's folder, which its own `viewsubmitted` supplies
    published: PathBuf,
    /// Which submission, as numbered in the list [default: the one that counts]
    #[arg(long, value_name = "N")]
    number: Option<usize>,
    /// Print its files
    #[arg(long)]
    show: bool,
    /// Copy its files into this folder; nothing there is overwritten
    #[arg(long, value_name = "DIR")]
    restore: Option<PathBuf>,
}

impl ViewSubmitted {
    pub(super) fn run(&self) -> Result<Finish> {
        let published = Published::at(&self.published)?;
        let student = published.current_student()?;
        let all = published.submissions_of(student)?;
        let index = match self.number {
            None => published.counting(&all),
            Some(number) if (1..=all.len()).contains(&number) => Some(number - 1),
            Some(number) => {
                return Err(Error::input(format!("there is no submission {number}"))
                    .help(format!("you have {}", count(all.len(), "submission"))));
            }
        };
        let files = index.map(|index| published.files(&all[index])).transpose()?;
        let working = files_to_hand_in(&published.assignment, Path::new("."), false).ok();
        print_report(&report::stored(
            &published,
            student,
            &all,
            index.zip(files.as_ref()),
            working.as_ref(),
        ))?;
        let Some(files) = files else { return Ok(Finish::Loss) };
        if self.show {
            print_report(&format!("\n{}", report::contents(&files)))?;
        }
        if let Some(folder) = &self.restore {
            write_all_new(folder, &files)?;
            print_report(&format!(
                "Restored {} into {}.\n",
                count(files.len(), "file"),
                visible(&folder.display().to_string())
            ))?;
        }
        Ok(Finish::Clean)
    }
}

/// See your marks, or run every case on what you handed in, once staff have released them
#[derive(Args)]
#[command(after_help = "Example:\n  /srv/cs101/lab6/marker --verbose")]
pub struct MarkerCommand {
    /// A published assignment's folder, which its own `marker` supplies
    published: PathBuf,
    /// Run only these cases (repeatable)
    #[arg(long = "case", value_name = "PATTERN")]
    cases: Vec<String>,
    /// Show every case's whole dialogue
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    running: Running,
}

impl MarkerCommand {
    pub(super) fn run(&self) -> Result<Finish> {
        let published = Published::at(&self.published)?;
        let student = published.current_student()?;
        let Some(assignment) = published.released()? else {
            print_report(&match published.closes() {
                closes if Timestamp::now() <= closes => format!(
                    "The marker opens after {}, once staff release it.\n",
                    published.show(closes)
                ),
                _ => "The marker opens once staff release it.\n".to_owned(),
            })?;
            return Ok(Finish::Loss);
        };
        let wants_a_run = self.verbose || !self.cases.is_empty();
        if let Some(feedback) = published.feedback_for(student)?.filter(|_| !wants_a_run) {
            let marker = published.folder.join("marker");
            let command = for_shell(&[&*marker.to_string_lossy(), "--case", "*"]);
            let text = format!("{feedback}\nTo run every case, the hidden ones too: {command}");
            return print_report(&(visible_lines(&text) + "\n")).map(|()| Finish::Clean);
        }
        let all = published.submissions_of(student)?;
        let Some(stored) = published.counting(&all).map(|index| &all[index]) else {
            return print_report(
                "You handed in nothing that counts, so there is nothing to mark.\n",
            )
            .map(|()| Finish::Loss);
        };
        let selection = Selection { patterns: self.cases.clone(), ..Selection::everything() };
        let results = mark(&assignment, &published.files(stored)?, &selection, &self.running)?;
        let options =
            Options { verbose: self.verbose, replay: &|row| replay_command(&published, row) };
        let marks = terminal::report(&results, &options);
        print_report(&format!(
            "{marks}This is your submission of {}.\n",
            report::when(&published, stored)
        ))?;
        Ok(Finish::clean_if(!results.has_loss()))
    }
}

/// The command that runs this row's case again, and shows all of it.
fn replay_command(published: &Published, row: &Row) -> Option<String> {
    let marker = published.folder.join("marker");
    shlex::try_join([&*marker.to_string_lossy(), "--case", &row.name, "--verbose"]).ok()
}
