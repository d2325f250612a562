//! Building a Python or Java program whose functions the course calls, or runs its own tests on.

use std::time::Duration;

use super::executable::{Built, DriverKind, Executable, NotBuilt, TestRig};
use super::setting::Setting;
use super::start::{syntax_error, with_certain_imports};
use crate::assignment::{Program, Recipe, Suite};
use crate::error::{Error, Result};
use crate::files::{Files, file_name};
use crate::language::{Driver, Gaps, Mending, Root, TestBuild};
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, ReadAccess};
use crate::text::encode;

/// A compiler reports only so many errors at once, and some only once others are mended.
const MOST_TRIES: usize = 6;
/// Processor time for a test framework to start, which is not the student's to answer for.
const FRAMEWORK_START_UP: Duration = Duration::from_secs(2);

pub fn for_calls(setting: Setting<'_>, sources: &Sources, launcher: &Launcher) -> Result<Built> {
    let all = setting.with_provided_files(sources);
    let Program { language, functions, .. } = setting.program;
    let driver =
        language.and_then(|language| language.call_driver(&roots(&all), functions.as_deref()));
    let driver = driver.ok_or_else(|| Error::harness("this language has no call driver"))?;
    build(setting, all, driver, DriverKind::Calls, launcher)
}

/// A test that does not compile with the student's code fails alone.
pub fn for_tests(
    setting: Setting<'_>,
    suite: &Suite,
    sources: &Sources,
    launcher: &Launcher,
) -> Result<Built> {
    let all = with_companions(setting, suite, sources);
    let mut text = first_text(suite, &all);
    for _ in 0..MOST_TRIES {
        let file = suite_file(setting, suite, &text);
        let source = file.parsed.as_ref().map_or(&suite.parsed.source, |parsed| &parsed.source);
        let root = Root { name: &file.name, wanted: &suite.file.path, source };
        let mut with_suite = all.clone();
        with_suite.files.retain(|other| other.name != file.name);
        with_suite.files.push(file.clone());
        let Suite { framework, build: command, .. } = suite;
        let (framework, command) = (*framework, command.as_deref());
        let driver = suite.testing.driver(&TestBuild {
            framework,
            suite: &root,
            roots: &roots(&all),
            command,
        });
        let errors = match build(setting, with_suite, driver, DriverKind::Tests, launcher)? {
            Ok(executable) => {
                return Ok(Ok(keeping_tests_apart(executable, setting, suite, &all, &file.name)));
            }
            Err(NotBuilt::Rejected(errors)) => errors,
            Err(why) => return Ok(Err(why)),
        };
        match suite.testing.mend(&root, &errors) {
            Mending::TryAgain(mended) => text = mended.into(),
            Mending::Rejected(errors) => return Ok(Err(NotBuilt::Rejected(errors))),
            Mending::DriverBroken(why) => {
                return Err(Error::harness(format!(
                    "the tests cannot be run with these jars: {why}"
                ))
                .help(
                    "list all of JUnit under [packages], as in junit-platform-console-standalone",
                ));
            }
        }
    }
    Ok(Err(NotBuilt::Rejected("error: the tests do not compile with your code\n".to_owned())))
}

fn roots(all: &Sources) -> Vec<Root<'_>> {
    let roots = all.files.iter().filter_map(|file| {
        Some(Root {
            name: &file.name,
            wanted: file.wanted.as_ref()?,
            source: &file.parsed.as_ref()?.source,
        })
    });
    roots.collect()
}

/// A student's file that the framework would read unasked could change any test's result.
fn with_companions(setting: Setting<'_>, suite: &Suite, sources: &Sources) -> Sources {
    let mut own = sources.clone();
    own.files.retain(|file| !suite.testing.companions().contains(&&*file_name(file.name.as_ref())));
    for file in &mut own.files {
        let changed = file
            .parsed
            .as_ref()
            .and_then(|parsed| suite.testing.without_clashes(&parsed.source, &suite.parsed.source));
        // A student's own copy of the suite is replaced in any case.
        if let Some(text) =
            changed.filter(|_| file_name(file.name.as_ref()) != file_name(suite.file.name.as_ref()))
        {
            file.bytes = encode(&text);
        }
    }
    let mut all = setting.with_provided_files(&own);
    // `provided` may hold the suite too, with its hidden tests.
    all.files.retain(|file| file.path.is_some() || file.bytes != suite.file.bytes);
    all.files
        .extend(suite.companions.iter().map(|file| SourceFile::plain(&file.name, &file.bytes)));
    all
}

fn first_text(suite: &Suite, all: &Sources) -> Vec<u8> {
    if suite.testing.runs_from_source() {
        return suite.file.bytes.clone();
    }
    // The course's other classes could not follow the suite to the student's package.
    let stands_alone = all.files.iter().all(|file| file.path.is_some() || file.parsed.is_none());
    let first = roots(all).into_iter().next().filter(|_| stands_alone).map(|first| first.source);
    let students = all
        .files
        .iter()
        .filter(|file| file.path.is_some())
        .filter_map(|file| file.parsed.as_deref());
    let students: Vec<_> = students.map(|parsed| &parsed.source).collect();
    suite.testing.adapted(&suite.parsed.source, first, &students).into_bytes()
}

fn suite_file(setting: Setting<'_>, suite: &Suite, text: &[u8]) -> SourceFile {
    let mut file = SourceFile::new(&suite.file.name, text, None, setting.cache);
    let required =
        file.parsed.as_ref().and_then(|it| it.language.required_path(&it.source, &file.name));
    file.name = required.unwrap_or(file.name);
    file
}

/// The student's code runs beside the suite, and a public test's output is shown to them. So only a run of
/// hidden tests has those, and the files that only they read. `name` is the suite's in the build.
fn keeping_tests_apart(
    mut executable: Executable,
    setting: Setting<'_>,
    suite: &Suite,
    all: &Sources,
    name: &str,
) -> Executable {
    let Setting { assignment, program, .. } = setting;
    let course_files = program.provided.iter().chain(&program.given);
    let hidden = course_files.filter(|file| suite.hidden_files.contains(&file.name));
    let mut hidden_files: Files =
        hidden.map(|file| (file.name.clone(), file.bytes.clone())).collect();
    let suites: Vec<_> = assignment.programs.iter().filter_map(Program::suite).collect();
    executable.build_outputs.retain_mut(|(own_name, bytes)| {
        let other = suites.iter().find(|other| other.file.bytes == *bytes).copied();
        let Some(found) = (own_name == name).then_some(suite).or(other) else {
            return !suite.hidden_files.contains(own_name);
        };
        if found.testing.runs_from_source() {
            let public: Vec<_> = found.public.iter().collect();
            hidden_files.push((
                own_name.clone(),
                std::mem::replace(bytes, found.with_only(&public, Gaps::BlankLines)),
            ));
        }
        found.testing.runs_from_source()
    });
    // A library's jar keeps its static fields from one test to the next.
    let jars = assignment
        .packages
        .own_jars
        .iter()
        .chain(&program.provided)
        .map(|jar| file_name(jar.name.as_ref()));
    let mut jars = jars.chain(assignment.packages.installed_jars.iter().map(|jar| file_name(jar)));
    let has_library = jars.any(|jar| {
        jar.ends_with(".jar") && !jar.starts_with("junit") && !jar.starts_with("hamcrest")
    });
    let mut students = all
        .files
        .iter()
        .filter(|file| file.path.is_some())
        .filter_map(|file| file.parsed.as_deref());
    let keeps_tests_apart = suite.parsed.language.hosting().is_some_and(|hosting| {
        !hosting.runs_in_host()
            || (!has_library && students.all(|parsed| hosting.suits(&parsed.source)))
    });
    executable.tests = Some(TestRig::Driver { hidden_files, keeps_tests_apart });
    executable.summary.warnings.clear();
    executable.start_up += FRAMEWORK_START_UP;
    executable
}

fn build(
    setting: Setting<'_>,
    mut all: Sources,
    driver: Driver,
    kind: DriverKind,
    launcher: &Launcher,
) -> Result<Built> {
    // An IDE adds this, and with it the driver and the jars would be out of reach.
    all.files.retain(|file| {
        !setting
            .program
            .language
            .is_some_and(|language| language.is_project_file(&file_name(file.name.as_ref())))
    });
    let interpreter = setting.program.interpreter().unwrap_or_default();
    let Driver { files, build, arguments } = driver;
    all.files.extend(files.iter().map(|(name, text)| SourceFile::plain(name, text.as_bytes())));
    let run = [interpreter.to_owned()].into_iter().chain(arguments).collect();
    let recipe = Recipe { build, run, ..Recipe::default() };
    let mut executable =
        match setting.follow(recipe, all.clone(), ReadAccess::default(), launcher)? {
            Ok(executable) => executable,
            Err(why) => return Ok(Err(why)),
        };
    executable.summary.driver = Some(kind);
    // A test may import only some of several files, and then a slip in another is not its concern.
    let mut modules: Vec<_> =
        all.files.iter().filter(|it| it.wanted.is_some() && it.parsed.is_some()).collect();
    if kind == DriverKind::Tests && modules.len() > 1 {
        modules.clear();
    }
    let modules = with_certain_imports(&all, modules);
    Ok(syntax_error(interpreter, &modules, false, &executable, launcher)?
        .map_or(Ok(executable), Err))
}
