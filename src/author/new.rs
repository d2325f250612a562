//! The files of a new assignment: from a solution, or from another assignment.

use std::path::{Path, PathBuf};

use crate::text::from_saved;
use toml::Value;
use toml_edit::DocumentMut;

use super::library::take_course_files;
use super::makefile;
use super::project::Project;
use super::tested::{self, PUBLIC_TESTS, REFERENCE};
use crate::assignment::{
    Assignment, CourseFile, LARGEST_TRANSCRIPT, MANIFEST, Program, Recipe, Suite, list_file,
};
use crate::error::{Error, Result};
use crate::files::{Files, file_name, read_limited, read_start};
use crate::language::{self, Chance, Language, is_header, is_makefile, is_unit};
use crate::submission::{
    SourceFile, Sources, Submission, entry_points, parse_file, solution_files,
};

const TESTS: &str = "tests";
/// The folder of the files that every student's program is built with.
pub const COURSE: &str = "course";

/// `paths` are the solution's files, or its folder. Any unit tests among them become its cases.
pub fn from_reference(name: &str, paths: &[PathBuf]) -> Result<Files> {
    let project = Project::read(paths)?;
    let Some(tested) = project.tested() else { return from_files(name, paths) };
    let simple = project.is_simple().then(|| from_files(name, paths).ok()).flatten();
    Ok(simple.unwrap_or_else(|| tested::files_of(tested, &head(name, false))))
}

fn from_files(name: &str, paths: &[PathBuf]) -> Result<Files> {
    let submission = Submission::files(paths)?;
    let suites = suites_among(&submission);
    let makefile = submission.paths().into_iter().map(file_name).find(|name| is_makefile(name));
    let mut solution = match makefile {
        Some(makefile) => made_by(makefile, &submission)?,
        None => started_or_called(&submission, paths, &suites)?,
    };
    solution.sources.files.retain(|file| !is_among(&file.name, &suites));
    let Solution { sources, provided, wanted, settings } = &solution;
    let manifest = manifest(name, wanted, settings, needs_pin(&sources.files)) + &groups(&suites);
    let copies = sources
        .files
        .iter()
        .map(|file| (format!("{REFERENCE}/{}", sources.path_in_build(file)), file.bytes.clone()));
    let tests = suites.iter().flat_map(files_of).map(|it| (it.path.clone(), it.bytes.clone()));
    let provided =
        provided.iter().map(|file| (format!("{COURSE}/{}", file.name), file.bytes.clone()));
    let mut files: Files = copies.chain(tests).chain(provided).collect();
    // Suites in one folder share their companions.
    files.sort();
    files.dedup();
    files.push((MANIFEST.to_owned(), manifest.into()));
    Ok(files)
}

struct Solution {
    sources: Sources,
    provided: Vec<SourceFile>,
    /// What students hand in.
    wanted: Vec<String>,
    /// The manifest's lines that say how it is built and run.
    settings: String,
}

/// The other files' names are then the student's to choose.
fn made_by(makefile: String, submission: &Submission) -> Result<Solution> {
    let sources = gather(&makefile, None, submission)?;
    let settings = makefile::manifest_lines(&sources.files[0].bytes);
    Ok(Solution { sources, provided: Vec::new(), wanted: vec![makefile], settings })
}

fn started_or_called(
    submission: &Submission,
    named: &[PathBuf],
    suites: &[Suite],
) -> Result<Solution> {
    let start = starting_files(submission, named, suites)?;
    let mut sources = gather(&start.files[0], Some(start.language), submission)?;
    let provided = take_course_files(&mut sources, submission);
    // Its language may have given it another name.
    let main = file_name(sources.files[0].name.as_ref());
    let mut wanted = [vec![main.clone()], loose_units(&sources.files)].concat();
    let mut settings = start.language.manifest_lines(&main);
    if !provided.is_empty() {
        let line = format!("provided = [\"{COURSE}\"]    # built with each student's files\n");
        settings.insert_str(0, &line);
    }
    if start.is_library && start.language.linking().is_some() {
        let offer = if provided.is_empty() { offer_of_headers(&sources) } else { String::new() };
        settings.insert_str(0, &format!("{CALLS}{offer}"));
    } else if start.is_library {
        wanted.extend_from_slice(&start.files[1..]);
        settings = CALLS.to_owned();
    }
    Ok(Solution { sources, provided, wanted, settings })
}

const CALLS: &str = "calls = true             # each typed line is a call, such as area(2, 3)\n";

/// Nothing shows whether students write a library's headers or are given them.
fn offer_of_headers(sources: &Sources) -> String {
    let headers = sources.files.iter().filter(|file| is_header(&file.name));
    let paths: Vec<_> =
        headers.map(|file| format!("{REFERENCE}/{}", sources.path_in_build(file))).collect();
    if paths.is_empty() {
        return String::new();
    }
    format!(
        "# Students must hand in the headers too. If they are yours to give:\n# provided = {}\n",
        Value::from(paths)
    )
}

/// A lone file is the solution, whatever its functions are called.
fn suites_among(submission: &Submission) -> Vec<Suite> {
    let paths = submission.paths();
    let named_so = paths
        .iter()
        .filter(|path| paths.len() > 1 && file_name(path).to_lowercase().contains("test"));
    let suites = named_so.filter_map(|path| {
        let mut suite = Suite::of(in_tests(path)?)?;
        let beside = suite.testing.companions().iter().map(|name| path.with_file_name(name));
        suite.companions = beside.filter_map(|path| in_tests(&path)).collect();
        Some(suite)
    });
    suites
        .filter(|suite| {
            suite.testing.is_suite(&file_name(suite.file.path.as_ref()), &suite.parsed.source)
        })
        .collect()
}

/// The file at `path`, as it will be in the assignment.
fn in_tests(path: &Path) -> Option<CourseFile> {
    let own = format!("{TESTS}/{}", file_name(path));
    Some(CourseFile { name: own.clone(), path: own, bytes: read_limited(path, 1_000_000).ok()? })
}

fn files_of(suite: &Suite) -> impl Iterator<Item = &CourseFile> {
    std::iter::once(&suite.file).chain(&suite.companions)
}

fn is_among(path: impl AsRef<Path>, suites: &[Suite]) -> bool {
    let mut files = suites.iter().flat_map(files_of);
    files.any(|file| file_name(file.path.as_ref()) == file_name(path.as_ref()))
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

struct Start {
    /// The one that the program starts in, or else each that has functions to be called.
    files: Vec<String>,
    language: &'static dyn Language,
    is_library: bool,
}

fn starting_files(submission: &Submission, named: &[PathBuf], suites: &[Suite]) -> Result<Start> {
    let mut sources = submission.paths();
    sources.retain(|path| !is_header(&file_name(path)) && !is_among(path, suites));
    let (paths, languages): (Vec<_>, Vec<_>) =
        sources.into_iter().filter_map(|path| Some((path, language_of(path)?))).unzip();
    let Some(&language) = languages.first() else { return Err(unknown_language(&named[0])) };
    let only_define = paths.iter().all(|path| {
        parse_file(path, None, &submission.cache).is_some_and(|it| {
            it.language.key() == language.key() && language.only_defines(&it.source)
        })
    });
    let mut entries = entry_points(&paths, None, &submission.cache);
    if only_define && entries.is_empty() || paths.len() == 1 {
        entries = (0..paths.len()).collect();
    }
    if entries.len() != 1 && !only_define {
        let candidates = if entries.is_empty() {
            paths
        } else {
            entries.iter().map(|&index| paths[index]).collect()
        };
        let names: Vec<_> =
            candidates.iter().take(10).map(|path| path.display().to_string()).collect();
        return Err(Error::input(format!(
            "cannot tell which of these files the program starts in: {}",
            names.join(", ")
        ))
        .help("name that file alone; those that it imports or includes are copied with it"));
    }
    Ok(Start {
        files: entries.iter().map(|&index| file_name(paths[index])).collect(),
        language: languages[entries[0]],
        is_library: only_define,
    })
}

fn language_of(path: &Path) -> Option<&'static dyn Language> {
    language::of_file(&file_name(path), &read_start(path, 128).ok()?, None)
}

fn unknown_language(path: &Path) -> Error {
    let [others @ .., last] = language::ALL.map(|language| language.extensions()[0]);
    Error::input(format!("cannot tell the language of {}", path.display()))
        .help(format!("name a source file that ends in .{} or .{last}", others.join(", .")))
}

fn needs_pin(files: &[SourceFile]) -> bool {
    files.iter().filter_map(|file| file.parsed.as_ref()?.chance()).sum::<Chance>().needs_pin()
}

/// A C file is built with the first if it has a header of its own name. The others must be asked for.
fn loose_units(files: &[SourceFile]) -> Vec<String> {
    let names = files[1..].iter().map(|file| file.name.clone());
    names
        .filter(|name| is_unit(name) && !files.iter().any(|other| brings_in(other, name)))
        .collect()
}

fn brings_in(file: &SourceFile, unit: &str) -> bool {
    is_header(&file.name) && Path::new(&file.name).file_stem() == Path::new(unit).file_stem()
        || file
            .parsed
            .as_ref()
            .is_some_and(|parsed| parsed.imports().iter().any(|name| name == unit))
}

/// The manifest's top-level keys.
fn head(name: &str, needs_pin: bool) -> String {
    let name = Value::from(name);
    let pin = if needs_pin {
        "pin_rand = true          # random numbers are the same in every run\n"
    } else {
        ""
    };
    format!(
        "format = 1\nname = {name}\nreference = \"{REFERENCE}\"  # the model solution, which `record` and `verify` run\n\
         # handout = [\"handout.pdf\", \"starter\"]   # for `bundle student` to hand out too\n{pin}"
    )
}

fn manifest(name: &str, sources: &[String], settings: &str, needs_pin: bool) -> String {
    let head = head(name, needs_pin);
    let sources = Value::from(sources.to_vec());
    format!(
        r#"{head}
[[programs]]
name = "main"
# What students hand in. One file under another name is marked too, with a note.
sources = {sources}
{settings}
"#
    )
}

const CASES_GROUP: &str = r#"# A group shares its marks among its cases, which are the transcripts in cases/.
[[groups]]
name = "cases"
marks = 10
cases = ["*"]
# public = ["small-*"]   # the others then run only with --all
# hint = "Shown when one of these cases fails."
"#;

fn groups(suites: &[Suite]) -> String {
    if suites.is_empty() {
        return CASES_GROUP.to_owned();
    }
    let tables = suites.iter().map(|suite| {
        let stem = Path::new(&suite.file.path).file_stem().unwrap_or_default().to_string_lossy();
        let name = Value::from(if suites.len() == 1 { TESTS } else { &stem });
        let path = Value::from(&*suite.file.path);
        format!("[[groups]]\nname = {name}\nsuite = {path}\nmarks = 10\n{PUBLIC_TESTS}")
    });
    tables.collect::<Vec<_>>().join("\n")
}

/// Every file of `assignment` but its pending snapshots, under a new name.
pub fn copy_of(assignment: &Assignment, name: &str) -> Result<Files> {
    let mut files = Files::new();
    let lists = assignment.groups.iter().filter_map(|group| {
        Some((list_file(&group.name), group.listing.as_ref()?.in_force.as_ref()?))
    });
    files.extend(lists.map(|(path, list)| (path, list.to_string().into())));
    let is_pending = |path: &str| path.ends_with(".snap.new") || path.ends_with(".tests.new");
    let mut paths = assignment.folder.list("")?;
    paths.retain(|path| !is_pending(path) && files.iter().all(|(listed, _)| listed != path));
    for path in paths {
        let mut bytes = assignment.folder.read(&path, LARGEST_TRANSCRIPT)?.into_owned();
        if path == MANIFEST {
            bytes = renamed(&String::from_utf8_lossy(&bytes), name).into();
        }
        files.push((path, bytes));
    }
    Ok(files)
}

/// Takes the deadline out of a copy's manifest, and says whether it had one. It has passed, so
/// everyone would be late.
pub fn drop_deadline(files: &mut Files) -> bool {
    let Some((_, bytes)) = files.iter_mut().find(|(path, _)| path == MANIFEST) else {
        return false;
    };
    let Ok(mut manifest) = from_saved(bytes).parse::<DocumentMut>() else { return false };
    let late = manifest.get_mut("late").and_then(|late| late.as_table_like_mut());
    let had_one = late.is_some_and(|late| late.remove("due").is_some());
    if had_one {
        *bytes = manifest.to_string().into();
    }
    had_one
}

/// The first `name` in a manifest is the assignment's, since top-level keys come before tables.
fn renamed(manifest: &str, name: &str) -> String {
    let is_name = |line: &&str| line.split('=').next().is_some_and(|key| key.trim() == "name");
    match manifest.lines().find(is_name) {
        Some(line) => manifest.replacen(line, &format!("name = {}", Value::from(name)), 1),
        None => manifest.to_owned(),
    }
}
