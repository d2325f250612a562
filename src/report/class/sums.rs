//! What one student's total is made of.

use crate::assignment::{Assignment, Marks, Total};
use crate::class::{Status, StudentTotal};
use crate::text::{count, visible};

/// Each part with its marks. The total is last, if there is one.
pub fn sums(assignment: &Assignment, total: &StudentTotal) -> Vec<(String, String)> {
    let mut sums = Vec::new();
    let mut add = |part: &str, marks: String| sums.push((visible(part), marks));
    if let Some(marks) = &total.automatic {
        add("Automatic marks", marks.earned.out_of(marks.possible));
        if marks.extra > Marks::ZERO {
            add("Extra credit", marks.extra.rounded(assignment.worth(Total::Extra)).to_string());
        }
    }
    let ta_marks = assignment.ta_marks.iter().zip(&total.ta_marks);
    for (ta, given) in
        ta_marks.filter(|(_, given)| given.is_some() || total.total_override.is_none())
    {
        let marks = given.map(|given| format!("{given} of {}", ta.marks));
        let part = format!("From a TA, for {}", ta.description.as_ref().unwrap_or(&ta.name));
        add(&part, marks.unwrap_or_else(|| "missing: not given yet".to_owned()));
    }
    for item in &total.items {
        add(&item.name, item.worth.to_string());
    }
    if let Some(penalty) = total.patch_penalty {
        add("A TA mended the files before marking", format!("-{penalty}"));
    }
    if let Some(days @ 1..) = total.days_late {
        let part = format!("{} late", count(days as usize, "day"));
        let is_free = total.late_penalty == Marks::ZERO;
        add(
            &part,
            if is_free { "no penalty".to_owned() } else { format!("-{}", total.late_penalty) },
        );
    }
    if let Some(marks) = total.total {
        let part = match total {
            StudentTotal { total_override: Some(_), .. } => "Total, as set by a TA",
            StudentTotal { status: Status::Incomplete, .. } => "Total so far",
            _ => "Total",
        };
        add(part, marks.out_of(assignment.out_of()));
    }
    sums
}
