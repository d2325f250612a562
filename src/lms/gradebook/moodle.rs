//! Moodle's grading worksheet.

use super::draft::{Draft, Filled, FinalTotal};
use crate::assignment::Marks;
use crate::class::Table;
use crate::lms::moodle::Worksheet;

pub const FILE: &str = "moodle.csv";

pub fn fill(mut draft: Draft, sheet: &Worksheet) -> Filled {
    let table = draft.table;
    let found = table.body().find_map(|(_, row)| Marks::from_cell(Table::cell(row, sheet.maximum)));
    let (Some(maximum), Some(column)) = (found, sheet.maximum) else {
        return Err(format!(
            "No gradebook was written, since {} gives no maximum grade. \
             In Moodle, grade the assignment by points and not on a scale.",
            table.file
        ));
    };
    draft.check_maximum("Moodle", Some(maximum));
    let decimal_mark = draft.decimal_mark([sheet.grade, column].into_iter());
    let capped = draft.totals.iter().map(|&it| FinalTotal { marks: it.marks.min(maximum), ..it });
    let capped: Vec<_> = capped.collect();
    let description = draft.put(FILE, sheet.grade, &capped, decimal_mark);
    add_warnings(&mut draft, maximum);
    draft.warn_of_the_rest("moodle.csv is left as it was for");
    // Moodle would not take the file with a title above its header.
    let bytes = table.write(&draft.rows[table.header..]);
    Ok(draft.finish(FILE, bytes, description))
}

fn add_warnings(draft: &mut Draft, maximum: Marks) {
    let changeable = draft.table.column("Grade can be changed");
    let has_deadline = draft.assignment.late.as_ref().is_some_and(|late| late.due.is_some());
    let over = draft.totals_where(|it| it.marks > maximum);
    let locked = draft.totals_where(|it| Table::cell(&draft.rows[it.row], changeable) == "No");
    let untimed = draft
        .totals_where(|it| has_deadline && it.of.automatic.is_some() && it.of.days_late.is_none());
    let capped =
        format!("Moodle skips a grade above its maximum, so {maximum} is written in place of");
    draft.warn_of(&capped, &over);
    draft.warn_of("Moodle will skip these grades, which are locked", &locked);
    draft.warn_of("No late penalty was applied, for want of a time that can be read", &untimed);
}
