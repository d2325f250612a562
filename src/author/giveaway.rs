//! Finding a solution among the files that students would be given.
//!
//! No name or comment shows what a file is. So each is marked in place of one that students write.

use std::collections::BTreeSet;
use std::path::Path;

use crate::assignment::{Assignment, CourseFile, Group, LARGEST_TRANSCRIPT, Program, Total};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::language::{is_header, of_file};
use crate::mark::{Marker, Selection};
use crate::results::Verdict;
use crate::submission::Submission;
use crate::text::pattern;

/// A file of the course's, and a file of the student's that it might do for.
pub struct Suspect<'a> {
    file: &'a CourseFile,
    program: usize,
    wanted: String,
}

pub fn suspects<'a>(assignment: &'a Assignment, bundle: &Files) -> Vec<Suspect<'a>> {
    let mut suspects = Vec::new();
    for (index, program) in assignment.programs.iter().enumerate() {
        let handed_out = program.provided.iter().chain(&program.given);
        for file in handed_out.filter(|file| bundle.iter().any(|(path, _)| *path == file.path)) {
            let is_suite = assignment
                .programs
                .iter()
                .filter_map(Program::suite)
                .any(|suite| suite.file.path == file.path);
            let is_code = is_code(file) && !is_suite;
            let is_alike = |wanted: &String| {
                Path::new(wanted).extension() == Path::new(&file.name).extension()
            };
            let places =
                students_files(program).into_iter().filter(|name| is_code && is_alike(name));
            suspects.extend(places.map(|wanted| Suspect { file, program: index, wanted }));
        }
    }
    suspects
}

/// An imported program lists no sources, and its commands name them.
fn students_files(program: &Program) -> Vec<String> {
    let mut names = program.sources.clone();
    if let (true, Some(recipe)) = (names.is_empty(), &program.recipe) {
        let commands = recipe.build.iter().chain(&recipe.run);
        let files = commands.flat_map(|command| pattern!(r"[\w-]+\.\w+").find_iter(command));
        names.extend(files.map(|name| name.as_str().to_owned()));
        names.sort();
        names.dedup();
    }
    names.retain(|name| program.provided.iter().all(|file| file.name != *name));
    names
}

pub fn refuse_solutions(suspects: &[Suspect<'_>], marker: &mut Marker<'_>) -> Result<()> {
    for suspect @ Suspect { file, wanted, .. } in suspects {
        if suspect.passes_with(&file.bytes, marker)? && !suspect.passes_with(b"", marker)? {
            let message = format!(
                "{} passes every case as {wanted}, so it would give the solution away; nothing was written",
                file.path
            );
            let help = "move it out of what the manifest lists as `provided` or `given`";
            return Err(Error::input(message).help(help));
        }
    }
    Ok(())
}

/// Starter code may well have some files that are finished, so each folder of it is marked as a whole.
pub fn refuse_finished_starter(marker: &mut Marker<'_>) -> Result<()> {
    let assignment = marker.examiner.assignment;
    let code = assignment.handout.iter().filter(|file| is_code(file));
    let folders: BTreeSet<_> = code.filter_map(|file| Path::new(&file.path).parent()).collect();
    let marked = assignment.groups.iter().filter(|group| group.credit.total() == Some(Total::Main));
    for folder in folders {
        let work = marker.workers[0].launcher()?.new_folder()?;
        for file in &assignment.handout {
            if let Ok(name) = Path::new(&file.path).strip_prefix(folder) {
                work.put(&name.to_string_lossy(), &file.bytes)?;
            }
        }
        if passes(work.path(), marked.clone(), marker)? {
            let message = "the code in `handout` passes every case, so it would give the solution \
                           away; nothing was written";
            return Err(Error::input(message).help("take out the parts that students must write"));
        }
    }
    Ok(())
}

fn is_code(file: &CourseFile) -> bool {
    !is_header(&file.name) && of_file(&file.name, &file.bytes, None).is_some()
}

fn passes<'a>(
    work: &Path,
    groups: impl Iterator<Item = &'a Group>,
    marker: &mut Marker<'_>,
) -> Result<bool> {
    let patterns = groups.flat_map(|group| &group.cases).map(|case| case.name.clone()).collect();
    let selection = Selection { with_hidden: true, patterns, ..Selection::default() };
    let results = marker.mark(&Submission::folder(work)?, &selection)?;
    let mut cases = results.rows.iter().filter(|row| selection.patterns.contains(&row.name));
    Ok(cases.clone().next().is_some()
        && cases.all(|row| matches!(row.verdict(), Verdict::Pass | Verdict::Slip)))
}

impl Suspect<'_> {
    /// With this `text` as the student's file. The reference supplies any others.
    fn passes_with(&self, text: &[u8], marker: &mut Marker<'_>) -> Result<bool> {
        let assignment = marker.examiner.assignment;
        let launcher = marker.workers[0].launcher()?;
        let work = launcher.new_folder()?;
        if let Some(reference) = &assignment.reference {
            let names = assignment.folder.list(reference).unwrap_or_default();
            for name in names.iter().filter(|name| **name != self.wanted) {
                let path = format!("{reference}/{name}");
                work.put(name, &assignment.folder.read(&path, LARGEST_TRANSCRIPT)?)?;
            }
        }
        work.put(&self.wanted, text)?;
        let groups = assignment.groups.iter().filter(|group| group.program == self.program);
        passes(work.path(), groups, marker)
    }
}
