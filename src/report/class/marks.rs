//! `marks.csv`: a row for each student.

use super::reason::reason;
use crate::assignment::{Assignment, Credit, Marks, Total};
use crate::class::{StudentTotal, Worth, as_text, to_csv};
use crate::mark::RULES;
use crate::text::visible;

/// The headings that a group's or a TA's column must not be mistaken for.
const FIXED: [&str; 12] = [
    "id",
    "name",
    "section",
    "deductions",
    "extra",
    "patch penalty",
    "late",
    "late penalty",
    "override",
    "total",
    "status",
    "note",
];

const RUBRIC: &str = "rubric items";

/// What a column holds for one student, if anything.
type Cell<'a> = Box<dyn Fn(&StudentTotal) -> Option<String> + 'a>;

struct Column<'a> {
    heading: String,
    cell: Cell<'a>,
}

impl<'a> Column<'a> {
    fn new(heading: &str, cell: impl Fn(&StudentTotal) -> Option<String> + 'a) -> Self {
        Self { heading: heading.to_owned(), cell: Box::new(cell) }
    }

    /// The rubric's sum is ours, and its minus sign starts no formula.
    fn cell_for(&self, total: &StudentTotal) -> String {
        let cell = (self.cell)(total).unwrap_or_default();
        if self.heading == RUBRIC { cell } else { safe_cell(&cell) }
    }
}

pub fn csv(assignment: &Assignment, totals: &[StudentTotal]) -> Vec<u8> {
    let columns = columns(assignment, totals.iter().any(|total| !total.items.is_empty()));
    let mut rows = vec![columns.iter().map(|column| safe_cell(&column.heading)).collect()];
    for total in totals {
        rows.push(columns.iter().map(|column| column.cell_for(total)).collect());
    }
    to_csv(&rows)
}

fn safe_cell(text: &str) -> String {
    as_text(&visible(text)).into_owned()
}

fn columns(assignment: &Assignment, has_rubric: bool) -> Vec<Column<'_>> {
    let mut columns = vec![
        Column::new("id", |total| Some(total.student.id.clone())),
        Column::new("name", |total| Some(total.student.name.clone())),
        Column::new("section", |total| Some(total.student.section.clone())),
    ];
    if assignment.rules.iter().any(|rule| matches!(rule.credit, Credit::Earns(_))) {
        columns.push(group_column(RULES));
    }
    for group in assignment.groups.iter().filter(|group| group.credit != Credit::Advice) {
        columns.push(group_column(&group.name));
    }
    if assignment.rules.iter().any(|rule| matches!(rule.credit, Credit::Deducts(_))) {
        columns.push(Column::new("deductions", |total| {
            Some(total.automatic.as_ref()?.deducted.to_string())
        }));
    }
    if assignment.worth(Total::Extra) > Marks::ZERO {
        columns
            .push(Column::new("extra", |total| Some(total.automatic.as_ref()?.extra.to_string())));
    }
    for (index, ta) in assignment.ta_marks.iter().enumerate() {
        columns.push(ta_column(&ta.name, index));
    }
    if has_rubric {
        columns.push(Column::new(RUBRIC, |total| Some(net_worth(total))));
    }
    columns.extend([
        Column::new("patch penalty", |total| Some(total.patch_penalty?.to_string())),
        Column::new("late", lateness),
        Column::new("late penalty", |total| {
            total.days_late.map(|_| total.late_penalty.to_string())
        }),
        Column::new("override", |total| Some(total.total_override?.to_string())),
        Column::new("total", |total| Some(total.total?.to_string())),
        Column::new("status", |total| Some(total.status.to_string())),
        Column::new("note", |total| Some(note(total))),
    ]);
    columns
}

fn group_column(name: &str) -> Column<'_> {
    Column::new(&distinct_heading(name, "group"), move |total| {
        let groups = total.automatic.as_ref()?.groups.iter();
        let earned = groups.filter(|(group, _)| group == name).map(|(_, marks)| *marks);
        Some(earned.sum::<Marks>().to_string())
    })
}

fn ta_column(name: &str, index: usize) -> Column<'_> {
    Column::new(&distinct_heading(name, "TA"), move |total| {
        Some(total.ta_marks[index].map_or("missing".to_owned(), |marks| marks.to_string()))
    })
}

fn distinct_heading(name: &str, kind: &str) -> String {
    if FIXED.contains(&name) { format!("{name} ({kind})") } else { name.to_owned() }
}

fn net_worth(total: &StudentTotal) -> String {
    Worth::sum(total.items.iter().map(|item| item.worth)).to_f64().to_string()
}

/// The number of days if that is known, and otherwise only whether it was late.
fn lateness(total: &StudentTotal) -> Option<String> {
    match total.days_late {
        Some(days) => Some(days.to_string()),
        None if total.is_late => Some("yes".to_owned()),
        None => None,
    }
}

fn note(total: &StudentTotal) -> String {
    let mut notes = Vec::new();
    if !total.is_matched {
        notes.push("Matches nobody on the roster.".to_owned());
    }
    notes.extend(reason(total));
    notes.extend(total.items.iter().map(|item| format!("{} ({})", item.name, item.worth)));
    notes.extend_from_slice(&total.comments);
    notes.join("; ")
}
