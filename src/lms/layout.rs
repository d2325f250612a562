//! Telling which kind of download it is, and sorting its items into entries.

use std::collections::BTreeMap;

use super::archive::packing;
use super::entry::{Entry, Origin, Top};
use super::expected::Expected;
use super::item::Item;
use super::lookup::Lookup;
use super::{canvas, gradescope, moodle, plain};
use crate::error::Result;

const MOST_WRAPPERS: usize = 8;

pub struct Download {
    pub origin: Origin,
    pub entries: Vec<Entry>,
    pub ignored: Vec<String>,
}

/// The level of a download at which each student has their own file or folder.
struct Class {
    tops: Vec<Top>,
    /// The strays that lie beside the folders that wrap it.
    ignored: Vec<String>,
}

/// Whatever does not fit an LMS's layout is read as in a plain folder, so that a TA can add work
/// that came by email.
pub fn read_download(items: Vec<Item>, expected: &Expected, lookup: &Lookup) -> Result<Download> {
    let outer = tops(&items);
    let Class { mut tops, mut ignored } = wrapped_class(&outer, expected, lookup, MOST_WRAPPERS)
        .unwrap_or(Class { tops: outer, ignored: Vec::new() });
    let origin = origin(&tops, expected);
    let mut entries = match origin {
        Origin::Canvas => take_entries(&mut tops, canvas::entry),
        Origin::Moodle => take_entries(&mut tops, moodle::entry),
        Origin::Gradescope => gradescope::take_entries(&mut tops)?,
        Origin::Plain => Vec::new(),
    };
    let (strays, work): (Vec<_>, Vec<_>) =
        tops.into_iter().partition(|top| plain::is_stray(top, expected, lookup));
    ignored.extend(strays.iter().flat_map(stray_names));
    entries.extend(plain::entries(&work, expected, lookup));
    Ok(Download { origin, entries, ignored })
}

fn tops(items: &[Item]) -> Vec<Top> {
    let mut tops = BTreeMap::<_, Vec<Item>>::new();
    for item in items {
        let (name, rest) = item.split();
        let is_folder = item.is_folder() || !rest.is_empty();
        let within = Item::new(if is_folder { rest } else { name }, item.content.clone());
        let held = tops.entry((name, is_folder)).or_default();
        if !within.path.is_empty() {
            held.push(within);
        }
    }
    // A folder that cannot be read is listed a second time, as a file that says why.
    let empty_folders: Vec<_> = tops
        .iter()
        .filter(|((_, is_folder), held)| *is_folder && held.is_empty())
        .map(|((name, _), _)| *name)
        .collect();
    for name in empty_folders {
        if let Some(unreadable) = tops.remove(&(name, false)) {
            tops.insert((name, true), unreadable);
        }
    }
    tops.into_iter()
        .map(|((name, is_folder), items)| Top { name: name.into(), is_folder, items })
        .collect()
}

/// A path that leads out of the download has no name at the top that would identify it.
fn stray_names(top: &Top) -> Vec<String> {
    match &*top.name {
        "" | ".." => top.items.iter().map(|item| format!("{}/{}", top.name, item.path)).collect(),
        name => vec![format!("{name}{}", if top.is_folder { "/" } else { "" })],
    }
}

fn origin(tops: &[Top], expected: &Expected) -> Origin {
    if tops.iter().any(gradescope::is_metadata) {
        Origin::Gradescope
    } else if tops.iter().any(|top| moodle::entry(top).is_some()) {
        Origin::Moodle
    } else if is_mostly_from_canvas(tops, expected) {
        Origin::Canvas
    } else {
        Origin::Plain
    }
}

/// A name in a plain folder can look like Canvas's by chance, so at least half must.
fn is_mostly_from_canvas(tops: &[Top], expected: &Expected) -> bool {
    let (from_canvas, mut others): (Vec<_>, Vec<_>) =
        tops.iter().partition(|top| canvas::entry(top).is_some());
    others.retain(|top| !plain::is_stray(top, expected, &Lookup::default()));
    !from_canvas.is_empty() && from_canvas.len() >= others.len()
}

/// What lies in the folders that wrap the whole class. `None` if there is no such folder, as when
/// the only one is a student's.
fn wrapped_class(
    outer: &[Top],
    expected: &Expected,
    lookup: &Lookup,
    most: usize,
) -> Option<Class> {
    let (strays, rest): (Vec<_>, Vec<_>) =
        outer.iter().partition(|top| plain::is_stray(top, expected, lookup));
    let [only] = rest[..] else { return None };
    let is_students = lookup.knows(&only.name) || origin(outer, expected) != Origin::Plain;
    if !only.is_folder || is_students || most == 0 {
        return None;
    }
    let inner = tops(&only.items);
    let mut class = match wrapped_class(&inner, expected, lookup, most - 1) {
        Some(deeper) => deeper,
        None if is_class(&only.name, &inner, expected, lookup) => {
            Class { tops: inner, ignored: Vec::new() }
        }
        None => return None,
    };
    class.ignored.extend(strays.into_iter().flat_map(stray_names));
    Some(class)
}

fn is_class(folder: &str, tops: &[Top], expected: &Expected, lookup: &Lookup) -> bool {
    let has_source = tops.iter().any(|top| expected.called(&top.name).is_some());
    let has_several = tops.iter().filter(|top| holds_work(top, expected)).count() > 1;
    origin(tops, expected) != Origin::Plain
        || tops.iter().any(|top| lookup.knows(&top.name))
        || !has_source && (has_several || folder.eq_ignore_ascii_case("submissions"))
}

fn holds_work(top: &Top, expected: &Expected) -> bool {
    let mut paths = top.items.iter().map(|item| &item.path);
    paths.any(|path| expected.has_extension_of(path) || packing(path, &[]).is_some())
}

/// Takes out the tops that `read` understands, and joins those that have one owner.
fn take_entries(tops: &mut Vec<Top>, read: fn(&Top) -> Option<Entry>) -> Vec<Entry> {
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
