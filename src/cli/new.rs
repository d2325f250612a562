//! `exerciser new`

use std::path::{PathBuf, absolute};

use clap::{ArgGroup, Args};

use super::finish::Finish;
use super::output::{command_line, print_text, print_warning};
use crate::assignment::{Assignment, Folder, Group, MANIFEST};
use crate::error::{Cannot, Result};
use crate::files::{Files, file_name, write_all_new};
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
        if self.from.is_none() {
            let found = if has_tests { self.list_tests() } else { self.link(&files) };
            match found {
                Ok(sentences) => sentences.iter().try_for_each(|sentence| print_text(sentence))?,
                Err(error) => {
                    print_warning(&format!("{}\n{}", error.message, error.help.unwrap_or_default()))
                }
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

    fn list_tests(&self) -> Result<Vec<String>> {
        let tests = count(author::list_new_tests(&self.dir)?, "test");
        Ok(vec![format!("Its framework runs {tests}, and each is a case.")])
    }

    /// Says what the reference is built with, beyond what students write.
    fn link(&self, files: &Files) -> Result<Vec<String>> {
        let prefix = format!("{}/", author::COURSE);
        let given: Vec<_> =
            files.iter().filter_map(|(path, _)| path.strip_prefix(&prefix)).collect();
        let libraries = author::link_libraries(&self.dir)?;
        let mut sentences = Vec::new();
        if !given.is_empty() {
            sentences.push(format!(
                "Students are given {}, in {prefix}. If they must write one, move it to \
                 reference/, and add it to `sources` in the manifest.",
                given.join(", ")
            ));
        }
        if !libraries.is_empty() {
            let libraries = libraries.join(" ");
            sentences.push(format!("It is linked with {libraries}, which students need too."));
        }
        Ok(sentences)
    }
}
