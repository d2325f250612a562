//! Receipts, and lists of what has been handed in.

use super::page::{BOLD, GOOD, MIXED, Page, paint};
use crate::files::Files;
use crate::handin::{HandIn, Published, Timing};
use crate::text::{count, decode, thousands, visible};

pub fn receipt(published: &Published, it: &HandIn, files: &Files) -> String {
    let mut page = Page::default();
    page.line(paint(
        GOOD.bold(),
        format_args!("Handed in {} for {}.", visible(&published.name), visible(&it.student)),
    ));
    describe(&mut page, published, it, files);
    page.finish()
}

fn describe(page: &mut Page, published: &Published, it: &HandIn, files: &Files) {
    for (name, bytes) in files {
        page.remark("file", format_args!("{} ({} bytes)", visible(name), thousands(bytes.len())));
    }
    page.remark("time", when(published, it));
    page.remark("sha256", &it.sha256);
}

pub fn when(published: &Published, it: &HandIn) -> String {
    let timing = match (&it.by, published.timing_of(it)) {
        (Some(staff), _) => format!("handed in by {} of the staff", visible(staff)),
        (None, Timing::OnTime) => "on time".to_owned(),
        (None, Timing::Late(days)) => lateness(published, days),
        (None, Timing::TooLate) => "too late to count".to_owned(),
    };
    format!("{}, {timing}", published.show(it.time))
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
    let (name, due) = (visible(&published.name), published.show(published.due(student)));
    page.line(format_args!(
        "{}, due {due}",
        paint(BOLD, format_args!("{name} for {}", visible(student)))
    ));
    page.gap();
    for (index, it) in all.iter().enumerate() {
        let counts = if published.counting(all) == Some(index) {
            paint(BOLD, "  (this one counts)")
        } else {
            String::new()
        };
        page.line(format_args!("{:>3}  {}{counts}", index + 1, when(published, it)));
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
    let has = |files: &Files, name: &str| files.iter().any(|(other, _)| other == name);
    let changed = working.iter().filter(|file| !stored.contains(file));
    let changed = changed.map(|(name, _)| {
        format!("{} {}", visible(name), if has(stored, name) { "has changed" } else { "is new" })
    });
    changed
        .chain(
            stored
                .iter()
                .filter(|(name, _)| !has(working, name))
                .map(|(name, _)| format!("{} is gone", visible(name))),
        )
        .collect()
}

pub fn contents(files: &Files) -> String {
    let mut page = Page::default();
    for (name, bytes) in files {
        page.gap();
        page.line(paint(BOLD, format_args!("==> {} <==", visible(name))));
        match bytes.contains(&0) {
            true => page.line("(not text)"),
            false => decode(bytes)
                .lines()
                .for_each(|line| page.line(visible(&line.replace('\t', "    ")))),
        }
    }
    page.finish()
}

/// For staff: a line for each student.
pub fn status(published: &Published) -> String {
    let (mut page, students, mut handed_in) = (Page::default(), &published.course.students, 0);
    let width = |texts: &mut dyn Iterator<Item = &String>| {
        texts.map(|text| text.chars().count()).max().unwrap_or(0)
    };
    let (id_width, section_width) = (width(&mut students.keys()), width(&mut students.values()));
    for (id, section) in students {
        let all = published.frozen(id);
        handed_in += usize::from(published.counting(&all).is_some());
        let state = match published.counting(&all).map(|index| &all[index]).or(all.last()) {
            Some(it) => format!("{} ({})", when(published, it), count(all.len(), "submission")),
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
