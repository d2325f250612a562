//! Keeping TAs' answers in the assignment, for next term and for students' own checks.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use crate::assignment::{Assignment, Folder, LARGEST_TRANSCRIPT, MANIFEST};
use crate::error::{Error, Result};
use crate::files;
use crate::judge::{Decision, Subject};
use crate::text::decode;

/// Gives how many were new to it. Decisions about causes are a matter for one class, and are left out.
pub fn save_answers<'a>(
    assignment: &Assignment,
    decisions: impl Iterator<Item = &'a Decision>,
) -> Result<usize> {
    let folder = &assignment.folder;
    let Folder::Disk(path) = folder else {
        return Err(Error::input("a built-in assignment cannot keep answers").help(format!(
            "make a copy with `exerciser new NAME --from {}`, and grade with that",
            assignment.name
        )));
    };
    let text = decode(&folder.read(MANIFEST, LARGEST_TRANSCRIPT)?).into_owned();
    let mut manifest: DocumentMut =
        text.parse().map_err(|why| Error::unreadable(folder.show(MANIFEST), why))?;
    let stored = manifest.remove("decisions").and_then(|stored| stored.into_array_of_tables().ok());
    let mut tables: ArrayOfTables = stored.unwrap_or_default();
    let mut saved = 0;
    for Decision { subject, share } in decisions {
        let Subject::Difference(wording) = subject else { continue };
        if assignment.policy.answer_to(wording).is_some_and(|known| known.share == *share) {
            continue;
        }
        let mut table = Table::new();
        for (key, quote) in [("expected", &wording.expected), ("printed", &wording.printed)] {
            if !quote.is_empty() {
                table.insert(key, value(quote));
            }
        }
        table.insert("share", value(f64::from(*share)));
        tables.push(table);
        saved += 1;
    }
    if saved > 0 {
        manifest.insert("decisions", Item::ArrayOfTables(tables));
        files::replace_durably(&path.join(MANIFEST), manifest.to_string().as_bytes())?;
    }
    Ok(saved)
}
