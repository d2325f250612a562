//! Canvas's gradebook.

use regex::Regex;

use super::columns::Column;
use super::draft::{Draft, Filled, FinalTotal};
use crate::assignment::Marks;
use crate::class::Table;
use crate::lms::roster::Target;
use crate::text::pattern;

pub const FILE: &str = "canvas.csv";

/// The columns after the student's details, but for Canvas's totals. Only an assignment's has an id,
/// as in `Lab 6 (7301)`.
pub fn columns(table: &Table) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (index, heading) in table.headings().iter().enumerate().skip(identity_columns(table)) {
        let heading = heading.trim();
        if let Some(parts) = pattern!(r"^(.*?)\s*\((\d+)\)$").captures(heading) {
            let (_, [title, id]) = parts.extract();
            columns.push(Column { index, heading, title, id: Some(id), is_assignment: true });
        } else if !total_pattern().is_match(heading) {
            columns.push(Column { index, heading, title: heading, id: None, is_assignment: false });
        }
    }
    columns
}

pub fn fill(mut draft: Draft, target: &Target) -> Filled {
    let table = draft.table;
    let points = points_row(table);
    let column = draft.column(target)?.unwrap_or_else(|| add_column(&mut draft, points));
    draft
        .check_maximum("Canvas", points.and_then(|row| Marks::from_cell(&draft.rows[row][column])));
    let (excused, others): (Vec<FinalTotal>, Vec<_>) =
        draft.totals.iter().partition(|total| is_excused(&draft.rows[total.row][column]));
    draft.warn_of("Excused in Canvas, and left so", &excused);
    let decimal_mark = draft.decimal_mark(identity_columns(table)..table.headings().len());
    let description = draft.put(FILE, column, &others, decimal_mark);
    draft.rows[table.header][column] = importable(draft.heading(column));

    let columns: Vec<_> = (0..identity_columns(table)).chain([column]).collect();
    let rows = draft.only(points.into_iter().chain(others.iter().map(|it| it.row)), &columns);
    draft.warn_of_the_rest("canvas.csv leaves out");
    Ok(draft.finish(FILE, table.write(&rows), description))
}

fn add_column(draft: &mut Draft, points: Option<usize>) -> usize {
    let assignment = draft.assignment;
    let column = draft.add_column("Canvas", &assignment.title);
    if let Some(row) = points {
        draft.rows[row][column] = assignment.out_of().to_string();
    }
    column
}

/// The index of the row that gives each assignment's maximum.
fn points_row(table: &Table) -> Option<usize> {
    table
        .rows
        .iter()
        .position(|(_, cells)| cells.iter().any(|it| Table::key(it) == "pointspossible"))
}

/// How many columns say who a student is. They come first, and end with the section.
fn identity_columns(table: &Table) -> usize {
    table.column("section").map_or(0, |section| section + 1)
}

/// Canvas's import drops a column that is titled like one of its totals. It goes by the id in
/// brackets, so a hyphen in the title does no harm.
fn importable(heading: &str) -> String {
    total_pattern().replace_all(heading, "$1-$2").into_owned()
}

fn total_pattern() -> &'static Regex {
    pattern!(r"(Current|Final|Override) (Score|Points|Grade)")
}

fn is_excused(cell: &str) -> bool {
    cell.trim().eq_ignore_ascii_case("EX")
}
