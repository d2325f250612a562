//! The assignments that are embedded in the binary, and their referees and searches.

use std::path::Path;

use crate::assignment::{Assignment, EmbeddedFiles, Folder, MANIFEST, RefereeGoal, Script};
use crate::dialogue::{Ending, Transcript};
use crate::error::{Error, Result, suggest};
use crate::explore::Search;
use crate::games::referee::{self, Replay};
use crate::games::{functions, tour};
use crate::judge::Policy;
use crate::mark::with_all_tests;
use crate::run::Referee;

const ASSIGNMENTS: &[(&str, EmbeddedFiles)] = include!(concat!(env!("OUT_DIR"), "/assignments.rs"));

pub fn names() -> impl Iterator<Item = &'static str> {
    ASSIGNMENTS.iter().map(|(name, _)| *name)
}

pub fn open(name: &Path) -> Result<Assignment> {
    with_all_tests(load(name)?)
}

/// As [`open`], but it runs nothing, so a group of tests may have no cases yet.
///
/// It loads the folder at `name` if it holds a manifest, and else the built-in assignment of that
/// name. So a student's own folder called `project6` does not hide the assignment.
pub fn load(name: &Path) -> Result<Assignment> {
    if name.join(MANIFEST).exists() {
        return Assignment::load(Folder::Disk(name.to_owned()));
    }
    open_built_in(&name.to_string_lossy())
}

pub fn open_built_in(text: &str) -> Result<Assignment> {
    // A shell completes a folder's name with a slash.
    let built_in = ASSIGNMENTS.iter().find(|(built_in, _)| *built_in == text.trim_end_matches('/'));
    let Some(&(name, files)) = built_in else {
        let advice = suggest(text, names());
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
    let help = match load(name) {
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

pub fn referee<'a>(brief: &RefereeGoal, policy: &'a Policy) -> Result<Box<dyn Referee + 'a>> {
    let (file, line) = &brief.written_at;
    if brief.referee == functions::NAME {
        return functions::new(&brief.goal, policy).map_err(|error| error.at(file, *line));
    }
    let found = REFEREES.iter().find(|(name, _)| *name == brief.referee).ok_or_else(|| {
        Error::input(format!("there is no referee called `{}`", brief.referee))
            .help(suggest(&brief.referee, REFEREES.map(|(name, _)| name)))
    });
    found
        .and_then(|&(_, replay)| referee::new(&brief.goal, replay, policy))
        .map_err(|error| error.at(file, *line))
}

/// The search with this name, as a program's `explore` gives it.
pub fn search<'a>(name: &str, assignment: &'a Assignment) -> Result<Box<dyn Search + 'a>> {
    const LAB6: &str = "lab6";
    let manifest = assignment.folder.show(MANIFEST);
    if let Some(&(_, replay)) = REFEREES.iter().find(|(known, _)| *known == name) {
        return Ok(Box::new(referee::Survey::new(replay, &assignment.policy)?));
    }
    if name != LAB6 {
        let names = REFEREES.map(|(name, _)| name).into_iter().chain([LAB6]);
        return Err(Error::input(format!("{manifest}: there is no search called `{name}`"))
            .help(suggest(name, names)));
    }
    for (group, case) in assignment.cases() {
        if assignment.programs[group.program].explore.as_deref() == Some(LAB6)
            && let Script::Snapshot(transcript) = &case.script
            && differs_from_lab6(transcript)
        {
            return Err(Error::input(format!(
                "{manifest}: the case `{}` is not the game that the search `{LAB6}` knows",
                case.name
            ))
            .help("remove `explore` from the program, and the reference is used instead"));
        }
    }
    Ok(Box::new(tour::Tour::new()))
}

/// A copy of the assignment may have been given other words or other rules.
fn differs_from_lab6(case: &Transcript) -> bool {
    let inputs: Vec<_> = case.inputs().cloned().collect();
    case.ending != Ending::Stop && tour::transcript(&inputs).exchanges != case.exchanges
}
