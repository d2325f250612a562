//! `exerciser new`

use std::path::{PathBuf, absolute};

use clap::{ArgGroup, Args};

use super::finish::Finish;
use super::output::{command_line, print_text, print_warning};
use crate::assignment::{Assignment, Folder, Group, MANIFEST};
use crate::error::{Cannot, Result};
use crate::files::{file_name, write_all_new};
use crate::text::count;
use crate::{author, builtin};

/// Start an assignment, from a solution or from another assignment
#[derive(Args)]
#[command(group = ArgGroup::new("origin").required(true), after_help = "\
Examples:
  exerciser new hw3 --reference solution.py
  exerciser new bank --reference bank.py test_bank.py
  exerciser new lab7 --from lab6")]
pub struct New {
    /// The folder to make it in; nothing there is overwritten
    dir: PathBuf,
    /// The model solution: its files or its folder, in C, C++, Python, Java, Rust, Node or shell
    #[arg(long, value_name = "FILE", num_args = 1.., group = "origin")]
    reference: Vec<PathBuf>,
    /// An assignment to copy: a folder, lab6 or project6
    #[arg(long, value_name = "ASSIGNMENT", group = "origin")]
    from: Option<PathBuf>,
}

impl New {
    pub(super) fn run(&self) -> Result<Finish> {
        let name = file_name(&absolute(&self.dir).cannot("find the current folder")?);
        let name = if name.trim().is_empty() { "assignment" } else { &name };
        let dir = self.dir.as_os_str();
        let mut files = match &self.from {
            Some(original) => author::copy_of(&builtin::load(original)?, name)?,
            None => author::from_reference(name, &self.reference)?,
        };
        let had_deadline = author::drop_deadline(&mut files);
        write_all_new(&self.dir, &files)?;
        let has_tests = self.from.is_none()
            && Assignment::draft(Folder::Disk(self.dir.clone()), &[])
                .is_ok_and(|draft| draft.groups.iter().any(Group::is_unlisted));
        let next = if self.from.is_some() || has_tests {
            command_line(["verify".as_ref(), dir])
        } else {
            command_line(["record".as_ref(), dir, "CASE".as_ref()])
        };
        let manifest = self.dir.join(MANIFEST);
        let others = count(files.len() - 1, "other file");
        print_text(&format!("Wrote {} and {others}.", manifest.display()))?;
        match has_tests.then(|| author::list_new_tests(&self.dir)) {
            None => {}
            Some(Ok(tests)) => print_text(&format!(
                "Its framework runs {}, and each is a case.",
                count(tests, "test")
            ))?,
            Some(Err(error)) => {
                print_warning(&format!("{}\n{}", error.message, error.help.unwrap_or_default()))
            }
        }
        if had_deadline {
            print_text(
                "The old deadline was not copied. Give the new one as `due`, under [late].",
            )?;
        }
        print_text(&format!("Next: {next}"))?;
        Ok(Finish::Clean)
    }
}
