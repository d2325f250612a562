//! What TAs have written on the lines of a student's source.

use serde::{Deserialize, Serialize};

use super::table::Table;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::text::{quote, visible};

pub const LINE_COMMENT: &str = "line comment";
pub const LINE_COMMENT_HEADINGS: [&str; 6] =
    ["id", "file", "line", LINE_COMMENT, "code", "version"];

#[derive(Debug, Clone, PartialEq)]
pub struct LineComment {
    pub line: SourceLine,
    pub text: String,
    /// What the line held then.
    pub code: String,
}

/// A line of one version of one file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    pub file: String,
    pub number: usize,
    /// Empty in a row that was typed by hand, which is about the file as it now is.
    pub version: String,
}

impl LineComment {
    /// Whether its file has since been handed in again, patched or taken away.
    pub fn is_outdated(&self, files: &Files) -> bool {
        let SourceLine { file, version, .. } = &self.line;
        let now = files.iter().find(|(name, _)| visible(name) == *file);
        !version.is_empty() && now.is_none_or(|(_, bytes)| version_of(bytes) != *version)
    }
}

/// Sheets keep these, so the way that it is worked out must never change. The letter keeps a
/// spreadsheet from taking it for a number.
pub fn version_of(file: &[u8]) -> String {
    format!("v{}", &blake3::hash(file).to_hex()[..10])
}

/// `None` if the row has no comment.
pub(super) fn read_row(table: &Table, cells: &[String]) -> Result<Option<LineComment>> {
    table.check_width(cells)?;
    let [_, file, number, text, code, version] =
        LINE_COMMENT_HEADINGS.map(|heading| Table::cell(cells, table.column(heading)));
    if text.is_empty() {
        return Ok(None);
    }
    let Some(number) = number.parse().ok().filter(|&number| number > 0 && !file.is_empty()) else {
        let place = format!("{file}:{number}");
        return Err(Error::input(format!("this comment is on {}", quote(&place)))
            .help("give it a `file`, and a `line` that is a whole number from 1"));
    };
    let line = SourceLine { file: file.to_owned(), number, version: version.to_owned() };
    Ok(Some(LineComment { line, text: text.to_owned(), code: code.to_owned() }))
}
