//! Canvas: the names in its download, and the columns of its gradebook.

use regex::Regex;

use super::entry::{Entry, Origin, Top};
use crate::assignment::Assignment;
use crate::class::Table;
use crate::error::{Error, Result, suggest};
use crate::text::{pattern, quote};

/// Reads a name such as `okoroteo_LATE_4102_88007_Lab6-2.c`, or `anon_k3Xq9_88011_Lab6.c`.
pub fn entry(top: &Top) -> Option<Entry> {
    let anonymous = pattern!(
        r"^(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let named = pattern!(
        r"^(?<name>[^. ]*?)_(?<late>LATE_|late_)?(?<id>\d+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let parts = anonymous.captures(&top.name).or_else(|| named.captures(&top.name))?;
    let id = &parts["id"];
    let name = &parts["name"];
    let file = parts.name("file");
    Some(Entry {
        items: file.map(|file| top.items_as(file.as_str())).unwrap_or_default(),
        has_text: file.is_none(),
        is_flagged_late: parts.name("late").is_some(),
        ..Entry::new(Origin::Canvas, &format!("{name}_{id}"), id, name)
    })
}

/// A group called `Team_1` gives `team_1_4101_88001_a.c`, in which the id could be either number.
pub fn entry_of_known_owner(top: &Top, is_known: impl Fn(&str) -> bool) -> Option<Entry> {
    let first = entry(top)?;
    let later = pattern!(r"^(?<name>[^. ]*?_\d+)_(?<id>\d+)_\d+_(?<file>.+)$").captures(&top.name);
    match later.filter(|parts| is_known(&parts["id"]) && !is_known(&first.ids[0])) {
        Some(parts) => {
            let label = format!("{}_{}", &parts["name"], &parts["id"]);
            let entry = Entry::new(Origin::Canvas, &label, &parts["id"], &parts["name"]);
            Some(Entry { items: top.items_as(&parts["file"]), ..entry })
        }
        None => Some(first),
    }
}

pub fn is_gradebook(table: &Table) -> bool {
    let keys: Vec<_> = table.headings().iter().map(|heading| Table::key(heading)).collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).collect();
    match keys[..] {
        ["student", "id", ..] => keys.contains(&"section"),
        // A plain roster may well start like this, too.
        ["lastname", "firstname", "id", ..] => keys.contains(&"sisloginid"),
        _ => false,
    }
}

/// The rows of points and of posting have no id, and the last row is Student View's account.
pub fn is_student(table: &Table, cells: &[String]) -> bool {
    let id = table.column("id");
    let name: String = cells.iter().take(id.unwrap_or(1)).map(|cell| Table::key(cell)).collect();
    !Table::cell(cells, id).is_empty() && !["studenttest", "teststudent"].contains(&&*name)
}

/// The index of the row that gives each assignment's maximum.
pub fn points_row(table: &Table) -> Option<usize> {
    table
        .rows
        .iter()
        .position(|(_, cells)| cells.iter().any(|it| Table::key(it) == "pointspossible"))
}

/// How many columns say who a student is. They come first, and end with the section.
pub fn identity_columns(table: &Table) -> usize {
    table.column("section").map_or(0, |section| section + 1)
}

/// Canvas's import drops a column that is titled like one of its totals. It goes by the id in
/// brackets, so a hyphen in the title does no harm.
pub fn importable(heading: &str) -> String {
    total_pattern().replace_all(heading, "$1-$2").into_owned()
}

fn total_pattern() -> &'static Regex {
    pattern!(r"(Current|Final|Override) (Score|Points|Grade)")
}

/// Where in Canvas's gradebook the marks go.
pub enum Target {
    Column(usize),
    /// Its title is not the assignment's, but there is no other, and it holds no mark.
    OnlyColumn(usize),
    NewColumn,
    /// A warning that says why no column can be chosen.
    Unclear(String),
}

/// `named` is what `--column` says.
pub fn choose_column(
    table: &Table,
    assignment: &Assignment,
    named: Option<&str>,
) -> Result<Target> {
    let columns = mark_columns(table);
    match named {
        Some(named) => named_column(table, &columns, named).map(Target::Column),
        None => Ok(likely_column(table, &columns, assignment)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Column<'a> {
    index: usize,
    heading: &'a str,
}

/// The columns that could take marks: those after the student's details, but for Canvas's totals.
fn mark_columns(table: &Table) -> Vec<Column<'_>> {
    let headings = table.headings().iter().enumerate().skip(identity_columns(table));
    headings
        .map(|(index, heading)| Column { index, heading: heading.trim() })
        .filter(|column| column.id().is_some() || !total_pattern().is_match(column.heading))
        .collect()
}

fn named_column(table: &Table, columns: &[Column], named: &str) -> Result<usize> {
    let wanted = named.trim();
    let mut found: Vec<_> = columns.iter().copied().filter(|it| it.is_exactly(wanted)).collect();
    if found.is_empty() {
        found = titled(columns, wanted);
    }
    if let [only] = found[..] {
        return Ok(only.index);
    }
    let problem = if found.is_empty() { "no column" } else { "more than one column" };
    let choices = if found.is_empty() { columns } else { &found };
    Err(Error::input(format!("{} has {problem} called {}", table.file, quote(named)))
        .help(suggest(named, choices.iter().map(|column| column.heading))))
}

fn likely_column(table: &Table, columns: &[Column], assignment: &Assignment) -> Target {
    let mut matching =
        [titled(columns, &assignment.name), titled(columns, &assignment.title)].concat();
    matching.sort();
    matching.dedup();
    let assignments: Vec<_> = columns.iter().copied().filter(|it| it.id().is_some()).collect();
    let (why, example) = match (&matching[..], &assignments[..]) {
        ([only], _) => return Target::Column(only.index),
        ([], []) => return Target::NewColumn,
        ([], [only]) if !only.holds_marks(table) && !only.has_other_number(assignment) => {
            return Target::OnlyColumn(only.index);
        }
        ([], all) => {
            (format!("no column of {} is titled like this assignment", table.file), all[0])
        }
        (several, _) => (
            format!("{} columns of {} could be this assignment's", several.len(), table.file),
            several[0],
        ),
    };
    Target::Unclear(format!(
        "No gradebook was written, since {why}. Choose one, as in --column {}, and run this again.",
        quote(example.heading)
    ))
}

/// The columns with exactly this title, or else those whose titles are like it.
fn titled<'a>(columns: &[Column<'a>], wanted: &str) -> Vec<Column<'a>> {
    let exact: Vec<_> = columns.iter().copied().filter(|it| it.title() == wanted).collect();
    if !exact.is_empty() {
        return exact;
    }
    columns.iter().copied().filter(|it| title_key(it.title()) == title_key(wanted)).collect()
}

/// `Lab 1+` is not `Lab 1`, and `C++ quiz` is not `C quiz`.
fn title_key(title: &str) -> String {
    Table::key(&title.replace('+', "plus").replace('*', "star"))
}

impl Column<'_> {
    /// `Lab 6` and `7301`, from `Lab 6 (7301)`. Only an assignment's column has an id.
    fn title_and_id(&self) -> (&str, Option<&str>) {
        let parts = pattern!(r"^(.*?)\s*\((\d+)\)$").captures(self.heading);
        parts
            .map(|parts| parts.extract().1)
            .map_or((self.heading, None), |[title, id]| (title, Some(id)))
    }

    fn title(&self) -> &str {
        self.title_and_id().0
    }

    fn id(&self) -> Option<&str> {
        self.title_and_id().1
    }

    fn is_exactly(&self, wanted: &str) -> bool {
        self.id() == Some(wanted)
            || self.id().is_some()
                && wanted.ends_with(')')
                && title_key(self.heading) == title_key(wanted)
    }

    fn holds_marks(&self, table: &Table) -> bool {
        let students = table.body().filter(|(_, cells)| is_student(table, cells));
        let mut cells = students.map(|(_, cells)| Table::cell(cells, Some(self.index)));
        cells.any(|cell| !["", "N/A"].contains(&cell))
    }

    /// Whether both are numbered, and not alike: `Lab 7` is not `lab6`, even while it is empty.
    fn has_other_number(&self, assignment: &Assignment) -> bool {
        let own = numbers_in(self.title());
        let wanted = [numbers_in(&assignment.name), numbers_in(&assignment.title)];
        !own.is_empty() && wanted.iter().any(|it| !it.is_empty()) && !wanted.contains(&own)
    }
}

fn numbers_in(title: &str) -> Vec<&str> {
    pattern!("[0-9]+").find_iter(title).map(|it| it.as_str().trim_start_matches('0')).collect()
}
