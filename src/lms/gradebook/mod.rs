//! Filling the marks into an LMS's own gradebook.

mod blackboard;
mod brightspace;
mod canvas;
mod columns;
mod draft;
mod moodle;
#[cfg(test)]
mod tests;

pub use draft::Gradebook;
use draft::{Draft, Filled};

use super::roster::{Kind, Roster};
use crate::assignment::Assignment;
use crate::class::StudentTotal;
use crate::error::{Error, Result};

pub const GRADEBOOKS: [&str; 4] = [canvas::FILE, moodle::FILE, brightspace::FILE, blackboard::FILE];

impl Roster {
    /// Refuses, before anything is marked, a `--column` that is not there.
    pub fn choose_column(&mut self, assignment: &Assignment, named: Option<&str>) -> Result<()> {
        let columns = match self.kind {
            Kind::Canvas => canvas::columns(&self.table),
            Kind::Brightspace => brightspace::columns(&self.table),
            Kind::Blackboard { .. } => blackboard::columns(&self.table),
            Kind::Plain | Kind::Moodle(_) if named.is_none() => return Ok(()),
            Kind::Plain | Kind::Moodle(_) => {
                return Err(Error::input(format!(
                    "{} is not Canvas's gradebook, nor Brightspace's or Blackboard's",
                    self.table.file
                ))
                .help("leave out --column, or export the gradebook from the LMS"));
            }
        };
        self.target = columns::choose(self, &columns, assignment, named)?;
        Ok(())
    }

    /// `None` if the roster is no LMS's gradebook.
    pub fn filled(&self, assignment: &Assignment, totals: &[StudentTotal]) -> Option<Filled> {
        let draft = Draft::new(self, assignment, totals);
        match &self.kind {
            Kind::Plain => None,
            Kind::Canvas => Some(canvas::fill(draft, &self.target)),
            Kind::Moodle(sheet) => Some(moodle::fill(draft, sheet)),
            Kind::Brightspace => Some(brightspace::fill(draft, &self.target)),
            Kind::Blackboard { username } => Some(blackboard::fill(draft, &self.target, *username)),
        }
    }
}
