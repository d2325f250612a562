//! Keeping each stored list of tests true to what the framework runs.

use super::pending;
use super::verify::{Checked, Drift};
use crate::assignment::{Assignment, Folder, TestList, TestLists, list_file};
use crate::error::Result;
use crate::files;

/// Stores each of the `found` lists that changes no case, a group's first included. Any other is left pending.
pub fn check_lists(assignment: &Assignment, found: &TestLists) -> Result<Vec<Checked>> {
    let mut checks = Vec::new();
    for group in &assignment.groups {
        let (Some(listing), Some(list)) = (&group.listing, found.get(&group.name)) else {
            continue;
        };
        let file = list_file(&group.name);
        let changed = listing.stored.as_ref().filter(|stored| !stored.agrees_with(list));
        let pending =
            pending::store_file(&assignment.folder, &file, changed.map(|_| list.to_string()))?;
        if let Some(stored) = changed {
            let old = TestList { made_from: list.made_from.clone(), ..stored.clone() }.to_string();
            checks.push(Checked {
                name: format!("the tests of {}", group.name),
                file: assignment.folder.show(&file),
                drift: Some(Drift::Changed { old, new: list.to_string(), pending }),
            });
        } else if let (Folder::Disk(folder), true) =
            (&assignment.folder, listing.stored.as_ref() != Some(list))
        {
            // In a folder that cannot be written, the framework is only asked again.
            let _ = files::write(&folder.join(file), list.to_string().as_bytes());
        }
    }
    Ok(checks)
}
