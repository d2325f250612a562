//! `exerciser explore`

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::finish::Finish;
use super::output::{print_report, print_text};
use super::running::Running;
use crate::assignment::Assignment;
use crate::build::Reference;
use crate::error::{Error, Result, suggest};
use crate::explore::{Improviser, Search, explore};
use crate::report::exploration;
use crate::submission::Submission;
use crate::{author, builtin};

/// Search for the shortest dialogue that a submission gets wrong
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser explore lab6
  exerciser explore hw3 student/ --save edges/zero")]
pub struct Explore {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A folder, source files or a built binary [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A command to run as the program
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Add what is found to the assignment, as a case with this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Which of the assignment's programs [default: the first]
    #[arg(long, value_name = "NAME")]
    program: Option<String>,
    /// Show the whole dialogue and every slip
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    running: Running,
}

impl Explore {
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = builtin::open(&self.assignment)?;
        if let Some(name) = &self.save {
            builtin::own_folder(&self.assignment)?;
            author::check_new_name(&assignment, name)?;
        }
        let index = self.program(&assignment)?;
        let submission = Submission::new(&self.paths, &self.command, &assignment.programs[index])?;
        let found = self.running.with_marker(&assignment, &self.paths, |marker| {
            let examiner = &marker.examiner;
            let workers = &mut *marker.workers;
            let reference;
            let mut search: Box<dyn Search> = match &assignment.programs[index].explore {
                Some(name) => builtin::search(name, &assignment)?,
                None => {
                    let launcher = workers[0].launcher()?;
                    reference = Reference::find(&assignment, launcher)?
                        .ok_or_else(|| no_reference(&assignment))?;
                    Box::new(Improviser::new(examiner, &reference, index, workers)?)
                }
            };
            explore(examiner, workers, marker.progress, &submission, index, &mut *search)
        })?;
        print_report(&exploration::report(&found, self.verbose))?;
        if let Some(name) = &self.save {
            let saved = found
                .as_case
                .as_ref()
                .map(|case| author::save(&self.assignment, name, case))
                .transpose()?;
            print_text(saved.as_deref().unwrap_or("There is nothing to save."))?;
        }
        Ok(Finish::clean_if(found.fault.is_none()))
    }

    fn program(&self, assignment: &Assignment) -> Result<usize> {
        let Some(wanted) = &self.program else { return Ok(0) };
        let names = assignment.programs.iter().map(|program| program.name.as_str());
        names.clone().position(|name| name == wanted).ok_or_else(|| {
            Error::input(format!("there is no program called `{wanted}`"))
                .help(suggest(wanted, names))
        })
    }
}

fn no_reference(assignment: &Assignment) -> Error {
    Error::input(format!("{} has no reference to explore against", assignment.name))
        .help("a student's copy leaves it out, so use `check`; staff can name one in the manifest")
}
