//! The programs of ours that are compiled with a student's classes, and take the place of `main`.

use super::declarations::{in_package, stem, top_level_types};
use crate::language::definition::shell_word;
use crate::language::driver::{Driver, Root};
use crate::language::testing::Framework;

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
    compiled_with(roots.iter().map(|root| root.name), files, arguments)
}

pub fn for_tests(framework: Framework, suite: &Root<'_>, roots: &[Root<'_>]) -> Driver {
    let (main, files) = match framework {
        Framework::Junit5 => {
            ("exerciser.Junit5Driver", classes!["Junit5Driver", "TestReport", "Traces"])
        }
        _ => ("exerciser.Junit4Driver", classes!["Junit4Driver", "TestReport", "Traces"]),
    };
    let arguments = vec!["-ea".to_owned(), main.to_owned(), in_package(suite.source, "")];
    compiled_with(roots.iter().chain([suite]).map(|root| root.name), files, arguments)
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
    arguments: Vec<String>,
) -> Driver {
    let names = names.map(shell_word).chain(files.iter().map(|(name, _)| shell_word(name)));
    let names: Vec<_> = names.collect();
    let build = format!("javac -encoding UTF-8 -proc:none -sourcepath . -d . {}", names.join(" "));
    Driver { files, build: Some(build), arguments }
}
