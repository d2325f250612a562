//! Telling which kind of download it is, and sorting its items into entries.

use std::collections::BTreeMap;

use super::archive::packing;
use super::directory::Directory;
use super::entry::{Entry, Origin, Top};
use super::expected::Expected;
use super::item::Item;
use super::{canvas, gradescope, moodle, plain};
use crate::error::Result;

const MOST_WRAPPERS: usize = 8;

pub struct Download {
    pub origin: Origin,
    pub entries: Vec<Entry>,
    pub ignored: Vec<String>,
}

/// Whatever does not fit an LMS's layout is read as in a plain folder, so that a TA can add work
/// that came by email.
pub fn sort_out(items: Vec<Item>, expected: &Expected, directory: &Directory) -> Result<Download> {
    let mut ignored = Vec::new();
    let mut tops = tops(&items);
    if let Some((inner, beside)) = unwrap(&tops, expected, directory, MOST_WRAPPERS) {
        (tops, ignored) = (inner, beside);
    }
    let origin = origin(&tops, expected);
    let mut entries = match origin {
        Origin::Canvas => take(&mut tops, canvas::entry),
        Origin::Moodle => take(&mut tops, moodle::entry),
        Origin::Gradescope => gradescope::take_entries(&mut tops)?,
        Origin::Plain => Vec::new(),
    };
    let (strays, work): (Vec<_>, Vec<_>) =
        tops.into_iter().partition(|top| plain::is_stray(top, expected, directory));
    ignored.extend(strays.iter().flat_map(stray_names));
    entries.extend(plain::entries(&work, expected, directory));
    Ok(Download { origin, entries, ignored })
}

fn tops(items: &[Item]) -> Vec<Top> {
    let mut tops = BTreeMap::<_, Vec<Item>>::new();
    for item in items {
        let (name, rest) = item.split();
        let is_folder = item.is_folder() || !rest.is_empty();
        let within = Item::new(if is_folder { rest } else { name }, item.content.clone());
        tops.entry((name, is_folder))
            .or_default()
            .extend(Some(within).filter(|it| !it.path.is_empty()));
    }
    // A folder that cannot be read is listed a second time, as a file that says why.
    let is_fault_of_folder = |name| tops.get(&(name, true)).is_some_and(Vec::is_empty);
    let faults: Vec<_> = tops
        .keys()
        .filter(|&&(name, folder)| !folder && is_fault_of_folder(name))
        .copied()
        .collect();
    for (name, _) in faults {
        let fault = tops.remove(&(name, false)).unwrap_or_default();
        tops.insert((name, true), fault);
    }
    let top =
        |((name, is_folder), items): ((&str, _), _)| Top { name: name.into(), is_folder, items };
    tops.into_iter().map(top).collect()
}

/// A path that leads out of the download has no name at the top that would identify it.
fn stray_names(top: &Top) -> Vec<String> {
    match &*top.name {
        "" | ".." => top.items.iter().map(|item| format!("{}/{}", top.name, item.path)).collect(),
        name => vec![format!("{name}{}", if top.is_folder { "/" } else { "" })],
    }
}

fn origin(tops: &[Top], expected: &Expected) -> Origin {
    let from_canvas = tops.iter().filter(|top| canvas::entry(top).is_some()).count();
    let others = tops.iter().filter(|top| canvas::entry(top).is_none());
    if tops.iter().any(gradescope::is_metadata) {
        Origin::Gradescope
    } else if tops.iter().any(|top| moodle::entry(top).is_some()) {
        Origin::Moodle
    } else if from_canvas
        >= others
            .filter(|top| !plain::is_stray(top, expected, &Directory::default()))
            .count()
            .max(1)
    {
        Origin::Canvas
    } else {
        Origin::Plain
    }
}

/// What lies in the folders that wrap the whole class, and the strays beside those. `None` if there
/// is no such folder, as when the only one is a student's.
fn unwrap(
    outer: &[Top],
    expected: &Expected,
    directory: &Directory,
    most: usize,
) -> Option<(Vec<Top>, Vec<String>)> {
    let (strays, rest): (Vec<_>, Vec<_>) =
        outer.iter().partition(|top| plain::is_stray(top, expected, directory));
    let [only] = rest[..] else { return None };
    let is_students = directory.knows(&only.name) || origin(outer, expected) != Origin::Plain;
    if !only.is_folder || is_students || most == 0 {
        return None;
    }
    let inner = tops(&only.items);
    let (class, mut ignored) = match unwrap(&inner, expected, directory, most - 1) {
        Some(deeper) => deeper,
        None if is_class(&only.name, &inner, expected, directory) => (inner, Vec::new()),
        None => return None,
    };
    ignored.extend(strays.into_iter().flat_map(stray_names));
    Some((class, ignored))
}

fn is_class(folder: &str, tops: &[Top], expected: &Expected, directory: &Directory) -> bool {
    let is_work =
        |item: &Item| expected.has_extension_of(&item.path) || packing(&item.path, &[]).is_some();
    let is_source = |top: &Top| expected.called(&top.name).is_some();
    let has_several = tops.iter().filter(|top| top.items.iter().any(is_work)).count() > 1;
    origin(tops, expected) != Origin::Plain
        || tops.iter().any(|top| directory.knows(&top.name))
        || !tops.iter().any(is_source)
            && (has_several || folder.eq_ignore_ascii_case("submissions"))
}

/// Takes out the tops that `read` understands, and joins those that have one owner.
fn take(tops: &mut Vec<Top>, read: fn(&Top) -> Option<Entry>) -> Vec<Entry> {
    let mut entries = BTreeMap::<_, Entry>::new();
    tops.retain(|top| {
        let Some(part) = read(top) else { return true };
        if let Some(whole) = entries.get_mut(&part.label) {
            whole.items.extend(part.items);
            whole.has_text |= part.has_text;
            whole.is_flagged_late |= part.is_flagged_late;
        } else {
            entries.insert(part.label.clone(), part);
        }
        false
    });
    entries.into_values().collect()
}
