//! The files of a new assignment: from a solution, or from another assignment.

use std::path::{Path, PathBuf};

use toml::Value;

use super::makefile;
use crate::assignment::{Assignment, LARGEST_TRANSCRIPT, MANIFEST, Program, Recipe};
use crate::error::{Error, Result};
use crate::files::{Files, file_name, read_start};
use crate::language::{self, Chance, Language, is_c_unit, is_header, is_makefile};
use crate::submission::{SourceFile, Sources, Submission, entry_points, solution_files};

const REFERENCE: &str = "reference";

/// `paths` are the solution's files, or its folder.
pub fn from_reference(name: &str, paths: &[PathBuf]) -> Result<Files> {
    let submission = Submission::files(paths)?;
    let makefile = submission.paths().into_iter().map(file_name).find(|name| is_makefile(name));
    let solution;
    let manifest = if let Some(makefile) = makefile {
        // The other files' names are then the student's to choose.
        solution = gather(&makefile, None, &submission)?;
        let files = &solution.files;
        manifest(name, &[makefile], &makefile::manifest_lines(&files[0].bytes), draws(files))
    } else {
        let (start, language) = starting_file(&submission, paths)?;
        solution = gather(&start, Some(language), &submission)?;
        let files = &solution.files;
        // Its language may have given it another name.
        let main = file_name(files[0].name.as_ref());
        let sources = [vec![main.clone()], loose_c_files(files)].concat();
        manifest(name, &sources, &language.manifest_lines(&main), draws(files))
    };
    let copies = solution
        .files
        .iter()
        .map(|file| (format!("{REFERENCE}/{}", solution.path_in_build(file)), file.bytes.clone()));
    Ok(copies.chain([(MANIFEST.to_owned(), manifest.into())]).collect())
}

/// The file called `first`, and then those that go with it.
fn gather(
    first: &str,
    language: Option<&'static dyn Language>,
    submission: &Submission,
) -> Result<Sources> {
    let program = Program {
        sources: vec![first.to_owned()],
        language,
        recipe: Some(Recipe::default()),
        ..Program::default()
    };
    solution_files(std::slice::from_ref(&program), &program, submission)
}

fn starting_file(
    submission: &Submission,
    named: &[PathBuf],
) -> Result<(String, &'static dyn Language)> {
    let sources = submission.paths().into_iter().filter(|path| !is_header(&file_name(path)));
    let (paths, languages): (Vec<_>, Vec<_>) =
        sources.filter_map(|path| Some((path, language_of(path)?))).unzip();
    let index = match (paths.len(), &entry_points(&paths, None, &submission.cache)[..]) {
        (0, _) => return Err(unknown_language(&named[0])),
        (1, _) => 0,
        (_, &[only]) => only,
        _ => {
            return Err(Error::input("cannot tell which of these files the program starts in")
                .help(
                    "name that file alone; those that it imports or includes are copied with it",
                ));
        }
    };
    Ok((file_name(paths[index]), languages[index]))
}

fn language_of(path: &Path) -> Option<&'static dyn Language> {
    language::of_file(&file_name(path), &read_start(path, 128).ok()?, None)
}

fn unknown_language(path: &Path) -> Error {
    let [others @ .., last] = language::ALL.map(|language| language.extensions()[0]);
    Error::input(format!("cannot tell the language of {}", path.display()))
        .help(format!("name a source file that ends in .{} or .{last}", others.join(", .")))
}

/// Whether it calls `rand()` or one of its relatives.
fn draws(files: &[SourceFile]) -> bool {
    let parsed = files.iter().filter_map(|file| file.parsed.as_deref());
    Chance::in_sources(parsed.filter(|it| it.language.is_c_family()).map(|it| &it.source))
        .from_library
}

/// A C file is built with the first if it has a header of its own name. The others must be asked for.
fn loose_c_files(files: &[SourceFile]) -> Vec<String> {
    let names = files[1..].iter().map(|file| file.name.clone());
    names
        .filter(|name| is_c_unit(name) && !files.iter().any(|other| brings_in(other, name)))
        .collect()
}

fn brings_in(file: &SourceFile, unit: &str) -> bool {
    is_header(&file.name) && Path::new(&file.name).file_stem() == Path::new(unit).file_stem()
        || file
            .parsed
            .as_ref()
            .is_some_and(|parsed| parsed.imports().iter().any(|name| name == unit))
}

fn manifest(name: &str, sources: &[String], settings: &str, draws: bool) -> String {
    let name = Value::from(name);
    let sources = Value::from(sources.to_vec());
    let pin = if draws {
        "pin_rand = true          # rand() gives the same numbers in every run\n"
    } else {
        ""
    };
    format!(
        r#"format = 1
name = {name}
reference = "{REFERENCE}"  # the model solution, which `record` and `verify` run
judge = "learnt"         # the cases show which output is an answer; `verify` lists it
charge = "once"          # a slip costs a little once, and not in every case
{pin}
[[programs]]
name = "main"
# What students hand in. One file under another name is marked too, with a note.
sources = {sources}
{settings}
# A group shares its marks among its cases, which are the transcripts in cases/.
[[groups]]
name = "cases"
marks = 10
cases = ["*"]
# public = ["small-*"]   # the others then run only with --all
# hint = "Shown when one of these cases fails."
"#
    )
}

/// Every file of `assignment` but its pending snapshots, under a new name.
pub fn copy_of(assignment: &Assignment, name: &str) -> Result<Files> {
    let mut files = Files::new();
    for path in assignment.folder.list("")?.into_iter().filter(|path| !path.ends_with(".snap.new"))
    {
        let mut bytes = assignment.folder.read(&path, LARGEST_TRANSCRIPT)?.into_owned();
        if path == MANIFEST {
            bytes = renamed(&String::from_utf8_lossy(&bytes), name).into();
        }
        files.push((path, bytes));
    }
    Ok(files)
}

/// The first `name` in a manifest is the assignment's, since top-level keys come before tables.
fn renamed(manifest: &str, name: &str) -> String {
    let is_name = |line: &&str| line.split('=').next().is_some_and(|key| key.trim() == "name");
    match manifest.lines().find(is_name) {
        Some(line) => manifest.replacen(line, &format!("name = {}", Value::from(name)), 1),
        None => manifest.to_owned(),
    }
}
