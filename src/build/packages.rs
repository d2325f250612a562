//! Finding an assignment's pip packages, its jars and its test frameworks on this machine.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::command::find_tool;
use super::tool::run_tool;
use crate::assignment::{Assignment, Program, Recipe};
use crate::cache::Cache;
use crate::error::{Error, Result};
use crate::files::file_name;
use crate::fingerprint::Fingerprint;
use crate::language::{Framework, PackageSource};
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, ReadAccess, Tool};
use crate::text::decode;

/// Where Debian and Ubuntu install jars.
const SYSTEM_JARS: &str = "/usr/share/java";
const JUNIT4: &str = "junit4 hamcrest";
const JUNIT5: &str = "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
    junit-platform-engine junit-platform-launcher opentest4j apiguardian-api univocity-parsers";

/// Something that an assignment needs, and how this machine stands with it.
pub struct Need {
    pub name: String,
    /// Its version or its place, or else what is wrong.
    pub found: std::result::Result<String, String>,
    pub remedy: String,
}

/// A package that is lacking is the machine's fault, so nothing is marked.
pub fn check_needs(needs: Vec<Need>) -> Result<()> {
    for Need { name, found, remedy } in needs {
        found.map_err(|lack| {
            Error::harness(format!("this assignment needs {name}: {lack}")).help(remedy)
        })?;
    }
    Ok(())
}

pub fn needs(assignment: &Assignment, launcher: &Launcher) -> Result<Vec<Need>> {
    let mut needs = pip_needs(assignment, launcher)?;
    for jar in &assignment.packages.own_jars {
        let is_jar = jar.bytes.starts_with(b"PK") || !jar.name.ends_with(".jar");
        needs.push(Need {
            name: jar.name.clone(),
            found: if is_jar {
                Ok(assignment.folder.show(&jar.path))
            } else {
                Err("this file is not a jar".to_owned())
            },
            remedy: "download it again".to_owned(),
        });
    }
    for jar in &assignment.packages.installed_jars {
        let remedy =
            "install it, or put it in the assignment's folder and name it there".to_owned();
        needs.push(Need {
            name: file_name(jar),
            found: all_present(std::slice::from_ref(jar)),
            remedy,
        });
    }
    for package in system_packages(assignment) {
        let remedy = format!(
            "install it (Debian or Ubuntu: apt install {package}), or list its jars under [packages]"
        );
        needs.push(Need {
            name: package.to_owned(),
            found: all_present(&system_jars(package)),
            remedy,
        });
    }
    Ok(needs)
}

fn all_present(jars: &[PathBuf]) -> std::result::Result<String, String> {
    match jars.iter().find(|jar| !jar.is_file()) {
        Some(absent) => Err(format!("there is no {}", absent.display())),
        None => Ok(jars[0].display().to_string()),
    }
}

/// Those that the manifest declares, and pytest if a suite needs it.
pub fn pip_requirements(assignment: &Assignment) -> Vec<String> {
    let mut all = assignment.packages.pip.clone();
    let mut suites = assignment.programs.iter().filter_map(Program::suite);
    if suites.any(|suite| suite.framework == Framework::Pytest)
        && !all.iter().any(|it| it == "pytest")
    {
        all.push("pytest".to_owned());
    }
    all
}

/// They are looked for in the sandbox, where a user's own `pip install --user` is out of sight.
fn pip_needs(assignment: &Assignment, launcher: &Launcher) -> Result<Vec<Need>> {
    let requirements = pip_requirements(assignment);
    let asker =
        assignment.programs.iter().find_map(|program| match program.language?.packages()? {
            PackageSource::Pip { check } => Some((program.interpreter()?, check)),
            PackageSource::Jars => None,
        });
    let Some((interpreter, check)) = asker.filter(|_| !requirements.is_empty()) else {
        return Ok(Vec::new());
    };
    let tool = Tool::at(&find_tool(interpreter)?);
    let arguments = ["-c", check].into_iter().chain(requirements.iter().map(String::as_str));
    let command: Vec<_> =
        [tool.path.clone().into()].into_iter().chain(arguments.map(OsString::from)).collect();
    let said = ask_once(&command, &tool, launcher)?;
    let mut answers = said.lines().map(|line| line.splitn(3, ' ').collect::<Vec<_>>());
    let needs = requirements.into_iter().map(|name| Need {
        found: match answers.next().as_deref() {
            Some(&["present", version, _]) => Ok(version.to_owned()),
            Some(&["other", version, _]) => {
                Err(format!("{} has version {version}", tool.path.display()))
            }
            _ => Err(format!("it is not installed for {}", tool.path.display())),
        },
        remedy: format!(
            "{interpreter} -m pip install '{name}', in a virtual environment or for all users"
        ),
        name,
    });
    Ok(needs.collect())
}

/// Asking takes a good part of a whole check. That all is present holds until one of their folders changes.
fn ask_once(command: &[OsString], tool: &Tool, launcher: &Launcher) -> Result<String> {
    let cache = Cache::open().filter(|_| launcher.protections.is_complete());
    let key = Fingerprint::of(&command);
    if let Some(known) = cache.as_ref().and_then(|cache| cache.read(key)) {
        return Ok(decode(&known).into_owned());
    }
    let (_, said) = run_tool(command, &tool.access, launcher.new_folder()?.path(), launcher)?;
    let folders =
        said.lines().map(|line| Some(line.strip_prefix("present ")?.split_once(' ')?.1.into()));
    if let (Some(cache), Some(mut inputs)) =
        (cache, folders.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()))
    {
        inputs.push(tool.path.clone());
        cache.write(key, said.as_bytes(), inputs);
    }
    Ok(said)
}

/// Debian's names for the versions of JUnit that its suites need, where it brings no jar of its own.
pub fn system_packages(assignment: &Assignment) -> BTreeSet<&'static str> {
    assignment
        .programs
        .iter()
        .flat_map(|program| packages_for(program, assignment))
        .copied()
        .collect()
}

fn packages_for(program: &Program, assignment: &Assignment) -> &'static [&'static str] {
    let (needed, sign): (&[_], _) = match program.suite().map(|suite| suite.framework) {
        Some(Framework::Junit4) => (&["junit4"], "junit"),
        Some(Framework::Junit5) => (&["junit5"], "junit-platform"),
        Some(Framework::BothJunits) => (&["junit4", "junit5"], "junit-platform"),
        _ => return &[],
    };
    let packages = &assignment.packages;
    let own =
        packages.own_jars.iter().chain(&program.provided).map(|jar| file_name(jar.name.as_ref()));
    let mut names = own.chain(packages.installed_jars.iter().map(|jar| file_name(jar)));
    if names.any(|name| name.starts_with(sign) && name.ends_with(".jar")) { &[] } else { needed }
}

fn system_jars(package: &str) -> Vec<PathBuf> {
    let names = if package == "junit4" { JUNIT4 } else { JUNIT5 };
    names
        .split_whitespace()
        .map(|name| Path::new(SYSTEM_JARS).join(format!("{name}.jar")))
        .collect()
}

/// Puts the jars on a Java program's class path. They come before the student's classes, which so
/// cannot take the place of the framework's.
pub(super) fn add_jars(
    program: &Program,
    assignment: &Assignment,
    recipe: &mut Recipe,
    all: &mut Sources,
    access: &mut ReadAccess,
) {
    let language = program.language.filter(|it| matches!(it.packages(), Some(PackageSource::Jars)));
    let Some(variable) = language.and_then(|language| language.search_path()) else { return };
    let own = assignment.packages.own_jars.iter().filter(|jar| jar.name.ends_with(".jar"));
    let own: Vec<_> = own
        .map(|jar| SourceFile::plain(&format!(".exerciser/jars/{}", jar.name), &jar.bytes))
        .collect();
    let provided =
        program.provided.iter().filter(|it| program.is_library() && it.name.ends_with(".jar"));
    let mut installed = assignment.packages.installed_jars.clone();
    let packages = packages_for(program, assignment);
    installed.extend(packages.iter().copied().flat_map(system_jars));
    // It runs JUnit 4's tests under JUnit 5.
    installed.extend(
        (packages.len() > 1).then(|| Path::new(SYSTEM_JARS).join("junit-vintage-engine.jar")),
    );

    let mut paths: Vec<_> =
        own.iter().map(|jar| jar.name.clone()).chain(provided.map(|it| it.name.clone())).collect();
    paths.extend(installed.iter().map(|jar| jar.display().to_string()));
    if !paths.is_empty() {
        recipe.variables.push((variable.to_owned(), paths.join(":") + ":."));
    }
    all.files.extend(own);
    access.readable.extend(installed);
}
