//! `exerciser record`

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::finish::Finish;
use super::output::print_report;
use super::review;
use super::running::Running;
use crate::assignment::{Assignment, Folder, check_case_name};
use crate::author::{Fate, Keyboard, Person, Recorder, Take};
use crate::builtin;
use crate::dialogue::Start;
use crate::error::{Cannot, Error, Result};
use crate::files::{file_name, read_limited, stays_inside};
use crate::report::authoring;

/// Record a case from the reference, typed live or piped in
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser record hw3 small-sum                       use the program yourself
  echo 3 4 | exerciser record hw3 small-sum            or give its input
  exerciser record hw3 --inputs inputs/                a case for each file
  exerciser record hw3 top --give in.txt -- in.txt 3   with a file and arguments")]
pub struct Record {
    /// A folder that holds assignment.toml
    assignment: PathBuf,
    /// The case's name; with --inputs, a folder of cases to put them in
    #[arg(required_unless_present = "inputs")]
    case: Option<String>,
    /// Arguments for the program
    #[arg(last = true)]
    arguments: Vec<String>,
    /// Record a case for each file in this folder, with the file as its input
    #[arg(long, value_name = "FOLDER")]
    inputs: Option<PathBuf>,
    /// Put this file in the program's working folder (repeatable)
    #[arg(long, value_name = "FILE")]
    give: Vec<PathBuf>,
    /// Hand over the input through a plain pipe, all at once, and type nothing
    #[arg(long, conflicts_with = "stop")]
    pipe: bool,
    /// Stop the case where the input runs out, and do not end the input
    #[arg(long)]
    stop: bool,
    /// Expect the reference's exit status even if it is 0
    #[arg(long)]
    exit_status: bool,
    /// What the case tests, which is shown when it fails
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    description: String,
    #[command(flatten)]
    running: Running,
}

const LARGEST_INPUT: usize = 100_000_000;

impl Record {
    pub(super) fn run(&self) -> Result<Finish> {
        let folder = builtin::own_folder(&self.assignment)?;
        let cases = self.cases()?;
        let take = self.take()?;
        let names: Vec<String> = cases.iter().map(|(name, _)| name.clone()).collect();
        names.iter().try_for_each(|name| check_case_name(name))?;
        let assignment = Assignment::draft(Folder::Disk(folder.to_owned()), &names)?;
        self.running.with_marker(&assignment, &[], |marker| {
            marker.examiner.policy.forgive_nothing();
            let mut recorder =
                Recorder::new(&marker.examiner, folder, marker.workers[0].launcher()?)?;
            let mut all_saved = true;
            for (name, file) in &cases {
                let keyboard = self.keyboard(file.as_deref())?;
                let mut recorded = recorder.record(name, &keyboard, &take)?;
                recorded.warnings.extend(self.forgotten_file(&take.start));
                let is_live = matches!(keyboard, Keyboard::Live(_));
                let report = authoring::recorded(
                    &recorded,
                    !is_live && file.is_none(),
                    &review::command(folder),
                );
                print_report(&format!("{}{report}", if is_live { "\n" } else { "" }))?;
                all_saved &= !matches!(recorded.fate, Fate::Refused(_));
            }
            Ok(Finish::clean_if(all_saved))
        })
    }

    /// Each case's name, and the file that holds its input.
    fn cases(&self) -> Result<Vec<(String, Option<PathBuf>)>> {
        let name =
            self.case.as_deref().map(|name| name.trim_end_matches(".snap").trim_end_matches('/'));
        let Some(inputs) = &self.inputs else {
            return Ok(vec![(name.unwrap_or_default().to_owned(), None)]);
        };
        let mut files = Folder::Disk(inputs.clone()).list("")?;
        files.retain(|file| ![".out", ".ans"].iter().any(|answer| file.ends_with(answer)));
        files.sort();
        if files.is_empty() {
            return Err(Error::input(format!("there is no input file in {}", inputs.display()))
                .help("name a folder with a file for each case"));
        }
        let mut cases = Vec::new();
        for file in &files {
            let own = case_name(file, &files);
            let case = match name {
                Some(folder) => format!("{folder}/{own}"),
                None => own,
            };
            cases.push((case, Some(inputs.join(file))));
        }
        Ok(cases)
    }

    fn take(&self) -> Result<Take> {
        if self.arguments.iter().any(|argument| argument.contains('\n')) {
            return Err(Error::input("an argument cannot hold a line break")
                .help("give that text as input or in a file"));
        }
        let given = self.give.iter().map(|path| Ok((self.name_for(path), read(path)?)));
        let given: BTreeMap<_, _> = given.collect::<Result<_>>()?;
        Ok(Take {
            description: self.description.clone(),
            start: Start {
                arguments: self.arguments.clone(),
                given: given.into_iter().collect(),
                piped: None,
            },
            stops: self.stop,
            names_status: self.exit_status,
        })
    }

    /// A given file keeps its folders only if an argument names it with them.
    fn name_for(&self, given: &Path) -> String {
        let as_argument = self
            .arguments
            .iter()
            .find(|argument| given == Path::new(argument) && stays_inside(argument));
        as_argument.cloned().unwrap_or_else(|| file_name(given))
    }

    fn forgotten_file(&self, start: &Start) -> Option<String> {
        let name = self
            .arguments
            .iter()
            .find(|name| Path::new(name).is_file() && !is_given(name, start))?;
        Some(format!(
            "The program runs in a folder of its own, where there is no {name}. If it should read that, add --give {name}."
        ))
    }

    fn keyboard(&self, file: Option<&Path>) -> Result<Keyboard<'static>> {
        let input = match file {
            Some(file) => read(file)?,
            None if io::stdin().is_terminal() && !self.pipe => {
                eprintln!(
                    "The reference is about to start. Ctrl-D ends the input, and Ctrl-C saves nothing.\n"
                );
                return Ok(Keyboard::Live(&User));
            }
            None => read_stdin()?,
        };
        Ok(if self.pipe { Keyboard::Piped(input.into()) } else { Keyboard::Script(input) })
    }
}

/// A file's name loses its extension, unless that is all that tells it from another of `files`.
fn case_name(file: &str, files: &[String]) -> String {
    let own = stem(file);
    let is_shared = files.iter().any(|other| other != file && stem(other) == own);
    if is_shared { file.to_owned() } else { own }
}

fn stem(file: &str) -> String {
    Path::new(file).with_extension("").to_string_lossy().into_owned()
}

fn is_given(name: &str, start: &Start) -> bool {
    start.given.iter().any(|(given, _)| given == name.trim_start_matches("./"))
}

fn read_stdin() -> Result<Vec<u8>> {
    let mut input = Vec::new();
    io::stdin().take(LARGEST_INPUT as u64 + 1).read_to_end(&mut input).cannot("read the input")?;
    if input.len() > LARGEST_INPUT {
        return Err(Error::input(format!("the input is over the limit of {LARGEST_INPUT} bytes"))
            .help("record a smaller case"));
    }
    Ok(input)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, LARGEST_INPUT)
        .map_err(|why| Error::unreadable(path, why).help("check the file's name"))
}

/// Whoever is at this terminal. The reference is their own, so its output is shown as it is.
struct User;

impl Person for User {
    fn show(&self, output: &[u8]) {
        let _ = io::stderr().write_all(output);
    }

    fn type_line(&self) -> Result<Option<Vec<u8>>> {
        io::stdin().lock().split(b'\n').next().transpose().cannot("read the keyboard")
    }
}
