//! The assignments that are embedded in the binary, and their referees.

use std::path::Path;

use crate::assignment::{Assignment, Brief, EmbeddedFiles, Folder, MANIFEST};
use crate::error::{Error, Result, suggest};
use crate::games::referee::{self, Replay};
use crate::judge::Fact;
use crate::play::Referee;

const ASSIGNMENTS: &[(&str, EmbeddedFiles)] = include!(concat!(env!("OUT_DIR"), "/assignments.rs"));

/// Loads the folder at `name` if it holds a manifest, and else the built-in assignment of that
/// name. So a student's own folder called `project6` does not hide the assignment.
pub fn open(name: &Path) -> Result<Assignment> {
    if name.join(MANIFEST).exists() {
        return Assignment::load(Folder::Disk(name.to_owned()));
    }
    let text = name.to_string_lossy();
    // A shell completes a folder's name with a slash.
    let built_in = ASSIGNMENTS.iter().find(|(built_in, _)| *built_in == text.trim_end_matches('/'));
    let Some(&(name, files)) = built_in else {
        let advice = suggest(&text, ASSIGNMENTS.iter().map(|(name, _)| *name));
        return Err(Error::input(format!(
            "`{text}` is neither a built-in assignment nor a folder that holds {MANIFEST}"
        ))
        .help(format!("the assignment comes first, then the work to check; {advice}")));
    };
    Assignment::load(Folder::Embedded { name, files })
}

/// `name`, if it is an assignment that can be written to.
pub fn own_folder(name: &Path) -> Result<&Path> {
    if name.join(MANIFEST).exists() {
        return Ok(name);
    }
    let help = match open(name) {
        Ok(built_in) => format!(
            "copy the built-in assignment first: exerciser new DIR --from {}",
            built_in.name
        ),
        Err(_) => "start one with: exerciser new DIR --reference FILE".to_owned(),
    };
    Err(Error::input(format!("`{}` is not a folder that holds {MANIFEST}", name.display()))
        .help(help))
}

const REFEREES: [(&str, Replay); 2] =
    [("project6", Replay::IfOffered), ("project6-challenge", Replay::Required)];

pub fn referee<'a>(brief: &Brief, facts: &'a [Fact]) -> Result<Box<dyn Referee + 'a>> {
    let found = REFEREES.iter().find(|(name, _)| *name == brief.referee).ok_or_else(|| {
        Error::input(format!("there is no referee called `{}`", brief.referee))
            .help(suggest(&brief.referee, REFEREES.map(|(name, _)| name)))
    });
    let (file, line) = &brief.written_at;
    found
        .and_then(|&(_, replay)| referee::new(&brief.goal, replay, facts))
        .map_err(|error| error.at(file, *line))
}
