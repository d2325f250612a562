//! A CSV file as people really save it: in any encoding and with any delimiter, under a title.

use std::borrow::Cow;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files::read_limited;
use crate::text::{from_saved, has_bom};

const LARGEST: usize = 50_000_000;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// A header is looked for this far down.
const MOST_TITLE_ROWS: usize = 20;

pub struct Table {
    /// How messages name the file.
    pub file: String,
    /// Every row as it was written, title and header included, each with its line's number.
    pub rows: Vec<(usize, Vec<String>)>,
    /// The index of the header among those.
    pub header: usize,
    pub delimiter: u8,
    pub has_bom: bool,
}

impl Table {
    /// The header is the first row that `is_header` accepts, given its cells as [`Table::key`]s.
    /// `wanted` completes "it needs a row with ...".
    pub fn read(path: &Path, wanted: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Self> {
        let file = path.display().to_string();
        let bytes = read_limited(path, LARGEST)
            .map_err(|why| Error::unreadable(path, why).help("check the file's name"))?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input(format!("{file} is a spreadsheet's own format"))
                .help("save it as CSV"));
        }
        let text = decode(&bytes);
        if text.chars().take(2).any(|c| c == '\0') {
            return Err(Error::input(format!(
                "{file} is not text, or is UTF-16 with no byte order mark"
            ))
            .help("save it as CSV in UTF-8"));
        }
        let with = |delimiter: u8| {
            let rows = split(&text, delimiter);
            let keys =
                |cells: &[String]| cells.iter().map(|cell| Self::key(cell)).collect::<Vec<_>>();
            let header =
                rows.iter().take(MOST_TITLE_ROWS).position(|(_, cells)| is_header(&keys(cells)))?;
            Some(Self { file: file.clone(), rows, header, delimiter, has_bom: has_bom(&bytes) })
        };
        let widest = DELIMITERS
            .into_iter()
            .rev()
            .filter_map(with)
            .max_by_key(|table| table.rows[table.header].1.len());
        widest.ok_or_else(|| {
            Error::input(format!("{file} has no header that can be used"))
                .help(format!("it needs a row with {wanted}"))
        })
    }

    /// A heading without its letter case, spaces and punctuation.
    pub fn key(heading: &str) -> String {
        heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }

    pub fn headings(&self) -> &[String] {
        &self.rows[self.header].1
    }

    pub fn column(&self, heading: &str) -> Option<usize> {
        self.headings().iter().position(|other| Self::key(other) == Self::key(heading))
    }

    /// The rows below the header that hold a letter or a digit, leaving out repeats of the header.
    pub fn body(&self) -> impl Iterator<Item = &(usize, Vec<String>)> {
        self.body_indices().map(|index| &self.rows[index])
    }

    /// Where the rows of [`Table::body`] are among `rows`.
    pub fn body_indices(&self) -> impl Iterator<Item = usize> {
        let has_content = |cells: &[String]| {
            cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
                && cells != self.headings()
        };
        (self.header + 1..self.rows.len()).filter(move |&index| has_content(&self.rows[index].1))
    }

    /// A cell without its padding, and without the guards that keep a spreadsheet from changing it.
    pub fn cell(cells: &[String], column: Option<usize>) -> &str {
        let text = column.and_then(|column| cells.get(column)).map_or("", |cell| cell.trim());
        let guarded = text
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || FORMULA.contains(&c)));
        guarded.or_else(|| text.strip_prefix("=\"")?.strip_suffix('"')).unwrap_or(text)
    }
}

const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A cell that no spreadsheet will take for a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA) || cell.trim_start().starts_with(FORMULA) {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}

/// As UTF-8 with no byte order mark, which scripts would take for part of the first heading.
pub fn to_csv(rows: &[Vec<String>]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| writer.write_record(row))
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("rows of one length can be written to memory")
}

fn decode(bytes: &[u8]) -> String {
    let text = from_saved(bytes);
    // Excel's "Macintosh" format ends lines with CR alone, which would all be counted as line 1.
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

fn split(text: &str, delimiter: u8) -> Vec<(usize, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader counts a record from the end of the one before, which for CRLF is a line early.
        let start = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let skipped = text.as_bytes()[start.0.min(text.len())..]
            .iter()
            .copied()
            .take_while(|byte| b"\r\n".contains(byte))
            .filter(|&byte| byte == b'\n')
            .count();
        (start.1 + skipped, record.iter().map(str::to_owned).collect())
    };
    reader.records().flatten().map(row).collect()
}
