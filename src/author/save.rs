//! Keeping what `explore` found, as a case.

use std::path::Path;

use toml_edit::{DocumentMut, TableLike};

use crate::assignment::{
    Assignment, Folder, LARGEST_TRANSCRIPT, MANIFEST, check_case_name, transcript_file,
};
use crate::dialogue::Transcript;
use crate::error::{Error, Result};
use crate::explore::NewCase;
use crate::files;

/// Refuses a name that is taken. This is worth knowing before the search.
pub fn check_new_name(assignment: &Assignment, name: &str) -> Result<()> {
    check_case_name(name)?;
    if assignment.cases().any(|(_, case)| case.name == name)
        || assignment.orphans.iter().any(|orphan| orphan == name)
    {
        return Err(Error::input(format!("there is already a case called `{name}`"))
            .help("choose another name"));
    }
    Ok(())
}

/// Gives a sentence that says where it went.
pub fn save(folder: &Path, name: &str, case: &NewCase) -> Result<String> {
    let path = match case {
        NewCase::Snapshot(transcript) => {
            let transcript = Transcript {
                description: "A dialogue that a submission got wrong".into(),
                ..transcript.clone()
            };
            files::write_all_new(
                folder,
                &[(transcript_file(name), transcript.to_string().into())],
            )?;
            folder.join(transcript_file(name))
        }
        NewCase::Goal(goal) => {
            let manifest = folder.join(MANIFEST);
            files::replace(
                &manifest,
                with_goal(&Folder::Disk(folder.to_owned()), name, goal)?.as_bytes(),
            )?;
            manifest
        }
    };
    let assignment = Assignment::draft(Folder::Disk(folder.to_owned()), &[])?;
    let place = match assignment.cases().find(|(_, case)| case.name == name) {
        Some((group, _)) => format!("It shares the marks of the group {}.", group.name),
        None => "No group has it yet, so add it to a group's `cases`.".to_owned(),
    };
    Ok(format!("Saved as {name} in {}. {place}", path.display()))
}

/// The manifest with one more goal, and otherwise as it was written.
fn with_goal(folder: &Folder, name: &str, goal: &str) -> Result<String> {
    let text = String::from_utf8_lossy(&folder.read(MANIFEST, LARGEST_TRANSCRIPT)?).into_owned();
    let mut manifest: DocumentMut =
        text.parse().map_err(|why| Error::unreadable(folder.show(MANIFEST), why))?;
    let (group, case) = name.split_once('/').unwrap_or_default();
    let mut groups = manifest
        .get_mut("groups")
        .and_then(|groups| groups.as_array_of_tables_mut())
        .into_iter()
        .flat_map(|all| all.iter_mut());
    let stored =
        groups.find(|stored| stored.get("name").and_then(|name| name.as_str()) == Some(group));
    let goals: &mut dyn TableLike = stored
        .and_then(|stored| stored.get_mut("goals")?.as_table_like_mut())
        .ok_or_else(|| {
            Error::input(format!(
                "`{name}` is not in a group that has goals, and this program needs a referee"
            ))
            .help(format!("name the case GROUP/NAME, or add it by hand with the goal \"{goal}\""))
        })?;
    goals.insert(case, toml_edit::value(goal));
    drop(groups);
    Ok(manifest.to_string())
}
