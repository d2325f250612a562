//! Classroom's tests that install packages with pip, or that run a framework on the repository's own tests.

use std::path::Path;

use toml::Value;

use super::suite::{Converted, Suite};
use crate::assignment::Marks;
use crate::author::{Project, Tested};
use crate::files::{read_limited, really_lies_in};
use crate::text::{decode, pattern};

const PROGRAM: &str = "tested";
/// Each runs the tests.
const JAVA_GOALS: [&str; 6] = ["test", "check", "build", "package", "verify", "install"];

/// A command that runs pytest, unittest, Gradle or Maven.
pub struct FrameworkRun {
    /// The manifest's word for it, where there is a choice.
    framework: Option<&'static str>,
    /// Paths, modules or classes. With none, it runs every suite.
    suites: Vec<String>,
    /// Patterns for the tests. With none, it runs all that a suite has.
    tests: Vec<String>,
}

/// Takes the steps that call pip out of `setup`, and notes what they install. Those that only
/// make Gradle or Maven ready go too.
pub fn without_pip(setup: &str, repository: Option<&Path>, suite: &mut Suite) -> String {
    let install = pattern!(
        r"(?m)(?:^|&&|;)[ \t]*(?:sudo(?: +-\w+)* +)?(?:pip3?|python[0-9.]* +-m +pip) +install +([^&;|\n$]*)"
    );
    for found in install.captures_iter(setup) {
        let mut words = shlex::split(&found[1]).unwrap_or_default().into_iter();
        while let Some(word) = words.next() {
            let wanted = match word.as_str() {
                "-r" | "--requirement" => {
                    requirements(repository, &words.next().unwrap_or_default())
                }
                _ => vec![word],
            };
            let packages =
                wanted.iter().filter_map(|line| pattern!(r"^[A-Za-z][\w.-]*").find(line.trim()));
            // A version that was pinned then need not be the marking machine's now.
            suite.pip.extend(
                packages
                    .map(|name| name.as_str().to_owned())
                    .filter(|name| !["pip", "setuptools", "wheel"].contains(&&**name)),
            );
        }
    }
    let others = pattern!(r"(?m)(?:^|&&|;)[ \t]*(?:chmod +\S+ +(?:\./)?(?:gradlew|mvnw)|(?:\./)?(?:gradlew?|mvnw?)(?: +(?:clean|compile|assemble|-\w+))+)[ \t]*$")
        .replace_all(setup, "");
    install.replace_all(&others, "").trim_matches([' ', '\t', '\n', '&', ';']).to_owned()
}

fn requirements(repository: Option<&Path>, name: &str) -> Vec<String> {
    let path =
        repository.map(|top| (top, top.join(name))).filter(|(top, path)| really_lies_in(path, top));
    let bytes = path.and_then(|(_, path)| read_limited(&path, 100_000).ok()).unwrap_or_default();
    decode(&bytes).lines().map(String::from).collect()
}

impl FrameworkRun {
    pub fn of(command: &str) -> Option<Self> {
        let words =
            shlex::split(command).filter(|_| !command.contains(['&', '|', ';', '\n', '$', '>']))?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_python = |word: &str| word.starts_with("python");
        match words[..] {
            ["pytest" | "pytest-3" | "py.test", ref rest @ ..] => Self::of_python("pytest", rest),
            [python, "-m", "pytest", ref rest @ ..] if is_python(python) => {
                Self::of_python("pytest", rest)
            }
            [python, "-m", "unittest", ref rest @ ..] if is_python(python) => {
                Self::of_python("unittest", rest)
            }
            ["gradle" | "./gradlew" | "mvn" | "./mvnw", ref rest @ ..]
                if rest.iter().any(|goal| JAVA_GOALS.contains(goal)) =>
            {
                Some(Self::of_java(rest))
            }
            _ => None,
        }
    }

    fn of_python(framework: &'static str, arguments: &[&str]) -> Option<Self> {
        let mut run = Self { framework: Some(framework), suites: Vec::new(), tests: Vec::new() };
        let mut arguments = arguments.iter();
        while let Some(&word) = arguments.next() {
            match word {
                "-k" => run
                    .tests
                    .push(format!("*{}*", arguments.next().filter(|name| !name.contains(' '))?)),
                "-m" => return None,
                _ if word.starts_with('-') || word == "discover" || word == "." => {}
                _ => {
                    let (file, test) = word.split_once("::").unwrap_or((word, ""));
                    run.suites.push(
                        file.trim_start_matches("./").trim_end_matches(".py").replace('/', "."),
                    );
                    run.tests
                        .extend((!test.is_empty()).then(|| pattern_for(&test.replace("::", "."))));
                }
            }
        }
        Some(run)
    }

    fn of_java(arguments: &[&str]) -> Self {
        let filters = arguments.windows(2).filter(|pair| pair[0] == "--tests").map(|pair| pair[1]);
        let others = arguments
            .iter()
            .filter_map(|word| word.strip_prefix("-Dtest=").or(word.strip_prefix("--tests=")));
        let suites = filters
            .chain(others.flat_map(|list| list.split(',')))
            .map(|filter| filter.replace('#', "."));
        Self { framework: None, suites: suites.collect(), tests: Vec::new() }
    }

    /// The patterns for the tests that it runs of the suite at `path`, if it runs that.
    fn tests_of(&self, path: &str) -> Option<Vec<String>> {
        let dotted = format!(".{}.", path.rsplit_once('.')?.0.replace('/', "."));
        let stem = dotted.rsplit('.').nth(1)?;
        let mut tests = self.tests.clone();
        let mut is_run = self.suites.is_empty();
        for wanted in &self.suites {
            let wanted = format!(".{}.", wanted.trim_matches(['*', '.']));
            let after = wanted
                .split_once(&format!(".{stem}."))
                .map(|(_, after)| after.trim_end_matches('.'));
            is_run |= after.is_some() || dotted.contains(&wanted);
            tests.extend(after.filter(|test| !test.is_empty()).map(pattern_for));
        }
        is_run.then_some(tests)
    }

    /// Adds a group for each suite that it runs. If it `needs_all`, as a command's status does, the last has
    /// the marks and requires the others.
    pub fn convert(
        &self,
        name: &str,
        marks: Marks,
        needs_all: bool,
        tested: &Tested,
        suite: &mut Suite,
    ) -> Converted<()> {
        let chosen: Vec<_> = tested
            .groups
            .iter()
            .filter_map(|group| Some((group, self.tests_of(&group.path)?)))
            .collect();
        if chosen.is_empty() {
            return Err("the repository has none of the tests that it runs".to_owned());
        }
        let mut shares = marks.split(if needs_all { 1 } else { chosen.len() });
        shares.splice(0..0, vec![Marks::ZERO; chosen.len() - shares.len()]);
        let mut earlier = Vec::new();
        for ((group, tests), share) in chosen.iter().zip(shares) {
            let name = suite.group_names.0.claim(&if chosen.len() == 1 {
                name.to_owned()
            } else {
                format!("{name} {}", group.name)
            });
            let program = Value::from(tested.program_of(group, PROGRAM));
            let mut table = format!(
                "\n[[groups]]\nname = {}\nprogram = {program}\n{}marks = {}\n",
                Value::from(&*name),
                group.keys,
                share.to_f64()
            );
            table.extend(self.framework.map(|framework| format!("framework = \"{framework}\"\n")));
            table.extend(
                (!tests.is_empty()).then(|| format!("cases = {}\n", Value::from(tests.clone()))),
            );
            table.extend(needs_all.then_some("all_or_nothing = true\n"));
            if needs_all && earlier.len() + 1 == chosen.len() && !earlier.is_empty() {
                table += &format!("requires = {}\n", Value::from(earlier.clone()));
            }
            earlier.push(name);
            suite.tested_groups.push((table, share));
        }
        Ok(())
    }
}

/// A class stands for all of its tests.
fn pattern_for(test: &str) -> String {
    let is_class = test.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
    if is_class { format!("{test}.*") } else { test.to_owned() }
}

/// `None` if the repository has no suites.
pub fn tests_in(repository: &Path) -> Option<Tested> {
    Project::read(&[repository.to_owned()])
        .ok()?
        .tested()
        .filter(|tested| tested.groups.iter().all(|group| !group.path.is_empty()))
}

/// Once some group has been made of them.
pub fn add_files(tested: Tested, suite: &mut Suite) {
    suite.tested_programs = tested.program_tables(PROGRAM);
    suite.jars = tested.jars();
    suite.files = tested.files;
    suite.notes.push(
        "The repository has no solution to run its tests on. Put one in a folder, name that as `reference`, and run \
         `exerciser verify`, so that tests which are skipped or inherited are listed rightly."
            .to_owned(),
    );
}
