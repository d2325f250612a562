//! An autograder for Gradescope: the assignment, a binary and two scripts, in a zip.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::copy_of;
use crate::assignment::Assignment;
use crate::build::{pip_requirements, system_packages};
use crate::error::{Cannot, Error, Result};
use crate::files::{Files, read_limited, tidied};

pub fn gradescope_bundle(assignment: &Assignment, binary: &[u8]) -> Result<Vec<u8>> {
    let programs: [(&str, &[u8]); 3] = [
        ("setup.sh", include_bytes!("setup.sh")),
        ("run_autograder", include_bytes!("run_autograder")),
        ("exerciser", binary),
    ];
    let settings = [
        ("tools.txt", tools(assignment)),
        ("requirements.txt", pip_requirements(assignment).join("\n")),
        ("reference.txt", assignment.reference.clone().unwrap_or_default()),
    ];
    let own = copy_of(assignment, &assignment.name)?
        .into_iter()
        .map(|(path, bytes)| (format!("assignment/{path}"), bytes));
    let data: Vec<_> = settings
        .map(|(name, text)| (name.to_owned(), text.into_bytes()))
        .into_iter()
        .chain(own)
        .chain(installed_jars(assignment)?)
        .collect();

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let data = data.iter().map(|(name, bytes)| (name.as_str(), &bytes[..], 0o644));
    for (name, bytes, mode) in
        programs.into_iter().map(|(name, bytes)| (name, bytes, 0o755)).chain(data)
    {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))
            .cannot("write the zip")?;
        zip.write_all(bytes).cannot("write the zip")?;
    }
    zip.finish().map(Cursor::into_inner).cannot("write the zip")
}

/// setup.sh puts each where it is on this machine.
fn installed_jars(assignment: &Assignment) -> Result<Files> {
    let jars = assignment.packages.installed_jars.iter().map(|jar| {
        let bytes = read_limited(jar, 100_000_000).map_err(|why| {
            Error::unreadable(jar, why).help("install it here, since the bundle carries it")
        })?;
        Ok((format!("installed{}", tidied(jar).display()), bytes))
    });
    jars.collect()
}

/// Each word that may name a tool, a line each. setup.sh installs those that it knows.
fn tools(assignment: &Assignment) -> String {
    let recipes = assignment.programs.iter().filter_map(|program| program.recipe.as_ref());
    let recipes = recipes.chain(assignment.referees.iter().map(|referee| &referee.recipe));
    let commands = recipes
        .flat_map(|recipe| recipe.build.iter().chain(&recipe.run))
        .chain([&assignment.build.compiler]);
    let words = commands
        .flat_map(|command| command.split(|c: char| !c.is_ascii_alphanumeric() && c != '+'));
    let pip = pip_requirements(assignment).first().map(|_| "pip3");
    words
        .chain(pip)
        .chain(system_packages(assignment))
        .filter(|word| !word.is_empty())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .flat_map(|word| [word, "\n"])
        .collect()
}
