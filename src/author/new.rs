//! The files of a new assignment: from a solution, or from another assignment.

use std::path::{Path, PathBuf};

use toml::Value;

use super::language::{KNOWN, Language, makefile_settings};
use crate::assignment::{Assignment, LARGEST_TRANSCRIPT, MANIFEST, Program, Recipe};
use crate::build::{
    SourceFile, Submission, entry_points, is_c, is_header, is_makefile, solution_files,
};
use crate::error::{Error, Result};
use crate::files::{Files, file_name, read_start};

const REFERENCE: &str = "reference";

/// `paths` are the solution's files, or its folder.
pub fn from_reference(name: &str, paths: &[PathBuf]) -> Result<Files> {
    let submission = Submission::files(paths)?;
    let gather = |wanted: &str| {
        let program = Program {
            sources: vec![wanted.to_owned()],
            recipe: Some(Recipe::default()),
            ..Program::default()
        };
        solution_files(std::slice::from_ref(&program), &program, &submission)
            .map(|sources| sources.files)
    };
    let makefile = submission.paths().into_iter().map(file_name).find(|name| is_makefile(name));
    let (files, wanted, settings) = match makefile {
        // The other files' names are then the student's to choose.
        Some(makefile) => {
            let files = gather(&makefile)?;
            let settings = makefile_settings(&files[0].bytes);
            (files, vec![makefile], settings)
        }
        None => {
            let (main, language) = starting_file(&submission, paths)?;
            let files = gather(&main)?;
            let wanted = [main.clone()].into_iter().chain(loose_c_files(&files)).collect();
            (files, wanted, language.settings(&main))
        }
    };
    let draws = files
        .iter()
        .any(|file| is_c(&file.name) && file.bytes.windows(5).any(|text| text == b"rand("));
    let manifest = manifest(name, &wanted, &settings, draws);
    let copies = files.into_iter().map(|file| (format!("{REFERENCE}/{}", file.name), file.bytes));
    Ok(copies.chain([(MANIFEST.to_owned(), manifest.into())]).collect())
}

fn starting_file(submission: &Submission, paths: &[PathBuf]) -> Result<(String, Language)> {
    let known = |path: &Path| {
        Some((path.to_owned(), Language::of(&file_name(path), &read_start(path, 128).ok()?)?))
    };
    let candidates: Vec<_> = submission.paths().into_iter().filter_map(known).collect();
    match (&candidates[..], &entry_points(&candidates, |(path, _)| path)[..]) {
        ([(path, language)], _) | (_, [(path, language)]) => Ok((file_name(path), *language)),
        ([], _) => Err(Error::input(format!("cannot tell the language of {}", paths[0].display()))
            .help(format!("name a source file that ends in {KNOWN}"))),
        _ => Err(Error::input("cannot tell which of these files the program starts in")
            .help("name that file alone; those that it imports or includes are copied with it")),
    }
}

/// A C file is built with the first if it has a header of its own name. The others must be asked for.
fn loose_c_files(files: &[SourceFile]) -> Vec<String> {
    let is_brought_in = |name: &str| {
        files.iter().any(|other| {
            is_header(&other.name)
                && Path::new(&other.name).file_stem() == Path::new(name).file_stem()
                || String::from_utf8_lossy(&other.bytes).contains(&format!("\"{name}\""))
        })
    };
    files[1..]
        .iter()
        .map(|file| file.name.clone())
        .filter(|name| is_c(name) && !is_brought_in(name))
        .collect()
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
