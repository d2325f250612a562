//! A new assignment whose cases are a project's own tests.

use std::path::Path;

use toml::Value;
use toml_edit::{DocumentMut, value};

use super::lists::check_lists;
use super::project::Tested;
use crate::assignment::{Assignment, Folder, MANIFEST, TestList};
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::mark::missing_lists;
use crate::text::from_saved;

pub const REFERENCE: &str = "reference";
pub const PUBLIC_TESTS: &str =
    "# public = [\"test_small*\"]   # the others then run only with --all\n";

/// `head` is the manifest's top-level keys.
pub fn files_of(tested: Tested, head: &str) -> Files {
    let packages =
        if tested.has_jars { format!("\n[packages]\n{}", tested.jars()) } else { String::new() };
    let mut manifest = format!("{head}{packages}{}", tested.program_tables("main"));
    for group in &tested.groups {
        let [name, program] =
            [group.name.clone(), tested.program_of(group, "main")].map(Value::from);
        manifest += &format!(
            "\n[[groups]]\nname = {name}\nprogram = {program}\n{}marks = 10\n",
            group.keys
        );
    }
    let solution =
        tested.solution.into_iter().map(|(path, bytes)| (format!("{REFERENCE}/{path}"), bytes));
    solution
        .chain(tested.files)
        .chain([(MANIFEST.to_owned(), (manifest + PUBLIC_TESTS).into())])
        .collect()
}

/// Asks the frameworks for the tests of the new assignment in `folder`, and gives its groups marks to suit.
/// It says how many tests there are.
pub fn list_new_tests(folder: &Path) -> Result<usize> {
    let on_disk = Folder::Disk(folder.to_owned());
    let assignment = Assignment::load(on_disk.clone())?;
    let mut lists = missing_lists(&assignment)?;
    let is_weighted = |list: &TestList| list.tests.iter().any(|test| test.weight.is_some());
    let has_weights = lists.values().any(is_weighted);
    lists.retain(|_, list| !list.tests.is_empty());
    if lists.is_empty() {
        return Err(Error::input("the framework runs none of these tests on the reference")
            .help("one that is skipped, is expected to fail or is for a leaderboard is no case"));
    }

    let manifest = from_saved(&on_disk.read(MANIFEST, usize::MAX)?).parse::<DocumentMut>();
    let mut manifest = manifest.map_err(|why| Error::harness(why.to_string()))?;
    let list_of = |group: &toml_edit::Table| lists.get(group.get("name")?.as_str()?);
    let mut programs = Vec::new();
    if let Some(groups) = manifest["groups"].as_array_of_tables_mut() {
        groups.retain(|group| list_of(group).is_some());
        for group in groups.iter_mut() {
            programs.extend(group.get("program").and_then(|name| name.as_str()).map(String::from));
            match list_of(group) {
                Some(list) if is_weighted(list) => drop(group.remove("marks")),
                // As in Gradescope, a test with no weight among others with one is worth nothing.
                Some(_) if has_weights => group["marks"] = value(0),
                Some(list) if lists.len() > 1 => group["marks"] = value(list.tests.len() as i64),
                _ => {}
            }
        }
    }
    if let Some(tables) =
        manifest["programs"].as_array_of_tables_mut().filter(|_| !programs.is_empty())
    {
        tables.retain(|program| programs.iter().any(|name| program["name"].as_str() == Some(name)));
    }
    files::replace(&folder.join(MANIFEST), manifest.to_string().as_bytes())?;
    check_lists(&assignment, &lists)?;
    Ok(lists.values().map(|list| list.tests.len()).sum())
}
