//! The programs of ours that are compiled with a student's classes, and take the place of `main`.

use super::declarations::{in_package, stem, top_level_types};
use crate::language::definition::shell_word;
use crate::language::driver::{Driver, Root};
use crate::language::testing::{Framework, TestBuild};
use crate::text::for_shell;

macro_rules! classes {
    ($($name:literal),*) => {
        vec![$((concat!("exerciser/", $name, ".java"), include_str!(concat!("exerciser/", $name, ".java")))),*]
    };
}

pub fn for_calls(roots: &[Root<'_>]) -> Driver {
    let mut arguments = vec!["exerciser.CallDriver".to_owned()];
    // A misnamed file's class answers to the name that it should have had.
    arguments.extend(roots.iter().map(|root| alias(stem(root.wanted), main_class(root), root)));
    for root in roots {
        arguments
            .extend(top_level_types(root.source).iter().map(|it| alias(it.name, it.name, root)));
    }
    let files = classes![
        "CallDriver",
        "Arguments",
        "Interpreter",
        "Members",
        "Refusal",
        "Traces",
        "Values"
    ];
    compiled_with(roots.iter().map(|root| root.name), files, &[], arguments)
}

pub fn for_tests(build: &TestBuild<'_>) -> Driver {
    let mut files = classes!["TestDriver", "TestReport", "Surroundings", "Timeouts", "Traces"];
    let (main, own) = match build.framework {
        Framework::Junit4 => ("exerciser.Junit4Driver", classes!["Junit4Driver"]),
        _ => ("exerciser.Junit5Driver", classes!["Junit5Driver"]),
    };
    files.extend(own);
    let flags = build.command.and_then(flags_of);
    let previews = flags.iter().flatten().filter(|flag| *flag == "--enable-preview").cloned();
    let suite = build.suite.source;
    let classes = top_level_types(suite).into_iter().map(|class| in_package(suite, class.name));
    let arguments = previews.chain(["-ea", main].map(String::from)).chain(classes).collect();
    let names = build.roots.iter().chain([build.suite]).map(|root| root.name);
    let mut driver = compiled_with(names, files, flags.as_deref().unwrap_or_default(), arguments);
    if let (Some(command), None) = (build.command, flags) {
        driver.build = driver.build.map(|ours| format!("({command}\n) && {ours}"));
    }
    driver
}

/// The options of a plain `javac` command that bear on tests too. `None` for any other command.
fn flags_of(command: &str) -> Option<Vec<String>> {
    let is_plain = !command.contains(['&', ';', '|', '\n', '$', '`']);
    let words = shlex::split(command)
        .filter(|words| is_plain && words.first().is_some_and(|tool| tool == "javac"))?;
    let mut words = words.into_iter().skip(1);
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        match word.as_str() {
            // Where things lie is ours to say.
            "-d" | "-cp" | "-classpath" | "--class-path" | "-sourcepath" => drop(words.next()),
            // A warning about the suite or the driver is not the student's.
            "-Werror" => {}
            source if source.ends_with(".java") || source.starts_with('@') => {}
            _ => flags.push(word),
        }
    }
    Some(flags)
}

/// The one that the file is named for, or else its first.
fn main_class<'a>(root: &Root<'a>) -> &'a str {
    let types = top_level_types(root.source);
    let own = types.iter().find(|it| it.name == stem(root.name)).or(types.first());
    own.map_or(stem(root.name), |it| it.name)
}

fn alias(typed: &str, class: &str, root: &Root<'_>) -> String {
    format!("{typed}={}", in_package(root.source, class))
}

/// The student's other files are compiled only if these need them.
fn compiled_with<'a>(
    names: impl Iterator<Item = &'a str>,
    files: Vec<(&'static str, &'static str)>,
    flags: &[String],
    arguments: Vec<String>,
) -> Driver {
    let names = names.map(shell_word).chain(files.iter().map(|(name, _)| shell_word(name)));
    let names: Vec<_> = names.collect();
    let processes = flags.iter().any(|flag| flag.starts_with("-proc"));
    let flags = flags.iter().map(String::as_str).chain((!processes).then_some("-proc:none"));
    let flags = for_shell(&flags.collect::<Vec<_>>());
    let build = format!("javac -encoding UTF-8 {flags} -sourcepath . -d . {}", names.join(" "));
    Driver { files, build: Some(build), arguments }
}
