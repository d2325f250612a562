//! The files of a new assignment: from a solution, or from another assignment.

use std::path::{Path, PathBuf};

use toml::Value;

use super::Files;
use super::language::{KNOWN, Language, makefile_settings};
use crate::assignment::{Assignment, LARGEST_TRANSCRIPT, MANIFEST, Program, Recipe};
use crate::compile::{Sources, Submission, entry_points, file_name, solution_files};
use crate::error::{Error, Result};
use crate::files::read_start;

const REFERENCE: &str = "reference";

/// `paths` are the solution's files, or its folder.
pub fn from_reference(name: &str, paths: &[PathBuf]) -> Result<Files> {
    let submission = Submission::files(paths)?;
    let mut candidates = submission.paths();
    let language = |path: &Path| Language::of(&file_name(path), &read_start(path, 128).ok()?);
    let makefile = candidates
        .iter()
        .map(|path| file_name(path))
        .find(|name| name.eq_ignore_ascii_case("makefile"));
    candidates.retain(|path| language(path).is_some());
    let main = match (&candidates[..], &entry_points(&candidates, |path| path)[..]) {
        ([only], _) | (_, &[only]) => *only,
        ([], _) => {
            return Err(Error::input(format!(
                "cannot tell the language of {}",
                paths[0].display()
            ))
            .help(format!("name a source file that ends in {KNOWN}")));
        }
        _ => {
            return Err(Error::input("cannot tell which of these files the program starts in")
                .help(
                    "name that file alone; those that it imports or includes are copied with it",
                ));
        }
    };
    let (main_name, language) = (file_name(main), language(main).unwrap_or(Language::C));
    // With a Makefile, the other files' names are the student's to choose.
    let mut wanted: Vec<String> = makefile.clone().into_iter().chain([main_name.clone()]).collect();
    let program =
        Program { sources: wanted.clone(), recipe: Some(Recipe::default()), ..Program::default() };
    let Sources { files } = solution_files(&program, &submission)?;
    let is_c = matches!(language, Language::C | Language::Cpp);
    let settings = match files.iter().find(|file| Some(&file.name) == makefile.as_ref()) {
        Some(makefile) => makefile_settings(&makefile.bytes),
        None => language.settings(&main_name),
    };
    if is_c && makefile.is_none() {
        // A C file is built if it has a header of its own name, and must otherwise be asked for.
        let has_header = |name: &str| {
            files.iter().any(|other| {
                other.name != name
                    && Path::new(&other.name).file_stem() == Path::new(name).file_stem()
            })
        };
        let is_included = |name: &str| {
            files
                .iter()
                .any(|other| String::from_utf8_lossy(&other.bytes).contains(&format!("\"{name}\"")))
        };
        let others = files.iter().filter(|file| file.compiled && file.name != main_name);
        wanted.extend(
            others
                .map(|file| file.name.clone())
                .filter(|name| !has_header(name) && !is_included(name)),
        );
    }
    let draws = is_c && files.iter().any(|file| file.bytes.windows(5).any(|text| text == b"rand("));
    let manifest = manifest(name, &wanted, &settings, draws);
    let copies = files.into_iter().map(|file| (format!("{REFERENCE}/{}", file.name), file.bytes));
    Ok(copies.chain([(MANIFEST.to_owned(), manifest.into())]).collect())
}

fn manifest(name: &str, sources: &[String], settings: &str, draws: bool) -> String {
    let (name, sources) = (Value::from(name), Value::from(sources.to_vec()));
    let pin = if draws {
        "pin_rand = true          # rand() gives the same numbers in every run\n"
    } else {
        ""
    };
    format!(
        r#"format = 1
name = {name}
reference = "{REFERENCE}"  # the model solution, which `record` and `verify` run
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
    let copy = |path: String| {
        let bytes = assignment.folder.read(&path, LARGEST_TRANSCRIPT)?.into_owned();
        let bytes = if path == MANIFEST {
            renamed(&String::from_utf8_lossy(&bytes), name).into()
        } else {
            bytes
        };
        Ok((path, bytes))
    };
    assignment
        .folder
        .list("")?
        .into_iter()
        .filter(|path| !path.ends_with(".snap.new"))
        .map(copy)
        .collect()
}

/// The first `name` in a manifest is the assignment's, since top-level keys come before tables.
fn renamed(manifest: &str, name: &str) -> String {
    let is_name = |line: &&str| line.split('=').next().is_some_and(|key| key.trim() == "name");
    match manifest.lines().find(is_name) {
        Some(line) => manifest.replacen(line, &format!("name = {}", Value::from(name)), 1),
        None => manifest.to_owned(),
    }
}
