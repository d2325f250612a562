//! Who is in the class, from a plain list or from an LMS's gradebook.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::ids::Ids;
use super::moodle::{self, Standing, Worksheet};
use super::{blackboard, brightspace, canvas};
use crate::assignment::Assignment;
use crate::class::{Moment, Student, Table};
use crate::error::{Error, Result};
use crate::text::{pattern, quote};

/// Headings as [`Table::key`] gives them. In each list, the first that a roster has is used.
const IDS: &str = "id studentid studentnumber studentno studentnum idnumber sid sisuserid userid \
    identifier login loginid sisloginid username netid utorid email emailaddress mail canvasuserid \
    orgdefinedid";
const FULL_NAMES: &str = "name fullname studentname student";
const FIRST_NAMES: &str = "firstname givenname givennames forename first";
const LAST_NAMES: &str = "lastname surname familyname last";
const SECTIONS: &str = "section labsection tutorial group";
const GROUPS: &str = "group groupname team teamname";

pub struct Roster {
    pub(super) path: PathBuf,
    pub(super) table: Table,
    pub(super) kind: Kind,
    /// It means nothing for a plain list, or for Moodle's worksheet.
    pub(super) target: Target,
    students: Vec<Student>,
    /// For each of the students.
    pub(super) details: Vec<Details>,
}

pub enum Kind {
    Plain,
    Canvas,
    Moodle(Worksheet),
    Brightspace,
    /// With the column by which it knows a student.
    Blackboard {
        username: usize,
    },
}

/// Where in a gradebook the marks go.
pub enum Target {
    Column(usize),
    /// Its title is not the assignment's, but there is no other, and it holds no mark.
    OnlyColumn(usize),
    NewColumn,
    /// A warning that says why no column can be chosen.
    Unclear(String),
}

pub struct Details {
    /// The index of the student's row in the table.
    pub row: usize,
    /// Everything that identifies them, as written. Their id was made from the first.
    pub ids: Vec<String>,
    /// The one by which the roster's LMS names their work.
    pub lms_id: String,
    /// The cells that could name their group.
    pub groups: Vec<String>,
    /// Only Moodle's worksheet has this.
    pub standing: Standing,
}

impl Kind {
    fn of(table: &Table) -> Self {
        if let Some(sheet) = Worksheet::of(table) {
            Self::Moodle(sheet)
        } else if canvas::is_gradebook(table) {
            Self::Canvas
        } else if brightspace::is_gradebook(table) {
            Self::Brightspace
        } else if let Some(username) = blackboard::username_column(table) {
            Self::Blackboard { username }
        } else {
            Self::Plain
        }
    }
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let table = read_table(path)?;
        let kind = Kind::of(&table);
        let (students, details) = read_students(&table, &kind)?;
        if students.is_empty() {
            return Err(Error::input(format!("{} lists no students", table.file))
                .help("it needs a row for each, below the header"));
        }
        Ok(Self {
            path: path.to_owned(),
            table,
            kind,
            target: Target::NewColumn,
            students,
            details,
        })
    }

    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// A warning, if Moodle gives every student a deadline and none of them is the manifest's.
    pub(super) fn other_deadline(&self, assignment: &Assignment) -> Option<String> {
        let due = assignment.late.as_ref()?.due.as_ref()?.datetime();
        self.table.column("Due date")?;
        let mut own = self.details.iter().map(|details| details.standing.due);
        own.all(|own| own.is_some_and(|own| own != Moment::Local(due))).then(|| {
            format!(
                "Lateness follows the `Due date` column of {}, in which nobody has the manifest's deadline.",
                self.table.file
            )
        })
    }
}

fn read_table(path: &Path) -> Result<Table> {
    let wanted = "a heading such as id, student number, login or email";
    Table::read(path, wanted, has_id).or_else(|error| {
        // A gradebook may be in a language whose headings are not known here.
        let table = Table::read(path, wanted, |keys| keys.len() >= moodle::FEWEST_COLUMNS);
        table.ok().filter(|table| !matches!(Kind::of(table), Kind::Plain)).ok_or(error)
    })
}

fn has_id(keys: &[String]) -> bool {
    keys.iter().any(|key| IDS.split(' ').any(|id| id == key))
}

fn read_students(table: &Table, kind: &Kind) -> Result<(Vec<Student>, Vec<Details>)> {
    let columns = Columns::of(table, kind);
    let mut ids = Ids::default();
    let mut lines = BTreeMap::new();
    let mut students = Vec::new();
    let mut details = Vec::new();
    let mut rows: Vec<usize> = table.body_indices().collect();
    while rows.pop_if(|&mut row| is_summary(&table.rows[row].1)).is_some() {}
    for row in rows {
        let (line, cells) = &table.rows[row];
        if matches!(kind, Kind::Canvas) && !canvas::is_student(table, cells) {
            continue;
        }
        let own = columns.ids(cells);
        let Some(id) = own.first() else {
            return Err(Error::input("this row has no id")
                .help("give it one, or delete the row")
                .at(&table.file, *line));
        };
        if let Some(earlier) = lines.insert(id.clone(), line) {
            return Err(Error::input(format!("the id {} is also on line {earlier}", quote(id)))
                .help("give each student one row, and an id of their own")
                .at(&table.file, *line));
        }
        let section = Table::cell(cells, columns.section).to_owned();
        let other_ids = own[1..].to_vec();
        students.push(Student { id: ids.give(id), name: columns.name(cells), section, other_ids });
        let standing = match kind {
            Kind::Moodle(sheet) => sheet.standing(table, cells),
            _ => Standing::default(),
        };
        let lms_id = match kind {
            Kind::Blackboard { username } => Table::cell(cells, Some(*username)).to_owned(),
            _ => id.clone(),
        };
        details.push(Details { row, ids: own, lms_id, groups: columns.groups(cells), standing });
    }
    Ok((students, details))
}

/// Whether a row at the foot holds no words but a label such as `Total`. A student called Sum has a name too.
fn is_summary(cells: &[String]) -> bool {
    let label = pattern!(
        r"(?i)^\W*(?:grand |class )?(?:totals?|sum|count|average|mean|median|maximum|minimum)\b(?: (?:of )?students)?[\W\d]*$"
    );
    let mut worded = cells.iter().filter(|cell| cell.contains(char::is_alphabetic));
    worded.next().is_some_and(|cell| label.is_match(cell)) && worded.next().is_none()
}

/// The columns that have any of these headings, in the order of the headings.
fn columns_among(table: &Table, keys: &str) -> impl Iterator<Item = usize> {
    keys.split(' ').filter_map(|key| table.column(key))
}

struct Columns {
    participant: Option<usize>,
    ids: Vec<usize>,
    /// Brightspace puts `#` before each id, which keeps a spreadsheet from changing it.
    has_guarded_ids: bool,
    /// One that holds the whole name, or the two halves in order.
    names: Vec<usize>,
    section: Option<usize>,
    groups: Vec<usize>,
}

impl Columns {
    fn of(table: &Table, kind: &Kind) -> Self {
        let sheet = if let Kind::Moodle(sheet) = kind { Some(sheet) } else { None };
        let participant = sheet.map(|sheet| sheet.identifier);
        let whole = sheet.and_then(|sheet| sheet.name).or(columns_among(table, FULL_NAMES).next());
        let first = columns_among(table, FIRST_NAMES).next();
        let last = columns_among(table, LAST_NAMES).next();
        let mut names = match (first, last, whole) {
            (Some(first), Some(last), _) => vec![first, last],
            // Beside a surname, `name` is the given name.
            (None, Some(last), Some(name)) if table.column("name") == whole => vec![name, last],
            _ => whole.or(last).or(first).into_iter().collect(),
        };
        let mut ids: Vec<_> =
            columns_among(table, IDS).filter(|&column| Some(column) != participant).collect();
        // Its headings are then in another language, and the family name comes first.
        if let Kind::Blackboard { username } = *kind
            && !ids.contains(&username)
        {
            ids.push(username);
            names = vec![1, 0];
        }
        let mut groups: Vec<_> = columns_among(table, GROUPS).collect();
        if groups.is_empty() {
            // It may be under a heading in another language, or in a column of the course's own.
            let all = 0..table.headings().len();
            groups.extend(all.filter(|at| !ids.contains(at) && !names.contains(at)));
        }
        let section = columns_among(table, SECTIONS).next();
        let has_guarded_ids = matches!(kind, Kind::Brightspace);
        Self { participant, ids, has_guarded_ids, names, section, groups }
    }

    /// Where there are several columns, a mark must not be taken for a group's number.
    fn groups(&self, cells: &[String]) -> Vec<String> {
        let all = self.groups.iter().map(|&column| Table::cell(cells, Some(column)));
        all.filter(|cell| self.groups.len() == 1 || cell.contains(char::is_alphabetic))
            .map(String::from)
            .collect()
    }

    fn ids(&self, cells: &[String]) -> Vec<String> {
        let participant = moodle::participant(Table::cell(cells, self.participant));
        let others = self.ids.iter().map(|&column| Table::cell(cells, Some(column)));
        participant
            .into_iter()
            .chain(others)
            .map(|id| if self.has_guarded_ids { id.trim_start_matches('#') } else { id })
            .filter(|id| !id.is_empty())
            .map(String::from)
            .collect()
    }

    fn name(&self, cells: &[String]) -> String {
        let parts = self.names.iter().map(|&column| Table::cell(cells, Some(column)));
        parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::{DateTime, date};

    use super::*;
    use crate::class::Flag;
    use crate::lms::testing::{read_roster, roster};

    fn student(id: &str, name: &str, section: &str) -> Student {
        Student { id: id.into(), name: name.into(), section: section.into(), other_ids: Vec::new() }
    }

    fn students(csv: &str) -> Vec<Student> {
        let all = roster(csv).students.into_iter();
        all.map(|student| Student { other_ids: Vec::new(), ..student }).collect()
    }

    #[test]
    fn headings_may_be_written_in_many_ways() {
        for csv in [
            "id,name,section\n5120,Ana Reyes,A\n",
            "Class list\nLast Name;First Name;Student-Number;Tutorial\nReyes;Ana;5120;A\n",
            "EMAIL\tSID\tFull name\tGroup\nareyes@example.edu\t5120\tAna  Reyes\tA\n",
        ] {
            assert_eq!(students(csv), [student("5120", "Ana Reyes", "A")], "{csv}");
        }
    }

    #[test]
    fn a_students_id_is_the_first_that_they_have() {
        let all = students("login,id\nareyes,005120\nbchen,\n");
        assert_eq!(all, [student("005120", "", ""), student("bchen", "", "")]);
    }

    #[test]
    fn a_row_of_totals_at_the_foot_is_no_student() {
        for foot in ["Total,2", ",Total: 2", "Average,\nTotal students,2"] {
            let all = students(&format!("id,name\n5120,Ana\nsum,Sum Lee\n{foot}\n"));
            assert_eq!(all, [student("5120", "Ana", ""), student("sum", "Sum Lee", "")], "{foot}");
        }
    }

    #[test]
    fn a_repeated_or_missing_id_is_an_error() {
        for (csv, ending) in [
            ("id\n5120\n5120\n", ":3: the id \"5120\" is also on line 2"),
            ("id,name\n,Ana Reyes\n", ":2: this row has no id"),
        ] {
            let message = read_roster(csv).err().unwrap().message;
            assert!(message.ends_with(ending), "{message}");
        }
    }

    #[test]
    fn canvas_has_rows_that_are_no_students() {
        let roster = roster(
            "\
Student,ID,Section,Lab 6 (4410)
Points Possible,,,10
\"Reyes, Ana\",5120,A,
\"Student, Test\",9999,A,
",
        );
        assert_eq!(roster.students(), [student("5120", "Reyes, Ana", "A")]);
    }

    #[test]
    fn an_english_worksheet_gives_times_deadlines_and_drafts() {
        let roster = roster(
            "\
Identifier;Status;Due date;Grade;Last modified (submission)
Participant 1;Submitted - Extension granted until: 6 March 2031, 5:00 PM;5 March 2031, 5:00 PM;;4 March 2031, 9:15 AM
Participant 2;Draft (not submitted);5 March 2031, 5:00 PM;;-
Participant 3;Submitted;05/03/31 17:00;;-
Participant 4;No submission;-;;-
",
        );
        let all: Vec<_> = roster.details.iter().map(|it| &it.standing).collect();
        let at_five = |day| Some(Moment::Local(date(2031, 3, day).at(17, 0, 0, 0)));
        assert_eq!(all[0].handed_in, Some(Moment::Local(date(2031, 3, 4).at(9, 15, 0, 0))));
        assert_eq!(
            Vec::from_iter(all.iter().map(|it| it.due)),
            [at_five(6), at_five(5), None, None]
        );
        assert_eq!(
            Vec::from_iter(all.iter().map(|it| &it.flags[..])),
            [&[][..], &[Flag::Draft], &[Flag::MayHaveOwnDeadline(DateTime::MAX)], &[]]
        );
    }

    #[test]
    fn another_language_flags_a_draft_and_a_date_that_may_be_a_deadline() {
        let roster = roster(
            "\
Kennung;Name;Status;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung)
Teilnehmer/in1;Ana;Entwurf (nicht abgegeben);;10;4. März 2031, 17:15;-
Teilnehmer/in2;Bo;Abgegeben - Verlängert bis: 6. März 2031, 17:00;;10;-;-
",
        );
        let flags = roster.details.iter().map(|it| &it.standing.flags[..]);
        assert_eq!(
            Vec::from_iter(flags),
            [[Flag::Draft], [Flag::MayHaveOwnDeadline(date(2031, 3, 6).at(17, 0, 0, 0))]]
        );
    }
}
