//! A suite's shell commands: which can work, and which of them build.

use super::suite::{Converted, Program};
use crate::assignment::NO_RUN;

const LONGEST: usize = 10_000;
const COMPILERS: [&str; 12] = [
    "make", "cmake", "cc", "c++", "gcc", "g++", "clang", "clang++", "javac", "rustc", "ghc",
    "gfortran",
];
const BUILT_INTO_SHELLS: [&str; 9] =
    [".", ":", "cd", "command", "eval", "exec", "exit", "source", "time"];

/// Refuses a command that cannot work here.
pub fn check_supported(command: &str) -> Converted<()> {
    if command.len() > LONGEST {
        return Err(format!("a command is over {LONGEST} bytes long"));
    }
    if command.contains('\0') || shlex::split(command).is_none_or(|words| words.is_empty()) {
        return Err("a command is empty, or has a quote that is not closed".to_owned());
    }
    match command.split(['&', '|', ';', '\n']).find_map(fetching_tool) {
        Some(tool) => Err(format!("it uses `{tool}`, and the sandbox has no network and no root")),
        None => Ok(()),
    }
}

/// The tool that `step` calls, if that needs the network or root.
fn fetching_tool(step: &str) -> Option<&str> {
    match step.split_whitespace().collect::<Vec<_>>()[..] {
        [tool @ ("sudo" | "apt" | "apt-get" | "brew" | "conda" | "curl" | "wget"), ..]
        | [tool @ ("npm" | "npx" | "yarn" | "gradle" | "./gradlew" | "mvn" | "./mvnw"), ..]
        | [tool @ ("gem" | "bundle" | "cargo" | "go"), "install" | "get", ..]
        | [tool @ "git", "clone" | "fetch" | "pull", ..]
        | [tool @ ("pip" | "pip3"), ..]
        | [_, "-m", tool @ "pip", ..] => Some(tool),
        _ => None,
    }
}

/// Whether every step of `command` calls a compiler.
pub fn only_compiles(command: &str) -> bool {
    !command.contains(['|', '<']) && command.trim().split("&&").flat_map(steps).all(compiles)
}

/// Whether it is `ls` alone, which leaves nothing behind for a later run.
pub fn only_looks(command: &str) -> bool {
    command.starts_with("ls ") && is_plain(command)
}

fn compiles(step: &str) -> bool {
    let mut words = step.split_whitespace();
    let tool = words.next().map(tool_name);
    tool.is_some_and(|tool| COMPILERS.contains(&tool))
        && !words.any(|word| ["test", "check", "run"].contains(&word))
}

fn steps(command: &str) -> impl Iterator<Item = &str> {
    command.split([';', '\n']).filter(|step| !step.trim().is_empty())
}

/// Splits `gcc a.c && ./a.out` into its build and its run. A compiler whose input or output is
/// tested is a run.
pub fn build_and_run(command: &str, must_only_succeed: bool) -> (Option<&str>, Option<&str>) {
    if must_only_succeed && only_compiles(command) {
        return (Some(command), None);
    }
    let separators = command.match_indices("&&").chain(command.match_indices([';', '\n']));
    let parts = separators
        .map(|(at, separator)| (command[..at].trim(), command[at + separator.len()..].trim()));
    let sound = parts.filter(|(build, run)| {
        !build.is_empty()
            && !run.is_empty()
            && only_compiles(build)
            && check_supported(build).is_ok()
    });
    let longest = sound.max_by_key(|(build, _)| build.len());
    longest.map_or((None, Some(command)), |(build, run)| (Some(build), Some(run)))
}

/// `gcc` for `/usr/bin/gcc-13`.
pub fn tool_name(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c))
}

/// The words of a command that may be paths.
pub fn paths(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split(|c: char| c.is_whitespace() || "|&;<>()'\"=".contains(c));
    words.map(|word| word.trim_start_matches("./")).filter(|word| !word.is_empty())
}

/// One build out of several, which stops at the first that fails.
pub fn chain(builds: &[String]) -> Option<String> {
    match builds {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(builds.iter().map(|build| as_one_step(build)).collect::<Vec<_>>().join(" && ")),
    }
}

/// The newline ends any comment, which would otherwise take in the bracket.
fn as_one_step(build: &str) -> String {
    if is_plain(build) { build.to_owned() } else { format!("({build}\n)") }
}

/// The builds of earlier tests, whose products a later test may count on.
#[derive(Default)]
pub struct Builds(Vec<String>);

impl Builds {
    pub fn remember(&mut self, build: &str) {
        const MOST: usize = 50;
        self.0.retain(|other| other != build);
        self.0.insert(0, build.to_owned());
        self.0.truncate(MOST);
    }

    /// The program of a test that only builds.
    pub fn alone(&self, own: &[String]) -> Program {
        Program { build: self.complete(own, NO_RUN), run: NO_RUN.to_owned() }
    }

    /// The whole build for `run`, of which the test itself gives `own`.
    pub fn complete(&self, own: &[String], run: &str) -> Option<String> {
        let earlier = self.needed_before(own, run).filter(|build| !own.contains(build));
        chain(&earlier.into_iter().chain(own).cloned().collect::<Vec<_>>())
    }

    /// The latest of the earlier builds that `own` or `run` seems to count on.
    fn needed_before(&self, own: &[String], run: &str) -> Option<&String> {
        let made = product(run);
        let maker = self.0.iter().find(|build| makes(build, made));
        let links_objects = own.iter().flat_map(|build| paths(build)).any(|p| p.ends_with(".o"));
        if own.is_empty() {
            maker.or_else(|| self.0.iter().find(|build| made.is_some() || !only_compiles(build)))
        } else if links_objects {
            self.0.iter().find(|build| paths(build).any(|word| word == "-c"))
        } else if own.iter().any(|build| makes(build, made) || only_compiles(build)) {
            None
        } else {
            maker
        }
    }
}

fn makes(build: &str, product: Option<&str>) -> bool {
    paths(build).any(|path| Some(path.trim_end_matches(".java")) == product)
}

/// What `run` starts, if that may need a build.
fn product(run: &str) -> Option<&str> {
    let mut words = run.split_whitespace();
    match words.clone().next()? {
        // What a script or a Makefile starts cannot be seen from here.
        runner @ ("sh" | "bash" | "make") => Some(runner),
        "java" => words.find(|word| word.starts_with(char::is_uppercase)).or(Some("java")),
        first if first.contains('/') && !first.starts_with('/') => paths(first).next(),
        _ => paths(words.find(|word| word.starts_with("./"))?).next(),
    }
}

/// Whether a shell would do no more than split it into words.
pub fn is_plain(command: &str) -> bool {
    let mut open = None;
    let is_literal = command.chars().all(|c| {
        match (open, c) {
            (None, '\'' | '"') => open = Some(c),
            (Some(quote), _) if c == quote => open = None,
            (Some('"'), '$' | '`' | '\\') => return false,
            (Some(_), _) => {}
            (None, _) => return !"|&;<>$`*?()[]{}~#!\\\n".contains(c),
        }
        true
    });
    let first = command.split_whitespace().next().unwrap_or_default();
    is_literal && !first.contains('=') && !BUILT_INTO_SHELLS.contains(&first)
}
