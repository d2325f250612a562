//! Blackboard's Grade Center, as it is downloaded to work offline.

use csv::{QuoteStyle, WriterBuilder};

use super::columns::Column;
use super::draft::{Draft, Filled};
use crate::assignment::Marks;
use crate::class::{Table, as_text};
use crate::lms::blackboard::column_pattern;
use crate::lms::roster::Target;
use crate::text::{pattern, quote};

pub const FILE: &str = "blackboard.csv";

/// Those headed like `Lab 6 [Total Pts: 10 Score] |550123`, but for the totals that Blackboard works
/// out, which are out of "up to" some number.
pub fn columns(table: &Table) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (index, heading) in table.headings().iter().enumerate() {
        if let Some(parts) = column_pattern().captures(heading.trim()) {
            let (heading, [title, points, id]) = parts.extract();
            if !pattern!(r":\s*\p{L}").is_match(points) {
                columns.push(Column { index, heading, title, id: Some(id), is_assignment: true });
            }
        }
    }
    columns
}

pub fn fill(mut draft: Draft, target: &Target, username: usize) -> Filled {
    let table = draft.table;
    draft.trim();
    // Blackboard would take a column without its number for text that is worth nothing.
    let column = draft.column(target)?.ok_or_else(|| {
        format!(
            "No gradebook was written, since {} has no assignment's column. \
             Download the Grade Center again, with this assignment's.",
            table.file
        )
    })?;
    let heading = &table.headings()[column];
    if pattern!(r"(?i)\b(?:Percentage|Letter|Text|Incomplete)\]\s*\|").is_match(heading) {
        return Err(format!(
            "No gradebook was written, since Blackboard would not take {} as points. \
             Set that column's primary display to Score, and download it again.",
            quote(heading)
        ));
    }
    draft.check_maximum("Blackboard", maximum(heading));
    let totals = draft.totals.clone();
    let description = draft.put(FILE, column, &totals, draft.exported_decimal_mark());

    let details = ["Last Name", "First Name", "Student ID"].map(|it| table.column(it));
    let mut columns: Vec<_> = details.into_iter().flatten().chain([username]).collect();
    columns.sort_unstable();
    columns.push(column);
    let mut rows = draft.only(totals.iter().map(|it| it.row), &columns);
    // Students may choose their own names, and Blackboard goes by the username alone.
    for row in &mut rows {
        for (cell, _) in
            row.iter_mut().zip(&columns).filter(|(_, at)| details.contains(&Some(**at)))
        {
            *cell = as_text(cell).into_owned();
        }
    }
    draft.warn_of_the_rest("blackboard.csv leaves out");
    let mut form = WriterBuilder::new();
    form.quote_style(QuoteStyle::Always);
    Ok(draft.finish(FILE, table.write_as(form, &rows), description))
}

fn maximum(heading: &str) -> Option<Marks> {
    Marks::from_cell(&pattern!(r":\s*([0-9.,]+)[^\[]*$").captures(heading)?[1])
}
