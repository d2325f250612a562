//! A table as people really save it: as CSV in any encoding and with any delimiter, or as a tab of a
//! workbook, and perhaps under a title.

use std::borrow::Cow;
use std::path::Path;

use super::workbook::{self, Tab, is_workbook};
use crate::error::{Error, Result};
use crate::files::read_limited;
use crate::text::{from_saved, has_bom, pattern};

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

/// What one file holds.
pub(super) struct Tables {
    /// There is at least one.
    pub tables: Vec<Table>,
    /// A sentence for each tab that holds something and is not among them.
    pub unread: Vec<String>,
}

impl Table {
    /// The header is the first row that `is_header` accepts, given its cells as [`Table::key`]s.
    /// `wanted` completes "it needs a row with ...".
    pub fn read(path: &Path, wanted: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Self> {
        let mut tables = Self::parse_all(path, &Self::bytes_of(path)?, wanted, is_header)?.tables;
        if let [first, second, ..] = &tables[..] {
            return Err(Error::input(format!(
                "the class could be in {} or in {}",
                first.file, second.file
            ))
            .help("put it all in one tab, and hide or delete the others"));
        }
        Ok(tables.remove(0))
    }

    pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
        read_limited(path, LARGEST)
            .map_err(|why| Error::unreadable(path, why).help("check the file's name"))
    }

    /// A table for a CSV file, and one for each tab of a workbook that shows and has a header.
    pub(super) fn parse_all(
        path: &Path,
        bytes: &[u8],
        wanted: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Tables> {
        if !is_workbook(bytes) {
            let table = Self::parse_text(path, bytes, wanted, is_header)?;
            return Ok(Tables { tables: vec![table], unread: Vec::new() });
        }
        let file = path.display().to_string();
        let tabs = workbook::read(&file, bytes)?;
        let has_several = tabs.len() > 1;
        let mut tables = Vec::new();
        let mut unread = Vec::new();
        for Tab { name, is_hidden, rows } in tabs {
            let file = if has_several { format!("{file}[{name}]") } else { file.clone() };
            let mut first_rows = rows.iter().take(MOST_TITLE_ROWS);
            match first_rows.position(|(_, cells)| is_header(&keys(cells))) {
                _ if is_hidden => unread.push(format!("{file} is hidden, and is not read.")),
                None => unread.push(format!("{file} has no row with {wanted}, and is not read.")),
                Some(header) => {
                    tables.push(Self { file, rows, header, delimiter: b',', has_bom: false });
                }
            }
        }
        if tables.is_empty() {
            Err(no_header(&file, wanted))
        } else {
            Ok(Tables { tables, unread })
        }
    }

    fn parse_text(
        path: &Path,
        bytes: &[u8],
        wanted: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Self> {
        let file = path.display().to_string();
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::input(format!(
                "{file} is in Excel's old format, or has a password"
            ))
            .help("save it as .xlsx with no password, or as CSV"));
        }
        let text = decode(bytes);
        if text.chars().take(2).any(|c| c == '\0') {
            return Err(Error::input(format!(
                "{file} is not text, or is UTF-16 with no byte order mark"
            ))
            .help("save it as CSV in UTF-8"));
        }
        let readings = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let rows = split(&text, delimiter);
            let mut first_rows = rows.iter().take(MOST_TITLE_ROWS);
            let header = first_rows.position(|row| is_header(&keys(&row.cells)))?;
            Some((delimiter, rows, header))
        });
        let widest = readings.max_by_key(|(_, rows, header)| rows[*header].cells.len());
        let (delimiter, rows, header) = widest.ok_or_else(|| no_header(&file, wanted))?;
        if let Some(row) = rows.iter().find(|row| row.has_open_quote) {
            return Err(open_quote(&file, row.line));
        }
        let rows = rows.into_iter().map(|row| (row.line, row.cells)).collect();
        Ok(Self { file, rows, header, delimiter, has_bom: has_bom(bytes) })
    }

    /// A heading without its letter case, spaces and punctuation. Numbers stay apart, so `Lab 1-1`
    /// is `lab1.1` and not `lab11`.
    pub fn key(heading: &str) -> String {
        let mut key = String::new();
        for word in heading.split(|c: char| !c.is_alphanumeric()) {
            if key.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
                key.push('.');
            }
            key.extend(word.chars().flat_map(char::to_lowercase));
        }
        key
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
        (self.header + 1..self.rows.len()).filter(|&index| self.has_content(&self.rows[index].1))
    }

    fn has_content(&self, cells: &[String]) -> bool {
        cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) && cells != self.headings()
    }

    /// Refuses a row that has text past the header's last column.
    pub(super) fn check_width(&self, cells: &[String]) -> Result<()> {
        if cells.iter().skip(self.headings().len()).any(|cell| !cell.trim().is_empty()) {
            return Err(Error::input("this row has more cells than the header")
                .help("put quotes around a value that holds a comma"));
        }
        Ok(())
    }

    /// These rows as UTF-8, with this table's delimiter and byte order mark.
    pub fn write<'r>(&self, rows: impl IntoIterator<Item = &'r Vec<String>>) -> Vec<u8> {
        let mut form = csv::WriterBuilder::new();
        form.delimiter(self.delimiter);
        self.write_as(form, rows)
    }

    /// [`Table::write`], for a reader that wants its own delimiter or quotes.
    pub fn write_as<'r>(
        &self,
        mut form: csv::WriterBuilder,
        rows: impl IntoIterator<Item = &'r Vec<String>>,
    ) -> Vec<u8> {
        let start = if self.has_bom { "\u{feff}" } else { "" };
        let mut writer = form.flexible(true).from_writer(Vec::from(start));
        let written = rows.into_iter().try_for_each(|row| writer.write_record(row));
        written.ok().and_then(|()| writer.into_inner().ok()).expect("memory can be written")
    }

    /// The one that the numbers among `cells` have, or else the one that goes with the delimiter.
    /// Negative ones count, since a rubric may hold no others.
    pub fn decimal_mark<'c>(&self, mut cells: impl Iterator<Item = &'c str>) -> &'static str {
        let example = cells.find(|cell| pattern!(r"^\s*-?[0-9]*[.,][0-9]+\s*$").is_match(cell));
        let has_comma = example.map_or(self.delimiter == b';', |cell| cell.contains(','));
        if has_comma { "," } else { "." }
    }

    /// A cell without its padding, and without the guards that keep a spreadsheet from changing it.
    pub fn cell(cells: &[String], column: Option<usize>) -> &str {
        let text = column.and_then(|column| cells.get(column)).map_or("", |cell| cell.trim());
        let guarded = text.strip_prefix('\'').filter(|rest| may_be_guarded(rest));
        guarded.or_else(|| text.strip_prefix("=\"")?.strip_suffix('"')).unwrap_or(text)
    }
}

fn keys(cells: &[String]) -> Vec<String> {
    cells.iter().map(|cell| Table::key(cell)).collect()
}

fn no_header(file: &str, wanted: &str) -> Error {
    Error::input(format!("{file} has no header that can be used"))
        .help(format!("it needs a row with {wanted}"))
}

pub(super) fn open_quote(file: &str, line: usize) -> Error {
    Error::input("a quote in this row is not closed, so the rows after it would be lost")
        .help("close it, or take it out")
        .at(file, line)
}

const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether an apostrophe before `text` is a guard. In `'1' is a char` and `'-' is too`, it opens a quotation.
fn may_be_guarded(text: &str) -> bool {
    let mut chars = text.chars();
    match (chars.next(), chars.next()) {
        (Some('\''), _) => may_be_guarded(text.trim_start_matches('\'')),
        (_, Some('\'')) => false,
        (Some(first), _) if FORMULA.contains(&first) => true,
        _ => pattern!(r"^[0-9][\w.,-]*$").is_match(text),
    }
}

/// A cell that no spreadsheet will take for a formula.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    let seems_guarded = cell.strip_prefix('\'').is_some_and(may_be_guarded);
    if cell.starts_with(FORMULA) || cell.trim_start().starts_with(FORMULA) || seems_guarded {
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

struct Row {
    line: usize,
    cells: Vec<String>,
    has_open_quote: bool,
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    let mut record = csv::StringRecord::new();
    let mut start = reader.position().clone();
    while reader.read_record(&mut record).unwrap_or(false) {
        let written = text.get(start.byte() as usize..reader.position().byte() as usize);
        let written = written.unwrap_or_default();
        // The reader counts a record from the end of the one before, which for CRLF is a line early.
        let breaks = written.bytes().take_while(|byte| b"\r\n".contains(byte));
        rows.push(Row {
            line: start.line() as usize + breaks.filter(|&byte| byte == b'\n').count(),
            cells: record.iter().map(str::to_owned).collect(),
            has_open_quote: record.iter().any(|cell| has_run_on(cell, written)),
        });
        start = reader.position().clone();
    }
    rows
}

/// Whether a cell has several lines, and is not `written` between a pair of quotes.
fn has_run_on(cell: &str, written: &str) -> bool {
    let quoted = cell.trim_end_matches([' ', '\t']).replace('"', "\"\"");
    cell.trim_end().contains('\n')
        && !written.contains(&format!("\"{quoted}\""))
        && !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Table> {
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, text).unwrap();
        Table::read(saved.path(), "an id", |keys| keys.contains(&"id".to_owned()))
    }

    #[test]
    fn a_heading_keeps_its_numbers_apart() {
        let keys = ["Lab 1.1", "lab_1-1", "Lab 11", " Days  Late"].map(Table::key);
        assert_eq!(keys, ["lab1.1", "lab1.1", "lab11", "dayslate"]);
    }

    #[test]
    fn rows_have_their_own_lines_under_a_title_and_past_a_cell_of_several() {
        let table =
            read("Marks\r\n\r\nid;note\r\na;\"one\r\n\"\"two\"\" \"\r\nb;\"open\r\n").unwrap();
        assert_eq!(table.body().map(|(line, _)| *line).collect::<Vec<_>>(), [4, 6]);
    }

    #[test]
    fn a_negative_number_shows_the_decimal_mark_and_a_range_or_a_date_does_not() {
        let table = read("id,worth\n").unwrap();
        assert_eq!(table.decimal_mark(["-1", "-0,5"].into_iter()), ",");
        assert_eq!(table.decimal_mark(["1-2,5", "4,3,2031", "-", "-0.5"].into_iter()), ".");
    }

    #[test]
    fn a_quote_that_swallows_a_row_is_refused() {
        for rest in ["b,fine\n", "b,\"also open\nc,\n", "b,\"closed\"\n"] {
            let message = read(&format!("id,note\na,\"open\n{rest}")).err().unwrap().message;
            assert!(message.contains(":2: a quote in this row is not closed"), "{message}");
        }
    }
}
