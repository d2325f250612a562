//! What the folder of sheets held at one moment, and what each sheet is for.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::line_comments::LINE_COMMENT;
use super::marks_folder::{MarksFolder, SHEETS};
use super::table::{Table, Tables};
use crate::error::Result;
use crate::files::{self, entries, file_name, replace_durably};

#[derive(Clone, Default, PartialEq)]
pub struct SheetFiles {
    pub(super) sheets: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are no sheets.
    others: Vec<PathBuf>,
}

/// A sheet's headings say what it is for, so it may have any name.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Students,
    LineComments,
    Decisions,
    Rubric,
}

impl Kind {
    pub fn of(table: &Table) -> Self {
        let has = |heading: &str| table.column(heading).is_some();
        if ["id", "file", "line", LINE_COMMENT].into_iter().all(has) {
            Self::LineComments
        } else if has("id") {
            Self::Students
        } else if has("share") {
            Self::Decisions
        } else {
            Self::Rubric
        }
    }
}

impl SheetFiles {
    pub fn read(marks: &MarksFolder) -> Result<Self> {
        let mut paths: Vec<_> = entries(&marks.path(SHEETS)).map(|entry| entry.path()).collect();
        // Spreadsheets keep lock files beside one that is open.
        paths.retain(|path| !file_name(path).starts_with(['.', '~']));
        paths.sort();
        let (sheets, others): (Vec<_>, _) = paths.into_iter().partition(|path| is_sheet(path));
        let sheets = sheets.into_iter().map(|path| Ok((path.clone(), Table::bytes_of(&path)?)));
        Ok(Self { sheets: sheets.collect::<Result<_>>()?, others })
    }

    /// Writes each sheet that differs from the `old` one. It is on disk when this returns.
    pub fn save_over(&self, old: &Self) -> Result<()> {
        let mut changed =
            self.sheets.iter().filter(|(path, new)| old.sheets.get(*path) != Some(new));
        changed.try_for_each(|(path, bytes)| save_through_links(path, bytes))
    }

    pub(super) fn tables(&self) -> impl Iterator<Item = Result<Tables>> {
        self.sheets.iter().map(|(path, bytes)| parse(path, bytes))
    }

    /// One that cannot be read may list students too.
    pub(super) fn listing_students(&self) -> Vec<PathBuf> {
        let mut sheets = self.sheets.clone();
        sheets.retain(|path, bytes| {
            parse(path, bytes)
                .ok()
                .is_none_or(|file| file.tables.iter().any(|it| Kind::of(it) == Kind::Students))
        });
        sheets.into_keys().collect()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let others = self.others.iter().map(|path| path.display());
        others
            .map(|path| format!("{path} is not a CSV, .xlsx or .ods file, and is not read."))
            .collect()
    }
}

/// A sheet may be a link to a file that TAs share, which a new file in its place would cut off.
fn save_through_links(path: &Path, bytes: &[u8]) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if real.metadata().is_ok_and(|file| file.nlink() > 1) {
        return files::write(&real, bytes);
    }
    replace_durably(&real, bytes)
}

pub(super) fn parse(path: &Path, bytes: &[u8]) -> Result<Tables> {
    Table::parse_all(path, bytes, "a column called id", is_header)
}

fn is_header(keys: &[String]) -> bool {
    let has = |wanted: &str| keys.iter().any(|key| key == wanted);
    has("id") || has("share") || (has("item") && has("worth"))
}

fn is_sheet(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    [".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods"].iter().any(|end| name.ends_with(end))
}
