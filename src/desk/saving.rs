//! Saving a TA's edits: all of them, or none.

use serde::Serialize;

use super::state::Desk;
use crate::assignment::Marks;
use crate::class::{Edit, Editor, GradedClass, SheetFiles, TaSheets, journal};
use crate::error::{Error, Result};
use crate::text::quote;

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Saved {
    /// The edits as the sheets took them, and the totals that they moved.
    Done { edits: Vec<Edit>, moved: Vec<Moved> },
    /// For each edit, what someone else has put there meanwhile, if they have.
    Conflict { theirs: Vec<Option<String>> },
}

#[derive(Serialize)]
pub struct Moved {
    id: String,
    from: Option<Marks>,
    to: Option<Marks>,
}

/// The caller holds the lock on the sheets.
pub fn save(desk: &mut Desk, edits: &[Edit]) -> Result<Saved> {
    desk.refresh();
    desk.take_in_sheets()?;
    let before = desk.class.clone();
    let theirs: Vec<_> = edits.iter().map(|edit| edit.conflict_in(&before.sheets)).collect();
    if theirs.iter().any(Option::is_some) {
        return Ok(Saved::Conflict { theirs });
    }

    let files = edited(desk, edits)?;
    let sheets = desk.read_sheets(&files)?;
    refuse_new_fault(&before.sheets, &sheets)?;
    let taken = edits.iter().map(|edit| as_taken(edit, &before.sheets, &sheets));
    let taken: Vec<_> = taken.collect::<Result<_>>()?;
    // A spreadsheet takes no lock.
    if SheetFiles::read(&before.folder)? != desk.files {
        return Err(Error::input("a sheet was being saved just then").help("try again"));
    }
    before.folder.remove_feedback_zip()?;
    files.save_over(&desk.files)?;
    desk.adopt(files, sheets);
    let is_news =
        |(asked, taken): &(&Edit, &Edit)| asked.from == asked.to || taken.from != taken.to;
    let news = edits.iter().zip(&taken).filter(is_news).map(|(_, taken)| taken.clone());
    journal::record(&before.folder, &news.collect::<Vec<_>>())?;
    desk.refresh();
    Ok(Saved::Done { edits: taken, moved: moved(&before, &desk.class) })
}

fn edited(desk: &Desk, edits: &[Edit]) -> Result<SheetFiles> {
    let students = desk.class.run.students();
    let mut editor = Editor::new(&desk.class.folder, &desk.files, &students);
    edits.iter().filter(|edit| edit.from != edit.to).try_for_each(|edit| editor.make(edit))?;
    editor.finish(&desk.files)
}

/// A fault that was there before is someone else's, and stops only the reports.
fn refuse_new_fault(before: &TaSheets, after: &TaSheets) -> Result<()> {
    let new = after.faults.iter().find(|fault| !before.faults.contains(fault));
    // An old one has another line's number once a row above it has gone.
    new.filter(|_| after.faults.len() > before.faults.len()).cloned().map_or(Ok(()), Err)
}

/// With the values that the sheets had, and now have.
fn as_taken(edit: &Edit, before: &TaSheets, after: &TaSheets) -> Result<Edit> {
    let to = edit.field.value_in(after);
    if to.is_empty() != edit.to.trim().is_empty() {
        return Err(Error::input(format!("the sheets have no place for {}", quote(&edit.to)))
            .help("reload the page"));
    }
    Ok(Edit { from: edit.field.value_in(before), to, ..edit.clone() })
}

fn moved(before: &GradedClass, after: &GradedClass) -> Vec<Moved> {
    let pairs = before.totals.iter().zip(&after.totals);
    let moved = pairs.filter(|(old, new)| old.student == new.student && old.total != new.total);
    moved
        .map(|(old, new)| Moved { id: new.student.id.clone(), from: old.total, to: new.total })
        .collect()
}
