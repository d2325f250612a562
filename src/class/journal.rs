//! Every edit that a desk has saved. A spreadsheet that was open meanwhile saves its old copy over
//! them, and this is how that is seen and undone.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;

use super::TaSheets;
use super::edit::{Edit, Field};
use super::marks_folder::{MarksFolder, OWN};
use crate::error::{Cannot, Result};
use crate::files::entries;
use crate::fingerprint::Fingerprint;
use crate::sys::account;

/// How the name of each file starts. Each user has one, so that none needs the right to write
/// another's. A line is a time and an edit, in JSON.
const JOURNAL: &str = "journal";

/// A value that a desk saved, and that the sheets no longer hold.
pub struct Overwritten {
    /// It would put the value back.
    pub edit: Edit,
    /// Whether the sheets hold what they held before, as they would if an old copy was saved.
    pub is_reverted: bool,
}

pub fn record(marks: &MarksFolder, edits: &[Edit]) -> Result<()> {
    let now = jiff::Timestamp::now();
    let mut lines = String::new();
    for edit in edits {
        // A kill may have left the line before without its end.
        lines += &format!("\n{}", serde_json::to_string(&(now, edit)).cannot("record an edit")?);
    }
    let path = marks.path(OWN).join(format!("{JOURNAL}-{}.jsonl", account::current_user()));
    let file = File::options().append(true).create(true).open(&path);
    file.and_then(|mut file| file.write_all(lines.as_bytes()))
        .cannot(format_args!("write {}", path.display()))
}

/// An edit that changed nothing says that a TA accepts what the sheets hold.
pub fn overwritten(marks: &MarksFolder, sheets: &TaSheets) -> Vec<Overwritten> {
    let mut histories = BTreeMap::<Field, Vec<Edit>>::new();
    let is_about_class = |edit: &Edit| edit.field.student().is_none_or(|id| sheets.is_in_class(id));
    for edit in read(marks).filter(is_about_class) {
        histories.entry(edit.field.clone()).or_default().push(edit);
    }
    let mut found = Vec::new();
    for (field, history) in histories {
        let now = field.value_in(sheets);
        if let Some(last) = history.last().filter(|last| last.from != last.to && last.to != now) {
            let is_reverted = history.iter().any(|edit| edit.from == now);
            let edit = Edit { from: now, ..last.clone() };
            found.push(Overwritten { edit, is_reverted });
        }
    }
    found
}

/// It changes whenever an edit is recorded.
pub fn stamp(marks: &MarksFolder) -> Fingerprint {
    let sizes = files_in(marks).filter_map(|file| file.metadata().ok()).map(|file| file.len());
    Fingerprint::of(&sizes.sum::<u64>())
}

/// The oldest first.
fn read(marks: &MarksFolder) -> impl Iterator<Item = Edit> {
    let mut all: Vec<(jiff::Timestamp, Edit)> = Vec::new();
    for file in files_in(marks) {
        let bytes = fs::read(file.path()).unwrap_or_default();
        let lines = bytes.split(|&byte| byte == b'\n');
        all.extend(lines.filter_map(|line| serde_json::from_slice(line).ok()));
    }
    all.sort_by_key(|(time, _)| *time);
    all.into_iter().map(|(_, edit)| edit)
}

fn files_in(marks: &MarksFolder) -> impl Iterator<Item = fs::DirEntry> {
    entries(&marks.path(OWN)).filter(|it| it.file_name().to_string_lossy().starts_with(JOURNAL))
}
