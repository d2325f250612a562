//! `marks.csv`: a row for each student.

use super::reason::reason;
use crate::assignment::{Assignment, Credit, Marks, Total};
use crate::class::{StudentTotal, as_text, to_csv};
use crate::mark::RULES;
use crate::text::visible;

type Cell<'a> = Box<dyn Fn(&StudentTotal) -> Option<String> + 'a>;

pub fn csv(assignment: &Assignment, totals: &[StudentTotal]) -> Vec<u8> {
    let columns = columns(assignment);
    let header = columns.iter().map(|(heading, _)| heading.clone()).collect();
    let rows = totals
        .iter()
        .map(|total| columns.iter().map(|(_, cell)| cell(total).unwrap_or_default()).collect());
    let as_text =
        |row: Vec<String>| row.iter().map(|cell| as_text(&visible(cell)).into_owned()).collect();
    to_csv(&[header].into_iter().chain(rows).map(as_text).collect::<Vec<_>>())
}

fn columns(assignment: &Assignment) -> Vec<(String, Cell<'_>)> {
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
    let fixed = |heading: &str, cell: fn(&StudentTotal) -> Option<String>| {
        (heading.to_owned(), Box::new(cell) as Cell<'_>)
    };
    let own = |name: &str, kind: &str| {
        if FIXED.contains(&name) { format!("{name} ({kind})") } else { name.to_owned() }
    };
    let rules = || assignment.rules.iter().map(|rule| rule.credit);

    let mut columns = vec![
        fixed("id", |it| Some(it.student.id.clone())),
        fixed("name", |it| Some(it.student.name.clone())),
        fixed("section", |it| Some(it.student.section.clone())),
    ];
    let groups = assignment
        .groups
        .iter()
        .filter(|group| group.credit != Credit::Advice)
        .map(|group| group.name.as_str());
    for name in rules()
        .any(|credit| matches!(credit, Credit::Earns(_)))
        .then_some(RULES)
        .into_iter()
        .chain(groups)
    {
        let cell = move |it: &StudentTotal| {
            let earned = it
                .automatic
                .as_ref()?
                .groups
                .iter()
                .filter(|(group, _)| group == name)
                .map(|(_, marks)| *marks);
            Some(earned.sum::<Marks>().to_string())
        };
        columns.push((own(name, "group"), Box::new(cell)));
    }
    if rules().any(|credit| matches!(credit, Credit::Deducts(_))) {
        columns.push(fixed("deductions", |it| Some(it.automatic.as_ref()?.deducted.to_string())));
    }
    if assignment.worth(Total::Extra) > Marks::ZERO {
        columns.push(fixed("extra", |it| Some(it.automatic.as_ref()?.extra.to_string())));
    }
    for (index, ta) in assignment.ta_marks.iter().enumerate() {
        let cell = move |it: &StudentTotal| {
            Some(it.ta_marks[index].map_or("missing".to_owned(), |marks| marks.to_string()))
        };
        columns.push((own(&ta.name, "TA"), Box::new(cell)));
    }
    columns.extend([
        fixed("patch penalty", |it| Some(it.patch_penalty?.to_string())),
        fixed("late", |it| {
            it.days_late.map(|days| days.to_string()).or(it.is_late.then(|| "yes".to_owned()))
        }),
        fixed("late penalty", |it| it.days_late.map(|_| it.late_penalty.to_string())),
        fixed("override", |it| Some(it.total_override?.to_string())),
        fixed("total", |it| Some(it.total?.to_string())),
        fixed("status", |it| Some(it.status.to_string())),
        fixed("note", |it| {
            let unmatched = (!it.is_matched).then_some("Matches nobody on the roster.");
            let reason = reason(it);
            Some(
                unmatched
                    .into_iter()
                    .chain(reason.as_deref())
                    .chain(it.comments.iter().map(String::as_str))
                    .collect::<Vec<_>>()
                    .join("; "),
            )
        }),
    ]);
    columns
}
