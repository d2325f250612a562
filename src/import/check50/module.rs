//! check50's Python checks. Their module is run in the sandbox, against a stand-in for check50 that
//! records what each check does.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::check::{Check, CheckRun, MOST_RUNS};
use crate::build::run_tool;
use crate::dialogue::{Ending, Input, Step};
use crate::error::{Error, Result};
use crate::files::{entries, file_name, read_limited, really_lies_in, stays_inside};
use crate::import::command::Builds;
use crate::import::suite::{Converted, MOST_CASES, Suite};
use crate::sys::{Pool, Sandbox, Tool, account, find_program};
use crate::text::{decode, pattern, quote};

const LARGEST_MODULE: usize = 5_000_000;
const LARGEST_RECORD: usize = 200_000_000;
const RECORD: &str = "recorded.json";

/// What `recorder.py` writes.
#[derive(Deserialize)]
struct Record {
    checks: Vec<RecordedCheck>,
    /// The included files by their digests, with a character for each byte.
    contents: BTreeMap<String, String>,
    /// Why the module could not be loaded.
    failure: Option<String>,
}

#[derive(Deserialize)]
struct RecordedCheck {
    name: String,
    title: String,
    dependency: Option<String>,
    hidden_rationale: Option<String>,
    objection: Option<String>,
    inherited: Vec<RecordedRun>,
    runs: Vec<RecordedRun>,
}

#[derive(Deserialize)]
struct RecordedRun {
    command: String,
    /// Each file's digest, by its path.
    included: BTreeMap<String, String>,
    calls: Vec<Call>,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "kebab-case")]
enum Call {
    Prompt,
    Type { line: String },
    EndInput,
    Text { text: String },
    Pattern { pattern: String, shown: Option<String> },
    Reject,
    NothingMore,
    Exit { status: Option<u8> },
    Timeout { seconds: f64 },
}

pub fn convert_all(module: &Path, wants_sandbox: bool, suite: &mut Suite) -> Result<()> {
    let name = file_name(module);
    if !module.is_file() {
        suite.leave_out(name, "this Python module should hold the checks, and is not there");
        return Ok(());
    }
    let compiler = if find_program("clang".as_ref()).is_some() { "clang" } else { "cc" };
    let record = record(module, compiler, wants_sandbox)?;
    if let Some(why) = &record.failure {
        suite.leave_out(name, why);
    }
    let mut converted = BTreeSet::new();
    for check in &record.checks {
        match convert(check, &record, &converted, suite) {
            Ok(()) => drop(converted.insert(check.name.as_str())),
            Err(why) => suite.leave_out(&check.name, why),
        }
    }
    let mut builds = suite.groups.iter().filter_map(|it| it.program.as_ref()?.build.as_ref());
    if builds.any(|build| build.starts_with("cc ")) {
        suite.notes.push("clang is not installed, so `cc` compiles in its place.".to_owned());
    }
    Ok(())
}

fn convert(
    check: &RecordedCheck,
    record: &Record,
    converted: &BTreeSet<&str>,
    suite: &mut Suite,
) -> Converted<()> {
    let dependency = check.dependency.as_deref();
    if let Some(name) = dependency.filter(|name| !converted.contains(name)) {
        return Err(format!("it depends on {name}, which was not converted"));
    }
    if let Some(why) = &check.objection {
        return Err(why.clone());
    }
    if check.inherited.len() + check.runs.len() > MOST_RUNS {
        return Err(format!("it has over {MOST_RUNS} runs"));
    }
    let whole = Check {
        name: &check.name,
        title: &check.title,
        dependency,
        hidden_rationale: check.hidden_rationale.as_deref(),
        inherited: read_runs(&check.inherited, record, suite)?,
        runs: read_runs(&check.runs, record, suite)?,
    };
    whole.add_to(suite, &mut Builds::default())
}

fn read_runs(runs: &[RecordedRun], record: &Record, suite: &mut Suite) -> Converted<Vec<CheckRun>> {
    runs.iter().map(|run| read_run(run, record, suite)).collect()
}

fn read_run(recorded: &RecordedRun, record: &Record, suite: &mut Suite) -> Converted<CheckRun> {
    let mut run = CheckRun::new(&recorded.command)?;
    for (name, digest) in &recorded.included {
        let content = record.contents.get(digest).filter(|_| stays_inside(name));
        let content = content.ok_or_else(|| format!("it cannot include {}", quote(name)))?;
        run.included.push((name.clone(), content.chars().map(|c| c as u8).collect()));
    }
    for call in &recorded.calls {
        match call {
            Call::Type { line } => run.type_lines(line)?,
            Call::EndInput => run.type_in(Input::End)?,
            Call::Prompt => run.expect(Step::Prompt),
            Call::Text { text } => run.expect(Step::Text(text.clone())),
            Call::Pattern { pattern, shown } => {
                run.expect(Step::Pattern { pattern: pattern.clone(), shown: shown.clone() });
            }
            Call::Reject => run.expect(Step::Reject),
            Call::NothingMore => run.expect(Step::NothingMore),
            Call::Exit { status } => run.end(Ending::Exit(*status)),
            Call::Timeout { seconds } => suite.allow_seconds(*seconds),
        }
    }
    Ok(run)
}

/// Runs the module. `compiler` is the one that `check50.c.compile` is to name.
fn record(module: &Path, compiler: &str, wants_sandbox: bool) -> Result<Record> {
    let python = find_program("python3".as_ref()).map(|path| Tool::at(&path)).ok_or_else(|| {
        Error::harness("these checks are in Python, and `python3` is not installed")
            .help("install it, and import again")
    })?;
    let mut sandbox = Sandbox::new(Vec::new());
    account::home().inspect(|home| sandbox.keep_out(home));
    let mut pool = Pool::new(NonZeroUsize::MIN, wants_sandbox.then_some(sandbox))?;
    let launcher = pool.workers()[0].launcher()?;
    if wants_sandbox && !launcher.protections.is_complete() {
        return Err(Error::harness("this machine cannot keep the suite's Python from your files")
            .help("see `exerciser doctor`; if you trust the suite, add --no-sandbox"));
    }
    let module = module.canonicalize().map_err(|why| Error::unreadable(module, why))?;
    let mut access = python.access;
    access.readable.extend(folders_of_checks(module.parent().unwrap_or(&module)));
    let folder = launcher.new_folder()?;
    folder.put("recorder.py", include_bytes!("recorder.py"))?;
    folder.put("session.py", include_bytes!("session.py"))?;
    folder.put("stand_in.py", include_bytes!("stand_in.py"))?;
    let command: [OsString; 5] =
        [python.path.into(), "-B".into(), "recorder.py".into(), (&module).into(), compiler.into()];
    let (_, said) = run_tool(&command, &access, folder.path(), launcher)?;

    let file = folder.path().join(RECORD);
    let bytes = read_limited(&file, LARGEST_RECORD).ok();
    let bytes = bytes.filter(|_| really_lies_in(&file, folder.path())).unwrap_or_default();
    let record = serde_json::from_slice::<Record>(&bytes).ok();
    record.filter(|record| record.checks.len() <= MOST_CASES).ok_or_else(|| {
        let last = quote(said.lines().last().unwrap_or_default());
        Error::input(format!("the checks in {} could not be recorded: {last}", module.display()))
            .help(format!(
                "a module has 20 s, and may have {MOST_CASES} checks and 50 MB of included files"
            ))
    })
}

/// `own`, and each other problem's folder that it names, as in `import_checks("../less")`. The module
/// can read nothing else of the user's.
fn folders_of_checks(own: &Path) -> Vec<PathBuf> {
    let mut folders = vec![own.to_owned()];
    let mut next = 0;
    while let Some(folder) = folders.get(next) {
        for other in problems_named_in(folder) {
            if !folders.contains(&other) {
                folders.push(other);
            }
        }
        next += 1;
    }
    folders
}

fn problems_named_in(folder: &Path) -> Vec<PathBuf> {
    let mut problems = Vec::new();
    let modules = entries(folder).map(|entry| entry.path());
    for module in modules.filter(|file| file.extension().is_some_and(|it| it == "py")) {
        let source = read_limited(&module, LARGEST_MODULE).unwrap_or_default();
        for named in pattern!(r#"["'](\.\./[^"'\n]+)["']"#).captures_iter(&decode(&source)) {
            let Ok(path) = folder.join(&named[1]).canonicalize() else { continue };
            problems.extend(path.ancestors().find(|it| is_problem(it)).map(Path::to_owned));
        }
    }
    problems
}

fn is_problem(folder: &Path) -> bool {
    [".cs50.yaml", ".cs50.yml"].iter().any(|name| folder.join(name).is_file())
}
