//! `exerciser debug`

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use clap::Args;

use super::finish::Finish;
use super::output::print_text;
use super::running::Running;
use crate::build::{Copied, Executable, Plan, add_debug_information, build_for_debugging};
use crate::builtin;
use crate::dialogue::{Input, Recording};
use crate::error::{Cannot, Error, Result};
use crate::files::write;
use crate::language::INPUT;
use crate::mark::Selection;
use crate::results::{Results, Row};
use crate::submission::Submission;
use crate::text::for_shell;

/// Leave a folder in which one case can be run by hand, or under a debugger
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser debug lab6 ninth-move/row")]
pub struct Debug {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A case, or a group or a pattern, of which the first that fails is taken
    case: String,
    /// A folder or source files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Debug {
    pub(super) fn run(&self) -> Result<Finish> {
        let mut assignment = builtin::open(&self.assignment)?;
        add_debug_information(&mut assignment);
        let submission = Submission::new(&self.paths, &[], &assignment.programs[0])?;
        let selection = Selection { patterns: vec![self.case.clone()], ..Selection::everything() };
        let directions = self.running.with_marker(&assignment, &self.paths, |marker| {
            let results = marker.mark(&submission, &selection)?;
            let (row, run) = worth_debugging(&results)?;
            let plan = Plan::new(&assignment, row.program, &submission)?;
            let executable = build_for_debugging(&plan, marker.workers[0].launcher()?)?
                .map_err(|_| not_run())?;
            leave_folder(&row.name, &executable, run)
        })?;
        print_text(&directions).map(|()| Finish::Clean)
    }
}

/// A referee's row holds the very run that it found fault with.
fn worth_debugging(results: &Results) -> Result<(&Row, &Recording)> {
    let played = results.rows.iter().filter_map(|row| Some((row, &row.played()?.run)));
    let (row, run) = played.min_by_key(|(row, _)| !row.went_wrong()).ok_or_else(not_run)?;
    if run.test.is_some() {
        return Err(Error::input(format!(
            "`{}` is a unit test, which has no input to replay",
            row.name
        ))
        .help("run it with its own framework, or in your editor"));
    }
    Ok((row, run))
}

fn not_run() -> Error {
    Error::input("that case could not be run").help("`exerciser check` says why")
}

/// It says how to use the folder.
fn leave_folder(case: &str, executable: &Executable, run: &Recording) -> Result<String> {
    let private = Permissions::from_mode(0o700);
    let made = tempfile::Builder::new().prefix("exerciser-debug-").permissions(private).tempdir();
    let folder = made.cannot("make a folder")?.keep();
    let Copied { mut command, variables } = executable.copy_into(&folder, run.seed)?;
    command.extend(run.start.arguments.iter().cloned());
    for (name, bytes) in &run.start.given {
        write(&folder.join(name), bytes)?;
    }
    write(&folder.join(INPUT), &input_of(run))?;
    let set_up = set_up(&folder, &variables);
    let mut text = format!(
        "{} has a copy of your program, and the input of {case}.\n\n\
         Run it:\n  ({set_up} && {} < {INPUT})",
        folder.display(),
        for_shell(&command)
    );
    if let Some(debugger) = executable.language.and_then(|language| language.debugger(&command)) {
        if let Some((name, content)) = debugger.file {
            write(&folder.join(name), content.as_bytes())?;
        }
        text += &format!(
            "\n\nRun it under {}:\n  ({set_up} && {})\n{}",
            debugger.name, debugger.command, debugger.tip
        );
    }
    Ok(text + "\n\nMend your own file, and not this copy.")
}

fn set_up(folder: &Path, variables: &[(String, String)]) -> String {
    let quoted = |text: &str| for_shell(&[text]);
    let settings: Vec<_> =
        variables.iter().map(|(name, value)| format!("{name}={}", quoted(value))).collect();
    format!("cd {} && export {}", quoted(&folder.to_string_lossy()), settings.join(" "))
}

fn input_of(run: &Recording) -> Vec<u8> {
    let mut bytes = run.start.piped.as_deref().cloned().unwrap_or_default();
    for input in run.inputs() {
        match input {
            Input::Line(text) => bytes.extend(text.iter().chain(b"\n")),
            Input::Unfinished(text) => bytes.extend(text),
            Input::End => break,
        }
    }
    bytes
}
