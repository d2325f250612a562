//! An assignment's model solution, as a submission.

use super::{Executable, NotBuilt, Plan};
use crate::assignment::{Assignment, MANIFEST};
use crate::error::{Error, Result};
use crate::submission::Submission;
use crate::sys::{Launcher, Scratch};

/// One mistake can bring hundreds more.
const MOST_LINES_OF_ERRORS: usize = 30;

pub struct Reference {
    pub submission: Submission,
    /// How messages name its folder.
    shown: String,
    /// Holds a built-in assignment's files.
    _spare: Scratch,
}

impl Reference {
    /// `None` if the assignment has none.
    pub fn find(assignment: &Assignment, launcher: &Launcher) -> Result<Option<Self>> {
        let Some(name) = &assignment.reference else { return Ok(None) };
        let spare = launcher.new_folder()?;
        let folder = assignment.folder.on_disk(spare.path())?.join(name);
        let submission = folder.is_dir().then(|| Submission::folder(&folder)).transpose()?;
        Ok(submission.map(|submission| Self {
            submission,
            shown: assignment.folder.show(name),
            _spare: spare,
        }))
    }

    pub fn require(assignment: &Assignment, launcher: &Launcher) -> Result<Self> {
        Self::find(assignment, launcher)?.ok_or_else(|| {
            Error::input(format!(
                "{}: there is no reference to run",
                assignment.folder.show(MANIFEST)
            ))
            .help("put your solution in a subfolder, and name that at the top of the manifest: reference = \"reference\"")
        })
    }

    pub fn build(
        &self,
        assignment: &Assignment,
        program: usize,
        launcher: &Launcher,
    ) -> Result<Executable> {
        Plan::new(assignment, program, &self.submission)?
            .build(launcher)?
            .map_err(|why| self.refusal(&why))
    }

    pub fn refusal(&self, why: &NotBuilt) -> Error {
        let why = match why {
            NotBuilt::Rejected(errors) | NotBuilt::CannotStart(errors) => {
                let first: Vec<_> = errors.trim_end().lines().take(MOST_LINES_OF_ERRORS).collect();
                format!("does not compile:\n{}", first.join("\n"))
            }
            NotBuilt::Missing(missing) => format!("has no {}", missing.file),
            NotBuilt::NotGiven => "has no source".to_owned(),
        };
        Error::input(format!("the reference {why}")).help(format!("mend it in {}", self.shown))
    }
}
