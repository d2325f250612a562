//! Shares that a TA has typed into undecided.csv, whose empty column invites that. They move to a sheet,
//! since the file is written anew by every run.

use super::edit::{Edit, Field};
use super::marks_folder::MarksFolder;
use super::shared_decisions::{DECISION_HEADINGS, SharedDecisions};
use super::sheet_files::{self, Kind, SheetFiles};
use super::{Editor, Table};
use crate::error::Result;

pub const UNDECIDED: &str = "undecided.csv";

/// The caller holds the lock on the sheets.
pub fn move_to_sheets(folder: &MarksFolder) -> Result<()> {
    if !folder.is_edited(UNDECIDED) {
        return Ok(());
    }
    let path = folder.path(UNDECIDED);
    let typed = sheet_files::parse(&path, &Table::bytes_of(&path)?)
        .map_err(|error| error.help("mend it, or delete it if it holds no share of yours"))?
        .tables;
    let edits: Vec<Edit> = typed.iter().flat_map(edits_in).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let files = SheetFiles::read(folder)?;
    check(&files, &typed)?;
    let mut editor = Editor::new(folder, &files, &[]);
    edits.iter().try_for_each(|edit| editor.make(edit))?;
    editor.finish(&files)?.save_over(&files)?;
    // If it stayed, it would bring back a decision that is then undone.
    folder.move_to_kept(UNDECIDED).map(drop)
}

/// Refuses a share that is no number, or that a sheet contradicts.
fn check(files: &SheetFiles, typed: &[Table]) -> Result<()> {
    let mut decisions = SharedDecisions::default();
    for table in files.tables().flatten().flat_map(|file| file.tables) {
        if Kind::of(&table) == Kind::Decisions {
            decisions.read(&table);
        }
    }
    typed.iter().flat_map(|table| decisions.read(table)).next().map_or(Ok(()), Err)
}

fn edits_in(table: &Table) -> Vec<Edit> {
    let edits = table.body().map(|(_, cells)| {
        let [to, expected, printed, cause] =
            DECISION_HEADINGS.map(|heading| Table::cell(cells, table.column(heading)).to_owned());
        let field = Field::Share { expected, printed, cause };
        Edit { field, from: String::new(), to, context: String::new() }
    });
    edits.filter(|edit| !edit.to.is_empty()).collect()
}
