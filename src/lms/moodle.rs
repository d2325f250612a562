//! Moodle: the names in its download, and the columns of its grading worksheet.

use jiff::civil::DateTime;

use super::dates;
use super::entry::{Entry, Origin, Return, Top};
use crate::assignment::Marks;
use crate::class::{Flag, Moment, Table};
use crate::text::pattern;

/// No worksheet has fewer.
pub const FEWEST_COLUMNS: usize = 7;

/// Reads a name such as `Mara Quill_70211_assignsubmission_file_`, which a file's own may follow.
pub fn entry(top: &Top) -> Option<Entry> {
    let parts =
        pattern!(r"^(.+?)(?:_(\d+))?_assignsubmission_([a-z]+)_?(.*)$").captures(&top.name)?;
    let name = &parts[1];
    let is_text = &parts[3] == "onlinetext";
    // The default team has no number.
    let id = parts.get(2).map_or(name, |id| id.as_str());
    let file = if parts[4].is_empty() { &top.name } else { &parts[4] };
    let start = top.name.strip_suffix(&parts[4]).unwrap_or_default();
    let separator = if parts[4].is_empty() { "/" } else { "" };
    let returned =
        Return { answers: file.to_owned(), name: format!("{start}{separator}feedback.html") };
    Some(Entry {
        returns: vec![returned],
        items: if is_text { Vec::new() } else { top.items_as(file) },
        has_text: is_text,
        ..Entry::new(Origin::Moodle, &format!("{name}_{id}"), id, name)
    })
}

/// The number in `Participant 70211`, whose first word follows the user's language.
pub fn participant(cell: &str) -> Option<&str> {
    Some(pattern!(r"^\D+([0-9]+)$").captures(cell)?.get(1)?.as_str())
}

/// A group's name as Moodle puts it in a folder's.
pub fn in_folder_name(group: &str) -> String {
    group.replace('_', " ").replace(|c| r#"&<>"`|':\/"#.contains(c), "").trim().to_owned()
}

/// What a worksheet's row says of a student's submission.
#[derive(Default)]
pub struct Standing {
    pub handed_in: Option<Moment>,
    /// From an extension, or else from an override.
    pub due: Option<Moment>,
    pub has_submitted: bool,
    pub flags: Vec<Flag>,
}

/// Where a worksheet keeps things.
pub struct Worksheet {
    pub identifier: usize,
    pub name: Option<usize>,
    pub grade: usize,
    /// `None` if it is graded on a scale.
    pub maximum: Option<usize>,
    pub handed_in: Option<usize>,
}

impl Worksheet {
    /// `None` if the table is no worksheet.
    pub fn of(table: &Table) -> Option<Self> {
        let sheet = Self::by_headings(table).or_else(|| Self::by_shape(table))?;
        let has_participant =
            cells(table, sheet.identifier).any(|cell| participant(cell).is_some());
        if has_participant { Some(sheet) } else { None }
    }

    pub fn standing(&self, table: &Table, cells: &[String]) -> Standing {
        let status = Table::cell(cells, table.column("Status"));
        let extension = status.split_once("Extension granted until");
        let extension = extension.and_then(|(_, until)| until.split(" - ").next());
        let overridden = Some(Table::cell(cells, table.column("Due date")));
        let own_deadline = extension.or(overridden.filter(|cell| !["", "-"].contains(cell)));
        let due = own_deadline.and_then(dates::read);

        let before_grade = &cells[..self.grade.min(cells.len())];
        let is_in_english = table.column("Identifier").is_some() && table.column("Grade").is_some();
        let other_date = if is_in_english {
            (own_deadline.is_some() && due.is_none()).then_some(DateTime::MAX)
        } else {
            let before_times = cells.iter().take(self.handed_in.unwrap_or(self.grade));
            before_times.filter_map(|cell| dates::read(cell)).max()
        };
        let draft =
            pattern!(r"^(?:Draft|Entwurf|Brouillon|Borrador|Bozza|Rascunho|Concept)(?: \(| - |$)");
        let is_draft = if is_in_english {
            draft.is_match(status)
        } else {
            before_grade.iter().any(|cell| draft.is_match(cell))
        };
        let mut flags = Vec::from_iter(is_draft.then_some(Flag::Draft));
        flags.extend(other_date.map(Flag::MayHaveOwnDeadline));
        Standing {
            handed_in: dates::read(Table::cell(cells, self.handed_in)).map(Moment::Local),
            due: due.map(Moment::Local),
            has_submitted: status.starts_with("Submitted"),
            flags,
        }
    }

    fn by_headings(table: &Table) -> Option<Self> {
        Some(Self {
            identifier: table.column("Identifier")?,
            name: table.column("Full name"),
            grade: table.column("Grade")?,
            maximum: table.column("Maximum grade"),
            handed_in: table.column("Last modified (submission)"),
        })
    }

    /// In every language the grade comes just before a maximum that is the same in each row, and
    /// the two times, whose headings end in brackets, come later.
    fn by_shape(table: &Table) -> Option<Self> {
        let headings = table.headings();
        let times: Vec<_> = (0..headings.len()).filter(|&it| is_time(&headings[it])).collect();
        let [.., handed_in, _graded] = times[..] else { return None };
        let maximum = (3..handed_in).rfind(|&column| is_maximum(table, column))?;
        Some(Self {
            identifier: 0,
            name: Some(1),
            grade: maximum - 1,
            maximum: Some(maximum),
            handed_in: Some(handed_in),
        })
    }
}

fn is_time(heading: &str) -> bool {
    heading.trim_end().ends_with([')', '）'])
}

/// Whether the column has one number throughout, and follows a column that could hold grades.
fn is_maximum(table: &Table, column: usize) -> bool {
    let first = cells(table, column).next().and_then(Marks::from_cell);
    first.is_some()
        && cells(table, column).all(|cell| Marks::from_cell(cell) == first)
        && cells(table, column - 1).all(|cell| cell.is_empty() || Marks::from_cell(cell).is_some())
}

fn cells(table: &Table, column: usize) -> impl Iterator<Item = &str> {
    table.body().map(move |(_, cells)| Table::cell(cells, Some(column)))
}
