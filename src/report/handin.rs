//! Receipts, and lists of what has been handed in.

use super::page::{BOLD, GOOD, MIXED, Page, paint};
use crate::files::Files;
use crate::handin::{HandIn, Published, Timing};
use crate::text::{count, decode, thousands, visible, widest};

pub fn receipt(published: &Published, hand_in: &HandIn, files: &Files) -> String {
    let mut page = Page::default();
    page.line(paint(
        GOOD.bold(),
        format_args!("Handed in {} for {}.", visible(&published.name), visible(&hand_in.student)),
    ));
    describe(&mut page, published, hand_in, files);
    page.finish()
}

fn describe(page: &mut Page, published: &Published, hand_in: &HandIn, files: &Files) {
    for (name, bytes) in files {
        page.remark("file", format_args!("{} ({} bytes)", visible(name), thousands(bytes.len())));
    }
    page.remark("time", when(published, hand_in));
    page.remark("sha256", &hand_in.sha256);
}

pub fn when(published: &Published, hand_in: &HandIn) -> String {
    let timing = match (&hand_in.by, published.timing_of(hand_in)) {
        (Some(staff), _) => format!("handed in by {} of the staff", visible(staff)),
        (None, Timing::OnTime) => "on time".to_owned(),
        (None, Timing::Late(days)) => lateness(published, days),
        (None, Timing::TooLate) => "too late to count".to_owned(),
    };
    format!("{}, {timing}", published.show(hand_in.time))
}

pub fn lateness(published: &Published, days: u32) -> String {
    let kept =
        published.assignment.late.as_ref().map_or(100, |policy| policy.share(days).percent());
    format!("{} late, so it keeps {kept}% of its marks", count(days as usize, "day"))
}

/// `chosen` is an index into `all`, with that submission's files. `working` is what would be handed
/// in now.
pub fn stored(
    published: &Published,
    student: &str,
    all: &[HandIn],
    chosen: Option<(usize, &Files)>,
    working: Option<&Files>,
) -> String {
    let mut page = Page::default();
    let name = visible(&published.name);
    let due = published.show(published.due(student));
    page.line(format_args!(
        "{}, due {due}",
        paint(BOLD, format_args!("{name} for {}", visible(student)))
    ));
    page.gap();
    for (index, hand_in) in all.iter().enumerate() {
        let counts = if published.counting(all) == Some(index) {
            paint(BOLD, "  (this one counts)")
        } else {
            String::new()
        };
        page.line(format_args!("{:>3}  {}{counts}", index + 1, when(published, hand_in)));
    }
    page.gap();
    let Some((index, files)) = chosen else {
        page.line(if all.is_empty() {
            "You have handed in nothing."
        } else {
            "None of these counts."
        });
        return page.finish();
    };
    page.line(paint(BOLD, format_args!("Submission {}", index + 1)));
    describe(&mut page, published, &all[index], files);
    page.gap();
    match working.map(|working| differences(files, working)) {
        None => page.line("There is no work in this folder to compare it with."),
        Some(none) if none.is_empty() => {
            page.line(paint(GOOD, "This folder holds the same files."))
        }
        Some(changes) => page.line(paint(
            MIXED,
            format_args!("This folder differs from it: {}.", changes.join(", ")),
        )),
    }
    page.finish()
}

fn differences(stored: &Files, working: &Files) -> Vec<String> {
    let mut differences = Vec::new();
    for (name, _) in working.iter().filter(|file| !stored.contains(file)) {
        let change = if has_file(stored, name) { "has changed" } else { "is new" };
        differences.push(format!("{} {change}", visible(name)));
    }
    for (name, _) in stored.iter().filter(|(name, _)| !has_file(working, name)) {
        differences.push(format!("{} is gone", visible(name)));
    }
    differences
}

fn has_file(files: &Files, name: &str) -> bool {
    files.iter().any(|(other, _)| other == name)
}

pub fn contents(files: &Files) -> String {
    let mut page = Page::default();
    for (name, bytes) in files {
        page.gap();
        page.line(paint(BOLD, format_args!("==> {} <==", visible(name))));
        if bytes.contains(&0) {
            page.line("(not text)");
        } else {
            for line in decode(bytes).lines() {
                page.line(visible(&line.replace('\t', "    ")));
            }
        }
    }
    page.finish()
}

/// For staff: a line for each student.
pub fn status(published: &Published) -> String {
    let students = &published.course.students;
    let id_width = widest(students.keys());
    let section_width = widest(students.values());
    let mut page = Page::default();
    let mut handed_in = 0;
    for (id, section) in students {
        let all = published.frozen(id);
        handed_in += usize::from(published.counting(&all).is_some());
        let state = match published.counting(&all).map(|index| &all[index]).or(all.last()) {
            Some(hand_in) => {
                format!("{} ({})", when(published, hand_in), count(all.len(), "submission"))
            }
            None => {
                paint(MIXED, format_args!("nothing, due {}", published.show(published.due(id))))
            }
        };
        page.line(format_args!(
            "{:id_width$}  {:section_width$}  {state}",
            visible(id),
            visible(section)
        ));
    }
    page.gap();
    page.line(paint(
        BOLD,
        format_args!("{handed_in} of {} have handed in.", count(students.len(), "student")),
    ));
    page.finish()
}
