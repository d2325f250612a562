//! Telling which kind of download it is, and sorting its items into entries.

use std::collections::BTreeMap;

use super::archive::packing;
use super::entry::{Entry, Origin, Top};
use super::expected::Expected;
use super::item::Item;
use super::lookup::Lookup;
use super::{attempts, blackboard, brightspace, canvas, gradescope, moodle, plain};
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
        Origin::Canvas => {
            take_entries(&mut tops, |top| canvas::entry_of_known_owner(top, |id| lookup.knows(id)))
        }
        Origin::Moodle => take_entries(&mut tops, moodle::entry),
        Origin::Gradescope => gradescope::take_entries(&mut tops)?,
        Origin::Brightspace => {
            let parts = tops.iter().filter_map(brightspace::attempt).collect();
            tops.retain(|top| brightspace::attempt(top).is_none());
            attempts::newest_of_each(parts, expected)
        }
        Origin::Blackboard => {
            let parts = blackboard::take_attempts(&mut tops, |id| lookup.knows(id));
            attempts::newest_of_each(parts, expected)
        }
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
    } else if is_mostly(tops, expected, |top| brightspace::attempt(top).is_some()) {
        Origin::Brightspace
    } else if is_mostly(tops, expected, blackboard::is_in_download) {
        // This comes before Canvas, whose pattern fits `Lab_1_20311234_attempt_` too.
        Origin::Blackboard
    } else if is_mostly(tops, expected, |top| canvas::entry(top).is_some()) {
        Origin::Canvas
    } else {
        Origin::Plain
    }
}

/// A name in a plain folder can look like an LMS's by chance, so at least half must.
fn is_mostly(tops: &[Top], expected: &Expected, fits: fn(&Top) -> bool) -> bool {
    let (fitting, mut others): (Vec<_>, Vec<_>) = tops.iter().partition(|top| fits(top));
    others.retain(|top| !plain::is_stray(top, expected, &Lookup::default()));
    !fitting.is_empty() && fitting.len() >= others.len()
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
    // Blackboard's zip unpacks to a folder such as `gradebook_101_2031_Lab6`, which Canvas could have named.
    let is_in_download = origin(outer, expected) != Origin::Plain
        && !(only.is_folder && only.name.starts_with("gradebook_"));
    let is_students = lookup.knows(&only.name) || is_in_download;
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
fn take_entries(tops: &mut Vec<Top>, read: impl Fn(&Top) -> Option<Entry>) -> Vec<Entry> {
    let mut entries = BTreeMap::<_, Entry>::new();
    tops.retain(|top| {
        let Some(part) = read(top) else { return true };
        if let Some(whole) = entries.get_mut(&part.label) {
            whole.join(part);
        } else {
            entries.insert(part.label.clone(), part);
        }
        false
    });
    entries.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Moment;
    use crate::lms::testing::{empty_files, expected, file};

    fn download(paths: &[&str]) -> Download {
        read_download(empty_files(paths), &expected(), &Lookup::default()).unwrap()
    }

    /// Each entry as its best id and then its files.
    fn entries(download: &Download) -> Vec<String> {
        let mut lines = Vec::new();
        for entry in &download.entries {
            let paths: Vec<_> = entry.items.iter().map(|item| item.path.as_str()).collect();
            lines.push(format!("{}: {}", entry.ids[0], paths.join(" ")));
        }
        lines
    }

    #[test]
    fn a_plain_entry_is_named_for_its_student() {
        for (path, entry) in [
            ("areyes/Lab6.c", "areyes: Lab6.c"),
            ("areyes.zip", "areyes: areyes.zip"),
            ("areyes.tar.gz", "areyes: areyes.tar.gz"),
            ("areyes.c", "areyes: Lab6.c"),
            ("areyes_Lab6.c", "areyes: Lab6.c"),
            ("lab6-areyes.c", "areyes: Lab6.c"),
            ("areyes", "areyes: areyes"),
        ] {
            let download = download(&[path]);
            assert_eq!(download.origin, Origin::Plain, "{path}");
            assert_eq!(entries(&download), [entry], "{path}");
        }
    }

    #[test]
    fn loose_files_with_one_owner_are_one_entry() {
        let download = download(&["areyes_Lab6.c", "areyes_board.h", "bchen.c"]);
        assert_eq!(entries(&download), ["areyes: Lab6.c board.h", "bchen: Lab6.c"]);
    }

    #[test]
    fn canvas_gives_an_id_and_says_who_was_late() {
        let download = download(&[
            "chenbo_5121_77311_Lab6.c",
            "reyesana_LATE_5120_77310_Lab6-1.c",
            "reyesana_5120_77312_board.h",
        ]);
        assert_eq!(download.origin, Origin::Canvas);
        assert_eq!(entries(&download), ["5121: Lab6.c", "5120: board.h Lab6-1.c"]);
        assert!(!download.entries[0].is_flagged_late);
        assert!(download.entries[1].is_flagged_late);
    }

    #[test]
    fn moodle_has_a_form_with_folders_and_a_flat_one() {
        for path in [
            "Ana Reyes_8804_assignsubmission_file/Lab6.c",
            "Ana Reyes_8804_assignsubmission_file_Lab6.c",
        ] {
            let download = download(&[path]);
            assert_eq!(download.origin, Origin::Moodle, "{path}");
            assert_eq!(entries(&download), ["8804: Lab6.c"], "{path}");
            assert_eq!(download.entries[0].name, "Ana Reyes", "{path}");
        }
    }

    #[test]
    fn text_that_was_typed_into_the_lms_is_no_file() {
        for path in [
            "reyesana_8804_text.html",
            "Ana Reyes_8804_assignsubmission_onlinetext/onlinetext.html",
        ] {
            let download = download(&[path]);
            assert_eq!(entries(&download), ["8804: "], "{path}");
            assert!(download.entries[0].has_text, "{path}");
        }
    }

    #[test]
    fn gradescope_gives_the_sid_else_the_email_else_the_folder() {
        let metadata = "\
submission_31:
  :submitters:
  - :name: Ana Reyes
    :sid: '005120'
    :email: areyes@example.edu
  - :name: Bo Chen
    :email: bchen@example.edu
  :created_at: 2031-03-04 17:15:02.000000000 Z
submission_32:
  :submitters:
  - :name: Cy Okoro
";
        let mut items = empty_files(&["submission_31/Lab6.c", "submission_32/other.c"]);
        items.push(file("submission_metadata.yml", metadata));
        let download = read_download(items, &expected(), &Lookup::default()).unwrap();
        assert_eq!(download.origin, Origin::Gradescope);
        assert_eq!(
            entries(&download),
            ["005120: Lab6.c", "bchen@example.edu: Lab6.c", "submission_32: other.c"]
        );
        let time = Moment::Exact("2031-03-04T17:15:02Z".parse().unwrap());
        assert_eq!(download.entries[1].handed_in, Some(time));
    }

    #[test]
    fn work_that_came_by_email_can_join_a_download() {
        let download = download(&["reyesana_5120_77310_Lab6.c", "bchen/Lab6.c"]);
        assert_eq!(download.origin, Origin::Canvas);
        assert_eq!(entries(&download), ["5120: Lab6.c", "bchen: Lab6.c"]);
    }

    #[test]
    fn wrapping_folders_go_and_strays_are_listed() {
        let download = download(&[
            "README",
            "term/lab/areyes/Lab6.c",
            "term/lab/bchen/Lab6.c",
            "term/lab/index.html",
        ]);
        assert_eq!(entries(&download), ["areyes: Lab6.c", "bchen: Lab6.c"]);
        assert_eq!(download.ignored, ["README", "index.html"]);
    }
}
