//! Brightspace's export of grades, which is also the form that it imports.

use super::columns::Column;
use super::draft::{Draft, Filled};
use crate::assignment::Marks;
use crate::class::Table;
use crate::lms::brightspace::{END_OF_LINE, ID_HEADINGS};
use crate::lms::roster::Target;
use crate::text::pattern;

pub const FILE: &str = "brightspace.csv";

/// Those headed like `Lab 6 Points Grade <Numeric MaxPoints:10>`. No other kind takes any mark.
pub fn columns(table: &Table) -> Vec<Column<'_>> {
    let points = pattern!(r"(?i)^(.+?)\s+Points\s+Grade(?:\s*<Numeric\b.*>)?$");
    let mut columns = Vec::new();
    for (index, heading) in table.headings().iter().enumerate() {
        if let Some(parts) = points.captures(heading.trim()) {
            let (heading, [title]) = parts.extract();
            columns.push(Column { index, heading, title, id: None, is_assignment: true });
        }
    }
    columns
}

pub fn fill(mut draft: Draft, target: &Target) -> Filled {
    let table = draft.table;
    draft.trim();
    let mut columns: Vec<_> = ID_HEADINGS.iter().filter_map(|it| table.column(it)).collect();
    if columns.is_empty() {
        return Err(format!(
            "No gradebook was written, since {} has neither OrgDefinedId nor Username. \
             Export the grades again with one of them.",
            table.file
        ));
    }
    let new_heading = format!("{} Points Grade", draft.assignment.title);
    let column =
        draft.column(target)?.unwrap_or_else(|| draft.add_column("Brightspace", &new_heading));
    let maximum = maximum(draft.heading(column));
    draft.check_maximum("Brightspace", maximum);
    let over = draft.totals_where(|it| maximum.is_some_and(|maximum| it.marks > maximum));
    draft.warn_of("Brightspace lowers these to its maximum, unless the item \"Can Exceed\"", &over);
    let totals = draft.totals.clone();
    let description = draft.put(FILE, column, &totals, draft.exported_decimal_mark());

    columns.push(column);
    let mut rows = draft.only(totals.iter().map(|it| it.row), &columns);
    for (index, row) in rows.iter_mut().enumerate() {
        row.push(if index == 0 { END_OF_LINE } else { "#" }.to_owned());
    }
    draft.warn_of_the_rest("brightspace.csv leaves out");
    let bytes = table.write_as(csv::WriterBuilder::new(), &rows);
    Ok(draft.finish(FILE, bytes, description))
}

fn maximum(heading: &str) -> Option<Marks> {
    Marks::from_cell(&pattern!(r"(?i)MaxPoints:([0-9.,]+)").captures(heading)?[1])
}
